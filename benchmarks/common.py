"""What the benchmarks share: progress bars and Markdown tables."""

import sys
from collections.abc import Iterable, Sequence
from typing import TypeVar

from rich.console import Console
from rich.progress import track

Item = TypeVar("Item")


def progress(items: Sequence[Item], title: str) -> Iterable[Item]:
    # No refresh thread, which would compete with the code being timed.
    return track(items, title, auto_refresh=False, console=Console(stderr=True), transient=True)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)


def report(targets: dict[str, bool]) -> None:
    """Print each target, and exit with 1 if any was missed."""
    for target, met in targets.items():
        print("met:   " if met else "MISSED:", target)
    sys.exit(0 if all(targets.values()) else 1)
