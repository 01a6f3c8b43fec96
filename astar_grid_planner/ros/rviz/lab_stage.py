"""Fit the lab's maps into a fixed part of RViz's view, whose camera no node can move."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ...geometry.poses import Floats, Point
from ...grid.grid_map import GridMap

GAP = 0.06


@dataclass(frozen=True, eq=False)
class Placement:
    """One map as it is drawn: moved and scaled, but with the same cells."""

    true: GridMap
    drawn: GridMap

    @property
    def scale(self) -> float:
        return self.drawn.resolution / self.true.resolution

    def to_stage(self, places: ArrayLike) -> Floats:
        points = np.reshape(places, (-1, 2))
        return self.drawn.to_metres(self.true.points_to_cells(points))

    def from_stage(self, place: Sequence[float]) -> Point | None:
        if self.drawn.cell_at(place) is None:
            return None
        x, y = self.true.to_metres(self.drawn.to_cells(place[0], place[1])).tolist()
        return x, y


def place_on_stage(
    grid: GridMap, stage: tuple[float, float, float, float], count: int
) -> list[Placement]:
    """`count` copies, side by side. The map that the stage was made for keeps its true place."""
    left, bottom, right, top = grid.bounds()
    slot_m = (stage[2] - stage[0]) / count
    scale = min(
        slot_m * (1 - GAP * (count - 1)) / (right - left), (stage[3] - stage[1]) / (top - bottom)
    )
    to_origin = scale * np.subtract(grid.origin[:2], ((left + right) / 2, (bottom + top) / 2))
    placements = []
    for index in range(count):
        x, y = np.add(to_origin, (stage[0] + (index + 0.5) * slot_m, (stage[1] + stage[3]) / 2))
        drawn = GridMap(grid.data, scale * grid.resolution, (x, y, grid.origin[2]))
        placements.append(Placement(grid, drawn))
    return placements
