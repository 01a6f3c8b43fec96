"""The space that scans have shown to be free."""

import math

import numpy as np

from ...geometry.polyline import wrap_angles
from ...geometry.poses import Floats
from ...grid.grid_map import Mask
from ..diff_drive import BasePose, out_of_frame
from .beams import BEARINGS, Beams
from .free_space_kernel import shown_free

MOST_SCANS = 300
APART_M, APART_RAD = 0.03, 0.1
"""A scan replaces one that was taken this near. So the scans cover about 10 m of driving."""


class FreeSpace:
    """The latest scans themselves, since a grid would blur the last centimetres to a wall."""

    def __init__(self) -> None:
        self.added = 0
        """How many different places it has had a scan from."""
        self._newest, self._times_s = 0, np.zeros(MOST_SCANS)
        self._places, self._lasers = np.zeros((MOST_SCANS, 3)), np.zeros((MOST_SCANS, 4))
        # `zeros` would take its memory bit by bit, which looks like a leak.
        self._free_m, self._claimed_m = np.full((2, MOST_SCANS, BEARINGS), 0.0)
        """The second is what the first would be if every beam were trusted."""

    def add(self, time_s: float, pose: BasePose, beams: Beams, trusted_m: Floats) -> None:
        """Keep a scan. A bearing with no return counts only as far as `trusted_m`."""
        off = self._places[: self.added] - pose
        turns = np.abs(wrap_angles(off[:, 2]))
        same = np.flatnonzero((np.hypot(off[:, 0], off[:, 1]) < APART_M) & (turns < APART_RAD))
        self._newest = row = int(same[0]) if len(same) else self.added % MOST_SCANS
        if len(same) == 0:
            self._places[row], self.added = pose, self.added + 1
        fan, self._times_s[row] = beams.fan, time_s
        self._lasers[row] = *out_of_frame(beams.origin, pose), pose[2], beams.scan.range_min
        self._claimed_m[row] = np.where(fan.has_return, fan.free_m, -fan.free_m)
        self._free_m[row] = np.where(fan.has_return, fan.free_m, -np.minimum(fan.free_m, trusted_m))

    def confirm(self, since_s: float, bearings: Mask) -> None:
        """Believe these bearings after all, in the scans since a time."""
        chosen = (self._times_s >= since_s)[:, None] & bearings
        self._free_m[chosen] = self._claimed_m[chosen]

    def withdraw(self, bearings: Mask) -> None:
        """Forget what these bearings seemed to show without a return."""
        self._free_m[:, bearings] = self._free_m[:, bearings].clip(0)

    def holds(self, points: Floats, since_s: float = -math.inf) -> Mask:
        rows = np.flatnonzero(self._times_s[: self.added] >= since_s)
        first = int(rows.searchsorted(self._newest))
        return shown_free(points, self._lasers, self._free_m, np.roll(rows, -first - 1))
