"""Is a heuristic admissible and consistent on one map, for one goal? If not, where not?"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError, finite_pose
from ..geometry.poses import Floats
from ..grid.boxes import Box
from ..grid.grid_map import Cell, Mask
from ..planning.planner import Planner
from ..spaces.grid.moves import neighbour_views
from ..spaces.grid.space import GridSpace
from ..spaces.result import Failure
from ..text import format_number, rounded

NOISE = 1e-6
"""A difference below this share of the numbers is only rounding."""


class Overestimate(NamedTuple):
    cell: Cell
    h_m: float
    cost_to_goal_m: float


class Drop(NamedTuple):
    """A step over which h falls by more than the step costs."""

    cell: Cell
    next_cell: Cell
    h_m: float
    next_h_m: float
    step_cost_m: float


@dataclass(frozen=True, eq=False)
class HeuristicReport:
    goal: Cell
    overestimates: Mask
    drops: Mask
    """Both are `[y, x]`. `drops` marks the cell at which such a step begins."""
    worst_overestimate: Overestimate | None
    worst_drop: Drop | None
    cell_m: float

    @property
    def admissible(self) -> bool:
        return self.worst_overestimate is None

    @property
    def consistent(self) -> bool:
        """A consistent heuristic is also 0 at the goal, and so it is admissible."""
        return self.worst_drop is None and self.admissible

    def sentences(self) -> list[str]:
        def metres(value: float) -> str:
            return format_number(value, "m", 3)

        lines = ["It is admissible: h is never above the cost of the cheapest path to the goal."]
        if over := self.worst_overestimate:
            lines = [
                f"It is not admissible: h overestimates in {_cells(self.overestimates)}.",
                f"At worst, the cell {over.cell} has h = {metres(over.h_m)}, "
                f"but its cheapest path to the goal costs {metres(over.cost_to_goal_m)}.",
            ]
            if over.h_m > 0.5 / self.cell_m * over.cost_to_goal_m and self.cell_m < 0.25:
                lines.append(f"Does it count cells? Give metres: a cell is {self.cell_m:g} m.")
        if drop := self.worst_drop:
            lines += [
                f"It is not consistent: from {_cells(self.drops)}, "
                "h falls by more than a step costs.",
                f"At worst, it falls from {metres(drop.h_m)} at {drop.cell} to "
                f"{metres(drop.next_h_m)} at {drop.next_cell}, "
                f"and that step costs {metres(drop.step_cost_m)}.",
            ]
        elif self.consistent:
            lines.append("It is consistent: h never falls by more than a step costs.")
        else:
            lines.append("It is not consistent, because h is not 0 at the goal.")
        if not self.admissible:
            return [*lines, "So A* may return a path that is not a cheapest one."]
        when = "." if self.consistent else " only if it reopens cells that it has expanded."
        return [*lines, f"So A* is sure to find a cheapest path to this goal{when}"]

    def report(self) -> dict[str, Any]:
        def plain(worst: Overestimate | Drop | None) -> dict[str, Any] | None:
            items = {} if worst is None else worst._asdict()
            return {k: rounded(v) if k.endswith("_m") else v for k, v in items.items()} or None

        return {
            "admissible": self.admissible,
            "consistent": self.consistent,
            "worst_overestimate": plain(self.worst_overestimate),
            "worst_drop": plain(self.worst_drop),
            "text": self.sentences(),
        }


def check_heuristic(planner: Planner, goal: Sequence[float]) -> HeuristicReport:
    """Check the planner's heuristic, with its weight, in each cell that has a path to the goal."""
    space, grid = planner.grid_space("checking a heuristic"), planner.grid
    pose = finite_pose(goal, "goal")
    if isinstance(ends := planner.family.ends(pose, pose), Failure):
        raise InputError(ends.describe("the goal"))
    true_m = space.cost_tree(ends[1], towards=True).cost_m.reshape(grid.data.shape)
    reached = np.isfinite(true_m)
    h_m = space.heuristics(reached, ends[1])
    np.minimum(h_m, np.finfo(float).max / 4, out=h_m)  # so that inf - inf cannot happen
    too_high, overestimate = _overestimates(h_m, true_m)
    del true_m
    drops, drop = _drops(space, h_m, reached)
    return HeuristicReport(ends[1], too_high, drops, overestimate, drop, grid.resolution)


def _overestimates(h_m: Floats, true_m: Floats) -> tuple[Mask, Overestimate | None]:
    too_high_m = true_m * -(1 + NOISE)
    too_high_m += h_m
    y, x = divmod(int(too_high_m.argmax()), h_m.shape[1])
    worst = Overestimate((x, y), h_m.item(y, x), true_m.item(y, x))
    return too_high_m > 0, worst if too_high_m[y, x] > 0 else None


def _drops(space: GridSpace, h_m: Floats, reached: Mask) -> tuple[Mask, Drop | None]:
    """One move at a time, and only from the cells where h falls by more than its length."""
    grid, by_id, drops = space.grid, h_m.ravel(), np.zeros(h_m.shape, dtype=np.bool_)
    h_at, worst, worst_m = neighbour_views(np.pad(h_m, 1)), None, 0.0
    for move in space.rule.moves:
        least_m = 0 if space.rule.step_cost else math.hypot(*move) * grid.resolution
        suspects = reached & ~space.costmap.blocked
        for tile in Box.whole(h_m.shape).tiles():
            suspects[tile] &= h_m[tile] > (h_at(*move)[tile] + least_m) * (1 + NOISE / 2)
        here, there, step_m = space.steps_from(suspects, move)
        fall_m = (by_id[here] - (by_id[there] + step_m) * (1 + NOISE)) * reached.ravel()[there]
        drops.ravel()[here[fall_m > 0]] = True
        if fall_m.max(initial=0) > worst_m:
            index = fall_m.argmax()
            first, second, worst_m = here[index], there[index], fall_m[index]
            cells = grid.cell_of(first), grid.cell_of(second)
            worst = Drop(*cells, by_id.item(first), by_id.item(second), step_m.item(index))
    return drops, worst


def _cells(cells: Mask) -> str:
    count = np.count_nonzero(cells)
    return f"{count:,} cell{'' if count == 1 else 's'}"
