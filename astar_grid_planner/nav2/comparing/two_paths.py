"""How far two paths between the same ends are apart, and where they take different sides."""

import math
from typing import NamedTuple

import numpy as np

from ...deferred import deferred
from ...explain.sides import obstacle_between
from ...geometry.polyline import densified
from ...geometry.poses import Floats, Point
from ...grid.cell_values import OCCUPIED
from ...grid.grid_map import GridMap

spatial = deferred("scipy.spatial")

SAMPLES_PER_CELL = 10


class Parting(NamedTuple):
    """An obstacle that Nav2's path passes on the other side than ours."""

    obstacle: Point
    via: Point
    """The place on Nav2's path that is farthest from ours."""


def apart_m(grid: GridMap, first: Floats, second: Floats) -> float:
    """The Hausdorff distance of the two lines, or the gap between their ends if that is larger."""
    ends_m = (math.dist(first[end], second[end]) for end in (0, -1))
    lines_m = (_gaps_m(grid, *pair).max() for pair in ((first, second), (second, first)))
    return float(max(*ends_m, *lines_m))


def find_parting(grid: GridMap, nav2s: Floats, ours: Floats) -> Parting | None:
    obstacle = obstacle_between(grid, grid.data == OCCUPIED, nav2s, ours)
    if obstacle is None:
        return None
    x, y = nav2s[_gaps_m(grid, nav2s, ours).argmax()].tolist()
    return Parting(obstacle.place, (x, y))


def _gaps_m(grid: GridMap, points: Floats, line: Floats) -> Floats:
    samples = densified(line, grid.resolution / SAMPLES_PER_CELL)
    return np.asarray(spatial.cKDTree(samples).query(points)[0])
