"""The trace of a vehicle's search: a tree of arcs, which can be looked at after any step."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from ...geometry.polyline import no_points
from ...geometry.poses import Floats
from ...search.space import Numbering
from ...search.trace import Ids, Relaxations, Trace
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

    space: VehicleSpace

    def __init__(
        self,
        offers: Relaxations,
        states: Floats,
        space: VehicleSpace,
        rank: Callable[[VehicleState, float], tuple[float, float]],
    ) -> None:
        super().__init__(offers, StateRows(states), rank, space)
        self._states = states

    @cached_property
    def poses(self) -> Floats:
        """The goal's row has no yaw of its own, and no arc leads to it."""
        grid, headings = self.space.grid, self._states[:, 2].astype(int)
        yaws = np.take(self.space.yaws, headings, mode="clip") + grid.origin[2]
        return np.column_stack((grid.to_metres(self._states[:, :2]), yaws))

    def with_ancestors(self, ids: Any, tips: Any) -> Ids:
        """These ids, and all that lead to them or to the tips."""
        is_chosen, last = np.zeros(len(self._states), dtype=np.bool_), np.append(ids, tips)
        while len(last := self._offers.parents[last[last > 0]]):
            last = np.unique(last[~is_chosen[last]])
            is_chosen[last] = True
        return np.union1d(ids, np.flatnonzero(is_chosen))

    def arcs(self, ids: Any) -> Floats:
        """The moves that led to these states, N x ARC_POINTS x 2, in metres. Meant for drawing."""
        ids = ids[(ids > 0) & (self._states[ids, 2] != AT_GOAL)]
        ends = self.poses[self._offers.parents[ids]], self.poses[ids]
        before, after = (np.column_stack((np.cos(end[:, 2]), np.sin(end[:, 2]))) for end in ends)
        first, last = (end[:, :2] for end in ends)
        # A Bezier curve along both headings. Backwards, the pull is negative.
        pull = ((last - first) * (before + after)).sum(axis=1, keepdims=True) / 5.6
        handles = np.stack((first, first + pull * before, last - pull * after, last), axis=1)
        t = np.linspace(0, 1, ARC_POINTS)[:, None]
        return np.hstack(((1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3)) @ handles

    @cached_property
    def analytic_expansion(self) -> Floats:
        """From the last state of the tree to the goal. Empty if the goal was not expanded."""
        if self.current(self.pops) != self.space.goal:
            return no_points()
        last = self._state(int(self._offers.parents[self._expanded[-1]]))
        _, segments = self.space.vehicle.analytic_expansion(self.space.in_cells(last), last.gear)
        return self.space.points_of(last, segments)

    def furthest(self) -> VehicleState:
        """The expanded state from which a disc has the least way to go."""
        ids, space = self._expanded, self.space
        states = map(self._numbering.state_of, ids[:: len(ids) // 5000 + 1].tolist())
        way = space.vehicle.distances.cost
        return min(states, key=lambda state: way(*space.clearance.middle(space.in_cells(state))))
