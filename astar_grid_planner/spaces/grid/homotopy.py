"""Tell whether two paths pass every obstacle on the same side."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...geometry.poses import Point
from ...grid.grid_map import Mask
from .space import GridSpace

Signatures = NDArray[np.uint64]


class Rays:
    """A ray north from each obstacle, or from one place only. Each ray has a random number.

    The XOR of all that a path crosses is its H-signature. All paths of a homotopy class share one.
    """

    def __init__(self, space: GridSpace, path_ids: NDArray[Any], only: Point | None) -> None:
        grid = space.grid
        if only is None:
            blocked = np.pad(space.costmap.blocked, ((1, 0), (1, 0)))
            blocked[1:, 1:].flat[path_ids] = False  # Smac's start may be blocked
            # Each obstacle has a south-west corner. A ray from each of several does no harm.
            posts = np.flatnonzero(blocked[1:, 1:] & ~blocked[:-1, 1:] & ~blocked[1:, :-1])
        else:
            posts = grid.ids_at(np.array([only]))
            posts = posts[posts >= 0]
        self._posts, self._path_ids, self._shape = posts, path_ids, grid.data.shape

    @cached_property
    def east_of(self) -> Signatures:
        """For each cell: the XOR of the rays that a step east from it crosses."""
        rays, count = np.zeros(self._shape, dtype=np.uint64), len(self._posts)
        rays.ravel()[self._posts] = np.random.default_rng(0).integers(1, 2**63, count, np.uint64)
        for row in range(1, len(rays)):  # numpy's accumulate is far slower along this axis
            rays[row] ^= rays[row - 1]
        return rays.ravel()

    def crossed(self, here: NDArray[Any], there: NDArray[Any]) -> Signatures:
        """The XOR of the rays that each step crosses, from the ids of its two cells."""
        eastward = there % self._shape[1] - here % self._shape[1]
        signatures: Signatures = self.east_of[np.where(eastward > 0, here, there)]
        signatures[eastward == 0] = 0
        return signatures

    def may_be_enclosed(self, cells: Mask) -> bool:
        """Might a loop through these cells and the path's go round the start of a ray?"""
        cells = cells.copy()
        cells.flat[self._path_ids] = True
        rows, columns = np.divmod(self._posts, self._shape[1])
        is_amid = _is_amid(cells, rows, columns)
        return bool(_is_amid(cells.T, columns[is_amid], rows[is_amid]).any())


def _is_amid(cells: Mask, rows: NDArray[np.intp], columns: NDArray[np.intp]) -> Mask:
    """For each place: is one of the cells before it in its row, and another after it?"""
    rows, row_of = np.unique(rows, return_inverse=True)
    lines = cells[rows]
    first, last = lines.argmax(axis=1), lines.shape[1] - 1 - lines[:, ::-1].argmax(axis=1)
    is_amid: Mask = lines[row_of, first[row_of]] & (first[row_of] < columns)
    is_amid &= columns < last[row_of]
    return is_amid
