"""What both ways of following a path share: ramps, turns in place, and facing the goal."""

import math
from abc import ABC, abstractmethod

from ...geometry.polyline import wrap_angle
from ...geometry.poses import Floats
from ...grid.collision.walls import Walls
from ..diff_drive import PERIOD_S, STOP, BasePose, Command, Limits, clamp, towards
from .driver_settings import Tolerances

CRAWL_M_S = 0.02
SETTLE_S = 0.25
"""The last stretch to a stop is closed with this time constant, and more for a late base."""


class Steering(ABC):
    length_m: float
    refusal = ""
    """What the base cannot do on this path."""

    def __init__(self, goal_yaw_rad: float | None, limits: Limits, tolerances: Tolerances) -> None:
        self.limits, self._tolerances, self._goal_yaw_rad = limits, tolerances, goal_yaw_rad
        self._resting_s, self._faces_goal, self._was_near_end = 0.0, False, False
        self._sidestep_m = 0.0
        self.done_m = 0.0
        self.error_m = 0.0
        """How far the robot is from the path."""
        self.has_ended = False
        """It is at rest beyond the path's last leg, with the goal's heading."""

    @abstractmethod
    def command(self, pose: BasePose, last: Command, hits: Floats, top_speed_m_s: float) -> Command:
        """The command for this tick, within the limits of the last one."""

    @property
    def is_near_end(self) -> bool:
        """Is it within the goal tolerance? That widens once met, since a pose shifts in a turn."""
        tolerance_m = self._tolerances.xy_goal_tolerance_m * (2 if self._was_near_end else 1)
        aside_m = max(self.error_m - abs(self._sidestep_m), 0)
        return math.hypot(self.length_m - self.done_m, aside_m) <= tolerance_m

    @abstractmethod
    def end_here(self) -> None:
        """Leave out the rest of the path, and only turn to the goal's heading."""

    @abstractmethod
    def ahead(self, distance_m: float) -> Floats:
        """Poses along the next stretch of the path."""

    @property
    @abstractmethod
    def direction(self) -> int:
        """1 for forwards, -1 for backwards, and 0 for a turn in place."""

    @abstractmethod
    def route_to_end(self, pose: BasePose) -> Floats | None:
        """After it has missed the path's end. None if only the planner can find a way there."""

    @abstractmethod
    def set_walls(self, walls: Walls) -> None: ...

    def _face_goal(self, pose: BasePose, end: Floats, last: Command) -> Command:
        """Turn to the goal's heading, once no leg is left. `end` is the path's last place."""
        self.done_m, self.error_m = self.length_m, math.dist(pose[:2], end)
        self._was_near_end |= self.is_near_end
        error_rad = 0.0 if self._goal_yaw_rad is None else wrap_angle(self._goal_yaw_rad - pose[2])
        tolerance_rad = self._tolerances.yaw_goal_tolerance_rad
        self._resting_s = self._resting_s + self.limits.period_s if last == STOP else 0.0
        # Only once a late base has come to rest is it known where it really points.
        if self._resting_s > self.limits.max_delay_s + PERIOD_S / 2:
            self.has_ended = self._faces_goal = abs(error_rad) < tolerance_rad
        tight_rad = min(tolerance_rad, Tolerances.yaw_goal_tolerance_rad) / 4
        aim_rad = min(max(tight_rad, self.limits.least_turn_rad), tolerance_rad)
        is_aligned = abs(error_rad) < (tolerance_rad if last == STOP else aim_rad)
        self._faces_goal |= is_aligned and self._can_stop_turning(last)
        return STOP if self._faces_goal or last.speed_m_s != 0 else turn_by(error_rad, self.limits)

    def _can_stop_turning(self, last: Command) -> bool:
        limits = self.limits
        slow_rad_s = max(limits.max_turn_accel_rad_s2 * PERIOD_S, limits.min_turn_rad_s)
        return abs(last.turn_rad_s) <= slow_rad_s


def turn_by(angle_rad: float, limits: Limits) -> Command:
    """A turn in place that slows down in time to stop after this angle."""
    rate = approach(abs(angle_rad), limits.max_turn_accel_rad_s2, limits)
    return Command(0.0, math.copysign(max(rate, limits.min_turn_rad_s), angle_rad))


def approach(distance: float, max_acceleration: float, limits: Limits) -> float:
    """The speed from which half the allowed braking stops within `distance`."""
    settle_s = SETTLE_S + limits.max_delay_s / 2 + 1.5 * (limits.period_s - PERIOD_S)
    return min(math.sqrt(max_acceleration * distance), distance / settle_s)


def reachable(wanted: Command, last: Command, limits: Limits) -> Command:
    """On the wanted arc, at whatever speed is possible."""
    speed, turn = towards(last, wanted, limits, limits.period_s).speed_m_s, wanted.turn_rad_s
    if wanted.speed_m_s != 0:
        turn *= speed / wanted.speed_m_s
    turn = clamp(turn, -limits.max_turn_rad_s, limits.max_turn_rad_s)
    if speed == 0 and max(abs(turn), abs(last.turn_rad_s)) <= limits.min_turn_rad_s:
        return Command(speed, turn)  # a ramp inside the dead band would only be a delay
    return towards(last, Command(speed, turn), limits, limits.period_s)


def braking_on_arc(command: Command, last: Command, limits: Limits) -> Command:
    """One step towards rest, on the arc of a command that drives."""
    share = towards(last, STOP, limits, limits.period_s).speed_m_s / command.speed_m_s
    return reachable(Command(*(share * each for each in command)), last, limits)


def slowest_on_arc(command: Command, last: Command, limits: Limits) -> Command:
    """Of those that still move the base."""
    if command == STOP:
        return command
    if command.speed_m_s == 0:
        share = max(limits.min_turn_rad_s, CRAWL_M_S) / abs(command.turn_rad_s)
    else:
        share = max(limits.min_speed_m_s, CRAWL_M_S) / abs(command.speed_m_s)
    return reachable(Command(*(min(share, 1) * each for each in command)), last, limits)
