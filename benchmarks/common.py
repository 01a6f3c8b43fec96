"""What the benchmarks share: timing, progress bars and Markdown tables."""

import math
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from rich.console import Console
from rich.progress import track

Item = TypeVar("Item")
ROUNDS = 5


def progress(items: Sequence[Item], title: str) -> Iterable[Item]:
    # No refresh thread, which would compete with the code being timed.
    return track(items, title, auto_refresh=False, console=Console(stderr=True), transient=True)


def best_seconds(runs: dict[str, Callable[[], Any]], title: str) -> dict[str, float]:
    """The runs take turns, so that a slow moment of the machine favours none."""
    times_s = dict.fromkeys(runs, math.inf)
    for label in progress(list(runs) * ROUNDS, title):
        began_s = time.perf_counter()
        runs[label]()
        times_s[label] = min(times_s[label], time.perf_counter() - began_s)
    return times_s


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)


def report(targets: dict[str, bool]) -> None:
    """Print each target, and exit with 1 if any was missed."""
    for target, met in targets.items():
        print("met:   " if met else "MISSED:", target)
    sys.exit(0 if all(targets.values()) else 1)
