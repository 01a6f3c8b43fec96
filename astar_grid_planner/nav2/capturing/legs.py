"""Cut a path through several poses into the legs that planner_server joined.

For Theta*, a leg that ends with a yaw of exactly 0 stays joined to the next one.
"""

from itertools import pairwise

import numpy as np

from ...geometry.poses import Floats
from ...grid.grid_map import GridMap
from ..navfn_paths import could_be_navfns, is_from_descent, nearest_corner


def split_into_legs(grid: GridMap, poses: Floats, stamps_ns: list[int]) -> list[Floats]:
    """For a planner that gives only each leg's goal a heading, as NavFn and Theta* do.

    planner_server drops the first pose of each later leg, which is put back here.
    """
    points, headings = poses[:, :2], poses[:, 2]
    has_heading = np.pad(headings != 0, 1)
    if (has_heading[1:] & has_heading[:-1]).sum() > has_heading.sum() / 2:
        return [poses]
    is_end = has_heading[1:-1] & ~has_heading[2:]
    if is_navfns := could_be_navfns(grid, points, headings):
        # Its poses carry the time of their leg, but a simulator's clock may not have moved on.
        is_end |= np.append(np.diff(stamps_ns) != 0, False) | ~is_from_descent(grid, points)
    ends = [0, *(1 + np.flatnonzero(is_end[1:-1])).tolist(), len(poses) - 1]
    legs = [poses[first : last + 1].copy() for first, last in pairwise(ends)]
    for leg in legs[1:]:
        leg[0] = *(nearest_corner(grid, leg[0]) if is_navfns else leg[0, :2]), 0.0
    return legs
