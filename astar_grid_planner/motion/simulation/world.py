"""What is really there: solid cells, and round things such as people."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

from ...geometry.footprint import Footprint
from ...geometry.poses import Floats
from ...grid.collision.body_contact import body_gaps_m
from ...grid.grid_map import GridMap, Mask
from ..diff_drive import BasePose, into_frame
from .world_kernel import SolidCells


class Disc(NamedTuple):
    x_m: float
    y_m: float
    radius_m: float


class World:
    def __init__(self, grid: GridMap, solid: Mask) -> None:
        self._grid, self._solid, self._cells = grid, solid, SolidCells(solid)
        self.discs: list[Disc] = []

    def ranges_m(self, place: Sequence[float], angles_rad: Floats, reach_m: float) -> Floats:
        """How far each ray goes, or inf beyond `reach_m`."""
        grid, (x, y) = self._grid, place[:2]
        on_grid_rad = angles_rad - grid.origin[2]
        ranges_m = self._cells.cast(*grid.to_cells(x, y), on_grid_rad, reach_m / grid.resolution)
        ranges_m *= grid.resolution
        for disc in self.discs:
            distance_m = math.hypot(disc.x_m - x, disc.y_m - y)
            off_rad = angles_rad - math.atan2(disc.y_m - y, disc.x_m - x)
            half_chords = disc.radius_m**2 - (distance_m * np.sin(off_rad)) ** 2
            entries_m = distance_m * np.cos(off_rad) - np.sqrt(half_chords.clip(0))
            meets = (half_chords > 0) & (entries_m > 0) & (entries_m < reach_m)
            ranges_m[meets] = np.minimum(ranges_m, entries_m)[meets]
        return ranges_m

    def gaps_m(
        self, place: Sequence[float], heading_rad: float, reach_m: float
    ) -> tuple[float, float]:
        """To the nearest thing, and to the nearest that lies ahead. Neither is above `reach_m`."""
        grid, (x, y) = self._grid, place[:2]
        on_grid_rad = heading_rad - grid.origin[2]
        way = math.cos(on_grid_rad), math.sin(on_grid_rad)
        cells = self._cells.gaps(*grid.to_cells(x, y), *way, reach_m / grid.resolution)
        to_discs_m = [math.hypot(each.x_m - x, each.y_m - y) - each.radius_m for each in self.discs]
        nearest_m, ahead_m = (min([each * grid.resolution, *to_discs_m]) for each in cells)
        return nearest_m, ahead_m

    def body_gap_m(self, body: Footprint, pose: BasePose, reach_m: float) -> float:
        """To the nearest thing. It is not above `reach_m`."""
        to_walls_m = body_gaps_m(self._grid, self._solid, body, pose, reach_m, has_edge=False)
        discs = np.reshape(self.discs, (-1, 3))
        centres = shapely.points(into_frame(discs[:, :2], pose))
        to_discs_m = shapely.distance(body.polygon, centres) - discs[:, 2]
        return float(to_discs_m.min(initial=to_walls_m[0]))
