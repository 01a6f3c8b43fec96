"""The cost weights at which the cheapest path changes to the other side of an obstacle."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise, repeat, starmap
from typing import Any

import numpy as np

from ..errors import InputError
from ..geometry.polyline import segment_lengths
from ..geometry.poses import Floats, Point
from ..grid.cell_values import MAX_GRADED
from ..grid.crop import box_for_paths, cropped_costmap, worth_cropping
from ..grid.grid_map import Cell
from ..grid.regions import NO_REGION
from ..planning.planner import Planner
from ..search.algorithms import ALGORITHMS
from ..spaces.grid.alternatives import SAME_COST_M
from ..spaces.grid.settings import GridSettings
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
    if "cost_weight" not in (settings := planner.settings).options:
        raise InputError(
            f"--flips follows the cost weight, which is fixed under the preset {settings.preset}. "
            "Use --via X Y to find what sends the path another way, or choose another preset"
        )
    space = planner.grid_space("--flips")
    if space.rule.step_cost is not None:
        raise InputError("cost_weight has no effect under a step_cost; leave that out")
    weighted = GridSpace(space.costmap, replace(space.rule, cost_weight=1))
    if not planner.family.guarantees_optimum or planner.family.algorithm.refusal(weighted):
        raise InputError(
            "--flips follows the cheapest path under every cost weight; "
            "use the algorithm astar, with the heuristic auto at weight 1"
        )
    if not result.found:
        return []
    ends = planner.family.ends(result.start, result.goal)
    # Under a lower weight, no cheapest path is longer than this one costs.
    most_m = _searched(space, ends, MOST_WEIGHT).cost_m(MOST_WEIGHT)
    places = list(map(space.grid.centre, ends))
    box = worth_cropping(space.grid, box_for_paths(space.grid, places[0], places[1], most_m))
    space = GridSpace(cropped_costmap(space.costmap, box), space.rule)
    ends = tuple(map(space.grid.cell_at, places))
    crossings = starmap(_crossing, pairwise(_lowest_lines(space, ends)))
    weights = [LEAST_WEIGHT, *crossings, MOST_WEIGHT]
    # Where two sides tie, a line has one of them, and the user's own search may take the other.
    shown = (_searched(space, ends, sum(pair) / 2, space.rule) for pair in pairwise(weights))
    flips = []
    for index, (below, above) in enumerate(pairwise(shown)):
        before, weight, after = weights[index : index + 3]
        if obstacle_between(planner.grid, planner.costmap.blocked, below.path, above.path):
            low = max((1 - BESIDE) * weight, (before + weight) / 2)
            high = min((1 + BESIDE) * weight, (weight + after) / 2)
            if obstacle := _shown_between(planner, result, low, high):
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


def _lowest_lines(space: GridSpace, ends: tuple[Cell, Cell]) -> Iterator[CostLine]:
    """In the order of the weights at which they are lowest."""
    left, ahead = _searched(space, ends, LEAST_WEIGHT), [_searched(space, ends, MOST_WEIGHT)]
    yield left
    while ahead:
        if left.penalty_m - ahead[-1].penalty_m < SAME_COST_M:
            ahead.pop()
            continue
        weight = _crossing(left, ahead[-1])
        lowest = _searched(space, ends, weight)
        if lowest.cost_m(weight) < left.cost_m(weight) - SAME_COST_M:
            ahead.append(lowest)
        else:
            yield (left := ahead.pop())


def _crossing(below: CostLine, above: CostLine) -> float:
    weight = (above.length_m - below.length_m) / (below.penalty_m - above.penalty_m)
    return float(np.clip(weight, LEAST_WEIGHT, MOST_WEIGHT))


def _searched(
    own: GridSpace, ends: tuple[Cell, Cell], weight: float, search: GridSettings | None = None
) -> CostLine:
    """Run the given search, or else the quickest. A new Planner would inflate the map again."""
    rule = search or replace(own.rule, algorithm="astar", heuristic="auto", weight=1)
    space = GridSpace(own.costmap, replace(rule, cost_weight=weight))
    space.regions, space.idle_kernels = own.regions, own.idle_kernels
    any_order = search is None and space.regions.label_at(ends[0]) != NO_REGION
    path = ALGORITHMS[rule.algorithm].run(space, *ends, any_order=any_order).poses
    steps_m, costs = segment_lengths(path), own.costmap.costs.ravel()
    penalty_m = steps_m @ costs[own.grid.ids_at(path[1:])] / MAX_GRADED
    return CostLine(path, float(steps_m.sum()), float(penalty_m))


def _shown_between(planner: Planner, result: PlanResult, *weights: float) -> Obstacle | None:
    """An obstacle that the user's search passes on different sides under these two weights."""
    planners = [Planner(planner.grid, planner.settings, cost_weight=each) for each in weights]
    results = [each.plan(result.start, result.goal, record=True) for each in planners]
    paths = (each.grid_path for each in results)
    if obstacle := obstacle_between(planner.grid, planner.costmap.blocked, *paths):
        # Both sides of a symmetric obstacle cost the same under every weight.
        extras_m = map(other_side_extra_m, planners, results, repeat(obstacle))
        if any(extra_m is None or extra_m > SAME_COST_M for extra_m in extras_m):
            return obstacle
    return None
