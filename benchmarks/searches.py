"""The searches beside plain A*: bfs and dfs, one's own heuristic, `astar()` and `Search`."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import maps
import networkx
import numpy as np
import pyastar2d
from common import best_seconds, print_table, report
from scipy.spatial import Delaunay

from astar_grid_planner import GridMap, Planner, Search, astar
from astar_grid_planner.grid.grid_map import Cell
from astar_grid_planner.planning.suggested_ends import random_ends

QUERIES = 10
NODES = 30_000

Row = tuple[str, float, float, float | None]
"""What is compared, our time, the other time, and the greatest ratio that meets the target."""


def compared(title: str, ours: Callable[[], Any], other: Callable[[], Any], most: Any) -> Row:
    times_s = best_seconds({"ours": ours, "other": other}, title)
    return title, times_s["ours"], times_s["other"], most


def costs_m(planner: Planner, queries: list[Any]) -> list[float | None]:
    return [planner.plan(*ends).cost for ends in queries]


def blind_rows(name: str) -> list[Row]:
    grid, rows = maps.load(name), []
    dijkstra = Planner(grid, "octile", algorithm="dijkstra")
    queries = random_ends(dijkstra, QUERIES, seed=1)
    for algorithm, most in (("bfs", 2), ("dfs", None)):
        planners = Planner(grid, "octile", algorithm=algorithm), dijkstra
        runs = (partial(costs_m, each, queries) for each in planners)
        rows.append(compared(f"`{algorithm}` / `dijkstra`, {maps.title(name)}", *runs, most))
    return rows


def own_heuristic_rows(name: str) -> list[Row]:
    grid, rows = maps.load(name), []

    def octile(cell: Cell, goal: Cell) -> float:
        dx, dy = abs(cell[0] - goal[0]), abs(cell[1] - goal[1])
        return (max(dx, dy) + (math.sqrt(2) - 1) * min(dx, dy)) * grid.resolution

    def euclidean(cell: Cell, goal: Cell) -> float:
        return math.dist(cell, goal) * grid.resolution

    for own in (octile, euclidean):
        planners = [Planner(grid, "octile", heuristic=each) for each in (own, own.__name__)]
        queries = random_ends(planners[1], QUERIES, seed=1)
        ours, built_in = (partial(costs_m, each, queries) for each in planners)
        assert np.allclose(ours(), built_in()), "one's own heuristic changed a cost"
        title = f"own `{own.__name__}` / built in, {maps.title(name)}"
        rows.append(compared(title, ours, built_in, 15))
    return rows


def table_row(title: str, walls: np.ndarray) -> Row:
    planner = Planner(GridMap(walls))
    ends = random_ends(planner, 3 * QUERIES, seed=1)
    queries = [[planner.grid.cell_at(end)[::-1] for end in pair] for pair in ends]
    table, weights = walls.astype(np.int64), np.where(walls, np.inf, 1).astype(np.float32)

    def ours() -> list[int]:
        return [len(astar(table, *query)) for query in queries]

    def peer() -> list[int]:
        return [len(pyastar2d.astar_path(weights, *query)) for query in queries]

    assert ours() == peer(), "astar() is not exact"
    return compared(f"`astar()` / pyastar2d, 512 x 512, {title}", ours, peer, 1)


def table_rows() -> list[Row]:
    chance = np.random.default_rng(2).random((512, 512))
    tables = {
        "no walls": chance < 0,
        "10% walls": chance < 0.1,
        "30% walls": chance < 0.3,
        "blocks": maps.generated(512, 512, 1.0, 150, (5, 40)).data > 0,
        maps.title("maze512-1-0"): maps.load("maze512-1-0").data > 0,
    }
    return [table_row(title, walls) for title, walls in tables.items()]


def graph_row(title: str, graph: networkx.Graph, heuristic: Callable[..., float]) -> Row:
    roads = {node: [(to, edge["weight"]) for to, edge in graph[node].items()] for node in graph}
    nodes = list(graph)
    pairs = np.random.default_rng(1).integers(len(nodes), size=(QUERIES, 2))
    queries = [(nodes[first], nodes[last]) for first, last in pairs]

    def cost(start: Any, goal: Any) -> float | None:
        search = Search(start, goal, roads.get, lambda node: heuristic(node, goal))
        for _ in search:
            pass
        return search.cost

    def ours() -> list[Any]:
        return [cost(*query) for query in queries]

    def peer() -> list[Any]:
        return [networkx.astar_path(graph, *query, heuristic) for query in queries]

    least = [networkx.path_weight(graph, path, "weight") for path in peer()]
    assert np.allclose(ours(), least), "Search is not exact"
    return compared(f"`Search` / networkx, {NODES:,} nodes, {title}", ours, peer, 1.5)


def graph_rows() -> list[Row]:
    random = np.random.default_rng(2)
    places, towns = random.random((NODES, 2)).tolist(), networkx.Graph()
    for a, b, c in Delaunay(places).simplices.tolist():
        for first, last in ((a, b), (b, c), (c, a)):
            length = math.dist(places[first], places[last])
            towns.add_edge(first, last, weight=length * random.uniform(1, 2))
    streets = networkx.grid_2d_graph(150, NODES // 150)
    for edge in streets.edges.values():
        edge["weight"] = int(random.integers(1, 10))
    return [
        graph_row("roads", towns, lambda a, b: math.dist(places[a], places[b])),
        graph_row("(x, y) states", streets, lambda a, b: abs(a[0] - b[0]) + abs(a[1] - b[1])),
    ]


if __name__ == "__main__":
    names = "depot", "willow_full"
    rows = [
        row for make in (blind_rows, own_heuristic_rows) for name in names for row in make(name)
    ]
    rows += table_rows() + graph_rows()
    print_table(
        ["Searches", "First ms", "Second ms", "Ratio"],
        ([title, f"{1e3 * a:.1f}", f"{1e3 * b:.1f}", f"{a / b:.2f}"] for title, a, b, _ in rows),
    )
    report({f"{title}: at most {most}": a <= most * b for title, a, b, most in rows if most})
