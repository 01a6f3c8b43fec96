"""Step costs and heuristics on a grid as whole numbers, so that rounding never decides a tie."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...grid.cell_values import MAX_GRADED
from ..kernels import layout

# 114243 / 80782 is sqrt 2 to within 4e-11 of itself, and just above it, so the Euclidean
# estimate never exceeds a diagonal. The factor 252 makes each cell cost a whole number too.
STRAIGHT = 80782 * MAX_GRADED
DIAGONAL = 114243 * MAX_GRADED


class GridHeuristic(NamedTuple):
    kernel_code: int
    units: Callable[[int, int], int]
    """From the number of columns and rows between a cell and the goal."""


HEURISTICS = {
    "zero": GridHeuristic(layout.ZERO, lambda dx, dy: 0),
    "manhattan": GridHeuristic(layout.MANHATTAN, lambda dx, dy: STRAIGHT * (dx + dy)),
    "octile": GridHeuristic(
        layout.OCTILE, lambda dx, dy: STRAIGHT * abs(dx - dy) + DIAGONAL * min(dx, dy)
    ),
    # Rounded up, so that along a diagonal it equals the steps exactly, and ties stay ties.
    "euclidean": GridHeuristic(
        layout.EUCLIDEAN, lambda dx, dy: int(STRAIGHT * math.sqrt(dx * dx + dy * dy) + 0.999)
    ),
    "chebyshev": GridHeuristic(layout.CHEBYSHEV, lambda dx, dy: STRAIGHT * max(dx, dy)),
}


def cell_weights(cost_weight: float) -> NDArray[np.float64]:
    """What a metre costs in a cell of each cost from 0 to 255."""
    return 1 + cost_weight * np.arange(layout.COST_COUNT, dtype=np.float64) / MAX_GRADED


def step_costs(cost_weight: float) -> NDArray[np.int64]:
    """The cost of entering a cell, as `[direction, cell cost]`."""
    lengths = [DIAGONAL if dx and dy else STRAIGHT for dx, dy in layout.DIRECTIONS]
    return np.rint(np.outer(lengths, cell_weights(cost_weight))).astype(np.int64)
