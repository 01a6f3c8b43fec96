"""Is a heuristic admissible and consistent on one map, for one goal? If not, where not?"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError, finite_pose
from ..grid.grid_map import Cell, Mask
from ..planning.planner import Planner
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
    here, there, step_m = space.all_steps(~planner.costmap.blocked)
    true_m = space.cost_tree(ends[1], towards=True).cost_m
    reached = np.flatnonzero(np.isfinite(true_m))
    h_m = np.zeros(grid.data.size)
    h_m[reached] = [space.heuristic(grid.cell_of(i), ends[1]) for i in reached]
    h_m = np.minimum(h_m, np.finfo(float).max / 4)  # so that inf - inf cannot happen
    too_high_m = h_m - true_m * (1 + NOISE)
    fall_m = np.where(
        np.isfinite(true_m[there]), h_m[here] - (h_m[there] + step_m) * (1 + NOISE), 0
    )
    overestimate = drop = None
    if too_high_m.max() > 0:
        worst = too_high_m.argmax()
        overestimate = Overestimate(grid.cell_of(worst), h_m.item(worst), true_m.item(worst))
    if fall_m.max(initial=0) > 0:
        worst = fall_m.argmax()
        first, second = here[worst], there[worst]
        cells = grid.cell_of(first), grid.cell_of(second)
        drop = Drop(*cells, h_m.item(first), h_m.item(second), step_m.item(worst))
    drops = np.zeros(grid.data.shape, dtype=np.bool_)
    drops.ravel()[here[fall_m > 0]] = True
    return HeuristicReport(
        ends[1], too_high_m.reshape(drops.shape) > 0, drops, overestimate, drop, grid.resolution
    )


def _cells(cells: Mask) -> str:
    count = np.count_nonzero(cells)
    return f"{count:,} cell{'' if count == 1 else 's'}"
