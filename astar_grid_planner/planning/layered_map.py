"""The map that a base plans on: the given one, its keepout zones, and what the laser has shown."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..geometry.polyline import no_points
from ..geometry.poses import Floats
from ..grid.cell_values import FREE, UNKNOWN
from ..grid.cost_rule import CostRule, with_unseen_unknown
from ..grid.grid_map import GridMap
from ..grid.keepout import Keepout
from ..grid.obstacles import with_obstacles


class Seen(NamedTuple):
    """Places on the map, N x 2 in metres."""

    marks: Floats
    floor: Floats
    """In unknown cells that beams have passed through."""


NOTHING_SEEN = Seen(no_points(), no_points())


class LayeredMap:
    """Layers that never change. They are put together only when a query needs them."""

    def __init__(
        self, given: GridMap, rule: CostRule, keepout: Keepout | None, seen: Seen = NOTHING_SEEN
    ) -> None:
        self._given, self._rule, self._keepout, self.seen = given, rule, keepout, seen

    def with_seen(self, seen: Seen) -> "LayeredMap":
        return LayeredMap(self._given, self._rule, self._keepout, seen)

    def has_more_marks_than(self, other: "LayeredMap") -> bool:
        return not np.isin(self._marked, other._marked, assume_unique=True).all()

    @cached_property
    def grid(self) -> GridMap:
        """May raise InputError."""
        if len(self._marked) == 0:
            return self._zoned
        return with_obstacles(self._zoned, self._marked, self._rule)

    @property
    def unmarked(self) -> GridMap | None:
        """`grid` without its marks, or None if it has none."""
        return self._zoned if len(self._marked) else None

    @cached_property
    def _marked(self) -> NDArray[np.int64]:
        ids = np.unique(self._given.ids_at(self.seen.marks))
        return ids[ids >= 0]

    @cached_property
    def _zoned(self) -> GridMap:
        grid, ids = self._given, self._given.ids_at(self.seen.floor)
        if len(ids := ids[ids >= 0]):
            is_floor = np.zeros(grid.data.shape, np.bool_)
            is_floor.ravel()[ids] = with_unseen_unknown(grid).ravel()[ids] == UNKNOWN
            grid = grid.with_data(grid.data)
            grid.data[is_floor] = FREE
            grid.unseen = None if grid.unseen is None else grid.unseen & ~is_floor
        return grid if self._keepout is None else self._keepout.apply_to(grid, self._rule)
