"""Regulated pure pursuit: steer for a point a little way along the path."""

import math

import numpy as np

from ..grid.grid_map import Floats, Point
from ..grid.polyline import wrap_angle
from ..grid.walls import Walls
from .course import (
    LEAST_LOOKAHEAD_S,
    LOOKAHEAD_PER_ROOM,
    SHORTEST_LOOKAHEAD_M,
    Course,
    lookahead_for,
)
from .diff_drive import STOP, BasePose, Command, Limits, axes_of, clamp, towards
from .driver_settings import Tolerances
from .follower import TICK_S

FULL_SPEED_RADIUS_M = 0.6
TURN_IN_PLACE_RAD = 0.9
CRAWL_M_S = 0.02
WANTED_GAP_M = 0.04
MOST_SIDESTEP_M = 0.1
"""The map and the pose are never exact, so the robot may leave its path to keep that gap."""
SETTLE_S = 0.25
"""The last stretch to a stop is closed with this time constant, and more for a late base."""


class Pursuit:
    """Drives one path, leg by leg. Each leg begins by turning in place."""

    def __init__(
        self,
        route: Floats,
        goal_yaw_rad: float | None,
        walls: Walls,
        radius_m: float,
        limits: Limits,
        tolerances: Tolerances,
    ) -> None:
        self._limits, self._tolerances, self._goal_yaw_rad = limits, tolerances, goal_yaw_rad
        self.course = Course(route, walls, radius_m, limits)
        # The same goal again must not turn the robot round.
        is_there = self.course.length_m <= tolerances.xy_goal_tolerance_m
        self._stops_m = [] if is_there else self.course.stops_m[::-1]
        self._turning: bool | None = None
        self._radius_m = radius_m
        self._resting_s = self._sidestep_m = 0.0
        self._faces_goal = self._was_near_end = False
        self.done_m = 0.0
        self.error_m = 0.0
        """How far the robot is from the path."""
        self.has_ended = False
        """It is at rest beyond the path's last leg, with the goal's heading."""

    def end_here(self) -> None:
        """Leave out the rest of the path, and only turn to the goal's heading."""
        self._stops_m = []

    @property
    def is_near_end(self) -> bool:
        """A pose that shifts a little during the last turn does not send the robot off again."""
        tolerance_m = self._tolerances.xy_goal_tolerance_m * (2 if self._was_near_end else 1)
        aside_m = max(self.error_m - abs(self._sidestep_m), 0)
        return math.hypot(self.course.length_m - self.done_m, aside_m) <= tolerance_m

    def command(self, pose: BasePose, last: Command, hits: Floats, top_speed_m_s: float) -> Command:
        """The command for this tick, within the limits of the last one."""
        if self._turning is None:
            self._turning = last.speed_m_s == 0  # a path taken up at speed needs no halt
        if self._stops_m:
            wanted = self._follow(pose, last, hits, top_speed_m_s)
        else:
            self.error_m = math.dist(pose[:2], self.course.corners[-1])
            self.done_m, wanted = self.course.length_m, self._face_goal(pose[2], last)
            self._was_near_end |= self.is_near_end
        return self._reachable(wanted, last)

    def slowest_on_arc(self, command: Command, last: Command) -> Command:
        """Of those that still move the base."""
        share = min(max(self._limits.min_speed_m_s, CRAWL_M_S) / command.speed_m_s, 1)
        return self._reachable(Command(share * command.speed_m_s, share * command.turn_rad_s), last)

    def _reachable(self, wanted: Command, last: Command) -> Command:
        """On the wanted arc, at whatever speed is possible."""
        limits, turn = self._limits, wanted.turn_rad_s
        speed = towards(last, wanted, limits, TICK_S).speed_m_s
        if wanted.speed_m_s > 0:
            turn *= speed / wanted.speed_m_s
        turn = clamp(turn, -limits.max_turn_rad_s, limits.max_turn_rad_s)
        if speed == 0 and max(abs(turn), abs(last.turn_rad_s)) <= limits.min_turn_rad_s:
            return Command(speed, turn)  # a ramp inside the dead band would only be a delay
        return towards(last, Command(speed, turn), limits, TICK_S)

    def _follow(self, pose: BasePose, last: Command, hits: Floats, top_speed_m_s: float) -> Command:
        course, limits, (x, y, yaw) = self.course, self._limits, pose
        leg_end_m, longest_m = self._stops_m[-1], lookahead_for(last.speed_m_s)
        search_to_m = min(self.done_m + longest_m, leg_end_m)
        self.done_m, self.error_m = course.locate((x, y), self.done_m, search_to_m)
        room_m = course.room_m(self.done_m)
        left_m = leg_end_m - self.done_m
        if left_m <= clamp(room_m / 5, 0.0003, 0.005):
            self.done_m, self._turning = self._stops_m.pop(), True
            return STOP

        distances_m = np.hypot(*(hits - (x, y)).T)
        seen_room_m = float(distances_m.min(initial=math.inf)) - self._radius_m
        # Looking beyond a stop would leave the robot beside it.
        roomy_m = LOOKAHEAD_PER_ROOM * min(room_m, seen_room_m)
        lookahead_m = clamp(min(roomy_m, left_m), SHORTEST_LOOKAHEAD_M, longest_m)
        # From well beside the path, a near target would make it weave.
        lookahead_m = max(
            lookahead_m, min(2 * abs(self.error_m - abs(self._sidestep_m)), left_m, longest_m)
        )
        target_x, target_y = course.point_at(self.done_m + lookahead_m, leg_end_m)
        hits = hits[distances_m < self._radius_m + WANTED_GAP_M + 2 * lookahead_m]
        target_x, target_y = self._clear_of(
            hits, course.point_at(self.done_m, leg_end_m), (target_x, target_y)
        )
        bearing_rad = wrap_angle(math.atan2(target_y - y, target_x - x) - yaw)
        if self._turning:
            aligned = abs(bearing_rad) < max(clamp(2 * room_m, 0.005, 0.05), self._least_turn_rad)
            self._turning = not (aligned and self._can_stop_turning(last))
        else:
            self._turning = abs(bearing_rad) > TURN_IN_PLACE_RAD
        if self._turning:
            return STOP if last.speed_m_s > 0 else self._turn_by(bearing_rad)

        distance_m = max(math.hypot(target_x - x, target_y - y), 1e-6)
        curvature = 2 * math.sin(bearing_rad) / distance_m
        bend = max(abs(curvature), 1e-9)
        speed = min(
            limits.max_speed_m_s * clamp(1 / (bend * FULL_SPEED_RADIUS_M), 0.25, 1.0),
            limits.max_turn_rad_s / bend,
            math.sqrt(limits.max_turn_accel_rad_s2 * lookahead_m / bend / 2),
            lookahead_m / LEAST_LOOKAHEAD_S,
            course.speed_m_s(self.done_m),
            top_speed_m_s,
            self._approach(left_m, limits.max_accel_m_s2),
        )
        speed = min(max(speed, limits.min_speed_m_s), limits.max_speed_m_s)
        return Command(speed, speed * curvature)

    def _clear_of(self, hits: Floats, here: Point, target: Point) -> Point:
        """Move the target sideways, away from the hits. Between two walls it takes the middle."""
        self._sidestep_m = 0.0
        if len(hits) == 0:
            return target
        axes = axes_of((*here, math.atan2(target[1] - here[1], target[0] - here[0])))
        ahead_m, left_m = ((hits - here) @ axes.T).T
        off_ends_m = ahead_m - ahead_m.clip(0, math.dist(here, target))
        half_chords = (self._radius_m + WANTED_GAP_M) ** 2 - off_ends_m**2
        # What lies nearly straight ahead cannot be passed by a small step. That is the guard's.
        is_beside = (half_chords > 0) & (np.abs(left_m) > self._radius_m / 2)
        room_m = np.abs(left_m[is_beside]) - np.sqrt(half_chords[is_beside])
        on_left = left_m[is_beside] > 0
        most_m, least_m = room_m[on_left].min(initial=1.0), -room_m[~on_left].min(initial=1.0)
        step_m = clamp(0.0, least_m, most_m) if least_m <= most_m else (least_m + most_m) / 2
        self._sidestep_m = float(clamp(step_m, -MOST_SIDESTEP_M, MOST_SIDESTEP_M))
        x, y = (target + self._sidestep_m * axes[1]).tolist()
        return x, y

    def _face_goal(self, yaw_rad: float, last: Command) -> Command:
        error_rad = 0.0 if self._goal_yaw_rad is None else wrap_angle(self._goal_yaw_rad - yaw_rad)
        tolerance_rad = self._tolerances.yaw_goal_tolerance_rad
        self._resting_s = self._resting_s + TICK_S if last == STOP else 0.0
        # Only once a late base has come to rest is it known where it really points.
        if self._resting_s > self._limits.max_delay_s + TICK_S / 2:
            self.has_ended = self._faces_goal = abs(error_rad) < tolerance_rad
        aim_rad = max(
            min(tolerance_rad, Tolerances.yaw_goal_tolerance_rad) / 4, self._least_turn_rad
        )
        is_aligned = abs(error_rad) < (
            tolerance_rad if last == STOP else min(aim_rad, tolerance_rad)
        )
        self._faces_goal |= is_aligned and self._can_stop_turning(last)
        return STOP if self._faces_goal or last.speed_m_s > 0 else self._turn_by(error_rad)

    @property
    def _least_turn_rad(self) -> float:
        return self._limits.min_turn_rad_s * TICK_S

    def _can_stop_turning(self, last: Command) -> bool:
        limits = self._limits
        slow_rad_s = max(limits.max_turn_accel_rad_s2 * TICK_S, limits.min_turn_rad_s)
        return abs(last.turn_rad_s) <= slow_rad_s

    def _turn_by(self, angle_rad: float) -> Command:
        rate = self._approach(abs(angle_rad), self._limits.max_turn_accel_rad_s2)
        return Command(0.0, math.copysign(max(rate, self._limits.min_turn_rad_s), angle_rad))

    def _approach(self, distance: float, max_acceleration: float) -> float:
        """The speed from which half the allowed braking stops within `distance`."""
        settle_s = SETTLE_S + self._limits.max_delay_s / 2
        return min(math.sqrt(max_acceleration * distance), distance / settle_s)
