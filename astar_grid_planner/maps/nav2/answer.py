"""What Nav2's planner answered to one query."""

from dataclasses import dataclass, field

import numpy as np

from ...geometry.polyline import no_points
from ...geometry.poses import Floats
from ...grid.grid_map import GridMap

FOUND = "found"


@dataclass(eq=False)
class SmacAnswer:
    """As Nav2 sent it. `outcome` is FOUND, or else Nav2's error code or message."""

    outcome: str
    raw: Floats = field(default_factory=no_points)
    smoothed: Floats = field(default_factory=no_points)
    planning_s: float | None = None
    headings: Floats = field(default_factory=lambda: np.empty(0))
    """Of the smoothed path."""

    @property
    def points(self) -> Floats:
        """The smoothed path, or the raw one if only that is known."""
        return self.smoothed if len(self.smoothed) else self.raw

    def on_centres(self, grid: GridMap) -> "SmacAnswer":
        """Move Smac 2D's poses from cell corners to centres. Humble's are there already."""
        if len(self.raw) == 0:
            return SmacAnswer(self.outcome, planning_s=self.planning_s)
        nudge = 0.25 if len(self.raw) > 1 else 0.0
        raw = grid.to_metres(np.floor(grid.points_to_cells(self.raw) + nudge) + 0.5)
        smoothed = self.smoothed + (raw[0] - self.raw[0])
        if len(smoothed) and not np.allclose(self.smoothed[-1], self.raw[-1], rtol=0, atol=1e-5):
            smoothed[-1] = self.smoothed[-1]  # Lyrical moves it onto the goal itself
        return SmacAnswer(self.outcome, raw, smoothed, self.planning_s)
