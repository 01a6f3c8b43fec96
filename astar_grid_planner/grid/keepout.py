"""Keepout zones, from a mask in Nav2's format: its walls are the zones, and its greys are costs."""

import logging
from collections.abc import Iterator
from itertools import product

import numpy as np
from numpy.typing import NDArray

from ..geometry.poses import Pose
from ..text import describe_place
from .cell_values import FREE, LETHAL, NO_INFORMATION, OCCUPIED, UNKNOWN
from .cost_rule import CostRule, wall_threshold
from .grid_map import GridMap
from .obstacles import with_obstacles
from .zone_costs import KeepoutFilter, ZoneCosts

INSET_CELLS = 0.01
"""Cells that only share an edge do not overlap, even after rounding."""
Zones = tuple[NDArray[np.int64], ZoneCosts | None]
"""The ids of the cells that become walls, and the costs of the others."""


class Keepout:
    """The zones of a mask in the map's frame. It may have any size, origin and resolution.

    With `nav2`, they are those of Nav2's filter, for a robot that stands at `robot`.
    """

    def __init__(
        self, mask: GridMap, nav2: KeepoutFilter | None = None, robot: Pose | None = None
    ) -> None:
        self.mask, self._nav2 = mask.snapshot(), nav2
        self._zones = self.mask.data >= (OCCUPIED if nav2 else CostRule.occupied_threshold)
        cell = robot and mask.cell_at(robot)
        may_leave = nav2 is not None and nav2.leaving_cost is not None
        self._is_leaving = bool(may_leave and cell and self._zones[cell[::-1]])
        self._last: tuple[object, Zones] = None, (np.empty(0, np.int64), None)

    def apply_to(self, grid: GridMap, rule: CostRule) -> GridMap:
        """The map with a wall in each cell that a zone takes, and the costs of the mask's greys."""
        ids, costs = self._zones_on(grid)
        ids = ids[grid.data.ravel()[ids] < wall_threshold(grid, rule)]
        if len(ids) == 0 and costs is None:
            return grid
        zoned = with_obstacles(grid, ids, rule) if len(ids) else grid.with_data(grid.data)
        if costs is not None:
            zoned.attach(costs)
        if len(ids):
            old = grid.keepout
            zones = np.zeros(grid.data.shape, np.bool_) if old is None else old.copy()
            zones.ravel()[ids] = True
            zoned.keepout, zoned.without_keepout = zones, grid.without_keepout or grid.snapshot()
        return zoned

    def _zones_on(self, grid: GridMap) -> Zones:
        place, (last_place, zones) = (grid.data.shape, grid.resolution, grid.origin), self._last
        if place != last_place:
            zones = self._as_nav2(grid) if self._nav2 else (self._touched(grid), self._greys(grid))
            self._last = place, zones
        return zones

    def _touched(self, grid: GridMap) -> NDArray[np.int64]:
        """Each cell that a zone overlaps, so that a body keeps out as well."""
        # Two squares overlap where a corner or a middle of one lies in the other.
        mask, touched = self.mask, np.zeros(grid.data.size, np.bool_)
        for found in _samples_on(mask, np.flatnonzero(self._zones), grid):
            touched[found[found >= 0]] = True
        if (mask.resolution, mask.origin[2]) != (grid.resolution, grid.origin[2]):
            for found in _samples_on(grid, np.arange(grid.data.size), mask):
                touched |= (found >= 0) & self._zones.ravel()[found]
        self.note_doubts(grid, bool(touched.any()))
        return np.flatnonzero(touched)

    def _greys(self, grid: GridMap) -> ZoneCosts | None:
        return ZoneCosts(self._costs_on(grid)) if self._has_greys else None

    def _as_nav2(self, grid: GridMap) -> Zones:
        costs = self._costs_on(grid)
        ids = np.flatnonzero((costs == LETHAL) & (not self._is_leaving))
        return ids, ZoneCosts(costs, self._nav2, self._is_leaving)

    @property
    def _has_greys(self) -> bool:
        return bool(((self.mask.data > FREE) & ~self._zones).any())

    def _costs_on(self, grid: GridMap) -> NDArray[np.uint8]:
        """What the mask has at each cell's centre, scaled from 100 to 254."""
        values = self.mask.data.ravel()
        scaled = (values.clip(FREE, OCCUPIED).astype(np.int32) * LETHAL + 50) // OCCUPIED
        table = np.append(np.where(values < 0, NO_INFORMATION, scaled), NO_INFORMATION)
        ids = self.mask.ids_at(grid.centres(np.arange(grid.data.size)))
        return table.astype(np.uint8)[ids].reshape(grid.data.shape)

    def note_doubts(self, grid: GridMap, has_walls: bool = False) -> None:
        """Warn if it has no effect, or has grey on the floor that its mode has made unknown."""
        marked = np.flatnonzero(self.mask.data > FREE)
        if not has_walls and (grid.ids_at(self.mask.centres(marked)) < 0).all():
            self._note(f"no zone lies on the map, which {grid.describe_extent()}")
        greys = np.flatnonzero(self.mask.data == UNKNOWN)
        ids = grid.ids_at(self.mask.centres(greys))
        on_floor = greys[(ids >= 0) & (grid.data.ravel()[ids] == FREE)]
        if len(on_floor):
            place = describe_place(self.mask.centre(self.mask.cell_of(on_floor[0])))
            self._note(
                f"its grey on the floor, as at {place}, is unknown and has no effect. "
                "Paint it black for a zone, or write `mode: scale` for a cost"
            )

    def _note(self, text: str) -> None:
        logging.getLogger(__name__).warning("the keepout mask %s: %s", self.mask.name, text)


def _samples_on(
    own: GridMap, ids: NDArray[np.int64], other: GridMap
) -> Iterator[NDArray[np.int64]]:
    """For each of nine points in these cells: the ids of the other map's cells that hold it."""
    cells = np.column_stack(np.divmod(ids, own.width)[::-1])
    for offset in product((INSET_CELLS, 0.5, 1 - INSET_CELLS), repeat=2):
        yield other.ids_at(own.to_metres(cells + offset))
