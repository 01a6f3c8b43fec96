"""The benchmarks' maps: the public ones where they are at hand, and generated ones otherwise."""

import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from astar_grid_planner import GridMap, Planner, load_map
from astar_grid_planner.planning.suggested_ends import random_ends

DATA = Path(os.environ.get("ASTAR_GRID_DATA", Path(__file__).resolve().parents[2] / "shared"))
MAP_FILES = {
    "depot": "maps/nav2_depot/depot.yaml",
    "warehouse": "maps/nav2_warehouse/warehouse.yaml",
    "tb3_sandbox": "maps/nav2_tb3_sandbox/tb3_sandbox.yaml",
    "willow_full": "maps/willow_full/willow-2010-02-18-0.10.yaml",
    "stata_basement": "maps/mit_stata_basement/stata_basement.yaml",
    "Boston_0_1024": "movingai/Boston_0_1024.map",
    "maze512-1-0": "movingai/maze512-1-0.map",
    "random512-35-0": "movingai/random512-35-0.map",
}
STAND_INS = {
    "depot": (307, 604, 0.05, 20, (12, 60)),
    "warehouse": (1674, 1006, 0.03, 30, (40, 500)),
    "willow_full": (608, 566, 0.1, 150, (2, 60)),
    "stata_basement": (1300, 1730, 0.05, 40, (10, 700)),
    "Boston_0_1024": (1024, 1024, 1.0, 350, (15, 60)),
}
"""Rows, columns, metres a cell, the number of blocks, and their least and greatest side."""

Query = tuple[Sequence[float], Sequence[float], float | None]
"""Start, goal and the least cost in metres, if it has been recorded."""


def is_at_hand(name: str) -> bool:
    return (DATA / MAP_FILES[name]).is_file()


def title(name: str) -> str:
    return name if is_at_hand(name) else f"generated like {name}"


def map_file(name: str) -> Path:
    if not is_at_hand(name):
        sys.exit(f"{DATA / MAP_FILES[name]} is missing. docs/speed.md says where it comes from.")
    return DATA / MAP_FILES[name]


def load(name: str) -> GridMap:
    if is_at_hand(name):
        return load_map(map_file(name))
    if name == "random512-35-0":
        return GridMap(np.random.default_rng(1).random((512, 512)) < 0.35)
    return maze(512) if name == "maze512-1-0" else generated(*STAND_INS[name])


def maze(side: int) -> GridMap:
    """Passages one cell wide. Each room is joined to the next one in x or in y, by chance."""
    walls, rooms = np.ones((side, side), dtype=np.bool_), side // 2
    joins_in_x = np.random.default_rng(1).random((rooms, rooms)) < 0.5
    joins_in_x[-1], joins_in_x[:, -1] = True, False
    walls[::2, ::2], walls[::2, 1::2], walls[1::2, ::2] = False, ~joins_in_x, joins_in_x
    return GridMap(walls)


def generated(
    height: int, width: int, resolution: float, blocks: int, sides: tuple[int, int]
) -> GridMap:
    """A walled floor with solid blocks on it, and one closed room."""
    random = np.random.default_rng(1)
    data = np.pad(np.zeros((height - 4, width - 4), dtype=np.int8), 2, constant_values=100)
    for _ in range(blocks):
        x, y = random.integers(0, (width, height))
        rows, columns = random.permutation([random.integers(*sides), 2 * sides[0]])
        data[y : y + rows, x : x + columns] = 100
    data[40:120, 40:120], data[42:118, 42:118] = 100, 0
    return GridMap(data, resolution)


def queries(name: str, planner: Planner) -> list[Query]:
    recorded_file = DATA / f"smac2d/{name}_queries.json"
    if is_at_hand(name) and map_file(name).suffix == ".map":
        # 40 scenarios, spread evenly from the shortest to the longest.
        rows = np.loadtxt(f"{map_file(name)}.scen", skiprows=1, usecols=range(4, 9))
        rows = rows[np.linspace(0, len(rows) - 1, 40).astype(int)].tolist()
        top = planner.grid.height - 0.5
        return [((a + 0.5, top - b), (c + 0.5, top - d), cost) for a, b, c, d, cost in rows]
    if not (is_at_hand(name) and recorded_file.is_file()):
        return [(*ends, None) for ends in random_ends(planner, 20, seed=1)]
    recorded = json.loads(recorded_file.read_text())
    return [(query["start"], query["goal"], query["optimal_cost_m"]) for query in recorded]
