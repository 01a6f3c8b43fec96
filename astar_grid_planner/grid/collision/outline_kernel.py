"""Signed distances from a polygon to points and to squares. Compiled by Cython."""

import cython
import numpy as np
from cython.cimports.libc.math import cos, sin, sqrt


@cython.final
@cython.cclass
class Outline:
    """A gap is negative where the two overlap. Poses are N x 3 and places M x 2, in one unit."""

    corners: cython.double[:, ::1]

    def __init__(self, corners: np.ndarray) -> None:
        self.corners = np.array(corners, dtype=np.float64, order="C").reshape(-1, 2).data

    def gaps(self, poses: np.ndarray, places: np.ndarray, half_side: cython.double) -> np.ndarray:
        """N x M: from each pose to the square round each place. A side of 0 makes it a point."""
        found = np.empty((len(poses), len(places)))
        if found.size == 0:
            return found
        gaps: cython.double[:, ::1] = found.data
        at: cython.double[:, ::1] = np.array(poses, np.float64, order="C").reshape(-1, 3).data
        to: cython.double[:, ::1] = np.array(places, np.float64, order="C").reshape(-1, 2).data
        pose: cython.int
        place: cython.int
        for pose in range(len(poses)):
            east: cython.double = cos(at[pose, 2])
            north: cython.double = sin(at[pose, 2])
            for place in range(len(places)):
                x: cython.double = to[place, 0] - at[pose, 0]
                y: cython.double = to[place, 1] - at[pose, 1]
                if half_side:
                    gaps[pose, place] = self._to_square(x, y, east, north, half_side)
                else:
                    gaps[pose, place] = self._to_point(x, y, east, north)
        return found

    @cython.cfunc
    @cython.exceptval(check=False)
    def _to_square(
        self,
        x: cython.double,
        y: cython.double,
        east: cython.double,
        north: cython.double,
        half: cython.double,
    ) -> cython.double:
        """Two polygons are nearest at a corner of one of them, unless their sides cross."""
        least: cython.double = min(
            self._to_point(x - half, y - half, east, north),
            self._to_point(x + half, y - half, east, north),
            self._to_point(x - half, y + half, east, north),
            self._to_point(x + half, y + half, east, north),
        )
        last: cython.int = self.corners.shape[0] - 1
        to_x: cython.double = east * self.corners[last, 0] - north * self.corners[last, 1] - x
        to_y: cython.double = north * self.corners[last, 0] + east * self.corners[last, 1] - y
        corner: cython.int
        for corner in range(self.corners.shape[0]):
            from_x: cython.double = to_x
            from_y: cython.double = to_y
            to_x = east * self.corners[corner, 0] - north * self.corners[corner, 1] - x
            to_y = north * self.corners[corner, 0] + east * self.corners[corner, 1] - y
            width: cython.double = abs(to_x - from_x)
            height: cython.double = abs(to_y - from_y)
            if (
                abs(from_x + to_x) < width + 2 * half
                and abs(from_y + to_y) < height + 2 * half
                and abs(from_x * to_y - from_y * to_x) < half * (width + height)
            ):
                least = min(least, 0.0)
            out_x: cython.double = abs(to_x) - half
            out_y: cython.double = abs(to_y) - half
            if out_x > 0 and out_y > 0:
                least = min(least, sqrt(out_x * out_x + out_y * out_y))
            else:
                least = min(least, max(out_x, out_y))
        return least

    @cython.cfunc
    @cython.exceptval(check=False)
    def _to_point(
        self, x: cython.double, y: cython.double, east: cython.double, north: cython.double
    ) -> cython.double:
        ahead: cython.double = east * x + north * y
        left: cython.double = east * y - north * x
        least: cython.double = 1e300
        is_inside: cython.bint = False
        last: cython.int = self.corners.shape[0] - 1
        corner: cython.int
        for corner in range(self.corners.shape[0]):
            side_x: cython.double = self.corners[corner, 0] - self.corners[last, 0]
            side_y: cython.double = self.corners[corner, 1] - self.corners[last, 1]
            off_x: cython.double = ahead - self.corners[last, 0]
            off_y: cython.double = left - self.corners[last, 1]
            # A ray from a point inside crosses an odd number of sides.
            is_level: cython.bint = (off_y < 0) != (left < self.corners[corner, 1])
            if is_level and off_x < side_x * off_y / side_y:
                is_inside = not is_inside
            share: cython.double = (off_x * side_x + off_y * side_y) / (
                side_x * side_x + side_y * side_y
            )
            share = min(max(share, 0.0), 1.0)
            off_x, off_y = off_x - share * side_x, off_y - share * side_y
            least, last = min(least, off_x * off_x + off_y * off_y), corner
        return -sqrt(least) if is_inside else sqrt(least)
