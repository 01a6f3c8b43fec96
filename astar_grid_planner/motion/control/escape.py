"""Take a polygon out of a tight place, by an arc that is gentler than any that it plans with."""

from __future__ import annotations

import math
from itertools import product

import numpy as np
from scipy.spatial import KDTree

from ...geometry.poses import Floats
from ..diff_drive import STOP, BasePose, Command, Limits, pose_after
from .collision_monitor import CollisionMonitor
from .steering import reachable, slowest_on_arc

SPEED_M_S = 0.1
LONGEST_M = {1: 0.8, -1: 0.5}
"""Forwards and backwards."""
CURVATURES_PER_M = (0.0, 0.15, -0.15, 0.4, -0.4, 1.0, -1.0, 2.5, -2.5)
STEP_M = 0.05
ROOM_M = 0.12
"""With this much beyond its reach, a body can leave in any direction."""
LEAST_GAIN_M = 0.005
COST_PER_M = {1: 0.01, -1: 0.03}


class Escape:
    activity = "it moves to a place with more room"
    needs_new_path = True

    def __init__(self, direction: int, curvature_per_m: float, length_m: float) -> None:
        self._direction, self._curvature_per_m, self._left_m = direction, curvature_per_m, length_m

    @classmethod
    def best(cls, monitor: CollisionMonitor) -> Escape | None:
        """The free arc that gains the most room, or None if none gains any."""
        obstacles, pose = _obstacles(monitor), monitor.pose
        if len(obstacles) == 0:
            return None
        best, most_m = None, _room_m(monitor, obstacles, np.array([pose]))[0] + LEAST_GAIN_M
        for direction, curvature in product(LONGEST_M, CURVATURES_PER_M):
            lengths_m = np.arange(0, LONGEST_M[direction] + 1e-9, STEP_M)
            arc = Command(direction, direction * curvature)
            poses = np.array([pose_after(pose, arc, each) for each in lengths_m.tolist()])
            gains_m = _room_m(monitor, obstacles, poses) - COST_PER_M[direction] * lengths_m
            for end in np.argsort(-gains_m).tolist():
                if gains_m[end] <= most_m:
                    break
                if monitor.check_sweep(poses[: end + 1]) is None:
                    best, most_m = cls(direction, curvature, float(lengths_m[end])), gains_m[end]
        return best

    def command(
        self, monitor: CollisionMonitor, likely: BasePose, last: Command, limits: Limits
    ) -> Command | None:
        """None once it has ended."""
        self._left_m -= abs(last.speed_m_s) * limits.period_s
        speed = self._direction * min(max(SPEED_M_S, limits.min_speed_m_s), limits.max_speed_m_s)
        wanted = reachable(Command(speed, speed * self._curvature_per_m), last, limits)
        safe = monitor.first_safe(wanted, slowest_on_arc(wanted, last, limits))
        if self._left_m > 0 and isinstance(safe, Command):
            return safe
        return None if last == STOP else STOP


def _obstacles(monitor: CollisionMonitor) -> Floats:
    """Hits, walls and unseen places, as points round the base."""
    place, within_m = np.array([monitor.pose[:2]]), monitor.body.reach_m + ROOM_M + LONGEST_M[1]
    walls = monitor.walls.surface_near(place, within_m)
    offsets_m = np.linspace(-within_m, within_m, 50)
    unseen = monitor.closed_of(place + np.dstack(np.meshgrid(offsets_m, offsets_m)).reshape(-1, 2))
    points = np.vstack((monitor.hits, walls, unseen))
    return points[np.hypot(*(points - place).T) < within_m * math.sqrt(2)]


def _room_m(monitor: CollisionMonitor, obstacles: Floats, poses: Floats) -> Floats:
    """The room to turn at each pose, plus the room round the body itself."""
    to_turn_m = KDTree(obstacles).query(poses[:, :2])[0] - monitor.body.reach_m
    gaps_m = monitor.body.gaps_m(poses, obstacles).min(axis=1)
    return np.minimum(to_turn_m, ROOM_M) + np.minimum(gaps_m, ROOM_M)
