"""NavFn's wave, made to pause after each update. `kernels/wave_kernel.py` does the same, faster.

It has no priority queue. It sweeps through one list of cells, and meanwhile fills two others:
`next` with the neighbours of cells that are below a threshold, and `overflow` with the rest.
"""

from __future__ import annotations

from collections import deque

import numpy as np

from ...grid.grid_map import Cell
from ...search.stepper import Stepper
from ...search.trace import NEVER, CellFigures
from .descent import Descent, descend
from .space import (
    BLOCKED,
    HALF_DIAGONAL,
    LIST_LENGTH,
    NEIGHBOURS,
    STARTS_NEIGHBOURS,
    THRESHOLD_STEP,
    UNREACHED,
    WaveSpace,
)
from .trace import WaveLog, WaveTrace


def new_potential(across: float, along: float, cost: float) -> float:
    """From the lower of a cell's horizontal neighbours, and the lower of its vertical ones.

    If they differ by less than the cell's cost, the wave comes in at a slant between them.

    >>> new_potential(100, UNREACHED, 50), round(new_potential(50, 50, 50), 1)
    (150, 85.2)
    """
    lower, slant = min(across, along), abs(across - along) / cost
    if slant >= 1:
        return lower + cost
    return lower + cost * (-0.2301 * slant * slant + 0.5307 * slant + 0.7040)


class Wave(Stepper[Cell]):
    """The first step gives the start the potential 0. Each later one updates one cell."""

    space: WaveSpace

    def __init__(self, space: WaveSpace, start: Cell, goal: Cell) -> None:
        self.space, self.start, self.goal, self.heuristic = space, start, goal, None
        self.potential = np.full(space.costs.shape, UNREACHED, dtype=np.float32)
        """`[y, x]`."""
        self.threshold = BLOCKED + space.heuristic(start, goal)
        self.current: deque[Cell] = deque([start])
        self.next: list[Cell] = []
        self.overflow: list[Cell] = []
        self.pops = self.sweeps = 0
        self._listed_at: dict[Cell, int] = {}  # the step that listed each cell for a later sweep
        self._sweep_listed_at = {start: 0}  # the same for the cells of this sweep
        self._rows: list[tuple[int, int, int, float]] = []

    @classmethod
    def over(cls, space: WaveSpace, start: Cell, goal: Cell) -> Wave:  # type: ignore[override]
        return cls(space, start, goal)

    def step(self) -> CellFigures | None:
        if self.is_over:
            return None
        cell = self.current.popleft()
        self.pops += 1
        if cell == self.start:
            self._begin()
        else:
            self._update(cell)
        potential, cell_id = self._at(cell), self.space.grid.id_of(cell)
        self._rows.append((cell_id, self._sweep_listed_at[cell], self.pops, potential))
        if not self.current:
            self._end_sweep()
        return CellFigures(cell, potential, self.space.heuristic(cell, self.goal), None, None)

    def _begin(self) -> None:
        x, y = self.start
        self.potential[y, x] = 0
        for dx, dy in STARTS_NEIGHBOURS:
            self._add(self.next, (x + dx, y + dy))

    def _update(self, cell: Cell) -> None:
        around = [(cell[0] + dx, cell[1] + dy) for dx, dy in NEIGHBOURS]
        left, right, below, above = map(self._at, around)
        new = new_potential(min(left, right), min(below, above), self.space.cost_of(cell))
        if np.float32(new) >= self._at(cell):
            return
        self.potential[cell[::-1]] = new
        ranked = self._at(cell) + self.space.heuristic(cell, self.goal)
        chosen = self.next if ranked < self.threshold else self.overflow
        for neighbour in around:
            if self._at(neighbour) > ranked + HALF_DIAGONAL * self.space.cost_of(neighbour):
                self._add(chosen, neighbour)

    def _add(self, cells: list[Cell], cell: Cell) -> None:
        is_open = self.space.cost_of(cell) < BLOCKED
        if is_open and cell not in self._listed_at and len(cells) < LIST_LENGTH:
            cells.append(cell)
            self._listed_at[cell] = self.pops

    def _end_sweep(self) -> None:
        """The wave ends as soon as the goal has any potential, though that might still fall."""
        if self.pops > 1:
            self.sweeps += 1
            if self.has_reached_goal or self.sweeps == self.space.most_sweeps:
                return
        if not self.next:
            self.next, self.overflow = self.overflow, []
            self.threshold += THRESHOLD_STEP
        self.current, self.next = deque(self.next), []
        self._sweep_listed_at = {cell: self._listed_at.pop(cell) for cell in self.current}

    def _at(self, cell: Cell) -> float:
        return float(self.potential.item(cell[::-1])) if self.space.has(cell) else UNREACHED

    @property
    def is_over(self) -> bool:
        return not self.current

    @property
    def has_reached_goal(self) -> bool:
        return self._at(self.goal) < UNREACHED

    @property
    def descent(self) -> Descent | None:
        """None until the wave is over and has reached the goal."""
        is_ready = self.is_over and self.has_reached_goal
        return descend(self.space, self.potential, self.start, self.goal) if is_ready else None

    def route(self) -> list[Cell]:
        """The cells that the descent passes, from the start."""
        if (descent := self.descent) is None or not descent.arrives:
            return []
        cells = np.floor(descent.points[::-1] + 0.5)
        return list(dict.fromkeys((int(x), int(y)) for x, y in cells))

    @property
    def cost(self) -> float | None:
        descent = self.descent
        return self.space.cost_m(descent.points) if descent and descent.arrives else None

    def trace(self) -> WaveTrace:
        waiting = [(cell, self._sweep_listed_at[cell]) for cell in self.current]
        waiting += [(cell, self._listed_at[cell]) for cell in (*self.next, *self.overflow)]
        rows = [(self.space.grid.id_of(cell), step, NEVER, UNREACHED) for cell, step in waiting]
        log = WaveLog(*map(np.array, zip(*self._rows, *rows, strict=True)))
        return WaveTrace(log, self.space, self.goal, self.descent)
