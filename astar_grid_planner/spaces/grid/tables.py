"""Put together the tables that the kernels search."""

import numpy as np
from numpy.typing import NDArray

from ...grid.boxes import Box
from ...grid.cell_values import Costs
from ...grid.grid_map import Mask
from .kernels.tables_kernel import GridTables
from .moves import MoveRule, fill_surroundings, move_table
from .units import step_costs


def grid_tables(
    surroundings: NDArray[np.uint16],
    costs: Costs,
    steps: NDArray[np.int64],
    rule: MoveRule,
    changed: list[Box] | None = None,
) -> GridTables:
    moves = move_table(rule, True), move_table(rule, False)
    return GridTables(surroundings, costs, steps, *moves, rule.neighbours, changed)


def tables_of_walls(walls: Mask, rule: MoveRule) -> GridTables:
    """For a map on which each step costs its length."""
    surroundings, costs = np.empty(walls.shape, dtype=np.uint16), walls.view(np.uint8)
    for tile in Box.whole(walls.shape).tiles():
        fill_surroundings(surroundings, tile, walls, costs, cost_weight=0)
    return grid_tables(surroundings, costs, step_costs(0), rule)
