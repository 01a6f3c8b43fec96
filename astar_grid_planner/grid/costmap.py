"""A map's walls and cell costs under one model."""

from __future__ import annotations

import copy
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .boxes import Box, boxes_around_changes
from .cell_values import INSCRIBED, LETHAL, UNKNOWN, Costs
from .collision.walls import Walls
from .cost_rule import CostRule, is_ready_costmap, read_cells, shuns_unknown, speck_cells
from .costs import CostTables
from .grid_map import GridMap, Mask, read_only
from .inflation_kernel import look_up_costs, squared_half_cells
from .map_record import MapRecord, cell_bytes
from .revisions import Revision
from .zone_costs import ZoneCosts


class CellCosts(NamedTuple):
    """All that a search reads of a costmap."""

    costs: Costs
    blocked: Mask

    def are_lower_bounds(self, costmap: Costmap, changed: list[Box]) -> bool:
        """Is no open cell in these boxes cheaper there? Then no path has become cheaper."""
        for box in changed:
            is_cheaper = self.blocked[box] | (costmap.costs[box] < self.costs[box])
            if (is_cheaper & ~costmap.blocked[box]).any():
                return False
        return True


class Costmap:
    """Walls and costs that never change. A changed map gives a new Costmap, which reuses work.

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
        self.record = MapRecord(self.grid)
        """The map, for whoever must remember it for longer than this costmap."""
        shape = self._values.shape
        self._paint([Box.whole(shape)], Revision(np.empty((3, *shape), dtype=np.uint8)))

    def updated(self, grid: GridMap) -> tuple[Costmap, list[Box] | None]:
        """The costmap of a changed map, and the boxes outside which it is the same as this one.

        They are None if nothing could be reused, as when the size or the resolution differs.
        """
        old = self.grid
        kinds = ((each.data.shape, each.resolution, each.is_costmap) for each in (old, grid))
        if len(set(kinds)) > 1 or old.attached(ZoneCosts) is not grid.attached(ZoneCosts):
            return Costmap(grid, self.rule), None
        new = copy.copy(self)
        vars(new).pop("has_graded_costs", None)
        new._read(grid)
        # A speck is judged by the cells round it, so a change also decides those a little way off.
        margin = self._tables.reach_cells + speck_cells(grid, self.rule)
        boxes = boxes_around_changes(self._values, new._values, margin)
        if grid.unseen is not old.unseen:
            boxes += boxes_around_changes(_unseen(old), _unseen(grid), margin)
        new.record = self.record.followed_by(new.grid, new._values, boxes)
        new._paint(boxes, self._layers.revised(boxes))
        return new, boxes

    def is_open(self, x: int, y: int) -> bool:
        height, width = self.blocked.shape
        return 0 <= x < width and 0 <= y < height and not self.blocked[y, x]

    @property
    def cell_costs(self) -> CellCosts:
        return CellCosts(self.costs, self.blocked)

    @cached_property
    def has_graded_costs(self) -> bool:
        """Is any cell but a wall or an unknown one blocked, or more expensive than free floor?"""
        return bool(((self.costs > 0) & (self.costs < LETHAL)).any())

    @property
    def unknown(self) -> Mask:
        """The cells that this model takes for unknown space."""
        return read_cells(self.grid, self.rule) == UNKNOWN

    def _read(self, grid: GridMap) -> None:
        self.grid = grid.snapshot()
        self._values = cell_bytes(self.grid)

    def _paint(self, boxes: list[Box], layers: Revision) -> None:
        """Fill these boxes of the costs, the blocked cells and the walls, and keep them."""
        self._layers, costs, (blocked, walls) = layers, layers.array[0], layers.array[1:].view(bool)
        grid, tables, reach = self.grid, self._tables, self._tables.reach_cells
        has_edge, zones = shuns_unknown(grid, self.rule), grid.attached(ZoneCosts)
        for tile in (each for box in boxes for each in box.tiles(least_side=6 * reach)):
            seen = tile.grown(reach, costs.shape)
            cells, inner = read_cells(grid, self.rule, seen), tile.within(seen)
            sources = tables.is_inflated(cells)
            if (
                zones
                and zones.is_uninflated
                and self.rule.follows_nav2
                and grid.keepout is not None
            ):
                sources &= ~grid.keepout[seen]
            distances = squared_half_cells(sources, reach, to_edges=tables.to_edges)
            if has_edge:
                heed_edge(distances, seen, costs.shape, reach)
            values = self._values[seen] if grid.is_costmap else cells.view(np.uint8)
            painted = look_up_costs(values, distances, tables.by_distance, tables.combined)
            costs[tile], walls[tile] = painted[inner], tables.is_wall(cells[inner])
            if zones:
                costs[tile] = zones.laid_over(costs[tile], tile, self.rule.follows_nav2)
                walls[tile] &= costs[tile] >= INSCRIBED
            blocked[tile] = walls[tile] | (costs[tile] == INSCRIBED)
        self.costs, self.blocked = read_only(costs), read_only(blocked)
        self.walls = Walls(grid, walls, has_edge)
        self.buffers = costs.data, blocked.view(np.uint8).data
        """`costs` and `blocked` for the kernels, since Cython 3.0 takes no read-only array."""


def _unseen(grid: GridMap) -> Mask:
    return np.zeros(grid.data.shape, dtype=np.bool_) if grid.unseen is None else grid.unseen


def heed_edge(distances: NDArray[np.int32], box: Box, shape: tuple[int, ...], reach: int) -> None:
    """Lower the box's `squared_half_cells` where the map's edge is nearer than any wall."""
    for lines, part, size in zip((distances, distances.T), box, shape, strict=True):
        places = np.arange(part.start, part.stop, dtype=np.int32)
        cells_inside = np.minimum(places, size - 1 - places)
        if (near := cells_inside < reach).any():
            lines[near] = np.minimum(lines[near], (2 * cells_inside[near, None] + 1) ** 2)
