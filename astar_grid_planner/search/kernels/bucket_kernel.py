"""The fastest exact search: A* with a ring of buckets for a queue. Compiled by Cython.

Cells of nearly equal f share a bucket and leave it in any order. A cell is expanded again if a
cheaper way to it turns up, and the search ends only when no queued cell can beat the goal's g.
"""

import cython
import numpy as np

COMPILED = cython.compiled
RUNNING, FOUND, EXHAUSTED = 0, 1, 2
CHARGE_ENTERED, CHARGE_LEFT, CHARGE_CHEAPER = 0, 1, 2
NO_GOAL = -1
RING = cython.declare(cython.int, 4096)
LONGEST_RUN = cython.declare(cython.int, 16)
"""A straight run goes this far past the queue. Longer runs waste more than they save."""


@cython.final
@cython.cclass
class BucketSearch:
    """The working memory for one search at a time on one map.

    `state[cell]` is (base - g) * 32 + 16 if expanded + the direction of arrival. Each search
    raises `base` by more than any g, so older values read as "not reached" with no clearing.
    """

    around: cython.ushort[::1]
    costs: cython.uchar[::1]
    steps: cython.longlong[::1]
    moves: cython.uint[::1]
    state: cython.longlong[::1]
    heads: cython.int[::1]
    pool: cython.int[::1]
    """Queue entries as (cell, next entry) pairs. Entry 0 ends a list."""
    offsets: cython.int[::1]
    landmarks: cython.ushort[::1]
    landmark_count: cython.Py_ssize_t
    quantum: cython.longlong
    width: cython.int
    diagonal_extra: cython.longlong
    shift: cython.int
    span: cython.longlong
    base: cython.longlong
    charge: cython.int
    goal: cython.int
    bucket: cython.longlong
    best: cython.longlong
    waiting: cython.int
    free_entry: cython.int
    used: cython.int
    pops = cython.declare(cython.longlong, visibility="readonly")

    def __init__(
        self,
        around: memoryview,
        costs: memoryview,
        steps: memoryview,
        moves: memoryview,
        offsets: memoryview,
        width: int,
        neighbours: int,
        charge: int,
    ) -> None:
        self.around, self.costs, self.steps, self.moves = around, costs, steps, moves
        self.offsets, self.width, self.charge = offsets, width, charge
        self.diagonal_extra = steps[256] - steps[0] if neighbours == 8 else steps[0]
        self.span = (len(costs) + 1) * steps[511]
        self.state = np.zeros(len(costs), dtype=np.int64).data
        self.heads = np.zeros(RING, dtype=np.int32).data
        self.pool = np.zeros(1 << 13, dtype=np.int32).data
        self.landmarks = np.zeros(1, dtype=np.uint16).data
        self.base = self.quantum = 0

    def use_landmarks(self, distances: memoryview, quantum: int) -> None:
        """`distances` has a row for each cell and 8 or 16 columns, in quanta rounded down."""
        self.landmark_count = len(distances) // len(self.costs)
        self.landmarks, self.quantum = distances, quantum

    def begin(self, start: cython.int, goal: cython.int) -> None:
        """Start a search. With NO_GOAL it finds the cost of reaching every cell."""
        if self.base + self.span >= 1 << 58:
            np.asarray(self.state).fill(0)
            self.base = 0
        self.base += self.span
        index: cython.int
        for index in range(RING):
            self.heads[index] = 0
        # Buckets are a fifth of a cell wide, or three cells with no goal, where the cache matters
        # more than repeats. They widen if a run could lap the ring: a step raises f by at most
        # twice its cost.
        self.shift = 26 if goal < 0 else 22
        while (
            2 * (LONGEST_RUN + 1) * self.steps[511] + 2 * self.quantum
        ) >> self.shift >= RING - 2:
            self.shift += 1
        self.goal, self.best, self.pops = goal, 1 << 62, 0
        self.state[start] = self.base * 32 + 8
        self.bucket = self._first_estimate(start) >> self.shift
        self.pool[2], self.pool[3] = start, 0
        self.heads[self.bucket & (RING - 1)] = 2
        self.waiting, self.free_entry, self.used = 1, 0, 4

    @cython.cfunc
    def _first_estimate(self, cell: cython.int) -> cython.longlong:
        if self.goal < 0:
            return 0
        dx: cython.int = abs(cell % self.width - self.goal % self.width)
        dy: cython.int = abs(cell // self.width - self.goal // self.width)
        h: cython.longlong = self.steps[0] * max(dx, dy) + self.diagonal_extra * min(dx, dy)
        return max(h, self._landmark_bound(cell)) if self.quantum else h

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _landmark_bound(self, cell: cython.int) -> cython.longlong:
        """By the triangle inequality, less one quantum for the rounding."""
        here: cython.Py_ssize_t = cell * self.landmark_count
        there: cython.Py_ssize_t = self.goal * self.landmark_count
        widest: cython.ushort = self._widest_of_eight(here, there)
        if self.landmark_count == 16:
            widest = max(widest, self._widest_of_eight(here + 8, there + 8))
        return (widest - 1) * self.quantum

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _widest_of_eight(self, here: cython.Py_ssize_t, there: cython.Py_ssize_t) -> cython.ushort:
        """A fixed count lets the compiler use one vector instruction for all of them."""
        widest: cython.ushort = 0
        k: cython.Py_ssize_t
        for k in range(8):
            a: cython.ushort = self.landmarks[here + k]
            b: cython.ushort = self.landmarks[there + k]
            gap: cython.ushort = max(a, b) - min(a, b)
            widest = max(widest, gap)
        return widest

    def advance(self, max_pops: cython.longlong) -> int:
        """Search on without the GIL, for about `max_pops` pops."""
        over: cython.bint
        if self.used + 16 > len(self.pool):
            self.pool = np.resize(np.asarray(self.pool), 4 * len(self.pool)).data
        with cython.nogil:
            over = self._run(self.pops + max_pops)
        if not over:
            return RUNNING
        return FOUND if self.best < 1 << 62 else EXHAUSTED

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _run(self, pop_limit: cython.longlong) -> cython.bint:
        # Locals stay in registers, where attributes would be reloaded after every store.
        width: cython.int = self.width
        goal: cython.int = self.goal
        goal_x: cython.int = goal % width
        goal_y: cython.int = goal // width
        straight: cython.longlong = self.steps[0] if goal >= 0 else 0
        diagonal_extra: cython.longlong = self.diagonal_extra if goal >= 0 else 0
        guided: cython.bint = self.quantum > 0 and goal >= 0
        charge: cython.int = self.charge
        shift: cython.int = self.shift
        base: cython.longlong = self.base
        best: cython.longlong = self.best
        bucket: cython.longlong = self.bucket
        pops: cython.longlong = self.pops
        waiting: cython.int = self.waiting
        free_entry: cython.int = self.free_entry
        used: cython.int = self.used
        used_limit: cython.Py_ssize_t = self.pool.shape[0] - 16
        last_slot: cython.int = RING - 1
        over: cython.bint = False

        while pops < pop_limit and used <= used_limit:
            entry: cython.int = self.heads[bucket & last_slot]
            if entry == 0:
                bucket += 1
                if waiting == 0 or bucket << shift >= best:
                    over = True
                    break
                continue
            cell: cython.int = self.pool[entry]
            self.heads[bucket & last_slot] = self.pool[entry + 1]
            self.pool[entry + 1] = free_entry
            free_entry = entry
            waiting -= 1
            word: cython.longlong = self.state[cell]
            if word & 16:
                continue
            self.state[cell] = word | 16
            credit: cython.longlong = word >> 5
            arrival: cython.int = word & 15
            moves: cython.uint = self.moves[self.around[cell] * 16 + arrival]
            # On level ground the only move is often straight on. Follow it past the queue.
            run: cython.int = 0
            straight_on: cython.uint = 8 + arrival
            while moves == straight_on and run < LONGEST_RUN:
                if cell == goal or self.around[cell] >> 8:
                    break
                ahead: cython.int = cell + self.offsets[arrival]
                credit -= self.steps[(arrival & 4) * 64 + self.costs[cell]]
                if credit <= self.state[ahead] >> 5:
                    moves = 0
                    break
                self.state[ahead] = credit * 32 + 16 + arrival
                cell = ahead
                run += 1
                moves = self.moves[self.around[cell] * 16 + arrival]
            pops += 1 + run
            if cell == goal:
                best = min(best, base - (self.state[goal] >> 5))
                continue
            y: cython.int = cell // width
            to_goal_x: cython.int = cell - y * width - goal_x
            to_goal_y: cython.int = y - goal_y
            while moves:
                direction: cython.int = moves & 7
                moves >>= 4
                neighbour: cython.int = cell + self.offsets[direction]
                cost: cython.int = self.costs[neighbour]
                if charge:
                    cost = self.costs[cell] if charge == 1 else min(cost, self.costs[cell])
                left: cython.longlong = credit - self.steps[(direction & 4) * 64 + cost]
                if left <= self.state[neighbour] >> 5:
                    continue
                dx: cython.int = abs(to_goal_x + self.offsets[8 + direction])
                dy: cython.int = abs(to_goal_y + self.offsets[16 + direction])
                h: cython.longlong = straight * max(dx, dy) + diagonal_extra * min(dx, dy)
                if guided:
                    h = max(h, self._landmark_bound(neighbour))
                f: cython.longlong = base - left + h
                if f >= best:
                    continue
                self.state[neighbour] = left * 32 + direction
                if free_entry:
                    entry = free_entry
                    free_entry = self.pool[entry + 1]
                else:
                    entry = used
                    used += 2
                slot: cython.int = max(f >> shift, bucket) & last_slot
                self.pool[entry] = neighbour
                self.pool[entry + 1] = self.heads[slot]
                self.heads[slot] = entry
                waiting += 1

        self.best, self.bucket, self.pops = best, bucket, pops
        self.waiting, self.free_entry, self.used = waiting, free_entry, used
        return over

    def route(self) -> tuple:
        """The centres of the route's cells in cell coordinates, its diagonals, and its cost."""
        count: cython.int = 1
        diagonals: cython.int = 0
        cell: cython.int = self.goal
        direction: cython.int = self.state[cell] & 15
        while direction != 8:
            count += 1
            diagonals += direction >> 2
            cell -= self.offsets[direction]
            direction = self.state[cell] & 15
        centres = np.empty((count, 2))
        view: cython.double[:, ::1] = centres
        index: cython.int
        cell = self.goal
        for index in range(count - 1, -1, -1):
            view[index, 0] = cell % self.width + 0.5
            view[index, 1] = cell // self.width + 0.5
            cell -= self.offsets[self.state[cell] & 7]
        return centres, diagonals, self.best

    def costs_reached(self) -> object:
        """After a search with no goal: each cell's g, or -1 where it was not reached."""
        reached = np.asarray(self.state) >> 5
        np.subtract(self.base, reached, out=reached)
        reached[reached >= self.span] = -1
        return reached

    def store_landmark(
        self,
        table: cython.ushort[:, ::1],
        column: cython.Py_ssize_t,
        quantum: cython.longlong,
        to_nearest: cython.ushort[::1],
    ) -> None:
        """After a search with no goal: make its start a landmark, with no array in between."""
        cell: cython.Py_ssize_t
        with cython.nogil:
            for cell in range(to_nearest.shape[0]):
                g: cython.longlong = self.base - (self.state[cell] >> 5)
                quanta: cython.ushort = g // quantum if g < self.span else 0
                table[cell, column] = quanta
                to_nearest[cell] = min(to_nearest[cell], quanta)

    def arrivals(self) -> object:
        """After a search with no goal: the direction in which each reached cell was entered."""
        return (np.asarray(self.state) & 15).astype(np.uint8)
