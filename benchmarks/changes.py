"""The time from a changed map to a new path, against pyastar2d's query alone."""

from collections.abc import Callable, Sequence
from typing import Any

import maps
import numpy as np
from common import best_seconds, print_table, report
from peers import with_pyastar2d

from astar_grid_planner import GridMap, Planner
from astar_grid_planner.planning.suggested_ends import random_ends

CHANGE_CELLS = 20
CHANGE_QUERIES = 50
"""With 20, the ratio to pyastar2d moved by a fifth from one draw of queries to the next."""
DRIVES, BOXES = 20, 8
MOVE_CELLS, AHEAD_CELLS = 40, 70
PEER = "pyastar2d's query alone"

Step = tuple[GridMap, Sequence[float]]
"""The map with one more box, and where the robot is then."""


def with_box(grid: GridMap, place: Sequence[float]) -> GridMap:
    changed = grid.with_data(grid.data)
    x, y = np.maximum(np.subtract(grid.cell_at(place), CHANGE_CELLS // 2), 0)
    changed.data[y : y + CHANGE_CELLS, x : x + CHANGE_CELLS] = 100
    return changed


def timed(title: str, runs: dict[str, Callable[[], Any]], count: int) -> dict[str, float]:
    """Print a table, and give how many times faster than pyastar2d each run is."""
    times_s = best_seconds(runs, title)
    ratios = {label: times_s[PEER] / time_s for label, time_s in times_s.items()}
    print_table(
        [f"{title}, {count} queries", "Mean ms", "x pyastar2d"],
        ([each, f"{1000 * times_s[each] / count:.1f}", f"{ratios[each]:.1f}"] for each in ratios),
    )
    return ratios


def peer_run(queries: list[tuple[Planner, Any, Any]]) -> Callable[[], Any]:
    cell_at = queries[0][0].grid.cell_at
    asks = [(with_pyastar2d(each).search, cell_at(a), cell_at(b)) for each, a, b in queries]
    return lambda: [ask(a, b) for ask, a, b in asks]


def blocked_routes(planner: Planner) -> list[tuple[GridMap, Any, Any]]:
    """For each query, the map with a new wall on the middle of its path, if a way remains."""
    cases = []
    for start, goal in random_ends(planner, CHANGE_QUERIES, seed=1):
        route = planner.plan(start, goal).grid_path
        grid = with_box(planner.grid, route[len(route) // 2])
        if Planner(grid, planner.settings).plan(start, goal).found:
            cases.append((grid, start, goal))
    return cases


def new_goal_targets() -> dict[str, bool]:
    """Each query has a goal of its own. The time is from a changed map to a smoothed path."""
    planner, prepared = (Planner(maps.load("warehouse"), "robot") for _ in range(2))
    prepared.prepare()
    cases = blocked_routes(planner)
    still = [(planner.updated(grid), *ends) for grid, *ends in cases]
    still_prepared = [(prepared.updated(grid), *ends) for grid, *ends in cases]
    ours: dict[str, Callable[[], list[Any]]] = {
        "a new Planner and a query": lambda: [Planner(g, "robot").plan(a, b) for g, a, b in cases],
        "an update and a query": lambda: [planner.updated(g).plan(a, b) for g, a, b in cases],
        "the same with landmarks": lambda: [prepared.updated(g).plan(a, b) for g, a, b in cases],
        "a query on a still map": lambda: [each.plan(a, b) for each, a, b in still],
        "that with landmarks": lambda: [each.plan(a, b) for each, a, b in still_prepared],
    }
    costs_m = [[result.cost for result in run()] for run in ours.values()]
    assert len(cases) >= 10 and all(each == costs_m[0] for each in costs_m), "an update is wrong"
    ratios = timed(
        f"{maps.title('warehouse')}, `robot`", ours | {PEER: peer_run(still)}, len(cases)
    )
    updated, new = ratios["an update and a query"], ratios["a new Planner and a query"]
    return {
        "an update and a query take at most a quarter of pyastar2d's query": updated >= 4,
        "a new Planner and a query take no longer than it": new >= 1,
    }


def steps_of_drive(planner: Planner, start: Any, goal: Any) -> list[Step]:
    """The robot moves along its path, a box appears on the path ahead of it, and so on."""
    steps, route = list[Step](), planner.plan(start, goal).grid_path
    while len(steps) < BOXES and len(route) > MOVE_CELLS + 2 * AHEAD_CELLS:
        here, grid = route[MOVE_CELLS], with_box(planner.grid, route[MOVE_CELLS + AHEAD_CELLS])
        planner = planner.updated(grid)
        if len(route := planner.plan(here, goal).grid_path):
            steps.append((grid, here))
    return steps


def replans(first: Planner, goal: Any, steps: list[Step]) -> list[float | None]:
    planner, costs_m = first, []
    for grid, here in steps:
        planner = planner.updated(grid)
        costs_m.append(planner.plan(here, goal).cost)
    return costs_m


def same_goal_ratio(name: str, preset: str) -> float:
    plain, drives = Planner(maps.load(name), preset), []
    for start, goal in random_ends(plain, DRIVES, seed=2):
        prepared = plain.updated(plain.grid)
        prepared.prepare(goal=goal)
        drives.append((prepared, goal, steps_of_drive(plain, start, goal)))
    label = "the same after prepare(goal=...)"
    ours: dict[str, Callable[[], list[Any]]] = {
        "an update and a query": lambda: [replans(plain, *drive[1:]) for drive in drives],
        label: lambda: [replans(*drive) for drive in drives],
    }
    assert ours[label]() == ours["an update and a query"](), "a prepared goal changed a cost"
    queries = [(plain.updated(g), here, goal) for _, goal, steps in drives for g, here in steps]
    count, peer = len(queries), peer_run(queries)
    del queries
    goal_ms = 1000 * min(prepared.preparation_s["goal"] for prepared, *_ in drives)
    title = f"{maps.title(name)}, `{preset}`, same goal, prepared in {goal_ms:.0f} ms"
    return timed(title, ours | {PEER: peer}, count)[label]


def same_goal_targets() -> dict[str, bool]:
    """`smac2d` gives a path of cells, as pyastar2d does. `robot` smooths it too."""
    ratios = {preset: same_goal_ratio("warehouse", preset) for preset in ("smac2d", "robot")}
    same_goal_ratio("stata_basement", "robot")
    return {
        f"{preset}: an update and a path to the same goal, 10 x pyastar2d": ratio >= 10
        for preset, ratio in ratios.items()
    }


if __name__ == "__main__":
    report(new_goal_targets() | same_goal_targets())
