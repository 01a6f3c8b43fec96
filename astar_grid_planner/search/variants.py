"""Four searches that differ from A* in a line or two."""

from .best_first import Search
from .order import Order
from .space import State


class Greedy(Search[State]):
    """It expands the state that seems nearest to the goal, and ignores the cost so far."""

    reopens = False

    def priority(self, g: float, h: float) -> float:
        return h


class Dijkstra(Search[State]):
    """A* with h = 0."""

    def estimate(self, state: State) -> float:
        return 0.0

    @classmethod
    def uses_heuristic(cls) -> bool:
        return cls.estimate is not Dijkstra.estimate


class BreadthFirst(Dijkstra[State]):
    """The frontier is a queue: first in, first out. So its path has the fewest steps."""

    order = Order.OLDEST

    def relax(self, state: State, neighbour: State, cost: float) -> None:
        if neighbour not in self.g:  # the first path to a state has the fewest steps
            self.set_parent(neighbour, state, cost)


class DepthFirst(Dijkstra[State]):
    """The frontier is a stack: last in, first out. It goes back only at a dead end."""

    order = Order.NEWEST
    reopens = False

    def relax(self, state: State, neighbour: State, cost: float) -> None:
        self.set_parent(neighbour, state, cost)  # to the top of the stack, even if it is in it
