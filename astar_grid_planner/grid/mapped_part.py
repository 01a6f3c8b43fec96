"""The part of a map that has been seen."""

import numpy as np

from .cell_values import PUBLISHED_INSCRIBED, UNKNOWN
from .grid_map import GridMap


def mapped_part(grid: GridMap) -> GridMap:
    """The smallest box of cells that holds every known one. With none, it is the whole map.

    Nav2 inflates a wall into the unknown space behind it, and those cells do not count.

    >>> mapped_part(GridMap([[-1, 99, 100, 0, -1], [-1, -1, -1, -1, -1]])).bounds()
    (2.0, 0.0, 4.0, 1.0)
    """
    is_unknown = grid.data == UNKNOWN
    is_known = ~is_unknown & (grid.data != PUBLISHED_INSCRIBED)
    rows, columns = (np.flatnonzero(is_known.any(axis=axis)) for axis in (1, 0))
    if len(rows) == 0 or not is_unknown.any():
        return grid
    corner = grid.to_metres([(columns[0], rows[0])])[0].tolist()
    data = grid.data[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    return GridMap(data, grid.resolution, (*corner, grid.origin[2]))
