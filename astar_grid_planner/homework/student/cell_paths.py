"""A student's path of cells, which may hold anything."""

from collections.abc import Iterable
from itertools import takewhile
from typing import Any

from ...grid.grid_map import Cell
from ...search.outcome import RefusedPath
from ...spaces.grid.space import GridSpace
from .following import first_bad_step


def refused_path(path: list[Any], space: GridSpace) -> RefusedPath:
    """As far as it is made of cells that are on the map or beside it."""
    grid = space.costmap.grid

    def is_near(cell: Any) -> bool:
        return (
            _is_cell(cell) and -2 <= cell[0] <= grid.width + 1 and -2 <= cell[1] <= grid.height + 1
        )

    def neighbours(cell: Cell) -> Iterable[tuple[Cell, float]]:
        is_on_map = 0 <= cell[0] < grid.width and 0 <= cell[1] < grid.height
        return space.neighbours(cell) if is_on_map else ()

    cells = list(takewhile(is_near, path))
    bad_step = first_bad_step(cells, neighbours)
    return RefusedPath(tuple(map(grid.centre, cells)), tuple(map(grid.centre, bad_step)))


def swapped(cells: list[Any]) -> list[Any]:
    """Between (x, y) and (row, column). Whatever is not a cell stays as it is."""
    return [cell[::-1] if _is_cell(cell) else cell for cell in cells]


def why_no_step(walls: Any, cell: Any) -> str:
    """`cell` indexes `walls` backwards, as (x, y) does."""
    if not _is_cell(cell):
        return "that is not a cell"
    if not (0 <= cell[1] < len(walls) and 0 <= cell[0] < len(walls[0])):
        return "that is outside the map"
    return "that cell is blocked" if walls[cell[1]][cell[0]] else "that is not one legal step"


def _is_cell(value: Any) -> bool:
    return isinstance(value, tuple) and [type(part) for part in value] == [int, int]
