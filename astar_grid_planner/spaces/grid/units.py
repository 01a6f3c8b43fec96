"""Step costs and heuristics on a grid as whole numbers, so that rounding never decides a tie."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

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
    units: Callable[..., Any]
    """From the number of columns and rows between a cell and the goal. For arrays, add `np`."""


def _octile(dx: Any, dy: Any, _: Any = math) -> Any:
    straights = abs(dx - dy)
    return STRAIGHT * straights + DIAGONAL * ((dx + dy - straights) // 2)


def _euclidean(dx: Any, dy: Any, library: Any = math) -> Any:
    # Rounded up, so that along a diagonal it equals the steps exactly, and ties stay ties.
    return library.floor(STRAIGHT * library.sqrt(dx * dx + dy * dy) + 0.999)


HEURISTICS = {
    "zero": GridHeuristic(layout.ZERO, lambda dx, dy, *_: 0 * (dx + dy)),
    "manhattan": GridHeuristic(layout.MANHATTAN, lambda dx, dy, *_: STRAIGHT * (dx + dy)),
    "octile": GridHeuristic(layout.OCTILE, _octile),
    "euclidean": GridHeuristic(layout.EUCLIDEAN, _euclidean),
    "chebyshev": GridHeuristic(
        layout.CHEBYSHEV, lambda dx, dy, *_: STRAIGHT * ((dx + dy + abs(dx - dy)) // 2)
    ),
}


def cell_weights(cost_weight: float) -> NDArray[np.float64]:
    """What a metre costs in a cell of each cost from 0 to 255."""
    return 1 + cost_weight * np.arange(layout.COST_COUNT, dtype=np.float64) / MAX_GRADED


@lru_cache(maxsize=16)
def step_costs(cost_weight: float) -> NDArray[np.int64]:
    """The cost of entering a cell, as `[direction, cell cost]`. Callers share the table."""
    lengths = [DIAGONAL if dx and dy else STRAIGHT for dx, dy in layout.DIRECTIONS]
    return np.rint(np.outer(lengths, cell_weights(cost_weight))).astype(np.int64)
