"""Make a failing case smaller for as long as it still fails in the same way."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from ..assignment.grid_rules import Cell, Rows
from .cases import Case
from .examiner import Examiner
from .generation import with_letters
from .trial import Trial

MOST_TRIALS = 1500
MOST_STATES_RUN, MOST_LINES = 150_000, 5_000_000
"""They keep the time down. Counts, unlike a clock, give the same case on every computer."""


def shrunk(trial: Trial, mistake: Callable[[Trial], str | None], examiner: Examiner) -> Trial:
    if trial.is_runaway or trial.case.source:
        return trial  # each try would take long, and small cases come first anyway
    trials = states = lines = 0
    while True:
        for case in _smaller(trial.case, examiner.task.is_undirected):
            trials, states = trials + 1, states + case.size[0]
            if trials > MOST_TRIALS or states > MOST_STATES_RUN or lines > MOST_LINES:
                return trial
            if _kind(case) == _kind(trial.case):
                lines += (tried := examiner.run(case)).reply.lines
                if mistake(tried) == mistake(trial):
                    trial = tried
                    break
                if tried.is_runaway:
                    return trial
        else:
            return trial


def _kind(case: Case) -> tuple[bool, bool]:
    return case.solution.cost is None, case.start == case.goal


def _smaller(case: Case, is_undirected: bool) -> Iterator[Case]:
    if case.rows:
        for rows, start, goal in _smaller_grids(case.rows, case.start, case.goal):
            yield Case.on_grid(rows, start, goal, case.rules, case.search)
        return
    for each in _smaller_graphs(case):
        edges = set(each.edges())
        if not is_undirected or edges == {(to, state, cost) for state, to, cost in edges}:
            yield each


def _smaller_grids(rows: Rows, *ends: Cell) -> Iterator[tuple[Any, ...]]:
    """Without one row, one column, one wall or one cell's cost."""
    for gone in set(range(len(rows))) - {r for r, _ in ends}:
        yield rows[:gone] + rows[gone + 1 :], *((r - (r > gone), c) for r, c in ends)
    for gone in set(range(len(rows[0]))) - {c for _, c in ends}:
        narrower = [row[:gone] + row[gone + 1 :] for row in rows]
        yield narrower, *((r, c - (c > gone)) for r, c in ends)
    for r, row in enumerate(rows):
        for c in (c for c, cost in enumerate(row) if cost != 1):
            yield [*rows[:r], (*row[:c], 1, *row[c + 1 :]), *rows[r + 1 :]], *ends


def _smaller_graphs(case: Case) -> Iterator[Case]:
    """Without one state or one edge, with a simpler number, or with tidier names."""
    steps, estimates = case.steps, case.estimates
    for gone in (state for state in steps if state not in (case.start, case.goal)):
        kept = {
            state: [step for step in out if step[0] != gone]
            for state, out in steps.items()
            if state != gone
        }
        yield replace(case, steps=kept, estimates={state: estimates[state] for state in kept})
    for state, gone, _ in case.edges():
        yield replace(case, steps={**steps, state: [s for s in steps[state] if s[0] != gone]})
    yield from filter(_is_consistent, _with_simpler_numbers(case))
    if set((lettered := with_letters(case)).steps) != set(steps):
        yield lettered


def _with_simpler_numbers(case: Case) -> Iterator[Case]:
    if any(case.estimates.values()):
        yield replace(case, estimates=dict.fromkeys(case.steps, 0))
    if any(cost % 1 or cost == 0 for *_, cost in case.edges()):
        whole = {
            s: [(to, int(16 * cost) or 1) for to, cost in out] for s, out in case.steps.items()
        }
        yield replace(case, steps=whole, estimates={s: 16 * h for s, h in case.estimates.items()})
    for state, h in case.estimates.items():
        for lower in _below(h, least=0):
            yield replace(case, estimates={**case.estimates, state: lower})
    for state, target, cost in case.edges():
        for lower in _below(cost, least=1):
            out = [(to, lower if to == target else old) for to, old in case.steps[state]]
            yield replace(case, steps={**case.steps, state: out})


def _below(value: float, least: int) -> list[int]:
    return sorted(
        {each for each in (least, int(value / 2), int(value - 1)) if least <= each < value}
    )


def _is_consistent(case: Case) -> bool:
    h = case.estimates
    return all(h[state] <= cost + h[to] for state, to, cost in case.edges())
