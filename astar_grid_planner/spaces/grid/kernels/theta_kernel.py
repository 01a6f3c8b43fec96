"""The search of `theta_star.py`, step for step. Compiled by Cython."""

import cython
import numpy as np
from cython.cimports.libc.math import sqrt

from ...kernels.layout import STRAIGHTER

if cython.compiled:
    from cython.cimports import kernel_layout as layout
    from cython.cimports.astar_grid_planner.spaces.grid.kernels.line_kernel import LinePricer
    from cython.cimports.astar_grid_planner.spaces.grid.kernels.log_kernel import Log
    from cython.cimports.astar_grid_planner.spaces.grid.kernels.tables_kernel import GridTables
    from cython.cimports.astar_grid_planner.spaces.kernels.heap_kernel import Heap
else:
    from ...kernels import layout
    from ...kernels.heap_kernel import Heap
    from .line_kernel import LinePricer
    from .log_kernel import Log
    from .tables_kernel import GridTables

SLACK = cython.declare(cython.double, STRAIGHTER)
STEPS_PER_EXPANSION = 100
"""Lines of sight make one expansion about as slow as this many of A*'s."""


@cython.final
@cython.cclass
class ThetaSearch:
    """The log links an entry to the one whose expansion made it. `line_from` has its parent."""

    grid: GridTables
    pricer: LinePricer
    queue: Heap
    log = cython.declare(Log, visibility="readonly")
    line_from: cython.int[::1]
    places: cython.double[:, ::1]
    clearance: cython.int
    h_weight: cython.double
    start: cython.int
    goal: cython.int
    outcome: cython.int

    def __init__(self, cell_count: int) -> None:
        self.queue, self.log, self.outcome = Heap(), Log(cell_count), layout.EXHAUSTED
        self.line_from = np.empty(self.log.capacity, dtype=np.int32).data

    @property
    def pops(self) -> int:
        return self.log.pops

    def begin(
        self,
        grid: GridTables,
        start: cython.int,
        goal: cython.int,
        h_weight: cython.double,
        pricer: LinePricer,
        clearance: cython.int,
        places: np.ndarray,
    ) -> None:
        """`places` gives a cell's waypoint for each pattern of open neighbours."""
        priced = pricer.costs.shape[0] * pricer.costs.shape[1], pricer.costs.shape[1]
        if grid.cell_count != len(self.log.newest) or priced != (grid.cell_count, grid.width):
            raise ValueError("the working memory or the pricer is for a map of another size")
        if places.shape != (layout.OPEN_MASK + 1, 2) or not ((places > 0) & (places < 1)).all():
            raise ValueError("each pattern needs a place inside its cell")
        grid.check_cell(start)
        grid.check_cell(goal)
        self.grid, self.pricer, self.clearance, self.places = grid, pricer, clearance, places.data
        self.start, self.goal, self.h_weight, self.outcome = start, goal, h_weight, layout.RUNNING
        self.log.begin()
        self.queue.size = 0
        self._offer(start, 0, layout.NO_ENTRY, layout.NO_ENTRY)

    def advance(self, max_pops: cython.int) -> int:
        """Search on without the GIL, for about as long as A* takes for `max_pops`."""
        if self.outcome == layout.RUNNING:
            self.log.make_room(layout.DIRECTION_COUNT)
            self.queue.make_room(layout.DIRECTION_COUNT)
            if len(self.line_from) < self.log.capacity:
                self.line_from = np.resize(np.asarray(self.line_from), self.log.capacity).data
            limit: cython.int = self.log.pops + max_pops // STEPS_PER_EXPANSION + 1
            with cython.nogil:
                self.outcome = self._run(limit)
        return self.outcome

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _run(self, pop_limit: cython.int) -> cython.int:
        room: cython.int = self.log.capacity - layout.DIRECTION_COUNT
        queue_room: cython.Py_ssize_t = self.queue.capacity - layout.DIRECTION_COUNT
        while self.log.pops < pop_limit and self.log.size <= room and self.queue.size <= queue_room:
            if self.queue.size == 0:
                return layout.EXHAUSTED
            entry: cython.int = self.queue.pop() & layout.ENTRY_MASK
            if self.log.links[entry, layout.LINK_END] == layout.WAITING:
                cell: cython.int = self.log.links[entry, layout.LINK_CELL]
                self.log.pop(cell)
                if cell == self.goal:
                    return layout.FOUND
                pattern: cython.int = self.grid.surroundings[cell] & layout.OPEN_MASK
                moves: cython.uint = self.grid.moves[
                    pattern << layout.ARRIVAL_BITS | layout.FROM_NOWHERE
                ]
                while moves:
                    self._relax(entry, cell + self.grid.offsets[moves & layout.DIRECTION_MASK])
                    moves >>= layout.MOVE_BITS
        return layout.RUNNING

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _relax(self, entry: cython.int, cell: cython.int) -> cython.void:
        known: cython.int = self.log.newest[cell] - self.log.base
        if known >= 0 and self.log.links[known, layout.LINK_END] != layout.WAITING:
            return
        parent: cython.int = entry
        g: cython.longlong = self._g_from(entry, cell, layout.ANYWHERE)
        before: cython.int = self.line_from[entry]
        if before != layout.NO_ENTRY:
            # Most neighbours have this very line already, and it need not be walked again.
            by_line: cython.longlong = (
                self.log.g[known]
                if known >= 0 and self.line_from[known] == before and self._is_by_sight(known)
                else self._g_from(before, cell, self.clearance)
            )
            if 0 <= by_line <= g * SLACK:
                parent, g = before, by_line
        if known < 0 or g < self.log.g[known]:
            self._offer(cell, g, entry, parent)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _is_by_sight(self, entry: cython.int) -> cython.bint:
        return self.line_from[entry] != self.log.links[entry, layout.LINK_PARENT]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _g_from(
        self, entry: cython.int, cell: cython.int, clearance: cython.int
    ) -> cython.longlong:
        """-1 if the line lacks the clearance."""
        first: cython.int = self.log.links[entry, layout.LINK_CELL]
        units: cython.longlong = self.pricer.price_units(
            self._x(first),
            self._y(first),
            self._x(cell),
            self._y(cell),
            clearance,
            self.grid.straight,
        )
        return units if units < 0 else self.log.g[entry] + units

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _offer(
        self, cell: cython.int, g: cython.longlong, expanded: cython.int, parent: cython.int
    ) -> cython.void:
        dx: cython.double = self._x(self.goal) - self._x(cell)
        dy: cython.double = self._y(self.goal) - self._y(cell)
        h: cython.longlong = cython.cast(
            cython.longlong, self.h_weight * self.grid.straight * sqrt(dx * dx + dy * dy)
        )
        entry: cython.int = self.log.offer(cell, g, expanded)
        self.line_from[entry] = parent
        self.queue.push(g + h, h, cython.cast(cython.longlong, cell) << layout.NAME_SHIFT | entry)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _x(self, cell: cython.int) -> cython.double:
        return cell % self.grid.width + self._place(cell, 0)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _y(self, cell: cython.int) -> cython.double:
        return cell // self.grid.width + self._place(cell, 1)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _place(self, cell: cython.int, axis: cython.int) -> cython.double:
        if cell == self.start or cell == self.goal:
            return 0.5
        return self.places[self.grid.surroundings[cell] & layout.OPEN_MASK, axis]

    def parents(self) -> np.ndarray:
        """For each entry of the log."""
        return np.array(self.line_from[: self.log.size])

    def route(self) -> tuple:
        """The waypoints in cell coordinates, and their cost."""
        entry: cython.int = self.log.newest[self.goal] - self.log.base
        if self.outcome != layout.FOUND or entry < 0:
            raise ValueError("the search holds no path")
        cost, backwards = self.log.g[entry], []
        while entry != layout.NO_ENTRY:
            cell: cython.int = self.log.links[entry, layout.LINK_CELL]
            backwards.append((self._x(cell), self._y(cell)))
            entry = self.line_from[entry]
        backwards.reverse()
        return np.array(backwards), cost
