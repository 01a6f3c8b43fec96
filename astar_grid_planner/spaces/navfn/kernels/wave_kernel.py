# distutils: extra_compile_args = -ffinite-math-only -fno-signed-zeros -fno-math-errno
"""The wave of `wave.py`, update for update. Compiled by Cython.

It does NavFn's sums in NavFn's order and precision. It is quicker because it keeps its memory
between queries, and because a sweep is two loops with few branches: one sums, and one lists.
The flags above make each `min` one instruction, and change no result.
"""

import cython
import numpy as np
from cython.cimports.libc.math import sqrt

from .. import space as rules

if cython.compiled:
    from cython.cimports import kernel_layout as layout
else:
    from ...kernels import layout


@cython.final
@cython.cclass
class WaveKernel:
    """The working memory for one wave at a time, on one costmap."""

    potential = cython.declare(cython.float[::1], visibility="readonly")
    costs: cython.uchar[::1]
    states: cython.ushort[::1]
    margins: cython.float[::1]  # by state: how much higher a neighbour must be, to be listed
    lists: cython.int[:, ::1]  # current, next and overflow take turns in its three rows
    listed_at: cython.int[:, ::1]  # for each of those cells, the pops when it was listed
    tables: object  # those two as one array
    counts: cython.int[::1]
    fallen: cython.int[::1]  # the places in `current` of the cells whose potential fell
    seen: cython.float[::1]  # and what each of those saw
    current: cython.int
    following: cython.int
    overflow: cython.int
    width: cython.int
    capacity: cython.int
    goal: cython.int
    goal_x: cython.int
    goal_y: cython.int
    lowest: cython.int  # all cells that were updated lie between these two
    highest: cython.int
    first_ready: cython.int  # the cells outside these two still hold an earlier wave
    end_ready: cython.int
    unreached: cython.float
    threshold: cython.float
    threshold_step: cython.float
    h_per_cell: cython.float
    most_sweeps: cython.int
    logs: cython.bint
    sweeps = cython.declare(cython.int, visibility="readonly")
    pops = cython.declare(cython.longlong, visibility="readonly")

    def __init__(self, space: object) -> None:
        self.potential = np.empty(space.costs.size, dtype=np.float32).data
        self.costs, self.states = space.buffer, np.empty(space.costs.size, dtype=np.uint16).data
        margins = np.full(2 * layout.LISTED, rules.UNREACHED, dtype=np.float32)
        margins[: rules.BLOCKED] = rules.HALF_DIAGONAL * np.arange(rules.BLOCKED)
        self.margins = margins.data
        self.tables = np.zeros((2, 3, rules.LIST_LENGTH + 4), dtype=np.int32)
        self.lists, self.listed_at = (each.data for each in self.tables)
        self.counts = np.zeros(3, dtype=np.int32).data
        self.fallen = np.zeros(rules.LIST_LENGTH, dtype=np.int32).data
        self.seen = np.zeros(rules.LIST_LENGTH * layout.SEEN_SIZE, dtype=np.float32).data
        self.current, self.following, self.overflow = range(3)
        self.width, self.capacity = space.grid.width, rules.LIST_LENGTH
        self.unreached, self.threshold_step = rules.UNREACHED, rules.THRESHOLD_STEP
        self.h_per_cell, self.most_sweeps = space.heuristic((0, 0), (1, 0)), space.most_sweeps

    def begin(self, space: object, start: tuple, goal: tuple, logs: cython.bint) -> None:
        """A goal that is off the map is never reached."""
        np.asarray(self.counts).fill(0)
        self.goal_x, self.goal_y = goal
        self.goal = space.grid.id_of(goal) if space.has(goal) else -1
        self.lowest = self.highest = self.first_ready = self.end_ready = space.grid.id_of(start)
        self._clear_ahead()
        self.potential[self.lowest] = 0
        self.threshold = float(np.float32(space.heuristic(start, goal))) + rules.BLOCKED
        self.pops, self.sweeps, self.logs = 1, 0, logs
        for dx, dy in rules.STARTS_NEIGHBOURS:
            if space.cost_of(cell := (start[0] + dx, start[1] + dy)) < rules.BLOCKED:
                self.lists[self.current, self.counts[self.current]] = space.grid.id_of(cell)
                self.listed_at[self.current, self.counts[self.current]] = 1
                self.counts[self.current] += 1

    def waiting(self, turn: cython.int = 0) -> np.ndarray:
        """The cells of current, next or overflow, over a row with their `listed_at`."""
        row: cython.int = [self.current, self.following, self.overflow][turn]
        return self.tables[:, row, : self.counts[row]].copy()

    def advance(self, most_pops: cython.longlong) -> int:
        """Whole sweeps, until at least so many cells have been updated."""
        end: cython.longlong = self.pops + most_pops
        outcome: cython.int = layout.RUNNING
        with cython.nogil:
            while outcome == layout.RUNNING and self.pops < end:
                self._sweep()
                is_ready: cython.bint = self.first_ready <= self.goal < self.end_ready
                if is_ready and self.potential[self.goal] < self.unreached:
                    outcome = layout.FOUND
                elif self.counts[self.current] == 0 or self.sweeps == self.most_sweeps:
                    outcome, self.lowest, self.highest = layout.EXHAUSTED, 0, self.states.shape[0]
                    self._clear_ahead()
        return outcome

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _clear_ahead(self) -> cython.void:
        """Rows are cleared just before the wave gets there, so they are in the cache by then."""
        first: cython.int = max(self.lowest - 3 * self.width, 0)
        end: cython.int = min(self.highest + 3 * self.width, self.states.shape[0])
        _clear(self.potential, self.states, self.costs, first, self.first_ready, self.unreached)
        _clear(self.potential, self.states, self.costs, self.end_ready, end, self.unreached)
        self.first_ready, self.end_ready = first, end

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _sweep(self) -> cython.void:
        self._list_neighbours(self._update_cells())
        self._clear_ahead()
        self.pops += self.counts[self.current]
        self.sweeps += 1
        self.counts[self.current] = 0
        self.current, self.following = self.following, self.current
        if self.counts[self.current] == 0:
            self.current, self.overflow = self.overflow, self.current
            self.threshold += self.threshold_step

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _update_cells(self) -> cython.Py_ssize_t:
        """Gives the number of cells whose potential fell. `fallen` and `seen` describe them."""
        potential: cython.float[::1] = self.potential
        states: cython.ushort[::1] = self.states
        lists: cython.int[:, ::1] = self.lists
        current: cython.Py_ssize_t = self.current
        fallen: cython.int[::1] = self.fallen
        seen: cython.float[::1] = self.seen
        width: cython.Py_ssize_t = self.width
        lowest: cython.Py_ssize_t = self.lowest
        highest: cython.Py_ssize_t = self.highest
        count: cython.Py_ssize_t = 0
        index: cython.Py_ssize_t
        for index in range(self.counts[current]):
            cell: cython.Py_ssize_t = lists[current, index]
            lowest, highest = min(lowest, cell), max(highest, cell)
            states[cell] &= layout.LISTED - 1
            left: cython.float = potential[cell - 1]
            right: cython.float = potential[cell + 1]
            below: cython.float = potential[cell - width]
            above: cython.float = potential[cell + width]
            new: cython.float = _new_potential(min(left, right), min(below, above), states[cell])
            at: cython.Py_ssize_t = layout.SEEN_SIZE * count
            seen[at], seen[at + 1], seen[at + 2], seen[at + 3] = left, right, below, above
            seen[at + layout.SEEN_NEW], fallen[count] = new, index
            old: cython.float = potential[cell]
            potential[cell] = min(old, new)
            count += potential[cell] < old
        self.lowest, self.highest = lowest, highest
        return count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _list_neighbours(self, fallen_count: cython.Py_ssize_t) -> cython.void:
        """A neighbour is always written behind a list, but counted only if it joins."""
        states: cython.ushort[::1] = self.states
        margins: cython.float[::1] = self.margins
        lists: cython.int[:, ::1] = self.lists
        current: cython.Py_ssize_t = self.current
        seen: cython.float[::1] = self.seen
        offsets: cython.int[4] = [-1, 1, -self.width, self.width]
        index: cython.Py_ssize_t
        side: cython.Py_ssize_t
        for index in range(fallen_count):
            cell: cython.int = lists[current, self.fallen[index]]
            offered: cython.float = seen[layout.SEEN_SIZE * index + layout.SEEN_NEW]
            if self.h_per_cell:
                offered += self._heuristic(cell)
            row: cython.int = self.following if offered < self.threshold else self.overflow
            before: cython.Py_ssize_t = self.counts[row]
            count: cython.Py_ssize_t = before
            for side in range(4):
                neighbour: cython.int = cell + offsets[side]
                state: cython.int = states[neighbour]
                joins: cython.int = seen[layout.SEEN_SIZE * index + side] > offered + margins[state]
                lists[row, count], states[neighbour] = neighbour, state + joins * layout.LISTED
                count += joins
            while count > self.capacity:
                count -= 1
                states[lists[row, count]] -= layout.LISTED
            self.counts[row] = count
            if self.logs:
                for side in range(before, count):
                    self.listed_at[row, side] = self.pops + self.fallen[index] + 1

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _heuristic(self, cell: cython.int) -> cython.float:
        dx: cython.double = cell % self.width - self.goal_x
        dy: cython.double = cell // self.width - self.goal_y
        return sqrt(dx * dx + dy * dy) * self.h_per_cell


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _clear(
    potential: cython.float[::1],
    states: cython.ushort[::1],
    costs: cython.uchar[::1],
    first: cython.Py_ssize_t,
    end: cython.Py_ssize_t,
    unreached: cython.float,
) -> cython.void:
    cell: cython.Py_ssize_t
    for cell in range(first, end):
        potential[cell], states[cell] = unreached, costs[cell]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _new_potential(across: cython.float, along: cython.float, cost: cython.float) -> cython.float:
    lower: cython.float = min(across, along)
    gap: cython.float = abs(across - along)
    if gap >= cost:
        return lower + cost
    slant: cython.float = gap / cost
    share: cython.float = -0.2301 * slant * slant + 0.5307 * slant + 0.7040
    return lower + cost * share
