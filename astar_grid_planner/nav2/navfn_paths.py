"""What can be read from a path that NavFn has published, without planning."""

import numpy as np
from numpy.typing import NDArray

from ..geometry.poses import Floats
from ..grid.grid_map import GridMap


def nearest_corner(grid: GridMap, place: Floats) -> Floats:
    """NavFn rounds a place to a cell, and gives that cell's corner for it."""
    return grid.to_metres(np.floor(grid.points_to_cells(place[None, :2]) + 0.5))[0]


def could_be_navfns(grid: GridMap, points: Floats, headings: Floats) -> bool:
    """NavFn starts on a corner, and gives no pose a heading but the last of each leg."""
    if len(points) < 2:
        return len(points) == 1
    is_on_corner = abs(points[0] - nearest_corner(grid, points[0])).max() < 0.01 * grid.resolution
    return bool(is_on_corner and 2 * np.count_nonzero(headings) <= len(headings))


def is_from_descent(grid: GridMap, points: Floats) -> NDArray[np.bool_]:
    """For each point: is it a float32 number of cells? NavFn's own are, and a goal is not.

    Where that cannot be told, as on a costmap that has rolled on, all are.
    """
    # Messages give the resolution as float32. Nav2 has that of its map, or that of its parameter.
    for resolution in (grid.resolution, float(f"{grid.resolution:.6g}")):
        cells = (points - grid.origin[:2]) / resolution
        fits = abs(cells - cells.astype(np.float32)).max(axis=1) < 1e-9
        if fits.mean() > 0.75:
            return np.asarray(fits)
    return np.ones(len(points), np.bool_)
