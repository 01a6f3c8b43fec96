"""Run the compiled searches on a grid, and turn what they leave into metres and traces."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import partial
from threading import Event
from typing import Any

from ...geometry.polyline import segment_lengths
from ...geometry.poses import Floats
from ...grid.grid_map import Cell
from ...search.order import Order
from ...search.outcome import Outcome
from ...search.trace import Rank, Relaxations, Trace
from ..kernels import layout
from ..kernels.running import relaxations, run_to_end
from .any_angle import AnyAngleSpace, places_by_pattern
from .kernels.bound_kernel import Bound
from .kernels.bucket_kernel import BucketSearch
from .kernels.ordered_kernel import OrderedSearch
from .kernels.theta_kernel import ThetaSearch
from .own_rules import OwnHeuristicSpace
from .space import GridSpace

LONG_SEARCH_POPS = 60_000
CELLS_FOR_A_POP = 32
"""A search asks the coarse map once it has run for about twice as long as that takes."""
LARGE_MAP_CELLS = 10 * LONG_SEARCH_POPS
"""On a smaller map, few searches are long."""


class GridKernel(ABC):
    """One compiled search, with the choices that make it a certain algorithm."""

    order = Order.SMALLEST_F

    def fits(self, space: object) -> bool:
        return type(space) is GridSpace  # a subclass may have changed the steps

    def prepare(self, space: GridSpace) -> None:
        """Make the space's tables now, so that no query has to wait for them."""
        _ = space.tables

    @abstractmethod
    def begin(self, space: GridSpace, start_id: int, goal_id: int, logs: bool) -> Any:
        """Give working memory in which the search has begun."""

    def finish(
        self, search: Any, space: GridSpace, start: Cell, goal: Cell, cancel: Event | None
    ) -> int:
        return run_to_end(search, cancel)

    def path(self, search: Any, space: GridSpace) -> tuple[Floats, float, int]:
        """The points that were found, in metres, with their length and their cost in units."""
        centres, diagonals, cost = search.route()
        length_m = (len(centres) - 1 + diagonals * (math.sqrt(2) - 1)) * space.grid.resolution
        return space.grid.to_metres(centres), length_m, cost

    def offers(self, search: Any, space: GridSpace) -> Relaxations:
        g, links = search.log.take()
        ids, parents, ends = links.T[[layout.LINK_CELL, layout.LINK_PARENT, layout.LINK_END]]
        return relaxations(ids, space.to_metres(g), parents, ends)

    def run(
        self, space: GridSpace, start: Cell, goal: Cell, rank: Rank | None, cancel: Event | None
    ) -> Outcome:
        """With a `rank`, which gives a cell's f and h, the outcome has a trace."""
        grid = space.grid
        search = self.begin(space, grid.id_of(start), grid.id_of(goal), rank is not None)
        ending = self.finish(search, space, start, goal, cancel)
        if ending == layout.FOUND:
            points, length_m, cost = self.path(search, space)
            outcome = Outcome(search.pops, points, length_m, space.to_metres(cost))
        else:
            outcome = Outcome(search.pops, was_cancelled=ending == layout.RUNNING)
        if rank is not None and not outcome.was_cancelled:
            outcome.trace = Trace(
                self.offers(search, space), space.numbering(), rank, space, self.order
            )
        space.idle_kernels[type(search)].append(search)
        return outcome


@dataclass(frozen=True)
class InOrder(GridKernel):
    """Expands in the documented order: by `g_weight * g + h`, or else by arrival."""

    g_weight: int = 1
    uses_heuristic: bool = True
    jumps: bool = False
    order: Order = Order.SMALLEST_F
    relaxes: int = layout.IF_CHEAPER

    def fits(self, space: object) -> bool:
        return super().fits(space) or (type(space) is OwnHeuristicSpace and not self.jumps)

    def prepare(self, space: GridSpace) -> None:
        _ = space.jump_points if self.jumps else space.tables

    def begin(self, space: GridSpace, start_id: int, goal_id: int, logs: bool) -> OrderedSearch:
        search: OrderedSearch = _borrow(space, OrderedSearch)
        code = space.estimate.kernel_code if self.uses_heuristic else layout.ZERO
        jump_points = space.jump_points if self.jumps else None
        never_reopens = self.relaxes == layout.IF_CHEAPER and not space.reopens
        relaxes = layout.IF_CHEAPER_AND_WAITING if never_reopens else self.relaxes
        arrival_weight = {Order.OLDEST: 1, Order.NEWEST: -1}.get(self.order, 0)
        rules = code, space.h_weight, self.g_weight, jump_points, arrival_weight, relaxes
        search.begin(space.tables, start_id, goal_id, *rules)
        if self.uses_heuristic and callable(space.rule.heuristic):
            search.estimate_with(space.rule.heuristic, space.grid.resolution)
        return search


class Buckets(GridKernel):
    """A* in any order, with the tightest heuristic that the space has or can cheaply make."""

    def prepare(self, space: GridSpace) -> None:
        if space.tables.cell_count >= LARGE_MAP_CELLS:
            _, search = space.coarse_map, _borrow(space, BucketSearch)
            space.idle_kernels[BucketSearch].append(search)

    def begin(self, space: GridSpace, start_id: int, goal_id: int, logs: bool) -> BucketSearch:
        search: BucketSearch = _borrow(space, BucketSearch)
        search.begin(space.tables, start_id, goal_id, logs)
        return search

    def finish(
        self, search: BucketSearch, space: GridSpace, start: Cell, goal: Cell, cancel: Event | None
    ) -> int:
        marks, known, grid = space.landmarks, space.goal_distances, space.grid
        bound = partial(Bound, grid.data.shape, grid.id_of(goal))
        guide = known and known.guide_to(goal)
        if marks is not None:
            search.follow(bound(marks.distances.data, marks.quantum, guide))
            return run_to_end(search, cancel)
        if guide is not None:
            search.follow(bound(None, 0, guide))
        long_pops = max(LONG_SEARCH_POPS, grid.data.size // CELLS_FOR_A_POP)
        if (ending := run_to_end(search, cancel, long_pops)) != layout.RUNNING:
            return ending
        if search.pops >= long_pops:
            search.follow(bound(None, 0, space.coarse_map.guide(start, goal)))
        return run_to_end(search, cancel)


class AnyAngle(GridKernel):
    """Theta*."""

    def prepare(self, space: GridSpace) -> None:
        _ = space.tables, space.leaps

    def begin(self, space: GridSpace, start_id: int, goal_id: int, logs: bool) -> ThetaSearch:
        search: ThetaSearch = _borrow(space, ThetaSearch)
        lines = AnyAngleSpace(space, *map(space.grid.cell_of, (start_id, goal_id)))
        sight = lines.pricer, lines.clearance, places_by_pattern(lines.has_body)
        search.begin(space.tables, start_id, goal_id, space.rule.weight, *sight)
        return search

    def path(self, search: ThetaSearch, space: GridSpace) -> tuple[Floats, float, int]:
        waypoints, cost = search.route()
        points = space.grid.to_metres(waypoints)
        return points, float(segment_lengths(points).sum()), cost

    def offers(self, search: ThetaSearch, space: GridSpace) -> Relaxations:
        parents = search.parents()
        return super().offers(search, space)._replace(parents=parents)


def _borrow(space: GridSpace, kind: type) -> Any:
    """Working memory that no other thread is using."""
    try:
        return space.idle_kernels.setdefault(kind, []).pop()
    except IndexError:
        return kind(space.grid.data.size)
