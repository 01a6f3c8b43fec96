"""Keepout zones, from a mask in Nav2's format: a map whose walls are the zones."""

import logging
from collections.abc import Iterator
from itertools import product

import numpy as np
from numpy.typing import NDArray

from ..text import describe_place
from .cell_values import FREE
from .cost_rule import CostRule, wall_threshold
from .grid_map import GridMap
from .obstacles import with_obstacles

LIGHTEST_GREY = 25
INSET_CELLS = 0.01
"""Cells that only share an edge do not overlap, even after rounding."""


class Keepout:
    """The zones of a mask in the map's frame. It may have any size, origin and resolution."""

    def __init__(self, mask: GridMap) -> None:
        self.mask = mask.snapshot()
        self._zones = self.mask.data >= CostRule.occupied_threshold
        self._last: tuple[object, NDArray[np.int64]] = None, np.empty(0, np.int64)

    def apply_to(self, grid: GridMap, rule: CostRule) -> GridMap:
        """The map with a wall in each cell that a zone touches, so a body keeps out as well."""
        ids = self._ids_on(grid)
        ids = ids[grid.data.ravel()[ids] < wall_threshold(grid, rule)]
        if len(ids) == 0:
            return grid
        zoned = with_obstacles(grid, ids, rule)
        zones = np.zeros(grid.data.shape, np.bool_) if grid.keepout is None else grid.keepout.copy()
        zones.ravel()[ids] = True
        zoned.keepout, zoned.without_keepout = zones, grid.without_keepout or grid.snapshot()
        return zoned

    def _ids_on(self, grid: GridMap) -> NDArray[np.int64]:
        place, (last_place, ids) = (grid.data.shape, grid.resolution, grid.origin), self._last
        if place != last_place:
            # Two squares overlap where a corner or a middle of one lies in the other.
            mask, touched = self.mask, np.zeros(grid.data.size, np.bool_)
            for found in _samples_on(mask, np.flatnonzero(self._zones), grid):
                touched[found[found >= 0]] = True
            if (mask.resolution, mask.origin[2]) != (grid.resolution, grid.origin[2]):
                cells = np.arange(grid.data.size)
                for found in _samples_on(grid, cells, mask):
                    touched |= (found >= 0) & self._zones.ravel()[found]
            ids = np.flatnonzero(touched)
            self._last = place, ids
            if len(ids) == 0:
                self._note(f"no zone lies on the map, which {grid.describe_extent()}")
            self._note_greys(grid)
        return ids

    def _note_greys(self, grid: GridMap) -> None:
        """Warn of grey on the map's floor, which was probably meant as a zone."""
        values = self.mask.data
        greys = np.flatnonzero((values < 0) | ((values > LIGHTEST_GREY) & ~self._zones))
        ids = grid.ids_at(self.mask.centres(greys))
        on_floor = greys[(ids >= 0) & (grid.data.ravel()[ids] == FREE)]
        if len(on_floor):
            place = describe_place(self.mask.centre(self.mask.cell_of(on_floor[0])))
            self._note(f"only black is a zone, so its grey on the floor, as at {place}, is none")

    def _note(self, text: str) -> None:
        logging.getLogger(__name__).warning("the keepout mask %s: %s", self.mask.name, text)


def _samples_on(
    own: GridMap, ids: NDArray[np.int64], other: GridMap
) -> Iterator[NDArray[np.int64]]:
    """For each of nine points in these cells: the ids of the other map's cells that hold it."""
    cells = np.column_stack(np.divmod(ids, own.width)[::-1])
    for offset in product((INSET_CELLS, 0.5, 1 - INSET_CELLS), repeat=2):
        yield other.ids_at(own.to_metres(cells + offset))
