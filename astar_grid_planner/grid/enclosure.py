"""The cells between two paths."""

import numpy as np

from ..geometry.polyline import densified
from ..geometry.poses import Floats
from .grid_map import GridMap, Mask


def between(grid: GridMap, first: Floats, second: Floats) -> Mask:
    """The cells that two paths with nearly the same ends pass on different sides."""
    loop = densified(np.vstack((first, second[::-1], first[:1])), grid.resolution / 2)
    x, y = grid.points_to_cells(loop).clip(0, (grid.width - 1, grid.height - 1)).astype(int).T
    # A cell is inside the loop if the loop passes north of it an odd number of times.
    eastward = np.diff(x)
    western = np.flatnonzero(eastward) + (eastward[eastward != 0] < 0)
    left, bottom = x.min(), y.min()
    inside = np.zeros(grid.data.shape, dtype=np.bool_)
    passes = inside[bottom : y.max() + 1, left : x.max() + 1]
    np.logical_xor.at(passes, (y[western] - bottom, x[western] - left), True)
    for row in range(len(passes) - 2, -1, -1):
        passes[row] ^= passes[row + 1]
    inside[y, x] = False
    return inside
