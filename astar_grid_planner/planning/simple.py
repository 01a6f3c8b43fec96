"""A* on a plain table of walls, with no map, no metres and no settings."""

import operator
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from ..grid.grid_map import Mask, number_table
from ..spaces.grid.kernels.bucket_kernel import BucketSearch
from ..spaces.grid.moves import MoveRule
from ..spaces.grid.tables import tables_of_walls
from ..spaces.kernels.layout import FOUND
from ..spaces.kernels.running import run_to_end
from .compilation import say_if_not_compiled


def astar(grid: ArrayLike, start: Sequence[int], goal: Sequence[int]) -> list[tuple[int, int]]:
    """The (row, column) cells of a shortest 4-neighbour path, or [] if there is none.

    0 is free and any other value is a wall. An end in a wall has no path, and an end off
    the grid is an error.

    >>> astar([[0, 1], [0, 0]], (0, 0), (1, 1))
    [(0, 0), (1, 0), (1, 1)]
    """
    walls = number_table(grid, "the grid").astype(np.bool_, order="C")
    ends = _cell_id(walls, start, "start"), _cell_id(walls, goal, "goal")
    if any(walls.flat[end] for end in ends):
        return []
    # A Planner would take longer to prepare than this one search takes.
    say_if_not_compiled()
    search = BucketSearch(walls.size)
    search.begin(tables_of_walls(walls, MoveRule(neighbours=4)), *ends)
    if run_to_end(search) != FOUND:
        return []
    columns, rows = search.route()[0].astype(int).T.tolist()
    return list(zip(rows, columns, strict=True))


def _cell_id(walls: Mask, cell: Sequence[int], name: str) -> int:
    try:
        row, column = map(operator.index, cell)
    except (TypeError, ValueError):
        raise InputError(f"{name} must be two whole numbers, (row, column), not {cell!r}") from None
    height, width = walls.shape
    if not (0 <= row < height and 0 <= column < width):
        raise InputError(
            f"{name} ({row}, {column}) is off the grid of {height} rows and {width} columns"
        )
    return int(row * width + column)
