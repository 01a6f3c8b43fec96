"""Exact geometry against the squares of wall cells, in cell coordinates. Compiled by Cython."""

import cython
from cython.cimports.libc.math import sqrt

GRAZE = cython.declare(cython.double, 1e-9)
"""Squares are grown by this much, so that a line through a corner touches it."""
MISS = cython.declare(cython.double, 2.0)
FAR = cython.declare(cython.double, 1e30)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _entry_fraction(
    x: cython.double, y: cython.double, dx: cython.double, dy: cython.double
) -> cython.double:
    """Where (x, y) + t (dx, dy), t from 0 to 1, first meets the unit square; else MISS."""
    enter: cython.double = 0.0
    leave: cython.double = 1.0
    if dx != 0:
        enter = max(enter, min((-GRAZE - x) / dx, (1 + GRAZE - x) / dx))
        leave = min(leave, max((-GRAZE - x) / dx, (1 + GRAZE - x) / dx))
    elif x < -GRAZE or x > 1 + GRAZE:
        return MISS
    if dy != 0:
        enter = max(enter, min((-GRAZE - y) / dy, (1 + GRAZE - y) / dy))
        leave = min(leave, max((-GRAZE - y) / dy, (1 + GRAZE - y) / dy))
    elif y < -GRAZE or y > 1 + GRAZE:
        return MISS
    return enter if enter <= leave else MISS


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _squared_to_square(x: cython.double, y: cython.double) -> cython.double:
    gap_x: cython.double = max(-x, x - 1, 0.0)
    gap_y: cython.double = max(-y, y - 1, 0.0)
    return gap_x * gap_x + gap_y * gap_y


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _squared_to_origin(
    x: cython.double, y: cython.double, dx: cython.double, dy: cython.double
) -> cython.double:
    along: cython.double = -(x * dx + y * dy) / max(dx * dx + dy * dy, 1e-30)
    along = min(max(along, 0.0), 1.0)
    return (x + along * dx) * (x + along * dx) + (y + along * dy) * (y + along * dy)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _zone_crossing(
    at: cython.double, change: cython.double, side: cython.int, leaving: cython.bint
) -> cython.double:
    """Along one axis: when the move enters or leaves the zone before (side -1), level with (0)
    or beyond (1) the unit square."""
    low: cython.double = -FAR if side < 0 else side
    high: cython.double = FAR if side > 0 else side + 1
    if change == 0:
        return FAR if (low <= at <= high) == leaving else -FAR
    return ((high if (change > 0) == leaving else low) - at) / change


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _closes_on_part(
    x: cython.double,
    y: cython.double,
    dx: cython.double,
    dy: cython.double,
    side_x: cython.int,
    side_y: cython.int,
    radius: cython.double,
    least_gain: cython.double,
) -> cython.bint:
    """`WallSquares.closes_in`, for one edge or corner of the unit square, or for its inside."""
    enter: cython.double = max(
        _zone_crossing(x, dx, side_x, False), _zone_crossing(y, dy, side_y, False), 0.0
    )
    leave: cython.double = min(
        _zone_crossing(x, dx, side_x, True), _zone_crossing(y, dy, side_y, True), 1.0
    )
    length: cython.double = (leave - enter) * sqrt(dx * dx + dy * dy)
    if length <= GRAZE:
        return False
    if side_x == 0 and side_y == 0:
        return True
    # The way from this part to the centre of the disc, and how it changes within the zone.
    gap_x: cython.double = x + enter * dx - (side_x > 0) if side_x else 0.0
    gap_y: cython.double = y + enter * dy - (side_y > 0) if side_y else 0.0
    dx = (leave - enter) * dx if side_x else 0.0
    dy = (leave - enter) * dy if side_y else 0.0
    if _squared_to_origin(gap_x, gap_y, dx, dy) > radius * radius:
        return False
    # The distance to a convex shape grows ever faster, so the gain is least on entering.
    gap: cython.double = sqrt(gap_x * gap_x + gap_y * gap_y)
    gain: cython.double = (
        (gap_x * dx + gap_y * dy) / gap if gap > GRAZE else sqrt(dx * dx + dy * dy)
    )
    return gain < least_gain * length


@cython.final
@cython.cclass
class WallSquares:
    """Answers questions about short segments. Work grows with the box around the segment."""

    walls: cython.uchar[:, ::1]
    width: cython.int
    height: cython.int

    def __init__(self, walls: memoryview) -> None:
        self.walls = walls
        self.height, self.width = walls.shape

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def _index(self, coordinate: cython.double, size: cython.int) -> cython.int:
        return cython.cast(cython.int, min(max(coordinate, 0.0), cython.cast(cython.double, size)))

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def _is_wall(self, column: cython.int, row: cython.int) -> cython.bint:
        return 0 <= column < self.width and 0 <= row < self.height and self.walls[row, column] != 0

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def _is_covered(
        self, column: cython.int, row: cython.int, side_x: cython.int, side_y: cython.int
    ) -> cython.bint:
        """Does another wall cell lie against this edge or corner?"""
        return (
            (side_x != 0 and self._is_wall(column + side_x, row))
            or (side_y != 0 and self._is_wall(column, row + side_y))
            or (side_x * side_y != 0 and self._is_wall(column + side_x, row + side_y))
        )

    def closes_in(
        self,
        x: cython.double,
        y: cython.double,
        dx: cython.double,
        dy: cython.double,
        radius: cython.double,
        least_gain: cython.double,
    ) -> cython.bint:
        """Does the moving disc touch an edge or a corner of a wall that it is not leaving?

        To leave one is to gain `least_gain` of distance from it for each cell moved.
        """
        left: cython.int = self._index(min(x, x + dx) - radius - 1, self.width)
        right: cython.int = self._index(max(x, x + dx) + radius + 1, self.width)
        bottom: cython.int = self._index(min(y, y + dy) - radius - 1, self.height)
        top: cython.int = self._index(max(y, y + dy) + radius + 1, self.height)
        row: cython.int
        column: cython.int
        side_x: cython.int
        side_y: cython.int
        for row in range(bottom, top):
            for column in range(left, right):
                if not self.walls[row, column]:
                    continue
                for side_y in range(-1, 2):
                    for side_x in range(-1, 2):
                        if not self._is_covered(column, row, side_x, side_y) and _closes_on_part(
                            x - column, y - row, dx, dy, side_x, side_y, radius, least_gain
                        ):
                            return True
        return False

    def first_contact(
        self, x: cython.double, y: cython.double, dx: cython.double, dy: cython.double
    ) -> cython.double:
        """The fraction of the move (dx, dy) made on first touching a wall; above 1 if never."""
        first: cython.double = MISS
        left: cython.int = self._index(min(x, x + dx) - 1, self.width)
        right: cython.int = self._index(max(x, x + dx) + 2, self.width)
        bottom: cython.int = self._index(min(y, y + dy) - 1, self.height)
        top: cython.int = self._index(max(y, y + dy) + 2, self.height)
        row: cython.int
        column: cython.int
        for row in range(bottom, top):
            for column in range(left, right):
                if self.walls[row, column]:
                    first = min(first, _entry_fraction(x - column, y - row, dx, dy))
        return first

    def squared_clearance(
        self,
        x: cython.double,
        y: cython.double,
        dx: cython.double,
        dy: cython.double,
        reach: cython.double,
    ) -> cython.double:
        """The squared least distance from the segment to a wall, or reach squared if less."""
        least: cython.double = reach * reach
        left: cython.int = self._index(min(x, x + dx) - reach - 1, self.width)
        right: cython.int = self._index(max(x, x + dx) + reach + 1, self.width)
        bottom: cython.int = self._index(min(y, y + dy) - reach - 1, self.height)
        top: cython.int = self._index(max(y, y + dy) + reach + 1, self.height)
        row: cython.int
        column: cython.int
        for row in range(bottom, top):
            for column in range(left, right):
                if not self.walls[row, column]:
                    continue
                u: cython.double = x - column
                v: cython.double = y - row
                if _entry_fraction(u, v, dx, dy) <= 1:
                    return 0.0
                # Two convex shapes that do not meet are nearest at a corner of one of them.
                least = min(
                    least,
                    _squared_to_square(u, v),
                    _squared_to_square(u + dx, v + dy),
                    _squared_to_origin(u, v, dx, dy),
                    _squared_to_origin(u - 1, v, dx, dy),
                    _squared_to_origin(u, v - 1, dx, dy),
                    _squared_to_origin(u - 1, v - 1, dx, dy),
                )
        return least
