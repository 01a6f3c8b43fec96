"""Remember the obstacles that scans show and the map lacks."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...geometry.polyline import no_points
from ...geometry.poses import Floats
from ...grid.grid_map import GridMap
from ..diff_drive import into_frame
from .senses import View

CLEARING_M = 0.05
BLANK_SCAN_S = 5.0
"""A laser that sees nothing at all may have failed, so it clears only marks of this age."""


class Marks:
    """Places of obstacles. They are kept in metres, so the map may change size."""

    def __init__(self) -> None:
        self.points, self._seen_s = no_points(), np.empty(0)

    def add(self, new: Floats, time_s: float, grid: GridMap) -> None:
        """Add marks. Each cell keeps its newest one."""
        if len(new):
            self.points = np.vstack((new, self.points))
            self._seen_s = np.concatenate((np.full(len(new), time_s), self._seen_s))
            ids, newest = np.unique(grid.ids_at(self.points), return_index=True)
            self.keep(newest[ids >= 0])

    def clear(self, view: View, time_s: float) -> None:
        """Drop those that the laser sees through."""
        if len(self.points):
            near = into_frame(self.points, view.pose)
            is_gone = view.beams.sees_past(near, CLEARING_M + view.beams.noise_m, view.blur_rad)
            if not view.beams.is_measured.any():
                is_gone &= time_s - self._seen_s > BLANK_SCAN_S
            self.keep(~is_gone)

    def forget_before(self, time_s: float) -> None:
        self.keep(self._seen_s >= time_s)

    def keep(self, chosen: NDArray[Any]) -> None:
        self.points, self._seen_s = self.points[chosen], self._seen_s[chosen]
