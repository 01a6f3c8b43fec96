"""Which cells a robot may enter, and what each one costs, on Nav2's scale of 0 to 255."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .cell_values import (
    INSCRIBED,
    LETHAL,
    MAX_GRADED,
    NO_INFORMATION,
    OCCUPIED,
    UNKNOWN,
    Costs,
    as_costs,
)
from .distance import beyond_reach, squared_half_cells
from .errors import InputError
from .grid_map import GridMap, Mask

MAX_REACH_CELLS = 1000
TOUCH_M = 1e-6
"""A disc this near to a wall touches it, so that rounding never opens a gap."""


@dataclass(frozen=True)
class CostRule:
    """The settings that turn occupancy into costs. `search.settings` describes each."""

    occupied_threshold: int = 65
    allow_unknown: bool = False
    cell_values: str = "occupancy"
    inflation: str = "disc"
    radius_m: float = 0.0
    footprint_padding_m: float = 0.01
    inflation_radius_m: float = 0.0
    cost_scaling_per_m: float = 3.0
    corner_cutting: bool = False


@dataclass(frozen=True, eq=False)
class CostLayer:
    walls: Mask
    """Cells that no part of the robot may touch."""
    blocked: Mask
    """Cells that the robot's centre may not enter."""
    costs: Costs
    radius_m: float
    """The disc that `blocked` keeps clear of the walls. 0 where Nav2's rule did the inflating."""


def is_ready_costmap(grid: GridMap, rule: CostRule) -> bool:
    return grid.is_costmap or rule.cell_values == "costmap"


def wall_mask(grid: GridMap, rule: CostRule) -> Mask:
    threshold = OCCUPIED if is_ready_costmap(grid, rule) else rule.occupied_threshold
    # Read unsigned, as Nav2 does: unknown is 255, and values out of range are walls.
    walls: Mask = grid.data.view(np.uint8) >= threshold
    if rule.allow_unknown:
        walls &= grid.data != UNKNOWN
    return walls


def build_cost_layer(grid: GridMap, rule: CostRule) -> CostLayer:
    walls = wall_mask(grid, rule)
    radius_m = 0.0
    if (raw_costs := grid.raw_costs) is not None:
        costs = raw_costs.copy()
    else:
        costs = _cost_of_each_value(rule)[grid.data.view(np.uint8)]
    if not is_ready_costmap(grid, rule):
        if rule.inflation == "nav2":
            _raise_costs(costs, _nav2_inflation(costs == LETHAL, grid.resolution, rule))
        elif rule.radius_m > 0 or rule.inflation_radius_m > 0:
            radius_m = rule.radius_m
            _raise_costs(costs, _disc_inflation(walls, grid.resolution, rule), spare=walls)
    return CostLayer(walls, walls | (costs == INSCRIBED), costs, radius_m)


def grid_from_costmap(
    raw_costs: ArrayLike, resolution: float, origin: Sequence[float] = (0.0, 0.0, 0.0)
) -> GridMap:
    """A map that holds Nav2's raw costs, `[y, x]`. It is planned on as it is, never inflated."""
    return GridMap.of_costs(raw_costs, resolution, origin)


def nav2_inscribed_radius_m(radius_m: float, padding_m: float) -> float:
    """Nav2 models a round robot as a padded 16-gon, and takes the distance to its nearest edge."""
    angles = np.arange(16) * 2 * math.pi / 16
    corners = radius_m * np.column_stack((np.cos(angles), np.sin(angles)))
    corners += np.sign(corners) * float(np.float32(padding_m))
    edges = np.roll(corners, -1, axis=0) - corners
    along = -(corners * edges).sum(axis=1) / np.maximum((edges * edges).sum(axis=1), 1e-30)
    return float(np.hypot(*(corners + along.clip(0, 1)[:, None] * edges).T).min())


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
    distances: NDArray[np.float64] = np.sqrt(np.arange(beyond_reach(reach_cells) + 1))
    return distances / 2 * resolution


def _nav2_inflation(lethal: Mask, resolution: float, rule: CostRule) -> Costs:
    reach = reach_in_cells(rule.inflation_radius_m, resolution)
    inscribed_m = nav2_inscribed_radius_m(rule.radius_m, rule.footprint_padding_m)
    distance_m = _distances_m(reach, resolution)
    table = _decay(distance_m, inscribed_m, rule)
    table[distance_m <= inscribed_m] = INSCRIBED
    table[-1] = 0
    return table[squared_half_cells(lethal, reach, to_edges=False)]


def _disc_inflation(walls: Mask, resolution: float, rule: CostRule) -> Costs:
    reach = reach_in_cells(max(rule.radius_m, rule.inflation_radius_m), resolution) + 1
    distance_m = _distances_m(reach, resolution)
    table = _decay(distance_m, rule.radius_m, rule)
    table[distance_m > rule.inflation_radius_m] = 0
    if rule.radius_m > 0:
        table[passing_radius_m(distance_m, resolution, rule) <= rule.radius_m] = INSCRIBED
    table[-1] = 0
    return table[squared_half_cells(walls, reach, to_edges=True)]


def _raise_costs(costs: Costs, inflated: Costs, spare: Mask | None = None) -> None:
    """Keep the higher cost. Unknown space that is too near a wall becomes blocked."""
    too_near = (costs == NO_INFORMATION) & (inflated == INSCRIBED)
    if spare is not None:
        too_near &= ~spare
    np.maximum(costs, inflated, out=costs)
    costs[too_near] = INSCRIBED
