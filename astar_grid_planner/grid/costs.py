"""What each cell costs, from its own value and its distance to the walls."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..errors import InputError
from ..geometry.polyline import nearest_on_path
from ..geometry.poses import Floats
from .cell_values import INSCRIBED, LETHAL, MAX_GRADED, NO_INFORMATION, Costs, Occupancy, as_costs
from .cost_rule import CostRule, is_ready_costmap, occupied, wall_threshold
from .grid_map import GridMap, Mask
from .inflation_kernel import beyond_reach

MAX_REACH_CELLS = 1000
TOUCH_M = 1e-6
"""A disc this near to a wall touches it, so that rounding never opens a gap."""


class CostTables:
    """A rule as tables for one kind of map. A cell costs `combined[value, by_distance[d]]`.

    Its value is its occupancy read unsigned, or its raw cost, and d is its `squared_half_cells`.
    """

    def __init__(self, grid: GridMap, rule: CostRule) -> None:
        is_ready = is_ready_costmap(grid, rule)
        self._threshold = wall_threshold(grid, rule)
        self._allow_unknown = rule.allow_unknown
        self.to_edges = not rule.follows_nav2
        self.radius_m = rule.radius_m if self.to_edges and not is_ready else 0.0
        self.reach_cells, self.by_distance = 0, np.zeros(1, dtype=np.uint8)
        if not is_ready:
            inflation = _disc_inflation if self.to_edges else _nav2_inflation
            self.reach_cells, self.by_distance = inflation(grid.resolution, rule)
        inflated = np.arange(256, dtype=np.uint8)
        own_costs = inflated if grid.is_costmap else _cost_of_each_value(rule)
        self.combined = np.maximum.outer(own_costs, inflated)
        if rule.allow_unknown or not self.to_edges:
            # Unknown space that is too near a wall is blocked, although its own cost is higher.
            self.combined[own_costs == NO_INFORMATION, INSCRIBED] = INSCRIBED

    def is_wall(self, cells: Occupancy) -> Mask:
        return occupied(cells, self._threshold, not self._allow_unknown)

    def is_inflated(self, cells: Occupancy) -> Mask:
        """The cells that costs spread from. Nav2 never inflates unknown space."""
        return occupied(cells, self._threshold, self.to_edges and not self._allow_unknown)


def grid_from_costmap(
    raw_costs: ArrayLike, resolution: float, origin: Sequence[float] = (0.0, 0.0, 0.0)
) -> GridMap:
    """A map that holds Nav2's raw costs, `[y, x]`. It is planned on as it is, never inflated."""
    return GridMap.of_costs(raw_costs, resolution, origin)


def nav2_disc(radius_m: float) -> Floats:
    """The corners of the 16-gon that Nav2 takes for a round robot."""
    angles = np.arange(16) * 2 * math.pi / 16
    return radius_m * np.column_stack((np.cos(angles), np.sin(angles)))


def nav2_padded(corners: Floats, padding_m: float) -> Floats:
    return corners + np.sign(corners) * float(np.float32(padding_m))


def nav2_inscribed_radius_m(radius_m: float, padding_m: float) -> float:
    """The distance from the centre of Nav2's round robot to its nearest edge."""
    corners = nav2_padded(nav2_disc(radius_m), padding_m)
    return nearest_on_path(np.vstack((corners, corners[:1])), np.zeros(2))[0]


def nav2_radius_for(inscribed_m: float) -> float:
    """The radius of the round robot that has this inscribed radius, with no padding."""
    return round(inscribed_m / math.cos(math.pi / 16), 6)


def reach_in_cells(distance_m: float, resolution: float) -> int:
    reach = math.ceil(distance_m / resolution)
    if reach > MAX_REACH_CELLS:
        raise InputError(
            f"a radius of {distance_m:g} m is {reach} cells of this map; "
            f"the limit is {MAX_REACH_CELLS}"
        )
    return reach


def passing_radius_m(
    distance_m: ArrayLike, resolution: float, rule: CostRule
) -> NDArray[np.float64]:
    """The radius from which a cell is blocked, given its centre's distance to a wall."""
    distance = np.asarray(distance_m, dtype=np.float64)
    if rule.corner_cutting:
        # A diagonal that cuts a corner can pass nearer to it than either of its ends.
        distance = np.sqrt(np.maximum(distance**2 - resolution**2 / 2, 0))
    return distance - 2 * TOUCH_M


def _cost_of_each_value(rule: CostRule) -> Costs:
    values = np.arange(256)
    if rule.cell_values == "costmap":
        return as_costs(values.astype(np.int8))
    costs = np.minimum(LETHAL * values // rule.occupied_threshold, MAX_GRADED)
    costs *= rule.cell_values == "terrain"
    costs[rule.occupied_threshold :] = LETHAL
    costs[255] = NO_INFORMATION
    return costs.astype(np.uint8)


def _decay(distance_m: NDArray[np.float64], radius_m: float, rule: CostRule) -> Costs:
    beyond_m = np.maximum(distance_m - radius_m, 0)
    return (MAX_GRADED * np.exp(-rule.cost_scaling_per_m * beyond_m)).astype(np.uint8)


def _distances_m(reach_cells: int, resolution: float) -> NDArray[np.float64]:
    """The distance that each value of `squared_half_cells` stands for."""
    return np.sqrt(np.arange(beyond_reach(reach_cells) + 1)) / 2 * resolution


def _nav2_inflation(resolution: float, rule: CostRule) -> tuple[int, Costs]:
    inscribed_m = nav2_inscribed_radius_m(rule.radius_m, rule.footprint_padding_m)
    # Nav2 blocks nothing beyond its inflation radius, and so lets a larger body hit the walls.
    band = reach_in_cells(rule.inflation_radius_m, resolution)
    reach = max(band, reach_in_cells(inscribed_m, resolution)) if rule.blocks_whole_body else band
    distance_m = _distances_m(reach, resolution)
    table = _decay(distance_m, inscribed_m, rule)
    table[beyond_reach(band) :] = 0
    table[distance_m <= inscribed_m] = INSCRIBED
    table[-1] = 0
    return reach, table


def _disc_inflation(resolution: float, rule: CostRule) -> tuple[int, Costs]:
    widest_m = max(rule.radius_m, rule.inflation_radius_m)
    reach = reach_in_cells(widest_m, resolution) + 1 if widest_m else 0
    distance_m = _distances_m(reach, resolution)
    table = _decay(distance_m, rule.radius_m, rule)
    table[distance_m > rule.inflation_radius_m] = 0
    if rule.radius_m > 0:
        table[passing_radius_m(distance_m, resolution, rule) <= rule.radius_m] = INSCRIBED
    table[-1] = 0
    return reach, table
