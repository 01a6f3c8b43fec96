"""Preparation time and peak memory a cell, each measured in a new process."""

import multiprocessing
import re
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import maps
import numpy as np

from astar_grid_planner import GridMap, Planner
from astar_grid_planner.planning.suggested_ends import random_ends

ROUNDS = 3


def process_bytes(field: str, pid: int | str = "self") -> int:
    """VmRSS is the memory in use now, and VmHWM its peak."""
    status = Path(f"/proc/{pid}/status").read_text()
    return 1024 * int(re.findall(rf"{field}:\s+(\d+)", status)[0])


def _measure(preset: str, copies: int, prepared: bool) -> tuple[float, float]:
    interpreter_bytes = process_bytes("VmRSS")
    warehouse = maps.load("warehouse")
    # Cut off the outer walls, so that the copies join into one floor.
    data = np.tile(warehouse.data[20:-20, 20:-20], (2, 5) if copies == 10 else (1, 1))
    planner = Planner(GridMap(data, warehouse.resolution), preset)
    if prepared:
        planner.prepare()
    assert all(planner.plan(*ends).found for ends in random_ends(planner, 10, seed=1))
    peak_bytes = process_bytes("VmHWM") - interpreter_bytes
    return 1e9 * sum(planner.preparation_s.values()) / data.size, peak_bytes / data.size


def peak_bytes_per_cell(preset: str, copies: int, prepared: bool) -> tuple[float, float]:
    """(Nanoseconds of preparation, peak bytes) a cell, on 1 or 10 copies of the warehouse."""
    rounds = []
    for _ in range(ROUNDS):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            rounds.append(pool.submit(_measure, preset, copies, prepared).result())
    return min(time_ns for time_ns, _ in rounds), max(peak for _, peak in rounds)
