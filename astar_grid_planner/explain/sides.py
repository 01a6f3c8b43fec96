"""On which side of an obstacle a path passes, and what the other side would cost."""

from dataclasses import dataclass

import numpy as np

from ..geometry.poses import Floats, Point
from ..grid.crop import box_around
from ..grid.enclosure import between
from ..grid.grid_map import Cell, GridMap, Mask
from ..grid.regions import Regions
from ..planning.planner import Planner
from ..spaces.grid.alternatives import find_alternatives
from ..spaces.result import PlanResult


@dataclass(frozen=True)
class Obstacle:
    cell: Cell
    place: Point


def obstacle_between(grid: GridMap, walls: Mask, first: Floats, second: Floats) -> Obstacle | None:
    """The largest piece of these walls that the two paths pass on different sides."""
    enclosed = between(grid, first, second) & walls
    if not enclosed.any():
        return None
    rows, columns = box = box_around(grid, np.vstack((first, second)))
    pieces = Regions(~enclosed[box], diagonally=True)
    cells = np.argwhere(pieces.cells(pieces.largest()))[:, ::-1] + (columns.start, rows.start)
    x, y = cells[np.hypot(*(cells - cells.mean(axis=0)).T).argmin()].tolist()
    return Obstacle((x, y), grid.centre((x, y)))


def other_side_extra_m(planner: Planner, result: PlanResult, obstacle: Obstacle) -> float | None:
    """How much more than a cheapest path its other side costs. None if that side is closed."""
    assert result.cost is not None
    others = find_alternatives(planner.space, result.grid_path, result.cost, obstacle.cell)
    return others.runner_up_extra_m
