"""Could the base still stop in time, within what it has seen? Checked apart from the planner."""

import math
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from ...geometry.footprint import placed
from ...geometry.polyline import no_points, segment_lengths
from ...geometry.poses import Floats
from ...grid.collision.body import Body, close_together
from ...grid.collision.walls import Walls
from ..diff_drive import STOP, BasePose, Command, Limits, clamp, moved_by, pose_after, towards
from ..sensing.senses import Sensed

STAND_OFF_M = 0.15
"""The robot stops this far short of something that lies across its path."""
ROUTE_SLACK_M = 0.01
HIT_SLACK_M = 0.04
"""A wall or a hit must reach this far into the path to block it from afar."""
BRAKING_PIECES = 4
LEAST_NOISE_M = 0.012
"""Even an exact laser misses a corner between two beams, and the wheels slip between two scans."""
SPARE_SHARE, MOST_SPARE_M = 0.1, 0.03
"""Of the distance to stop."""
TOO_NEAR_M, STRAIGHT_M = 0.03, 0.15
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
    """Checks one tick's motion. Moving away from something that is too near is allowed.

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
        newest = self._sensed.hits
        return newest if self.sight is None else np.vstack((newest, self.sight.old_hits()))

    @property
    def is_too_near(self) -> bool:
        return self._gap_m < TOO_NEAR_M

    def first_safe(self, command: Command, slower: Command) -> Command | Hazard:
        """The command if it leaves room to spare, or else the slower one: no base is exact."""
        if self._check_command(command, SPARE_SHARE) is None:
            return command
        return self._check_command(slower, 0.0) or slower

    def _check_command(self, command: Command, spare_share: float) -> Hazard | None:
        """None if the base can follow it for one period, and then stop."""
        if command == STOP or not (command.speed_m_s or self.body.swings):
            return None
        poses = np.array([self.pose, *poses_until_rest(self._late_pose, command, self._limits)])
        swing_m_s = self.body.swings * self.body.reach_m * abs(command.turn_rad_s)
        swept_m = self._limits.stopping_m(abs(command.speed_m_s) + swing_m_s)
        if command.speed_m_s and self._may_run_straight_into_hit(command, poses):
            return OBSTACLE
        return self.check_sweep(poses, min(spare_share * swept_m, MOST_SPARE_M))

    def check_sweep(self, poses: Floats, spare_m: float = 0.0) -> Hazard | None:
        """The first pose is the base's own. `spare_m` adds to the gap that it keeps to hits."""
        meets_wall = self.body.meets_wall(self.walls, poses, self._uncertainty_m)
        if meets_wall or self._meets_hit(poses, spare_m):
            return OBSTACLE
        return Hazard(unseen) if len(unseen := self.closed_of(self._swept(poses))) else None

    def _may_run_straight_into_hit(self, command: Command, poses: Floats) -> bool:
        """Would it hit something without its turn? Motors ignore slow turns, and start late."""
        if abs(command.turn_rad_s) >= self._limits.min_turn_rad_s and not self.is_too_near:
            return False
        length_m = float(segment_lengths(poses[:, :2]).sum())
        ahead_m = math.copysign(min(length_m, STRAIGHT_M), command.speed_m_s)
        end = moved_by(self.pose, (ahead_m, 0, 0))
        return self._meets_hit(np.array((self.pose, end)), 0.0)

    @cached_property
    def _gap_m(self) -> float:
        """To the nearest hit, if that is near enough to matter."""
        gaps_m = self._gaps_to_hits_m(np.array([self.pose]), TOO_NEAR_M + self._sensed.noise_m)
        return float(gaps_m.min(initial=math.inf))

    def _meets_hit(self, poses: Floats, spare_m: float) -> bool:
        noise_m = max(self._sensed.noise_m, LEAST_NOISE_M + self._sensed.noise_m / 2)
        # Beside a wall, the way along it must stay open, unless the wall is very near.
        kept_m = clamp(self._gap_m, noise_m / 2, self._uncertainty_m + noise_m) + spare_m
        return _closes_in(self._gaps_to_hits_m(poses, kept_m), kept_m, 1e-9)

    def look_ahead_m(self, speed_m_s: float) -> float:
        """How far to check the path: as far at rest as when driving, or it would creep up."""
        usual_m_s = min(self._limits.max_speed_m_s, Limits.max_speed_m_s)
        return self._limits.stopping_m(max(abs(speed_m_s), usual_m_s)) + STAND_OFF_M

    def route_is_blocked(self, poses: Floats) -> bool:
        slack_m = min(HIT_SLACK_M, self.body.inner_m / 2)
        return self.body.meets_wall(self.walls, poses, -ROUTE_SLACK_M) or _closes_in(
            self._gaps_to_hits_m(poses, 0.0), 0.0, slack_m
        )

    def check_beams(self, poses: Floats, is_reversing: bool) -> Hazard | None:
        """None unless the way along these poses is unseen, and driving on would not show it."""
        if self.sight is None:
            return None
        points = self._swept(poses, 2 * SAMPLE_M)
        unproven = self._off_surfaces(points[self.sight.needs_look(points, is_reversing)])
        is_doubted = len(unproven) > 0 or self.sight.local_map.trust.is_doubted_ahead
        return Hazard(unproven) if is_doubted else None

    def closed_of(self, points: Floats) -> Floats:
        """Those that the body may not enter: they are unseen, and the map does not stand in."""
        if self.sight is None or len(points) == 0:
            return no_points()
        unseen = self._off_surfaces(points[~self.sight.is_seen(points)])
        return unseen[~self.sight.map_stands_in(unseen)] if len(unseen) else unseen

    def unwatched_of(self, points: Floats) -> Floats:
        """Those that are unseen, and those that it has not seen since it last rested."""
        assert self.sight is not None
        is_due = ~self.sight.is_seen(points) | self.sight.is_unwatched(points)
        return self._off_surfaces(points[is_due])

    def _off_surfaces(self, points: Floats) -> Floats:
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
    """Does any gap shrink too far? Each is judged alone, so a near thing never hides another."""
    return bool((gaps_m.min(axis=0) < np.minimum(gaps_m[0], kept_m) - slack_m).any())
