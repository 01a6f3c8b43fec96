"""A grid that is searched with a user's own heuristic or step cost."""

from collections.abc import Callable, Iterator

import numpy as np

from ...geometry.poses import Point
from ...grid.grid_map import Cell
from ...search.checks import checked_cost
from ...search.space import Space
from .space import CellNumbering, GridSpace

CellFunction = Callable[[Cell, Cell], float]
"""Takes two cells, each (x, y), and gives metres."""


class OwnRulesSpace(Space[Cell]):
    """The walls and the legal moves stay those of the grid."""

    def __init__(
        self, grid: GridSpace, heuristic: CellFunction | None, step_cost: CellFunction | None
    ) -> None:
        self.costmap = grid.costmap
        self._grid, self._heuristic, self._step_cost = grid, heuristic, step_cost
        # A step of one's own may cost less than its length, so only h = 0 is known to be safe.
        self.is_admissible = heuristic is None and grid.rule.heuristic in ("auto", "zero")
        self._h_scale = grid.rule.weight
        if step_cost is None:
            # People write 0.05 where a step is the float32 nearest to 0.05. An h that is a hair
            # too low would reverse every tie in f, and one that is a hair too high changes none.
            resolution = grid.grid.resolution
            self._h_scale *= max(resolution / float(str(np.float32(resolution))), 1)

    def neighbours(self, state: Cell) -> Iterator[tuple[Cell, float]]:
        for cell, cost_m in self._grid.neighbours(state):
            yield cell, cost_m if self._step_cost is None else self._step_cost(state, cell)

    def heuristic(self, state: Cell, goal: Cell) -> float:
        if self._heuristic is None:
            return 0.0 if self.is_admissible else self.rounded(self._grid.heuristic(state, goal))
        h = checked_cost(self._heuristic(state, goal), "the heuristic of {}", state)
        return self.rounded(self._h_scale * h) if self._h_scale else 0.0

    def pose(self, state: Cell) -> Point:
        return self._grid.pose(state)

    def rounded(self, cost_m: float) -> float:
        return self._grid.rounded(cost_m) if self._step_cost is None else super().rounded(cost_m)

    def numbering(self) -> CellNumbering:
        return self._grid.numbering()
