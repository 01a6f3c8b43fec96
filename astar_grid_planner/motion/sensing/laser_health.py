"""Tell a laser that has failed from one that looks into an open hall."""

import math

import numpy as np

from ...grid.walls import Walls
from ..diff_drive import ORIGIN, BasePose, axes_of, moved_by, step_between
from .beams import Beams

SURE_SHARE_OF_RANGE = 0.7
SURE_RANGE_M = 5.0
"""Further off, a dark wall may send nothing back."""
MOST_RAYS = 90
FEW = 0.1
FROZEN_AFTER_M = 0.2
FROZEN_AFTER_RAD = 0.3


class LaserHealth:
    def __init__(self) -> None:
        self._saw_walls = True
        self._ranges, self._same_since = b"", ORIGIN
        self._is_frozen = False

    def fault(self, beams: Beams, pose: BasePose, reckoned: BasePose, walls: Walls) -> str:
        """What is wrong with the laser, or "". `reckoned` is a pose that only motion changes."""
        ahead = beams.directions[:, 0] > math.hypot(*beams.directions[0]) * math.cos(math.pi / 4)
        sees = beams.is_hit | beams.is_empty
        if not sees[ahead].any():
            return "the laser is covered, or none of its beams looks ahead"
        if self._has_frozen(beams, pose, reckoned, walls):
            return "the laser repeats one scan although the robot has moved"
        share = np.count_nonzero(beams.is_measured) / len(beams.is_measured)
        if share < FEW:
            expected = np.mean(_expected_m(beams, pose, walls) < math.inf)
            # A few mapped posts may have been moved, but not at once, and not for an untried laser.
            if share < FEW * expected and (expected >= FEW or self._saw_walls):
                return "the laser sees nothing, although the map has walls near the robot"
        return ""

    def note_mapped_hits(self, beams: Beams, ranges_m: np.ndarray) -> None:
        self._saw_walls = bool(np.count_nonzero(ranges_m < _sure_range_m(beams)) >= 3)

    def _has_frozen(self, beams: Beams, pose: BasePose, reckoned: BasePose, walls: Walls) -> bool:
        if (ranges := beams.scan.ranges.tobytes()) != self._ranges:
            self._ranges, self._same_since, self._is_frozen = ranges, reckoned, False
        back = step_between(reckoned, self._same_since)
        has_turned = abs(back[2]) > FROZEN_AFTER_RAD
        has_moved = has_turned or math.hypot(*back[:2]) > FROZEN_AFTER_M
        if has_moved and beams.is_measured.any() and not self._is_frozen:
            # An exact laser does repeat itself along a plain corridor.
            then_m, now_m = (
                _expected_m(beams, each, walls) for each in (moved_by(pose, back), pose)
            )
            has_changed = ~np.isclose(then_m, now_m, rtol=0, atol=FROZEN_AFTER_M / 2)
            self._is_frozen = has_turned or bool(has_changed.mean() > FEW)
        return self._is_frozen


def _sure_range_m(beams: Beams) -> float:
    return min(SURE_SHARE_OF_RANGE * beams.scan.range_max, SURE_RANGE_M)


def _expected_m(beams: Beams, pose: BasePose, walls: Walls) -> np.ndarray:
    """For some of the beams: the range to a mapped wall that must be seen, or else inf."""
    laser = moved_by(pose, beams.scan.laser_pose)[:2]
    directions = beams.directions[:: math.ceil(len(beams.directions) / MOST_RAYS)]
    ends = laser + directions @ axes_of(pose) * _sure_range_m(beams)
    contacts = (walls.first_contact_m(laser, end) for end in ends.tolist())
    return np.array([math.inf if each is None else each for each in contacts])
