"""Time the planner and its peers side by side in one process, and check every answer."""

import json
import math
import statistics
import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyastar2d
import tcod.path
from common import DATA, map_file, print_table, progress, report
from memory import peak_bytes_per_cell
from w9_pathfinding.envs import DiagonalMovement, Grid
from w9_pathfinding.pf import AStar

from astar_grid_planner import GridMap, Planner, load_map
from astar_grid_planner.planning.suggested_ends import random_ends

ROUNDS = 5
Query = tuple[Sequence[float], Sequence[float], float]
"""Start, goal and the known least cost, in metres."""
Peer = Callable[[tuple[int, int], tuple[int, int]], Any]
"""From two (x, y) cells to a route, in the peer's own form."""


def seconds(work: Callable[[], object]) -> float:
    began_s = time.perf_counter()
    work()
    return time.perf_counter() - began_s


def peers_for(planner: Planner) -> dict[str, tuple[Peer, Callable[[Any], Any]]]:
    """Each peer, prepared for the same costs, and how to read its route as (x, y) rows."""
    layer = planner.costmap
    weights = (1 + layer.costs / 252).astype(np.float32)
    with_inf = np.where(layer.blocked, np.float32(np.inf), weights)
    tcod_search = tcod.path.AStar(np.where(layer.blocked, np.float32(0), weights), math.sqrt(2))
    w9_grid = Grid(np.where(layer.blocked, -1, weights).tolist())
    cuts = planner.settings.corner_cutting
    w9_grid.diagonal_movement = (
        DiagonalMovement.always if cuts else DiagonalMovement.only_when_no_obstacle
    )
    w9_grid.diagonal_movement_cost_multiplier = math.sqrt(2)
    w9_search = AStar(w9_grid)
    return {
        "pyastar2d": (
            lambda a, b: pyastar2d.astar_path(with_inf, a[::-1], b[::-1], allow_diagonal=True),
            lambda route: route[1:, ::-1],
        ),
        "tcod": (
            lambda a, b: tcod_search.get_path(*a[::-1], *b[::-1]),
            lambda route: np.array(route)[:, ::-1],
        ),
        "w9-pathfinding": (w9_search.find_path, lambda route: np.array(route)[1:]),
    }


def route_cost_m(planner: Planner, cells: np.ndarray) -> float:
    x, y = cells[1:].T
    lengths = np.hypot(*np.diff(cells, axis=0).T)
    assert lengths.max() < 1.5 and not planner.costmap.blocked[y, x].any(), "an invalid route"
    return float(lengths @ (1 + planner.costmap.costs[y, x] / 252)) * planner.grid.resolution


def race(
    name: str, preset: str, queries: list[Query]
) -> tuple[list[list[object]], dict[str, float]]:
    """Table rows, and how many times faster than the fastest peer each of our searches is."""
    grid = load_map(map_file(name))
    ours = {"astar": Planner(grid, preset), "astar, prepared": Planner(grid, preset)}
    ours["astar, prepared"].prepare()
    if preset == "octile":
        ours["jps"] = Planner(grid, preset, algorithm="jps")
    model = ours["astar"]
    cells = [(grid.cell_at(start), grid.cell_at(goal)) for start, goal, _ in queries]
    runs: dict[str, Callable[[], list[Any]]] = {}
    routes = {}
    for label, planner in ours.items():
        runs[label] = lambda planner=planner: [planner.plan(a, b).path for a, b, _ in queries]
        routes[label] = [np.array([grid.cell_at(p) for p in path]) for path in runs[label]()]
    for label, (peer, read) in peers_for(model).items():
        runs[label] = lambda peer=peer: [peer(*pair) for pair in cells]
        found = zip(cells, runs[label](), strict=True)
        routes[label] = [np.vstack((start, read(route))) for (start, _), route in found]
    times_s = dict.fromkeys(runs, math.inf)
    for label in progress(list(runs) * ROUNDS, name):
        times_s[label] = min(times_s[label], seconds(runs[label]))
    fastest_peer_s = min(time_s for label, time_s in times_s.items() if label not in ours)
    rows = []
    for label, time_s in times_s.items():
        assert [tuple(route[-1]) for route in routes[label]] == [goal for _, goal in cells], label
        costs_m = [route_cost_m(model, route) for route in routes[label]]
        exact = int(np.isclose(costs_m, [query[2] for query in queries], rtol=1e-4).sum())
        assert label not in ours or exact == len(queries), f"{label} is not exact on {name}"
        ready_ms = f"{1000 * sum(ours[label].preparation_s.values()):.0f}" if label in ours else ""
        figures = (
            f"{1000 * time_s:.1f}",
            f"{fastest_peer_s / time_s:.1f}",
            f"{exact}/{len(queries)}",
        )
        rows.append([f"{name}, `{preset}`", label, *figures, ready_ms])
    return rows, {label: fastest_peer_s / times_s[label] for label in ours}


def boston_queries() -> list[Query]:
    """40 scenarios, spread evenly from the shortest to the longest."""
    rows = np.loadtxt(f"{map_file('Boston_0_1024')}.scen", skiprows=1, usecols=range(4, 9))
    rows = rows[np.linspace(0, len(rows) - 1, 40).astype(int)].tolist()
    return [((a + 0.5, 1023.5 - b), (c + 0.5, 1023.5 - d), cost) for a, b, c, d, cost in rows]


def peer_targets() -> dict[str, bool]:
    rows, targets = [], {}
    for name in ("depot", "warehouse"):
        recorded = json.loads((DATA / f"smac2d/{name}_queries.json").read_text())
        queries = [(query["start"], query["goal"], query["optimal_cost_m"]) for query in recorded]
        more, speed_ups = race(name, "smac2d", queries)
        rows += more
        targets[f"{name}: 3 times the fastest peer, unprepared"] = speed_ups["astar"] >= 3
    more, speed_ups = race("Boston_0_1024", "octile", boston_queries())
    targets["Boston_0_1024: 10 times the fastest peer"] = max(speed_ups.values()) >= 10
    header = ["Map", "Search", "Total ms", "x fastest peer", "Optimal", "Preparation ms"]
    print_table(header, rows + more)
    return targets


def query_targets() -> dict[str, bool]:
    planner = Planner(load_map(map_file("warehouse")), "robot")
    queries = random_ends(planner, 21, seed=1)
    pockets = np.flatnonzero(~planner.costmap.blocked & ~planner.graph.largest_region())
    lost = planner.plan(queries[0][0], planner.grid.centres(pockets)[len(pockets) // 2])
    assert lost.status == "no_path"
    reachable_s = statistics.median(planner.plan(*query).query_s for query in queries)
    rows = [["warehouse, `robot`: an unreachable goal, first query", f"{1e6 * lost.query_s:.0f}"]]
    rows += [["warehouse, `robot`: the median reachable goal", f"{1e6 * reachable_s:.0f}"]]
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
    report(peer_targets() | query_targets() | scaling_targets())
