"""The space of Theta*: each free cell has one waypoint, and straight lines join the waypoints.

A shortest line bends only at the corners of walls. So for a point robot, a cell that touches one
such corner has its waypoint there. A body keeps to cell centres, where it is known to fit.
"""

import math
from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from ...geometry.poses import Floats, Point
from ...grid.grid_map import Cell
from ...search.space import Space
from ..kernels import layout
from .coarse_map import BLOCK_SHIFT
from .kernels.line_kernel import LinePricer
from .space import CellNumbering, GridSpace
from .units import STRAIGHT, cell_weights

CORNER_GAP_CELLS = 0.01
"""A robot that touches a wall has hit it, so a waypoint stays this far from the corner."""


def place_in_cell(is_open: Callable[[int, int], bool]) -> Point:
    """From 0 to 1 in x and y. `is_open(dx, dy)` tells of the cell that far away."""
    corners = [
        (dx, dy)
        for dx, dy in layout.DIRECTIONS[layout.STRAIGHT_COUNT :]
        if is_open(dx, 0) and is_open(0, dy) and not is_open(dx, dy)
    ]
    dx, dy = corners[0] if len(corners) == 1 else (0, 0)
    return 0.5 + dx * (0.5 - CORNER_GAP_CELLS), 0.5 + dy * (0.5 - CORNER_GAP_CELLS)


@cache
def places_by_pattern(has_body: bool) -> Floats:
    """`place_in_cell` for each pattern of free neighbours, as the kernel looks it up."""

    def place(pattern: int) -> Point:
        return place_in_cell(lambda *move: bool(pattern >> layout.DIRECTIONS.index(move) & 1))

    patterns = range(layout.OPEN_MASK + 1)
    return np.array([(0.5, 0.5) if has_body else place(pattern) for pattern in patterns])


class AnyAngleSpace(Space[Cell]):
    reopens = False

    def __init__(self, cells: GridSpace, start: Cell, goal: Cell) -> None:
        self._cells, self._ends, self.costmap = cells, (start, goal), cells.costmap
        self.rule = cells.rule
        self.has_body = cells.costmap.radius_m > 0
        self.clearance = layout.BETWEEN_OPEN_CENTRES if self.has_body else layout.IN_OPEN_CELLS
        self.pricer = LinePricer(*cells.costmap.buffers, cell_weights(cells.rule.cost_weight).data)
        self.pricer.use_leaps(cells.leaps.sides.data, cells.leaps.costs.data, BLOCK_SHIFT)

    def neighbours(self, state: Cell) -> Iterator[tuple[Cell, float]]:
        for cell, _ in self._cells.neighbours(state):
            yield cell, self._price_m(state, cell, layout.ANYWHERE)  # a legal move is clear

    def line_cost(self, state: Cell, other: Cell) -> float:
        """inf if the robot cannot go straight from one to the other."""
        return self._price_m(state, other, self.clearance)

    def heuristic(self, state: Cell, goal: Cell) -> float:
        (x, y), (goal_x, goal_y) = self._waypoint(state), self._waypoint(goal)
        dx, dy = goal_x - x, goal_y - y
        units = int(self._cells.rule.weight * STRAIGHT * math.sqrt(dx * dx + dy * dy))
        return float(self._cells.to_metres(units))

    def pose(self, state: Cell) -> Point:
        x, y = self._cells.grid.to_metres(self._waypoint(state)).tolist()
        return x, y

    def rounded(self, cost_m: float) -> float:
        return self._cells.rounded(cost_m)

    def numbering(self) -> CellNumbering:
        return self._cells.numbering()

    def _waypoint(self, cell: Cell) -> Point:
        """In cell coordinates."""
        x, y = cell
        if self.has_body or cell in self._ends:
            return x + 0.5, y + 0.5
        inside = place_in_cell(lambda dx, dy: self._cells.costmap.is_open(x + dx, y + dy))
        return x + inside[0], y + inside[1]

    def _price_m(self, state: Cell, other: Cell, clearance: int) -> float:
        units = self.pricer.units(
            *self._waypoint(state), *self._waypoint(other), clearance, STRAIGHT
        )
        return math.inf if units < 0 else float(self._cells.to_metres(units))
