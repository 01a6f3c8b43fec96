"""Time the planner and its peers side by side in one process, and check every answer."""

import statistics
import time
from collections.abc import Callable
from typing import Any

import maps
import numpy as np
from common import ROUNDS, best_seconds, print_table, progress, report
from memory import peak_bytes_per_cell
from peers import EXACT_PEER, PEERS, with_pyastar2d

from astar_grid_planner import GridMap, Planner
from astar_grid_planner.planning.suggested_ends import random_ends

RACES = {
    "depot": "smac2d",
    "warehouse": "smac2d",
    "willow_full": "smac2d",
    "stata_basement": "smac2d",
    "Boston_0_1024": "octile",
    "maze512-1-0": "octile",
    "random512-35-0": "octile",
}


def route_cost_m(planner: Planner, cells: np.ndarray) -> float:
    x, y = cells[1:].T
    lengths = np.hypot(*np.diff(cells, axis=0).T)
    assert lengths.max() < 1.5 and not planner.costmap.blocked[y, x].any(), "an invalid path"
    return float(lengths @ (1 + planner.costmap.costs[y, x] / 252)) * planner.grid.resolution


def race(name: str, preset: str) -> tuple[list[list[object]], dict[str, float]]:
    """Table rows, and the time of each search."""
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
        if (prepared := prepare_peer(model)) is None:
            continue
        peer, read = prepared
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
    return rows, times_s


def peer_targets() -> dict[str, bool]:
    rows, targets = [], {}
    for name, preset in RACES.items():
        more, times_s = race(name, preset)
        rows += more
        peer_s = min(times_s[each] for each in PEERS if each in times_s)
        times = 3 if name in ("depot", "warehouse") else 1
        targets[f"{name}: {times} x the fastest peer, unprepared"] = (
            peer_s >= times * times_s["astar"]
        )
        if name == "Boston_0_1024":
            targets[f"{name}: 10 x the fastest peer"] = peer_s >= 10 * min(times_s.values())
    print_table(["Map", "Search", "Total ms", "x fastest peer", "Optimal", "Preparation ms"], rows)
    return targets


def first_query_target() -> dict[str, bool]:
    """Each query is the first of a new Planner, whose own time is given apart."""
    grid = maps.load("warehouse")
    planner = Planner(grid, "smac2d")
    peer, times_s = with_pyastar2d(planner).search, []
    for start, goal, _ in progress(maps.queries("warehouse", planner), "first queries"):
        rounds_s = []
        for _ in range(ROUNDS):
            planner = Planner(grid, "smac2d")
            first_s, began_s = planner.plan(start, goal).query_s, time.perf_counter()
            peer(grid.cell_at(start), grid.cell_at(goal))
            peer_s = time.perf_counter() - began_s
            rounds_s.append((sum(planner.preparation_s.values()), first_s, peer_s))
        times_s.append(np.min(rounds_s, axis=0))
    new_ms, first_ms, peer_ms = 1000 * np.mean(times_s, axis=0)
    header = ["Map", "A new Planner ms", "Its first query ms", "pyastar2d ms", "x pyastar2d"]
    figures = (f"{each:.1f}" for each in (new_ms, first_ms, peer_ms, peer_ms / first_ms))
    print_table(header, [[maps.title("warehouse"), *figures]])
    return {"warehouse: a first query, 15 x pyastar2d": peer_ms >= 15 * first_ms}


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
    report(peer_targets() | first_query_target() | query_targets() | scaling_targets())
