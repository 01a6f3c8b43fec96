"""The cost from each place to one goal, which is the best heuristic for a search to that goal."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...grid.costmap import CellCosts, Costmap
from ...grid.grid_map import Cell
from ..kernels.layout import CHARGE_LEFT
from .cost_tree import flooded
from .kernels.tables_kernel import GridTables
from .units import STRAIGHT

NEAR_GOAL_UNITS = 40 * STRAIGHT
"""Distances also serve a goal that is this near to their own, such as a goal candidate."""


class Guide(NamedTuple):
    """A heuristic as a table, for `Bound`: h is the entry less `slack`."""

    to_goal: memoryview
    """In units, `[y, x]`, for each cell or for each corner of the blocks."""
    block_shift: int
    """A block's side is `1 << block_shift` cells."""
    slack: int


@dataclass(frozen=True, eq=False)
class GoalDistances:
    goal: Cell
    units: NDArray[np.int64]
    """`[y, x]`, and -1 where there is no path."""
    measured_on: CellCosts

    @classmethod
    def measure(cls, costmap: Costmap, tables: GridTables, goal: Cell) -> GoalDistances:
        flood = flooded(tables, costmap.grid.id_of(goal), CHARGE_LEFT)
        units = np.asarray(flood.costs_reached()).reshape(-1, tables.width)
        return cls(goal, units, costmap.cell_costs)

    def guide_to(self, goal: Cell) -> Guide | None:
        """By the triangle inequality. None for a goal that is too far from the measured one."""
        slack = self.units.item(goal[1], goal[0])
        return Guide(self.units.data, 0, slack) if 0 <= slack <= NEAR_GOAL_UNITS else None
