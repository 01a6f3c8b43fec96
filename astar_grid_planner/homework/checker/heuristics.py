"""Examine a heuristic: is it admissible, is it consistent, and does it save A* work?"""

import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain

from ..assignment.grid_rules import Cell, GridRules
from ..assignment.tasks import Task
from ..student.messages import Failure, HeuristicCall, Host
from .cases import Case, cheapest_costs, is_above
from .examiner import limits_for
from .findings import Finding
from .generation import random_grid

OPEN_SIDES = 2, 3, 5, 9, 25
RANDOM_GRIDS = 30, 3, 14
"""How many, and their least and greatest number of cells along a side."""
LEAST_SHARE = 0.45
"""It must save as much as this share of the distance on open floor does."""


@dataclass(frozen=True)
class Estimates:
    """What a heuristic gives on one grid. The case's start is the cell where it is wrong."""

    case: Case
    given: Mapping[Cell, float]
    true: Mapping[Cell, float]

    def introduction(self) -> str:
        start, words = self.case.start, self.case.rules.cell_words
        return f"G is the goal, and S is the cell {start}. A cell is {words}:"

    def lines(self) -> list[str]:
        return self.case.lines()

    def answers(self) -> list[str]:
        return []


def heuristic_findings(host: Host, task: Task) -> Iterator[Finding]:
    tables = []
    for case, true in _cases(task):
        assert case.rows is not None
        limits = limits_for(case.size[0] ** 2)  # it may look at the whole grid for each cell
        reply = host.run(HeuristicCall(limits, task.grid(case.rows), list(case.steps), case.goal))
        failure = reply.failure
        if reply.wrong_kind:
            failure = Failure("not_a_number", f"It returns {reply.wrong_kind}. Return a number.")
        if failure:
            yield Finding.fatal(failure, task.points)
            return
        tables.append(Estimates(case, reply.estimates, true))
    if not any(h for table in tables for h in table.given.values()):
        text = "It always returns 0, so A* becomes Dijkstra's algorithm. Estimate the distance."
        yield Finding.fatal(Failure("unused_heuristic", text), task.points)
        return
    for skill, faults in (("admissible", _too_high), ("consistent", _inconsistent)):
        if first := next(chain.from_iterable(map(faults, tables)), None):
            table, cell, failure = first
            yield Finding(failure, {skill}, replace(table, case=replace(table.case, start=cell)))
    yield from _wasted_work(tables)


@lru_cache(maxsize=64)
def _cases(task: Task) -> list[tuple[Case, dict[Cell, float]]]:
    """Each with the true costs to its goal. The open grids have it in each corner."""
    chance, cases = random.Random(task.seed), []
    for side in OPEN_SIDES:
        rows, ends = [[1] * (side + 1)] * side, [(a, b) for a in (0, side - 1) for b in (0, side)]
        for start, goal in zip(ends, reversed(ends), strict=True):
            cases.append(Case.on_grid(rows, start, goal, task.rules, "astar"))
    count, least, most = RANDOM_GRIDS
    cases += [random_grid(replace(task, kind="astar"), chance, least, most) for _ in range(count)]
    cases.sort(key=lambda case: case.size)
    return [(case, cheapest_costs(case.steps, case.goal)) for case in cases]


def _too_high(table: Estimates) -> Iterator[tuple[Estimates, Cell, Failure]]:
    goal = table.case.goal
    for cell, true in table.true.items():
        if is_above(h := table.given[cell], true):
            text = f"From {cell} to {goal} it gives {h:g}, but a path costs only {true:g}."
            if table.case.rules.cost_across < 2 and h == GridRules().distance(cell, goal):
                text += " With diagonal steps, the Manhattan distance overestimates."
            yield table, cell, Failure("overestimate", text)
        elif h < 0:
            text = f"From {cell} to {goal} it gives {h:g}. That is below 0. Is an abs() missing?"
            yield table, cell, Failure("misleading_heuristic", text)


def _inconsistent(table: Estimates) -> Iterator[tuple[Estimates, Cell, Failure]]:
    h = table.given
    for cell, to, cost in table.case.edges():
        if cell in table.true and is_above(h[cell], cost + h[to]):
            text = (
                f"It gives {h[cell]:g} at {cell}, and {h[to]:g} at its neighbour {to}. "
                f"That step costs {cost:g}, and h may not fall by more than the cost of a step."
            )
            yield table, cell, Failure("inconsistent", text)


def _wasted_work(tables: list[Estimates]) -> Iterator[Finding]:
    """Run A* with it, from the middle of the largest open grids to each corner."""
    for table in tables[-4:]:
        case = table.case.between((OPEN_SIDES[-1] // 2,) * 2, table.case.goal)
        weak = {cell: LEAST_SHARE * h for cell, h in case.estimates.items()}
        yours, needed, good = (
            replace(case, estimates={cell: max(h[cell], 0) for cell in h}).solution.pops
            for h in (table.given, weak, case.estimates)
        )
        if yours > needed:
            text = (
                f"It saves too little work. From {case.start} to {case.goal} on open floor, A* "
                f"expands {yours} cells with it, and {good} with the true distance."
            )
            yield Finding(
                Failure("weak_heuristic", text), {"saves_work"}, replace(table, case=case)
            )
            return
