"""From Dijkstra to a model of Smac 2D, and on to a car. Most rungs change one thing."""

from dataclasses import asdict, dataclass
from typing import Any

from ..geometry.footprint import Footprint
from ..geometry.poses import Pose
from ..grid.grid_map import GridMap
from ..planning.planner import Planner
from ..planning.settings import PRESETS, ROBOT_RADIUS_M, Settings, inflation_radius_for
from ..spaces.result import PlanResult
from ..text import rounded
from .measures import Measures, measure, measure_drive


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


def ladder_settings(radius_m: float, maps_own: Settings) -> dict[str, Settings]:
    """Every rung pops in the documented order, so that their times can be compared."""
    costs = {"cell_values": maps_own.cell_values, "cost_weight": maps_own.cost_weight}
    astar = PRESETS["teaching"]
    diagonals = astar.changed(neighbours=8)
    body = diagonals.changed(radius_m=radius_m)
    smac = maps_own if maps_own.preset == "smac2d" else PRESETS["smac2d"]
    smac = smac.changed(radius_m=radius_m, heuristic="euclidean", **costs)
    return {
        "Dijkstra": astar.changed(algorithm="dijkstra"),
        "A*": astar,
        "+ diagonals": diagonals,
        f"+ radius {radius_m:g} m": body,
        "+ cell costs": body.changed(inflation_radius_m=inflation_radius_for(radius_m), **costs),
        "Smac 2D (a model of it)": smac,
        "+ our smoothing": smac.changed(smooth=True),
    }


def vehicle_settings(
    radius_m: float, maps_own: Settings, given: dict[str, Any]
) -> dict[str, Settings]:
    """With no footprint from the map or the user, the body is a rectangle as wide as the disc."""
    width_m = 2 * (radius_m or ROBOT_RADIUS_M)
    own = {
        "footprint": Footprint.rectangle(1.6 * width_m, width_m),
        "cell_values": maps_own.cell_values,
    }
    if maps_own.is_vehicle:
        own |= {
            "footprint": maps_own.body,
            "turning_radius_m": maps_own.turning_radius_m,
            "reverse": maps_own.reverse,
        }
    lattice, car = (PRESETS[name].changed(**own | given) for name in ("lattice", "car"))
    return {
        f"+ footprint {car.body.size}": lattice,
        f"+ turning radius {car.turning_radius_m:g} m": car,
    }


def climb_rung(
    name: str, settings: Settings, grid: GridMap, start: Pose, goal: Pose, *, record: bool
) -> Rung:
    """Keep one at a time: on a large map, a rung's tables and recording take over a gigabyte."""
    planner = Planner(grid, settings)
    result = planner.plan(start, goal, record=record)
    if settings.is_vehicle:
        return Rung(name, planner, result, measure_drive(planner, result.poses(), result.cost))
    return Rung(name, planner, result, measure(planner, result.path, on_grid=not settings.smooth))
