"""Where NavFn ends its path if the wave has not reached the goal."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...geometry.polyline import densified
from ...geometry.poses import Floats, Point, Pose
from ...text import describe_place, format_number
from .space import WaveSpace


def nearest_sample(
    space: WaveSpace, values: NDArray[Any], limit: float, goal: Pose, tolerance_m: float
) -> Point | None:
    """In a square round the goal: the nearest place whose cell has a value below the limit.

    The square is sampled once for each cell. A wall may stand between that place and the goal.
    """
    grid = space.grid
    tolerance_m = min(tolerance_m, math.hypot(grid.width, grid.height) * grid.resolution)
    xs, ys = (_samples(middle, tolerance_m, grid.resolution) for middle in goal[:2])
    left, bottom, right, top = grid.bounds()
    xs, ys = xs[(left <= xs) & (xs <= right)], ys[(bottom <= ys) & (ys <= top)]
    places = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    ids = space.ids_at(places)
    places = places[(ids >= 0) & (values.ravel()[ids] < limit)]
    if len(places) == 0:
        return None
    x, y = places[((places - goal[:2]) ** 2).sum(axis=1).argmin()].tolist()
    return x, y


def about_stopping_short(space: WaveSpace, end: Pose, goal: Pose) -> str:
    """In sentences."""
    grid, walls = space.grid, space.costmap.walls.mask.ravel()
    # The wave stood in the cell that NavFn rounds to, so the line begins in that one.
    line = densified(np.array([space.pose(space.nearest_cell(end)), goal[:2]]), grid.resolution / 4)
    is_wall = walls[grid.ids_at(line)]
    away = format_number(math.dist(end[:2], goal[:2]), "m")
    side = ""
    if is_wall.any() and not is_wall[-1]:
        side = f", on the other side of the obstacle at {describe_place(line[is_wall][0].round(2))}"
    return (
        f"NavFn's wave did not reach the goal. Its tolerance ended the path {away} from it{side}. "
        "Nav2 reports that as a success."
    )


def _samples(middle: float, tolerance_m: float, resolution: float) -> Floats:
    """Added up step by step as NavFn does it, since rounding decides between equal distances."""
    steps = np.full(int(2 * tolerance_m / resolution) + 2, resolution)
    steps[0] = middle - tolerance_m
    samples = np.cumsum(steps)
    return samples[samples <= middle + tolerance_m]
