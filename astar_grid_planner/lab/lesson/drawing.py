"""The step in which the learner draws. The page holds the walls, so nothing is kept here."""

from typing import Any, NamedTuple

import numpy as np

from ...errors import InputError
from ...grid.cell_values import FREE, OCCUPIED
from ...grid.grid_map import GridMap
from ...maps.catalog import read_map
from ..brush import cells_under
from .searches import Searched, cells, metres
from .step import Film

SCENE = "u_wall"


class Drawing(NamedTuple):
    walls: list[int]
    """The ids of all wall cells."""
    film: Film
    outcome: str


def wall_ids(grid: GridMap) -> list[int]:
    return [int(each) for each in np.flatnonzero(grid.data == OCCUPIED)]


def draw(walls: Any = None, stroke: Any = None) -> Drawing:
    """A stroke draws walls, but a click on a wall takes it away. No `walls` means the scene's."""
    scene = read_map(SCENE)
    if walls is None:
        walls = wall_ids(scene)
    if not isinstance(walls, list) or not all(
        type(each) is int and 0 <= each < scene.data.size for each in walls
    ):
        raise InputError(f"the walls must be a list of cell ids from 0 to {scene.data.size - 1}")
    touched = set() if stroke is None else set(cells_under(scene, stroke).tolist())
    ends = set(scene.ids_at(np.array([scene.start, scene.goal])).tolist())
    drawn = set(walls) ^ touched if len(touched) == 1 else set(walls) | touched
    ids = sorted(drawn - ends)
    data = np.full_like(scene.data, FREE)
    data.ravel()[ids] = OCCUPIED
    grid = scene.with_data(data)
    grid.start, grid.goal = scene.start, scene.goal
    now = Searched(grid)
    outcome = _compared(now, Searched(scene))
    if touched and touched <= ends:
        outcome = "The start and the goal cannot be walls. Choose another cell."
    return Drawing(ids, now.end("Your map, with the search and its path."), outcome)


def _compared(now: Searched, first: Searched) -> str:
    length_m, first_m = now.result.length, first.result.length
    if length_m is None or first_m is None:
        return f"There is no path. A* expanded {cells(now.pops)}, and then its frontier was empty."
    if length_m == first_m:
        return f"The shortest path is still {now.length}. A* expanded {cells(now.pops)}."
    change = f"{metres(abs(length_m - first_m))} {'longer' if length_m > first_m else 'shorter'}"
    return (
        f"The shortest path is now {now.length}, which is {change} than at first. "
        f"A* expanded {cells(now.pops)}."
    )
