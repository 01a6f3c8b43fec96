"""Compare the order of a student's expansions with the orders that a search could take."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

from ...search.trace import CellFigures
from ...spaces.rows import written
from ..assignment.tasks import Task
from ..student.following import GuidedSearch
from .cases import is_above
from .trial import Trial


class _Stale(GuidedSearch[Any]):
    """It never updates a state's g."""

    def relax(self, state: Any, neighbour: Any, cost: float) -> None:
        if neighbour not in self.g:
            self.set_parent(neighbour, state, cost)


def replayed(
    trial: Trial, kind: type[GuidedSearch[Any]] = GuidedSearch
) -> Iterator[tuple[GuidedSearch[Any], Any]]:
    """Each expansion, with what A* knows just before it."""
    case = trial.case
    known = kind(case.start, case.goal, case.steps.__getitem__, case.estimates.__getitem__)
    known.reopens = False
    for state in trial.expansions or []:
        if state in known.frontier and not known.is_over:
            yield known, state
            known.expand(state)


def follows(
    trial: Trial,
    priority: Callable[[Any, float], float],
    kind: type[GuidedSearch[Any]] = GuidedSearch,
) -> bool:
    """Did each step take the smallest priority(state, g)? Reaching the goal is not judged."""
    return trial.expansions is not None and not any(
        is_above(priority(state, known.g[state]), priority(other, known.g[other]))
        for known, state in replayed(trial, kind)
        if state != trial.case.goal
        for other in known.frontier
    )


def follows_if_stale(trial: Trial, heuristic: Callable[[Any, Any], float]) -> bool:
    return follows(trial, lambda state, g: g + heuristic(state, trial.case.goal), _Stale)


def takes_smallest_f_if_stale(trial: Trial) -> bool:
    """Is the order right, at least for a search that misses its updates of g?"""
    return any(
        not any(_why_not(known, state) for known, state in replayed(trial, kind))
        for kind in (_Stale, GuidedSearch)
    )


def first_parents(trial: Trial) -> dict[Any, Any]:
    """For each state, the one whose expansion discovered it."""
    parents: dict[Any, Any] = {}
    for state in reversed(trial.expansions or []):
        parents |= {to: state for to, _ in trial.case.steps.get(state, ())}
    return parents


def first_wrong_step(trial: Trial, task: Task) -> str:
    """The first step that no correct A* could take, or "" if the steps are not at fault."""
    if trial.mistake == "repeated_expansion":
        return _most_repeated(trial)
    if trial.mistake == "wrong_figure" or not (trial.has_valid_path or trial.reply.path == []):
        return ""
    if trial.expansions is None or task.kind != "astar":
        return _first_detour(trial) if trial.mistake == "not_cheapest" else ""
    case, goal, order = trial.case, trial.case.goal, []
    for known, state in replayed(trial):
        order.append(state)
        act = f"stops at the goal {goal!r}" if state == goal else f"expands {state!r}"
        why = _why_too_soon(known, state, trial) if task.takes_grid else _why_not(known, state)
        if why:
            return f"At step {len(order)} it {act}, {why}"
    if trial.mistake == "not_cheapest":
        return _ignored_improvement(trial, order)
    waiting = {to for state in order for to, _ in case.steps[state]} - set(order)
    if trial.mistake == "missed_path" and waiting:
        example = goal if goal in waiting else min(waiting, key=repr)
        return (
            f"After step {len(order)}, a correct A* has {example!r} in its frontier, and goes on."
        )
    return ""


def _most_repeated(trial: Trial) -> str:
    for state, count in Counter(trial.reply.expansions).most_common(1):
        if count > 1 and state in trial.case.steps:
            return f"It had expanded {state!r} at least {count} times when it was stopped."
    return ""


def _why_not(known: GuidedSearch[Any], state: Any) -> str:
    chosen = known.figures(state)
    best = min(map(known.figures, known.frontier), key=lambda each: (each.f, repr(each.cell)))
    if not is_above(chosen.f or 0, best.f or 0):
        return ""
    return (
        f"which has {sum_of(chosen)}. But {best.cell!r} is in the frontier with {sum_of(best)}. "
        "A* must take the smallest f."
    )


def sum_of(figures: CellFigures) -> str:
    return "f = {g} + {h} = {f}".format(**written(figures, decimals=4))


def _why_too_soon(known: GuidedSearch[Any], state: Any, trial: Trial) -> str:
    """Why no good heuristic takes this state yet, or "". The student's own is not known."""
    g, least = known.g[state], trial.case.least_costs[state]
    if not is_above(g, least):
        return ""
    return (
        f"when the best path that it has seen to that cell costs {g:g}. But one of cost {least:g} "
        "leads there. With a consistent heuristic, A* finds the cheapest path to a cell first."
    )


def _along_the_path(trial: Trial) -> Iterator[tuple[Any, Any, float]]:
    """Each step of the returned path, with the cost from the start to its end."""
    cost = 0.0
    for before, state in pairwise(trial.reply.path):
        cost += dict(trial.case.neighbours(before))[state]
        yield before, state, cost


def _ignored_improvement(trial: Trial, order: list[Any]) -> str:
    case = trial.case
    for before, state, cost in _along_the_path(trial):
        for number, parent in enumerate(order, start=1):
            step_cost = dict(case.steps[parent]).get(state)
            if step_cost is None:
                continue
            if is_above(cost, cheaper := case.least_costs[parent] + step_cost):
                return (
                    f"At step {number} it expands {parent!r}, which gives a path to {state!r} of "
                    f"cost {cheaper:g}. A* must keep {parent!r} as the parent of {state!r}, but "
                    f"this path comes from {before!r}, at cost {cost:g}."
                )
    return ""


def _first_detour(trial: Trial) -> str:
    """For code whose expansions cannot be seen."""
    for number, (_, state, cost) in enumerate(_along_the_path(trial), start=1):
        if is_above(cost, least := trial.case.least_costs[state]):
            return (
                f"At step {number} of its path it reaches {state!r} at cost {cost:g}, "
                f"but a path of cost {least:g} leads there."
            )
    return ""
