"""The cells that a stroke of the pointer covers."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from ..errors import InputError, finite_pose
from ..geometry.poses import Floats
from ..grid.grid_map import GridMap
from .editing import Ids

MAX_STROKE_POINTS = 2000
MAX_PLACE_M = 1e9
BRUSH_M = 0.1
"""To each side of the pointer. On a fine map, one cell is too thin to see or to aim at."""
MOST_BRUSH_CELLS = 10
POINTS_A_CELL = 4


def brush_cells(grid: GridMap) -> int:
    return min(round(BRUSH_M / grid.resolution), MOST_BRUSH_CELLS)


def cells_under(grid: GridMap, stroke: Any) -> Ids:
    """The ids of the cells under a line through some places. It may leave the map and return."""
    if not isinstance(stroke, Sequence) or not 0 < len(stroke) <= MAX_STROKE_POINTS:
        raise InputError(f"a stroke is a list of 1 to {MAX_STROKE_POINTS} places")
    places = np.array([finite_pose(place, "the place")[:2] for place in stroke])
    if np.abs(places).max() > MAX_PLACE_M:
        raise InputError("the stroke is far beyond any map")
    points, size = grid.points_to_cells(places), np.array([grid.width, grid.height])
    pieces = (_near_map(first, last, size) for first, last in pairwise([points[0], *points]))
    passed = np.floor(np.vstack(list(pieces)))
    cells = np.unique(passed[((passed >= 0) & (passed < size)).all(axis=1)].astype(np.intp), axis=0)
    return grid.ids_around(cells, brush_cells(grid))


def _near_map(first: Floats, last: Floats, size: Ids) -> Floats:
    """Points along the part of a line that is on the map, or within one cell of it."""
    step = last - first
    shares = (np.array([(-1, -1), size + 1]) - first) / np.where(step == 0, 1e-12, step)
    enters, leaves = max(shares.min(axis=0).max(), 0.0), min(shares.max(axis=0).min(), 1.0)
    count = math.ceil(POINTS_A_CELL * math.hypot(*step) * max(leaves - enters, 0)) + 1
    return first + np.linspace(enters, leaves, count * (enters <= leaves))[:, None] * step
