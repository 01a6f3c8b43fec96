"""A heuristic from tables of distances, for the bucket search. Compiled by Cython."""

import cython

if cython.compiled:
    from cython.cimports import kernel_layout as layout
else:
    from ...kernels import layout


class Bound:
    """The higher of two lower bounds on the cost to one goal. Either may be left out.

    `landmarks` has a row for each cell, in quanta rounded down. `guide` is a `Guide`.
    """

    def __init__(
        self, shape: tuple, goal: int, landmarks: object, quantum: int, guide: object
    ) -> None:
        self.cell_count, self.width, self.goal = shape[0] * shape[1], shape[1], goal
        self.quantum, self.block_shift = 0, layout.NO_GUIDE
        if not 0 <= goal < self.cell_count:
            raise ValueError("the goal is not on the map")
        if landmarks is not None:
            rows, columns = landmarks.shape
            if rows != self.cell_count or columns % layout.LANDMARK_GROUP or quantum <= 0:
                raise ValueError("these landmarks do not fit the map")
            self.landmarks, self.quantum = landmarks, quantum
        if guide is not None:
            to_goal, shift, self.slack = guide
            corners = tuple([((side - 1) >> shift) + 2 for side in shape])
            if shift >= 16 or to_goal.shape != (corners if shift else shape):
                raise ValueError("these distances do not fit the map")
            self.to_goal, self.block_shift = to_goal, shift

    def at(self, cell: cython.int, x: cython.int, y: cython.int) -> cython.longlong:
        h: cython.longlong = self._by_landmarks(cell) if self.quantum else 0
        if self.block_shift == layout.NO_GUIDE:
            return h
        to_goal: cython.longlong = (
            self._by_corners(x, y) if self.block_shift else self.to_goal[y, x]
        )
        return max(h, to_goal - self.slack)

    def _by_corners(self, x: cython.int, y: cython.int) -> cython.longlong:
        """Interpolate between the corners of the cell's block, in half cells."""
        shift: cython.int = self.block_shift
        column: cython.int = x >> shift
        row: cython.int = y >> shift
        east: cython.int = 2 * (x - (column << shift)) + 1
        north: cython.int = 2 * (y - (row << shift)) + 1
        side: cython.int = 2 << shift
        below: cython.longlong = (
            self.to_goal[row, column] * (side - east) + self.to_goal[row, column + 1] * east
        )
        above: cython.longlong = (
            self.to_goal[row + 1, column] * (side - east) + self.to_goal[row + 1, column + 1] * east
        )
        return (below * (side - north) + above * north) >> (2 * shift + 2)

    def _by_landmarks(self, cell: cython.int) -> cython.longlong:
        """By the triangle inequality, less one quantum for the rounding."""
        widest: cython.ushort = self._widest_gap(cell, 0)
        if self.landmarks.shape[1] > layout.LANDMARK_GROUP:
            widest = max(widest, self._widest_gap(cell, layout.LANDMARK_GROUP))
        return (widest - 1) * self.quantum

    def _widest_gap(self, cell: cython.int, first: cython.Py_ssize_t) -> cython.ushort:
        widest: cython.ushort = 0
        k: cython.Py_ssize_t
        for k in range(layout.LANDMARK_GROUP):
            here: cython.ushort = self.landmarks[cell, first + k]
            there: cython.ushort = self.landmarks[self.goal, first + k]
            gap: cython.ushort = max(here, there) - min(here, there)
            widest = max(widest, gap)
        return widest
