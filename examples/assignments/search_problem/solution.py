"""A solution that earns all points."""

import heapq
from itertools import count
from typing import Any


def depth_first(problem: Any) -> list[Any]:
    return best_first(problem, lambda g, state, age: -age)


def a_star(problem: Any, heuristic: Any) -> list[Any]:
    return best_first(problem, lambda g, state, age: g + heuristic(state, problem))


def best_first(problem: Any, priority: Any) -> list[Any]:
    frontier, expanded, ages = [(0, 0, 0, problem.start(), [])], set(), count(1)
    while frontier:
        _, _, g, state, actions = heapq.heappop(frontier)
        if problem.is_goal(state):
            return actions
        if state not in expanded:
            expanded.add(state)
            for to, action, cost in problem.successors(state):
                age = next(ages)
                entry = priority(g + cost, to, age), age, g + cost, to, [*actions, action]
                heapq.heappush(frontier, entry)
    return []
