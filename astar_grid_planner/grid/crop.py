"""Cut out the part of a map that a query needs, so that a short query is quick on any map."""

import math
from dataclasses import replace

import numpy as np

from ..geometry.poses import Floats, Pose
from .boxes import Box
from .cell_values import LETHAL, OCCUPIED
from .cost_rule import CostRule
from .costmap import Costmap
from .grid_map import GridMap
from .zone_costs import ZoneCosts

SMALL_MAP_CELLS = 250_000
"""Cropping a map of this size would save no time."""
LARGEST_SHARE = 0.6


def box_for_paths(grid: GridMap, start: Pose, goal: Pose, length_m: float) -> Box:
    """It holds every path between two places that is no longer than this. They fill an ellipse."""
    ends = grid.points_to_cells(np.array([start[:2], goal[:2]]))
    apart = np.abs(ends[1] - ends[0])
    length = np.clip(length_m / grid.resolution, math.hypot(*apart), 2 * sum(grid.data.shape))
    reach = np.sqrt(np.maximum(length**2 - apart[::-1] ** 2, 0)) / 2
    return box_around(grid, grid.to_metres(ends.mean(axis=0) + np.array([-reach, reach])))


def box_around(grid: GridMap, points: Floats) -> Box:
    """The cells that hold these N x 2 points, with two more on each side."""
    cells = grid.points_to_cells(points).clip(0, (grid.width - 1, grid.height - 1)).astype(int)
    (left, bottom), (right, top) = cells.min(axis=0).tolist(), cells.max(axis=0).tolist()
    return Box(slice(bottom, top + 1), slice(left, right + 1)).grown(2, grid.data.shape)


def joined(*boxes: Box) -> Box:
    """The smallest box that holds them all."""
    sides = zip(*boxes, strict=True)
    return Box(*(slice(min(p.start for p in side), max(p.stop for p in side)) for side in sides))


def worth_cropping(grid: GridMap, box: Box) -> Box:
    """The box, or the whole map if that is not much more work."""
    size = grid.data.size
    is_worth_it = size > SMALL_MAP_CELLS and grid.data[box].size < LARGEST_SHARE * size
    return box if is_worth_it else Box.whole(grid.data.shape)


def cropped_costmap(costmap: Costmap, box: Box) -> Costmap:
    """The same blocked cells and the same costs, in the same place in the world."""
    grid = costmap.grid
    if box == Box.whole(grid.data.shape):
        return costmap
    costs = np.where(costmap.walls.mask[box], np.uint8(LETHAL), costmap.costs[box])
    part = GridMap.of_costs(costs, grid.resolution, _origin(grid, box))
    return Costmap(part, CostRule(allow_unknown=True))


def cropped_map(grid: GridMap, box: Box) -> GridMap:
    """A part of a map. A wall runs along each cut, so costs are only right away from the cuts."""
    if box == Box.whole(grid.data.shape):
        return grid
    costs = grid.raw_costs
    cells = np.array(grid.data[box] if costs is None else costs[box])
    for lines, span, size in zip((cells, cells.T), box, grid.data.shape, strict=True):
        cuts = [end for end, is_cut in ((0, span.start > 0), (-1, span.stop < size)) if is_cut]
        lines[cuts] = OCCUPIED if costs is None else LETHAL
    make = GridMap if costs is None else GridMap.of_costs
    part = make(cells, grid.resolution, _origin(grid, box))
    part.unseen = None if grid.unseen is None else grid.unseen[box]
    part.keepout = None if grid.keepout is None else grid.keepout[box]
    part.inflated_for = grid.inflated_for
    if (zones := grid.attached(ZoneCosts)) is not None:
        part.attach(replace(zones, costs=zones.costs[box]))
    return part


def _origin(grid: GridMap, box: Box) -> tuple[float, ...]:
    return *grid.to_metres((box.columns.start, box.rows.start)).tolist(), grid.origin[2]
