"""The search of `best_first.py` on a grid, pop for pop. Compiled by Cython.

It is also the searches of `variants.py`. Given jump points, it is jump point search: the same
loop, with moves that run on in a line.
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import log, sqrt

from ....search.checks import checked_cost

if cython.compiled:
    from cython.cimports import kernel_layout as layout
    from cython.cimports.astar_grid_planner.spaces.grid.kernels.jump_kernel import JumpPoints
    from cython.cimports.astar_grid_planner.spaces.grid.kernels.log_kernel import Log
    from cython.cimports.astar_grid_planner.spaces.grid.kernels.tables_kernel import GridTables
    from cython.cimports.astar_grid_planner.spaces.kernels.heap_kernel import Heap
else:
    from ...kernels import layout
    from ...kernels.heap_kernel import Heap
    from .jump_kernel import JumpPoints
    from .log_kernel import Log
    from .tables_kernel import GridTables

OWN_SLICE_POPS = 64
"""A user's heuristic may be slow, so its search comes back this often to notice a cancel."""
EXACT_UNITS = cython.declare(cython.double, 2.0**52)


@cython.final
@cython.cclass
class OrderedSearch:
    """The working memory for one search at a time, on maps of one size."""

    grid: GridTables
    jump_points: JumpPoints
    queue: Heap
    log = cython.declare(Log, visibility="readonly")
    heuristic: cython.int
    h_weight: cython.double
    g_weight: cython.int
    arrival_weight: cython.int
    relaxes: cython.int
    own_heuristic: object
    """A user's function of a cell that gives metres, or None."""
    resolution: cython.double
    queued: cython.int
    """The entries of the log below this have joined the queue."""
    goal: cython.int
    goal_x: cython.int
    goal_y: cython.int
    outcome: cython.int

    def __init__(self, cell_count: int) -> None:
        self.queue, self.log, self.outcome = Heap(), Log(cell_count), layout.EXHAUSTED

    @property
    def pops(self) -> int:
        return self.log.pops

    def begin(
        self,
        grid: GridTables,
        start: cython.int,
        goal: cython.int,
        heuristic: cython.int,
        h_weight: cython.double,
        g_weight: cython.int,
        jump_points: object = None,
        arrival_weight: cython.int = 0,
        relaxes: cython.int = layout.IF_CHEAPER_AND_WAITING,
    ) -> None:
        """Start a search that pops by the weighted sum of g, h and the order of arrival."""
        self.jump_points = jump_points
        if grid.cell_count != len(self.log.newest):
            raise ValueError("this working memory is for a map of another size")
        if jump_points is not None and self.jump_points.grid is not grid:
            raise ValueError("these jump points are for another map")
        grid.check_cell(start)
        grid.check_cell(goal)
        self.grid, self.outcome = grid, layout.RUNNING
        self.heuristic, self.h_weight, self.g_weight = heuristic, h_weight, g_weight
        self.goal, self.goal_x, self.goal_y = goal, goal % grid.width, goal // grid.width
        self.arrival_weight, self.relaxes, self.own_heuristic = arrival_weight, relaxes, None
        self.log.begin()
        self.queue.size = self.queued = 0
        self.log.offer(start, 0, layout.NO_ENTRY)

    def estimate_with(self, own_heuristic: object, resolution: cython.double) -> None:
        """For the search that has just begun. The function is given a cell and the goal."""
        self.own_heuristic, self.resolution = own_heuristic, resolution

    def advance(self, max_pops: cython.int) -> int:
        """Search on for at most `max_pops` pops, without the GIL unless a user's code needs it."""
        self.log.make_room(layout.DIRECTION_COUNT)
        self.queue.make_room(2 * layout.DIRECTION_COUNT)
        if self.own_heuristic is None:
            pop_limit: cython.int = self.log.pops + max_pops
            with cython.nogil:
                while self._may_go_on(pop_limit):
                    self._queue_offers()
                    self.outcome = self._expand()
        else:
            pop_limit = self.log.pops + min(max_pops, OWN_SLICE_POPS)
            goal = self.goal_x, self.goal_y
            while self._may_go_on(pop_limit):
                self._queue_offers_by_own_heuristic(self.own_heuristic, goal)
                self.outcome = self._expand()
        return self.outcome

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _may_go_on(self, pop_limit: cython.int) -> cython.bint:
        return (
            self.outcome == layout.RUNNING
            and self.log.pops < pop_limit
            and self.log.size + layout.DIRECTION_COUNT <= self.log.capacity
            and self.queue.size + layout.DIRECTION_COUNT <= self.queue.capacity
        )

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _expand(self) -> cython.int:
        """Take the next entry from the queue, and log the offers that its cell makes."""
        if self.queue.size == 0:
            return layout.EXHAUSTED
        name: cython.longlong = self.queue.pop()
        entry: cython.int = name & layout.ENTRY_MASK
        if self.log.links[entry, layout.LINK_END] != layout.WAITING:
            return layout.RUNNING  # a better way to its cell has been offered since
        cell: cython.int = name >> layout.NAME_SHIFT
        self.log.pop(cell)
        if cell == self.goal:
            return layout.FOUND
        jumps: cython.bint = self.jump_points is not None
        arrival: cython.int = self._arrival(entry) if jumps else layout.FROM_NOWHERE
        pattern: cython.int = self.grid.surroundings[cell] & layout.OPEN_MASK
        moves: cython.uint = self.grid.moves[pattern << layout.ARRIVAL_BITS | arrival]
        if self.arrival_weight:
            moves = _reversed(moves)
        while moves:
            direction: cython.int = moves & layout.DIRECTION_MASK
            moves >>= layout.MOVE_BITS
            length: cython.int = self.jump_points.jump(cell, direction, self.goal) if jumps else 1
            if length:
                target: cython.int = cell + length * self.grid.offsets[direction]
                kind: cython.int = direction * layout.COST_COUNT + self.grid.costs[target]
                g: cython.longlong = self.log.g[entry] + length * self.grid.steps[kind]
                if self._takes(target, g):
                    self.log.offer(target, g, entry)
        return layout.RUNNING

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _takes(self, cell: cython.int, g: cython.longlong) -> cython.bint:
        known: cython.int = self.log.newest[cell] - self.log.base
        if known < 0 or self.relaxes == layout.NEVER_AGAIN:
            return known < 0
        if g >= self.log.g[known] and self.relaxes != layout.IF_WAITING:
            return False
        is_waiting: cython.bint = self.log.links[known, layout.LINK_END] == layout.WAITING
        return is_waiting or self.relaxes == layout.IF_CHEAPER

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _queue_offers(self) -> cython.void:
        while self.queued < self.log.size:
            entry: cython.int = self.queued
            h: cython.longlong = self._estimate(self.log.links[entry, layout.LINK_CELL])
            self._queue(self.g_weight * self.log.g[entry] + h + self.arrival_weight * entry, h)

    @cython.cfunc
    def _queue_offers_by_own_heuristic(self, own_heuristic: Any, goal: tuple) -> cython.void:
        """h is rounded as in `OwnHeuristicSpace`."""
        while self.queued < self.log.size:
            cell_id: cython.int = self.log.links[self.queued, layout.LINK_CELL]
            cell: object = (cell_id % self.grid.width, cell_id // self.grid.width)
            given = own_heuristic(cell, goal)
            if type(given) is not float or not given >= 0:
                given = checked_cost(given, "the heuristic of {}", cell)
            h: cython.double = given
            h = self.h_weight * h / self.resolution * self.grid.straight if self.h_weight else 0
            if h < EXACT_UNITS:
                h = round(h)
            self._queue(_key(self.g_weight * self.log.g[self.queued] + h), _key(h))

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _queue(self, f: cython.longlong, h: cython.longlong) -> cython.void:
        """Queue the next entry of the log."""
        cell: cython.longlong = self.log.links[self.queued, layout.LINK_CELL]
        self.queue.push(f, h, cell << layout.NAME_SHIFT | self.queued)
        self.queued += 1

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _estimate(self, cell: cython.int) -> cython.longlong:
        dx: cython.longlong = abs(cell % self.grid.width - self.goal_x)
        dy: cython.longlong = abs(cell // self.grid.width - self.goal_y)
        h: cython.longlong = 0
        if self.heuristic == layout.MANHATTAN:
            h = self.grid.straight * (dx + dy)
        elif self.heuristic == layout.OCTILE:
            h = self.grid.straight * (max(dx, dy) - min(dx, dy)) + self.grid.diagonal * min(dx, dy)
        elif self.heuristic == layout.EUCLIDEAN:
            # Rounded as `units.py` explains.
            h = cython.cast(cython.longlong, self.grid.straight * sqrt(dx * dx + dy * dy) + 0.999)
        elif self.heuristic == layout.CHEBYSHEV:
            h = self.grid.straight * max(dx, dy)
        return cython.cast(cython.longlong, h * self.h_weight + 0.5)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _arrival(self, entry: cython.int) -> cython.int:
        parent: cython.int = self.log.links[entry, layout.LINK_PARENT]
        if parent == layout.NO_ENTRY:
            return layout.FROM_NOWHERE
        cell: cython.int = self.log.links[entry, layout.LINK_CELL]
        before: cython.int = self.log.links[parent, layout.LINK_CELL]
        dx: cython.int = cell % self.grid.width - before % self.grid.width
        dy: cython.int = cell // self.grid.width - before // self.grid.width
        if dy == 0:
            return layout.EAST if dx > 0 else layout.WEST
        if dx == 0:
            return layout.NORTH if dy > 0 else layout.SOUTH
        if dy > 0:
            return layout.NORTH_EAST if dx > 0 else layout.NORTH_WEST
        return layout.SOUTH_EAST if dx > 0 else layout.SOUTH_WEST

    def route(self) -> tuple:
        """The centres of the path's cells in cell coordinates, its diagonals, and its cost."""
        last: cython.int = self.log.newest[self.goal] - self.log.base
        if self.outcome != layout.FOUND or last < 0:
            raise ValueError("the search holds no path")
        count: cython.int = 1
        diagonals: cython.int = 0
        cost: cython.longlong = 0
        entry: cython.int = last
        while self.log.links[entry, layout.LINK_PARENT] != layout.NO_ENTRY:
            parent: cython.int = self.log.links[entry, layout.LINK_PARENT]
            direction: cython.int = self._arrival(entry)
            way: cython.int = (
                self.log.links[entry, layout.LINK_CELL] - self.log.links[parent, layout.LINK_CELL]
            )
            count += way // self.grid.offsets[direction]
            if direction >= layout.STRAIGHT_COUNT:
                diagonals += way // self.grid.offsets[direction]
            cost += self.log.g[entry] - self.log.g[parent]
            entry = self._newest(parent)
        centres = np.empty((count, 2))
        view: cython.double[:, ::1] = centres
        cell: cython.int = self.goal
        index: cython.int
        entry = last
        for index in range(count - 1, -1, -1):
            view[index, 0] = cell % self.grid.width + 0.5
            view[index, 1] = cell // self.grid.width + 0.5
            if index:
                cell -= self.grid.offsets[self._arrival(entry)]
                parent = self.log.links[entry, layout.LINK_PARENT]
                if cell == self.log.links[parent, layout.LINK_CELL]:
                    entry = self._newest(parent)
        return centres, diagonals, cost

    @cython.cfunc
    def _newest(self, entry: cython.int) -> cython.int:
        """The same entry, unless its cell has been reopened with a cheaper path."""
        return self.log.newest[self.log.links[entry, layout.LINK_CELL]] - self.log.base


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _reversed(moves: cython.uint) -> cython.uint:
    """A move list begins with the highest direction, and the readable search with the lowest."""
    backwards: cython.uint = 0
    while moves:
        backwards = backwards << layout.MOVE_BITS | moves & (layout.IS_MOVE | layout.DIRECTION_MASK)
        moves >>= layout.MOVE_BITS
    return backwards


@cython.cfunc
@cython.inline
def _key(units: cython.double) -> cython.longlong:
    """A whole number in the same order. Huge values are squeezed, so that even inf has one."""
    if units > EXACT_UNITS:
        units = EXACT_UNITS * (1 + log(min(units, 1e300) / EXACT_UNITS))
    return cython.cast(cython.longlong, units)
