"""Could the base still stop in time? Checked every tick, apart from the planner."""

import math
from dataclasses import dataclass

import numpy as np
import shapely

from ...grid.grid_map import Floats, Point
from ...grid.walls import Walls
from ..diff_drive import STOP, BasePose, Command, Limits, clamp, nearest_m, pose_after, towards
from ..teaching.follower import TICK_S
from .steering import Steering

STAND_OFF_M = 0.15
"""The robot stops this far short of something that lies across its path."""
ROUTE_SLACK_M = 0.01
HIT_SLACK_M = 0.04
"""A wall or a hit must reach this far into the path to block it from afar."""
BRAKING_PIECES = 4


def poses_until_rest(
    pose: BasePose, command: Command, limits: Limits, braking_s: float
) -> list[BasePose]:
    """One tick of this command, and then the braking."""
    poses, piece_s = [pose, pose_after(pose, command, TICK_S)], braking_s / BRAKING_PIECES
    # Told to stop, a base ends its turn and its run at their own rates, so it leaves its arc.
    for piece in range(BRAKING_PIECES):
        slowed = towards(command, STOP, limits, (piece + 0.5) * piece_s)
        poses.append(pose_after(poses[-1], slowed, piece_s))
    return poses


@dataclass(frozen=True)
class Guard:
    """Moving away from something that is too near already is allowed, and so is turning."""

    walls: Walls
    hits: Floats
    radius_m: float
    pose_doubt_m: float
    noise_m: float
    limits: Limits

    def can_stop_after(self, pose: BasePose, late_pose: BasePose, command: Command) -> bool:
        """`late_pose` is where the commands that were sent already may yet take the base."""
        braking_s = command.speed_m_s / self.limits.max_accel_m_s2
        poses = poses_until_rest(late_pose, command, self.limits, braking_s)
        path = [each[:2] for each in (pose, *poses)]
        wide_m = self.radius_m + self.pose_doubt_m
        # Beside a wall, the way along it must stay open, unless the wall is very near.
        kept_m = clamp(
            nearest_m(self.hits, pose), self.radius_m + self.noise_m / 2, wide_m + self.noise_m
        )
        return not (self.walls.block(path, wide_m) or self._hits_block(path, kept_m, 1e-9))

    def look_ahead_m(self, speed_m_s: float) -> float:
        """A robot that has stopped looks as far as one that drives, or it would creep up."""
        usual_m_s = min(self.limits.max_speed_m_s, Limits.max_speed_m_s)
        return self.limits.stopping_m(max(speed_m_s, usual_m_s)) + STAND_OFF_M

    def route_is_blocked(self, steering: Steering, speed_m_s: float) -> bool:
        route = steering.ahead(self.look_ahead_m(speed_m_s)).tolist()
        return self.walls.block(route, self.radius_m - ROUTE_SLACK_M) or self._hits_block(
            route, self.radius_m, HIT_SLACK_M
        )

    def _hits_block(self, path: list[Point], radius_m: float, slack_m: float) -> bool:
        """`Walls.block` for a scan. Each hit is judged alone, so a near one never hides another."""
        now_m = np.hypot(*(self.hits - path[0]).T)
        near = now_m < radius_m + sum(map(math.dist, path, path[1:]))
        if not near.any():
            return False
        least_m = shapely.distance(shapely.linestrings(path), shapely.points(self.hits[near]))
        return bool((least_m < np.minimum(now_m[near], radius_m) - slack_m).any())
