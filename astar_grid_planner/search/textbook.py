"""A* as the textbooks give it. Read this first.

`best_first.Search` is the same algorithm, made to pause after each expansion and to keep a trace.
"""

import heapq
import itertools
import math
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

State = TypeVar("State", bound=Hashable)


def astar_search(
    start: State,
    goal: State,
    neighbours: Callable[[State], Iterable[tuple[State, float]]],
    heuristic: Callable[[State], float],
) -> list[State]:
    """The states from start to goal, or [] if there is no path.

    `neighbours(state)` gives each next state with the cost of the step to it, 0 or more.
    The path is a cheapest one if the heuristic is admissible: it never overestimates.

    >>> roads = {"A": [("B", 1), ("C", 5)], "B": [("C", 1)], "C": []}
    >>> astar_search("A", "C", roads.get, heuristic=lambda town: 0)
    ['A', 'B', 'C']
    """
    g = {start: 0.0}  # the cost of the cheapest known path to each discovered state
    parent: dict[State, State] = {}  # the state before it on that path
    arrival = itertools.count()  # breaks ties, so that states are never compared
    frontier = [(heuristic(start), next(arrival), 0.0, start)]  # the open list, a priority queue

    while frontier:
        _, _, cost, state = heapq.heappop(frontier)
        if cost > g[state]:
            continue  # a cheaper path to this state was found after this entry was pushed
        if state == goal:
            route = [state]
            while route[-1] in parent:
                route.append(parent[route[-1]])
            return route[::-1]
        for neighbour, step_cost in neighbours(state):
            if not step_cost >= 0:
                raise ValueError(f"the step from {state!r} to {neighbour!r} costs {step_cost}")
            new_g = cost + step_cost
            if new_g < g.get(neighbour, math.inf):
                g[neighbour], parent[neighbour] = new_g, state
                f = new_g + heuristic(neighbour)
                heapq.heappush(frontier, (f, next(arrival), new_g, neighbour))
    return []
