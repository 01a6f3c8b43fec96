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
    def __init__(self) -> None:
        self.snapshot: Snapshot | None = None
        """A new object after each update. Its grid stays the same object until a cell changes."""
        self._was_blank = False

    def on_update(self, new: Snapshot) -> bool:
        """Take the copy that was made as an update ended. True if the costmap has changed."""
        old, costs = self.snapshot, np.asarray(new.grid.raw_costs)
        is_blank = bool(costs.min() == costs.max())
        # A clear can fall between an update and our copy. An empty world is blank every time.
        was_blank, self._was_blank = self._was_blank, is_blank
        if is_blank and not was_blank:
            return False
        if old is not None and new.grid.same_as(old.grid):
            self.snapshot = new._replace(grid=old.grid)
            return False
        self.snapshot = new
        return True

    def confirmed_by(self, now: Snapshot) -> Snapshot | None:
        """The settled costmap, if a copy made just now is the same. If not, wait for an update."""
        if self.snapshot is None or not now.grid.same_as(self.snapshot.grid):
            return None
        return self.snapshot._replace(stamp_ns=now.stamp_ns)
