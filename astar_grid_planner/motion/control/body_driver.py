"""The driver and the guard for a body with corners, which can also hit things while it turns."""

import math
from dataclasses import dataclass

import numpy as np

from ...grid.body_contact import NearbyWalls
from ...grid.footprint import Footprint
from ...grid.grid_map import Floats
from ...grid.path import BACKWARDS, Path
from ...grid.walls import Walls
from ..diff_drive import STOP, BasePose, Command, Limits, axes_of, clamp
from .collision_monitor import HIT_SLACK_M, Guard, poses_until_rest
from .driver import Driver, DriveState, Observation
from .driver_settings import Tolerances
from .steering import Steering
from .tracking import Tracking, why_undrivable

CORNER_STEP_M = 0.01
MOST_MISSES = 3
BLIND_BEHIND = "the path goes backwards, and the laser does not see behind the base"


@dataclass(frozen=True)
class BodyGuard(Guard):
    body: Footprint

    def can_stop_after(self, pose: BasePose, late_pose: BasePose, command: Command) -> bool:
        limits, (speed, turn) = self.limits, command
        braking_s = max(
            abs(speed) / limits.max_accel_m_s2, abs(turn) / limits.max_turn_accel_rad_s2
        )
        way = Path.of_poses([pose, *poses_until_rest(late_pose, command, limits, braking_s)])
        poses = way.split(CORNER_STEP_M, CORNER_STEP_M / self.body.reach_m).rows
        to_hits_m = self._gaps_to_hits_m(poses, self.pose_doubt_m + self.noise_m)
        # Beside a wall, the way along it must stay open, unless the wall is very near.
        nearest_m = to_hits_m[0].min(initial=math.inf)
        kept_m = clamp(nearest_m, self.noise_m / 2, self.pose_doubt_m + self.noise_m)
        return not (
            _closes_in(to_hits_m, max(kept_m, CORNER_STEP_M / 2), 1e-9)
            or self._meets_wall(poses, max(self.pose_doubt_m, CORNER_STEP_M / 2))
        )

    def route_is_blocked(self, steering: Steering, speed_m_s: float) -> bool:
        poses = steering.ahead(self.look_ahead_m(abs(speed_m_s)))
        slack_m = min(HIT_SLACK_M, self.body.inner_radius_m / 2)
        to_hits_m = self._gaps_to_hits_m(poses, 0.0)
        return self._meets_wall(poses, 1e-6) or _closes_in(to_hits_m, 0.0, slack_m)

    def _meets_wall(self, poses: Floats, kept_m: float) -> bool:
        walls = self.walls
        near = NearbyWalls(walls.grid, walls.mask, self.body.at(poses), kept_m, walls.has_edge)
        gaps_m = near.gaps_to_each_m(self.body, poses)
        # Inside a wall, a gap of 0 says nothing about which way is out.
        return bool((gaps_m[1:] == 0).any()) or _closes_in(gaps_m, kept_m, 1e-9)

    def _gaps_to_hits_m(self, poses: Floats, reach_m: float) -> Floats:
        """A row for each pose, and a column for each hit that is near enough to matter."""
        reach_m += self.body.reach_m + np.hypot(*(poses[:, :2] - poses[0, :2]).T).max()
        hits = self.hits[np.hypot(*(self.hits - poses[0, :2]).T) < reach_m]
        seen = [(hits - pose[:2]) @ axes_of(pose).T for pose in poses]
        return self.body.beyond_m(np.vstack(seen)).reshape(len(poses), len(hits))


def _closes_in(gaps_m: Floats, kept_m: float, slack_m: float) -> bool:
    """Each column is judged alone, so a near thing never hides another."""
    return bool((gaps_m.min(axis=0) < np.minimum(gaps_m[0], kept_m) - slack_m).any())


class BodyDriver(Driver):
    """Its paths are N x 3, with a yaw for each point."""

    def __init__(
        self, body: Footprint, limits: Limits, tolerances: Tolerances, now_s: float
    ) -> None:
        super().__init__(body.reach_m, limits, tolerances, now_s)
        self.body, self.refusal, self._misses, self._reverses = body, "", 0, False

    def take_goal(self, given_s: float, now_s: float) -> None:
        super().take_goal(given_s, now_s)
        self._misses = 0

    def follow(self, route: Floats, goal_yaw_rad: float | None) -> None:
        super().follow(route, goal_yaw_rad)
        path = Path.of_poses(route)
        self.refusal = why_undrivable(path, self.limits)
        self._reverses = bool((path.directions == BACKWARDS).any())

    def _drive(
        self,
        route: Floats,
        goal_yaw_rad: float | None,
        walls: Walls,
        pose: BasePose,
        observed: Observation,
        now_s: float,
    ) -> tuple[DriveState, Command]:
        if self._reverses and not observed.sees_behind:
            self.refusal = BLIND_BEHIND
        if self.refusal:
            return DriveState.CANNOT_DRIVE, STOP
        if self._misses > MOST_MISSES:
            return DriveState.NO_PROGRESS, STOP
        return super()._drive(route, goal_yaw_rad, walls, pose, observed, now_s)

    def _steering_for(self, route: Floats, goal_yaw_rad: float | None, walls: Walls) -> Steering:
        return Tracking(route, goal_yaw_rad, walls, self.body, self.limits, self.tolerances)

    def _guard_for(self, walls: Walls, observed: Observation) -> Guard:
        doubts_m = observed.pose_doubt_m, observed.noise_m
        return BodyGuard(walls, observed.hits, self.radius_m, *doubts_m, self.limits, self.body)

    def _mend_miss(self, pose: BasePose, route: Floats, goal_yaw_rad: float | None) -> None:
        """Only the planner knows a way that the body can take from here."""
        self._misses += not self.wants_new_path
        self.wants_new_path = True

    def _needs_guard(self, command: Command) -> bool:
        return command != STOP

    def _room_ahead_m(self, pose: BasePose, observed: Observation) -> float:
        direction = self.pursuit.direction if isinstance(self.pursuit, Tracking) else 0
        hits = (observed.unmapped_hits - pose[:2]) @ axes_of(pose).T
        gaps_m = self.body.beyond_m(hits[direction * (hits[:, 0] - self.body.middle[0]) >= 0])
        return float(gaps_m.min(initial=observed.sight_m - self.radius_m))
