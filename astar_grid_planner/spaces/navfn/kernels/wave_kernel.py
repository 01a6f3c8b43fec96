"""The wave of `wave.py`, update for update. Compiled by Cython.

It does NavFn's sums in NavFn's order and precision. It is quicker because it keeps its memory
between queries, and because it decides with no branch whether a neighbour joins a list.
"""

import cython
import numpy as np
from cython.cimports.libc.math import sqrt

from .. import space as rules

if cython.compiled:
    from cython.cimports import kernel_layout as layout
else:
    from ...kernels import layout

LISTED = cython.declare(cython.int, 256)
"""Added to the cost of a cell while it is in `next` or in `overflow`."""


@cython.final
@cython.cclass
class WaveKernel:
    """The working memory for one wave at a time, on one costmap."""

    potential = cython.declare(cython.float[::1], visibility="readonly")
    states: cython.ushort[::1]
    margins: cython.float[::1]  # by state: how much higher a neighbour must be, to be listed
    lists: cython.int[:, ::1]  # current, next and overflow take turns in its three rows
    listed_at: cython.int[:, ::1]  # for each of those cells, the pops when it was listed
    counts: cython.int[::1]
    current: cython.int
    following: cython.int
    overflow: cython.int
    width: cython.int
    capacity: cython.int
    goal: cython.int
    goal_x: cython.int
    goal_y: cython.int
    lowest: cython.int  # all cells that have a potential lie between these two
    highest: cython.int
    unreached: cython.float
    threshold: cython.float
    threshold_step: cython.float
    h_per_cell: cython.float
    most_sweeps: cython.int
    logs: cython.bint
    sweeps = cython.declare(cython.int, visibility="readonly")
    pops = cython.declare(cython.longlong, visibility="readonly")

    def __init__(self, space: object) -> None:
        self.potential = np.full(space.costs.size, rules.UNREACHED, dtype=np.float32).data
        self.states = space.costs.astype(np.uint16).ravel().data
        margins = np.full(2 * LISTED, np.inf, dtype=np.float32)
        margins[: rules.BLOCKED] = rules.HALF_DIAGONAL * np.arange(rules.BLOCKED)
        self.margins = margins.data
        self.lists = np.zeros((3, rules.LIST_LENGTH + 4), dtype=np.int32).data
        self.listed_at = np.zeros((3, rules.LIST_LENGTH + 4), dtype=np.int32).data
        self.counts = np.zeros(3, dtype=np.int32).data
        self.current, self.following, self.overflow = range(3)
        self.width, self.capacity = space.grid.width, rules.LIST_LENGTH
        self.unreached, self.threshold_step = rules.UNREACHED, rules.THRESHOLD_STEP
        self.h_per_cell, self.most_sweeps = space.heuristic((0, 0), (1, 0)), space.most_sweeps
        self.lowest = self.highest = 0

    def begin(self, space: object, start: tuple, goal: tuple, logs: cython.bint) -> None:
        """A goal that is off the map is never reached."""
        np.asarray(self.potential)[self.lowest : self.highest + 1] = self.unreached
        for row in range(3):
            self._unmark(row)
            self.counts[row] = 0
        self.goal_x, self.goal_y = goal
        self.goal = space.grid.id_of(goal) if space.has(goal) else -1
        self.lowest = self.highest = space.grid.id_of(start)
        self.potential[self.lowest] = 0
        self.threshold = float(np.float32(space.heuristic(start, goal))) + rules.BLOCKED
        self.pops, self.sweeps, self.logs = 1, 0, logs
        for dx, dy in rules.STARTS_NEIGHBOURS:
            if space.cost_of(cell := (start[0] + dx, start[1] + dy)) < rules.BLOCKED:
                self.lists[self.current, self.counts[self.current]] = space.grid.id_of(cell)
                self.listed_at[self.current, self.counts[self.current]] = 1
                self.counts[self.current] += 1

    def waiting(self, everywhere: cython.bint) -> object:
        """The cells of the next sweep, or of all lists, over a row with the pops at that time."""
        rows = [self.current, self.following, self.overflow][: 3 if everywhere else 1]
        tables = np.asarray(self.lists), np.asarray(self.listed_at)
        return np.hstack([[table[row, : self.counts[row]] for table in tables] for row in rows])

    def advance(self, most_pops: cython.longlong) -> int:
        """Whole sweeps, until at least so many cells have been updated."""
        end: cython.longlong = self.pops + most_pops
        outcome: cython.int = layout.RUNNING
        with cython.nogil:
            while outcome == layout.RUNNING and self.pops < end:
                self._sweep()
                if self.goal >= 0 and self.potential[self.goal] < self.unreached:
                    outcome = layout.FOUND
                elif self.counts[self.current] == 0 or self.sweeps == self.most_sweeps:
                    outcome = layout.EXHAUSTED
        return outcome

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _unmark(self, row: cython.int) -> cython.void:
        lowest: cython.int = self.lowest
        highest: cython.int = self.highest
        index: cython.int
        for index in range(self.counts[row]):
            cell: cython.int = self.lists[row, index]
            self.states[cell] &= LISTED - 1
            lowest, highest = min(lowest, cell), max(highest, cell)
        self.lowest, self.highest = lowest, highest

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _sweep(self) -> cython.void:
        self._unmark(self.current)
        index: cython.int
        for index in range(self.counts[self.current]):
            self._update(self.lists[self.current, index], self.pops + index + 1)
        self.pops += self.counts[self.current]
        self.sweeps += 1
        self.counts[self.current] = 0
        self.current, self.following = self.following, self.current
        if self.counts[self.current] == 0:
            self.current, self.overflow = self.overflow, self.current
            self.threshold += self.threshold_step

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _update(self, cell: cython.int, pop: cython.int) -> cython.void:
        width: cython.int = self.width
        left: cython.float = self.potential[cell - 1]
        right: cython.float = self.potential[cell + 1]
        below: cython.float = self.potential[cell - width]
        above: cython.float = self.potential[cell + width]
        across: cython.float = min(left, right)
        along: cython.float = min(below, above)
        cost: cython.float = self.states[cell] & (LISTED - 1)
        gap: cython.float = abs(across - along)
        slant: cython.float = gap / cost
        share: cython.float = -0.2301 * slant * slant + 0.5307 * slant + 0.7040
        if gap >= cost:
            share = 1
        new: cython.float = min(across, along) + cost * share
        if new >= self.potential[cell]:
            return
        self.potential[cell] = new
        if self.h_per_cell:
            dx: cython.double = cell % width - self.goal_x
            dy: cython.double = cell // width - self.goal_y
            h: cython.float = sqrt(dx * dx + dy * dy) * self.h_per_cell
            new += h
        row: cython.int = self.following if new < self.threshold else self.overflow
        before: cython.int = self.counts[row]
        count: cython.int = self._offer(row, before, cell - 1, left, new)
        count = self._offer(row, count, cell + 1, right, new)
        count = self._offer(row, count, cell - width, below, new)
        count = self._offer(row, count, cell + width, above, new)
        while count > self.capacity:
            count -= 1
            self.states[self.lists[row, count]] -= LISTED
        self.counts[row] = count
        if self.logs:
            for before in range(before, count):  # noqa: B020
                self.listed_at[row, before] = pop

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _offer(
        self,
        row: cython.int,
        count: cython.int,
        cell: cython.int,
        own: cython.float,
        offered: cython.float,
    ) -> cython.int:
        """The cell is always written behind the list, but counted only if it joins."""
        state: cython.int = self.states[cell]
        joins: cython.int = own > offered + self.margins[state]
        self.lists[row, count] = cell
        self.states[cell] = state + joins * LISTED
        return count + joins
