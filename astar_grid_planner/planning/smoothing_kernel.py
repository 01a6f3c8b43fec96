"""Price straight lines across the grid, and replace detours with them. Compiled by Cython."""

import cython
import numpy as np

if cython.compiled:
    from cython.cimports.libc.math import sqrt
else:
    from math import sqrt

COMPILED = cython.compiled
UNSAFE = cython.declare(cython.double, 1e300)
SLIVER = cython.declare(cython.double, 1e-9)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _on_cell_edge(coordinate: cython.double, change: cython.double) -> cython.bint:
    return abs(change) < 1e-6 and abs(coordinate - cython.cast(cython.int, coordinate + 0.5)) < 1e-6


@cython.final
@cython.cclass
class LinePricer:
    """Works in cell coordinates. A line costs the sum of length x weight over the cells crossed."""

    blocked: cython.uchar[:, ::1]
    costs: cython.uchar[:, ::1]
    weights: cython.double[::1]

    def __init__(self, costs: memoryview, blocked: memoryview, weights: memoryview) -> None:
        if costs.shape != blocked.shape or costs.nbytes == 0 or len(weights) != 256:
            raise ValueError("the costs, the blocked cells and the weights do not fit each other")
        self.blocked, self.costs, self.weights = blocked, costs, weights

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _price(
        self,
        x: cython.double,
        y: cython.double,
        dx: cython.double,
        dy: cython.double,
        must_be_safe: cython.bint,
    ) -> cython.double:
        """Walk the line in half cells. A place is safe if the four centres around it are open:
        no wall is nearer to it than to one of them, so the robot's disc is clear there too."""
        if must_be_safe and (_on_cell_edge(x, dx) or _on_cell_edge(y, dy)):
            return UNSAFE  # rounding would decide which of two cells it is in
        last_column: cython.int = self.costs.shape[1] - 1
        last_row: cython.int = self.costs.shape[0] - 1
        half_x: cython.int = cython.cast(cython.int, 2 * x)
        half_y: cython.int = cython.cast(cython.int, 2 * y)
        next_x: cython.double = ((half_x + (dx > 0)) / 2.0 - x) / dx if dx != 0 else UNSAFE
        next_y: cython.double = ((half_y + (dy > 0)) / 2.0 - y) / dy if dy != 0 else UNSAFE
        length: cython.double = sqrt(dx * dx + dy * dy)
        done: cython.double = 0.0
        total: cython.double = 0.0
        while done < 1:
            until: cython.double = min(next_x, next_y, 1.0)
            if (until - done) * length > SLIVER:
                column: cython.int = min(max(half_x >> 1, 0), last_column)
                row: cython.int = min(max(half_y >> 1, 0), last_row)
                beside: cython.int = min(max(column + 2 * (half_x & 1) - 1, 0), last_column)
                above: cython.int = min(max(row + 2 * (half_y & 1) - 1, 0), last_row)
                if must_be_safe and (
                    self.blocked[row, column]
                    | self.blocked[row, beside]
                    | self.blocked[above, column]
                    | self.blocked[above, beside]
                ):
                    return UNSAFE
                total += (until - done) * self.weights[self.costs[row, column]]
            done = until
            if next_x <= next_y:
                half_x += 1 if dx > 0 else -1
                next_x += 0.5 / abs(dx) if dx != 0 else 0.0
            else:
                half_y += 1 if dy > 0 else -1
                next_y += 0.5 / abs(dy)
        return total * length

    def running_costs(self, points: cython.double[:, ::1]) -> object:
        """The cost of the path up to each of its points."""
        on_the_map = np.abs(np.asarray(points)) <= self.costs.shape[0] + self.costs.shape[1]
        if points.shape[0] == 0 or points.shape[1] != 2 or not on_the_map.all():
            raise ValueError("a path is N x 2 places on the map")
        totals = np.zeros(points.shape[0])
        view: cython.double[::1] = totals
        i: cython.Py_ssize_t
        with cython.nogil:
            for i in range(1, points.shape[0]):
                x: cython.double = points[i - 1, 0]
                y: cython.double = points[i - 1, 1]
                cost: cython.double = self._price(x, y, points[i, 0] - x, points[i, 1] - y, False)
                view[i] = view[i - 1] + cost
        return totals

    def points_to_keep(self, points: cython.double[:, ::1]) -> object:
        """Mark the points that remain when each reaches as far ahead as a safe, cheap line can."""
        totals: cython.double[::1] = self.running_costs(points)
        keep = np.zeros(points.shape[0], dtype=np.uint8)
        marks: cython.uchar[::1] = keep
        last: cython.Py_ssize_t = points.shape[0] - 1
        anchor: cython.Py_ssize_t = 0
        with cython.nogil:
            marks[0] = 1
            while anchor < last:
                x: cython.double = points[anchor, 0]
                y: cython.double = points[anchor, 1]
                reached: cython.Py_ssize_t = anchor + 1
                stride: cython.Py_ssize_t = 1
                growing: cython.bint = True
                # Double the stride until a line fails, then halve it to find the limit.
                while stride and reached < last:
                    trial: cython.Py_ssize_t = min(reached + stride, last)
                    cost: cython.double = self._price(
                        x, y, points[trial, 0] - x, points[trial, 1] - y, True
                    )
                    if cost <= (totals[trial] - totals[anchor]) * (1 + 1e-11):
                        reached = trial
                    else:
                        growing = False
                    stride = stride * 2 if growing else stride >> 1
                marks[reached] = 1
                anchor = reached
        return keep.view(np.bool_)
