"""The cost of a path that the planner did not make, and that the robot may not be able to take."""

import math

import numpy as np

from ...deferred import deferred
from ...geometry.polyline import densified
from ...geometry.poses import Floats
from ...grid.cell_values import LETHAL, NO_INFORMATION
from ...grid.costmap import Costmap
from .kernels.line_kernel import LinePricer
from .units import cell_weights

shapely = deferred("shapely")

GRAZE_CELLS = 1e-3
"""A line may run along a wall or round its corner. It is inside only if it is this deep."""


def line_cost_m(costmap: Costmap, cost_weight: float, path: Floats) -> float:
    """Each cell is charged for the length that lies in it. inf for a path that is barred."""
    points = costmap.grid.points_to_cells(path)
    if (points == points[0]).all():
        return math.inf if costmap.walls.mask[int(points[0, 1]), int(points[0, 0])] else 0.0
    if costmap.radius_m > 0:
        if costmap.walls.in_collision(path.tolist(), costmap.radius_m):
            return math.inf
    elif _enters_blocked_cell(costmap, points):
        return math.inf
    weights = cell_weights(cost_weight)
    # Only a line along a wall's face is counted as in the wall, and it is on the floor beside it.
    weights[[LETHAL] if costmap.rule.allow_unknown else [LETHAL, NO_INFORMATION]] = 1.0
    totals = np.asarray(LinePricer(*costmap.buffers, weights.data).running_costs(points))
    return float(totals[-1]) * costmap.grid.resolution


def _enters_blocked_cell(costmap: Costmap, points: Floats) -> bool:
    """A path may begin too near a wall, and cross blocked cells until it first gets clear."""
    last = np.array(costmap.blocked.shape[::-1]) - 1
    passed = densified(points, 0.5).astype(int).clip(0, last)
    is_open = ~costmap.blocked[passed[:, 1], passed[:, 0]]
    leaving = passed[: is_open.argmax()]
    ids = costmap.grid.ids_around(passed, 1)
    is_barred = costmap.blocked.ravel()[ids] & ~np.isin(ids, costmap.grid.ids_around(leaving, 1))
    y, x = np.divmod(ids[is_barred | costmap.walls.mask.ravel()[ids]], costmap.grid.width)
    # Grown squares join where they meet at a corner, and that joint outlasts the shrinking.
    grown = 0.0 if costmap.rule.corner_cutting else 4 * GRAZE_CELLS
    squares = shapely.box(x - grown, y - grown, x + 1 + grown, y + 1 + grown)
    inside = shapely.union_all(squares).buffer(-grown - GRAZE_CELLS)
    return bool(inside.intersects(shapely.LineString(points)))
