"""Compare the order of a student's expansions with the orders that a search could take."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

from ..student.following import GuidedSearch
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


def follows(trial: Trial, priority: Callable[[Any], float]) -> bool:
    """Did each step take a state with the smallest priority? Reaching the goal is not judged."""
    return all(
        priority(state) <= min(map(priority, known.frontier))
        for known, state in replayed(trial)
        if state != trial.case.goal
    )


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


def first_wrong_step(trial: Trial, form: str) -> str:
    """The first step that no correct A* could take, or "" if the steps are not at fault."""
    if trial.expansions is None:
        return _first_detour(trial) if trial.mistake == "not_cheapest" else ""
    case, goal, order = trial.case, trial.case.goal, []
    for known, state in replayed(trial):
        order.append(state)
        act = f"stops at the goal {goal!r}" if state == goal else f"expands {state!r}"
        why = _why_not(known, state) if form == "search" else _why_too_soon(known, state, trial)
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


def _why_not(known: GuidedSearch[Any], state: Any) -> str:
    chosen = known.figures(state)
    best = min(map(known.figures, known.frontier), key=lambda each: (each.f, repr(each.cell)))
    if chosen.f == best.f:
        return ""
    return (
        f"which has f = {chosen.g:g} + {chosen.h:g} = {chosen.f:g}. But {best.cell!r} is in the "
        f"frontier with f = {best.g:g} + {best.h:g} = {best.f:g}. A* must take the smallest f."
    )


def _why_too_soon(known: GuidedSearch[Any], state: Any, trial: Trial) -> str:
    """Why no good heuristic takes this state yet, or "". The student's own is not known."""
    g, least = known.g[state], trial.case.least_costs[state]
    if g == least:
        return ""
    return (
        f"with g = {g:g}. But a path of cost {least:g} leads to that cell. With a consistent "
        "heuristic, A* finds the cheapest path to a cell before it takes that cell."
    )


def _along_the_path(trial: Trial) -> Iterator[tuple[Any, Any, float]]:
    """Each step of the returned path, with the cost from the start to its end."""
    cost = 0.0
    for before, state in pairwise(trial.reply.path):
        cost += dict(trial.case.steps[before])[state]
        yield before, state, cost


def _ignored_improvement(trial: Trial, order: list[Any]) -> str:
    case = trial.case
    for before, state, cost in _along_the_path(trial):
        for number, parent in enumerate(order, start=1):
            step_cost = dict(case.steps[parent]).get(state)
            if step_cost is not None and (cheaper := case.least_costs[parent] + step_cost) < cost:
                return (
                    f"At step {number} it expands {parent!r}, which gives a path to {state!r} of "
                    f"cost {cheaper:g}. A* must keep {parent!r} as the parent of {state!r}, but "
                    f"this path comes from {before!r}, at cost {cost:g}."
                )
    return ""


def _first_detour(trial: Trial) -> str:
    """For code whose expansions cannot be seen."""
    for number, (_, state, cost) in enumerate(_along_the_path(trial), start=1):
        if cost > (least := trial.case.least_costs[state]):
            return (
                f"At step {number} of its path it reaches {state!r} at cost {cost:g}, "
                f"but a path of cost {least:g} leads there."
            )
    return ""
