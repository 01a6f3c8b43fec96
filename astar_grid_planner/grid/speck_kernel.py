"""Find the specks of unknown space that lie amid free floor. Compiled by Cython."""

import cython
import numpy as np

UNKNOWN = cython.declare(cython.uchar, 255)


def without_specks(cells: np.ndarray, wall_threshold: int, side_cells: int) -> np.ndarray:
    """Occupancy values in which each speck is free.

    A speck fits in a box of `side_cells` each way that holds no wall, with free cells all round.
    """
    given = np.array(cells.view(np.uint8), order="C")
    cleared = given.copy()
    _clear(given.data, wall_threshold, side_cells, cleared.data)
    return cleared.view(np.int8)


@cython.cfunc
def _clear(
    cells: cython.uchar[:, ::1],
    threshold: cython.uchar,
    side: cython.Py_ssize_t,
    cleared: cython.uchar[:, ::1],
) -> cython.void:
    x: cython.Py_ssize_t
    y: cython.Py_ssize_t
    with cython.nogil:
        for y in range(1, cells.shape[0] - 1):
            for x in range(1, cells.shape[1] - 1):
                if cells[y, x] == UNKNOWN and max(cells[y, x - 1], cells[y - 1, x]) < threshold:
                    _clear_around(cells, x, y, threshold, side, cleared)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _clear_around(
    cells: cython.uchar[:, ::1],
    x: cython.Py_ssize_t,
    y: cython.Py_ssize_t,
    threshold: cython.uchar,
    side: cython.Py_ssize_t,
    cleared: cython.uchar[:, ::1],
) -> cython.void:
    """Grow a box from one cell until no unknown cell touches it, or it is no speck."""
    left: cython.Py_ssize_t = x
    right: cython.Py_ssize_t = x
    bottom: cython.Py_ssize_t = y
    top: cython.Py_ssize_t = y
    span: cython.Py_ssize_t = -1
    while span != right - left + top - bottom:
        span = right - left + top - bottom
        is_inside: cython.bint = (
            left > 0 and bottom > 0 and right + 1 < cells.shape[1] and top + 1 < cells.shape[0]
        )
        if right - left >= side or top - bottom >= side or not is_inside:
            return
        first: cython.Py_ssize_t = left - 1
        end: cython.Py_ssize_t = right + 2
        for y in range(bottom - 1, top + 2):
            for x in range(first, end):
                if cells[y, x] == UNKNOWN:
                    left, right = min(left, x), max(right, x)
                    bottom, top = min(bottom, y), max(top, y)
                elif cells[y, x] >= threshold:
                    return
    for y in range(bottom, top + 1):
        for x in range(left, right + 1):
            if cells[y, x] == UNKNOWN:
                cleared[y, x] = 0
