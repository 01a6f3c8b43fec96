"""Figures by which any two routes can be compared, and the words for them."""

import math
from dataclasses import dataclass

from ..grid.grid_map import Floats
from ..grid.polyline import corners_only, segment_lengths, turns_rad
from ..search.planner import Planner
from ..search.units import cell_weights


@dataclass(frozen=True)
class Measures:
    """Everything is None for a route that does not exist."""

    length_m: float | None = None
    cost_m: float | None = None
    clearance_m: float | None = None
    """The least distance from the route to a wall. None on a map with no walls."""
    turning_deg: float | None = None


def measure(planner: Planner, path: Floats, *, on_grid: bool) -> Measures:
    """With `on_grid`, steps are priced as the search prices them, and otherwise as lines."""
    if len(path) == 0:
        return Measures()
    grid, corners = planner.grid, corners_only(path)
    across_m = math.hypot(grid.width, grid.height) * grid.resolution
    clearance_m = planner.graph.walls.path_clearance_m(corners.tolist(), across_m)
    return Measures(
        float(segment_lengths(path).sum()),
        step_cost_m(planner, path) if on_grid else planner.line_cost_m(path),
        clearance_m if clearance_m < across_m else None,
        math.degrees(turns_rad(corners).sum()),
    )


def step_cost_m(planner: Planner, centres: Floats) -> float:
    """The sum of each step's length times the weight of the cell that it enters."""
    x, y = planner.grid.points_to_cells(centres[1:]).astype(int).T
    weights = cell_weights(planner.settings.cost_weight)[planner.graph.layer.costs[y, x]]
    return float(segment_lengths(centres) @ weights)


def figure(value: float | None, unit: str = "", decimals: int = 2) -> str:
    """
    >>> figure(17.0, "m"), figure(7.0711, "m"), figure(None, "m"), figure(1200345)
    ('17 m', '7.07 m', 'none', '1,200,345')
    """
    if value is None:
        return "none"
    digits = f"{round(value, decimals) + 0.0:,.{decimals}f}"
    return f"{digits.rstrip('0').rstrip('.') if decimals else digits} {unit}".strip()
