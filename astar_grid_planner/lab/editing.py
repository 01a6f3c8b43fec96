"""A loaded map, the user's edits to it, and their history. The loaded map is never changed."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..geometry.poses import Pose
from ..grid.cell_values import FREE, OCCUPIED
from ..grid.cost_rule import is_ready_costmap, occupied
from ..grid.grid_map import GridMap
from ..grid.reinflation import inflation_of, with_walls_changed
from ..maps.nav2.capture import Capture
from ..maps.nav2.parameters import Nav2Parameters
from .question import ModelChoice

Ids = NDArray[np.intp]


def no_cells() -> Ids:
    return np.empty(0, dtype=np.intp)


@dataclass(frozen=True, eq=False)
class Edits:
    """How the map on show differs from the loaded one. The ids are sorted."""

    start: Pose
    goal: Pose
    drawn: Ids = field(default_factory=no_cells)
    erased: Ids = field(default_factory=no_cells)
    model: dict[str, Any] = field(default_factory=dict)
    """The preset and the settings that the user has laid over the map's own."""

    def has_cells_of(self, other: Edits) -> bool:
        return np.array_equal(self.drawn, other.drawn) and np.array_equal(self.erased, other.erased)

    def has_places_of(self, other: Edits) -> bool:
        return (self.start, self.goal) == (other.start, other.goal) and self.has_cells_of(other)

    def same_as(self, other: Edits) -> bool:
        return self.model == other.model and self.has_places_of(other)


class MapEditor:
    """`history[0]` is the map as it was loaded, and `history[position]` is on show."""

    def __init__(self, loaded: GridMap, history: list[Edits], position: int = 0) -> None:
        self.loaded = loaded
        self.history, self.position = history, position

    @property
    def edits(self) -> Edits:
        return self.history[self.position]

    @property
    def is_edited(self) -> bool:
        """Do the cells, the start or the goal differ from those that were loaded?"""
        return not self.edits.has_places_of(self.history[0])

    def record(self, edits: Edits, after: int) -> None:
        """Make these the step that follows `history[after]`, in place of any later ones."""
        self.history[after + 1 :] = [] if edits.same_as(self.history[after]) else [edits]
        self.position = len(self.history) - 1

    def grid(self, edits: Edits) -> GridMap:
        if (len(edits.drawn) or len(edits.erased)) and (inflation := self._ready_inflation()):
            grid = with_walls_changed(self.loaded, inflation, edits.drawn, edits.erased)
        else:
            grid = self.loaded.with_data(self.loaded.data)
            grid.data.ravel()[edits.drawn] = OCCUPIED
            grid.data.ravel()[edits.erased] = FREE
        if grid.unseen is not None and len(edits.erased):
            unseen = grid.unseen.copy()
            unseen.ravel()[edits.erased] = False
            grid.unseen = unseen
        return grid

    def drawing(self, edits: Edits, cells: Ids) -> Edits:
        """With walls on these cells, but never on the start or the goal."""
        grid = self.loaded
        ends = [
            grid.id_of(cell) for end in (edits.start, edits.goal) if (cell := grid.cell_at(end))
        ]
        cells = np.setdiff1d(cells, np.array(ends, dtype=np.intp))
        drawn = np.union1d(edits.drawn, cells[grid.data.ravel()[cells] != OCCUPIED])
        return replace(edits, drawn=drawn, erased=np.setdiff1d(edits.erased, cells))

    def erasing(self, edits: Edits, cells: Ids, wall_threshold: int) -> Edits:
        """With these cells free. A stroke that meets drawn walls only uncovers what they hid."""
        if np.isin(cells, edits.drawn).any():
            return replace(edits, drawn=np.setdiff1d(edits.drawn, cells))
        is_shut = occupied(self.loaded.data.ravel()[cells], wall_threshold, with_unknown=True)
        if self.loaded.unseen is not None:
            is_shut |= self.loaded.unseen.ravel()[cells]
        return replace(edits, erased=np.union1d(edits.erased, cells[is_shut]))

    def _ready_inflation(self) -> dict[str, Any] | None:
        """How the loaded map was inflated, if it is a costmap that no Planner will inflate."""
        grid = self.loaded
        if grid.attached(Capture) and (nav2 := grid.attached(Nav2Parameters)):
            return grid.inflated_for or nav2.disc_model()
        settings = ModelChoice(self.history[0].model).settings(grid)
        return inflation_of(settings) if is_ready_costmap(grid, settings) else None
