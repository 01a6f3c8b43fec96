"""The student gets a problem object, and returns actions. Here an action is the next state."""

from types import SimpleNamespace
from typing import Any


def adapt(function: Any, start: Any, goal: Any, neighbours: Any, heuristic: Any = None) -> Any:
    problem = SimpleNamespace(
        start=lambda: start,
        is_goal=lambda state: state == goal,
        successors=lambda state: [(to, to, cost) for to, cost in neighbours(state)],
    )
    if heuristic is None:
        actions = function(problem)
    else:
        actions = function(problem, lambda state, problem: heuristic(state))
    return [start, *actions] if actions or start == goal else []
