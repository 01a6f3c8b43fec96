"""A robot that starts with an empty map, senses the walls near it, and plans again."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..errors import InputError
from ..geometry.path import Path
from ..geometry.polyline import segment_lengths
from ..grid.cell_values import FREE, OCCUPIED, UNKNOWN, Occupancy
from ..grid.grid_map import Cell, GridMap, Mask
from ..planning.planner import Planner
from ..search.algorithms import ALGORITHMS
from ..search.dstar_lite import DStarLite
from ..spaces.grid.space import GridSpace
from ..spaces.result import Failure, PlanResult, Status
from ..text import format_number, rounded
from .runs import Run, run_point_robot

SEARCHES = ("astar", "dstar_lite")


@dataclass(eq=False)
class Discovery:
    run: Run
    seen: Mask
    planned_at: list[Cell] = field(default_factory=list)
    expanded: dict[str, list[int]] = field(default_factory=dict)
    """By each search, in each plan. All were asked from the same cells, on the same maps."""

    def row(self) -> dict[str, Any]:
        ends = self.run.result.start, self.run.result.goal
        return self.run.row() | {
            "pops": sum(self.expanded[self.run.method]),
            "replans": max(len(self.planned_at) - 1, 0),
            "with_whole_map_m": rounded(self.run.planner.plan(*ends).length),
        }


class _Replanning:
    """Both searches behind one call, which gives the path and the number of expansions."""

    def __init__(self, goal: Cell) -> None:
        self._goal = goal
        self._repairing: DStarLite[Cell] | None = None

    def astar(self, space: GridSpace, here: Cell) -> tuple[list[Cell], int]:
        outcome = ALGORITHMS["astar"].run(space, here, self._goal)
        return list(map(space.grid.cell_of, space.grid.ids_at(outcome.poses))), outcome.pops

    def dstar_lite(self, space: GridSpace, here: Cell) -> tuple[list[Cell], int]:
        search = self._repairing = self._repairing or DStarLite(space, here, self._goal)
        assert isinstance(search.space, GridSpace)
        search.move_to(here)
        search.update(space, space.changed_since(search.space))
        expanded = sum(1 for _ in search)
        return search.route(), expanded


def discover(
    truth: Planner,
    start: Any,
    goal: Any,
    range_m: float,
    also: Collection[str] = (),
    on_step: Callable[[int], None] = lambda cells_left: None,
) -> Discovery:
    """The planner's algorithm chooses the path. The searches in `also` only count their work."""
    method, grid = truth.settings.algorithm, truth.grid
    _check(truth, range_m)
    first = PlanResult(truth.query(start, goal), start, goal)
    found = Discovery(
        Run(truth, method, first, "no_path", [start[:2]]), np.zeros(grid.data.shape, bool)
    )
    found.expanded = {name: [] for name in SEARCHES if name == method or name in also}
    if isinstance(ends := truth.family.ends(start, goal), Failure):
        raise InputError(ends.describe())
    here, real = ends[0], _what_a_sensor_reads(truth)
    belief = grid.with_data(np.full(grid.data.shape, FREE, dtype=np.int8))
    belief.unseen = None
    planner, searches = Planner(belief, truth.settings), _Replanning(ends[1])
    trail, ahead = [here], [here]
    while ahead and (here != ends[1] or not found.planned_at):
        near = _cells_within(grid, here, range_m)
        found.seen[near] = True
        if (belief.data[near] != real[near]).any() or not found.planned_at:
            belief.data[near] = real[near]
            planner = planner.updated(belief)
            found.planned_at.append(here)
            for name, counts in found.expanded.items():
                path, expanded = getattr(searches, name)(planner.space, here)
                counts.append(expanded)
                ahead = path if name == method else ahead
            if len(found.planned_at) == 1 and ahead:
                first = replace(first, length=float(segment_lengths(_centres(grid, ahead)).sum()))
        if len(ahead) > 1:
            ahead = ahead[1:]
            trail.append(here := ahead[0])
        on_step(len(ahead))
    # The contact evaluator has the last word on whether the robot kept clear of the real walls.
    first = replace(first, route=Path.through(_centres(grid, trail)))
    found.run = run_point_robot(truth, first, method)
    if not ahead and found.run.outcome == "arrived":
        found.run.outcome = Status.NO_PATH.value
    return found


def _check(truth: Planner, range_m: float) -> None:
    truth.grid_space("--sense")
    if truth.settings.algorithm not in SEARCHES:
        raise InputError(f"--sense needs the algorithm {' or '.join(SEARCHES)}")
    # It must know the next cell's cost, and all that its body could touch there.
    radius_m, cell_m = truth.settings.radius_m, truth.grid.resolution
    least_m = math.ceil(1000 * (radius_m + (2.5 if radius_m else 0.75) * cell_m) - 1e-3) / 1000
    if not least_m <= range_m < math.inf:
        raise InputError(
            f"--sense must be {format_number(least_m, 'm', 3)} or more here, "
            "or the robot could hit a wall before it sees it"
        )


def _what_a_sensor_reads(truth: Planner) -> Occupancy:
    data = truth.grid.data
    floor = np.where(
        truth.costmap.unknown, UNKNOWN, data * (truth.settings.cell_values != "occupancy")
    )
    return np.where(truth.costmap.walls.mask, OCCUPIED, floor).astype(np.int8)


def _cells_within(grid: GridMap, cell: Cell, range_m: float) -> tuple[Any, Any]:
    """The rows and columns of the cells that a circle around this one's centre touches."""
    reach = min(range_m / grid.resolution, grid.width + grid.height)
    rows, columns = (
        np.arange(max(middle - math.ceil(reach), 0), min(middle + math.ceil(reach) + 1, size))
        for middle, size in zip(cell[::-1], grid.data.shape, strict=True)
    )
    gap_y, gap_x = (
        np.maximum(abs(a - b) - 0.5, 0) for a, b in ((rows, cell[1]), (columns, cell[0]))
    )
    inside_y, inside_x = np.nonzero(np.hypot(gap_y[:, None], gap_x) <= reach)
    return rows[inside_y], columns[inside_x]


def _centres(grid: GridMap, cells: list[Cell]) -> Any:
    return grid.to_metres(np.add(cells, 0.5))
