"""Unknown cells that beams have passed through. A young SLAM map has little other floor."""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np

from ...grid.boxes import Box
from ...grid.cell_values import FREE, UNKNOWN
from ...grid.cost_rule import CostRule, read_cells
from ...grid.grid_map import Floats, GridMap, Mask
from ...grid.polyline import no_points
from .pose.scan_match import SolidWalls
from .senses import View

WITHIN_M = 8.0
MARGIN_M = 0.05


class SeenFloor:
    """The work for a whole map waits until it is needed, since maps may come quickly."""

    def __init__(self, grid: GridMap, rule: CostRule, earlier: SeenFloor | None = None) -> None:
        self._grid, self._rule = grid, rule
        self._earlier = no_points() if earlier is None else earlier._places()
        self._has_any = len(self._earlier) > 0

    @cached_property
    def _unknown(self) -> Mask:
        cells: Mask = read_cells(self._grid, self._rule) == UNKNOWN
        return cells & (not self._rule.allow_unknown)

    @cached_property
    def _as_walls(self) -> SolidWalls:
        return SolidWalls(self._grid, self._unknown)

    @cached_property
    def _is_seen(self) -> Mask:
        is_seen, ids = np.zeros(self._grid.data.shape, np.bool_), self._grid.ids_at(self._earlier)
        is_seen.ravel()[ids[ids >= 0]] = True
        return is_seen & self._unknown

    def _places(self) -> Floats:
        return self._grid.centres(np.flatnonzero(self._is_seen)) if self._has_any else no_points()

    def look(self, view: View) -> bool:
        """True if there is more floor now."""
        grid, reach_m = self._grid, min(WITHIN_M, view.beams.scan.range_max)
        if (cell := grid.cell_at(view.pose)) is None:
            return False
        box = Box.of_cell(*cell).grown(math.ceil(reach_m / grid.resolution), grid.data.shape)
        rows, columns = np.nonzero(self._unknown[box] & ~self._is_seen[box])
        if len(rows) == 0:
            return False
        ids = (rows + box.rows.start) * grid.width + columns + box.columns.start
        places = view.on_robot(grid.centres(ids))
        is_seen = view.beams.sees_past(places, MARGIN_M + 2 * view.beams.noise_m)
        ids = ids[is_seen & (np.hypot(*places.T) < reach_m)]
        self._is_seen.ravel()[ids] = True
        self._has_any |= len(ids) > 0
        return len(ids) > 0

    def hides(self, hits: Floats, errors_m: Floats) -> Mask:
        """The hits that need no mark, since paths keep away from unknown space there."""
        is_on_floor = self._is_seen.ravel()[self._grid.ids_at(hits)]
        return self._as_walls.are_near(hits, errors_m) & ~is_on_floor

    def opened(self) -> GridMap:
        """The map with this floor."""
        if not self._has_any:
            return self._grid
        grid = self._grid.with_data(self._grid.data)
        grid.data[self._is_seen] = FREE
        if grid.unseen is not None:
            grid.unseen = grid.unseen & ~self._is_seen
        return grid
