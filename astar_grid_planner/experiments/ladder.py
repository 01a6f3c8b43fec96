"""From Dijkstra to a model of Smac 2D, and on to a car. Most rungs change one thing."""

from dataclasses import asdict, dataclass
from typing import Any

from ..geometry.footprint import Footprint
from ..geometry.poses import Pose
from ..grid.grid_map import GridMap
from ..planning.planner import Planner
from ..spaces.built_in import PRESETS, ROBOT_RADIUS_M
from ..spaces.result import PlanResult
from ..spaces.se2.settings import VehicleSettings
from ..spaces.settings import Settings, inflation_radius_for, merge
from ..text import rounded
from .measures import Measures, measure, smoothed_cost_m

SMAC_RUNG = "Smac 2D (a model of it)"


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
    smac = maps_own if getattr(maps_own, "rounds_as_smac", False) else PRESETS["smac2d"]
    smac = smac.changed(radius_m=radius_m, heuristic="euclidean", **costs)
    return {
        "Dijkstra": astar.changed(algorithm="dijkstra"),
        "A*": astar,
        "+ diagonals": diagonals,
        f"+ radius {radius_m:g} m": body,
        "+ cell costs": body.changed(inflation_radius_m=inflation_radius_for(radius_m), **costs),
        SMAC_RUNG: smac,
        "+ our smoothing": smac.changed(smooth=True),
    }


def vehicle_settings(
    radius_m: float, maps_own: Settings, given: dict[str, Any]
) -> dict[str, Settings]:
    """With no footprint from the map or the user, the body is a rectangle as wide as the disc."""
    width_m = 2 * (radius_m or ROBOT_RADIUS_M)
    usual = {"footprint": Footprint.rectangle(1.6 * width_m, width_m)}
    own = {"cell_values": maps_own.cell_values}
    if isinstance(maps_own, VehicleSettings):
        own |= {name: getattr(maps_own, name) for name in ("turning_radius_m", "reverse")}
        usual = {"footprint": maps_own.body}
    lattice, car = (
        merge(usual, own, given=given | {"preset": each}) for each in ("lattice", "car")
    )
    assert isinstance(car, VehicleSettings)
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
    cost_m = result.cost if result.searched is None else smoothed_cost_m(planner, result.path)
    return Rung(name, planner, result, measure(planner, result.route, cost_m))
