"""Add obstacles that a sensor has seen to a map."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from .boxes import Box
from .cell_values import INSCRIBED, NO_INFORMATION, OCCUPIED, as_costs, as_occupancy
from .cost_rule import CostRule, is_ready_costmap
from .costmap import Costmap
from .costs import reach_in_cells
from .grid_map import GridMap


def with_obstacles(grid: GridMap, ids: NDArray[np.int64], rule: CostRule) -> GridMap:
    """The map with walls in these cells. In a ready costmap, each brings its own inflation."""
    if not is_ready_costmap(grid, rule):
        marked = grid.with_data(grid.data)
        marked.data.ravel()[ids] = OCCUPIED
        return marked
    rows, columns = np.divmod(ids, grid.width)
    widest_m = max(rule.radius_m + rule.footprint_padding_m, rule.inflation_radius_m)
    tight = Box(*(slice(int(each.min()), int(each.max()) + 1) for each in (rows, columns)))
    box = tight.grown(reach_in_cells(widest_m, grid.resolution) + 1, grid.data.shape)
    alone = np.zeros(grid.data[box].shape, dtype=np.int8)
    alone[rows - box.rows.start, columns - box.columns.start] = OCCUPIED
    # With unknown space allowed, the edge of this small map counts for nothing.
    plain = replace(rule, cell_values="occupancy", allow_unknown=True)
    added = Costmap(GridMap(alone, grid.resolution), plain).costs
    raw_costs = grid.raw_costs
    old = as_costs(grid.data[box]) if raw_costs is None else raw_costs[box]
    is_dearer = np.where(old == NO_INFORMATION, added >= INSCRIBED, added > old)
    costs = np.where(is_dearer, added, old)
    corner = box.columns.start, box.rows.start
    return grid.patched(corner, as_occupancy(costs) if raw_costs is None else costs)
