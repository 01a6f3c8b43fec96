"""Could the base still stop in time, within what it has seen? Checked apart from the planner."""

import math
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from ...grid.body import Body, close_together
from ...grid.footprint import placed
from ...grid.grid_map import Floats
from ...grid.polyline import no_points
from ...grid.walls import Walls
from ..diff_drive import STOP, BasePose, Command, Limits, clamp, pose_after, towards
from ..sensing.senses import Sensed

STAND_OFF_M = 0.15
"""The robot stops this far short of something that lies across its path."""
ROUTE_SLACK_M = 0.01
HIT_SLACK_M = 0.04
"""A wall or a hit must reach this far into the path to block it from afar."""
BRAKING_PIECES = 4
LEAST_NOISE_M = 0.012
"""Even an exact laser misses a corner between two beams, and the wheels slip between two scans."""
DRIFT_M = 0.01
"""A hit that is remembered may be this much nearer than it seems."""
UNSEEN_GAP_M = 0.015
SAMPLE_M = 0.02
ON_SURFACE_M = 0.035
"""What is unseen this near to a hit is the inside of what was hit."""


class Hazard(NamedTuple):
    unseen: Floats
    """The places that the laser has not shown to be free. There are none for an obstacle."""


OBSTACLE = Hazard(no_points())


def poses_until_rest(pose: BasePose, command: Command, limits: Limits) -> list[BasePose]:
    """One period of this command, and then the braking."""
    poses = [pose, pose_after(pose, command, limits.period_s)]
    # Told to stop, a base ends its turn and its run at their own rates, so it leaves its arc.
    ends_s = (
        abs(command.speed_m_s) / limits.max_accel_m_s2,
        abs(command.turn_rad_s) / limits.max_turn_accel_rad_s2,
    )
    times_s = {end_s * n / BRAKING_PIECES for end_s in ends_s for n in range(BRAKING_PIECES + 1)}
    for from_s, to_s in pairwise(sorted(times_s)):
        slowed = towards(command, STOP, limits, (from_s + to_s) / 2)
        poses.append(pose_after(poses[-1], slowed, to_s - from_s))
    return poses


class CollisionMonitor:
    """For one tick. Moving away from something that is too near already is allowed.

    Without a `sight` there is no laser, and the map alone says what is free.
    """

    def __init__(
        self,
        body: Body,
        walls: Walls,
        sensed: Sensed,
        limits: Limits,
        poses: tuple[BasePose, BasePose],
        pose_uncertainty_m: float,
    ) -> None:
        self.body, self.walls, self.sight, self._limits = body, walls, sensed.sight, limits
        self.pose, self._late_pose = poses
        """The second is where the commands that were sent already may yet take the base."""
        self._sensed, self._uncertainty_m = sensed, pose_uncertainty_m

    @cached_property
    def hits(self) -> Floats:
        """Those of the last scan, and then those that are remembered."""
        sensed = self._sensed
        return (
            sensed.hits if self.sight is None else np.vstack((sensed.hits, self.sight.old_hits()))
        )

    def check_command(self, command: Command) -> Hazard | None:
        """None if the base can follow it for one period, and then stop."""
        if command == STOP or not (command.speed_m_s or self.body.swings):
            return None
        until_rest = poses_until_rest(self._late_pose, command, self._limits)
        return self.check_sweep(np.array([self.pose, *until_rest]))

    def check_sweep(self, poses: Floats) -> Hazard | None:
        """The first pose is the base's own."""
        noise_m = max(self._sensed.noise_m, LEAST_NOISE_M)
        gaps_m = self._gaps_to_hits_m(poses, self._uncertainty_m + noise_m)
        # Beside a wall, the way along it must stay open, unless the wall is very near.
        nearest_m = gaps_m[0].min(initial=math.inf)
        kept_m = clamp(nearest_m, noise_m / 2, self._uncertainty_m + noise_m)
        if _closes_in(gaps_m, kept_m, 1e-9) or self.body.meets_wall(
            self.walls, poses, self._uncertainty_m
        ):
            return OBSTACLE
        return Hazard(unseen) if len(unseen := self.closed_of(self._swept(poses))) else None

    def look_ahead_m(self, speed_m_s: float) -> float:
        """A robot that has stopped looks as far as one that drives, or it would creep up."""
        usual_m_s = min(self._limits.max_speed_m_s, Limits.max_speed_m_s)
        return self._limits.stopping_m(max(abs(speed_m_s), usual_m_s)) + STAND_OFF_M

    def route_is_blocked(self, poses: Floats) -> bool:
        slack_m = min(HIT_SLACK_M, self.body.inner_m / 2)
        return self.body.meets_wall(self.walls, poses, -ROUTE_SLACK_M) or _closes_in(
            self._gaps_to_hits_m(poses, 0.0), 0.0, slack_m
        )

    def check_beams(self, poses: Floats) -> Hazard | None:
        """None unless the way along these poses rests on beams that may be blind."""
        if self.sight is None:
            return None
        points = self._swept(poses, 2 * SAMPLE_M)
        unproven = self.unseen_of(points[self.sight.is_unproven(points)])
        is_doubted = len(unproven) > 0 or self.sight.local_map.trust.is_doubted_ahead
        return Hazard(unproven) if is_doubted else None

    def closed_of(self, points: Floats) -> Floats:
        """Those that the body may not enter: they are unseen, and the map does not stand in."""
        unseen = self.unseen_of(points)
        return unseen[~self.sight.map_stands_in(unseen)] if self.sight and len(unseen) else unseen

    def unseen_of(self, points: Floats) -> Floats:
        if self.sight is None or len(points) == 0:
            return no_points()
        points = points[~self.sight.is_seen(points)]
        if len(points) and len(self.hits):
            points = points[KDTree(self.hits).query(points)[0] > ON_SURFACE_M]
        return points

    def _swept(self, poses: Floats, step_m: float = SAMPLE_M) -> Floats:
        """Points all over the space that the body enters."""
        if self.sight is None:
            return no_points()
        poses = close_together(poses, self.body.reach_m * self.body.swings, step_m)
        points = placed(_outline_of(self.body), poses[1:]).reshape(-1, 2)
        return points[self.body.gaps_m(poses[:1], points)[0] > UNSEEN_GAP_M + 0.002]

    def _gaps_to_hits_m(self, poses: Floats, within_m: float) -> Floats:
        """A row for each pose, and a column for each hit that is near enough to matter."""
        body, hits = self.body, self.hits
        poses = close_together(poses, body.reach_m * body.swings)
        within_m += body.reach_m + DRIFT_M + np.hypot(*(poses[:, :2] - poses[0, :2]).T).max()
        near = np.flatnonzero(np.hypot(*(hits - poses[0, :2]).T) < within_m)
        return body.gaps_m(poses, hits[near]) - DRIFT_M * (near >= len(self._sensed.hits))


@lru_cache(maxsize=8)
def _outline_of(body: Body) -> Floats:
    return body.outline(UNSEEN_GAP_M, SAMPLE_M)


def _closes_in(gaps_m: Floats, kept_m: float, slack_m: float) -> bool:
    """Each column is judged alone, so a near thing never hides another."""
    return bool((gaps_m.min(axis=0) < np.minimum(gaps_m[0], kept_m) - slack_m).any())
