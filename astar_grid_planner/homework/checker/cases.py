"""A case is one small search problem, a graph or a grid, that knows its own answer."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ...search.best_first import Search
from ..assignment.grid_rules import WALL, GridRules, Rows
from ..assignment.tasks import OwnMap
from ..student.cell_paths import why_no_step

Steps = Mapping[Any, Sequence[tuple[Any, float]]]
NOISE = 1e-9
"""Two costs that differ by less are equal. Sums of square roots depend on their order."""


def cheapest_costs(steps: Steps, start: Any) -> dict[Any, float]:
    """From `start` to each state that it can reach."""
    search = Search(start, None, steps.__getitem__)
    while not search.is_over:
        search.step()
    return search.g


def is_above(cost: float, other: float) -> bool:
    return cost > other + NOISE * max(1, abs(other))


def rows_as_text(rows: Rows, marks: Mapping[Any, str]) -> list[str]:
    """A `#` for a wall, a `.` for a cell that costs 1, and a digit for one that costs more."""
    return [
        "".join(marks.get((r, c), "#.23456789"[cost]) for c, cost in enumerate(row))
        for r, row in enumerate(rows)
    ]


@dataclass(frozen=True, eq=False)
class Case:
    """A problem with a consistent heuristic, so A* is right with a closed list and without."""

    start: Any
    goal: Any
    steps: Steps
    estimates: Mapping[Any, float]
    rows: Rows | None = None
    rules: GridRules = field(default_factory=GridRules)
    search: str = "astar"
    """Only A* has a heuristic, and breadth-first search counts each step as 1."""
    source: OwnMap | None = None

    @classmethod
    def on_grid(
        cls, rows: Sequence[Sequence[int]], start: Any, goal: Any, rules: GridRules, search: str
    ) -> Case:
        fixed = tuple(map(tuple, rows))
        return cls(start, goal, rules.steps(fixed), {}, fixed, rules, search).between(start, goal)

    @classmethod
    def drawn(
        cls, lines: Sequence[Sequence[str]], quarters: int, rules: GridRules, search: str
    ) -> Case:
        """From rows of `#`, `.`, `S` and `G`, turned to the left by so many quarters."""
        lines = np.rot90([list(line) for line in lines], quarters).tolist()
        places = {mark: (r, c) for r, line in enumerate(lines) for c, mark in enumerate(line)}
        rows = [[WALL if mark == "#" else 1 for mark in line] for line in lines]
        return cls.on_grid(rows, places["S"], places["G"], rules, search)

    def between(self, start: Any, goal: Any) -> Case:
        """The same grid with other ends."""
        is_informed, distance = self.search == "astar", self.rules.distance
        estimates = {cell: distance(cell, goal) if is_informed else 0 for cell in self.steps}
        return replace(self, start=start, goal=goal, estimates=estimates)

    def under(self, rules: GridRules) -> Case:
        """The same grid with other moves, or without its costs."""
        assert self.rows is not None
        return Case.on_grid(rules.priced(self.rows), self.start, self.goal, rules, self.search)

    def neighbours(self, state: Any) -> Sequence[tuple[Any, float]]:
        """With the costs by which a path is judged."""
        steps = self.steps[state]
        return [(to, 1) for to, _ in steps] if self.search == "bfs" else steps

    @cached_property
    def least_costs(self) -> dict[Any, float]:
        return cheapest_costs({state: self.neighbours(state) for state in self.steps}, self.start)

    @cached_property
    def solution(self) -> Search[Any]:
        """A correct search that has run to its end."""
        search = Search(self.start, self.goal, self.neighbours, self.estimates.__getitem__)
        while not search.is_over:
            search.step()
        return search

    @cached_property
    def size(self) -> tuple[int, int]:
        """Its cells and its walls, or its states and its edges."""
        if self.rows is not None:
            cells = len(self.rows) * len(self.rows[0])
            return cells, cells - len(self.steps)
        return len(self.steps), sum(map(len, self.steps.values()))

    def why_no_step(self, state: Any) -> str:
        if self.rows is None:
            return "no edge leads there"
        walls = [[cost == WALL for cost in row] for row in self.rows]
        return why_no_step(walls, state[::-1] if isinstance(state, tuple) else state)

    def renamed(self, names: Mapping[Any, Any]) -> Case:
        """As a graph whose states have other names."""
        steps = {
            names[state]: [(names[to], cost) for to, cost in out]
            for state, out in self.steps.items()
        }
        estimates = {names[state]: h for state, h in self.estimates.items()}
        return Case(names[self.start], names[self.goal], steps, estimates, search=self.search)

    def edges(self) -> Iterator[tuple[Any, Any, float]]:
        return ((state, to, cost) for state, out in self.steps.items() for to, cost in out)

    def lines(self) -> list[str]:
        """The case as text. A grid without costs is a maze that `load_map` reads."""
        if self.rows is not None:
            marks = {self.rules.place(self.goal): "G", self.rules.place(self.start): "S"}
            return rows_as_text(self.rules.as_seen(self.rows), marks)
        heads = {state: f"{state!r} has" for state in self.steps}
        if self.search == "astar":
            heads = {
                state: f"{head} h = {self.estimates[state]:g};" for state, head in heads.items()
            }
        return [f"{heads[s]} neighbours: {list(self.steps[s])}" for s in self.states_in_order()]

    def states_in_order(self) -> list[Any]:
        """The start first, and the goal last."""
        return sorted(self.steps, key=lambda s: (s != self.start, s == self.goal, repr(s)))
