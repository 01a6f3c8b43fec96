"""Run a search over a vehicle's space, in its compiled form if it has one."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Protocol

import numpy as np

from ...geometry.poses import Floats
from ...geometry.segments import Segment, as_rows
from ...search.algorithms import Algorithm
from ...search.best_first import Search
from ...search.order import Order
from ...search.refusal import Refusal
from ..grid.compiled import InOrder
from ..kernels import layout
from ..kernels.running import relaxations
from .binned_search import BinnedSearch, with_bins
from .kernels.binned_kernel import BinnedKernel
from .primitives.primitive_set import PrimitiveTable
from .space import VehicleSpace, VehicleState
from .tree import Tree


def vehicle_refusal(algorithm: Algorithm) -> Refusal | str:
    """Why it cannot search a vehicle's space, or ""."""
    search = algorithm.search
    if search and issubclass(search, Search) and search.relax is Search.relax:
        return "" if search.order is Order.SMALLEST_F else _only(algorithm)
    return _only(algorithm)


def _only(algorithm: Algorithm) -> Refusal:
    reason = "runs only on a grid, and cannot plan for a vehicle"
    return Refusal(algorithm.name, reason, "use astar, dijkstra or greedy")


def readable_search(algorithm: Algorithm, space: VehicleSpace) -> BinnedSearch:
    search = with_bins(algorithm.search).over(space, space.start, space.goal)
    assert isinstance(search, BinnedSearch)
    return search


class SlicedSearch(Protocol):
    @property
    def pops(self) -> int: ...

    @property
    def goal_g(self) -> float | None:
        """The cost of the best path so far, in the search's own unit."""

    def advance(self, most_pops: int) -> int:
        """Expand some states, and give RUNNING, FOUND or EXHAUSTED."""

    def segments(self) -> Floats:
        """The segments of the best path so far."""

    def tree(self) -> Tree: ...


def begin_run(algorithm: Algorithm, space: VehicleSpace) -> SlicedSearch:
    if isinstance(algorithm.kernel, InOrder):
        return CompiledSearch(algorithm, algorithm.kernel, space)
    return ReadableSearch(algorithm, space)


class ReadableSearch:
    def __init__(self, algorithm: Algorithm, space: VehicleSpace) -> None:
        self._search, self._space = readable_search(algorithm, space), space

    @property
    def pops(self) -> int:
        return self._search.pops

    @property
    def goal_g(self) -> float | None:
        return self._search.g.get(self._space.goal)

    def advance(self, most_pops: int) -> int:
        for _ in range(most_pops):
            self._search.step()
        if not self._search.is_over:
            return layout.RUNNING
        return layout.FOUND if self._search.route() else layout.EXHAUSTED

    def segments(self) -> Floats:
        states, parent = [self._space.goal], self._search.parent
        while states[-1] in parent:
            states.append(parent[states[-1]])
        return segments_through(self._space, states[::-1])

    def tree(self) -> Tree:
        return self._search.trace()


def segments_through(space: VehicleSpace, states: Sequence[VehicleState]) -> Floats:
    segments: list[Segment] = []
    for state, following in pairwise(states):
        steps = (step for step in space.steps(state) if step[0] == following)
        segments += min(steps, key=lambda step: step[1])[2]
    return as_rows(segments)


class CompiledSearch:
    def __init__(self, algorithm: Algorithm, order: InOrder, space: VehicleSpace) -> None:
        self._algorithm, self._space, moves = algorithm, space, space.primitive_set
        self._table = moves.table.followed_by(PrimitiveTable.of(space.yaws[-1:], space.first_moves))
        bins = np.array(moves.bin_sides, dtype=np.float64), moves.sectors
        weights = order.g_weight, order.uses_heuristic
        self._kernel = BinnedKernel(space.vehicle, tuple(self._table), bins, *weights)
        self._kernel.begin(space.start.x, space.start.y)

    @property
    def pops(self) -> int:
        return int(self._kernel.pops)

    @property
    def goal_g(self) -> float | None:
        return self._kernel.goal_g()

    def advance(self, most_pops: int) -> int:
        return int(self._kernel.advance(most_pops))

    def segments(self) -> Floats:
        (places, states, _), rows, space = self._kernel.log(), self._kernel.route(), self._space
        moves = self._table.moves[states[rows[1:-1], layout.STATE_MOVE]].tolist()
        chosen = [segment for first, end, _ in moves for segment in range(first, end)]
        heading, gear = states[rows[-2], : layout.STATE_LEVEL].tolist()
        _, curve = space.vehicle.analytic_expansion((*places[rows[-2]], space.yaws[heading]), gear)
        return np.vstack((self._table.segments[chosen], as_rows(curve)))

    def tree(self) -> Tree:
        (places, states, g), space = self._kernel.log(), self._space
        parents, ends = states[:, layout.STATE_PARENT].copy(), states[:, layout.STATE_END]
        offers = relaxations(np.arange(len(g), dtype=np.int32), space.to_metres(g), parents, ends)
        rows = np.column_stack((places, states[:, : layout.STATE_LEVEL]))
        return Tree(offers, rows, space, readable_search(self._algorithm, space).rank)
