"""Measures by which any two paths can be compared."""

import math
from dataclasses import dataclass

from ..geometry.footprint import Footprint
from ..geometry.path import Path
from ..geometry.polyline import corners_only, segment_lengths, turns_rad
from ..geometry.poses import Floats
from ..grid.collision.body_contact import body_gaps_m
from ..planning.planner import Planner
from ..spaces.grid.smoothing import Smoother
from ..spaces.grid.units import cell_weights


@dataclass(frozen=True)
class Measures:
    """Everything is None for a path that does not exist."""

    length_m: float | None = None
    cost_m: float | None = None
    clearance_m: float | None = None
    """The least distance from the path to a wall. None on a map with no walls."""
    turning_deg: float | None = None


def measure(planner: Planner, path: Floats, *, on_grid: bool) -> Measures:
    """With `on_grid`, steps are priced as the search prices them, and otherwise as lines."""
    if len(path) == 0:
        return Measures()
    grid, corners = planner.grid, corners_only(path)
    across_m = math.hypot(grid.width, grid.height) * grid.resolution
    clearance_m = planner.costmap.walls.path_clearance_m(corners.tolist(), across_m)
    return Measures(
        float(segment_lengths(path).sum()),
        step_cost_m(planner, path)
        if on_grid
        else Smoother(planner.costmap, planner.settings.cost_weight).line_cost_m(path),
        clearance_m if clearance_m < across_m else None,
        math.degrees(turns_rad(corners).sum()),
    )


def measure_drive(planner: Planner, path: Path, cost_m: float | None) -> Measures:
    """For a vehicle. The clearance is that of its body at the path's poses."""
    if len(path) == 0:
        return Measures()
    walls, body = planner.costmap.walls, planner.settings.body
    assert isinstance(body, Footprint)
    reach_m = 4 * body.outer_radius_m
    clearance_m = body_gaps_m(
        walls.grid, walls.mask, body, path.rows, reach_m, has_edge=False
    ).min()
    return Measures(
        float(segment_lengths(path.points).sum()),
        cost_m,
        float(clearance_m) if clearance_m < reach_m else None,
        math.degrees(abs(path.steps()[:, 2]).sum()),
    )


def step_cost_m(planner: Planner, centres: Floats) -> float:
    """The sum of each step's length times the weight of the cell that it enters."""
    x, y = planner.grid.points_to_cells(centres[1:]).astype(int).T
    weights = cell_weights(planner.settings.cost_weight)[planner.costmap.costs[y, x]]
    return float(segment_lengths(centres) @ weights)
