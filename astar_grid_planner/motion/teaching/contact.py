"""The evaluator: it checks movement against the walls, apart from whatever chose it."""

import math
from itertools import pairwise

from ...geometry.poses import Point
from ...grid.collision.walls import Walls
from ...grid.costs import TOUCH_M

STAY_OUT_M = 2e-7
"""A stopped robot stays this far outside the wall, so that a path can start from there."""


def cut_at_contact(walls: Walls, moved: list[Point]) -> list[Point] | None:
    """A point's movement up to its first touch of a wall, or None if it touches none."""
    for index, (start, end) in enumerate(pairwise(moved)):
        length_m = math.dist(start, end)
        if length_m == 0:
            continue
        # Look a hair further, so that a tick that ends on a wall's edge is the one that touches.
        reach_m = walls.first_contact_m(start, _towards(start, end, 1 + TOUCH_M / length_m))
        if reach_m is not None:
            stop = _towards(start, end, max(reach_m - STAY_OUT_M, 0) / length_m)
            return [*moved[: index + 1], stop]
    return None


def _towards(start: Point, end: Point, share: float) -> Point:
    return start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])
