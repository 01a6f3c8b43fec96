"""Tell a laser that has failed from one that looks into an open hall."""

import math

import numpy as np

from ...geometry.poses import Floats
from ...grid.collision.walls import Walls
from ...grid.grid_map import Mask
from ..diff_drive import ORIGIN, BasePose, axes_of, moved_by, step_between
from .beams import Beams

SURE_SHARE_OF_RANGE = 0.7
SURE_RANGE_M = 5.0
"""Further off, a dark wall may send nothing back."""
LIKELY_SHARE_OF_RANGE = 0.9
"""This is enough for a sector that has gone dark at once, or has never seen anything."""
POSE_ERROR_M = 0.1
MOST_RAYS = 90
FEW = 0.1
SECTORS_RAD = math.pi, math.pi / 2, math.pi / 4
"""Each way from straight ahead. A laser may be blind in front, and still see the rest."""
SUDDEN, SUDDEN_AHEAD = 0.02, 0.25
FROZEN_AFTER_M = 0.2
FROZEN_AFTER_RAD = 0.3


class LaserHealth:
    def __init__(self) -> None:
        self._last_shares: list[float | None] = [None] * len(SECTORS_RAD)
        """Of the beams in each sector that had a return.

        None while the sector is in doubt: it has had no return yet, or none since all went at once.
        """
        self._ranges, self._same_since = b"", ORIGIN
        self._is_frozen = False

    def fault(self, beams: Beams, pose: BasePose, reckoned: BasePose, walls: Walls) -> str:
        """What is wrong with the laser, or "". `reckoned` is a pose that only motion changes."""
        off_rad = np.abs(np.arctan2(beams.directions[:, 1], beams.directions[:, 0]))
        sectors = [off_rad <= half_rad for half_rad in SECTORS_RAD]
        if not (beams.is_hit | beams.is_empty)[sectors[-1]].any():
            return "the laser is covered, or none of its beams looks ahead"
        if self._has_frozen(beams, pose, reckoned, walls):
            return "the laser repeats one scan although the robot has moved"
        shares: list[float | None] = []
        for index, (sector, last) in enumerate(zip(sectors, self._last_shares, strict=True)):
            share = float(beams.is_measured[sector].mean())
            # Glass, a painted wall or a post that was moved also send nothing back. But they
            # come into view bit by bit, and do not hide all else.
            is_sudden = last is None or last - share > (SUDDEN_AHEAD if index else SUDDEN)
            if share < FEW and (is_sudden or index == 0):
                reach = LIKELY_SHARE_OF_RANGE if index else SURE_SHARE_OF_RANGE
                expected = np.mean(_expected_m(beams, sector, pose, walls, reach) < math.inf)
                if share < FEW * expected and (expected >= FEW or (is_sudden and index == 0)):
                    where = "ahead" if index else "near the robot"
                    return f"the laser sees nothing, although the map has walls {where}"
            shares.append(None if is_sudden and share == 0 else share)
        self._last_shares = shares
        return ""

    def _has_frozen(self, beams: Beams, pose: BasePose, reckoned: BasePose, walls: Walls) -> bool:
        if (ranges := beams.scan.ranges.tobytes()) != self._ranges:
            self._ranges, self._same_since, self._is_frozen = ranges, reckoned, False
        back = step_between(reckoned, self._same_since)
        has_turned = abs(back[2]) > FROZEN_AFTER_RAD
        has_moved = has_turned or math.hypot(*back[:2]) > FROZEN_AFTER_M
        if has_moved and beams.is_measured.any() and not self._is_frozen:
            # An exact laser does repeat itself along a plain corridor.
            then_m, now_m = (
                _expected_m(beams, beams.is_measured, each, walls, SURE_SHARE_OF_RANGE)
                for each in (moved_by(pose, back), pose)
            )
            has_changed = ~np.isclose(then_m, now_m, rtol=0, atol=FROZEN_AFTER_M / 2)
            self._is_frozen = has_turned or bool(has_changed.mean() > FEW)
        return self._is_frozen


def _expected_m(
    beams: Beams, chosen: Mask, pose: BasePose, walls: Walls, share_of_range: float
) -> Floats:
    """For some of these beams: the range to a mapped wall that must be seen, or else inf."""
    scan, directions = beams.scan, beams.directions[chosen]
    laser = moved_by(pose, scan.laser_pose)[:2]
    sure_m = min(share_of_range * scan.range_max, SURE_RANGE_M)
    ends = laser + directions[:: math.ceil(len(directions) / MOST_RAYS)] @ axes_of(pose) * sure_m
    ranges_m = np.array([walls.first_contact_m(laser, end) for end in ends.tolist()], dtype=float)
    return np.where(ranges_m > scan.range_min + POSE_ERROR_M, ranges_m, math.inf)
