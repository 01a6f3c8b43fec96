"""Remember one state of a changing map in little memory: an earlier state, and what changed."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .boxes import Box
from .grid_map import GridMap

MOST_CHANGES = 200


def cell_bytes(grid: GridMap) -> NDArray[np.uint8]:
    """Each cell's raw cost, or else its occupancy read unsigned."""
    raw_costs = grid.raw_costs
    return grid.data.view(np.uint8) if raw_costs is None else raw_costs


class MapRecord(NamedTuple):
    """A snapshot, and the changes since. Records of successive states share `base`."""

    base: GridMap
    changes: tuple[tuple[Box, NDArray[np.uint8]], ...] = ()

    def followed_by(self, grid: GridMap, cells: NDArray[np.uint8], boxes: list[Box]) -> MapRecord:
        """For a map with these `cell_bytes`, which differs from this state only in the boxes."""
        changes = (*self.changes, *((box, cells[box].copy()) for box in boxes))
        is_alike = grid.unseen is self.base.unseen and grid.origin == self.base.origin
        is_small = sum(part.size for _, part in changes) < cells.size
        if is_alike and is_small and len(changes) <= MOST_CHANGES:
            return MapRecord(self.base, changes)
        return MapRecord(grid)

    def grid(self) -> GridMap:
        cells = cell_bytes(self.base).copy()
        for box, part in self.changes:
            cells[box] = part
        return self.base.patched((0, 0), cells if self.base.is_costmap else cells.view(np.int8))
