"""On which side of an obstacle a path passes, and what the other side would cost."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from ..geometry.polyline import densified
from ..geometry.poses import Floats, Point
from ..grid.grid_map import Cell, GridMap, Mask
from ..planning.planner import Planner
from ..spaces.grid.alternatives import find_alternatives
from ..spaces.result import PlanResult


@dataclass(frozen=True)
class Obstacle:
    cell: Cell
    place: Point


def between(grid: GridMap, first: Floats, second: Floats) -> Mask:
    """The cells that two paths with nearly the same ends pass on different sides."""
    loop = densified(np.vstack((first, second[::-1], first[:1])), grid.resolution / 2)
    x, y = grid.points_to_cells(loop).clip(0, (grid.width - 1, grid.height - 1)).astype(int).T
    # A cell is inside the loop if the loop passes north of it an odd number of times.
    eastward = np.diff(x)
    western = np.flatnonzero(eastward) + (eastward[eastward != 0] < 0)
    passes = np.zeros(grid.data.shape, dtype=np.bool_)
    np.logical_xor.at(passes, (y[western], x[western]), True)
    inside: Mask = np.logical_xor.accumulate(passes[::-1], axis=0)[::-1]
    inside[y, x] = False
    return inside


def obstacle_between(grid: GridMap, walls: Mask, first: Floats, second: Floats) -> Obstacle | None:
    """The largest piece of these walls that the two paths pass on different sides."""
    enclosed = between(grid, first, second) & walls
    if not enclosed.any():
        return None
    pieces = ndimage.label(enclosed, np.ones((3, 3)))[0]
    cells = np.argwhere(pieces == 1 + np.bincount(pieces[enclosed])[1:].argmax())[:, ::-1]
    x, y = cells[np.hypot(*(cells - cells.mean(axis=0)).T).argmin()].tolist()
    return Obstacle((x, y), grid.centre((x, y)))


def other_side_extra_m(planner: Planner, result: PlanResult, obstacle: Obstacle) -> float | None:
    """How much more than a cheapest path its other side costs. None if that side is closed."""
    assert result.cost is not None
    others = find_alternatives(planner.space, result.grid_path, result.cost, obstacle.cell)
    return others.runner_up_extra_m
