"""Smooth a path over cells so that it keeps the room which the search has won.

A straight line saves the few percent that a staircase of cells adds. The usual smoother spends
that saving on passing a corner more closely, and a controller then cuts the corner once more.
"""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ...geometry.path import Path
from ...geometry.polyline import densified, distances_along, points_at, without_repeats
from ...geometry.poses import Floats
from ...grid.costmap import Costmap
from ...spaces.grid.smoothing import Smoother
from ...spaces.result import PlanResult
from .answers import pose_spacing_m

WEIGHTS = np.array([1, 2, 3, 2, 1]) / 9
"""Of a moving average that flattens a staircase, and moves no point by a whole cell."""
NEIGHBOURHOOD = np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)])


def with_room(leg: PlanResult, costmap: Costmap) -> PlanResult:
    """The leg with straight lines on free floor, and the searched curve where cells cost extra."""
    settings, grid = leg.settings, costmap.grid
    if not (leg.found and settings.smooth) or settings.takes_headings:
        return leg
    centres = densified(leg.grid_path, 1.5 * grid.resolution)
    is_costly = costmap.costs.ravel()[grid.ids_at(centres)] > 0
    if len(centres) <= len(WEIGHTS) or not is_costly.any():
        return leg
    around = grid.ids_at((centres[:, None] + grid.resolution * NEIGHBOURHOOD).reshape(-1, 2))
    is_open = (around >= 0) & ~costmap.blocked.ravel()[around]
    may_move = np.asarray(is_open.reshape(len(centres), -1).all(axis=1))
    points = centres.copy()
    for end in (0, -1):
        if may_move[end] and grid.cell_at(leg.path[end]) == grid.cell_at(centres[end]):
            points[end] = leg.path[end]
    is_averaged = (may_move & is_costly)[2:-2]
    points[2:-2][is_averaged] = _averaged(points)[is_averaged]
    smoother = Smoother(costmap, settings.cost_weight)
    cuts = [0, *(np.flatnonzero(np.diff(is_costly)) + 1).tolist(), len(points)]
    parts = [
        points[first:last] if is_costly[first] else smoother.smoothed(points[first:last])
        for first, last in pairwise(cuts)
    ]
    points = without_repeats(np.vstack((leg.path[0], *parts, leg.path[-1])))
    along_m = distances_along(points)
    count = math.ceil(along_m[-1] / pose_spacing_m(grid.resolution)) + 1
    evenly = points_at(points, along_m, np.linspace(0, along_m[-1], count))
    return replace(leg, route=Path.through(evenly, leg.start, leg.goal), length=float(along_m[-1]))


def _averaged(points: Floats) -> Floats:
    return np.column_stack([np.convolve(points[:, axis], WEIGHTS, "valid") for axis in (0, 1)])
