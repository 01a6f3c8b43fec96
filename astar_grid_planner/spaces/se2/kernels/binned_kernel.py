"""The search of `se2/binned_search.py`, step for step. Compiled by Cython.

Its arrays grow with the states that it discovers. A hash table finds the state in each bin.
"""

import cython
import numpy as np
from cython.cimports.libc.math import floor

if cython.compiled:
    from cython.cimports import kernel_layout as layout
    from cython.cimports.astar_grid_planner.spaces.kernels.heap_kernel import Heap
    from cython.cimports.astar_grid_planner.spaces.se2.kernels.vehicle_kernel import Vehicle
else:
    from ...kernels import layout
    from ...kernels.heap_kernel import Heap
    from .vehicle_kernel import Vehicle

FIRST_CAPACITY = 1 << 11
ANY_COST = cython.declare(cython.longlong, 2**62)


@cython.final
@cython.cclass
class BinnedKernel:
    vehicle: Vehicle
    queue: Heap
    yaws: cython.double[::1]
    sides: cython.double[::1]
    sectors: cython.int[:, ::1]
    firsts: cython.int[::1]
    moves: cython.int[:, ::1]
    shifts: cython.double[:, ::1]
    segments: cython.double[:, ::1]
    places: cython.double[:, ::1]
    states: cython.int[:, ::1]
    g: cython.longlong[::1]
    slots: cython.int[::1]
    count: cython.int
    most_moves: cython.int
    goal: cython.int
    g_weight: cython.int
    uses_h: cython.bint
    outcome: cython.int
    pops = cython.declare(cython.int, visibility="readonly")

    def __init__(
        self, vehicle: Vehicle, table: tuple, bins: tuple, g_weight: int, uses_h: bool
    ) -> None:
        """`table` is a `PrimitiveTable` that ends with the start's heading. `bins` is its set's."""
        yaws, firsts, moves, shifts, segments = table
        sides, sectors = bins
        if not (
            len(firsts) == len(yaws) * layout.LEVELS + 1
            and (np.diff(firsts) >= 0).all()
            and (firsts[0], firsts[len(firsts) - 1], len(shifts)) == (0, len(moves), len(moves))
            and (moves.min(axis=0, initial=0) >= 0).all()
            and (
                moves.max(axis=0, initial=0) <= (len(segments), len(segments), len(yaws) - 1)
            ).all()
            and (len(sides), *sectors.shape) == (layout.LEVELS, layout.LEVELS, len(yaws))
        ):
            raise ValueError("the table of moves does not fit together")
        self.vehicle, self.queue, self.g_weight, self.uses_h = vehicle, Heap(), g_weight, uses_h
        self.yaws, self.firsts, self.moves = yaws.data, firsts.data, moves.data
        self.shifts, self.segments = shifts.data, segments.data
        self.sides, self.sectors = sides.data, sectors.data
        self.most_moves = np.diff(firsts).max() + 1
        self.count, self.pops, self.goal, self.outcome = 0, 0, -1, layout.EXHAUSTED
        self.places, self.g = np.empty((1, 2)).data, np.empty(1, dtype=np.int64).data
        self.states = np.empty((1, layout.STATE_SIZE), dtype=np.int32).data

    def begin(self, x: float, y: float) -> None:
        self._make_room()
        heading: cython.int = self.yaws.shape[0] - 1
        self._write(x, y, heading, 0, self.vehicle.level(x, y, self.yaws[heading]))
        self.slots[self._slot(0)] = 0
        self._discover(0, -1, layout.AT_GOAL)
        self.outcome = layout.RUNNING

    def advance(self, most_pops: cython.int) -> int:
        last: cython.longlong = self.pops
        last += most_pops
        while self.outcome == layout.RUNNING and self.pops < last:
            self._make_room()
            with cython.nogil:
                while self.outcome == layout.RUNNING and self.pops < last and self._has_room():
                    self._expand_next()
        return self.outcome

    def log(self) -> tuple:
        """For each state that joined the frontier: its place, its row of numbers, and its g."""
        return (
            np.asarray(self.places)[: self.count],
            np.asarray(self.states)[: self.count],
            np.asarray(self.g)[: self.count],
        )

    def goal_g(self) -> int | None:
        """The cost of the best path to the goal so far."""
        return None if self.goal < 0 else self.g[self.goal]

    def route(self) -> list:
        """The rows of the log along the best path to the goal so far."""
        rows: list = []
        row: cython.int = self.goal
        while row >= 0:
            rows.append(row)
            row = self.states[row, layout.STATE_PARENT]
        return rows[::-1]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _has_room(self) -> cython.bint:
        return (
            self.count + self.most_moves < self.g.shape[0]
            and self.queue.size + self.most_moves <= self.queue.capacity
        )

    @cython.cfunc
    def _make_room(self) -> cython.void:
        self.queue.make_room(self.most_moves)
        if self._has_room():
            return
        capacity = max(1 << int(self.count + self.most_moves).bit_length(), FIRST_CAPACITY)
        self.places = _grown(np.asarray(self.places), capacity).data
        self.states = _grown(np.asarray(self.states), capacity).data
        self.g = _grown(np.asarray(self.g), capacity).data
        self.slots = np.full(2 * capacity, -1, dtype=np.int32).data
        row: cython.int
        with cython.nogil:
            for row in range(self.count):
                if self.states[row, layout.STATE_HEADING] != layout.AT_GOAL:
                    self.slots[self._slot(row)] = row

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _expand_next(self) -> cython.void:
        row: cython.int = -1
        while row < 0 or self.states[row, layout.STATE_END] != layout.WAITING:
            if self.queue.size == 0:
                self.outcome = layout.EXHAUSTED
                return
            row = self.queue.pop()
        self.pops += 1
        self.states[row, layout.STATE_END] = self.pops
        if row == self.goal:
            self.outcome = layout.FOUND
            return
        heading: cython.int = self.states[row, layout.STATE_HEADING]
        choice: cython.int = heading * layout.LEVELS + self.states[row, layout.STATE_LEVEL]
        move: cython.int
        for move in range(self.firsts[choice], self.firsts[choice + 1]):
            self._relax(row, move)
        self._try_analytic_expansion(row)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _relax(self, row: cython.int, move: cython.int) -> cython.void:
        """Offer the state that a move leads to. The walls are tested last, as that is slow."""
        x: cython.double = self.places[row, 0]
        y: cython.double = self.places[row, 1]
        yaw: cython.double = self.yaws[self.states[row, layout.STATE_HEADING]]
        old_gear: cython.int = self.states[row, layout.STATE_GEAR]
        first: cython.int = self.moves[move, layout.MOVE_FIRST_SEGMENT]
        end: cython.int = self.moves[move, layout.MOVE_END_SEGMENT]
        heading: cython.int = self.moves[move, layout.MOVE_HEADING]
        to_x: cython.double = x + self.shifts[move, 0]
        to_y: cython.double = y + self.shifts[move, 1]
        gear: cython.int = old_gear
        segment: cython.int
        for segment in range(first, end):
            if self.segments[segment, layout.AHEAD] != 0:
                gear = 1 if self.segments[segment, layout.AHEAD] > 0 else -1
        self._write(to_x, to_y, heading, gear, self.vehicle.level(to_x, to_y, self.yaws[heading]))
        slot: cython.Py_ssize_t = self._slot(self.count)
        rival: cython.int = self.slots[slot]
        if rival >= 0 and self.states[rival, layout.STATE_END] != layout.WAITING:
            return
        g: cython.longlong = self.g[row]
        g += self.vehicle.cost(x, y, yaw, old_gear, self.segments, first, end)
        if rival >= 0 and g >= self.g[rival]:
            return
        if self.vehicle.can_drive(x, y, yaw, self.segments, first, end):
            if rival >= 0:
                self.states[rival, layout.STATE_END] = -self.pops
            self.slots[slot] = self.count
            self._discover(g, row, move)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _try_analytic_expansion(self, row: cython.int) -> cython.void:
        below: cython.longlong = ANY_COST if self.goal < 0 else self.g[self.goal] - self.g[row]
        cost: cython.longlong = self.vehicle.finish(
            self.places[row, 0],
            self.places[row, 1],
            self.yaws[self.states[row, layout.STATE_HEADING]],
            self.states[row, layout.STATE_GEAR],
            below,
        )
        if 0 <= cost < below:
            if self.goal >= 0:
                self.states[self.goal, layout.STATE_END] = -self.pops
            self.goal = self.count
            self._write(self.vehicle.goal_x, self.vehicle.goal_y, layout.AT_GOAL, 0, 0)
            self._discover(self.g[row] + cost, row, layout.AT_GOAL)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _write(
        self,
        x: cython.double,
        y: cython.double,
        heading: cython.int,
        gear: cython.int,
        level: cython.int,
    ) -> cython.void:
        """Write a state into the first free row, which `_discover` may then keep."""
        self.places[self.count, 0], self.places[self.count, 1] = x, y
        self.states[self.count, layout.STATE_HEADING] = heading
        self.states[self.count, layout.STATE_GEAR] = gear
        self.states[self.count, layout.STATE_LEVEL] = level

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _discover(self, g: cython.longlong, parent: cython.int, move: cython.int) -> cython.void:
        heading: cython.int = self.states[self.count, layout.STATE_HEADING]
        h: cython.longlong = 0
        if self.uses_h and heading != layout.AT_GOAL:
            h = self.vehicle.estimate(
                self.places[self.count, 0],
                self.places[self.count, 1],
                self.yaws[heading],
                self.states[self.count, layout.STATE_GEAR],
            )
        self.g[self.count] = g
        self.states[self.count, layout.STATE_PARENT] = parent
        self.states[self.count, layout.STATE_MOVE] = move
        self.states[self.count, layout.STATE_END] = layout.WAITING
        self.queue.push(self.g_weight * g + h, h, self.count)
        self.count += 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _slot(self, row: cython.int) -> cython.Py_ssize_t:
        """Where the hash table has, or will have, the holder of this state's bin."""
        kind: cython.longlong = self._kind(row)
        column: cython.longlong = self._index(row, 0)
        line: cython.longlong = self._index(row, 1)
        mask: cython.Py_ssize_t = self.slots.shape[0] - 1
        mixed: cython.longlong = column * 1327217885 + line * 1123411259 + kind * 1633244959
        slot: cython.Py_ssize_t = (mixed ^ (mixed >> 19)) & mask
        while True:
            other: cython.int = self.slots[slot]
            if other < 0 or (
                self._kind(other) == kind
                and self._index(other, 0) == column
                and self._index(other, 1) == line
            ):
                return slot
            slot = (slot + 1) & mask

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _kind(self, row: cython.int) -> cython.longlong:
        """The level, the sector of the heading, and whether it came backwards, as one number."""
        level: cython.int = self.states[row, layout.STATE_LEVEL]
        sector: cython.int = self.sectors[level, self.states[row, layout.STATE_HEADING]]
        return 2 * (sector * layout.LEVELS + level) + (self.states[row, layout.STATE_GEAR] < 0)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _index(self, row: cython.int, axis: cython.int) -> cython.longlong:
        side: cython.double = self.sides[self.states[row, layout.STATE_LEVEL]]
        return cython.cast(cython.longlong, floor(self.places[row, axis] / side))


def _grown(array: np.ndarray, rows: int) -> np.ndarray:
    """A copy with more rows. The new ones are not written, so they take no memory yet."""
    grown = np.empty((rows, *array.shape[1:]), dtype=array.dtype)
    grown[: len(array)] = array
    return grown
