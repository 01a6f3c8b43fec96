"""Why a state is next, or why a search is over, in the words that the lab and the slides share."""

from typing import Any

from ..search.order import Order
from ..search.trace import CellFigures, Trace
from ..spaces.result import PlanResult, Status
from ..spaces.rows import Rows, written
from ..text import as_sentence, format_number
from .scene import view_of

MOST_RIVALS = 40
ROUNDING_M = 1e-6
"""Costs that are nearer to each other differ only by rounding."""
NO_PATH = "The frontier is empty, so there is no path."


def why_it_is_next(rows: Rows, trace: Trace[Any], step: int, queue: list[CellFigures]) -> str:
    """`queue` holds the first `MOST_RIVALS` states of the frontier."""
    reason = rows.why_next(trace, step, queue) or _by_the_order(rows, trace, step, queue)
    return f"{reason} {rows.note(trace, step)}".strip()


def why_it_is_over(result: PlanResult, trace: Trace[Any]) -> str:
    failure, is_students = result.failure, trace.order is Order.UNKNOWN
    if result.status is Status.SEARCH_FAILED:
        return "Your search failed here."
    if trace.pops == 0 and is_students:
        return "We cannot see the steps of this code, so we show only its answer."
    if failure is None:
        return "Your code returned its path here." if is_students else view_of(result).ending(trace)
    if not failure.is_proven:
        return as_sentence(failure.describe())
    if is_students and len(trace.frontier_ids(trace.pops)):
        return "Your code stopped early: it returned no path before its frontier was empty."
    return NO_PATH


def _by_the_order(rows: Rows, trace: Trace[Any], step: int, queue: list[CellFigures]) -> str:
    (first, *others), order = queue, trace.order
    name, texts = rows.name(trace, first.cell), written(first, rows.decimals)
    f = texts["f"]
    if order is Order.UNKNOWN:
        return f"Your code takes {trace.current(step + 1)} next. The smallest f is {f}, at {name}."
    letter = "g" if order is Order.SMALLEST_F_THEN_G else "h"
    tied = [each for each in others if (each.f or 0) - (first.f or 0) < ROUNDING_M]
    lead_m = min((getattr(e, letter) - getattr(first, letter) for e in tied), default=0)
    if not others:
        reason = f"it is the only {rows.noun} in the frontier"
    elif not order.uses_f:
        reason = "it has waited longest" if order is Order.OLDEST else "it was added last"
    elif not tied:
        looks_tied = written(others[0], rows.decimals)["f"] == f
        closer = format_number(first.f, decimals=rows.decimals + 2)
        reason = f"it has the smallest f, {closer if looks_tied else f}"
    elif lead_m > ROUNDING_M:
        reason = f"f is tied at {f}, and it has the smallest {letter}, {texts[letter]}"
    elif lead_m == 0 and tied[0].f == first.f:
        reason = f"f and {letter} are tied, {rows.tie_rule}"
    else:
        reason = f"f is tied at {f} but for rounding, and that puts it first"
    return f"{name} is next: {reason}."
