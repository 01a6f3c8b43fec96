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
    """From a polygon, or from a disc's centre, to the nearest wall. None if none is near."""
    turning_deg: float | None = None


def measure(planner: Planner, path: Path, cost_m: float | None) -> Measures:
    """Measure a path for the planner's body. Its cost depends on how it was made, so is given."""
    if len(path) == 0:
        return Measures()
    grid, walls, body = planner.grid, planner.costmap.walls, planner.settings.body
    if isinstance(body, Footprint):
        reach_m, turns = 4 * body.outer_radius_m, abs(path.steps()[:, 2])
        gap_m = body_gaps_m(grid, walls.mask, body, path.rows, reach_m, has_edge=False).min()
    else:
        corners = corners_only(path.points)
        reach_m, turns = math.hypot(grid.width, grid.height) * grid.resolution, turns_rad(corners)
        gap_m = walls.path_clearance_m(corners.tolist(), reach_m)
    length_m = float(segment_lengths(path.points).sum())
    clearance_m = float(gap_m) if gap_m < reach_m else None
    return Measures(length_m, cost_m, clearance_m, math.degrees(turns.sum()))


def smoothed_cost_m(planner: Planner, points: Floats) -> float:
    """The cost of straight lines, as the smoother prices them."""
    return Smoother(planner.costmap, planner.settings.cost_weight).line_cost_m(points)


def step_cost_m(planner: Planner, centres: Floats) -> float:
    """The sum of each step's length times the weight of the cell that it enters."""
    x, y = planner.grid.points_to_cells(centres[1:]).astype(int).T
    weights = cell_weights(planner.settings.cost_weight)[planner.costmap.costs[y, x]]
    return float(segment_lengths(centres) @ weights)
