"""The cost weights at which the cheapest path changes to the other side of an obstacle."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from ..geometry.polyline import segment_lengths
from ..geometry.poses import Floats, Point
from ..grid.cell_values import MAX_GRADED
from ..grid.grid_map import Cell
from ..planning.planner import Planner
from ..spaces.algorithms import ALGORITHMS
from ..spaces.grid.alternatives import SAME_COST_M
from ..spaces.grid.ends import Refusal
from ..spaces.grid.regions import NO_REGION
from ..spaces.grid.space import GridSpace
from ..spaces.result import PlanResult
from ..text import describe_place, format_number, rounded
from .sides import Obstacle, obstacle_between, other_side_extra_m

LEAST_WEIGHT, MOST_WEIGHT = 0.001, 50.0
"""At 0 itself, cell costs no longer choose between paths of one length."""
BESIDE = 0.01
"""A flip is checked at this share below and above its weight."""


@dataclass(frozen=True, eq=False)
class CostLine:
    """One path. Under the weight w, it costs `length_m + w * penalty_m`."""

    path: Floats
    length_m: float
    penalty_m: float

    def cost_m(self, weight: float) -> float:
        return self.length_m + weight * self.penalty_m


@dataclass(frozen=True, eq=False)
class Flip:
    weight: float
    obstacle: Point
    below: CostLine
    above: CostLine

    def report(self) -> dict[str, Any]:
        return {
            "cost_weight": rounded(self.weight),
            "obstacle": list(map(rounded, self.obstacle)),
            "length_below_m": rounded(self.below.length_m),
            "length_above_m": rounded(self.above.length_m),
        }


def find_flips(planner: Planner, result: PlanResult) -> list[Flip]:
    """The least cost is the lowest of many lines, so it bends only where two of them cross.

    One search at the crossing of two known lines finds a lower line, or shows that there is none.
    """
    ends = planner.join_ends(result.start, result.goal)
    assert not isinstance(ends, Refusal)
    flips, blocked = [], planner.costmap.blocked
    for below, above in pairwise(_lowest_lines(planner, ends)):
        if obstacle := obstacle_between(planner.grid, blocked, below.path, above.path):
            weight = _crossing(below, above)
            if _is_more_than_a_tie(planner, result, weight, obstacle):
                flips.append(Flip(weight, obstacle.place, below, above))
    return flips


def flip_sentences(flips: list[Flip], name: str, now: float) -> list[str]:
    if not flips:
        return [f"No {name} from {LEAST_WEIGHT:g} to {MOST_WEIGHT:g} changes a side."]
    return [
        f"At {name} {flip.weight:.4g}, it changes sides at {describe_place(flip.obstacle)}. "
        f"It is {format_number(flip.below.length_m, 'm')} long below that value, "
        f"and {format_number(flip.above.length_m, 'm')} above it."
        for flip in flips
    ] + [f"No other value up to {MOST_WEIGHT:g} changes a side. It is {now:g} now."]


def _lowest_lines(planner: Planner, ends: tuple[Cell, Cell]) -> Iterator[CostLine]:
    """In the order of the weights at which they are lowest."""
    left, ahead = _cheapest(planner, ends, LEAST_WEIGHT), [_cheapest(planner, ends, MOST_WEIGHT)]
    yield left
    while ahead:
        if left.penalty_m - ahead[-1].penalty_m < SAME_COST_M:
            ahead.pop()
            continue
        weight = _crossing(left, ahead[-1])
        lowest = _cheapest(planner, ends, weight)
        if lowest.cost_m(weight) < left.cost_m(weight) - SAME_COST_M:
            ahead.append(lowest)
        else:
            yield (left := ahead.pop())


def _crossing(below: CostLine, above: CostLine) -> float:
    weight = (above.length_m - below.length_m) / (below.penalty_m - above.penalty_m)
    return float(np.clip(weight, LEAST_WEIGHT, MOST_WEIGHT))


def _cheapest(planner: Planner, ends: tuple[Cell, Cell], weight: float) -> CostLine:
    """A new Planner would inflate the map again for each of hundreds of weights."""
    space = GridSpace(planner.costmap, planner.settings.quickest().changed(cost_weight=weight))
    space.regions, space.idle_kernels = planner.space.regions, planner.space.idle_kernels
    any_order = space.regions.label_at(ends[0]) != NO_REGION
    path = ALGORITHMS["astar"].run(space, *ends, any_order=any_order).poses
    steps_m, costs = segment_lengths(path), planner.costmap.costs.ravel()
    penalty_m = steps_m @ costs[planner.grid.ids_at(path[1:])] / MAX_GRADED
    return CostLine(path, float(steps_m.sum()), float(penalty_m))


def _is_more_than_a_tie(
    planner: Planner, result: PlanResult, weight: float, obstacle: Obstacle
) -> bool:
    """Both sides of a symmetric obstacle cost the same under every weight."""
    for beside in ((1 - BESIDE) * weight, min((1 + BESIDE) * weight, MOST_WEIGHT)):
        trial = Planner(planner.grid, planner.settings.quickest(), cost_weight=beside)
        extra_m = other_side_extra_m(trial, trial.plan(result.start, result.goal), obstacle)
        if extra_m is None or extra_m > SAME_COST_M:
            return True
    return False
