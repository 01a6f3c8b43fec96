"""What a wave did, in order. Its g is the potential, in NavFn's own units."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...grid.grid_map import Cell
from ...search.order import Order
from ...search.trace import NEVER, CellFigures, Ids, Relaxations, Trace
from .descent import Descent
from .space import UNREACHED, Potentials, WaveSpace


class WaveLog(NamedTuple):
    """An entry for each time that a cell was listed: in the order of the updates, then the rest."""

    ids: NDArray[Any]
    listed_at: NDArray[Any]
    updated_at: NDArray[Any]
    """Both count steps. This one is NEVER for a cell that still waits."""
    potentials: NDArray[Any]
    """After the update."""


class WaveTrace(Trace[Cell]):
    """An update counts as an expansion, and the three lists are the frontier. No cell has a parent.

    A cell has a potential only once it has been updated, so most cells in the frontier have none.
    """

    space: WaveSpace

    def __init__(self, log: WaveLog, space: WaveSpace, goal: Cell, descent: Descent | None) -> None:
        self.goal, self.descent = goal, descent
        order = np.argsort(log.listed_at, kind="stable")
        ids, listed_at, updated_at = (each[order].astype(np.int32) for each in log[:3])
        self._turns, self._potentials = order, log.potentials.astype(np.float32)
        columns = ids, log.potentials[order], np.full_like(ids, -1), listed_at, updated_at
        offers = Relaxations(*columns, updated_at != NEVER)
        super().__init__(offers, space.numbering(), lambda *_: (0.0, 0.0), space, Order.OLDEST)
        self.highest = float(self._potentials[: self.pops].max(initial=0))
        """The highest potential that any cell ever has."""

    def potential(self, step: int) -> Potentials:
        """After `step` updates. It is UNREACHED where the wave has not been."""
        potential, step = (
            np.full(self.space.costs.shape, UNREACHED, np.float32),
            self._checked(step),
        )
        potential.ravel()[self._expanded[:step]] = self._potentials[:step]  # the last one stays
        return potential

    def frontier_ids(self, step: int) -> Ids:
        return np.unique(super().frontier_ids(step))

    def figures(self, state: Cell, step: int) -> CellFigures:
        updates = np.flatnonzero(self._expanded[:step] == self._numbering.id_of(state))
        potential = float(self._potentials[updates[-1]]) if len(updates) else None
        return CellFigures(state, potential, self.space.heuristic(state, self.goal), None, None)

    def discovered(self, step: int, among: Any = None) -> list[CellFigures]:
        potential = self.potential(step).ravel()
        ids = np.flatnonzero(potential < UNREACHED)
        ids = ids if among is None else ids[np.isin(ids, among)]
        return [
            CellFigures(cell, g, self.space.heuristic(cell, self.goal), None, None)
            for cell, g in zip(
                map(self._numbering.state_of, ids.tolist()), potential[ids].tolist(), strict=True
            )
        ]

    def queue(self, step: int, count: int) -> list[CellFigures]:
        waiting = self._waiting(step)
        first = waiting[np.argsort(self._turns[waiting])[:count]]
        return [self.figures(self._state(entry), step) for entry in first]
