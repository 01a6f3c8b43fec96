"""The search of `readable.py`, pop for pop, with a log that can be replayed. Compiled by Cython.

Given a jump table, it is jump point search: the same loop, whose moves run on in a straight
line until they reach a cell where a shortest route could turn.
"""

import cython
import numpy as np

if cython.compiled:
    from cython.cimports.libc.math import sqrt
else:
    from math import sqrt

COMPILED = cython.compiled
RUNNING, FOUND, EXHAUSTED = 0, 1, 2
FIRST_CAPACITY = 1 << 12
TURNS_HERE = cython.declare(cython.int, 1 << 15)
"""Marks a run in the jump table that ends at a jump point, and not at a wall."""
LONGEST_SWEEP = cython.declare(cython.int, 32)
"""A sweep is queued again after this many cells, so a short query stays cheap on a big map."""


def fill_jump_table(
    around: cython.ushort[::1],
    moves: cython.uint[::1],
    offsets: cython.int[::1],
    jumps: cython.ushort[::1],
) -> None:
    """Set `jumps[cell * 4 + direction]` to the length of the straight run from that cell."""
    count: cython.Py_ssize_t = around.shape[0]
    backwards: cython.int
    direction: cython.int
    index: cython.Py_ssize_t
    with cython.nogil:
        for backwards in range(2):
            for index in range(count):
                cell: cython.Py_ssize_t = count - 1 - index if backwards else index
                for direction in range(2 - 2 * backwards, 4 - 2 * backwards):
                    run: cython.int = 0
                    if around[cell] >> direction & 1:
                        ahead: cython.Py_ssize_t = cell + offsets[direction]
                        onward: cython.longlong = moves[(around[ahead] & 255) * 16 + direction]
                        run = jumps[ahead * 4 + direction] + 1
                        turns: cython.bint = onward != 0 and onward != 8 + direction
                        if turns or run & (TURNS_HERE - 1) == 0:
                            run = TURNS_HERE + 1
                    jumps[cell * 4 + direction] = run


@cython.final
@cython.cclass
class OrderedSearch:
    """The working memory for one search at a time on one map.

    Each offer of a way to a cell is an entry in the log: its g, and the three `links` cell,
    parent entry and end. The end is the pop that settled it, minus the pop that bettered it,
    or 0 while it waits. `latest[cell] - base` is the cell's newest entry in this search.
    """

    around: cython.ushort[::1]
    costs: cython.uchar[::1]
    steps: cython.longlong[::1]
    moves: cython.uint[::1]
    offsets: cython.int[::1]
    jumps: cython.ushort[::1]
    latest: cython.int[::1]
    g: cython.longlong[::1]
    links: cython.int[::1]
    heap: cython.longlong[::1]
    """Triples (f, h, cell << 32 | entry)."""
    jumping: cython.bint
    greedy: cython.bint
    width: cython.int
    neighbours: cython.int
    heuristic: cython.int
    weight: cython.double
    goal: cython.int
    goal_x: cython.int
    goal_y: cython.int
    base: cython.int
    entries: cython.int
    queued: cython.Py_ssize_t
    pops = cython.declare(cython.int, visibility="readonly")

    def __init__(
        self,
        around: memoryview,
        costs: memoryview,
        steps: memoryview,
        moves: memoryview,
        offsets: memoryview,
        width: int,
        neighbours: int,
        heuristic: int,
        weight: float,
        greedy: bool,
        jumps: object,
    ) -> None:
        self.around, self.costs, self.steps, self.moves = around, costs, steps, moves
        self.offsets, self.width, self.neighbours = offsets, width, neighbours
        self.heuristic, self.weight, self.greedy = heuristic, weight, greedy
        self.jumping = jumps is not None
        self.jumps = jumps if self.jumping else around
        self.latest = np.zeros(len(costs), dtype=np.int32).data
        self.heap = np.empty(3 * FIRST_CAPACITY, dtype=np.int64).data
        self.base, self.entries = 1, 0
        self._new_log(FIRST_CAPACITY, 0)

    def _new_log(self, capacity: int, keep: int) -> None:
        g, links = np.empty(capacity, dtype=np.int64), np.empty(3 * capacity, dtype=np.int32)
        if keep:
            g[:keep] = np.asarray(self.g)[:keep]
            links[: 3 * keep] = np.asarray(self.links)[: 3 * keep]
        self.g, self.links = g.data, links.data

    def take_log(self) -> tuple:
        """Hand over the log as (g, N x 3 links). `route` cannot be asked afterwards."""
        g = np.asarray(self.g)[: self.entries]
        links = np.asarray(self.links)[: 3 * self.entries].reshape(-1, 3)
        self._new_log(FIRST_CAPACITY, 0)
        return g, links

    def begin(self, start: cython.int, goal: cython.int) -> None:
        self.base += self.entries
        if self.base > 1 << 30:
            np.asarray(self.latest).fill(0)
            self.base = 1
        self.goal, self.goal_x, self.goal_y = goal, goal % self.width, goal // self.width
        self.entries = self.queued = self.pops = 0
        self._offer(start, 0, -1)

    def advance(self, max_pops: cython.int) -> int:
        """Search on without the GIL, for at most `max_pops` pops."""
        outcome: cython.int
        if self.entries + 8 > len(self.g):
            self._new_log(4 * len(self.g), self.entries)
        if 3 * (self.queued + 8) > len(self.heap):
            self.heap = np.resize(np.asarray(self.heap), 2 * len(self.heap)).data
        with cython.nogil:
            outcome = self._run(self.pops + max_pops)
        return outcome

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _run(self, pop_limit: cython.int) -> cython.int:
        while (
            self.pops < pop_limit
            and self.entries + 8 <= self.g.shape[0]
            and 3 * (self.queued + 8) <= self.heap.shape[0]
        ):
            if self.queued == 0:
                return 2
            entry: cython.Py_ssize_t = self._pop()
            if self.links[3 * entry + 2]:
                continue
            self.pops += 1
            self.links[3 * entry + 2] = self.pops
            cell: cython.int = self.links[3 * entry]
            if cell == self.goal:
                return 1
            arrival: cython.int = self._arrival(entry) if self.jumping else 8
            moves: cython.uint = self.moves[(self.around[cell] & 255) * 16 + arrival]
            while moves:
                direction: cython.int = moves & 7
                moves >>= 4
                length: cython.int = self._jump(cell, direction) if self.jumping else 1
                if length:
                    target: cython.int = cell + length * self.offsets[direction]
                    step: cython.longlong = self.steps[(direction & 4) * 64 + self.costs[target]]
                    self._offer(target, self.g[entry] + length * step, entry)
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _offer(self, cell: cython.int, g: cython.longlong, parent: cython.int) -> cython.void:
        known: cython.Py_ssize_t = self.latest[cell] - self.base
        if known >= 0:
            if g >= self.g[known] or self.links[3 * known + 2]:
                return
            self.links[3 * known + 2] = -self.pops
        entry: cython.Py_ssize_t = self.entries
        self.entries += 1
        self.latest[cell] = self.base + entry
        self.g[entry] = g
        self.links[3 * entry] = cell
        self.links[3 * entry + 1] = parent
        self.links[3 * entry + 2] = 0
        h: cython.longlong = self._estimate(cell)
        name: cython.longlong = cython.cast(cython.longlong, cell) << 32 | entry
        self.queued += 1
        self._rise(self.queued - 1, h if self.greedy else g + h, h, name)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _estimate(self, cell: cython.int) -> cython.longlong:
        """`units.ESTIMATES`, numbered in the order of `settings.HEURISTICS`."""
        dx: cython.longlong = abs(cell % self.width - self.goal_x)
        dy: cython.longlong = abs(cell // self.width - self.goal_y)
        h: cython.longlong = 0
        if self.heuristic == 1:
            h = self.steps[0] * (dx + dy)
        elif self.heuristic == 2:
            h = self.steps[0] * (max(dx, dy) - min(dx, dy)) + self.steps[256] * min(dx, dy)
        elif self.heuristic == 3:
            h = cython.cast(cython.longlong, self.steps[0] * sqrt(dx * dx + dy * dy))
        elif self.heuristic == 4:
            h = self.steps[0] * max(dx, dy)
        return cython.cast(cython.longlong, h * self.weight)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _beats(
        self, f: cython.longlong, h: cython.longlong, name: cython.longlong, at: cython.Py_ssize_t
    ) -> cython.bint:
        other_f: cython.longlong = self.heap[3 * at]
        other_h: cython.longlong = self.heap[3 * at + 1]
        earlier: cython.bint = (h < other_h) | ((h == other_h) & (name < self.heap[3 * at + 2]))
        return (f < other_f) | ((f == other_f) & earlier)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _copy(self, source: cython.Py_ssize_t, target: cython.Py_ssize_t) -> cython.void:
        self.heap[3 * target] = self.heap[3 * source]
        self.heap[3 * target + 1] = self.heap[3 * source + 1]
        self.heap[3 * target + 2] = self.heap[3 * source + 2]

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _rise(
        self, hole: cython.Py_ssize_t, f: cython.longlong, h: cython.longlong, name: cython.longlong
    ) -> cython.void:
        while hole > 0 and self._beats(f, h, name, (hole - 1) >> 1):
            self._copy((hole - 1) >> 1, hole)
            hole = (hole - 1) >> 1
        self.heap[3 * hole] = f
        self.heap[3 * hole + 1] = h
        self.heap[3 * hole + 2] = name

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _pop(self) -> cython.Py_ssize_t:
        entry: cython.Py_ssize_t = self.heap[2] & 0x7FFFFFFF
        self.queued -= 1
        last: cython.Py_ssize_t = self.queued
        hole: cython.Py_ssize_t = 0
        while 2 * hole + 2 <= last:
            child: cython.Py_ssize_t = 2 * hole + 2
            at: cython.Py_ssize_t = 3 * (child - 1)
            child -= self._beats(self.heap[at], self.heap[at + 1], self.heap[at + 2], child)
            self._copy(child, hole)
            hole = child
        if hole != last:
            at = 3 * last
            self._rise(hole, self.heap[at], self.heap[at + 1], self.heap[at + 2])
        return entry

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _arrival(self, entry: cython.Py_ssize_t) -> cython.int:
        parent: cython.Py_ssize_t = self.links[3 * entry + 1]
        if parent < 0:
            return 8
        dx: cython.int = self.links[3 * entry] % self.width - self.links[3 * parent] % self.width
        dy: cython.int = self.links[3 * entry] // self.width - self.links[3 * parent] // self.width
        return self._direction(dx, dy)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _direction(self, dx: cython.int, dy: cython.int) -> cython.int:
        if dy == 0:
            return 0 if dx > 0 else 2
        if dx == 0:
            return 1 if dy > 0 else 3
        if dy > 0:
            return 4 if dx > 0 else 5
        return 7 if dx > 0 else 6

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _ray(self, cell: cython.int, direction: cython.int) -> cython.int:
        """Cells to the goal or the next jump point in a straight line; 0 for a dead end."""
        run: cython.int = self.jumps[cython.cast(cython.Py_ssize_t, cell) * 4 + direction]
        length: cython.int = run & (TURNS_HERE - 1)
        offset: cython.int = self.offsets[direction]
        beyond: cython.int = self.goal - cell if offset > 0 else cell - self.goal
        if 0 < beyond <= length * abs(offset) and beyond % abs(offset) == 0:
            return beyond // abs(offset)
        return length if run & TURNS_HERE else 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _jump(self, cell: cython.int, direction: cython.int) -> cython.int:
        """Diagonals sweep, looking down a ray to each side. With 4 neighbours, verticals do."""
        if direction < 4 and (self.neighbours == 8 or direction & 1 == 0):
            return self._ray(cell, direction)
        length: cython.int
        for length in range(1, LONGEST_SWEEP):
            cell += self.offsets[direction]
            if cell == self.goal:
                return length
            goes_on: cython.bint = False
            moves: cython.uint = self.moves[(self.around[cell] & 255) * 16 + direction]
            while moves:
                branch: cython.int = moves & 7
                moves >>= 4
                if branch == direction:
                    goes_on = True
                elif branch >= 4 or self._ray(cell, branch):
                    return length
            if not goes_on:
                return 0
        return LONGEST_SWEEP

    def route(self) -> tuple:
        """The centres of the route's cells in cell coordinates, its diagonals, and its cost."""
        last: cython.Py_ssize_t = self.latest[self.goal] - self.base
        count: cython.int = 1
        diagonals: cython.int = 0
        entry: cython.Py_ssize_t = last
        while entry:
            parent: cython.Py_ssize_t = self.links[3 * entry + 1]
            direction: cython.int = self._arrival(entry)
            way: cython.int = self.links[3 * entry] - self.links[3 * parent]
            count += way // self.offsets[direction]
            diagonals += (direction >> 2) * (way // self.offsets[direction])
            entry = parent
        centres = np.empty((count, 2))
        view: cython.double[:, ::1] = centres
        cell: cython.int = self.goal
        index: cython.int
        entry = last
        for index in range(count - 1, -1, -1):
            view[index, 0] = cell % self.width + 0.5
            view[index, 1] = cell // self.width + 0.5
            if index:
                cell -= self.offsets[self._arrival(entry)]
                parent = self.links[3 * entry + 1]
                entry = parent if cell == self.links[3 * parent] else entry
        return centres, diagonals, self.g[last]
