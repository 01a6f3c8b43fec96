"""The teaching follower: a point that moves at 1 m/s, turns at once and knows nothing of walls."""

import bisect
import math

from ...geometry.polyline import distances_along, without_repeats
from ...geometry.poses import Floats, Point

TICKS_PER_S = 10
TICK_S = 1 / TICKS_PER_S
SPEED_M_S = 1.0
ROUNDING = 1e-7
"""A float32 cell size is this share too long at most, which must not add a tick."""


class Follower:
    waypoints: list[Point]
    length_m: float
    next_index = 1

    @property
    def finished(self) -> bool:
        return self.next_index == len(self.waypoints)


class PointFollower(Follower):
    """Starts on the first waypoint.

    >>> import numpy as np
    >>> PointFollower(np.array([(0, 0), (0.04, 0), (0.04, 0.06)])).tick()
    [(0.0, 0.0), (0.04, 0.0), (0.04, 0.06)]
    """

    def __init__(self, waypoints: Floats) -> None:
        waypoints = without_repeats(waypoints)
        self.waypoints = [(x, y) for x, y in waypoints.tolist()]
        self._along_m: list[float] = distances_along(waypoints).tolist()
        self.length_m = self._along_m[-1]
        self.position = self.waypoints[0]
        self._ticks = 0

    def tick(self) -> list[Point]:
        """Move for one tick. Gives the old position, each waypoint passed, and the new one."""
        self._ticks += 1
        # From the tick count, not by adding, so that errors cannot build up.
        done_m = self._ticks * SPEED_M_S / TICKS_PER_S
        passed = bisect.bisect_right(self._along_m, done_m * (1 + ROUNDING) + 1e-9)
        moved = [self.position, *self.waypoints[self.next_index : passed]]
        self.next_index = passed
        beyond_m = done_m - self._along_m[passed - 1]
        if not self.finished and beyond_m > 1e-9:
            (x, y), (next_x, next_y) = self.waypoints[passed - 1 : passed + 1]
            share = beyond_m / math.hypot(next_x - x, next_y - y)
            moved.append((x + share * (next_x - x), y + share * (next_y - y)))
        self.position = moved[-1]
        return moved
