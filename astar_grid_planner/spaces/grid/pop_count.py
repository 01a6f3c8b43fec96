"""Count the pops of the documented order, for a query that was answered in the faster one."""

import weakref
from typing import Any

from ...grid.costmap import Costmap
from ...grid.grid_map import Cell
from ...search.algorithms import ALGORITHMS
from .space import GridSpace


class PopCount:
    """It searches when it is first called.

    It keeps neither the planner's tables nor a whole map of its own, because a program may hold
    many results from a map that changes.
    """

    __slots__ = ("_count", "_ends", "_record", "_settings", "_space")

    def __init__(self, space: GridSpace, ends: tuple[Cell, Cell]) -> None:
        self._space: weakref.ref[GridSpace] | None = weakref.ref(space)
        self._record, self._settings, self._ends = space.costmap.record, space.rule, ends
        self._count: int | None = None

    def __call__(self) -> int:
        if self._count is None:
            settings, space = self._settings, self._space and self._space()
            space = space or GridSpace(Costmap(self._record.grid(), settings), settings)
            self._count = ALGORITHMS[settings.algorithm].run(space, *self._ends).pops
        return self._count

    def __getstate__(self) -> tuple[None, dict[str, Any]]:
        """A weak reference cannot be pickled, and results travel between processes."""
        return None, {name: getattr(self, name) for name in self.__slots__} | {"_space": None}
