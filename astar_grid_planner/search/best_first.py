"""The search of `textbook.py`, made to pause after each pop and to keep a trace.

The compiled kernels give the same answers, and the tests hold them to this file.

>>> roads = {"A": [("B", 1.5), ("C", 5)], "B": [("C", 1)], "C": []}
>>> search = Search("A", "C", roads.get, heuristic={"A": 2, "B": 1, "C": 0}.get)
>>> search.step()
CellFigures(cell='A', g=0.0, h=2.0, f=2.0, parent=None)
>>> sorted(search.frontier)
['B', 'C']
>>> [pop.cell for pop in search], search.route(), search.cost
(['B', 'C'], ['A', 'B', 'C'], 2.5)
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Callable, Iterable, Iterator
from numbers import Real
from typing import Generic

from ..grid.errors import InputError
from .checks import check_function, checked_cost, checked_steps
from .space import Numbering, Space, State
from .trace import CellFigures, Trace, TraceWriter

ROUNDING = 1e-13
"""A way that is cheaper by a smaller share than this differs only by the noise of floats."""


class Search(Generic[State]):
    """A* over any hashable states. To make another search, override `priority` or `estimate`.

    `neighbours(state)` gives each next state with the cost of the step to it, and
    `heuristic(state)` estimates the cost that remains. With none, this is Dijkstra's algorithm.
    It pops the smallest f, then the smallest h, then the state with the smallest id.
    """

    reopens = True
    """Queue a settled state again if a cheaper way to it turns up. With that, the path is a
    cheapest one for any heuristic that never overestimates."""

    def __init__(
        self,
        start: State,
        goal: State,
        neighbours: Callable[[State], Iterable[tuple[State, float]]],
        heuristic: Callable[[State], float] | None = None,
        *,
        rounded: Callable[[float], float] = float,
        numbering: Numbering[State] | None = None,
    ) -> None:
        check_function(neighbours, "neighbours", "state")
        if heuristic is not None:
            check_function(heuristic, "heuristic", "state")
        if callable(goal) and not callable(start):
            raise InputError("goal must be a state, not a function that tests for one")
        self.start, self.goal, self.neighbours, self.heuristic = start, goal, neighbours, heuristic
        self.g: dict[State, float] = {}  # the cost of the cheapest known way to each state
        self.parent: dict[State, State] = {}  # the state before it on that way
        self.frontier: set[State] = set()  # discovered, and waiting to be expanded
        self.settled: set[State] = set()  # expanded
        self.pops = 0
        self._queue: list[tuple[float, float, int]] = []  # a heap of (f, h, id)
        self._last_step_cost: dict[State, float] = {}
        self._rounded, self._numbering = rounded, numbering or Numbering()
        self._writer = TraceWriter()
        self._discover(start, 0.0)

    @classmethod
    def over(cls, space: Space[State], start: State, goal: State) -> Search[State]:
        check_function(space.heuristic, "a space's heuristic", "state", "goal")
        search = cls(
            start,
            goal,
            space.neighbours,
            lambda state: space.heuristic(state, goal),
            rounded=space.rounded,
            numbering=space.numbering(),
        )
        search.reopens = cls.reopens and space.reopens
        return search

    def estimate(self, state: State) -> float:
        """h."""
        if self.heuristic is None:
            return 0.0
        return checked_cost(self.heuristic(state), "the heuristic of {}", state)

    def priority(self, g: float, h: float) -> float:
        """f. It must depend on g and h alone, since a trace works it out again."""
        return g + h

    def step(self) -> CellFigures | None:
        """Pop the best frontier state and offer its neighbours a way. None when it is over."""
        if self.is_over:
            return None
        state = self._pop()
        if state != self.goal:
            for neighbour, cost in checked_steps(self.neighbours(state), state):
                g = self._rounded(self.g[state] + cost)
                is_cheaper = g < self.g.get(neighbour, math.inf) * (1 - ROUNDING)
                if is_cheaper and (self.reopens or neighbour not in self.settled):
                    self.parent[neighbour], self._last_step_cost[neighbour] = state, cost
                    self._discover(neighbour, g)
        return self.figures(state)

    def _discover(self, state: State, g: float) -> None:
        self.g[state] = g
        self.settled.discard(state)
        self.frontier.add(state)
        state_id = self._numbering.add(state)
        heapq.heappush(self._queue, (*self.rank(state, g), state_id))
        parent_id = self._numbering.id_of(self.parent[state]) if state in self.parent else None
        self._writer.offer(state_id, g, parent_id)

    def _pop(self) -> State:
        while True:
            _, _, state_id = heapq.heappop(self._queue)
            state = self._numbering.state_of(state_id)
            # A state that was offered a cheaper way has left a stale entry behind.
            if state in self.frontier:
                self.frontier.remove(state)
                self.settled.add(state)
                self.pops += 1
                self._writer.pop(state_id)
                return state

    def __iter__(self) -> Iterator[CellFigures]:
        while (popped := self.step()) is not None:
            yield popped

    @property
    def is_over(self) -> bool:
        return self.goal in self.settled or not self.frontier

    def route(self) -> list[State]:
        """The states from start to goal, or [] if the goal has not been expanded."""
        backwards = [self.goal] if self.goal in self.settled else []
        while backwards and backwards[-1] in self.parent:
            backwards.append(self.parent[backwards[-1]])
        return backwards[::-1]

    @property
    def cost(self) -> float | None:
        """Of `route()`. It is below the goal's g if a state on it was reopened and still waits."""
        if not (route := self.route()):
            return None
        return self._rounded(math.fsum(self._last_step_cost[state] for state in route[1:]))

    def rank(self, state: State, g: float) -> tuple[float, float]:
        """(f, h) for a way to `state` that costs g."""
        h = self.estimate(state)
        f = self.priority(g, h)
        if not isinstance(f, Real):
            raise InputError(f"priority must give one number, not {f!r:.60}")
        return self._rounded(f), h

    def figures(self, state: State) -> CellFigures:
        if state not in self.g:
            return CellFigures(state, None, self.estimate(state), None, None)
        f, h = self.rank(state, self.g[state])
        return CellFigures(state, self.g[state], h, f, self.parent.get(state))

    def trace(self) -> Trace[State]:
        """The search so far, to be looked at as it stood after any number of pops."""
        return Trace(self._writer.offers(), self._numbering, self.rank)
