"""The search of `best_first.py` on a grid, pop for pop. Compiled by Cython.

Given jump points, it is jump point search: the same loop, with moves that run on in a line.
"""

import cython
import numpy as np
from cython.cimports.libc.math import sqrt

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
    ) -> None:
        """Start a search that pops by `g_weight * g + h_weight * heuristic`."""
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
        self.log.begin()
        self.queue.size = 0
        self._offer(start, 0, layout.NO_ENTRY)

    def advance(self, max_pops: cython.int) -> int:
        """Search on without the GIL, for at most `max_pops` pops."""
        if self.outcome == layout.RUNNING:
            self.log.make_room(layout.DIRECTION_COUNT)
            self.queue.make_room(layout.DIRECTION_COUNT)
            with cython.nogil:
                self.outcome = self._run(self.log.pops + max_pops)
        return self.outcome

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _run(self, pop_limit: cython.int) -> cython.int:
        jumps: cython.bint = self.jump_points is not None
        while (
            self.log.pops < pop_limit
            and self.log.size + layout.DIRECTION_COUNT <= self.log.capacity
            and self.queue.size + layout.DIRECTION_COUNT <= self.queue.capacity
        ):
            if self.queue.size == 0:
                return layout.EXHAUSTED
            name: cython.longlong = self.queue.pop()
            entry: cython.int = name & layout.ENTRY_MASK
            if self.log.links[entry, layout.LINK_END] != layout.WAITING:
                continue  # a better way to its cell has been offered since
            cell: cython.int = name >> layout.NAME_SHIFT
            self.log.pop(cell)
            if cell == self.goal:
                return layout.FOUND
            arrival: cython.int = self._arrival(entry) if jumps else layout.FROM_NOWHERE
            pattern: cython.int = self.grid.surroundings[cell] & layout.OPEN_MASK
            moves: cython.uint = self.grid.moves[pattern << layout.ARRIVAL_BITS | arrival]
            while moves:
                direction: cython.int = moves & layout.DIRECTION_MASK
                moves >>= layout.MOVE_BITS
                length: cython.int = (
                    self.jump_points.jump(cell, direction, self.goal) if jumps else 1
                )
                if length:
                    target: cython.int = cell + length * self.grid.offsets[direction]
                    kind: cython.int = direction * layout.COST_COUNT + self.grid.costs[target]
                    self._offer(target, self.log.g[entry] + length * self.grid.steps[kind], entry)
        return layout.RUNNING

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _offer(self, cell: cython.int, g: cython.longlong, parent: cython.int) -> cython.void:
        known: cython.int = self.log.newest[cell] - self.log.base
        if known >= 0 and (
            g >= self.log.g[known] or self.log.links[known, layout.LINK_END] != layout.WAITING
        ):
            return
        name: cython.longlong = cython.cast(cython.longlong, cell) << layout.NAME_SHIFT
        h: cython.longlong = self._estimate(cell)
        self.queue.push(self.g_weight * g + h, h, name | self.log.offer(cell, g, parent))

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
        entry: cython.int = last
        parent: cython.int = self.log.links[entry, layout.LINK_PARENT]
        while parent != layout.NO_ENTRY:
            direction: cython.int = self._arrival(entry)
            way: cython.int = (
                self.log.links[entry, layout.LINK_CELL] - self.log.links[parent, layout.LINK_CELL]
            )
            count += way // self.grid.offsets[direction]
            if direction >= layout.STRAIGHT_COUNT:
                diagonals += way // self.grid.offsets[direction]
            entry, parent = parent, self.log.links[parent, layout.LINK_PARENT]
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
                entry = parent if cell == self.log.links[parent, layout.LINK_CELL] else entry
        return centres, diagonals, self.log.g[last]
