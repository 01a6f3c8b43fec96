"""See which cells `astar(grid, start, goal)` expands, without changing its code.

Its start and goal are made of integers that notice when 1, 0 or -1 is added to them, which is how
a program finds a cell's neighbours. This is a guess, so no mark depends on it.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any


class Watcher:
    def __init__(self, note_expansion: Callable[[Any], None]) -> None:
        self._note_expansion = note_expansion
        self._leading: type | None = None
        self._last: dict[type, int] = {}

    def cell(self, row: int, column: int) -> tuple[int, int]:
        Coordinate.watcher = self
        return Row(row), Column(column)

    def note(self, coordinate: Coordinate) -> None:
        """Note a coordinate. A program moves both in a fixed order, so the second ends a cell."""
        axis = type(coordinate)
        self._last[axis], self._leading = int(coordinate), self._leading or axis
        if axis is not self._leading:
            self._note_expansion((self._last[Row], self._last[Column]))


class Coordinate(int):
    watcher: Watcher

    def __add__(self, other: Any) -> Any:
        return self._moved(other, int.__add__(self, other))

    __radd__ = __add__

    def __sub__(self, other: Any) -> Any:
        return self._moved(other, int.__sub__(self, other))

    def _moved(self, by: Any, result: Any) -> Any:
        if type(by) is not int or abs(by) > 1:
            return result
        self.watcher.note(self)
        return type(self)(result)


class Row(Coordinate):
    pass


class Column(Coordinate):
    pass
