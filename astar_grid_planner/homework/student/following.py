"""Judge a student's path, and follow the expansions that led to it."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Any

from ...search.best_first import Search
from ...search.order import Order
from ...search.space import State
from .messages import Reply

Neighbours = Callable[[Any], Iterable[tuple[Any, float]]]


class GuidedSearch(Search[State]):
    """The student's code chooses each state. g and the parents are what A* would then know."""

    order = Order.UNKNOWN

    def follow(self, states: Iterable[State]) -> None:
        """Expand these states. One that is not in the frontier, as an old entry, is skipped."""
        for state in states:
            if state in self.frontier and not self.is_over:
                self.expand(state)


def expansions_of(reply: Reply, start: Any, goal: Any) -> list[Any] | None:
    """With the goal last, if a path reached it. None if what was seen cannot be the whole truth."""
    seen = reply.expansions if start in reply.expansions[:1] else [start, *reply.expansions]
    if not reply.expansions or not set(reply.path[1:-1]) - {start, goal} <= set(seen):
        return [start] if start == goal else None
    return [*seen, goal] if goal in reply.path else seen


def answer_fault(reply: Reply, returns: Sequence[str] = ("path",)) -> str:
    """Why the reply is not the kind of value that was asked for, or ""."""
    wanted = "only a list of states, or [] for no path"
    if len(returns) > 1:
        wanted = (
            f"({', '.join(returns)}), where the path is a list of states, or [] if there is none"
        )
    if reply.wrong_kind:
        return f"It returns {reply.wrong_kind} as its path. Return {wanted}."
    if reply.parts > len(returns):
        return f"It returns a tuple of {reply.parts} values. Return {wanted}."
    return ""


def path_fault(
    path: Sequence[Any],
    start: Any,
    goal: Any,
    neighbours: Neighbours,
    why_no_step: Callable[[Any], str],
) -> str:
    """Why this is not a path from start to goal, or "". No path at all is no fault here."""
    if not path:
        return ""
    if (path[0], path[-1]) == (goal, start) and start != goal:
        return "Its path runs from the goal to the start. Reverse it."
    if path[0] != start:
        return f"Its path begins at {path[0]!r}. It must begin at the start, {start!r}."
    if step := first_bad_step(path, neighbours):
        state, after = step
        return f"Its path goes from {state!r} to {after!r}, but {why_no_step(after)}."
    if path[-1] != goal:
        return f"Its path stops at {path[-1]!r}. It must reach the goal, {goal!r}."
    return ""


def first_bad_step(path: Sequence[Any], neighbours: Neighbours) -> tuple[Any, ...]:
    """Its two states, or () if every step is legal."""
    return next((step for step in pairwise(path) if step[1] not in dict(neighbours(step[0]))), ())


def path_cost(path: Sequence[Any], neighbours: Neighbours) -> float:
    return sum(dict(neighbours(state))[after] for state, after in pairwise(path))
