"""The algorithms, each registered under its name. Settings, commands and nodes offer them all."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from threading import Event
from typing import Any

from ..errors import InputError
from ..search.best_first import Search
from ..search.dstar_lite import DStarLite, dstar_refusal
from ..search.order import Order
from ..search.outcome import Outcome
from ..search.space import Space, State
from ..search.stepper import Stepper
from ..search.variants import BreadthFirst, DepthFirst, Dijkstra, Greedy
from .grid.compiled import AnyAngle, Buckets, InOrder, Kernel, run_kernel
from .grid.space import GridSpace
from .grid.theta_star import ThetaStar, theta_refusal


class Optimal(Enum):
    """When an algorithm's path is sure to be a cheapest one."""

    NEVER = "never"
    IF_ADMISSIBLE = "if the heuristic never overestimates"
    IF_EQUAL_STEPS = "if all steps cost the same"
    ALWAYS = "always"


@dataclass(frozen=True)
class Algorithm:
    name: str
    title: str
    search: type[Stepper[Any]] | None
    """The readable form, which runs on any space."""
    optimal: Optimal = Optimal.NEVER
    kernel: Kernel | None = None
    """The same search, step for step, for a plain grid."""
    fast_kernel: Kernel | None = None
    """A search for a plain grid that finds the optimum in any order."""
    refusal: Callable[[Space[Any]], str] = lambda space: ""
    """Why it cannot run on a space, or "" if it can."""
    guarantee: str = ""
    """What a learner may rely on, as a sentence."""

    def __post_init__(self) -> None:
        is_search = isinstance(self.search, type) and issubclass(self.search, Stepper)
        if not is_search and not (self.search is None and self.kernel):
            raise InputError(f"an algorithm needs a subclass of Search, not {self.search!r:.60}")

    @property
    def adds_g_and_h(self) -> bool:
        return (self.search or Search).adds_g_and_h()

    @property
    def uses_heuristic(self) -> bool:
        return (self.search or Search).uses_heuristic()

    @property
    def is_any_angle(self) -> bool:
        return isinstance(self.kernel, AnyAngle)

    @property
    def order(self) -> Order:
        return (self.search or Search).order

    def is_optimal_on(self, space: Space[Any]) -> bool:
        if self.optimal is Optimal.IF_EQUAL_STEPS:
            return (
                type(space) is GridSpace
                and space.rule.neighbours == 4
                and space.has_uniform_costs()
            )
        return self.optimal is Optimal.ALWAYS or (
            self.optimal is Optimal.IF_ADMISSIBLE and space.is_admissible
        )

    def stepper(self, space: Space[State], start: State, goal: State) -> Stepper[State]:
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
            outcome.set_path(route, search.space or space)
        return outcome


ALGORITHMS: dict[str, Algorithm] = {}


def register(algorithm: Algorithm) -> None:
    """A name can be registered again, as when a notebook's cell is run twice."""
    if not isinstance(algorithm, Algorithm):
        raise InputError(f"register takes Algorithm(name, title, search), not {algorithm!r:.60}")
    if algorithm.name in _BUILT_IN:
        raise InputError(f"the name {algorithm.name} is taken; choose another")
    ALGORITHMS[algorithm.name] = algorithm


def _jps_refusal(space: Space[Any]) -> str:
    if type(space) is not GridSpace:
        return "jps runs only on a plain grid, with no heuristic or step_cost of one's own"
    if not space.has_uniform_costs():
        return "the search jps needs all free cells to cost the same, and these do not; use astar"
    return ""


_BUILT_IN = {"direct"}  # the method with no search
_JUMPS = InOrder(jumps=True)
for _algorithm in (
    Algorithm(
        "astar",
        "A*",
        Search,
        Optimal.IF_ADMISSIBLE,
        InOrder(),
        Buckets(),
        guarantee="A* finds a cheapest path if h is consistent.",
    ),
    Algorithm(
        "dijkstra",
        "Dijkstra",
        Dijkstra,
        Optimal.ALWAYS,
        InOrder(uses_heuristic=False),
        guarantee="Dijkstra always finds a cheapest path.",
    ),
    Algorithm(
        "greedy",
        "Greedy best-first",
        Greedy,
        kernel=InOrder(g_weight=0),
        guarantee="Greedy search finds a path, but not always a cheapest one.",
    ),
    Algorithm(
        "bfs",
        "Breadth-first",
        BreadthFirst,
        Optimal.IF_EQUAL_STEPS,
        guarantee="Breadth-first search finds the fewest steps, and ignores their costs.",
    ),
    Algorithm(
        "dfs",
        "Depth-first",
        DepthFirst,
        guarantee="Depth-first search finds a path, which may be very long.",
    ),
    Algorithm(
        "jps",
        "Jump point search",
        None,
        Optimal.IF_ADMISSIBLE,
        _JUMPS,
        _JUMPS,
        _jps_refusal,
        "Jump point search finds a cheapest path if h is consistent.",
    ),
    Algorithm(
        "theta",
        "Theta*",
        ThetaStar,
        kernel=AnyAngle(),
        refusal=theta_refusal,
        guarantee="Theta* finds a path of straight lines, but not always a cheapest one.",
    ),
    Algorithm(
        "dstar_lite",
        "D* Lite",
        DStarLite,
        Optimal.IF_ADMISSIBLE,
        refusal=dstar_refusal,
        guarantee="D* Lite finds a cheapest path, backwards: its g is the cost to the goal.",
    ),
):
    register(_algorithm)
_BUILT_IN.update(ALGORITHMS)
