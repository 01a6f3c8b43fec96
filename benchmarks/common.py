"""What the benchmarks share: where the public maps are, progress bars and Markdown tables."""

import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from rich.console import Console
from rich.progress import track

DATA = Path(os.environ.get("ASTAR_GRID_DATA", Path(__file__).resolve().parents[2] / "shared"))
MAP_FILES = {
    "depot": "maps/nav2_depot/depot.yaml",
    "warehouse": "maps/nav2_warehouse/warehouse.yaml",
    "tb3_sandbox": "maps/nav2_tb3_sandbox/tb3_sandbox.yaml",
    "willow_full": "maps/willow_full/willow-2010-02-18-0.10.yaml",
    "Boston_0_1024": "movingai/Boston_0_1024.map",
}
Item = TypeVar("Item")


def map_file(name: str) -> Path:
    path = DATA / MAP_FILES[name]
    if not path.is_file():
        sys.exit(f"{path} is missing. docs/speed.md says where the public maps come from.")
    return path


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
