"""A finished search that can be looked at as it stood after any number of pops."""

import heapq

import numpy as np
from numpy.typing import NDArray

from ..grid.grid_map import Cell
from .best_first import CellFigures
from .graph import Graph

Ids = NDArray[np.int32]
UNSEEN, SETTLED, FRONTIER = 0, 1, 2


class Recording:
    """Step 0 is before the first pop, and step `pops` is the end. Looking changes nothing."""

    def __init__(self, graph: Graph, goal: Cell, g: NDArray[np.int64], links: Ids) -> None:
        self.graph = graph
        self._heuristic = graph.heuristic(goal)
        self._g = g
        self._cells, self._parents, ends = (np.ascontiguousarray(column) for column in links.T)
        popped = ends > 0
        self.pops = int(np.count_nonzero(popped))
        self.order: Ids = np.empty(self.pops, dtype=np.int32)
        """The ids of the cells, in the order in which they were popped."""
        self.order[ends[popped] - 1] = self._cells[popped]
        self._ended_at = np.where(ends == 0, np.int32(self.pops + 1), np.abs(ends))
        self._made_at = ends[self._parents]
        self._made_at[0] = 0

    def settled(self, step: int) -> Ids:
        return self.order[:step]

    def frontier(self, step: int) -> Ids:
        return self._cells[self._waiting(step)]

    def current(self, step: int) -> Cell | None:
        """The cell that was popped last."""
        return self.graph.cell_of(self.order[step - 1]) if step else None

    def states(self, step: int) -> NDArray[np.uint8]:
        """UNSEEN, SETTLED or FRONTIER for each cell, as `[y, x]`."""
        states = np.zeros(self.graph.grid.data.size, dtype=np.uint8)
        states[self.settled(step)] = SETTLED
        states[self.frontier(step)] = FRONTIER
        return states.reshape(self.graph.grid.data.shape)

    def figures(self, cell: Cell, step: int) -> CellFigures:
        entries = np.flatnonzero(self._cells[: self._made_by(step)] == self.graph.id_of(cell))
        if len(entries) == 0:
            return CellFigures(cell, None, self.graph.to_metres(self._heuristic(cell)), None, None)
        return self._figures(entries[-1])

    def discovered(self, step: int) -> list[CellFigures]:
        """The figures of every cell that has a g. Meant for small maps."""
        cells = self._cells[: self._made_by(step)].tolist()
        newest = {cell: entry for entry, cell in enumerate(cells)}
        return [self._figures(entry) for entry in newest.values()]

    def queue(self, step: int, count: int) -> list[CellFigures]:
        """The first `count` frontier cells, best first."""
        best = heapq.nsmallest(count, self._waiting(step).tolist(), key=self._rank)
        return [self._figures(entry) for entry in best]

    def _made_by(self, step: int) -> int:
        return int(np.searchsorted(self._made_at, np.int32(step), side="right"))

    def _waiting(self, step: int) -> NDArray[np.intp]:
        return np.flatnonzero(self._ended_at[: self._made_by(step)] > step)

    def _rank(self, entry: int) -> tuple[int, int, int]:
        cell_id = int(self._cells[entry])
        h = self._heuristic(self.graph.cell_of(cell_id))
        g = 0 if self.graph.settings.algorithm == "greedy" else int(self._g[entry])
        return g + h, h, cell_id

    def _figures(self, entry: int) -> CellFigures:
        f, h, cell_id = self._rank(entry)
        parent = self.graph.cell_of(self._cells[self._parents[entry]]) if entry else None
        metres = self.graph.to_metres
        g = int(self._g[entry])
        return CellFigures(self.graph.cell_of(cell_id), metres(g), metres(h), metres(f), parent)
