"""The space that scans have shown to be free."""

import math

import numpy as np

from ...grid.grid_map import Floats, Mask
from ..diff_drive import BasePose, out_of_frame
from .beams import BEARINGS, Beams
from .free_space_kernel import shown_free

MOST_SCANS = 300
APART_M, APART_RAD = 0.03, 0.1
"""A scan replaces one that was taken this near. So the scans cover about 10 m of driving."""


class FreeSpace:
    """It keeps the scans themselves, since a grid would blur the last centimetres to a wall."""

    def __init__(self) -> None:
        self.added = 0
        """How many different places it has had a scan from."""
        self._newest = 0
        self._places, self._lasers = np.zeros((MOST_SCANS, 3)), np.zeros((MOST_SCANS, 4))
        self._free_m = np.zeros((MOST_SCANS, BEARINGS))

    def add(self, pose: BasePose, beams: Beams, is_trusted: Mask) -> None:
        """A bearing with no return counts only where it `is_trusted`."""
        off = self._places[: self.added] - pose
        turns = np.abs((off[:, 2] + math.pi) % math.tau - math.pi)
        same = np.flatnonzero((np.hypot(off[:, 0], off[:, 1]) < APART_M) & (turns < APART_RAD))
        self._newest = row = int(same[0]) if len(same) else self.added % MOST_SCANS
        if len(same) == 0:
            self._places[row], self.added = pose, self.added + 1
        fan = beams.fan
        self._lasers[row] = *out_of_frame(beams.origin, pose), pose[2], beams.scan.range_min
        self._free_m[row] = np.where(fan.has_return, fan.free_m, -fan.free_m * is_trusted)

    def withdraw(self, bearings: Mask) -> None:
        """Forget what these bearings seemed to show without a return."""
        self._free_m[:, bearings] = self._free_m[:, bearings].clip(0)

    def holds(self, points: Floats) -> Mask:
        lasers, free_m = self._lasers[: self.added], self._free_m[: self.added]
        is_free: Mask = shown_free(points, lasers, free_m, self._newest)
        return is_free
