"""A map's walls and cell costs under one model."""

from __future__ import annotations

import copy
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from .boxes import Box, boxes_around
from .cell_values import INSCRIBED, LETHAL, Costs
from .costs import CostRule, CostTables, is_ready_costmap, wall_mask
from .grid_map import GridMap, Mask, read_only
from .inflation_kernel import look_up_costs, squared_half_cells
from .walls import Walls


class Costmap:
    """It never changes. A changed map gives a new Costmap, which reuses this one's work.

    The arrays are `[y, x]`, and cannot be written to.
    """

    grid: GridMap
    costs: Costs
    """On Nav2's scale of 0 to 255."""
    blocked: Mask
    """The cells that the robot's centre may not enter."""
    walls: Walls
    """What no part of the robot may touch."""

    def __init__(self, grid: GridMap, rule: CostRule) -> None:
        self.rule = rule
        self.is_ready_made = is_ready_costmap(grid, rule)
        self._tables = CostTables(grid, rule)
        self.radius_m = self._tables.radius_m
        """The disc that `blocked` keeps clear of the walls. 0 if Nav2's rule did the inflating."""
        self._read(grid)
        shape = self._values.shape
        self._paint([Box.whole(shape)], *(np.empty(shape, kind) for kind in (np.uint8, bool, bool)))

    def updated(self, grid: GridMap) -> tuple[Costmap, list[Box] | None]:
        """The costmap of a changed map, and the boxes outside which it is the same as this one.

        They are None if nothing could be reused, as when the size or the resolution differs.
        """
        old = self.grid
        kinds = ((each.data.shape, each.resolution, each.is_costmap) for each in (old, grid))
        if len(set(kinds)) > 1:
            return Costmap(grid, self.rule), None
        new = copy.copy(self)
        vars(new).pop("has_graded_costs", None)
        new._read(grid)
        boxes = boxes_around(new._values != self._values, self._tables.reach_cells)
        new._paint(boxes, self.costs.copy(), self.blocked.copy(), self.walls.mask.copy())
        return new, boxes

    def is_open(self, x: int, y: int) -> bool:
        height, width = self.blocked.shape
        return 0 <= x < width and 0 <= y < height and not self.blocked[y, x]

    @cached_property
    def has_graded_costs(self) -> bool:
        """Is any cell but a wall or an unknown one blocked, or dearer than free floor?"""
        return bool(((self.costs > 0) & (self.costs < LETHAL)).any())

    def _read(self, grid: GridMap) -> None:
        self.grid = grid.snapshot()
        raw_costs = self.grid.raw_costs
        self._values: NDArray[np.uint8] = (
            self.grid.data.view(np.uint8) if raw_costs is None else raw_costs
        )

    def _paint(self, boxes: list[Box], costs: Costs, blocked: Mask, walls: Mask) -> None:
        """Fill these boxes of the three arrays, and keep the arrays."""
        tables, reach = self._tables, self._tables.reach_cells
        for tile in (each for box in boxes for each in box.tiles(least_side=6 * reach)):
            seen = tile.grown(reach, costs.shape)
            sources = tables.is_inflated(self.grid.data[seen])
            distances = squared_half_cells(sources, reach, to_edges=tables.to_edges)
            painted = look_up_costs(
                self._values[seen], distances, tables.by_distance, tables.combined
            )
            costs[tile] = painted[tile.within(seen)]
            walls[tile] = wall_mask(self.grid, self.rule, tile)
            blocked[tile] = walls[tile] | (costs[tile] == INSCRIBED)
        self.costs, self.blocked = read_only(costs), read_only(blocked)
        self.walls = Walls(self.grid, walls)
        self.buffers = costs.data, blocked.view(np.uint8).data
        """`costs` and `blocked` for the kernels, since Cython 3.0 takes no read-only array."""
