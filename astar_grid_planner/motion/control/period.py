"""Measure how long each command lasts."""

from collections import deque

from ..diff_drive import PERIOD_S

LONGEST_PERIOD_S = 0.5
SLACK_S = 0.02
"""No timer is exact."""
REMEMBERED = 5


class Period:
    """The gaps between the ticks of one goal, since a program may rest between two goals."""

    def __init__(self) -> None:
        self._gaps_s: deque[float] = deque(maxlen=REMEMBERED)
        self._last_s: float | None = None

    def on_tick(self, now_s: float) -> None:
        if self._last_s is not None:
            self._gaps_s.append(now_s - self._last_s)
        self._last_s = now_s

    @property
    def usual_s(self) -> float:
        """The longest of the last few."""
        return round(max((PERIOD_S, *self._gaps_s)), 3)

    @property
    def longest_s(self) -> float:
        """The most that the next command may last."""
        return self.usual_s if self._gaps_s else LONGEST_PERIOD_S

    @property
    def refusal(self) -> str:
        if self.usual_s <= LONGEST_PERIOD_S + SLACK_S:
            return ""
        return (
            f"{self.usual_s:.2g} s passed between two time steps, "
            f"and the limit is {LONGEST_PERIOD_S:g} s"
        )
