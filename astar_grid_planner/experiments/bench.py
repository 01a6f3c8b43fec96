"""Run several algorithms, heuristics or weights on the same queries, and sum up what they did."""

import statistics
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any

from ..grid.grid_map import GridMap
from ..grid.scenarios import Scenario
from ..planning.planner import Planner
from ..search.algorithms import ALGORITHMS
from ..spaces.settings import Settings
from ..text import format_setting, rounded

Row = dict[str, Any]
VARIED = ("heuristic", "weight")
"""The settings of which one table can compare several values."""


def contenders(algorithms: Sequence[str], varied: Mapping[str, Sequence[Any]]) -> list[Row]:
    """Each algorithm with each mix of the values. One that has no heuristic comes once.

    >>> [tuple(each.values()) for each in contenders(["astar", "bfs"], {"weight": [1, 2]})]
    [('astar', 1), ('astar', 2), ('bfs', None)]
    """
    mixes = [dict(zip(varied, values, strict=True)) for values in product(*varied.values())]
    return [
        {"algorithm": name, **mix}
        for name in algorithms
        for mix in (mixes if ALGORITHMS[name].uses_heuristic else [dict.fromkeys(varied)])
    ]


class Experiment:
    """Each contender runs one search for a query, and its count and its time both come from it."""

    def __init__(self, contenders: Sequence[Row], model: Callable[[GridMap], Settings]) -> None:
        self._contenders, self._model = contenders, model
        self._grid: GridMap | None = None
        self._planners: list[Planner] = []

    def rows(self, number: int, problem: Scenario) -> Iterator[Row]:
        if problem.grid is not self._grid:
            self._prepare(problem.grid)
        best = self._exact.plan(problem.start, problem.goal, goal_tolerance_m=0)
        for contender, planner in zip(self._contenders, self._planners, strict=True):
            result = planner.plan(problem.start, problem.goal, goal_tolerance_m=0)
            # Lines and steps pay for the cells by different rules, so compare like with like.
            is_lines = best.found and ALGORITHMS[contender["algorithm"]].is_any_angle
            optimum_m = planner.line_cost_m(best.grid_path) if is_lines else best.cost
            yield {
                "query": number,
                **contender,
                "map": problem.grid.name,
                "start_x_m": rounded(problem.start[0]),
                "start_y_m": rounded(problem.start[1]),
                "goal_x_m": rounded(problem.goal[0]),
                "goal_y_m": rounded(problem.goal[1]),
                "status": result.status.value,
                "length_m": rounded(result.length),
                "cost_m": rounded(result.cost),
                "optimum_m": rounded(optimum_m),
                "published_m": problem.optimal_m,
                "pops": result.pops_done or (None if result.found else 0),
                "query_ms": round(1000 * result.query_s, 3),
                "message": result.message,
            }

    def _prepare(self, grid: GridMap) -> None:
        settings, self._grid = self._model(grid), grid
        self._exact = Planner(grid, settings.exact() or settings)
        self._exact.grid_space("bench")
        self._planners = [
            Planner(grid, settings, **{k: v for k, v in each.items() if v is not None})
            for each in self._contenders
        ]


def extra_cost_percent(row: Row) -> float | None:
    """Above the cheapest path from cell to cell. Theta* can be below it."""
    if row["cost_m"] is None or not row["optimum_m"]:
        return None
    return float(100 * (row["cost_m"] / row["optimum_m"] - 1))


def contender_of(row: Row) -> Row:
    return {name: row[name] for name in ("algorithm", *VARIED) if name in row}


def by_contender(rows: Sequence[Row]) -> list[list[Row]]:
    groups: dict[tuple[Any, ...], list[Row]] = {}
    for row in rows:
        groups.setdefault(tuple(contender_of(row).values()), []).append(row)
    return list(groups.values())


def variation(row: Row) -> str:
    """What follows the name of the algorithm.

    >>> variation({"algorithm": "astar", "heuristic": "octile", "weight": 2.0})
    ', heuristic octile, weight 2'
    """
    given = (name for name in VARIED if row.get(name) is not None)
    return "".join(f", {name} {format_setting(row[name])}" for name in given)


def summary(rows: Sequence[Row]) -> Row:
    """Of one contender."""

    def over(measure: Callable[[list[float]], float], values: Any, digits: int) -> float | None:
        known = [value for value in values if value is not None]
        return round(measure(known), digits) + 0.0 if known else None

    return {
        **contender_of(rows[0]),
        "queries": len(rows),
        "found": sum(row["cost_m"] is not None for row in rows),
        "mean_length_m": over(statistics.fmean, (row["length_m"] for row in rows), 3),
        "mean_extra_percent": over(statistics.fmean, map(extra_cost_percent, rows), 2),
        "worst_extra_percent": over(max, map(extra_cost_percent, rows), 2),
        "mean_pops": over(statistics.fmean, (row["pops"] for row in rows), 1),
        "median_ms": over(statistics.median, (row["query_ms"] for row in rows), 3),
        "compiled": ALGORITHMS[rows[0]["algorithm"]].kernel is not None,
    }
