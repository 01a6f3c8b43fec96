"""A* and Dijkstra as one short search. Start reading here.

The compiled kernels give the same answers, and the tests hold them to this file.

>>> def moves(cell):
...     x, y = cell
...     return [((x + 1, y), 1), ((x, y + 1), 1)]
>>> search = Search((0, 0), (2, 0), moves, heuristic=lambda cell: abs(2 - cell[0]) + cell[1])
>>> search.step()
CellFigures(cell=(0, 0), g=0.0, h=2.0, f=2.0, parent=None)
>>> sorted(search.frontier)
[(0, 1), (1, 0)]
>>> [pop.cell for pop in search]
[(1, 0), (2, 0)]
>>> search.route()
[(0, 0), (1, 0), (2, 0)]
"""

import heapq
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

Cell = tuple[int, int]


class CellFigures(NamedTuple):
    """What the search knows of one cell, in metres. An undiscovered cell has no g and no f."""

    cell: Cell
    g: float | None
    h: float
    f: float | None
    parent: Cell | None


class Search:
    """A best-first search that can be stepped one pop at a time.

    `moves(cell)` gives each neighbour with the cost of the step to it. `heuristic(cell)`
    estimates the cost that remains: always 0 makes this Dijkstra's algorithm. Both give whole
    numbers, so ties are exact, and `to_metres` turns those into metres for display.
    """

    def __init__(
        self,
        start: Cell,
        goal: Cell,
        moves: Callable[[Cell], Iterable[tuple[Cell, int]]],
        heuristic: Callable[[Cell], int],
        greedy: bool = False,
        to_metres: Callable[[int], float] = float,
    ) -> None:
        self.goal, self.moves, self.heuristic = goal, moves, heuristic
        self.greedy, self.to_metres = greedy, to_metres
        self.g: dict[Cell, int] = {}  # the cheapest known way to each discovered cell
        self.parent: dict[Cell, Cell | None] = {}  # the cell before it on that way
        self.frontier: set[Cell] = set()  # discovered, and waiting to be popped
        self.settled: set[Cell] = set()  # popped, and never looked at again
        # (f, h, y, x), so that the smallest f wins, then the smallest h, then the smallest id.
        self._queue: list[tuple[int, int, int, int]] = []
        self._discover(start, g=0, parent=None)

    def step(self) -> CellFigures | None:
        """Pop the best frontier cell and offer its neighbours a way. None when it is over."""
        if self.goal in self.settled or not self.frontier:
            return None
        cell = self._pop()
        if cell != self.goal:
            for neighbour, step_cost in self.moves(cell):
                g = self.g[cell] + step_cost
                if neighbour in self.settled:
                    continue
                if neighbour not in self.g or g < self.g[neighbour]:
                    self._discover(neighbour, g, parent=cell)
        return self.figures(cell)

    def _discover(self, cell: Cell, g: int, parent: Cell | None) -> None:
        self.g[cell], self.parent[cell] = g, parent
        self.frontier.add(cell)
        x, y = cell
        heapq.heappush(self._queue, (self._f(cell), self.heuristic(cell), y, x))

    def _pop(self) -> Cell:
        while True:
            _, _, y, x = heapq.heappop(self._queue)
            # A cell that was offered a cheaper way has left a stale entry behind.
            if (x, y) in self.frontier:
                self.frontier.remove((x, y))
                self.settled.add((x, y))
                return x, y

    def _f(self, cell: Cell) -> int:
        return self.heuristic(cell) + (0 if self.greedy else self.g[cell])

    def __iter__(self) -> Iterator[CellFigures]:
        return iter(self.step, None)

    @property
    def pops(self) -> int:
        return len(self.settled)

    def route(self) -> list[Cell]:
        """The cells from start to goal, or [] if the goal has not been popped."""
        backwards = []
        cell = self.goal if self.goal in self.settled else None
        while cell is not None:
            backwards.append(cell)
            cell = self.parent[cell]
        return backwards[::-1]

    def figures(self, cell: Cell) -> CellFigures:
        h = self.to_metres(self.heuristic(cell))
        if cell not in self.g:
            return CellFigures(cell, None, h, None, None)
        g, f = self.to_metres(self.g[cell]), self.to_metres(self._f(cell))
        return CellFigures(cell, g, h, f, self.parent[cell])
