"""What Nav2's planner answered to one query."""

from dataclasses import dataclass, field

import numpy as np

from ...geometry.polyline import no_points
from ...geometry.poses import Floats
from ...grid.grid_map import GridMap

FOUND = "found"


@dataclass(eq=False)
class Nav2Answer:
    """As Nav2 sent it. `outcome` is FOUND, or else Nav2's error code or message."""

    outcome: str
    raw: Floats = field(default_factory=no_points)
    """Smac's path before smoothing. The other planners have none."""
    path: Floats = field(default_factory=no_points)
    planning_s: float | None = None
    headings: Floats = field(default_factory=lambda: np.empty(0))
    """Of `path`."""

    @property
    def found(self) -> bool:
        return self.outcome == FOUND

    @property
    def points(self) -> Floats:
        """The path, or the raw one if only that is known."""
        return self.path if len(self.path) else self.raw

    def on_centres(self, grid: GridMap) -> "Nav2Answer":
        """Move Smac 2D's poses from cell corners to centres. Humble's are there already."""
        if len(self.raw) == 0:
            return Nav2Answer(self.outcome, planning_s=self.planning_s)
        nudge = 0.25 if len(self.raw) > 1 else 0.0
        raw = grid.to_metres(np.floor(grid.points_to_cells(self.raw) + nudge) + 0.5)
        smoothed = self.path + (raw[0] - self.raw[0])
        if len(smoothed) and not np.allclose(self.path[-1], self.raw[-1], rtol=0, atol=1e-5):
            smoothed[-1] = self.path[-1]  # Lyrical moves it onto the goal itself
        return Nav2Answer(self.outcome, raw, smoothed, self.planning_s)
