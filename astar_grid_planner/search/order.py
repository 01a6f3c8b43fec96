"""Which state of the frontier a search expands next."""

from enum import Enum


class Order(Enum):
    SMALLEST_F = "the smallest f, then the smallest h"
    SMALLEST_F_THEN_G = "the smallest f, then the smallest g"
    OLDEST = "the state that has waited longest"
    NEWEST = "the state that was added last"
    UNKNOWN = "the choice of a student's own code"

    def key(self, f: float, g: float, h: float, arrival: int) -> tuple[float, float]:
        """The smallest key is next. `arrival` counts up as states join the frontier."""
        if self is Order.OLDEST:
            return arrival, 0
        if self is Order.NEWEST:
            return -arrival, 0
        return (f, g) if self is Order.SMALLEST_F_THEN_G else (f, h)

    @property
    def uses_f(self) -> bool:
        return self not in (Order.OLDEST, Order.NEWEST)
