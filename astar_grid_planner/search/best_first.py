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

from collections.abc import Callable, Iterable
from copy import copy
from functools import partial
from heapq import heappop, heappush
from math import fsum, inf
from typing import Any

from ..errors import InputError
from .checks import check_function, checked_steps
from .order import Order
from .space import Numbering, Space, State
from .stepper import Stepper
from .trace import CellFigures, Relaxations, Trace, TraceWriter

ROUNDING = 1e-13
"""A path that is cheaper by a smaller share than this differs only by the noise of floats."""

Entry = tuple[Any, ...]
"""The two keys of the queue, the state's id, its `CellFigures`, and the cost of its last step."""
ID, STATE, H, STEP_COST, FIGURES = 2, 3, 5, 8, slice(3, 8)
Removal = tuple[Any, bool]
"""A state that left the frontier, and whether it was expanded."""
as_figures: Callable[[Any], Any] = partial(tuple.__new__, CellFigures)
"""Twice as fast as `CellFigures(*values)`."""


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
        self.g = {start: 0.0}  # the cost of the cheapest known path to each state
        self.parent: dict[State, State] = {}  # the state before it on that path
        self.frontier = {start}  # the open list: discovered, and waiting
        self.settled: set[State] = set()  # the closed list: expanded
        self.pops = 0
        self.space, self._numbering = space, Numbering() if space is None else space.numbering()
        f, h = self.rank(start, 0.0)
        entry: Entry = f, h, self._numbering.add(start), start, 0.0, h, f, None, 0.0
        self._queue = [entry]  # the frontier as a priority queue, with outdated entries too
        self._newest = {start: entry}
        self._history: list[Entry | Removal] = [entry]  # all that a trace needs
        # Calls take most of the time in Python, so these two let plain A* do without some.
        self._wants_cheaper = type(self).relax is Search.relax
        self._is_plain = space is None and self.adds_g_and_h() and self.order is Order.SMALLEST_F

    @classmethod
    def over(cls, space: Space[State], start: State, goal: State) -> Search[State]:
        check_function(space.heuristic, "a space's heuristic", "state", "goal")
        search = cls(
            start, goal, space.neighbours, lambda state: space.heuristic(state, goal), space=space
        )
        search.reopens = cls.reopens and space.reopens
        return search

    def copy(self) -> Search[State]:
        """The same search, to be stepped without changing this one. They share their states."""
        other = copy(self)
        for name, value in vars(self).items():
            if isinstance(value, dict | list | set | Numbering):
                setattr(other, name, value.copy())
        return other

    def step(self) -> CellFigures | None:
        while self.frontier and self.goal not in self.settled:
            entry = heappop(self._queue)
            state = entry[STATE]
            # A state that got a cheaper path has left an old entry behind.
            if entry is self._newest[state] and state in self.frontier:
                self.expand(state)
                return as_figures(entry[FIGURES])
        return None

    def expand(self, state: State) -> None:
        """Take a state out of the frontier, and relax the step to each of its neighbours."""
        self.frontier.discard(state)
        self.settled.add(state)
        self.pops += 1
        self._history.append((state, True))
        if state == self.goal:
            return
        g, reopens, wants_cheaper = self.g, self.reopens, self._wants_cheaper
        here = g[state]
        for neighbour, cost in checked_steps(self.neighbours(state), state):
            if wants_cheaper and here + cost >= g.get(neighbour, inf):
                continue
            if reopens or neighbour not in self.settled:
                self.relax(state, neighbour, cost)

    def relax(self, state: State, neighbour: State, cost: float) -> None:
        """Reach `neighbour` from `state`, if that is cheaper than its best known path."""
        g, known = self.g[state] + cost, self.g.get(neighbour, inf)
        if g < known and (known == inf or self.rounded(g) < known * (1 - ROUNDING)):
            self.set_parent(neighbour, state, cost)

    def set_parent(self, state: State, parent: State, cost: float) -> None:
        """Put a state into the frontier, with the path that comes from `parent`."""
        g = self.g[parent] + cost
        if (older := self._newest.get(state)) is None:
            h, state_id = self.estimate(state), len(self._newest)
        else:
            h, state_id = older[H], older[ID]
            self.settled.discard(state)
        if self._is_plain:
            f = g + h
            entry = f, h, state_id, state, g, h, f, parent, cost
        else:
            g = self.rounded(g)
            f, state_id = self.checked_priority(g, h), self._numbering.add(state)
            first, second = self.order.key(f, g, h, len(self._history))
            entry = first, second, state_id, state, g, h, f, parent, cost
        self.g[state], self.parent[state], self._newest[state] = g, parent, entry
        self.frontier.add(state)
        self._history.append(entry)
        heappush(self._queue, entry)

    def withdraw(self, state: State) -> None:
        """Take a state out of the frontier without expanding it."""
        self.frontier.remove(state)
        self._history.append((state, False))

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
        return self.rounded(fsum(self._newest[state][STEP_COST] for state in route[1:]))

    def figures(self, state: State) -> CellFigures:
        if state not in self.g:
            return CellFigures(state, None, self.estimate(state), None, None)
        return as_figures(self._newest[state][FIGURES])

    def trace(self) -> Trace[State]:
        return Trace(self._relaxations(), self._numbering, self.rank, self.space, self.order)

    def _relaxations(self) -> Relaxations:
        writer, ids = TraceWriter(), dict[State, int]()
        for event in self._history:
            if len(event) == 2:
                state, was_expanded = event
                (writer.pop if was_expanded else writer.withdraw)(ids[state])
            else:
                _, _, state_id, state, g, _, _, parent, _ = event
                writer.offer(state_id, g, ids[parent] if ids else None)
                ids[state] = self._numbering.add(state) if self._is_plain else state_id
        return writer.offers()
