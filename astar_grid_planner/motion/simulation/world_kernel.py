"""Rays and gaps among solid cells, in cell coordinates. Compiled by Cython."""

import cython
import numpy as np
from cython.cimports.libc.math import cos, floor, sin, sqrt

NEVER = cython.declare(cython.double, 1e30)


@cython.final
@cython.cclass
class SolidCells:
    cells: cython.uchar[:, ::1]
    columns: cython.int
    rows: cython.int

    def __init__(self, solid: np.ndarray) -> None:
        self.rows, self.columns = solid.shape
        self.cells = np.array(solid, dtype=np.uint8, order="C").data

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def _is_solid(self, x: cython.int, y: cython.int) -> cython.bint:
        return 0 <= x < self.columns and 0 <= y < self.rows and self.cells[y, x] != 0

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def _is_far_off(self, x: cython.double, y: cython.double, reach: cython.double) -> cython.bint:
        return not (-reach <= x <= self.columns + reach and -reach <= y <= self.rows + reach)

    def cast(
        self, x: cython.double, y: cython.double, angles: np.ndarray, reach: cython.double
    ) -> np.ndarray:
        """How far each ray goes, cell by cell, or inf beyond `reach`."""
        found = np.full(len(angles), np.inf)
        if self._is_far_off(x, y, reach):
            return found
        lengths: cython.double[::1] = found.data
        bearings: cython.double[::1] = angles.data
        ray: cython.int
        for ray in range(len(angles)):
            east: cython.double = cos(bearings[ray])
            north: cython.double = sin(bearings[ray])
            column: cython.int = cython.cast(cython.int, floor(x))
            row: cython.int = cython.cast(cython.int, floor(y))
            next_x: cython.double = (column + (east > 0) - x) / east if east else NEVER
            next_y: cython.double = (row + (north > 0) - y) / north if north else NEVER
            gone: cython.double = 0.0
            while gone <= reach:
                if self._is_solid(column, row):
                    lengths[ray] = gone
                    break
                if next_x < next_y:
                    gone, next_x = next_x, next_x + 1 / abs(east)
                    column += 1 if east > 0 else -1
                else:
                    gone, next_y = next_y, next_y + 1 / abs(north)
                    row += 1 if north > 0 else -1
        return found

    def gaps(
        self,
        x: cython.double,
        y: cython.double,
        east: cython.double,
        north: cython.double,
        reach: cython.double,
    ) -> tuple[float, float]:
        """The distance to the nearest solid, and to the nearest that this direction leads towards.

        Neither is above `reach`.
        """
        nearest: cython.double = reach * reach
        ahead: cython.double = nearest
        if self._is_far_off(x, y, reach):
            return reach, reach
        column: cython.int
        row: cython.int
        for row in range(
            cython.cast(cython.int, floor(y - reach)), cython.cast(cython.int, y + reach) + 1
        ):
            for column in range(
                cython.cast(cython.int, floor(x - reach)), cython.cast(cython.int, x + reach) + 1
            ):
                if not self._is_solid(column, row):
                    continue
                to_x: cython.double = min(max(x, column), column + 1) - x
                to_y: cython.double = min(max(y, row), row + 1) - y
                # Where the cell on our side is solid too, this one is only more of that wall.
                if to_x and self._is_solid(column - (1 if to_x > 0 else -1), row):
                    continue
                if to_y and self._is_solid(column, row - (1 if to_y > 0 else -1)):
                    continue
                squared: cython.double = to_x * to_x + to_y * to_y
                nearest = min(nearest, squared)
                if squared == 0 or to_x * east + to_y * north > 1e-9:
                    ahead = min(ahead, squared)
        return sqrt(nearest), sqrt(ahead)
