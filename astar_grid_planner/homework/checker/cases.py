"""A case is one small search problem, a graph or a grid, that knows its own answer."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ...search.best_first import Search
from ..student.process import Task
from ..student.search_file import why_no_step

Steps = Mapping[Any, Sequence[tuple[Any, float]]]
Rows = tuple[tuple[int, ...], ...]
LEAST_CPU_S, CPU_S_PER_STATE = 1.0, 0.003


def cheapest_costs(steps: Steps, start: Any) -> dict[Any, float]:
    """From `start` to each state that it can reach."""
    search = Search(start, None, steps.__getitem__)
    while not search.is_over:
        search.step()
    return search.g


@dataclass(frozen=True, eq=False)
class Case:
    """A problem with a consistent heuristic, so A* is right with a closed list and without."""

    start: Any
    goal: Any
    steps: Steps
    estimates: Mapping[Any, float]
    rows: Rows | None = None
    """For a grid: 1 for a wall and 0 for a free cell. Its states are (row, column)."""

    @classmethod
    def on_grid(cls, rows: Sequence[Sequence[int]], start: Any, goal: Any) -> Case:
        free = {(r, c) for r, row in enumerate(rows) for c, wall in enumerate(row) if not wall}
        steps = {
            (r, c): [
                (to, 1) for to in ((r - 1, c), (r, c + 1), (r + 1, c), (r, c - 1)) if to in free
            ]
            for r, c in sorted(free)
        }
        manhattan = {(r, c): abs(r - goal[0]) + abs(c - goal[1]) for r, c in steps}
        return cls(start, goal, steps, manhattan, tuple(map(tuple, rows)))

    @classmethod
    def drawn(cls, lines: Sequence[Sequence[str]], quarters: int = 0) -> Case:
        """From rows of `#`, `.`, `S` and `G`, turned to the left by so many quarters."""
        lines = np.rot90([list(line) for line in lines], quarters).tolist()
        places = {mark: (r, c) for r, line in enumerate(lines) for c, mark in enumerate(line)}
        rows = [[int(mark == "#") for mark in line] for line in lines]
        return cls.on_grid(rows, places["S"], places["G"])

    @cached_property
    def least_costs(self) -> dict[Any, float]:
        return cheapest_costs(self.steps, self.start)

    @cached_property
    def solution(self) -> Search[Any]:
        """A correct A* that has run to its end."""
        search = Search(self.start, self.goal, self.steps.__getitem__, self.estimates.__getitem__)
        while not search.is_over:
            search.step()
        return search

    @property
    def size(self) -> tuple[int, int]:
        if self.rows is not None:
            return len(self.rows) * len(self.rows[0]), sum(map(sum, self.rows))
        return len(self.steps), sum(map(len, self.steps.values()))

    def task(self, form: str) -> Task:
        count = self.size[0]
        task = Task(self.start, self.goal, LEAST_CPU_S + CPU_S_PER_STATE * count, 20 * count + 100)
        if form == "astar":
            return replace(task, grid=self.rows)
        return replace(task, steps=self.steps, estimates=self.estimates)

    def why_no_step(self, state: Any) -> str:
        if self.rows is None:
            return "no edge leads there"
        return why_no_step(self.rows, state[::-1] if isinstance(state, tuple) else state)

    def renamed(self, names: Mapping[Any, Any]) -> Case:
        """As a graph whose states have other names."""
        steps = {
            names[state]: [(names[to], cost) for to, cost in out]
            for state, out in self.steps.items()
        }
        estimates = {names[state]: h for state, h in self.estimates.items()}
        return Case(names[self.start], names[self.goal], steps, estimates)

    def edges(self) -> Iterator[tuple[Any, Any, float]]:
        return ((state, to, cost) for state, out in self.steps.items() for to, cost in out)

    def lines(self) -> list[str]:
        """The case as text. A grid is a maze that `load_map` reads."""
        if self.rows is not None:
            marks = {self.goal: "G", self.start: "S"}
            return [
                "".join(marks.get((r, c), ".#"[wall]) for c, wall in enumerate(row))
                for r, row in enumerate(self.rows)
            ]
        return [
            f"{state!r} has h = {self.estimates[state]:g}; neighbours: {list(self.steps[state])}"
            for state in self.states_in_order()
        ]

    def states_in_order(self) -> list[Any]:
        """The start first, and the goal last."""
        return sorted(self.steps, key=lambda s: (s != self.start, s == self.goal, repr(s)))
