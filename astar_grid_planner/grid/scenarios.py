"""Read the `.scen` files of the Moving AI grid benchmarks.

The readers are here and not in maps/, because `grid.scenarios` is a public name.
"""

import os
from collections.abc import Callable
from functools import cache
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from ..errors import InputError, finite_number
from ..files import naming_file, read_lines
from ..geometry.poses import Point, Pose
from .grid_map import GridMap
from .movingai import read_movingai

COLUMNS = "bucket, map, width, height, start x, start y, goal x, goal y and length"


class Scenario(NamedTuple):
    """The start and the goal are cell centres. Scenarios on the same map share one `grid`."""

    grid: GridMap
    start: Pose
    goal: Pose
    optimal_m: float | None = None
    """The least length that the benchmark's authors give. None for a query of one's own."""


def read_scenarios(path: str | os.PathLike[str]) -> list[Scenario]:
    path = Path(os.path.expanduser(path))
    read_once = cache(_read_map)
    map_named = cache(lambda name: read_once(_find_map(path.parent, name)))
    scenarios = []
    with naming_file(path):
        for number, line in enumerate(read_lines(path), start=1):
            if line.strip() and not line.strip().lower().startswith("version"):
                try:
                    scenarios.append(_scenario(line, map_named))
                except InputError as error:
                    raise InputError(f"line {number}: {error}") from None
        if not scenarios:
            raise InputError("it holds no scenario")
    return scenarios


def _read_map(path: Path) -> GridMap:
    with naming_file(path):
        grid = read_movingai(path)
    grid.name, grid.files = path.stem, (path,)
    return grid


def _scenario(line: str, map_named: Callable[[str], GridMap]) -> Scenario:
    try:
        # From both sides, because the map's name may hold spaces.
        name, *whole_numbers, length = line.split(maxsplit=1)[-1].rsplit(maxsplit=7)
        width, height, start_x, start_y, goal_x, goal_y = map(int, whole_numbers)
    except ValueError:
        raise InputError(f"a scenario is {COLUMNS}, not {line!r:.80}") from None
    grid = map_named(name)
    if (width, height) != (grid.width, grid.height):
        raise InputError(
            f"it says {width} x {height} cells, but {name} has {grid.width} x {grid.height}"
        )
    if (length_cells := finite_number(length, "the length")) < 0:
        raise InputError(f"the length must be 0 or more, not {length}")
    start, goal = _centre(grid, "start", start_x, start_y), _centre(grid, "goal", goal_x, goal_y)
    return Scenario(grid, start, goal, length_cells * grid.resolution)


def _centre(grid: GridMap, role: str, x: int, y_from_top: int) -> Point:
    if not (0 <= x < grid.width and 0 <= y_from_top < grid.height):
        raise InputError(f"the {role} ({x}, {y_from_top}) is outside the map")
    return grid.centre((x, grid.height - 1 - y_from_top))


def _find_map(folder: Path, name: str) -> Path:
    bare_name = PureWindowsPath(name).name
    for path in (folder / name, folder / bare_name):
        if os.path.isfile(path):
            return path
    raise InputError(f"there is no map {name!r:.200}; put {bare_name:.200} beside this file")
