"""The searches that the lesson runs, and the films of them."""

from typing import Any

from ...grid.grid_map import Cell, GridMap
from ...planning.planner import Planner
from ...search.trace import Trace
from ...text import format_number
from . import pictures
from .step import Film, Frame


def cells(count: int) -> str:
    return "1 cell" if count == 1 else f"{count} cells"


def metres(length_m: float | None) -> str:
    """With a space that no line ends at."""
    return format_number(length_m, "m").replace(" ", "\N{NO-BREAK SPACE}")


class Searched:
    """One recorded search, from the start of a scene to its goal."""

    def __init__(self, grid: GridMap, **settings: Any) -> None:
        assert grid.start is not None and grid.goal is not None
        self.grid, self.planner = grid, Planner(grid, **settings)
        self.result = self.planner.plan(grid.start, grid.goal, record=True)
        assert self.result.recording is not None
        self.trace: Trace[Cell] = self.result.recording
        self.pops = self.result.pops
        self.length = metres(self.result.length)

    def film(self, frames: list[Frame], description: str, title: str = "") -> Film:
        return Film(self.planner.costmap, frames, description, title)

    def bare(self, description: str, title: str = "") -> Film:
        """The map before the search."""
        return self.film([Frame(pictures.ends(self.grid))], description, title)

    def frame(self, step: int) -> Frame:
        is_over = step == self.pops
        layers = pictures.search(self.grid, self.trace, step, leave_room=False)
        layers.append(pictures.path(self.result.path if is_over else self.result.path[:0]))
        ending = f" The path is {self.length}." if self.result.found else " There is no path."
        return Frame(layers, f"{cells(step)} expanded.{ending if is_over else ''}")

    def whole(self, description: str, title: str = "") -> Film:
        return self.film([self.frame(step) for step in range(self.pops + 1)], description, title)

    def end(self, description: str, title: str = "") -> Film:
        return self.film([self.frame(self.pops)], description, title)
