"""Run several algorithms on the same queries, and sum up what they did."""

import statistics
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ..grid.grid_map import GridMap
from ..grid.scenarios import Scenario
from ..planning.planner import Planner
from ..search.algorithms import ALGORITHMS
from ..spaces.settings import Settings
from ..text import rounded

Row = dict[str, Any]


class Experiment:
    """Each algorithm runs one search for a query, and its count and its time both come from it."""

    def __init__(self, algorithms: Sequence[str], model: Callable[[GridMap], Settings]) -> None:
        self._algorithms, self._model = algorithms, model
        self._grid: GridMap | None = None
        self._planners: dict[str, Planner] = {}

    def rows(self, number: int, problem: Scenario) -> Iterator[Row]:
        if problem.grid is not self._grid:
            self._prepare(problem.grid)
        best = self._exact.plan(problem.start, problem.goal, goal_tolerance_m=0)
        for name, planner in self._planners.items():
            result = planner.plan(problem.start, problem.goal, goal_tolerance_m=0)
            # Lines and steps pay for the cells by different rules, so compare like with like.
            is_lines = best.found and ALGORITHMS[name].is_any_angle
            optimum_m = planner.line_cost_m(best.grid_path) if is_lines else best.cost
            yield {
                "query": number,
                "algorithm": name,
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
        self._planners = {
            name: Planner(grid, settings, algorithm=name) for name in self._algorithms
        }


def extra_cost_percent(row: Row) -> float | None:
    """Above the cheapest path from cell to cell. Theta* can be below it."""
    if row["cost_m"] is None or not row["optimum_m"]:
        return None
    return float(100 * (row["cost_m"] / row["optimum_m"] - 1))


def by_algorithm(rows: Sequence[Row]) -> dict[str, list[Row]]:
    names = dict.fromkeys(row["algorithm"] for row in rows)
    return {name: [row for row in rows if row["algorithm"] == name] for name in names}


def summary(name: str, rows: Sequence[Row]) -> Row:
    def over(measure: Callable[[list[float]], float], values: Any, digits: int) -> float | None:
        known = [value for value in values if value is not None]
        return round(measure(known), digits) + 0.0 if known else None

    return {
        "algorithm": name,
        "queries": len(rows),
        "found": sum(row["cost_m"] is not None for row in rows),
        "mean_length_m": over(statistics.fmean, (row["length_m"] for row in rows), 3),
        "mean_extra_percent": over(statistics.fmean, map(extra_cost_percent, rows), 2),
        "worst_extra_percent": over(max, map(extra_cost_percent, rows), 2),
        "mean_pops": over(statistics.fmean, (row["pops"] for row in rows), 1),
        "median_ms": over(statistics.median, (row["query_ms"] for row in rows), 3),
        "compiled": ALGORITHMS[name].kernel is not None,
    }
