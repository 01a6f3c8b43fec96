"""Price straight lines across the grid. Compiled by Cython."""

import cython
import numpy as np
from cython.cimports.libc.math import sqrt

if cython.compiled:
    from cython.cimports import kernel_layout as layout
else:
    from ...kernels import layout

UNSAFE = cython.declare(cython.double, 1e300)
SLIVER = cython.declare(cython.double, 1e-9)
GRAZE = cython.declare(cython.double, 1e-3)
PAST_CELLS = cython.declare(cython.double, 0.25)
"""A leap ends this far beyond its square, so that rounding never leaves it inside."""


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _on_cell_edge(coordinate: cython.double, change: cython.double) -> cython.bint:
    return abs(change) < 1e-6 and abs(coordinate - cython.cast(cython.int, coordinate + 0.5)) < 1e-6


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _next_edge(half: cython.int, start: cython.double, change: cython.double) -> cython.double:
    """At which share of its length a line leaves this half cell."""
    return ((half + (change > 0)) / 2.0 - start) / change if change != 0 else UNSAFE


class LinePricer:
    """Works in cell coordinates. A line costs the sum of length x weight over the cells crossed."""

    def __init__(self, costs: memoryview, blocked: memoryview, weights: memoryview) -> None:
        if costs.shape != blocked.shape or costs.nbytes == 0 or len(weights) != 256:
            raise ValueError("the costs, the blocked cells and the weights do not fit each other")
        self.blocked, self.costs, self.weights = blocked, costs, weights
        self.block_shift = 0

    def use_leaps(self, sides: memoryview, costs: memoryview, block_shift: cython.int) -> None:
        """See `leaps.py`. Prices stay the same, but for rounding."""
        last_row, last_column = self.costs.shape[0] - 1, self.costs.shape[1] - 1
        blocks = (last_row >> block_shift) + 1, (last_column >> block_shift) + 1
        if sides.shape != (2, 2, *blocks) or costs.shape != blocks:
            raise ValueError("these leaps are for a map of another size")
        self.sides, self.block_costs, self.block_shift = sides, costs, block_shift

    def price(
        self,
        x: cython.double,
        y: cython.double,
        dx: cython.double,
        dy: cython.double,
        clearance: cython.int,
    ) -> cython.double:
        """Walk the line in half cells. UNSAFE if it lacks the `clearance` of layout.py."""
        must_be_safe: cython.bint = clearance == layout.BETWEEN_OPEN_CENTRES
        if must_be_safe and (_on_cell_edge(x, dx) or _on_cell_edge(y, dy)):
            return UNSAFE  # rounding would decide which of two cells it is in
        last_column: cython.int = self.costs.shape[1] - 1
        last_row: cython.int = self.costs.shape[0] - 1
        half_x: cython.int = cython.cast(cython.int, 2 * x)
        half_y: cython.int = cython.cast(cython.int, 2 * y)
        next_x: cython.double = _next_edge(half_x, x, dx)
        next_y: cython.double = _next_edge(half_y, y, dy)
        length: cython.double = sqrt(dx * dx + dy * dy)
        shift: cython.int = self.block_shift
        done: cython.double = 0.0
        total: cython.double = 0.0
        while done < 1:
            column: cython.int = min(max(half_x >> 1, 0), last_column)
            row: cython.int = min(max(half_y >> 1, 0), last_row)
            until: cython.double = min(next_x, next_y, 1.0)
            leap: cython.double = self._leap(column, row, x, y, dx, dy) if shift else 0.0
            if leap > done:
                until = min(leap, 1.0)
                cost: cython.int = self.block_costs[row >> shift, column >> shift]
                total += (until - done) * self.weights[cost]
                done = until
                half_x = cython.cast(cython.int, 2 * (x + done * dx))
                half_y = cython.cast(cython.int, 2 * (y + done * dy))
                next_x, next_y = _next_edge(half_x, x, dx), _next_edge(half_y, y, dy)
                continue
            if (until - done) * length > SLIVER:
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
            if clearance == layout.IN_OPEN_CELLS and self._touches_blocked(
                x + done * dx, y + done * dy
            ):
                return UNSAFE
            if next_x <= next_y:
                half_x += 1 if dx > 0 else -1
                next_x += 0.5 / abs(dx) if dx != 0 else 0.0
            else:
                half_y += 1 if dy > 0 else -1
                next_y += 0.5 / abs(dy)
        return total * length

    def _leap(
        self,
        column: cython.int,
        row: cython.int,
        x: cython.double,
        y: cython.double,
        dx: cython.double,
        dy: cython.double,
    ) -> cython.double:
        """At which share of its length a line leaves the level square ahead of this cell, or 0."""
        shift: cython.int = self.block_shift
        is_south: cython.int = 1 if dy < 0 else 0
        is_west: cython.int = 1 if dx < 0 else 0
        side: cython.int = self.sides[is_south, is_west, row >> shift, column >> shift]
        if side == 0:
            return 0.0
        reach: cython.double = (side - 0.5) * (1 << shift) + PAST_CELLS
        to_middle_x: cython.double = ((column >> shift) + 0.5) * (1 << shift) - x
        to_middle_y: cython.double = ((row >> shift) + 0.5) * (1 << shift) - y
        return min(
            to_middle_x / dx + reach / abs(dx) if dx != 0 else UNSAFE,
            to_middle_y / dy + reach / abs(dy) if dy != 0 else UNSAFE,
        )

    def _touches_blocked(self, x: cython.double, y: cython.double) -> cython.bint:
        left: cython.int = max(cython.cast(cython.int, x - GRAZE), 0)
        low: cython.int = max(cython.cast(cython.int, y - GRAZE), 0)
        right: cython.int = min(cython.cast(cython.int, x + GRAZE), self.costs.shape[1] - 1)
        high: cython.int = min(cython.cast(cython.int, y + GRAZE), self.costs.shape[0] - 1)
        return (
            self.blocked[low, left]
            | self.blocked[low, right]
            | self.blocked[high, left]
            | self.blocked[high, right]
        )

    def price_units(
        self,
        x: cython.double,
        y: cython.double,
        to_x: cython.double,
        to_y: cython.double,
        clearance: cython.int,
        per_cell: cython.longlong,
    ) -> cython.longlong:
        """As a whole number, or -1 for a line that lacks the clearance."""
        cost: cython.double = self.price(x, y, to_x - x, to_y - y, clearance)
        return -1 if cost == UNSAFE else cython.cast(cython.longlong, cost * per_cell + 0.5)

    def units(
        self, x: float, y: float, to_x: float, to_y: float, clearance: int, per_cell: int
    ) -> int:
        """`price_units` for Python, which checks its places."""
        height, width = self.costs.shape[0], self.costs.shape[1]
        if not (0 <= x < width and 0 <= to_x < width and 0 <= y < height and 0 <= to_y < height):
            raise ValueError("a line must begin and end on the map")
        return self.price_units(x, y, to_x, to_y, clearance, per_cell)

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
                cost: cython.double = self.price(
                    x, y, points[i, 0] - x, points[i, 1] - y, layout.ANYWHERE
                )
                view[i] = view[i - 1] + cost
        return totals
