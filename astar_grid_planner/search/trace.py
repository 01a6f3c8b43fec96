"""What a search did, in order. Every search leaves the same kind, and every view plays it."""

import heapq
from collections.abc import Callable
from functools import cached_property
from typing import Any, Generic, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..geometry.poses import Floats, Pose
from .order import Order
from .space import Numbering, Space, State

Ids = NDArray[np.int32]
Rank = Callable[[Any, float], tuple[float, float]]
"""Gives f and h, for a state and its g."""
UNSEEN, SETTLED, FRONTIER = range(3)
NEVER = np.iinfo(np.int32).max


class CellFigures(NamedTuple):
    """What a search knows of one state, such as a cell. An undiscovered one has no g and no f."""

    cell: Any
    g: float | None
    h: float
    f: float | None
    parent: Any


class Relaxations(NamedTuple):
    """One entry for each better path that a state was offered, oldest first."""

    ids: Ids
    g: Floats
    parents: Ids
    """The entry that the path comes from, or -1."""
    made_at: Ids
    """The number of pops so far, when the entry joined the frontier."""
    ended_at: Ids
    """The same, when it was expanded or a better offer replaced it. NEVER if it still waits."""
    was_popped: NDArray[np.bool_]


class TraceWriter:
    """Collects the offers of a search that is written in Python."""

    def __init__(self) -> None:
        self._entries: list[list[Any]] = []
        self._newest: dict[int, int] = {}
        self._pops = 0

    def offer(self, state_id: int, g: float, parent_id: int | None) -> None:
        if state_id in self._newest:
            self._end(state_id, was_popped=False)
        parent = -1 if parent_id is None else self._newest[parent_id]
        self._newest[state_id] = len(self._entries)
        self._entries.append([state_id, g, parent, self._pops, NEVER, False])

    def pop(self, state_id: int) -> None:
        self._pops += 1
        self._end(state_id, was_popped=True)

    def withdraw(self, state_id: int) -> None:
        """The state has left the frontier without being expanded."""
        self._end(state_id, was_popped=False)

    def offers(self) -> Relaxations:
        kinds = np.int32, np.float64, np.int32, np.int32, np.int32, np.bool_
        return Relaxations(*map(np.array, zip(*self._entries, strict=True), kinds))

    def _end(self, state_id: int, was_popped: bool) -> None:
        entry = self._entries[self._newest[state_id]]
        if entry[-2] == NEVER:
            entry[-2:] = self._pops, was_popped


class Trace(Generic[State]):
    """Step 0 is before the first expansion, and step `pops` is the end. Looking changes nothing.

    A state that is reopened leaves the expanded ones and joins the frontier again.
    """

    def __init__(
        self,
        offers: Relaxations,
        numbering: Numbering[State],
        rank: Rank,
        space: Space[State] | None,
        order: Order = Order.SMALLEST_F,
    ) -> None:
        self._offers, self._numbering, self._rank, self.order = offers, numbering, rank, order
        self.space = space
        popped = offers.was_popped
        self.pops = int(np.count_nonzero(popped))
        self._expanded: Ids = np.empty(self.pops, dtype=np.int32)
        self._expanded[offers.ended_at[popped] - 1] = offers.ids[popped]

    def current(self, step: int) -> State | None:
        """The state that was expanded last."""
        popped = self._expanded[: self._checked(step)]
        return self._numbering.state_of(int(popped[-1])) if len(popped) else None

    def expanded(self, step: int) -> list[State]:
        """The states that have been expanded, in their order."""
        return list(map(self._numbering.state_of, self._expanded[: self._checked(step)].tolist()))

    def frontier(self, step: int) -> set[State]:
        return set(map(self._numbering.state_of, self.frontier_ids(step).tolist()))

    def settled(self, step: int) -> set[State]:
        return set(map(self._numbering.state_of, self.settled_ids(step).tolist()))

    def frontier_ids(self, step: int) -> Ids:
        return self._offers.ids[self._waiting(step)]

    def settled_ids(self, step: int) -> Ids:
        return np.setdiff1d(self._expanded[: self._checked(step)], self.frontier_ids(step))

    def picture(self, step: int, shape: tuple[int, ...]) -> NDArray[np.uint8]:
        """UNSEEN, SETTLED or FRONTIER for each id. With a map's shape, it is `[y, x]`."""
        picture = np.full(shape, UNSEEN, dtype=np.uint8)
        picture.ravel()[self._expanded[: self._checked(step)]] = SETTLED
        picture.ravel()[self.frontier_ids(step)] = FRONTIER
        return picture

    def figures(self, state: State, step: int) -> CellFigures:
        known = self._offers.ids[: self._made_by(step)]
        entries = np.flatnonzero(known == self._numbering.id_of(state))
        if len(entries) == 0:
            return CellFigures(state, None, self._rank(state, 0.0)[1], None, None)
        return self._figures(entries[-1])

    def discovered(self, step: int, among: Any = None) -> list[CellFigures]:
        """The figures of every state that has a g. In a large search, give the ids to look at."""
        known = self._offers.ids[: self._made_by(step)]
        entries = np.arange(len(known)) if among is None else np.flatnonzero(np.isin(known, among))
        newest = dict(zip(known[entries].tolist(), entries.tolist(), strict=True))
        return [self._figures(entry) for entry in newest.values()]

    def pose(self, state: State) -> Pose:
        if self.space is None:
            raise InputError("these states have no poses; search a Space, with Search.over")
        return self.space.pose(state)

    @cached_property
    def poses(self) -> Floats:
        """A row for each entry: x, y and perhaps a yaw."""
        ids, rows = np.unique(self._offers.ids, return_inverse=True)
        states = map(self._numbering.state_of, ids.tolist())
        return np.array([self.pose(state) for state in states], dtype=np.float64)[rows]

    def entries(self, step: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The rows of `poses` that have been expanded, and those in the frontier."""
        is_expanded = self._offers.was_popped & (self._offers.ended_at <= self._checked(step))
        return np.flatnonzero(is_expanded), self._waiting(step)

    def cheapest(self, step: int, is_wanted: Callable[[Floats], Any]) -> CellFigures | None:
        """Of the discovered states whose rows of `poses` are wanted."""
        entries = np.flatnonzero(is_wanted(self.poses[: self._made_by(step)]))
        return self._figures(entries[self._offers.g[entries].argmin()]) if len(entries) else None

    def queue(self, step: int, count: int) -> list[CellFigures]:
        """The first `count` frontier states, in the order of the search."""
        best = heapq.nsmallest(count, self._waiting(step).tolist(), key=self._key)
        return [self._figures(entry) for entry in best]

    def _checked(self, step: int) -> int:
        """A finished search stays as it is, so any later step is the last."""
        if step < 0:
            raise InputError(f"step must be from 0 to {self.pops}, not {step}")
        return min(step, self.pops)

    def _made_by(self, step: int) -> int:
        step = self._checked(step)
        return int(np.searchsorted(self._offers.made_at, np.int32(step), side="right"))

    def _waiting(self, step: int) -> NDArray[np.intp]:
        return np.flatnonzero(self._offers.ended_at[: self._made_by(step)] > self._checked(step))

    def _state(self, entry: int) -> State:
        return self._numbering.state_of(int(self._offers.ids[entry]))

    def _key(self, entry: int) -> tuple[float, float, int]:
        g = float(self._offers.g[entry])
        f, h = self._rank(self._state(entry), g)
        return *self.order.key(f, g, h, entry), int(self._offers.ids[entry])

    def _figures(self, entry: int) -> CellFigures:
        f, h = self._rank(self._state(entry), float(self._offers.g[entry]))
        before = int(self._offers.parents[entry])
        parent = self._state(before) if before >= 0 else None
        return CellFigures(self._state(entry), float(self._offers.g[entry]), h, f, parent)
