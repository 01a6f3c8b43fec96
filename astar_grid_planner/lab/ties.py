"""Is a student's search A* with only another rule for ties?"""

from itertools import pairwise

from ..homework.checker.cases import is_above
from ..spaces.result import PlanResult


def differ_by_ties(yours: PlanResult, ours: PlanResult) -> bool:
    """It took each cell in the order of f, and left none behind that has a smaller f."""
    trace, our_trace, cost = yours.recording, ours.recording, ours.cost
    if not (trace and our_trace and cost and ours.optimal and 0 < yours.pops != ours.pops):
        return False

    def f_of(cell: object) -> float:
        return trace.figures(cell, trace.pops).f or 0

    taken = trace.expanded(trace.pops)
    needed = {
        cell
        for cell in our_trace.expanded(ours.pops)
        if is_above(cost, our_trace.figures(cell, ours.pops).f or 0)
    }
    is_in_order = not any(is_above(f, next_f) for f, next_f in pairwise(map(f_of, taken)))
    return yours.cost == cost and is_in_order and needed <= set(taken)
