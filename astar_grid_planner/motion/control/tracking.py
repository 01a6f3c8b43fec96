"""Keep a body on the poses of a lattice's or a car's path.

Pure pursuit cuts bends and leaves the heading free. A body with corners needs both kept.
"""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from ...geometry.path import Path
from ...geometry.polyline import wrap_angle
from ...geometry.poses import Floats
from ...grid.collision.body import PolygonBody
from ...grid.collision.walls import Walls
from ..diff_drive import PERIOD_S, STOP, BasePose, Command, Limits, are_apart, clamp, step_between
from .driver_settings import Tolerances
from .speed_profile import slowed_in_time
from .steering import Steering, approach, reachable, turn_by

SAMPLE_M, SAMPLE_RAD = 0.02, 0.05
SETTLE_M = 0.25
"""An error to the side dies away over about this distance, or over a second's drive."""
MOST_CUT_IN_RAD = 0.3
LOST_HEADING_RAD = 0.6
TIGHT_M_S, SPEED_PER_CLEARANCE_S = 0.05, 2.0
CLEARANCE_EVERY = 5
SLIDING_M = 1e-4


class Leg(NamedTuple):
    """The poses from `first` to `last`, in one direction. It is 0 for a turn in place."""

    first: int
    last: int
    direction: int


def why_undrivable(path: Path, limits: Limits) -> str:
    """What a differential-drive base cannot do on this path, or ""."""
    ahead_m, left_m, turns = np.abs(path.steps()).T
    if (left_m > SLIDING_M).any():
        return "the path moves sideways, and this base cannot"
    is_arc = (ahead_m > SLIDING_M) & (turns > 0)
    radius_m = (ahead_m[is_arc] / turns[is_arc]).min(initial=math.inf)
    if radius_m < (least_m := limits.min_speed_m_s / limits.max_turn_rad_s):
        return (
            f"the path has a turn of radius {radius_m:.2g} m, and at its min_speed_m_s and "
            f"max_turn_rad_s this base needs {least_m:.2g} m"
        )
    return ""


class Tracking(Steering):
    def __init__(
        self,
        poses: Floats,
        goal_yaw_rad: float | None,
        walls: Walls,
        body: PolygonBody,
        limits: Limits,
        tolerances: Tolerances,
    ) -> None:
        super().__init__(goal_yaw_rad, limits, tolerances)
        self.refusal = why_undrivable(Path.of_poses(poses), limits)
        path = Path.of_poses(poses).split(SAMPLE_M, SAMPLE_RAD)
        ahead_m, _, turns = path.steps().T
        self._body, self._poses = body, np.column_stack((path.points, np.unwrap(path.headings)))
        self._along_m = np.append(0, np.abs(ahead_m).cumsum())
        self._turned = np.append(0, np.cumsum(turns * (np.abs(ahead_m) > 1e-6)))
        self._swept_m = self._along_m + body.reach_m * np.append(0, np.abs(turns).cumsum())
        self.length_m, self._index = float(self._along_m[-1]), 0
        kinds = np.sign(ahead_m).astype(int) * (np.abs(ahead_m) > 1e-6)
        edges = [0, *(np.flatnonzero(np.diff(kinds)) + 1).tolist(), len(kinds)]
        self._legs = [Leg(a, b, int(kinds[a])) for a, b in pairwise(edges) if a < b][::-1]
        # The same goal again must not send the robot round a loop.
        turn_rad = math.inf if goal_yaw_rad is None else tolerances.yaw_goal_tolerance_rad
        if not are_apart(self._pose(0), self._pose(-1), tolerances.xy_goal_tolerance_m, turn_rad):
            self._legs = []
        self._bends = np.abs(turns) / np.maximum(np.abs(ahead_m), 1e-6) * (kinds != 0)
        self.set_walls(walls)

    @property
    def direction(self) -> int:
        return self._legs[-1].direction if self._legs else 0

    def end_here(self) -> None:
        self._legs = []

    def route_to_end(self, pose: BasePose) -> None:
        return None

    def ahead(self, distance_m: float) -> Floats:
        """Poses, for as long as no corner has moved further than this."""
        last = self._swept_m.searchsorted(self._swept_m[self._index] + distance_m)
        return self._poses[self._index : last + 1]

    def set_walls(self, walls: Walls) -> None:
        """Set the speeds: low where room is short, and in bends, as a turn rate cannot jump."""
        limits = self.limits
        reach_m = limits.max_speed_m_s / SPEED_PER_CLEARANCE_S
        some = self._poses[::CLEARANCE_EVERY]
        parts = np.array_split(some, math.ceil(len(some) / 16))
        gaps_m = (self._body.wall_gaps_m(walls, part, reach_m)[1] for part in parts)
        clearance_m = np.concatenate([each.min(axis=1, initial=reach_m) for each in gaps_m]).clip(0)
        clearance_m = ndimage.minimum_filter1d(clearance_m, 3).repeat(CLEARANCE_EVERY)
        turn_rad_s = min(0.6 * limits.max_turn_rad_s, 0.3 * limits.max_turn_accel_rad_s2**0.5)
        speeds = np.minimum(
            TIGHT_M_S + SPEED_PER_CLEARANCE_S * clearance_m[: len(self._poses)],
            turn_rad_s / np.append(self._bends, 0).clip(1e-9),
        )
        self._speeds_m_s = slowed_in_time(speeds, self._along_m, limits)

    def command(self, pose: BasePose, last: Command, hits: Floats, top_speed_m_s: float) -> Command:
        if not self._legs:
            self._index = len(self._poses) - 1
            return reachable(self._face_goal(pose, self._poses[-1, :2], last), last, self.limits)
        leg = self._legs[-1]
        if last.speed_m_s and last.speed_m_s * leg.direction <= 0:
            wanted = STOP
        elif leg.direction == 0:
            wanted = self._spin(leg, pose, last)
            self._was_near_end |= len(self._legs) == 1 and self.is_near_end
        else:
            wanted = self._drive(leg, pose, last, top_speed_m_s)
        return reachable(wanted, last, self.limits)

    def _spin(self, leg: Leg, pose: BasePose, last: Command) -> Command:
        """Turn the way that the path does, which need not be the shorter one."""
        yaws = self._poses[leg.first : leg.last + 1, 2]
        yaw = self._poses[self._index, 2] + wrap_angle(pose[2] - self._poses[self._index, 2])
        self._index = leg.first + int(np.abs(yaws - yaw).argmin())
        self.error_m = math.dist(pose[:2], self._poses[leg.last, :2])
        left_rad = float(yaws[-1] - yaw)
        if abs(left_rad) < max(0.02, self.limits.least_turn_rad) and self._can_stop_turning(last):
            return self._next_leg()
        return turn_by(left_rad, self.limits)

    def _drive(self, leg: Leg, pose: BasePose, last: Command, top_speed_m_s: float) -> Command:
        limits, speed_now = self.limits, abs(last.speed_m_s)
        settle_m = max(SETTLE_M, speed_now * (1 + 2 * (limits.period_s - PERIOD_S)))
        stop = min(int(self._along_m.searchsorted(self.done_m + settle_m)), leg.last)
        near = self._poses[self._index : max(stop, self._index) + 1, :2]
        self._index += int(np.hypot(*(near - pose[:2]).T).argmin())
        ahead_m, left_m, _ = step_between(self._pose(self._index), pose)
        self.done_m = float(self._along_m[self._index] + leg.direction * ahead_m)
        self.error_m = math.hypot(left_m, max(abs(ahead_m) - SAMPLE_M, 0))
        if (remaining_m := self._along_m[leg.last] - self.done_m) <= 0.003:
            return self._next_leg()

        def turned(along_m: float) -> float:
            kept_m = clamp(along_m, self._along_m[leg.first], self._along_m[leg.last])
            return float(np.interp(kept_m, self._along_m, self._turned))

        wanted_yaw = self._poses[self._index, 2] + turned(self.done_m) - self._turned[self._index]
        off_rad = wrap_angle(pose[2] - wanted_yaw)
        if abs(off_rad) > LOST_HEADING_RAD:
            return STOP if speed_now else turn_by(-off_rad, limits)
        span_m = max(speed_now * (PERIOD_S + limits.period_s), SAMPLE_M / 2)
        bend = (turned(self.done_m + span_m) - turned(self.done_m)) / min(span_m, remaining_m)
        cut_in_rad = clamp(
            0.6 * leg.direction * left_m / settle_m, -MOST_CUT_IN_RAD, MOST_CUT_IN_RAD
        )
        curvature = bend - 2 * (off_rad + cut_in_rad) / settle_m
        speed = min(
            self._speeds_m_s[self._index],
            top_speed_m_s,
            limits.max_turn_rad_s / max(abs(curvature), 1e-9),
            approach(remaining_m, limits.max_accel_m_s2, limits),
        )
        speed = float(clamp(speed, limits.min_speed_m_s, limits.max_speed_m_s))
        return Command(leg.direction * speed, speed * curvature)

    def _next_leg(self) -> Command:
        self._index = self._legs.pop().last
        self.done_m = float(self._along_m[self._index])
        return STOP

    def _pose(self, index: int) -> BasePose:
        x, y, yaw = self._poses[index].tolist()
        return x, y, yaw
