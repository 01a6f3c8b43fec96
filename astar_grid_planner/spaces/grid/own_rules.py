"""A grid that is searched with a user's own heuristic or step cost."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from ...deferred import deferred
from ...geometry.poses import Floats
from ...grid.costmap import Costmap
from ...grid.grid_map import Cell, Mask
from ...search.checks import checked_cost
from ...search.space import Space
from .cost_tree import CostTree
from .moves import Move
from .settings import GridSettings
from .space import GridSpace

sparse, csgraph = deferred("scipy.sparse"), deferred("scipy.sparse.csgraph")


class OwnHeuristicSpace(GridSpace):
    """The walls, the moves and their costs stay those of the grid."""

    reopens = True
    predecessors: Any = Space.predecessors  # D* Lite cannot rely on a user's heuristic

    def __init__(self, costmap: Costmap, rule: GridSettings) -> None:
        super().__init__(costmap, rule)
        self.is_admissible = False
        # People write 0.05 where a step is the float32 nearest to 0.05. An h that is a hair
        # too low would reverse every tie in f, and one that is a hair too high changes none.
        resolution = self.grid.resolution
        self.h_weight = rule.weight * max(resolution / float(str(np.float32(resolution))), 1)

    def heuristic(self, state: Cell, goal: Cell) -> float:
        h = checked_cost(self.rule.heuristic(state, goal), "the heuristic of {}", state)
        return self.rounded(self.h_weight * h) if self.h_weight else 0.0

    def heuristics(self, cells: Mask, goal: Cell) -> Floats:
        h_m = np.zeros(cells.shape)
        for y, row in enumerate(cells):
            h_m[y, row] = [self.heuristic((x, y), goal) for x in np.flatnonzero(row).tolist()]
        return h_m


class OwnCostsSpace(OwnHeuristicSpace):
    """Each legal move costs what `step_cost` says. An infinite cost forbids it."""

    rounded = Space.rounded
    has_equal_steps = Space.has_equal_steps

    def __init__(self, costmap: Costmap, rule: GridSettings) -> None:
        super().__init__(costmap, rule)
        # A step may cost less than its length, so only h = 0 is known to be safe.
        self.is_admissible, self.h_weight = rule.heuristic in ("auto", "zero"), rule.weight

    def neighbours(self, state: Cell) -> Iterator[tuple[Cell, float]]:
        steps = ((cell, self._own_cost_m(state, cell)) for cell, _ in super().neighbours(state))
        return (step for step in steps if step[1] < np.inf)

    def heuristic(self, state: Cell, goal: Cell) -> float:
        if callable(self.rule.heuristic):
            return super().heuristic(state, goal)
        return 0.0 if self.is_admissible else self.rounded(GridSpace.heuristic(self, state, goal))

    def steps_from(self, cells: Mask, move: Move) -> tuple[Any, Any, Floats]:
        here, there, _ = super().steps_from(cells, move)
        ends = (map(self.grid.cell_of, ids) for ids in (here, there))
        step_m = np.fromiter(map(self._own_cost_m, *ends), np.float64)
        return here[step_m < np.inf], there[step_m < np.inf], step_m[step_m < np.inf]

    def cost_tree(self, root: Cell, *, towards: bool = False) -> CostTree:
        sources = ~self.costmap.blocked
        sources[root[::-1]] = True  # Smac's start may be blocked
        here, there, step_m = self.all_steps(sources)
        ends, size = (there, here) if towards else (here, there), sources.size
        graph = sparse.coo_matrix((step_m, ends), shape=(size, size)).tocsr()
        cost_m, parents = csgraph.dijkstra(
            graph, indices=self.grid.id_of(root), return_predecessors=True
        )
        return CostTree(cost_m, np.where(parents < 0, np.arange(size, dtype=np.int32), parents))

    def nearest_reachable(self, entrances: Mapping[int, Cell], x: float, y: float) -> Cell | None:
        if not entrances:
            return None
        ids = np.flatnonzero(self.cost_tree(next(iter(entrances.values()))).cost_m < np.inf)
        rows, columns = np.divmod(ids, self.grid.width)
        return self.grid.cell_of(ids[np.hypot(columns + 0.5 - x, rows + 0.5 - y).argmin()])

    def _own_cost_m(self, cell: Cell, next_cell: Cell) -> float:
        assert self.rule.step_cost is not None
        cost_m = self.rule.step_cost(cell, next_cell)
        return checked_cost(cost_m, "the cost of the step from {} to {}", cell, next_cell)
