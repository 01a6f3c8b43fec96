"""A small copy of the map, in square blocks, whose distances are never above the true ones.

Dijkstra's algorithm runs from the goal along the edges and diagonals of the open blocks. A cell's h
is interpolated between the four corners of its block. The cost of half a block's diagonal is
subtracted, and so is one straight step of the coarse map for the goal.

This never overestimates. Every true path lies in open blocks, and pays at least their costs.
Between two corners, no such path is cheaper than the best one along edges and diagonals. The two
subtractions pay for the ways between the corners and the two cells.
"""

from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...grid.boxes import Box
from ...grid.costmap import Costmap
from ...grid.grid_map import Cell
from ..kernels import layout
from .goal_distances import Guide
from .kernels.bucket_kernel import BucketSearch
from .moves import MoveRule, fill_surroundings
from .settings import GridSettings
from .tables import grid_tables
from .units import step_costs

BLOCK_SHIFT = 3
BLOCK_CELLS = 1 << BLOCK_SHIFT
SLICE_POPS = 1000
START_SHARE = 0.95
"""The flood ends when the start is at this share of its radius."""


class CoarseMap:
    """Its states are the corners of the blocks.

    A block is open if any of its cells is, and costs as little as any cell in it or beside it.
    """

    def __init__(self, costmap: Costmap, rule: GridSettings) -> None:
        self._cell_costs = costmap.costs
        open_blocks = ~block_minima(costmap.blocked, 0)
        block_costs = block_minima(costmap.costs, 1)
        is_open = _around_corners(open_blocks, False)
        # In the order of DIRECTIONS. An edge has a block on each side, and a diagonal lies in one.
        ways = [*(is_open[side - 1] | is_open[side] for side in range(4)), *is_open]
        pattern = reduce(np.add, [way * np.uint8(1 << bit) for bit, way in enumerate(ways)])
        costs = reduce(np.minimum, _around_corners(block_costs, 255))
        surroundings = np.empty(costs.shape, dtype=np.uint16)
        whole = Box.whole(costs.shape)
        fill_surroundings(surroundings, whole, pattern == 0, costs, rule.cost_weight)
        # Moves are pruned only on level ground amid four open blocks.
        is_steep = (surroundings > layout.OPEN_MASK) | (pattern != layout.OPEN_MASK)
        surroundings[:] = is_steep * np.uint16(layout.STEEP << layout.SLOPE_SHIFT) | pattern
        self._steps = step_costs(rule.cost_weight) * BLOCK_CELLS
        along_ways = MoveRule(rule.neighbours, corner_cutting=True)
        self._tables = grid_tables(surroundings, costs, self._steps, along_ways)
        # A cell's h is a mean of its block's corners, which are half a block away on average.
        dearest = reduce(np.maximum, _around_corners(block_costs * open_blocks, 0))
        straight, diagonal = self._steps[[layout.EAST, layout.NORTH_EAST]]
        self._margins = (diagonal // 2 if rule.neighbours == 8 else straight).take(dearest)

    def guide(self, start: Cell, goal: Cell) -> Guide:
        """Flood from the corner nearest to the goal, until the flood is well past the start."""
        first, last = map(self._nearest_corner, (start, goal))
        flood = BucketSearch(self._tables.cell_count)
        flood.begin_flood(self._tables, last, layout.CHARGE_LEFT)
        while (outcome := flood.advance(SLICE_POPS)) == layout.RUNNING:
            if flood.is_within(first, START_SHARE):
                break
        to_goal = np.asarray(flood.costs_reached()).reshape(-1, self._tables.width)
        if outcome == layout.RUNNING:
            to_goal[(to_goal < 0) | (to_goal > flood.radius)] = flood.radius
        to_goal -= self._margins
        # The goal is less than one straight step from its corner.
        slack = self._steps.item(layout.EAST, self._cell_costs.item(goal[1], goal[0]))
        return Guide(to_goal.data, BLOCK_SHIFT, slack)

    def _nearest_corner(self, cell: Cell) -> int:
        x, y = ((each + BLOCK_CELLS // 2) // BLOCK_CELLS for each in cell)
        return int(y * self._tables.width + x)


def block_minima(values: NDArray[Any], margin_cells: int) -> NDArray[Any]:
    """The least value in each block and this far round it. The last blocks may be smaller."""
    for _ in range(2):
        least = values[::BLOCK_CELLS].copy()
        for offset in range(-margin_cells, BLOCK_CELLS + margin_cells):
            blocks = least[1:] if offset < 0 else least
            rows = values[offset % BLOCK_CELLS if offset < 0 else offset :: BLOCK_CELLS]
            count = min(len(blocks), len(rows))
            np.minimum(blocks[:count], rows[:count], out=blocks[:count])
        values = np.ascontiguousarray(least.T)
    return values


def _around_corners(blocks: NDArray[Any], off_the_map: int) -> list[NDArray[Any]]:
    """For each corner: the block to its north-east, north-west, south-west and south-east."""
    padded = np.full(np.add(blocks.shape, 2), off_the_map, dtype=blocks.dtype)
    padded[1:-1, 1:-1] = blocks
    return [padded[1:, 1:], padded[1:, :-1], padded[:-1, :-1], padded[:-1, 1:]]
