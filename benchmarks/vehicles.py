"""The memory of `car` and `lattice`, on the warehouse and on ten copies of it."""

import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import maps
import numpy as np
from common import print_table, report
from memory import process_bytes

from astar_grid_planner import GridMap, Planner
from astar_grid_planner.planning.suggested_ends import random_ends

MODELS = {"car": {"reverse": True}, "lattice": {}}
LIMITS = (50_000, 200_000)


def in_use_bytes() -> int:
    """Also makes this the new peak."""
    Path("/proc/self/clear_refs").write_text("5")
    return process_bytes("VmRSS")


def floor(copies: int) -> GridMap:
    warehouse = maps.load("warehouse")
    # Each copy keeps its walls, so a query is the very same search on both maps.
    data = np.tile(warehouse.data, (2, 5) if copies == 10 else (1, 1))
    return GridMap(data, warehouse.resolution)


def measure(preset: str, copies: int, queries: list, limit: int | None) -> tuple[float, float]:
    """Peak bytes: of the Planner for each cell, and of the queries beyond that.

    With a limit, Dijkstra's algorithm runs until it gives up there.
    """
    grid, before = floor(copies), in_use_bytes()
    search = {"algorithm": "dijkstra", "max_expansions": limit}
    planner = Planner(grid, preset, **MODELS[preset], **(search if limit else {}))
    map_bytes, before = process_bytes("VmHWM") - before, in_use_bytes()
    statuses = {planner.plan(*ends).status.value for ends in queries}
    assert statuses == {"gave_up" if limit else "found"}, statuses
    return map_bytes / grid.data.size, process_bytes("VmHWM") - before


def in_new_process(*arguments: object) -> tuple[float, float]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(measure, *arguments).result()


def main() -> None:
    # Or the C library would serve a search from memory that it has kept, and no peak would show.
    os.environ |= {"MALLOC_MMAP_THRESHOLD_": "65536", "MALLOC_TRIM_THRESHOLD_": "65536"}
    queries = random_ends(Planner(floor(1), "car"), 20, seed=1)
    longest = [max(queries, key=lambda ends: np.hypot(*np.subtract(*ends)[:2]))]
    rows, targets = [], {}
    for preset in MODELS:
        peaks = {}
        for copies in (1, 10):
            per_cell, usual = in_new_process(preset, copies, queries, None)
            few, many = (in_new_process(preset, copies, longest, limit)[1] for limit in LIMITS)
            peaks[copies] = per_cell, many
            rows.append(
                [preset, copies, f"{per_cell:.1f}", *(f"{b / 1e6:.1f}" for b in (usual, few, many))]
            )
            targets[f"{preset} x{copies}: four times the states take over twice the memory"] = (
                many > 2 * few
            )
        targets[f"{preset}: the same search takes at most 1.5 times as much on ten copies"] = (
            peaks[10][1] <= 1.5 * peaks[1][1]
        )
        targets[f"{preset}: the map takes less than a byte for each of 16 headings"] = (
            peaks[10][0] < 16
        )
    header = ["Preset", "Copies", "Planner (B a cell)", "20 queries (MB)"]
    print_table([*header, *(f"{limit:,} expansions (MB)" for limit in LIMITS)], rows)
    report(targets)


if __name__ == "__main__":
    main()
