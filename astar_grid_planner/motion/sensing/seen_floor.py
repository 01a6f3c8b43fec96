"""Unknown cells that beams have passed through. A young SLAM map has little other floor."""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np
from scipy import ndimage

from ...geometry.polyline import no_points
from ...geometry.poses import Floats
from ...grid.boxes import Box
from ...grid.cell_values import UNKNOWN
from ...grid.cost_rule import CostRule, read_cells, wall_threshold
from ...grid.grid_map import GridMap, Mask
from ..diff_drive import into_frame, out_of_frame
from .beams import BEARING_RAD, BEARINGS, bearings_of
from .pose.scan_match import SolidWalls
from .senses import View

WITHIN_M = 8.0
MARGIN_M = 0.05


class SeenFloor:
    """The floor seen on one map. Its masks are made on first use, since maps may come quickly."""

    def __init__(
        self, grid: GridMap, rule: CostRule, is_slam: bool, earlier: SeenFloor | None = None
    ) -> None:
        self._grid, self._rule, self._is_slam = grid, rule, is_slam
        self.places: Floats = earlier.places if earlier and is_slam else no_points()
        """The centres of the cells."""

    @cached_property
    def _unknown(self) -> Mask:
        return (read_cells(self._grid, self._rule) == UNKNOWN) & (not self._rule.allow_unknown)

    @cached_property
    def _as_walls(self) -> SolidWalls:
        return SolidWalls(self._grid, self._unknown)

    @cached_property
    def _is_seen(self) -> Mask:
        is_seen, ids = np.zeros(self._grid.data.shape, np.bool_), self._grid.ids_at(self.places)
        is_seen.ravel()[ids[ids >= 0]] = True
        return is_seen & self._unknown

    def look(self, view: View) -> bool:
        """True if there is more floor now. On a finished map, grey may be a stairwell."""
        grid, reach_m = self._grid, min(WITHIN_M, view.beams.scan.range_max)
        if not self._is_slam or (cell := grid.cell_at(view.pose)) is None:
            return False
        box = Box.of_cell(*cell).grown(math.ceil(reach_m / grid.resolution), grid.data.shape)
        ids = self._ids_of(self._unknown[box] & ~self._is_seen[box], box)
        if len(ids) == 0:
            return False
        places = grid.centres(ids)
        near = into_frame(places, view.pose)
        is_seen = view.beams.sees_past(near, MARGIN_M + 2 * view.beams.noise_m)
        is_seen &= (np.hypot(*near.T) < reach_m) & ~self._is_behind_wall(places, view, box)
        if is_seen.any():
            self._is_seen.ravel()[ids[is_seen]] = True
            self.places = grid.centres(np.flatnonzero(self._is_seen))
        return bool(is_seen.any())

    def hides(self, hits: Floats, errors_m: Floats) -> Mask:
        """The hits that need no mark, since paths keep away from unknown space there."""
        is_on_floor = self._is_seen.ravel()[self._grid.ids_at(hits)]
        return self._as_walls.are_near(hits, errors_m) & ~is_on_floor

    def _is_behind_wall(self, places: Floats, view: View, box: Box) -> Mask:
        """Which places a mapped wall hides. With a wrong heading, beams seem to pass it."""
        grid, laser = self._grid, out_of_frame(view.beams.origin, view.pose)
        is_wall = grid.data[box] >= wall_threshold(grid, self._rule)
        walls = grid.centres(self._ids_of(is_wall, box)) - laser
        to_wall_m, distances_m = np.full(BEARINGS, math.inf), np.hypot(*walls.T)
        # A cell hides more bearings the nearer it is.
        widths = np.ceil(np.arctan2(0.71 * grid.resolution, distances_m) / BEARING_RAD).astype(int)
        for width in np.unique(widths).tolist():
            some_m, chosen = np.full(BEARINGS, math.inf), widths == width
            np.minimum.at(some_m, bearings_of(walls[chosen]), distances_m[chosen])
            some_m = ndimage.minimum_filter1d(some_m, 2 * width + 1, mode="wrap")
            to_wall_m = np.minimum(to_wall_m, some_m)
        return np.hypot(*(places - laser).T) > to_wall_m[bearings_of(places - laser)]

    def _ids_of(self, cells: Mask, box: Box) -> np.ndarray:
        rows, columns = np.nonzero(cells)
        return (rows + box.rows.start) * self._grid.width + columns + box.columns.start
