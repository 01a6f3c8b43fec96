"""Each function returns the list of actions that leads to a goal, or [] if there is none.

problem.start() gives the first state, and problem.is_goal(state) tests a state.
problem.successors(state) gives a list of (next_state, action, cost).
"""

from typing import Any


def depth_first(problem: Any) -> list[Any]:
    # TODO: take the newest state out of the frontier.
    return []


def a_star(problem: Any, heuristic: Any) -> list[Any]:
    # TODO: take the state with the smallest g + heuristic(state, problem).
    return []
