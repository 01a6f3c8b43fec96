"""Time the planner and its peers side by side in one process, and check every answer."""

import math
import statistics
import time
from collections.abc import Callable
from typing import Any

import maps
import numpy as np
from common import print_table, progress, report
from memory import peak_bytes_per_cell
from peers import EXACT_PEER, PEERS, with_pyastar2d

from astar_grid_planner import GridMap, Planner
from astar_grid_planner.planning.suggested_ends import random_ends

ROUNDS = 5
CHANGE_CELLS = 20
CHANGE_QUERIES = 50
"""With 20, the ratio to pyastar2d moved by a fifth from one draw of queries to the next."""


def best_seconds(runs: dict[str, Callable[[], Any]], title: str) -> dict[str, float]:
    """The runs take turns, so that a slow moment of the machine favours none."""
    times_s = dict.fromkeys(runs, math.inf)
    for label in progress(list(runs) * ROUNDS, title):
        began_s = time.perf_counter()
        runs[label]()
        times_s[label] = min(times_s[label], time.perf_counter() - began_s)
    return times_s


def route_cost_m(planner: Planner, cells: np.ndarray) -> float:
    x, y = cells[1:].T
    lengths = np.hypot(*np.diff(cells, axis=0).T)
    assert lengths.max() < 1.5 and not planner.costmap.blocked[y, x].any(), "an invalid path"
    return float(lengths @ (1 + planner.costmap.costs[y, x] / 252)) * planner.grid.resolution


def race(name: str, preset: str) -> tuple[list[list[object]], dict[str, float]]:
    """Table rows, and how many times faster than the fastest peer each of our searches is."""
    grid = maps.load(name)
    ours = {"astar": Planner(grid, preset), "astar, prepared": Planner(grid, preset)}
    ours["astar, prepared"].prepare()
    if preset == "octile":
        ours["jps"] = Planner(grid, preset, algorithm="jps")
    model = ours["astar"]
    queries = maps.queries(name, model)
    cells = [(grid.cell_at(start), grid.cell_at(goal)) for start, goal, _ in queries]
    runs: dict[str, Callable[[], list[Any]]] = {}
    routes = {}
    for label, planner in ours.items():
        runs[label] = lambda planner=planner: [planner.plan(a, b).path for a, b, _ in queries]
        routes[label] = [np.array([grid.cell_at(p) for p in path]) for path in runs[label]()]
    for label, prepare_peer in PEERS.items():
        peer, read = prepare_peer(model)
        runs[label] = lambda peer=peer: [peer(*pair) for pair in cells]
        found = zip(cells, runs[label](), strict=True)
        routes[label] = [np.vstack((start, read(route))) for (start, _), route in found]
    least_m = [
        recorded_m or route_cost_m(model, route)
        for (*_, recorded_m), route in zip(queries, routes[EXACT_PEER], strict=True)
    ]
    times_s = best_seconds(runs, name)
    fastest_peer_s = min(time_s for label, time_s in times_s.items() if label not in ours)
    rows = []
    for label, time_s in times_s.items():
        assert [tuple(route[-1]) for route in routes[label]] == [goal for _, goal in cells], label
        costs_m = [route_cost_m(model, route) for route in routes[label]]
        exact = int(np.isclose(costs_m, least_m, rtol=1e-4).sum())
        assert label not in ours or exact == len(queries), f"{label} is not exact on {name}"
        ready_ms = f"{1000 * sum(ours[label].preparation_s.values()):.0f}" if label in ours else ""
        numbers = (
            f"{1000 * time_s:.1f}",
            f"{fastest_peer_s / time_s:.1f}",
            f"{exact}/{len(queries)}",
        )
        rows.append([f"{maps.title(name)}, `{preset}`", label, *numbers, ready_ms])
    return rows, {label: fastest_peer_s / times_s[label] for label in ours}


def peer_targets() -> dict[str, bool]:
    rows, targets = [], {}
    for name in ("depot", "warehouse"):
        more, speed_ups = race(name, "smac2d")
        rows += more
        targets[f"{name}: 3 times the fastest peer, unprepared"] = speed_ups["astar"] >= 3
    more, speed_ups = race("Boston_0_1024", "octile")
    targets["Boston_0_1024: 10 times the fastest peer"] = max(speed_ups.values()) >= 10
    header = ["Map", "Search", "Total ms", "x fastest peer", "Optimal", "Preparation ms"]
    print_table(header, rows + more)
    return targets


def blocked_routes(planner: Planner) -> list[tuple[GridMap, Any, Any]]:
    """For each query, the map with a new wall on the middle of its path, if a way remains."""
    cases = []
    for start, goal in random_ends(planner, CHANGE_QUERIES, seed=1):
        route, grid = planner.plan(start, goal).grid_path, planner.grid.with_data(planner.grid.data)
        x, y = np.maximum(np.subtract(grid.cell_at(route[len(route) // 2]), CHANGE_CELLS // 2), 0)
        grid.data[y : y + CHANGE_CELLS, x : x + CHANGE_CELLS] = 100
        if Planner(grid, planner.settings).plan(start, goal).found:
            cases.append((grid, start, goal))
    return cases


def change_targets() -> dict[str, bool]:
    """A robot's own path: from a changed map to a smoothed path."""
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
    cell_at = planner.grid.cell_at
    theirs = [(with_pyastar2d(each).search, cell_at(a), cell_at(b)) for each, a, b in still]
    peer = "pyastar2d's query alone"
    times_s = best_seconds(ours | {peer: lambda: [ask(a, b) for ask, a, b in theirs]}, "changes")
    ratios = {label: times_s[peer] / time_s for label, time_s in times_s.items()}
    print_table(
        [f"{maps.title('warehouse')}, `robot`, {len(cases)} queries", "Mean ms", "x pyastar2d"],
        (
            [each, f"{1000 * times_s[each] / len(cases):.1f}", f"{ratios[each]:.1f}"]
            for each in ratios
        ),
    )
    return {
        "an update and a query take at most a quarter of pyastar2d's query": ratios[
            "an update and a query"
        ]
        >= 4,
        "a new Planner and a query take no longer than it": ratios["a new Planner and a query"]
        >= 1,
    }


def query_targets() -> dict[str, bool]:
    planner, name = Planner(maps.load("warehouse"), "robot"), maps.title("warehouse")
    queries = random_ends(planner, 21, seed=1)
    regions = planner.space.regions
    pockets = np.flatnonzero(~planner.costmap.blocked & ~regions.cells(regions.largest()))
    lost = planner.plan(queries[0][0], planner.grid.centres(pockets)[len(pockets) // 2])
    assert lost.status == "no_path"
    reachable_s = statistics.median(planner.plan(*query).query_s for query in queries)
    rows = [[f"{name}, `robot`: an unreachable goal, first query", f"{1e6 * lost.query_s:.0f}"]]
    rows += [[f"{name}, `robot`: the median reachable goal", f"{1e6 * reachable_s:.0f}"]]
    targets = {"an unreachable goal is no slower than the median": lost.query_s <= reachable_s}
    for preset in ("teaching", "smac2d", "robot"):
        times_s = []
        for side in (100, 4000):
            planner = Planner(GridMap(np.zeros((side, side), np.int8), 0.05), preset)
            ends = [planner.grid.centre((side // 2 + x, side // 2)) for x in (0, 5)]
            times_s.append(statistics.median(planner.plan(*ends).query_s for _ in range(300)))
            rows.append([f"five cells on {side} x {side}, `{preset}`", f"{1e6 * times_s[-1]:.0f}"])
        targets[f"{preset}: five cells cost the same within 25%"] = times_s[1] < 1.25 * times_s[0]
    print_table(["Query", "Microseconds"], rows)
    return targets


def scaling_targets() -> dict[str, bool]:
    rows, targets = [], {}
    for preset, prepared in progress(
        [("robot", False), ("smac2d", False), ("robot", True)], "memory"
    ):
        small, large = (peak_bytes_per_cell(preset, copies, prepared) for copies in (1, 10))
        label = f"`{preset}`" + ", prepared" * prepared
        rows.append(
            [
                label,
                *(f"{figure:.0f}" for pair in zip(small, large, strict=True) for figure in pair),
            ]
        )
        targets[f"{label}: time a cell grows under 25% at ten times"] = large[0] < 1.25 * small[0]
        targets[f"{label}: bytes a cell do not grow, and stay under 64"] = large[1] <= small[1] < 64
    header = ["Model", "Preparation ns a cell", "at 10 x", "Peak bytes a cell", "at 10 x"]
    print_table(header, rows)
    return targets


if __name__ == "__main__":
    report(peer_targets() | change_targets() | query_targets() | scaling_targets())
