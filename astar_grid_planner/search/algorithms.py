"""The algorithms, each registered under its name. Settings, commands and nodes offer them all."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from threading import Event
from typing import Any

import numpy as np

from ..grid.errors import InputError
from ..grid.polyline import segment_lengths
from .best_first import Search
from .compiled import Buckets, InOrder, Kernel, run_kernel
from .grid_space import GridSpace
from .outcome import Outcome
from .space import Space, State


class Optimal(Enum):
    """When an algorithm's path is sure to be a cheapest one."""

    NEVER = "never"
    IF_ADMISSIBLE = "if the heuristic never overestimates"
    ALWAYS = "always"


@dataclass(frozen=True)
class Algorithm:
    name: str
    title: str
    search: type[Search[Any]] | None
    """The readable form, which runs on any space."""
    optimal: Optimal = Optimal.NEVER
    kernel: Kernel | None = None
    """The same search, pop for pop, for a plain grid."""
    fast_kernel: Kernel | None = None
    """A search for a plain grid that finds the optimum in any order."""
    refusal: Callable[[Space[Any]], str] = lambda space: ""
    """Why it cannot run on a space, or "" if it can."""

    def __post_init__(self) -> None:
        is_search = isinstance(self.search, type) and issubclass(self.search, Search)
        if not is_search and not (self.search is None and self.kernel):
            raise InputError(f"an algorithm needs a subclass of Search, not {self.search!r:.60}")

    @property
    def adds_g_and_h(self) -> bool:
        """Is f the sum of the two?"""
        return (self.search or Search).priority is Search.priority

    @property
    def uses_heuristic(self) -> bool:
        return (self.search or Search).estimate is Search.estimate

    def is_optimal_on(self, space: Space[Any]) -> bool:
        return self.optimal is Optimal.ALWAYS or (
            self.optimal is Optimal.IF_ADMISSIBLE and space.is_admissible
        )

    def stepper(self, space: Space[State], start: State, goal: State) -> Search[State]:
        if self.search is None:
            raise InputError(f"{self.name} has no readable form; use plan(..., record=True)")
        return self.search.over(space, start, goal)

    def run(
        self,
        space: Space[Any],
        start: Any,
        goal: Any,
        *,
        record: bool = False,
        any_order: bool = False,
        cancel: Event | None = None,
    ) -> Outcome:
        """Search to the end, with a kernel if there is one for this space."""
        if type(space) is not GridSpace and (refusal := self.refusal(space)):
            raise InputError(refusal)
        kernel = (self.fast_kernel if any_order else None) or self.kernel
        # A subclass may have changed the steps, and a kernel would not know.
        if kernel is not None and type(space) is GridSpace:
            rank = (self.search or Search).over(space, start, goal).rank if record else None
            return run_kernel(kernel, space, start, goal, rank, cancel)
        search = self.stepper(space, start, goal)
        while not search.is_over:
            if cancel is not None and cancel.is_set():
                return Outcome(search.pops, was_cancelled=True)
            search.step()
        outcome = Outcome(search.pops, cost_m=search.cost, trace=search.trace() if record else None)
        if route := search.route():
            outcome.poses = np.array([space.pose(state) for state in route], dtype=np.float64)
            outcome.length_m = float(segment_lengths(outcome.poses).sum())
        return outcome


ALGORITHMS: dict[str, Algorithm] = {}


def register(algorithm: Algorithm) -> None:
    """A name can be registered again, as when a notebook's cell is run twice."""
    if not isinstance(algorithm, Algorithm):
        raise InputError(f"register takes Algorithm(name, title, search), not {algorithm!r:.60}")
    if algorithm.name in _BUILT_IN:
        raise InputError(f"the name {algorithm.name} is taken; choose another")
    ALGORITHMS[algorithm.name] = algorithm


class Dijkstra(Search[State]):
    def estimate(self, state: State) -> float:
        return 0.0


class Greedy(Search[State]):
    reopens = False

    def priority(self, g: float, h: float) -> float:
        return h


def _jps_refusal(space: Space[Any]) -> str:
    if type(space) is not GridSpace:
        return "jps runs only on a plain grid, with no heuristic or step_cost of one's own"
    if not space.has_uniform_costs():
        return "the search jps needs all free cells to cost the same, and these do not; use astar"
    return ""


_BUILT_IN = {"direct"}  # the method with no search
_JUMPS = InOrder(jumps=True)
register(Algorithm("astar", "A*", Search, Optimal.IF_ADMISSIBLE, InOrder(), Buckets()))
register(Algorithm("dijkstra", "Dijkstra", Dijkstra, Optimal.ALWAYS, InOrder(uses_heuristic=False)))
register(Algorithm("greedy", "Greedy best-first", Greedy, kernel=InOrder(g_weight=0)))
register(
    Algorithm("jps", "Jump point search", None, Optimal.IF_ADMISSIBLE, _JUMPS, _JUMPS, _jps_refusal)
)
_BUILT_IN.update(ALGORITHMS)
