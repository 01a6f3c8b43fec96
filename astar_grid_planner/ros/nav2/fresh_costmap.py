"""Copy the global costmap after each update, and give a request the one that Nav2 has now."""

import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from threading import Event
from typing import Any

from nav2_msgs.srv import GetCostmap
from rclpy.node import Node
from rclpy.task import Future

from ...errors import InputError
from ...nav2.serving.failures import NoPath
from ...nav2.serving.settled_costmap import SettledCostmap, Snapshot
from ..topics.waits import Waits

POLL_S = 0.005


class FreshCostmap:
    """`on_change(snapshot)` runs when an update has changed the costmap."""

    def __init__(self, node: Node, on_change: Callable[[Snapshot], None]) -> None:
        self._logger, self._on_change = node.get_logger(), on_change
        self._client = node.create_client(GetCostmap, "global_costmap/get_costmap")
        self._settled = SettledCostmap()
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
        before = settled.snapshot
        if before is not None and is_being_updated:
            asked = self._client.call_async(GetCostmap.Request())
            try:
                await self.until(asked.done, cancel, deadline_s, self._client.srv_name)
            finally:
                asked.cancel()
            if (now := self._read(asked)) and (confirmed := settled.confirmed_by(now)):
                return confirmed
        what = "an update of Nav2's global costmap"
        await self.until(lambda: settled.snapshot is not before, cancel, deadline_s, what)
        assert settled.snapshot is not None
        return settled.snapshot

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
        if not copied.cancelled() and (new := self._read(copied)) and self._settled.on_update(new):
            self._on_change(new)

    def _read(self, answered: Future) -> Snapshot | None:
        try:
            return Snapshot.read(answered.result().map)
        except InputError as error:
            self._logger.error(f"Refused Nav2's costmap: {error}.", throttle_duration_sec=10.0)
            return None
