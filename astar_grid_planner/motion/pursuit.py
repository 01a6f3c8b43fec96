"""Regulated pure pursuit: steer for a point a little way along the route."""

import math

from ..grid.grid_map import Floats
from ..grid.polyline import wrap_angle
from ..grid.walls import Walls
from .course import SHORTEST_LOOKAHEAD_M, Course
from .diff_drive import STOP, BasePose, Command, Limits
from .follower import TICK_S

LOOKAHEAD_S = 1.3
LEAST_LOOKAHEAD_S = 0.8
"""Where the lookahead must shrink for lack of room, the speed shrinks to keep it this far off."""
FULL_SPEED_RADIUS_M = 0.6
TURN_IN_PLACE_RAD = 0.9
SETTLE_S = 0.25
"""The last stretch to a stop is closed with this time constant, which tolerates a late pose."""
GOAL_TOLERANCE_RAD = 0.02
ALREADY_THERE_M = 0.02
"""A drive ends about this near to its goal, so the same goal again must not turn the robot."""


class Pursuit:
    """Drives one route, leg by leg. Each leg begins by turning in place."""

    def __init__(
        self,
        route: Floats,
        goal_yaw_rad: float | None,
        walls: Walls,
        radius_m: float,
        limits: Limits,
    ) -> None:
        self._limits, self._goal_yaw_rad = limits, goal_yaw_rad
        self._longest_lookahead_m = max(0.3, LOOKAHEAD_S * limits.max_speed_m_s)
        self.course = Course(route, walls, radius_m, self._longest_lookahead_m)
        self._stops_m = self.course.stops_m[::-1] if self.course.length_m > ALREADY_THERE_M else []
        self._turning: bool | None = None
        self.done_m = 0.0
        self.error_m = 0.0
        """How far the robot is from the route."""
        self.arrived = False

    def command(self, pose: BasePose, last: Command, seen_room_m: float = math.inf) -> Command:
        """The command for this tick, within the limits of the last one.

        `seen_room_m` is the gap between the disc and the nearest thing that a sensor sees.
        """
        if self._turning is None:
            self._turning = last.speed_m_s == 0  # a route taken up at speed needs no halt
        wanted = self._wanted(pose, last, seen_room_m)
        speed_step = self._limits.max_accel_m_s2 * TICK_S
        turn_step = self._limits.max_turn_accel_rad_s2 * TICK_S
        speed = _clamp(wanted.speed_m_s, last.speed_m_s - speed_step, last.speed_m_s + speed_step)
        turn = wanted.turn_rad_s
        if wanted.speed_m_s > 0:
            turn *= speed / wanted.speed_m_s  # keep to the same arc at whatever speed is possible
        turn = _clamp(turn, -self._limits.max_turn_rad_s, self._limits.max_turn_rad_s)
        return Command(
            speed, _clamp(turn, last.turn_rad_s - turn_step, last.turn_rad_s + turn_step)
        )

    def _wanted(self, pose: BasePose, last: Command, seen_room_m: float) -> Command:
        course, (x, y, yaw) = self.course, pose
        if not self._stops_m:
            self.error_m = math.dist((x, y), course.corners[-1])
            return self._face_goal(yaw, last)
        leg_end_m = self._stops_m[-1]
        search_to_m = min(self.done_m + self._longest_lookahead_m, leg_end_m)
        self.done_m, self.error_m = course.locate((x, y), self.done_m, search_to_m)
        room_m = course.room_m(self.done_m)
        left_m = leg_end_m - self.done_m
        if left_m <= _clamp(room_m / 5, 0.0003, 0.005):
            self.done_m, self._turning = self._stops_m.pop(), True
            return STOP

        tightest_m = min(room_m, seen_room_m)
        # Looking beyond a stop would leave the robot beside it.
        lookahead_m = _clamp(
            min(1.5 * tightest_m, left_m), SHORTEST_LOOKAHEAD_M, self._longest_lookahead_m
        )
        target_x, target_y = course.point_at(self.done_m + lookahead_m, leg_end_m)
        bearing_rad = wrap_angle(math.atan2(target_y - y, target_x - x) - yaw)
        if self._turning:
            aligned = abs(bearing_rad) < _clamp(2 * room_m, 0.005, 0.05)
            self._turning = not (aligned and self._can_stop_turning(last))
        else:
            self._turning = abs(bearing_rad) > TURN_IN_PLACE_RAD
        if self._turning:
            return STOP if last.speed_m_s > 0 else self._turn_by(bearing_rad)

        distance_m = max(math.hypot(target_x - x, target_y - y), 1e-6)
        curvature = 2 * math.sin(bearing_rad) / distance_m
        bend = max(abs(curvature), 1e-9)
        speed = min(
            self._limits.max_speed_m_s * _clamp(1 / (bend * FULL_SPEED_RADIUS_M), 0.25, 1.0),
            self._limits.max_turn_rad_s / bend,
            lookahead_m / LEAST_LOOKAHEAD_S,
            _approach(left_m, self._limits.max_accel_m_s2),
        )
        return Command(speed, speed * curvature)

    def _face_goal(self, yaw_rad: float, last: Command) -> Command:
        if last.speed_m_s > 0:
            return STOP
        error_rad = 0.0 if self._goal_yaw_rad is None else wrap_angle(self._goal_yaw_rad - yaw_rad)
        self.arrived = abs(error_rad) < GOAL_TOLERANCE_RAD and self._can_stop_turning(last)
        return STOP if self.arrived else self._turn_by(error_rad)

    def _can_stop_turning(self, last: Command) -> bool:
        return abs(last.turn_rad_s) <= self._limits.max_turn_accel_rad_s2 * TICK_S

    def _turn_by(self, angle_rad: float) -> Command:
        rate = _approach(abs(angle_rad), self._limits.max_turn_accel_rad_s2)
        return Command(0.0, math.copysign(rate, angle_rad))


def _approach(distance: float, max_acceleration: float) -> float:
    """The speed from which half the allowed braking stops within `distance`."""
    return min(math.sqrt(max_acceleration * distance), distance / SETTLE_S)


def _clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)
