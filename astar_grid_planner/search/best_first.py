"""The search of `textbook.py`, made to pause after each expansion and to keep a trace.

The compiled kernels give the same answers, and the tests compare them with this file.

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
import itertools
import math
from collections.abc import Callable, Iterable

from ..errors import InputError
from .checks import check_function, checked_steps
from .space import Numbering, Space, State
from .stepper import Stepper
from .trace import CellFigures, Trace, TraceWriter

ROUNDING = 1e-13
"""A path that is cheaper by a smaller share than this differs only by the noise of floats."""


class Search(Stepper[State]):
    """A* over any hashable states. To make another search, override `priority` or `estimate`.

    `neighbours(state)` gives each next state with the cost of the step to it, and
    `heuristic(state)` estimates the cost that remains. With none, this is Dijkstra's algorithm.
    It expands the smallest f, then the smallest h, then the state with the smallest id.
    """

    reopens = True
    """Put an expanded state back into the frontier if a cheaper path to it is found. With that,
    an admissible heuristic gives a cheapest path. Without it, only a consistent one does."""

    def __init__(
        self,
        start: State,
        goal: State,
        neighbours: Callable[[State], Iterable[tuple[State, float]]],
        heuristic: Callable[[State], float] | None = None,
        *,
        space: Space[State] | None = None,
    ) -> None:
        check_function(neighbours, "neighbours", "state")
        if heuristic is not None:
            check_function(heuristic, "heuristic", "state")
        if callable(goal) and not callable(start):
            raise InputError("goal must be a state, not a function that tests for one")
        self.start, self.goal, self.neighbours, self.heuristic = start, goal, neighbours, heuristic
        self.g: dict[State, float] = {}  # the cost of the cheapest known path to each state
        self.parent: dict[State, State] = {}  # the state before it on that path
        self.frontier: set[State] = set()  # the open list: discovered, and waiting
        self.settled: set[State] = set()  # the closed list: expanded
        self.pops = 0
        self._queue: list[tuple[float, float, int]] = []  # a priority queue of (f, h, id)
        self._arrivals = itertools.count()
        self._last_step_cost: dict[State, float] = {}
        self.space, self._numbering = space, Numbering() if space is None else space.numbering()
        self._writer = TraceWriter()
        self._discover(start, 0.0)

    @classmethod
    def over(cls, space: Space[State], start: State, goal: State) -> Search[State]:
        check_function(space.heuristic, "a space's heuristic", "state", "goal")
        search = cls(
            start, goal, space.neighbours, lambda state: space.heuristic(state, goal), space=space
        )
        search.reopens = cls.reopens and space.reopens
        return search

    def step(self) -> CellFigures | None:
        if self.is_over:
            return None
        state = self._next_in_queue()
        self.expand(state)
        return self.figures(state)

    def expand(self, state: State) -> None:
        """Take a state out of the frontier, and relax the step to each of its neighbours."""
        self.frontier.discard(state)
        self.settled.add(state)
        self.pops += 1
        self._writer.pop(self._numbering.id_of(state))
        if state != self.goal:
            for neighbour, cost in checked_steps(self.neighbours(state), state):
                if self.reopens or neighbour not in self.settled:
                    self.relax(state, neighbour, cost)

    def relax(self, state: State, neighbour: State, cost: float) -> None:
        """Reach `neighbour` from `state`, if that is cheaper than its best known path."""
        if self.rounded(self.g[state] + cost) < self.g.get(neighbour, math.inf) * (1 - ROUNDING):
            self.set_parent(neighbour, state, cost)

    def set_parent(self, state: State, parent: State, cost: float) -> None:
        self.parent[state], self._last_step_cost[state] = parent, cost
        self._discover(state, self.rounded(self.g[parent] + cost))

    def withdraw(self, state: State) -> None:
        """Take a state out of the frontier without expanding it."""
        self.frontier.remove(state)
        self._writer.withdraw(self._numbering.id_of(state))

    def _discover(self, state: State, g: float) -> None:
        self.g[state] = g
        self.settled.discard(state)
        self.frontier.add(state)
        state_id, (f, h) = self._numbering.add(state), self.rank(state, g)
        heapq.heappush(self._queue, (*self.order.key(f, g, h, next(self._arrivals)), state_id))
        parent_id = self._numbering.id_of(self.parent[state]) if state in self.parent else None
        self._writer.offer(state_id, g, parent_id)

    def _next_in_queue(self) -> State:
        while True:
            state_id = heapq.heappop(self._queue)[-1]
            state = self._numbering.state_of(state_id)
            # A state that got a cheaper path has left an old entry behind.
            if state in self.frontier and state_id == self._numbering.id_of(state):
                return state

    @property
    def is_over(self) -> bool:
        return self.goal in self.settled or not self.frontier

    def route(self) -> list[State]:
        backwards = [self.goal] if self.goal in self.settled else []
        while backwards and backwards[-1] in self.parent:
            backwards.append(self.parent[backwards[-1]])
        return backwards[::-1]

    @property
    def cost(self) -> float | None:
        """Of `route()`. It is below the goal's g if a state on it was reopened and still waits."""
        if not (route := self.route()):
            return None
        return self.rounded(math.fsum(self._last_step_cost[state] for state in route[1:]))

    def figures(self, state: State) -> CellFigures:
        if state not in self.g:
            return CellFigures(state, None, self.estimate(state), None, None)
        f, h = self.rank(state, self.g[state])
        return CellFigures(state, self.g[state], h, f, self.parent.get(state))

    def trace(self) -> Trace[State]:
        return Trace(self._writer.offers(), self._numbering, self.rank, self.space, self.order)
