"""What an algorithm is, and all algorithms by name. Settings, commands and nodes offer each."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from threading import Event
from typing import Any, Protocol

from ..errors import InputError
from .best_first import Search
from .order import Order
from .outcome import Outcome
from .refusal import Refusal, SearchRefused
from .space import Space, State
from .stepper import Stepper
from .trace import Rank


class Kernel(Protocol):
    """A compiled search, for one kind of space."""

    def fits(self, space: Space[Any]) -> bool: ...

    def prepare(self, space: Any) -> None: ...

    def run(
        self, space: Any, start: Any, goal: Any, rank: Rank | None, cancel: Event | None
    ) -> Outcome: ...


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
    """The same search, step for step, for the spaces that it fits."""
    fast_kernel: Kernel | None = None
    """A search that finds the optimum in any order."""
    refusal: Callable[[Space[Any]], Refusal | str] = lambda space: ""
    """Why it cannot run on a space, or "" if it can."""
    guarantee: str = ""
    """What a learner may rely on, as a sentence."""
    is_any_angle: bool = False
    """Its path is made of straight lines, and not of the space's own steps."""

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
    def order(self) -> Order:
        return (self.search or Search).order

    def is_optimal_on(self, space: Space[Any]) -> bool:
        if self.optimal is Optimal.IF_EQUAL_STEPS:
            return space.has_equal_steps()
        if self.optimal is Optimal.IF_ADMISSIBLE:
            return space.is_admissible or type(space).heuristic is Space.heuristic
        return self.optimal is Optimal.ALWAYS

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
        most_pops: float = math.inf,
    ) -> Outcome:
        """Search to the end, with a kernel if there is one for this space."""
        kernel = (self.fast_kernel if any_order else None) or self.kernel
        if kernel is not None and kernel.fits(space):
            rank = (self.search or Search).over(space, start, goal).rank if record else None
            return kernel.run(space, start, goal, rank, cancel)
        if refusal := self.refusal(space):
            raise SearchRefused(refusal)
        search = self.stepper(space, start, goal)
        while not search.is_over and search.pops < most_pops:
            if cancel is not None and cancel.is_set():
                return Outcome(search.pops, was_cancelled=True)
            search.step()
        outcome = Outcome(search.pops, cost_m=search.cost, trace=search.trace() if record else None)
        outcome.gave_up = not search.is_over
        if route := search.route():
            outcome.set_path(route, search.space or space)
        return outcome


ALGORITHMS: dict[str, Algorithm] = {}
"""`spaces/built_in.py` has ours."""
RESERVED = {"direct"}  # the method with no search


def register(algorithm: Algorithm) -> None:
    """A name can be registered again, as when a notebook's cell is run twice."""
    if not isinstance(algorithm, Algorithm):
        raise InputError(f"register takes Algorithm(name, title, search), not {algorithm!r:.60}")
    if algorithm.name in RESERVED:
        raise InputError(f"the name {algorithm.name} is taken; choose another")
    ALGORITHMS[algorithm.name] = algorithm
