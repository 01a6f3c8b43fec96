"""The loops over a scan's beams. Places are in cell coordinates. Compiled by Cython."""

import cython
import numpy as np

MOST_NEIGHBOURS = 16
MOST_REACH_CELLS = cython.declare(cython.double, 40.0)


def smoothed_ranges(
    ranges: np.ndarray, beams_at_one_metre: float, neighbours: int, gate: float, wraps: bool
) -> np.ndarray:
    """The mean of each range and those of its neighbours that are within `gate` of it."""
    means = ranges.copy()
    _smooth(
        ranges.data, beams_at_one_metre, min(neighbours, MOST_NEIGHBOURS), gate, wraps, means.data
    )
    return means


@cython.cfunc
def _smooth(
    ranges: cython.double[::1],
    beams_at_one_metre: cython.double,
    neighbours: cython.int,
    gate: cython.double,
    wraps: cython.bint,
    means: cython.double[::1],
) -> cython.void:
    count: cython.int = ranges.shape[0]
    beam: cython.int
    other: cython.int
    for beam in range(count):
        if not ranges[beam] > 0:
            continue
        each_way: cython.int = cython.cast(
            cython.int, min(beams_at_one_metre / ranges[beam], neighbours, count)
        )
        total: cython.double = 0.0
        used: cython.int = 0
        for other in range(beam - each_way, beam + each_way + 1):
            value: cython.double = ranges[(other + count) % count]
            if (wraps or 0 <= other < count) and abs(value - ranges[beam]) <= gate:
                total += value
                used += 1
        means[beam] = total / used


@cython.final
@cython.cclass
class WallFaces:
    """The sides of wall cells that a laser can hit."""

    walls: cython.uchar[:, ::1]
    width: cython.int
    height: cython.int

    def __init__(self, walls: np.ndarray) -> None:
        self.walls = np.array(walls, dtype=np.uint8, order="C").data
        self.height, self.width = walls.shape

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def _index(self, coordinate: cython.double, size: cython.int) -> cython.int:
        return cython.cast(cython.int, min(max(coordinate, 0.0), cython.cast(cython.double, size)))

    def are_near(self, points: np.ndarray, reaches: np.ndarray) -> np.ndarray:
        """For each of N x 2 points: is a wall cell within its reach?"""
        found = np.zeros(len(points), dtype=np.uint8)
        beam: cython.int
        if len(points):
            places: cython.double[:, ::1] = points.data
            reach: cython.double[::1] = reaches.data
            flags: cython.uchar[::1] = found.data
            for beam in range(len(points)):
                flags[beam] = self._is_near(
                    places[beam, 0], places[beam, 1], min(reach[beam], MOST_REACH_CELLS)
                )
        return found.view(np.bool_)

    @cython.cfunc
    @cython.exceptval(check=False)
    def _is_near(self, x: cython.double, y: cython.double, reach: cython.double) -> cython.bint:
        row: cython.int
        column: cython.int
        for row in range(
            self._index(y - reach, self.height), self._index(y + reach + 1, self.height)
        ):
            for column in range(
                self._index(x - reach, self.width), self._index(x + reach + 1, self.width)
            ):
                if self.walls[row, column]:
                    gap_x: cython.double = max(column - x, x - column - 1, 0.0)
                    gap_y: cython.double = max(row - y, y - row - 1, 0.0)
                    if gap_x * gap_x + gap_y * gap_y <= reach * reach:
                        return True
        return False

    def nearest(
        self,
        points: np.ndarray,
        laser_x: cython.double,
        laser_y: cython.double,
        reach: cython.double,
    ) -> np.ndarray:
        """For each point, the nearest face that looks at the laser: its axis (0 for x, 1 for y),
        the way from the point to it along that axis, and the squared distance to it.

        That distance is infinite where no face is within reach.
        """
        found = np.zeros((len(points), 3))
        found[:, 2] = np.inf
        places: cython.double[:, ::1] = points.data
        faces: cython.double[:, ::1] = found.data
        reach = min(reach, MOST_REACH_CELLS)
        beam: cython.int
        row: cython.int
        column: cython.int
        for beam in range(len(points)):
            x: cython.double = places[beam, 0]
            y: cython.double = places[beam, 1]
            least: cython.double = reach * reach
            for row in range(
                self._index(y - reach, self.height), self._index(y + reach + 1, self.height)
            ):
                for column in range(
                    self._index(x - reach, self.width), self._index(x + reach + 1, self.width)
                ):
                    if not self.walls[row, column]:
                        continue
                    side: cython.int = (laser_x > column + 1) - (laser_x < column)
                    way: cython.double = column + (side > 0) - x
                    aside: cython.double = max(row - y, y - row - 1, 0.0)
                    squared: cython.double = way * way + aside * aside
                    if squared < least and not self._is_wall(column + side, row):
                        least = squared
                        faces[beam, 0], faces[beam, 1], faces[beam, 2] = 0.0, way, squared
                    side = (laser_y > row + 1) - (laser_y < row)
                    way = row + (side > 0) - y
                    aside = max(column - x, x - column - 1, 0.0)
                    squared = way * way + aside * aside
                    if squared < least and not self._is_wall(column, row + side):
                        least = squared
                        faces[beam, 0], faces[beam, 1], faces[beam, 2] = 1.0, way, squared
        return found

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def _is_wall(self, column: cython.int, row: cython.int) -> cython.bint:
        return 0 <= column < self.width and 0 <= row < self.height and self.walls[row, column] != 0
