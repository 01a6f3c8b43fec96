"""A* on a plain table of walls, with no map, no metres and no settings."""

import operator
from collections.abc import Sequence

from numpy.typing import ArrayLike

from ..errors import InputError
from ..grid.grid_map import GridMap, number_table
from .planner import Planner


def astar(grid: ArrayLike, start: Sequence[int], goal: Sequence[int]) -> list[tuple[int, int]]:
    """The (row, column) cells of a shortest 4-neighbour path, or [] if there is none.

    0 is free and any other value is a wall. An end in a wall has no path, and an end off
    the grid is an error.

    >>> astar([[0, 1], [0, 0]], (0, 0), (1, 1))
    [(0, 0), (1, 0), (1, 1)]
    """
    walls = GridMap(number_table(grid, "the grid") != 0)
    ends = _centre(walls, start, "start"), _centre(walls, goal, "goal")
    result = Planner(walls, "teaching").plan(*ends)
    return [(int(y), int(x)) for x, y in result.path.tolist()]


def _centre(walls: GridMap, cell: Sequence[int], name: str) -> tuple[float, float]:
    try:
        row, column = map(operator.index, cell)
    except (TypeError, ValueError):
        raise InputError(f"{name} must be two whole numbers, (row, column), not {cell!r}") from None
    if not (0 <= row < walls.height and 0 <= column < walls.width):
        raise InputError(
            f"{name} ({row}, {column}) is off the grid of {walls.height} rows "
            f"and {walls.width} columns"
        )
    return walls.centre((column, row))
