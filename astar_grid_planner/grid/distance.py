"""How far each cell's centre is from the nearest wall, up to a given reach."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .grid_map import Mask

STRIP_CELLS = 1 << 18
"""Rows are worked in strips of about this many cells, which stay in the processor's cache."""


def squared_half_cells(walls: Mask, reach_cells: int, *, to_edges: bool) -> NDArray[Any]:
    """Squared distance in half cells, which is always a whole number.

    It is measured to the walls' squares if `to_edges`, and otherwise to their centres.
    SciPy's transform knows only centres, and the nearest centre need not belong to the
    nearest square. Distances above `reach_cells` all read `beyond_reach(reach_cells)`.

    >>> squared_half_cells(np.array([[True, False, False]]), 2, to_edges=True).tolist()
    [[0, 1, 9]]
    """
    height, width = walls.shape
    far = beyond_reach(reach_cells)
    kind = np.min_scalar_type(2 * far)
    gaps = np.maximum(2 * np.arange(reach_cells + 2) - int(to_edges), 0)
    squares = np.minimum(gaps * gaps, far).astype(kind)
    result = np.full(walls.shape, far, dtype=kind)
    strip_rows = max(STRIP_CELLS // width, 4 * reach_cells, 1)
    for first in range(0, height, strip_rows):
        low = max(first - reach_cells, 0)
        window = walls[low : first + strip_rows + reach_cells]
        if window.any():
            along_y = squares[_rows_to_wall(window, reach_cells + 1)[first - low :][:strip_rows]]
            nearest = result[first : first + strip_rows]
            nearest[:] = along_y
            for offset in range(1, min(reach_cells + 1, width)):
                shifted = along_y + squares[offset]
                np.minimum(nearest[:, offset:], shifted[:, :-offset], out=nearest[:, offset:])
                np.minimum(nearest[:, :-offset], shifted[:, offset:], out=nearest[:, :-offset])
    return result


def beyond_reach(reach_cells: int) -> int:
    return 4 * reach_cells * reach_cells + 1


def _rows_to_wall(walls: Mask, limit: int) -> NDArray[np.int32]:
    rows = np.arange(len(walls), dtype=np.int32)[:, None]
    below = np.maximum.accumulate(np.where(walls, rows, np.int32(-limit)), axis=0)
    above = np.minimum.accumulate(np.where(walls, rows, np.int32(len(walls) + limit))[::-1], axis=0)
    nearest: NDArray[np.int32] = np.minimum(rows - below, above[::-1] - rows)
    return np.minimum(nearest, limit)
