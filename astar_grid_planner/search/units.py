"""Step costs and heuristics as whole numbers, so that rounding never decides a tie."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ..grid.cell_values import MAX_GRADED

# 114243 / 80782 is sqrt 2 to within 4e-11 of itself, and just above it, so the Euclidean
# estimate never exceeds a diagonal. The factor 252 makes each cell cost a whole number too.
STRAIGHT = 80782 * MAX_GRADED
DIAGONAL = 114243 * MAX_GRADED

ESTIMATES: dict[str, Callable[[int, int], int]] = {
    "zero": lambda dx, dy: 0,
    "manhattan": lambda dx, dy: STRAIGHT * (dx + dy),
    "octile": lambda dx, dy: STRAIGHT * abs(dx - dy) + DIAGONAL * min(dx, dy),
    "euclidean": lambda dx, dy: int(STRAIGHT * math.sqrt(dx * dx + dy * dy)),
    "chebyshev": lambda dx, dy: STRAIGHT * max(dx, dy),
}
"""Each heuristic, from the number of columns and rows between a cell and the goal."""


def cell_weights(cost_weight: float) -> NDArray[np.float64]:
    """What a metre costs in a cell of each cost from 0 to 255."""
    return 1 + cost_weight * np.arange(256, dtype=np.float64) / MAX_GRADED


def step_costs(cost_weight: float) -> NDArray[np.int64]:
    """The cost of entering a cell, as `[is diagonal, cell cost]`."""
    return np.rint(np.outer((STRAIGHT, DIAGONAL), cell_weights(cost_weight))).astype(np.int64)
