"""What all readable searches share: they pause after each expansion, and keep a trace."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from numbers import Real
from typing import Any, Generic

from ..errors import InputError
from .checks import PLAIN_NUMBERS, checked_cost
from .order import Order
from .space import Space, State
from .trace import CellFigures, Trace


class Stepper(ABC, Generic[State]):
    order = Order.SMALLEST_F
    start: State
    goal: State
    heuristic: Callable[[State], float] | None
    pops: int
    """The number of expansions so far."""
    space: Space[State] | None = None
    """What the search runs over, if `over` made it."""
    family: Any = None
    """What knows its map and how to show it, if a Planner made it."""

    @classmethod
    @abstractmethod
    def over(cls, space: Space[State], start: State, goal: State) -> Stepper[State]: ...

    @abstractmethod
    def step(self) -> CellFigures | None:
        """Expand one state. None when the search is over."""

    @property
    @abstractmethod
    def is_over(self) -> bool: ...

    @abstractmethod
    def route(self) -> list[State]:
        """The path from start to goal, or [] if none has been found."""

    @property
    @abstractmethod
    def cost(self) -> float | None:
        """Of `route()`."""

    @abstractmethod
    def trace(self) -> Trace[State]:
        """The search so far, to be looked at as it stood after any number of steps."""

    def __iter__(self) -> Iterator[CellFigures]:
        return iter(self.step, None)

    def estimate(self, state: State) -> float:
        """h."""
        if self.heuristic is None:
            return 0.0
        h = self.heuristic(state)
        is_plain = type(h) in PLAIN_NUMBERS and h >= 0
        return float(h) if is_plain else checked_cost(h, "the heuristic of {}", state)

    def priority(self, g: float, h: float) -> float:
        """f. It must depend on g and h alone, since a trace works it out again."""
        return g + h

    @classmethod
    def adds_g_and_h(cls) -> bool:
        """Is f the sum of the two?"""
        return cls.priority is Stepper.priority

    @classmethod
    def uses_heuristic(cls) -> bool:
        return True

    def rounded(self, cost: float) -> float:
        return float(cost) if self.space is None else self.space.rounded(cost)

    def rank(self, state: State, g: float) -> tuple[float, float]:
        """(f, h) for a path to `state` that costs g."""
        h = self.estimate(state)
        return self.checked_priority(g, h), h

    def checked_priority(self, g: float, h: float) -> float:
        f = self.priority(g, h)
        if type(f) is not float and not isinstance(f, Real):
            raise InputError(f"priority must give one number, not {f!r:.60}")
        return self.rounded(f)
