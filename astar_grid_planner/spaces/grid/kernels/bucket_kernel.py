"""The fastest exact search: A* with a ring of buckets for a queue. Compiled by Cython.

Cells of nearly equal f share a bucket and leave it in any order. A cell is expanded again if a
cheaper way to it turns up, and the search ends only when no queued cell can beat the goal's g.
"""

import cython
import numpy as np

if cython.compiled:
    from cython.cimports import kernel_layout as layout
    from cython.cimports.astar_grid_planner.spaces.grid.kernels.bound_kernel import Bound
    from cython.cimports.astar_grid_planner.spaces.grid.kernels.log_kernel import Log
    from cython.cimports.astar_grid_planner.spaces.grid.kernels.tables_kernel import GridTables
else:
    from ...kernels import layout
    from .bound_kernel import Bound
    from .log_kernel import Log
    from .tables_kernel import GridTables

RING = cython.declare(cython.int, 4096)
"""The number of buckets, a power of two."""
RUN_CELLS = 16
"""A straight run goes this far past the queue. Longer runs waste more than they save."""
COARSE_RUN_CELLS = 48
"""A search that needs the coarse map is a wide one, in which fewer runs go astray."""
UNPRUNED_POPS = 20_000
"""An exact h leads straight along any cheapest path. With pruned moves only one of them is left,
which takes long to find. So pruning waits for this many pops, which show that h is not exact."""
NOT_FOUND = cython.declare(cython.longlong, 1 << 62)
FIRST_PAIRS = 1 << 12
BUCKET_CELLS = 0.2
"""About how wide a bucket is."""
GUIDED_BUCKET_CELLS = 0.02
"""A tight h gives whole aisles nearly one f. In one bucket, they are expanded over and over."""
FLOOD_BUCKET_CELLS = 3.0
"""With no goal, the cache matters more than repeated work."""


@cython.final
@cython.cclass
class BucketSearch:
    """The working memory for one search at a time, on maps of one size.

    Each search raises `base` by more than any g, so older words read as "not reached".
    """

    grid: GridTables
    log = cython.declare(Log, visibility="readonly")
    logs: cython.bint
    words: cython.longlong[::1]
    heads: cython.int[::1]
    pairs: cython.int[::1]
    bound: Bound
    """A heuristic beside the straight line's, or None."""
    diagonal_extra: cython.longlong
    unpruned_pops: cython.int
    run_cells: cython.int
    shift: cython.int
    """An f belongs in the bucket `f >> shift`."""
    span: cython.longlong
    base: cython.longlong
    charge: cython.int
    start: cython.int
    goal: cython.int
    bucket: cython.longlong
    best: cython.longlong
    waiting: cython.int
    free_pair: cython.int
    used: cython.int
    outcome: cython.int
    pops = cython.declare(cython.longlong, visibility="readonly")

    def __init__(self, cell_count: int) -> None:
        self.words = np.zeros(cell_count, dtype=np.int64).data
        self.heads = np.zeros(RING, dtype=np.int32).data
        self.pairs = np.zeros(layout.PAIR_SIZE * FIRST_PAIRS, dtype=np.int32).data
        self.grid = self.log = self.bound = None
        self.base, self.best, self.outcome = 0, NOT_FOUND, layout.EXHAUSTED

    def begin(
        self, grid: GridTables, start: cython.int, goal: cython.int, logs: cython.bint = False
    ) -> None:
        grid.check_cell(goal)
        self.goal, self.charge, self.logs = goal, layout.CHARGE_ENTERED, logs
        self._begin(grid, start, BUCKET_CELLS)

    def begin_flood(self, grid: GridTables, start: cython.int, charge: cython.int) -> None:
        """Start a search with no goal, which finds the cost of reaching every cell."""
        self.goal, self.charge, self.logs = layout.NO_GOAL, charge, False
        self._begin(grid, start, FLOOD_BUCKET_CELLS)

    @cython.cfunc
    def _begin(
        self, grid: GridTables, start: cython.int, bucket_cells: cython.double
    ) -> cython.void:
        self.outcome, self.best = layout.EXHAUSTED, NOT_FOUND
        if grid.cell_count != len(self.words):
            raise ValueError("this working memory is for a map of another size")
        grid.check_cell(start)
        self.grid, self.start, self.span = grid, start, (grid.cell_count + 1) * grid.dearest
        self.bound, self.run_cells, self.unpruned_pops = None, RUN_CELLS, 0
        self.diagonal_extra = grid.straight
        if grid.neighbours > layout.STRAIGHT_COUNT:
            self.diagonal_extra = grid.diagonal - grid.straight
        if self.base + self.span >= NOT_FOUND >> (layout.CREDIT_SHIFT - 1):
            np.asarray(self.words).fill(0)
            self.base = 0
        self.base += self.span
        heads: cython.int[::1] = self.heads
        slot: cython.Py_ssize_t
        for slot in range(heads.shape[0]):
            heads[slot] = layout.NO_PAIR
        self._size_buckets(bucket_cells)
        if self.logs:
            self.log = self.log or Log(grid.cell_count)
            self.log.begin()
            self.log.offer(start, 0, layout.NO_ENTRY)
        self.words[start] = self.base << layout.CREDIT_SHIFT | layout.FROM_NOWHERE
        self.bucket = self._f(start) >> self.shift
        pair: cython.int = layout.NO_PAIR + layout.PAIR_SIZE
        self.pairs[pair + layout.PAIR_CELL] = start
        self.pairs[pair + layout.PAIR_NEXT] = layout.NO_PAIR
        self.heads[self.bucket & (RING - 1)] = pair
        self.waiting, self.free_pair, self.used = 1, layout.NO_PAIR, pair + layout.PAIR_SIZE
        self.pops, self.outcome = 0, layout.RUNNING

    @cython.cfunc
    def _size_buckets(self, bucket_cells: cython.double) -> cython.void:
        """They are so wide that a run seldom laps the ring. A step raises f by twice its cost."""
        furthest: cython.longlong = 2 * (RUN_CELLS + 1) * self.grid.dearest
        wanted: cython.longlong = cython.cast(cython.longlong, bucket_cells * self.grid.straight)
        self.shift = 0
        while wanted >> self.shift or furthest >> self.shift >= RING - 2:
            self.shift += 1

    def follow(self, bound: Bound) -> None:
        """Go on with this heuristic in place of the last, unless the search knows better by now."""
        if self.outcome != layout.RUNNING or bound is None or bound.goal != self.goal:
            raise ValueError("a bound is for a running search to its own goal")
        if (bound.cell_count, bound.width) != (self.grid.cell_count, self.grid.width):
            raise ValueError("this bound is for a map of another size")
        older: Bound = self.bound
        self.bound = bound
        if self._f(self.start) < self.bucket << self.shift:
            self.bound = older
            return
        is_coarse: cython.bint = bound.block_shift > 0
        self.run_cells = COARSE_RUN_CELLS if is_coarse else RUN_CELLS
        self.unpruned_pops = UNPRUNED_POPS if bound.block_shift == 0 else 0
        self._size_buckets(BUCKET_CELLS if is_coarse else GUIDED_BUCKET_CELLS)
        self._queue_again()

    @cython.cfunc
    def _queue_again(self) -> cython.void:
        """Move each waiting cell to the bucket of its new f."""
        first: cython.int = layout.NO_PAIR
        least: cython.longlong = NOT_FOUND
        pair: cython.int
        slot: cython.int
        for slot in range(RING):
            while self.heads[slot] != layout.NO_PAIR:
                pair = self.heads[slot]
                self.heads[slot] = self.pairs[pair + layout.PAIR_NEXT]
                self.pairs[pair + layout.PAIR_NEXT], first = first, pair
                least = min(least, self._f(self.pairs[pair + layout.PAIR_CELL]))
        self.bucket = least >> self.shift
        while first != layout.NO_PAIR:
            pair, first = first, self.pairs[first + layout.PAIR_NEXT]
            f: cython.longlong = self._f(self.pairs[pair + layout.PAIR_CELL])
            slot = min(f >> self.shift, self.bucket + RING - 1) & (RING - 1)
            self.pairs[pair + layout.PAIR_NEXT], self.heads[slot] = self.heads[slot], pair

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _f(self, cell: cython.int) -> cython.longlong:
        """Of a cell that has been reached."""
        if self.goal == layout.NO_GOAL:
            return 0
        width: cython.int = self.grid.width
        x: cython.int = cell % width
        y: cython.int = cell // width
        dx: cython.int = abs(x - self.goal % width)
        dy: cython.int = abs(y - self.goal // width)
        h: cython.longlong = self.grid.straight * max(dx, dy) + self.diagonal_extra * min(dx, dy)
        if self.bound is not None:
            h = max(h, self.bound.at(cell, x, y))
        return self.base - (self.words[cell] >> layout.CREDIT_SHIFT) + h

    def advance(self, max_pops: cython.longlong) -> int:
        """Search on without the GIL, for about `max_pops` pops."""
        if self.outcome == layout.RUNNING:
            if self.used + layout.PAIR_SIZE * layout.DIRECTION_COUNT > len(self.pairs):
                self.pairs = np.resize(np.asarray(self.pairs), 4 * len(self.pairs)).data
            if self.logs:
                self.log.make_room(self.run_cells + layout.DIRECTION_COUNT)
            with cython.nogil:
                # With a constant here, the compiler leaves the log out of the loop that has none.
                if self.logs:
                    self._run(self.pops + max_pops, True)
                else:
                    self._run(self.pops + max_pops, False)
        return self.outcome

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _run(self, pop_limit: cython.longlong, logs: cython.bint) -> cython.void:
        # Locals stay in registers, where attributes would be reloaded after every store.
        surroundings: cython.ushort[::1] = self.grid.surroundings
        costs: cython.uchar[::1] = self.grid.costs
        steps: cython.longlong[::1] = self.grid.steps
        offsets: cython.int[::1] = self.grid.offsets
        step_x: cython.int[::1] = self.grid.step_x
        step_y: cython.int[::1] = self.grid.step_y
        move_table: cython.uint[::1] = self.grid.moves
        if self.charge != layout.CHARGE_ENTERED:
            move_table = self.grid.moves_on_any_charge
        words: cython.longlong[::1] = self.words
        heads: cython.int[::1] = self.heads
        pairs: cython.int[::1] = self.pairs
        width: cython.int = self.grid.width
        goal: cython.int = self.goal
        goal_x: cython.int = goal % width
        goal_y: cython.int = goal // width
        straight: cython.longlong = 0 if goal == layout.NO_GOAL else self.grid.straight
        diagonal_extra: cython.longlong = 0 if goal == layout.NO_GOAL else self.diagonal_extra
        guided: cython.bint = self.bound is not None
        charge: cython.int = self.charge
        shift: cython.int = self.shift
        base: cython.longlong = self.base
        best: cython.longlong = self.best
        bucket: cython.longlong = self.bucket
        pops: cython.longlong = self.pops
        waiting: cython.int = self.waiting
        free_pair: cython.int = self.free_pair
        used: cython.int = self.used
        used_limit: cython.Py_ssize_t = pairs.shape[0] - layout.PAIR_SIZE * layout.DIRECTION_COUNT
        last_slot: cython.int = RING - 1
        longest_run: cython.int = self.run_cells
        unpruned_pops: cython.int = self.unpruned_pops
        entry: cython.int = layout.NO_ENTRY

        while pops < pop_limit and used <= used_limit:
            if logs and self.log.size + longest_run + layout.DIRECTION_COUNT > self.log.capacity:
                break
            # Take a cell from the lowest bucket that has one.
            pair: cython.int = heads[bucket & last_slot]
            if pair == layout.NO_PAIR:
                bucket += 1
                if waiting == 0 or bucket << shift >= best:
                    self.outcome = layout.EXHAUSTED if best == NOT_FOUND else layout.FOUND
                    break
                continue
            cell: cython.int = pairs[pair + layout.PAIR_CELL]
            heads[bucket & last_slot] = pairs[pair + layout.PAIR_NEXT]
            pairs[pair + layout.PAIR_NEXT] = free_pair
            free_pair = pair
            waiting -= 1
            word: cython.longlong = words[cell]
            if word & layout.EXPANDED:
                continue
            if guided and best != NOT_FOUND and self._f(cell) >= best:
                continue  # a tight h leaves many cells that only tie with the path
            words[cell] = word | layout.EXPANDED
            if logs:
                entry = self.log.pop(cell)
            credit: cython.longlong = word >> layout.CREDIT_SHIFT
            arrival: cython.int = word & layout.ARRIVAL_MASK
            if pops < unpruned_pops:
                arrival = layout.FROM_NOWHERE
            moves: cython.uint = move_table[surroundings[cell] << layout.ARRIVAL_BITS | arrival]

            # On level ground the only move is often straight on. Follow it past the queue.
            run: cython.int = 0
            straight_on: cython.uint = layout.IS_MOVE + arrival
            while moves == straight_on and run < longest_run:
                if cell == goal or surroundings[cell] >> layout.SLOPE_SHIFT != layout.LEVEL:
                    break
                ahead: cython.int = cell + offsets[arrival]
                credit -= steps[arrival * layout.COST_COUNT + costs[cell]]
                if credit <= words[ahead] >> layout.CREDIT_SHIFT:
                    moves = 0
                    break
                words[ahead] = credit << layout.CREDIT_SHIFT | layout.EXPANDED | arrival
                if logs:
                    self.log.offer(ahead, base - credit, entry)
                    entry = self.log.pop(ahead)
                cell = ahead
                run += 1
                moves = move_table[surroundings[cell] << layout.ARRIVAL_BITS | arrival]
            pops += 1 + run
            if cell == goal:
                best = min(best, base - (words[goal] >> layout.CREDIT_SHIFT))
                continue

            # Offer each neighbour a way, and queue it if that way is its best so far.
            y: cython.int = cell // width
            x: cython.int = cell - y * width
            while moves:
                direction: cython.int = moves & layout.DIRECTION_MASK
                moves >>= layout.MOVE_BITS
                neighbour: cython.int = cell + offsets[direction]
                cost: cython.int = costs[neighbour]
                if charge != layout.CHARGE_ENTERED:
                    cost = costs[cell] if charge == layout.CHARGE_LEFT else min(cost, costs[cell])
                left: cython.longlong = credit - steps[direction * layout.COST_COUNT + cost]
                if left <= words[neighbour] >> layout.CREDIT_SHIFT:
                    continue
                next_x: cython.int = x + step_x[direction]
                next_y: cython.int = y + step_y[direction]
                dx: cython.int = abs(next_x - goal_x)
                dy: cython.int = abs(next_y - goal_y)
                h: cython.longlong = straight * max(dx, dy) + diagonal_extra * min(dx, dy)
                if guided:
                    h = max(h, self.bound.at(neighbour, next_x, next_y))
                f: cython.longlong = base - left + h
                if f >= best:
                    continue
                words[neighbour] = left << layout.CREDIT_SHIFT | direction
                if logs:
                    self.log.offer(neighbour, base - left, entry)
                if free_pair != layout.NO_PAIR:
                    pair = free_pair
                    free_pair = pairs[pair + layout.PAIR_NEXT]
                else:
                    pair = used
                    used += layout.PAIR_SIZE
                # An early pop does no harm, so an f beyond the ring waits at its end.
                slot: cython.int = min(max(f >> shift, bucket), bucket + last_slot) & last_slot
                pairs[pair + layout.PAIR_CELL] = neighbour
                pairs[pair + layout.PAIR_NEXT] = heads[slot]
                heads[slot] = pair
                waiting += 1

        self.best, self.bucket, self.pops = best, bucket, pops
        self.waiting, self.free_pair, self.used = waiting, free_pair, used

    def route(self) -> tuple:
        """The centres of the path's cells in cell coordinates, its diagonals, and its cost."""
        if self.outcome != layout.FOUND:
            raise ValueError("the search holds no path")
        count: cython.int = 1
        diagonals: cython.int = 0
        cell: cython.int = self.goal
        arrival: cython.int = self.words[cell] & layout.ARRIVAL_MASK
        while arrival != layout.FROM_NOWHERE:
            count += 1
            diagonals += arrival >= layout.STRAIGHT_COUNT
            cell -= self.grid.offsets[arrival]
            arrival = self.words[cell] & layout.ARRIVAL_MASK
        centres = np.empty((count, 2))
        view: cython.double[:, ::1] = centres
        index: cython.int
        cell = self.goal
        for index in range(count - 1, -1, -1):
            view[index, 0] = cell % self.grid.width + 0.5
            view[index, 1] = cell // self.grid.width + 0.5
            cell -= self.grid.offsets[self.words[cell] & layout.DIRECTION_MASK]
        return centres, diagonals, self.best

    def costs_reached(self) -> object:
        """After a flood: each cell's g, or -1 where it was not reached."""
        reached = np.asarray(self.words) >> layout.CREDIT_SHIFT
        np.subtract(self.base, reached, out=reached)
        reached[reached >= self.span] = -1
        return reached

    def is_within(self, cell: cython.int, share: cython.double) -> bool:
        """During a flood: was this cell reached at less than this share of `radius`?"""
        self.grid.check_cell(cell)
        return self.base - (self.words[cell] >> layout.CREDIT_SHIFT) < share * self.radius

    @property
    def radius(self) -> int:
        """During a flood: each g below this is final, and all other cells are at least so far."""
        return self.bucket << self.shift

    def arrivals(self) -> object:
        """After a flood: the direction in which each reached cell was entered."""
        return np.asarray(self.words).astype(np.uint8) & layout.ARRIVAL_MASK

    def store_landmark(
        self,
        table: cython.ushort[:, ::1],
        column: cython.Py_ssize_t,
        quantum: cython.longlong,
        to_nearest: cython.ushort[::1],
    ) -> None:
        """After a flood: make its start a landmark, with no array in between."""
        fits: cython.bint = table.shape[0] == to_nearest.shape[0] == self.words.shape[0]
        if not (fits and 0 <= column < table.shape[1] and quantum > 0):
            raise ValueError("these landmarks do not fit the map")
        cell: cython.Py_ssize_t
        with cython.nogil:
            for cell in range(to_nearest.shape[0]):
                g: cython.longlong = self.base - (self.words[cell] >> layout.CREDIT_SHIFT)
                quanta: cython.ushort = g // quantum if g < self.span else 0
                table[cell, column] = quanta
                to_nearest[cell] = min(to_nearest[cell], quanta)
