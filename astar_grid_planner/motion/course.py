"""A route made ready to drive: how much room each part has, and where to stop and turn."""

import bisect
import math
from itertools import pairwise

import numpy as np
from scipy import ndimage

from ..grid.grid_map import Floats, Point
from ..grid.polyline import corners_only, distances_along, points_at, turns_rad
from ..grid.walls import Walls

SAMPLE_M = 0.04
SHORTEST_LOOKAHEAD_M = 0.08
SHARP_TURN_RAD = 1.0
CORNER_CUT = 0.4
"""Pure pursuit leaves a corner by less than this x the lookahead x the angle of the turn."""


class Course:
    """Places on the route are given as metres along it. A leg runs from one stop to the next."""

    def __init__(self, route: Floats, walls: Walls, radius_m: float, lookahead_m: float) -> None:
        self.corners = corners_only(route)
        along_m = distances_along(self.corners)
        self._points: list[Point] = [(x, y) for x, y in self.corners.tolist()]
        self._along_m: list[float] = along_m.tolist()
        self.length_m = self._along_m[-1]

        self._radius_m, self._lookahead_m = radius_m, lookahead_m
        marks_m = SAMPLE_M * np.arange(int(self.length_m / SAMPLE_M) + 2, dtype=np.float64)
        self._samples = points_at(self.corners, along_m, marks_m).tolist()
        room_m = self.measure_room(walls)
        near_room_m = ndimage.minimum_filter1d(room_m, _window(2 * SHORTEST_LOOKAHEAD_M))

        inner_m, turns = along_m[1:-1], turns_rad(self.corners)
        turned = np.concatenate(([0], np.cumsum(turns)))
        # Corners that lie within one lookahead of each other add up to one bend.
        bends = (
            turned[np.searchsorted(inner_m, inner_m + SHORTEST_LOOKAHEAD_M)]
            - turned[np.searchsorted(inner_m, inner_m - SHORTEST_LOOKAHEAD_M)]
        )
        corner_room_m = near_room_m[(inner_m / SAMPLE_M).astype(int)]
        too_tight = CORNER_CUT * SHORTEST_LOOKAHEAD_M * bends > corner_room_m
        self.stops_m = [*inner_m[too_tight | (turns > SHARP_TURN_RAD)].tolist(), self.length_m]

    def measure_room(self, walls: Walls) -> Floats:
        """Take in a new map. Gives the gap between the disc and the walls at each sample."""
        reach_m = self._radius_m + self._lookahead_m
        clearances_m = [walls.clearance_m(a, b, reach_m) for a, b in pairwise(self._samples)]
        room_m = np.array(clearances_m) - self._radius_m
        self._room_m = ndimage.minimum_filter1d(room_m, _window(self._lookahead_m)).tolist()
        return room_m

    def room_m(self, along_m: float) -> float:
        """The least gap between the disc and a wall, within a lookahead of this place."""
        return float(self._room_m[min(max(int(along_m / SAMPLE_M), 0), len(self._room_m) - 1)])

    def point_at(self, along_m: float, leg_end_m: float) -> Point:
        """Beyond the leg's end, the line runs straight on."""
        if self.length_m == 0:
            return self._points[0]
        index = max(bisect.bisect_left(self._along_m, min(along_m, leg_end_m)), 1)
        (x, y), (next_x, next_y) = self._points[index - 1 : index + 1]
        from_m, to_m = self._along_m[index - 1 : index + 1]
        share = (along_m - from_m) / (to_m - from_m)
        return x + share * (next_x - x), y + share * (next_y - y)

    def between(self, from_m: float, to_m: float) -> list[Point]:
        to_m = min(to_m, self.length_m)
        first, last = (bisect.bisect_right(self._along_m, end_m) for end_m in (from_m, to_m))
        return [self.point_at(from_m, to_m), *self._points[first:last], self.point_at(to_m, to_m)]

    def locate(self, place: Point, from_m: float, to_m: float) -> tuple[float, float]:
        """The nearest place within a stretch, and its distance. A loop is never skipped."""
        best_m, gap_m, done_m = from_m, math.inf, from_m
        for (x, y), (next_x, next_y) in pairwise(self.between(from_m, to_m)):
            dx, dy = next_x - x, next_y - y
            length_m = math.hypot(dx, dy)
            share = ((place[0] - x) * dx + (place[1] - y) * dy) / max(length_m**2, 1e-30)
            share = min(max(share, 0.0), 1.0)
            distance_m = math.dist(place, (x + share * dx, y + share * dy))
            if distance_m < gap_m:
                best_m, gap_m = done_m + share * length_m, distance_m
            done_m += length_m
        return best_m, gap_m


def _window(each_way_m: float) -> int:
    return 2 * math.ceil(each_way_m / SAMPLE_M) + 1
