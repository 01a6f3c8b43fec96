"""Does a polygon keep clear of the walls while it moves? In cells. Compiled by Cython.

Only the outline is tested. A wall cannot get inside a moving body without crossing its outline,
so a body that begins clear stays clear inside too.
"""

import cython
import numpy as np
from cython.cimports.libc.math import cos, sin, sqrt

if cython.compiled:
    from cython.cimports import kernel_layout as layout
else:
    from ...kernels import layout

HALF_DIAGONAL = cython.declare(cython.double, 0.70711)
"""No point of a cell is further from its centre."""


class Body:
    """`put` gives it a pose. `slide` shows it one motion on from there, and `stay` leaves it so."""

    def __init__(self, map_arrays: tuple, edges: np.ndarray, sizes: tuple) -> None:
        """A row of `edges` is a corner, the direction to the next, and the distance to it."""
        self.clearance, self.walls = map_arrays
        if map_arrays[0].shape != map_arrays[1].shape or edges.shape[1] != 5:
            raise ValueError("the arrays do not fit each other")
        self.edges = edges.data
        self.middle_ahead, self.middle_left, self.inner, self.outer, self.reach = sizes[:5]
        self.padding, self.finest = sizes[5:]
        self.allow_start(0.0, 0.0, self.padding)

    def allow_start(self, x: float, y: float, padding: float) -> None:
        """Use this smaller padding near the start, so that a body beside a wall can leave."""
        self.start_x, self.start_y, self.start_padding = x, y, min(padding, self.padding)

    def is_far_from_walls(self, x: float, y: float, yaw: float, margin: float) -> bool:
        """True only if every wall is this far outside the body's outer circle."""
        self.put(x, y, yaw)
        return self._clearance_at(self.middle_x, self.middle_y) > self.outer + margin

    def outline_fits(self, x: float, y: float, yaw: float, spare: float = 0.0) -> bool:
        self.put(x, y, yaw)
        return self.has_clearance(self.padding + 2 * self.finest + spare)

    def can_follow(self, start: tuple, segments: list) -> bool:
        self.put(start[0], start[1], start[2])
        for ahead, left, turn in segments:
            if not self.can_drive(ahead, left, turn):
                return False
            self.slide(ahead, left, turn)
            self.stay()
        return True

    def put(self, x: cython.double, y: cython.double, yaw: cython.double) -> cython.void:
        self.from_x, self.from_y, self.from_yaw = x, y, yaw
        self.from_cos, self.from_sin = cos(yaw), sin(yaw)
        self.slide(0, 0, 0)

    def slide(self, ahead: cython.double, left: cython.double, turn: cython.double) -> cython.void:
        along_x: cython.double = self.from_cos
        along_y: cython.double = self.from_sin
        self.yaw, self.cosine, self.sine = self.from_yaw + turn, along_x, along_y
        if turn != 0:
            self.cosine, self.sine = cos(self.yaw), sin(self.yaw)
            along_x, along_y = (along_x + self.cosine) / 2, (along_y + self.sine) / 2
        if abs(turn) > 1e-6:  # for less, the division would only add noise
            along_x = (self.sine - self.from_sin) / turn
            along_y = (self.from_cos - self.cosine) / turn
        self.x = self.from_x + ahead * along_x - left * along_y
        self.y = self.from_y + ahead * along_y + left * along_x
        self.middle_x = self.x + self.middle_ahead * self.cosine - self.middle_left * self.sine
        self.middle_y = self.y + self.middle_ahead * self.sine + self.middle_left * self.cosine

    def stay(self) -> cython.void:
        self.from_x, self.from_y, self.from_yaw = self.x, self.y, self.yaw
        self.from_cos, self.from_sin = self.cosine, self.sine

    def can_drive(
        self, ahead: cython.double, left: cython.double, turn: cython.double
    ) -> cython.bint:
        """Is this segment clear?

        A stretch is, if half way the body has more clearance than any corner will move.
        """
        travel: cython.double = abs(ahead) + abs(left) + abs(turn) * self.reach
        done: cython.double = 0
        share: cython.double = 1
        while done < 1:
            share = min(share, 1 - done)
            half_way: cython.double = done + share / 2
            self.slide(ahead * half_way, left * half_way, turn * half_way)
            padding: cython.double = self._padding()
            if self.has_clearance(padding + travel * share / 2):
                done += share
                share *= 1.5
                continue
            if travel * share <= 2 * self.finest or not self.has_clearance(padding + self.finest):
                return False
            if share == 1:  # most moves that hit a wall end in it, and that is quick to see
                self.slide(ahead, left, turn)
                if not self.has_clearance(self._padding()):
                    return False
            share /= 2
        return True

    def has_clearance(self, margin: cython.double) -> cython.bint:
        """Is the outline further than this from the walls? For a wide margin, no may be wrong."""
        clearance: cython.double = self._clearance_at(self.middle_x, self.middle_y) - margin
        if clearance > self.outer:
            return True
        if clearance + 2.1 * HALF_DIAGONAL < self.inner:
            return False
        edge: cython.Py_ssize_t
        for edge in range(self.edges.shape[0]):
            x: cython.double = self.edges[edge, 0] * self.cosine - self.edges[edge, 1] * self.sine
            y: cython.double = self.edges[edge, 0] * self.sine + self.edges[edge, 1] * self.cosine
            dx: cython.double = self.edges[edge, 2] * self.cosine - self.edges[edge, 3] * self.sine
            dy: cython.double = self.edges[edge, 2] * self.sine + self.edges[edge, 3] * self.cosine
            x, y = x + self.x, y + self.y
            left: cython.double = self.edges[edge, 4]
            while left > 0:
                step: cython.double = self._clearance_at(x, y) - margin
                if step < 0.5:
                    step = min(left, 1)
                    if margin > self.padding + 1:
                        return False
                    if self._is_near_wall(x, y, step * dx, step * dy, margin):
                        return False
                x, y, left = x + step * dx, y + step * dy, left - step
        return True

    def _padding(self) -> cython.double:
        dx: cython.double = self.x - self.start_x
        dy: cython.double = self.y - self.start_y
        is_leaving: cython.bint = dx * dx + dy * dy < 4 * self.reach * self.reach
        return self.start_padding if is_leaving else self.padding

    def _clearance_at(self, x: cython.double, y: cython.double) -> cython.double:
        """A lower bound on the distance from the point to the walls."""
        if not (0 <= x < self.walls.shape[1] and 0 <= y < self.walls.shape[0]):
            return -HALF_DIAGONAL
        units: cython.double = self.clearance[
            cython.cast(cython.int, y), cython.cast(cython.int, x)
        ]
        return units / layout.CLEARANCE_UNITS - HALF_DIAGONAL

    def _is_near_wall(
        self,
        x: cython.double,
        y: cython.double,
        dx: cython.double,
        dy: cython.double,
        margin: cython.double,
    ) -> cython.bint:
        """Is a wall within `margin` of this short segment? Everything off the map is a wall."""
        left: cython.double = min(x, x + dx) - margin
        right: cython.double = max(x, x + dx) + margin
        bottom: cython.double = min(y, y + dy) - margin
        top: cython.double = max(y, y + dy) + margin
        if left <= 0 or bottom <= 0 or right >= self.walls.shape[1] or top >= self.walls.shape[0]:
            return True
        row: cython.int
        column: cython.int
        for row in range(cython.cast(cython.int, bottom), cython.cast(cython.int, top) + 1):
            for column in range(cython.cast(cython.int, left), cython.cast(cython.int, right) + 1):
                if self.walls[row, column] and (
                    _squared_gap(x - column - 0.5, y - row - 0.5, dx, dy) <= margin * margin
                ):
                    return True
        return False


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _squared_gap(
    x: cython.double, y: cython.double, dx: cython.double, dy: cython.double
) -> cython.double:
    """The squared distance from a segment to the square of side 1 round (0, 0)."""
    if (
        abs(2 * x + dx) <= 1 + abs(dx)
        and abs(2 * y + dy) <= 1 + abs(dy)
        and 2 * abs(x * dy - y * dx) <= abs(dx) + abs(dy)
    ):
        return 0
    least: cython.double = min(_squared_outside(x, y), _squared_outside(x + dx, y + dy))
    length: cython.double = sqrt(dx * dx + dy * dy)
    corner: cython.int
    for corner in range(4):
        to_x: cython.double = (corner & 1) - 0.5 - x
        to_y: cython.double = (corner >> 1) - 0.5 - y
        if 0 < to_x * dx + to_y * dy < length * length:
            aside: cython.double = (to_x * dy - to_y * dx) / length
            least = min(least, aside * aside)
    return least


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _squared_outside(x: cython.double, y: cython.double) -> cython.double:
    x, y = max(abs(x) - 0.5, 0), max(abs(y) - 0.5, 0)
    return x * x + y * y
