"""All the nodes and edges of a graph that is small enough to draw."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from typing import Any, NamedTuple

from ...errors import InputError
from ...search.checks import checked_steps

MOST_NODES, MOST_EDGES = 30, 80
MOST_STEPS = 1000
"""Out of one node. `neighbours` may be a generator that never ends."""


class Edge(NamedTuple):
    tail: Any
    head: Any
    cost: float
    is_directed: bool


class Graph(NamedTuple):
    start: Any
    goal: Any
    nodes: list[Any]
    edges: list[Edge]

    @property
    def decimals(self) -> int:
        """Two, or as many as give the smallest cost two digits."""
        least = min((edge.cost for edge in self.edges if edge.cost), default=1)
        return min(max(2, 1 - math.floor(math.log10(least))), 8)

    @classmethod
    def of(cls, start: Any, goal: Any, steps: Mapping[Any, Iterable[tuple[Any, float]]]) -> Graph:
        """Two opposite steps of the same cost are one undirected edge.

        No search gains from a loop, or from the dearer of two parallel steps, so they are left out.
        """
        costs: dict[tuple[Any, Any], float] = {}
        for tail, pairs in steps.items():
            for head, cost in pairs:
                if head != tail and cost < costs.get((tail, head), math.inf):
                    costs[tail, head] = cost
        edges: dict[tuple[Any, Any], Edge] = {}
        for (tail, head), cost in costs.items():
            is_directed = costs.get((head, tail)) != cost
            if is_directed or (head, tail) not in edges:
                edges[tail, head] = Edge(tail, head, cost, is_directed)
        goals = [] if goal is None else [goal]
        nodes = dict.fromkeys([start, *steps, *(head for _, head in costs), *goals])
        return cls(start, goal, list(nodes), list(edges.values()))

    @classmethod
    def explored(cls, start: Any, goal: Any, neighbours: Callable[[Any], Any]) -> Graph:
        """The goal, and all that can be reached from the start."""
        nodes, steps = [start], {}
        for node in nodes:
            steps[node] = _steps_from(node, neighbours)
            nodes += [head for head in dict(steps[node]) if head not in nodes]
            if len(nodes) > MOST_NODES:
                raise _too_large(f"more than {MOST_NODES} nodes, or has no end")
        if len((graph := cls.of(start, goal, steps)).edges) > MOST_EDGES:
            raise _too_large(f"more than {MOST_EDGES} edges")
        return graph


def _steps_from(node: Any, neighbours: Callable[[Any], Any]) -> list[tuple[Any, float]]:
    """A dict need not list the goal, or another node that the search never expands."""
    try:
        steps = neighbours(node)
    except KeyError:
        return []
    if isinstance(steps, Iterable):
        steps = list(islice(steps, MOST_STEPS + 1))
        if len(steps) > MOST_STEPS:
            raise _too_large(f"more than {MOST_EDGES} edges")
    return [] if steps is None else list(checked_steps(steps, node))


def _too_large(what: str) -> InputError:
    return InputError(
        f"this graph is too large to draw: it has {what}. "
        "For a search on a map, plot the result of planner.plan(...)"
    )
