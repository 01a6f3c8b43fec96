"""Fit the lab's maps into a fixed part of RViz's view, whose camera no node can move."""

from typing import Any

import numpy as np

from ...grid.grid_map import GridMap

GAP = 0.06


def place_on_stage(
    grid: GridMap, stage: tuple[float, float, float, float], count: int
) -> list[GridMap]:
    """Moved and scaled copies, side by side. The map that the stage was made for stays in place."""
    left, bottom, right, top = grid.bounds()
    slot_m = (stage[2] - stage[0]) / count
    scale = min(
        slot_m * (1 - GAP * (count - 1)) / (right - left), (stage[3] - stage[1]) / (top - bottom)
    )
    to_origin = scale * np.subtract(grid.origin[:2], ((left + right) / 2, (bottom + top) / 2))
    middles = [(stage[0] + (n + 0.5) * slot_m, (stage[1] + stage[3]) / 2) for n in range(count)]
    origins = [(*(to_origin + middle), grid.origin[2]) for middle in middles]
    return [GridMap(grid.data, scale * grid.resolution, origin) for origin in origins]


def moved(points: Any, source: GridMap, target: GridMap) -> Any:
    """Places on one copy of a map, as places on another."""
    cells = source.points_to_cells(np.reshape(points, (-1, 2)))
    return target.to_metres(cells).reshape(np.shape(points))
