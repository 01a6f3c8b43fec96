"""A costmap that has a size of its own, and so holds only a part of the map."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..geometry.poses import Point, Pose
from ..text import format_number
from .cell_values import UNKNOWN
from .cost_rule import with_unseen_unknown
from .grid_map import GridMap, Mask, check_size


@dataclass(frozen=True, eq=False)
class Unmapped:
    """It is attached to a map whose cells no longer show what its maker never saw."""

    cells: Mask


def unmapped(grid: GridMap) -> Mask:
    cells: Mask = with_unseen_unknown(grid) == UNKNOWN
    known = grid.attached(Unmapped)
    return cells | known.cells if known and known.cells.shape == cells.shape else cells


class Window(NamedTuple):
    """It is attached to the map that it has cut out."""

    width_m: float
    height_m: float
    resolution: float
    corner: Point | None = None
    """With None it rolls: its centre is the robot."""
    beyond: int = UNKNOWN
    """The occupancy of what is not on the map."""

    def __str__(self) -> str:
        size = f"{format_number(self.width_m)} x {format_number(self.height_m, 'm')}"
        return f"rolling window of {size}" if self.corner is None else f"fixed costmap of {size}"

    def cut_from(self, grid: GridMap, robot: Pose) -> GridMap:
        """Each cell takes the value that the map has at its centre, as in Nav2."""
        size = [int(min(each / self.resolution, 1e9)) for each in (self.width_m, self.height_m)]
        check_size(*size)
        # Nav2 moves it by whole cells, from the origin of the frame.
        cells = np.trunc(np.divide(robot[:2], self.resolution) - np.subtract(size, 0.5) / 2)
        corner = self.corner or (cells * self.resolution).round(9).tolist()
        cut = GridMap(np.zeros(size[::-1], np.int8), self.resolution, corner, name=grid.name)
        was_unmapped = unmapped(grid).ravel()
        now_unmapped = np.empty(cut.data.shape, np.bool_)
        for row in range(cut.height):
            ids = grid.ids_at(cut.centres(row * cut.width + np.arange(cut.width)))
            cut.data[row] = np.where(ids < 0, self.beyond, grid.data.ravel()[ids])
            now_unmapped[row] = (ids < 0) | was_unmapped[ids]
        cut.unseen = None if grid.unseen is None else now_unmapped
        cut.model, cut.notes, cut.files = dict(grid.model), grid.notes, grid.files
        cut.attach(self)
        cut.attach(Unmapped(now_unmapped))
        return cut
