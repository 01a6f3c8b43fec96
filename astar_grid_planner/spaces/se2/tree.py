"""The trace of a vehicle's search: a tree of arcs, which can be looked at after any step."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from ...geometry.polyline import no_points
from ...geometry.poses import Floats
from ...grid.grid_map import Cell
from ...search.space import Numbering
from ...search.trace import CellFigures, Ids, Relaxations, Trace
from ..kernels.layout import AT_GOAL
from .space import VehicleSpace, VehicleState

ARC_POINTS = 5


class StateRows(Numbering[VehicleState]):
    def __init__(self, rows: Floats) -> None:
        self._rows = rows

    def id_of(self, state: VehicleState) -> int:
        return int(np.flatnonzero((self._rows == state).all(axis=1)).max(initial=-1))

    def state_of(self, state_id: int) -> VehicleState:
        x, y, heading, gear = self._rows[state_id].tolist()
        return VehicleState(x, y, int(heading), int(gear))


class Tree(Trace[VehicleState]):
    """Each offer has an id of its own, which is its row of `states`."""

    def __init__(
        self,
        offers: Relaxations,
        states: Floats,
        space: VehicleSpace,
        rank: Callable[[VehicleState, float], tuple[float, float]],
    ) -> None:
        super().__init__(offers, StateRows(states), rank)
        self.space, self._states = space, states

    def settled_ids(self, step: int) -> Ids:
        return self._expanded[: self._checked(step)]

    def ancestors(self, ids: Ids) -> Ids:
        is_ancestor = np.zeros(len(self._states), dtype=np.bool_)
        while len(ids := self._offers.parents[ids[ids > 0]]):
            ids = np.unique(ids[~is_ancestor[ids]])
            is_ancestor[ids] = True
        return np.flatnonzero(is_ancestor).astype(np.int32)

    def arcs(self, ids: Ids) -> Floats:
        """The moves that led to these states, N x ARC_POINTS x 2, in metres. Meant for drawing."""
        ids = ids[(ids > 0) & (self._states[ids, 2] != AT_GOAL)]
        ends = self._states[self._offers.parents[ids]], self._states[ids]
        yaws = [np.array(self.space.yaws)[each[:, 2].astype(int)] for each in ends]
        before, after = (np.column_stack((np.cos(yaw), np.sin(yaw))) for yaw in yaws)
        first, last = (each[:, :2] for each in ends)
        # A Bezier curve along both headings. Backwards, the pull is negative.
        pull = ((last - first) * (before + after)).sum(axis=1, keepdims=True) / 5.6
        handles = np.stack((first, first + pull * before, last - pull * after, last), axis=1)
        t = np.linspace(0, 1, ARC_POINTS)[:, None]
        blend = np.hstack(((1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3))
        return self.space.grid.to_metres(blend @ handles)

    @cached_property
    def analytic_expansion(self) -> Floats:
        """From the last state of the tree to the goal. Empty if the goal was not expanded."""
        if self.current(self.pops) != self.space.goal:
            return no_points()
        last = self._state(int(self._offers.parents[self._expanded[-1]]))
        _, segments = self.space.vehicle.analytic_expansion(self.space.in_cells(last), last.gear)
        return self.space.points_of(last, segments)

    def cheapest_near(self, cell: Cell, step: int) -> CellFigures | None:
        """Of the states that were discovered in this cell, or else within half a bin of it."""
        gaps = np.abs(self._states[: self._made_by(step), :2] - np.add(cell, 0.5)).max(axis=1)
        for reach in (0.5, self.space.clearance.bin_side / 2):
            if len(near := np.flatnonzero(gaps <= reach)):
                return self._figures(int(near[self._offers.g[near].argmin()]))
        return None

    def furthest(self) -> VehicleState:
        """The expanded state from which a disc has the least way to go."""
        ids, space = self._expanded, self.space
        states = map(self._numbering.state_of, ids[:: len(ids) // 5000 + 1].tolist())
        way = space.vehicle.distances.cost
        return min(states, key=lambda state: way(*space.clearance.middle(space.in_cells(state))))
