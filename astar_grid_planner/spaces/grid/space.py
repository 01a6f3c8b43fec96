"""The space of a grid: its states are the open cells of a costmap."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from ...geometry.poses import Floats, Point
from ...grid.boxes import Box
from ...grid.costmap import Costmap
from ...grid.grid_map import Cell, GridMap, Mask
from ...grid.regions import Regions
from ...grid.revisions import Revision
from ...search.space import Numbering, Space
from ..kernels.layout import DIRECTIONS
from .coarse_map import CoarseMap
from .cost_tree import CostTree, flood
from .goal_distances import GoalDistances
from .kernels.jump_kernel import JumpPoints
from .kernels.tables_kernel import GridTables
from .landmarks import Landmarks
from .leaps import Leaps
from .moves import Move, MoveRule, fill_surroundings, neighbour_views
from .settings import GridSettings
from .tables import grid_tables
from .units import DIAGONAL, HEURISTICS, STRAIGHT, step_costs

PLAIN_GRID_ONLY = "runs only on a plain grid, with no heuristic or step cost of one's own"

Distances = TypeVar("Distances", Landmarks, GoalDistances)


class CellNumbering(Numbering[Cell]):
    """A cell's id is its index in `OccupancyGrid.data`."""

    def __init__(self, grid: GridMap) -> None:
        self._grid = grid

    def add(self, state: Cell) -> int:
        return self._grid.id_of(state)

    def id_of(self, state: Cell) -> int:
        return self._grid.id_of(state) if 0 <= state[0] < self._grid.width else -1

    def state_of(self, state_id: int) -> Cell:
        return self._grid.cell_of(state_id)


class GridSpace(Space[Cell]):
    """It also holds the tables that the kernels search. Each is made once, when first needed."""

    reopens = False  # every built-in heuristic that is admissible is consistent too

    def __init__(self, costmap: Costmap, rule: GridSettings) -> None:
        self.costmap, self.grid, self.rule = costmap, costmap.grid, rule
        self._move_rule = MoveRule(rule.neighbours, rule.corner_cutting)
        self._tightest = HEURISTICS["manhattan" if rule.neighbours == 4 else "octile"]
        self.estimate = HEURISTICS.get(str(rule.heuristic), self._tightest)
        self.h_weight = rule.weight
        # Manhattan counts a diagonal as 2, where it costs sqrt 2.
        dearest = self.estimate.units(1, 1) / DIAGONAL if rule.neighbours == 8 else 0
        self.is_admissible = rule.weight * max(dearest, self.estimate.units(1, 0) / STRAIGHT) <= 1
        self.landmarks: Landmarks | None = None
        self.goal_distances: GoalDistances | None = None
        self.idle_kernels: dict[type, list[Any]] = {}
        """Working memory that no search is using. Maps of one size share it."""
        self._steps = step_costs(rule.cost_weight)
        self._surroundings: Any = None

    def updated(self, costmap: Costmap, changed: list[Box] | None) -> GridSpace:
        """The space of a costmap that differs from this one's only inside these boxes."""
        new = type(self)(costmap, self.rule)
        if changed is None:
            return new
        new.idle_kernels = self.idle_kernels
        new.landmarks, new.goal_distances = (
            _if_still_true(self.landmarks, costmap, changed),
            _if_still_true(self.goal_distances, costmap, changed),
        )
        if "regions" in vars(self):
            new.regions = self.regions.updated(costmap.blocked, changed)
        changed = [box.grown(1, costmap.costs.shape) for box in changed]
        if "tables" in vars(self):
            new.tables = new._tables_from(self._surroundings.revised(changed), changed)
        if "jump_points" in vars(self):
            new.jump_points = JumpPoints(new.tables, self.jump_points, changed)
        return new

    def changed_since(self, old: GridSpace) -> list[Cell]:
        """The cells whose steps may differ from those in an older space of the same size."""
        new_map, old_map = self.costmap, old.costmap
        differs = (new_map.costs != old_map.costs) | (new_map.blocked != old_map.blocked)
        ids = self.grid.ids_around(np.argwhere(differs)[:, ::-1], 1)
        return list(map(self.grid.cell_of, ids))

    def neighbours(self, state: Cell) -> Iterator[tuple[Cell, float]]:
        for direction, (dx, dy) in enumerate(self.rule.moves):
            if self._allows(state, (dx, dy)):
                cell = state[0] + dx, state[1] + dy
                yield cell, self._step_cost_m(direction, cell)

    def predecessors(self, state: Cell) -> Iterator[tuple[Cell, float]]:
        for direction, (dx, dy) in enumerate(self.rule.moves):
            cell = state[0] - dx, state[1] - dy
            if self.can_leave(cell) and self._allows(cell, (dx, dy)):
                yield cell, self._step_cost_m(direction, state)

    def _allows(self, cell: Cell, move: Move) -> bool:
        x, y = cell
        return bool(self.rule.allows(move, lambda dx, dy: self.costmap.is_open(x + dx, y + dy)))

    def _step_cost_m(self, direction: int, entered: Cell) -> float:
        cell_cost = self.costmap.costs.item(entered[1], entered[0])
        return float(self.to_metres(self._steps.item(direction, cell_cost)))

    def can_leave(self, state: Cell) -> bool:
        """Under Nav2's rule, a robot may start in a cell that is too near a wall."""
        (x, y), costmap = state, self.costmap
        if costmap.radius_m > 0 or not (0 <= x < self.grid.width and 0 <= y < self.grid.height):
            return costmap.is_open(x, y)
        return not costmap.walls.mask[y, x]

    def heuristic(self, state: Cell, goal: Cell) -> float:
        units = self.estimate.units(abs(state[0] - goal[0]), abs(state[1] - goal[1]))
        return float(self.to_metres(int(self.rule.weight * units + 0.5)))

    def heuristics(self, cells: Mask, goal: Cell) -> Floats:
        """`heuristic` in each of these cells, `[y, x]`, and 0 in the others."""
        h_m = np.zeros(cells.shape)
        for tile in Box.whole(cells.shape).tiles():
            y, x = np.ogrid[tile]
            units = self.estimate.units(abs(x - goal[0]), abs(y - goal[1]), np)
            h_m[tile] = self.to_metres(np.floor(self.rule.weight * units + 0.5)) * cells[tile]
        return h_m

    def pose(self, state: Cell) -> Point:
        return self.grid.centre(state)

    def rounded(self, cost_m: float) -> float:
        units = cost_m / self.grid.resolution * STRAIGHT
        return float(self.to_metres(round(units))) if math.isfinite(units) else cost_m

    def numbering(self) -> CellNumbering:
        return CellNumbering(self.grid)

    def to_metres(self, units: Any) -> Any:
        """From the kernels' whole numbers, for one cost or an array."""
        return units / STRAIGHT * self.grid.resolution

    def least_cost_m(self, start: Cell, goal: Cell) -> float:
        """The cost between two cells on an empty map."""
        units = self._tightest.units(abs(start[0] - goal[0]), abs(start[1] - goal[1]))
        return float(self.to_metres(units))

    def steps_from(self, cells: Mask, move: Move) -> tuple[Any, Any, Floats]:
        """The legal steps of one kind from these cells: the ids at both ends, and the costs."""
        open_at = neighbour_views(np.pad(~self.costmap.blocked, 1))
        here = np.flatnonzero(cells & self.rule.allows(move, open_at))
        there = here + self.grid.id_of(move)
        units = self._steps[DIRECTIONS.index(move), self.costmap.costs.ravel()[there]]
        return here, there, self.to_metres(units)

    def has_uniform_costs(self) -> bool:
        open_costs = self.costmap.costs[~self.costmap.blocked]
        return self.rule.cost_weight == 0 or bool((open_costs == open_costs[:1]).all())

    def has_equal_steps(self) -> bool:
        return self.rule.neighbours == 4 and self.has_uniform_costs()

    def cost_tree(self, root: Cell, *, towards: bool = False) -> CostTree:
        """The cheapest paths from `root` to each cell, or from each cell `towards` it."""
        return flood(self.grid, self.tables, root, towards)

    def nearest_reachable(self, entrances: Mapping[int, Cell], x: float, y: float) -> Cell | None:
        """The nearest cell to these cell coordinates that has a path from one of the entrances."""
        return self.regions.nearest(x, y, list(entrances))

    def all_steps(self, cells: Mask) -> tuple[Any, Any, Floats]:
        """`steps_from` for every move."""
        steps = [self.steps_from(cells, move) for move in self.rule.moves]
        here, there, step_m = map(np.concatenate, zip(*steps, strict=True))
        return here, there, step_m

    @cached_property
    def regions(self) -> Regions:
        return Regions(self.costmap.blocked, diagonally=self.rule.passes_between_corners)

    @cached_property
    def tables(self) -> GridTables:
        shape = self.costmap.costs.shape
        return self._tables_from(Revision(np.empty(shape, dtype=np.uint16)), [Box.whole(shape)])

    @cached_property
    def coarse_map(self) -> CoarseMap:
        return CoarseMap(self.costmap, self.rule)

    @cached_property
    def leaps(self) -> Leaps:
        return Leaps(self.costmap)

    @cached_property
    def jump_points(self) -> JumpPoints:
        return JumpPoints(self.tables)

    def _tables_from(self, surroundings: Revision, changed: list[Box]) -> GridTables:
        self._surroundings, array = surroundings, surroundings.array
        costs = np.asarray(self.costmap.buffers[0])
        for tile in (each for box in changed for each in box.tiles()):
            fill_surroundings(array, tile, self.costmap.blocked, costs, self.rule.cost_weight)
        return grid_tables(array, costs, self._steps, self._move_rule, changed)


def _if_still_true(old: Distances | None, costmap: Costmap, changed: list[Box]) -> Distances | None:
    """Distances stay admissible while costs only rise."""
    return old if old and old.measured_on.are_lower_bounds(costmap, changed) else None
