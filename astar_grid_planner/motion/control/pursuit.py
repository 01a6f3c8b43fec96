"""Regulated pure pursuit: steer for a point a little way along the path."""

import math

import numpy as np

from ...geometry.polyline import wrap_angle
from ...geometry.poses import Floats, Point
from ...grid.collision.walls import Walls
from ..diff_drive import PERIOD_S, STOP, BasePose, Command, Limits, axes_of, clamp
from .driver_settings import Tolerances
from .speed_profile import (
    LEAST_LOOKAHEAD_S,
    LOOKAHEAD_PER_CLEARANCE,
    SHORTEST_LOOKAHEAD_M,
    SpeedProfile,
    lookahead_for,
)
from .steering import Steering, approach, reachable, turn_by

FULL_SPEED_RADIUS_M = 0.6
TURN_IN_PLACE_RAD = 0.9
WANTED_GAP_M = 0.04
MOST_SIDESTEP_M = 0.1
"""The map and the pose are never exact, so the robot may leave its path to keep that gap."""


class Pursuit(Steering):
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
        super().__init__(goal_yaw_rad, limits, tolerances)
        self.profile = SpeedProfile(route, walls, radius_m, limits)
        self.length_m = self.profile.length_m
        # The same goal again must not turn the robot round.
        is_there = self.profile.length_m <= tolerances.xy_goal_tolerance_m
        self._stops_m = [] if is_there else self.profile.stops_m[::-1]
        self._turning: bool | None = None
        self._radius_m = radius_m

    def set_walls(self, walls: Walls) -> None:
        self.profile.measure_clearance(walls)

    def ahead(self, distance_m: float) -> Floats:
        places = self.profile.between(self.done_m, self.done_m + distance_m)
        return np.array([(*place, 0) for place in places])

    @property
    def direction(self) -> int:
        return 1

    def route_to_end(self, pose: BasePose) -> Floats:
        return np.array((pose[:2], self.profile.corners[-1]))

    def end_here(self) -> None:
        self._stops_m = []

    def command(self, pose: BasePose, last: Command, hits: Floats, top_speed_m_s: float) -> Command:
        if self._turning is None:
            self._turning = last.speed_m_s == 0  # a path taken up at speed needs no halt
        if self._stops_m:
            wanted = self._follow(pose, last, hits, top_speed_m_s)
        else:
            wanted = self._face_goal(pose, self.profile.corners[-1], last)
        return reachable(wanted, last, self.limits)

    def _follow(self, pose: BasePose, last: Command, hits: Floats, top_speed_m_s: float) -> Command:
        profile, limits, (x, y, yaw) = self.profile, self.limits, pose
        leg_end_m, longest_m = self._stops_m[-1], lookahead_for(last.speed_m_s)
        search_to_m = min(self.done_m + longest_m, leg_end_m)
        self.done_m, self.error_m = profile.locate((x, y), self.done_m, search_to_m)
        clearance_m = profile.clearance_m(self.done_m)
        left_m = leg_end_m - self.done_m
        if left_m <= clamp(clearance_m / 5, 0.0003, 0.005):
            self.done_m, self._turning = self._stops_m.pop(), True
            return STOP

        distances_m = np.hypot(*(hits - (x, y)).T)
        seen_clearance_m = float(distances_m.min(initial=math.inf)) - self._radius_m
        # Looking beyond a stop would leave the robot beside it.
        roomy_m = LOOKAHEAD_PER_CLEARANCE * min(clearance_m, seen_clearance_m)
        lookahead_m = clamp(min(roomy_m, left_m), SHORTEST_LOOKAHEAD_M, longest_m)
        # From well beside the path, a near target would make it weave.
        beside_m = abs(self.error_m - abs(self._sidestep_m))
        lookahead_m = max(lookahead_m, min(2 * beside_m, left_m, longest_m))
        target = profile.point_at(self.done_m + lookahead_m, leg_end_m)
        hits = hits[distances_m < self._radius_m + WANTED_GAP_M + 2 * lookahead_m]
        target_x, target_y = self._clear_of(hits, profile.point_at(self.done_m, leg_end_m), target)
        bearing_rad = wrap_angle(math.atan2(target_y - y, target_x - x) - yaw)
        if self._turning:
            aim_rad = max(clamp(2 * clearance_m, 0.005, 0.05), limits.least_turn_rad)
            self._turning = not (abs(bearing_rad) < aim_rad and self._can_stop_turning(last))
        else:
            self._turning = abs(bearing_rad) > TURN_IN_PLACE_RAD
        if self._turning:
            return STOP if last.speed_m_s > 0 else turn_by(bearing_rad, limits)

        distance_m = max(math.hypot(target_x - x, target_y - y), 1e-6)
        curvature = 2 * math.sin(bearing_rad) / distance_m
        bend = max(abs(curvature), 1e-9)
        speed = min(
            limits.max_speed_m_s * clamp(1 / (bend * FULL_SPEED_RADIUS_M), 0.25, 1.0),
            limits.max_turn_rad_s / bend,
            math.sqrt(limits.max_turn_accel_rad_s2 * lookahead_m / bend / 2),
            lookahead_m / (LEAST_LOOKAHEAD_S + 2 * (limits.period_s - PERIOD_S)),
            profile.speed_m_s(self.done_m),
            top_speed_m_s,
            approach(left_m, limits.max_accel_m_s2, limits),
        )
        speed = clamp(speed, limits.min_speed_m_s, limits.max_speed_m_s)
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
        # What lies nearly straight ahead cannot be passed by a small step. That is the monitor's.
        is_beside = (half_chords > 0) & (np.abs(left_m) > self._radius_m / 2)
        clearance_m = np.abs(left_m[is_beside]) - np.sqrt(half_chords[is_beside])
        on_left = left_m[is_beside] > 0
        most_m = clearance_m[on_left].min(initial=1.0)
        least_m = -clearance_m[~on_left].min(initial=1.0)
        step_m = clamp(0.0, least_m, most_m) if least_m <= most_m else (least_m + most_m) / 2
        self._sidestep_m = float(clamp(step_m, -MOST_SIDESTEP_M, MOST_SIDESTEP_M))
        x, y = (target + self._sidestep_m * axes[1]).tolist()
        return x, y
