"""Distances to walls, and the cell costs that follow from them. Compiled by Cython."""

import cython
import numpy as np


def beyond_reach(reach_cells: int) -> int:
    return 4 * reach_cells * reach_cells + 1


def squared_half_cells(walls: np.ndarray, reach_cells: int, *, to_edges: bool) -> np.ndarray:
    """The squared distance from each cell's centre to a wall, in half cells, a whole number.

    It is measured to the walls' squares if `to_edges`, and otherwise to their centres.
    SciPy's transform knows only centres, and the nearest centre need not belong to the
    nearest square. Distances above `reach_cells` all read `beyond_reach(reach_cells)`.
    """
    rows_to_wall = np.empty(walls.shape, dtype=np.uint16)
    _count_rows(np.array(walls, dtype=np.uint8, order="C").data, reach_cells + 1, rows_to_wall.data)
    squared = np.empty(walls.shape, dtype=np.int32)
    _add_columns(rows_to_wall.data, to_edges, beyond_reach(reach_cells), squared.data)
    return squared


def look_up_costs(
    values: np.ndarray, distances: np.ndarray, by_distance: np.ndarray, combined: np.ndarray
) -> np.ndarray:
    """`combined[values, by_distance[distances]]`, which numpy takes five times as long for."""
    if distances.shape != values.shape or combined.shape != (256, 256):
        raise ValueError("the arrays do not fit each other")
    costs = np.array(values, dtype=np.uint8, order="C")
    _look_up(costs.data, distances.data, by_distance.data, combined.data)
    return costs


@cython.cfunc
def _count_rows(
    walls: cython.uchar[:, ::1], limit: cython.ushort, rows_to_wall: cython.ushort[:, ::1]
) -> cython.void:
    """For each cell: how many rows away the nearest wall in its column is, up to `limit`."""
    height: cython.Py_ssize_t = walls.shape[0]
    width: cython.Py_ssize_t = walls.shape[1]
    x: cython.Py_ssize_t
    y: cython.Py_ssize_t
    count: cython.ushort
    with cython.nogil:
        for y in range(height):
            for x in range(width):
                count = rows_to_wall[y - 1, x] + 1 if y else limit
                rows_to_wall[y, x] = 0 if walls[y, x] else min(count, limit)
        for y in range(height - 2, -1, -1):
            for x in range(width):
                count = rows_to_wall[y + 1, x] + 1
                rows_to_wall[y, x] = min(rows_to_wall[y, x], count)


@cython.cfunc
def _add_columns(
    rows_to_wall: cython.ushort[:, ::1],
    to_edges: cython.int,
    far: cython.int,
    squared: cython.int[:, ::1],
) -> cython.void:
    """Let each column offer its wall to the cells on its left and right.

    A column has something to offer only where it is nearer to a wall than its neighbour. Once
    another wall is nearer to some cell, it is nearer to the cells beyond too, so the offer ends.
    """
    width: cython.Py_ssize_t = squared.shape[1]
    x: cython.Py_ssize_t
    y: cython.Py_ssize_t
    other: cython.Py_ssize_t
    offer: cython.int
    with cython.nogil:
        for y in range(squared.shape[0]):
            for x in range(width):
                squared[y, x] = min(_square(rows_to_wall[y, x], to_edges), far)
            for x in range(width - 2, -1, -1):
                if rows_to_wall[y, x] < rows_to_wall[y, x + 1]:
                    for other in range(x + 1, width):
                        offer = _square(rows_to_wall[y, x], to_edges) + _square(other - x, to_edges)
                        if offer >= squared[y, other]:
                            break
                        squared[y, other] = offer
            for x in range(1, width):
                if rows_to_wall[y, x] < rows_to_wall[y, x - 1]:
                    for other in range(x - 1, -1, -1):
                        offer = _square(rows_to_wall[y, x], to_edges) + _square(x - other, to_edges)
                        if offer >= squared[y, other]:
                            break
                        squared[y, other] = offer


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _square(cells: cython.int, to_edges: cython.int) -> cython.int:
    half_cells: cython.int = max(2 * cells - to_edges, 0)
    return half_cells * half_cells


@cython.cfunc
def _look_up(
    cells: cython.uchar[:, ::1],
    distances: cython.int[:, ::1],
    by_distance: cython.uchar[::1],
    combined: cython.uchar[:, ::1],
) -> cython.void:
    last: cython.uint = by_distance.shape[0] - 1
    x: cython.Py_ssize_t
    y: cython.Py_ssize_t
    with cython.nogil:
        for y in range(cells.shape[0]):
            for x in range(cells.shape[1]):
                distance: cython.uint = distances[y, x]
                cells[y, x] = combined[cells[y, x], by_distance[min(distance, last)]]
