"""From Dijkstra to a model of Smac 2D. Each rung changes one thing, but Smac's own changes five."""

from dataclasses import asdict, dataclass
from typing import Any

from ..grid.grid_map import GridMap, Pose
from ..grid.text import rounded
from ..planning.planner import Planner
from ..planning.result import PlanResult
from ..planning.settings import PRESETS, Settings, inflation_radius_for
from .measures import Measures, measure


@dataclass(frozen=True, eq=False)
class Rung:
    name: str
    planner: Planner
    result: PlanResult
    measures: Measures

    def row(self) -> dict[str, Any]:
        return {
            "rung": self.name,
            "model": self.result.model,
            "status": self.result.status.value,
            **{name: rounded(value) for name, value in asdict(self.measures).items()},
            "pops": self.result.pops,
            "query_ms": round(1000 * self.result.query_s, 3),
        }


def ladder_settings(radius_m: float) -> dict[str, Settings]:
    astar = PRESETS["teaching"]
    diagonals = astar.changed(neighbours=8)
    body = diagonals.changed(radius_m=radius_m)
    band_m = inflation_radius_for(radius_m)
    smac = PRESETS["smac2d"].changed(
        radius_m=radius_m, inflation_radius_m=band_m, heuristic="euclidean"
    )
    return {
        "Dijkstra": astar.changed(algorithm="dijkstra"),
        "A*": astar,
        "+ diagonals": diagonals,
        f"+ radius {radius_m:g} m": body,
        "+ cell costs": body.changed(inflation_radius_m=band_m),
        "Smac 2D (a model of it)": smac,
        "+ our smoothing": smac.changed(smooth=True),
    }


def climb(grid: GridMap, start: Pose, goal: Pose, radius_m: float) -> list[Rung]:
    """Every rung pops in the documented order, so that their pops can be compared."""
    rungs = []
    for name, settings in ladder_settings(radius_m).items():
        planner = Planner(grid, settings)
        result = planner.plan(start, goal, record=True)
        measures = measure(planner, result.path, on_grid=not settings.smooth)
        rungs.append(Rung(name, planner, result, measures))
    return rungs
