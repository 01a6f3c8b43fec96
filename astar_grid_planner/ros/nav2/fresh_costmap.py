"""Get the global costmap that Nav2's own planner would search now.

`get_costmap` takes no lock. It can give a costmap that is half updated, and it gives a blank one
just after a recovery has cleared it. A path on either could lead through a wall. So a copy is
taken as each update ends, and a request uses it only while Nav2 still has that same costmap.
"""

import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from threading import Event
from typing import Any, NamedTuple

import numpy as np
from nav2_msgs.srv import GetCostmap
from rclpy.node import Node
from rclpy.task import Future

from ...errors import InputError
from ...grid.grid_map import GridMap
from ...maps.live.message_fields import frame_of, nanoseconds_of, read_grid
from ..nodes.plan_actions import NoPath
from ..topics.waits import Waits

POLL_S = 0.005


class Snapshot(NamedTuple):
    grid: GridMap
    frame: str
    stamp_ns: int
    """By Nav2's clock, which need not be ours."""


class FreshCostmap:
    """`on_change(snapshot)` runs when an update has changed the costmap."""

    def __init__(self, node: Node, on_change: Callable[[Snapshot], None]) -> None:
        self._logger, self._on_change = node.get_logger(), on_change
        self._client = node.create_client(GetCostmap, "global_costmap/get_costmap")
        self._settled: Snapshot | None = None
        self._was_blank = False
        self._copying: Future | None = None
        self._waits = Waits(node, POLL_S)

    def on_update(self) -> None:
        if self._copying is not None:
            self._copying.cancel()
        if self._client.service_is_ready():
            self._copying = self._client.call_async(GetCostmap.Request())
            self._copying.add_done_callback(self._settle)

    async def get(self, cancel: Event, longest_s: float, is_being_updated: bool) -> Snapshot:
        deadline_s, settled = time.monotonic() + longest_s, self._settled
        if settled is not None and is_being_updated:
            asked = self._client.call_async(GetCostmap.Request())
            try:
                await self.until(asked.done, cancel, deadline_s, self._client.srv_name)
            finally:
                asked.cancel()
            if (now := self._read(asked)) and now.grid.same_as(settled.grid):
                return settled._replace(stamp_ns=now.stamp_ns)
        what = "an update of Nav2's global costmap"
        await self.until(lambda: self._settled is not settled, cancel, deadline_s, what)
        assert self._settled is not None
        return self._settled

    async def until(
        self, is_done: Callable[[], Any], cancel: Event, deadline_s: float, what: str
    ) -> None:
        await self._waits.until(
            lambda: is_done() or cancel.is_set() or time.monotonic() > deadline_s
        )
        if cancel.is_set():
            raise CancelledError
        if not is_done():
            raise NoPath("TIMEOUT", f"we waited too long for {what}")

    def _settle(self, copied: Future) -> None:
        if copied.cancelled() or (new := self._read(copied)) is None:
            return
        old, costs = self._settled, np.asarray(new.grid.raw_costs)
        is_blank = bool(costs.min() == costs.max())
        # A clear can fall between an update and our copy. An empty world is blank every time.
        was_blank, self._was_blank = self._was_blank, is_blank
        if is_blank and not was_blank:
            return
        if old is not None and new.grid.same_as(old.grid):
            self._settled = new._replace(grid=old.grid)
        else:
            self._settled = new
            self._on_change(new)

    def _read(self, answered: Future) -> Snapshot | None:
        message = answered.result().map
        try:
            grid = read_grid(message)
        except InputError as error:
            self._logger.error(f"Refused Nav2's costmap: {error}.", throttle_duration_sec=10.0)
            return None
        return Snapshot(grid, frame_of(message), nanoseconds_of(message.header.stamp))
