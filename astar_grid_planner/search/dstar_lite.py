"""D* Lite (Koenig and Likhachev, 2002): a search that repairs its answer when the map changes.

It searches backwards, from the goal to the robot. So g is the cost from a state to the goal, which
stays true while the robot moves, and h estimates the cost from the robot to the state.

rhs is what g should be: the least `step cost + g` among a state's neighbours. The frontier holds
the states whose g and rhs differ. A change to the map makes them differ only near that change.
"""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Iterable
from math import inf

from .checks import checked_steps
from .order import Order
from .refusal import Refusal, SearchRefused
from .space import Space, State
from .stepper import Stepper
from .trace import CellFigures, Trace, TraceWriter

Key = tuple[float, float]
MARGIN = 1.001
"""h is rounded down, and k_m must never be too small. Too large does no harm."""


class DStarLite(Stepper[State]):
    """Step to the end and read `route()`. Then call `move_to` and `update`, and step again."""

    order = Order.SMALLEST_F_THEN_G
    space: Space[State]

    def __init__(self, space: Space[State], start: State, goal: State) -> None:
        if refusal := dstar_refusal(space):
            raise SearchRefused(refusal)
        self.space, self.start, self.goal, self.pops = space, start, goal, 0
        self.heuristic = lambda state: self.space.heuristic(self.start, state)
        self.g: dict[State, float] = defaultdict(lambda: inf)
        self.rhs: dict[State, float] = defaultdict(lambda: inf, {goal: 0.0})
        self.frontier: dict[State, Key] = {}
        self._queue: list[tuple[Key, int]] = []  # a priority queue of (key, id)
        self._moved = 0.0  # the paper's k_m
        self._next: dict[State, State] = {}  # the neighbour that gives a state its rhs
        self._numbering, self._writer = space.numbering(), TraceWriter()
        self._queue_if_changed(goal)

    @classmethod
    def over(cls, space: Space[State], start: State, goal: State) -> DStarLite[State]:
        return cls(space, start, goal)

    def step(self) -> CellFigures | None:
        if self.is_over:
            return None
        state = self._numbering.state_of(heapq.heappop(self._queue)[1])
        del self.frontier[state]
        self.pops += 1
        self._writer.pop(self._numbering.id_of(state))
        best = min(self.g[state], self.rhs[state])
        if self.rhs[state] < self.g[state]:  # a cheaper path: pass it on, as A* does
            self.g[state] = best
            for before, cost in self.space.predecessors(state):
                if (through := self.rounded(cost + best)) < self.rhs[before]:
                    self.rhs[before], self._next[before] = through, state
                    self._queue_if_changed(before)
        else:  # its path got more expensive: forget it, and so must all that relied on it
            self.g[state] = inf
            self._queue_if_changed(state)
            for before, _ in self.space.predecessors(state):
                if before in self._next and self._next[before] == state:
                    self._look_ahead(before)
        f, h = self.rank(state, best)
        return CellFigures(state, best, h, f, self._next.get(state))

    def move_to(self, start: State) -> None:
        """Move the start. Each h falls by at most that distance, so new keys are raised by it."""
        self._moved = self.rounded(self._moved + MARGIN * self.space.heuristic(self.start, start))
        self.start = start

    def update(self, space: Space[State], changed: Iterable[State]) -> None:
        """Take a changed space. `changed` must hold each state whose steps out have changed."""
        self.space = space
        for state in changed:
            if state != self.goal:
                self._look_ahead(state)

    @property
    def is_over(self) -> bool:
        """Is the robot's g right, with nothing left in the frontier that could change it?"""
        is_right = self.g[self.start] == self.rhs[self.start]
        first = self._first_key()
        return first is None or (is_right and first >= self._key(self.start))

    def route(self) -> list[State]:
        path = [] if self.cost is None else [self.start]
        while path and path[-1] != self.goal:
            path.append(self._next[path[-1]])
        return path

    @property
    def cost(self) -> float | None:
        return self.g[self.start] if self.is_over and self.g[self.start] < inf else None

    def trace(self) -> Trace[State]:
        return Trace(self._writer.offers(), self._numbering, self.rank, self.space, self.order)

    def _key(self, state: State) -> Key:
        best = min(self.g[state], self.rhs[state])
        return self.rounded(best + self.estimate(state) + self._moved), best

    def _look_ahead(self, state: State) -> None:
        """Work out the state's rhs again."""
        self.rhs[state] = inf
        self._next.pop(state, None)
        if self.space.can_leave(state):
            for after, cost in checked_steps(self.space.neighbours(state), state):
                if (through := self.rounded(cost + self.g.get(after, inf))) < self.rhs[state]:
                    self.rhs[state], self._next[state] = through, after
        self._queue_if_changed(state)

    def _queue_if_changed(self, state: State) -> None:
        if self.g[state] != self.rhs[state]:
            key, state_id = self._key(state), self._numbering.add(state)
            self.frontier[state] = key
            heapq.heappush(self._queue, (key, state_id))
            next_id = self._numbering.id_of(self._next[state]) if state in self._next else None
            self._writer.offer(state_id, key[1], next_id)
        elif self.frontier.pop(state, None) is not None:
            self._writer.withdraw(self._numbering.id_of(state))

    def _first_key(self) -> Key | None:
        """Also clears the top of the queue of old entries, and of keys from before a move."""
        while self._queue:
            key, state_id = self._queue[0]
            state = self._numbering.state_of(state_id)
            if self.frontier.get(state) != key:
                heapq.heappop(self._queue)
            elif key < (present := self._key(state)):
                self.frontier[state] = present
                heapq.heapreplace(self._queue, (present, state_id))
            else:
                return key
        return None


def dstar_refusal(space: Space[State]) -> Refusal | str:
    if type(space).predecessors is Space.predecessors:
        return Refusal("dstar_lite", "needs a plain grid or a space with predecessors", "use astar")
    if not space.is_admissible or space.reopens:
        return Refusal(
            "dstar_lite",
            "needs a consistent heuristic, which never overestimates",
            "use the heuristic auto, at weight 1",
            {"heuristic": "auto", "weight": 1.0},
        )
    return ""
