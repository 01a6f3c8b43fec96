"""A path made ready to drive: each part's room and speed, and where to stop and turn."""

import bisect
import math
from itertools import pairwise

import numpy as np
from scipy import ndimage

from ...geometry.polyline import corners_only, distances_along, points_at, turns_rad
from ...geometry.poses import Floats, Point
from ...grid.collision.walls import Walls
from ..diff_drive import Limits

SAMPLE_M = 0.04
SHORTEST_LOOKAHEAD_M = 0.08
USUAL_LOOKAHEAD_M = 0.3
LOOKAHEAD_S = 1.3
LEAST_LOOKAHEAD_S = 0.8
"""Where the lookahead must shrink for lack of room, the speed shrinks to keep it this far off."""
LOOKAHEAD_PER_CLEARANCE = 1.5
BEND_M_RAD_S = 0.3
"""The most for speed x the angle of a bend, which decides how widely the bend is cut."""
SHARP_TURN_RAD = 1.0
CORNER_CUT = 0.4
"""Pure pursuit leaves a corner by less than this x the lookahead x the angle of the turn."""


class SpeedProfile:
    """Places on the path are given as metres along it. A leg runs from one stop to the next."""

    def __init__(self, route: Floats, walls: Walls, radius_m: float, limits: Limits) -> None:
        self.corners = corners_only(route)
        along_m = distances_along(self.corners)
        self._points: list[Point] = [(x, y) for x, y in self.corners.tolist()]
        self._along_m: list[float] = along_m.tolist()
        self.length_m = self._along_m[-1]

        self._radius_m, self._limits = radius_m, limits
        marks_m = self._marks_m = SAMPLE_M * np.arange(int(self.length_m / SAMPLE_M) + 2.0)
        self._samples = points_at(self.corners, along_m, marks_m).tolist()
        inner_m, turns = along_m[1:-1], turns_rad(self.corners)
        turned = np.concatenate(([0], np.cumsum(turns)))

        def bends_rad(at_m: Floats, within_m: float) -> Floats:
            """Corners that lie within one lookahead of each other add up to one bend."""
            first, last = (np.searchsorted(inner_m, at_m + way * within_m) for way in (-1, 1))
            return np.asarray(turned[last] - turned[first])

        most_m_rad_s = BEND_M_RAD_S * min(limits.max_turn_rad_s, limits.max_turn_accel_rad_s2, 1)
        self._bend_speeds = most_m_rad_s / np.maximum(bends_rad(marks_m, USUAL_LOOKAHEAD_M), 1e-9)
        clearance_m = self.measure_clearance(walls)
        near_clearance_m = ndimage.minimum_filter1d(clearance_m, _window(2 * SHORTEST_LOOKAHEAD_M))
        corner_clearance_m = near_clearance_m[(inner_m / SAMPLE_M).astype(int)]
        cut_m = CORNER_CUT * SHORTEST_LOOKAHEAD_M * bends_rad(inner_m, SHORTEST_LOOKAHEAD_M)
        too_tight = cut_m > corner_clearance_m
        self.stops_m = [*inner_m[too_tight | (turns > SHARP_TURN_RAD)].tolist(), self.length_m]

    def measure_clearance(self, walls: Walls) -> Floats:
        """Take in a new map. Gives the gap between the disc and the walls at each sample."""
        top_lookahead_m = lookahead_for(self._limits.max_speed_m_s)
        reach_m = self._radius_m + max(top_lookahead_m / LOOKAHEAD_PER_CLEARANCE, USUAL_LOOKAHEAD_M)
        clearances_m = [walls.clearance_m(a, b, reach_m) for a, b in pairwise(self._samples)]
        clearance_m = np.array(clearances_m) - self._radius_m
        near_clearance_m = ndimage.minimum_filter1d(clearance_m, _window(USUAL_LOOKAHEAD_M))
        lookaheads_m = np.maximum(LOOKAHEAD_PER_CLEARANCE * near_clearance_m, SHORTEST_LOOKAHEAD_M)
        speeds = np.minimum(lookaheads_m / LEAST_LOOKAHEAD_S, self._bend_speeds[:-1])
        self._clearance_m = near_clearance_m.tolist()
        self._speeds_m_s = slowed_in_time(speeds, self._marks_m[:-1], self._limits).tolist()
        return clearance_m

    def clearance_m(self, along_m: float) -> float:
        """The least gap between the disc and a wall, near this place."""
        return float(self._clearance_m[self._sample_at(along_m)])

    def speed_m_s(self, along_m: float) -> float:
        """The most that leaves time to slow down for each bend and narrow place ahead."""
        return float(self._speeds_m_s[self._sample_at(along_m)])

    def _sample_at(self, along_m: float) -> int:
        return min(max(int(along_m / SAMPLE_M), 0), len(self._clearance_m) - 1)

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


def slowed_in_time(speeds_m_s: Floats, along_m: Floats, limits: Limits) -> Floats:
    """These speeds, lowered so that half of the allowed braking reaches each later one."""
    braked = limits.max_accel_m_s2 * along_m
    squares = np.minimum.accumulate((speeds_m_s**2 + braked)[::-1])[::-1] - braked
    return np.sqrt(squares.clip(0))


def lookahead_for(speed_m_s: float) -> float:
    return max(USUAL_LOOKAHEAD_M, LOOKAHEAD_S * speed_m_s)


def _window(each_way_m: float) -> int:
    return 2 * math.ceil(each_way_m / SAMPLE_M) + 1
