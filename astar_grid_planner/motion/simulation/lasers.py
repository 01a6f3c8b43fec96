"""Lasers that report as the usual ones do."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..diff_drive import BasePose, moved_by
from ..sensing.scan import Scan

if TYPE_CHECKING:  # every command reads the lasers' names, and few need a world
    from .world import World

POST_HALF_WIDTH_RAD = 0.07


@dataclass(frozen=True)
class Laser:
    beams: int
    range_min_m: float
    range_max_m: float
    period_s: float
    no_return: float
    """What a beam reports when it sees nothing, or fails."""
    failing_share: float = 0.0
    ahead_m: float = 0.0
    """Where it is mounted, from the robot's centre."""
    posts_rad: tuple[float, ...] = ()
    """Parts of the robot that stand within `range_min_m`."""

    def scan(
        self, world: World, pose: BasePose, noise_m: float, random: np.random.Generator
    ) -> Scan:
        mount = self.ahead_m, 0.0, 0.0
        step_rad = math.tau / self.beams
        angles_rad = step_rad * np.arange(self.beams) - math.pi
        ranges_m = world.ranges_m(moved_by(pose, mount), angles_rad + pose[2], self.range_max_m)
        ranges_m += random.normal(0, noise_m, self.beams)
        is_too_near = ranges_m < self.range_min_m
        for post_rad in self.posts_rad:
            is_too_near |= np.abs(angles_rad - post_rad) < POST_HALF_WIDTH_RAD
        has_failed = random.random(self.beams) < self.failing_share
        ranges_m[has_failed | (ranges_m >= self.range_max_m)] = self.no_return
        # Only Gazebo tells too near from too far.
        ranges_m[is_too_near] = self.no_return if self.failing_share else -math.inf
        return Scan(ranges_m, -math.pi, step_rad, self.range_min_m, self.range_max_m, mount)


EXACT_LASER = Laser(360, 0.01, 12.0, 0.2, math.inf)
LASERS = {
    "lds01": Laser(360, 0.12, 3.5, 0.2, 0.0, failing_share=0.02, ahead_m=-0.03),
    "lds02": Laser(230, 0.16, 8.0, 0.2, math.nan, failing_share=0.02, ahead_m=-0.03),
    "rplidar": Laser(720, 0.15, 12.0, 0.2, math.inf, failing_share=0.1),
    "turtlebot4": Laser(640, 0.164, 12.0, 0.1, math.inf, 0, -0.04, (-2.3, -0.7, 0.7, 2.3)),
}
USUAL_LASER = "lds01"
