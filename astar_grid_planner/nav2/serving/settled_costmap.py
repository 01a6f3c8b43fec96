"""Decide which copy of the global costmap may be planned on.

`get_costmap` takes no lock. It can give a costmap that is half updated, and it gives a blank one
just after a recovery has cleared it. A path on either could lead through a wall. So a copy is
taken as each update ends, and a request uses it only while Nav2 still has that same costmap.
"""

from typing import Any, NamedTuple

import numpy as np

from ...grid.grid_map import GridMap
from ...maps.live.message_fields import frame_of, nanoseconds_of, read_grid


class Snapshot(NamedTuple):
    grid: GridMap
    frame: str
    stamp_ns: int
    """By Nav2's clock, which need not be ours."""

    @staticmethod
    def read(costmap: Any) -> "Snapshot":
        return Snapshot(read_grid(costmap), frame_of(costmap), nanoseconds_of(costmap.header.stamp))


class SettledCostmap:
    """Its methods take a Costmap message, which is read only if it has changed."""

    def __init__(self) -> None:
        self.snapshot: Snapshot | None = None
        """A new object after each update. Its grid stays the same object until anything changes."""
        self._place: tuple[Any, ...] = ()
        self._cells = bytearray()
        self._was_blank = False

    def on_update(self, costmap: Any) -> bool:
        """Take the copy that was made as an update ended. True if the costmap has changed."""
        same = self.confirmed_by(costmap)
        new = same or Snapshot.read(costmap)
        costs = np.frombuffer(costmap.data, np.uint8)
        is_blank = bool(costs.min() == costs.max())
        # A clear can fall between an update and our copy. An empty world is blank every time.
        was_blank, self._was_blank = self._was_blank, is_blank
        if is_blank and not was_blank:
            return False
        self.snapshot, self._place, self._cells = new, _place_of(costmap), bytearray(costmap.data)
        return same is None

    def confirmed_by(self, now: Any) -> Snapshot | None:
        """The settled costmap, if a copy made just now is the same. If not, wait for an update."""
        if self.snapshot is None or self._place != _place_of(now) or self._cells != now.data:
            return None
        return self.snapshot._replace(stamp_ns=nanoseconds_of(now.header.stamp))


def _place_of(costmap: Any) -> tuple[Any, ...]:
    facts = costmap.metadata
    return frame_of(costmap), facts.size_x, facts.size_y, facts.resolution, facts.origin
