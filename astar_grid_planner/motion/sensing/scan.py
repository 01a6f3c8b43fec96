"""A laser's numbers, as it reports them."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ...errors import InputError, finite_number, finite_pose
from ...geometry.poses import Floats

MAX_BEAMS = 100_000
MAX_RANGE_M = 1000.0


class Scan:
    """The fields of a LaserScan, in metres and radians, with no cleaning.

    `laser_pose` is the laser's (x, y, yaw) on the robot: x ahead of its centre, and y to the left.
    """

    def __init__(
        self,
        ranges: ArrayLike,
        angle_min: float,
        angle_increment: float,
        range_min: float,
        range_max: float,
        laser_pose: Sequence[float] = (0.0, 0.0, 0.0),
    ) -> None:
        try:
            self.ranges: Floats = np.array(ranges, dtype=np.float64)
        except (TypeError, ValueError):
            raise InputError(f"ranges must be a list of numbers, not {ranges!r:.60}") from None
        if self.ranges.ndim != 1 or not 0 < len(self.ranges) <= MAX_BEAMS:
            raise InputError(
                f"ranges must be one list of 1 to {MAX_BEAMS:,} beams, "
                f"not of shape {self.ranges.shape}"
            )
        self.angle_min = finite_number(angle_min, "angle_min")
        self.angle_increment = finite_number(angle_increment, "angle_increment")
        if abs(self.angle_increment) < 1e-6:
            raise InputError("angle_increment is 0")
        if (len(self.ranges) - 1) * abs(self.angle_increment) > 1.1 * math.tau:
            raise InputError(
                f"{len(self.ranges)} beams at an angle_increment of {self.angle_increment:g} "
                "make more than one turn; angles are in radians"
            )
        self.range_min = finite_number(range_min, "range_min")
        is_endless = isinstance(range_max, float) and range_max > MAX_RANGE_M
        self.range_max = MAX_RANGE_M if is_endless else finite_number(range_max, "range_max")
        if self.range_max <= max(self.range_min, 0):
            raise InputError(f"range_max, {self.range_max:g}, is not above range_min")
        x, y, yaw = (*finite_pose(laser_pose, "laser_pose"), 0.0)[:3]
        self.laser_pose = x, y, yaw

    def __repr__(self) -> str:
        return f"<Scan of {len(self.ranges)} beams, {self.range_min:g} to {self.range_max:g} m>"
