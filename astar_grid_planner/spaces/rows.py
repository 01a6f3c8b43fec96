"""How the states of a search are written: their names, their figures, and the open list's rows."""

import math
from typing import Any

from ..search.order import Order
from ..search.trace import CellFigures, Trace
from ..text import format_number


def written(figures: CellFigures, decimals: int = 2) -> dict[str, str]:
    """g, h and f as text. If f is g + h, the rounded numbers add up too.

    h gives way, by 1 in its last digit at most. So equal values of f or of g still look equal.

    >>> written(CellFigures("A", 1.414, 5.243, 6.657, None))
    {'g': '1.41', 'h': '5.25', 'f': '6.66'}
    """
    _, g, h, f, _ = figures
    if g is not None and f is not None and _is_sum(figures) and h and math.isfinite(f):
        h = max(round(f, decimals) - round(g, decimals), 0)
    values = {"g": g, "h": h, "f": f}
    return {letter: format_number(value, decimals=decimals) for letter, value in values.items()}


def below_f(trace: Trace[Any]) -> str:
    """What f is made of. It is read from the first figures, so it holds for any subclass."""
    known = trace.discovered(10)
    if not all(map(_is_sum, known)):
        return "g"
    return "g + h" if any(each.h for each in known) else ""


def _is_sum(figures: CellFigures) -> bool:
    return math.isclose(figures.f or 0, (figures.g or 0) + figures.h, abs_tol=1e-6)


class Rows:
    """It needs no map."""

    noun = "state"
    verb = "expanded"
    unit = "metres"
    """Of the numbers in a row."""
    decimals = 2
    tie_rule = "and it was discovered first"
    """Why a state wins when all its numbers are tied."""

    def name(self, trace: Trace[Any], state: Any) -> str:
        return str(state)

    def row(self, trace: Trace[Any], figures: CellFigures) -> dict[str, str]:
        """A state in a table."""
        name, *others = self.columns(trace, figures).items()
        return dict((name, *written(figures, self.decimals).items(), *others))

    def columns(self, trace: Trace[Any], figures: CellFigures) -> dict[str, str]:
        """Of its row: the column before g, h and f, and any after them."""
        parent = "none" if figures.parent is None else self.name(trace, figures.parent)
        return {self.noun: self.name(trace, figures.cell), "parent": parent}

    def why_next(self, trace: Trace[Any], step: int, queue: list[CellFigures]) -> str:
        """Why the first of the queue is next. Empty if the order of the trace says that."""
        return ""

    def note(self, trace: Trace[Any], step: int) -> str:
        """A sentence on h, at the state that was expanded last."""
        return ""

    def ending(self, trace: Trace[Any]) -> str:
        """Why a search that has found a path is over."""
        last = "start" if trace.order is Order.SMALLEST_F_THEN_G else "goal"
        return f"The {last} was expanded, so the search is over."
