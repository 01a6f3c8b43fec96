"""Copy the global costmap after each update, and ask whether Nav2 still has that one."""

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

POLL_S = 0.02


class FreshCostmap:
    """`on_copy(snapshot, has_changed)` runs when we have the copy of an update."""

    def __init__(self, node: Node, on_copy: Callable[[Snapshot, bool], None]) -> None:
        self._logger, self._on_copy = node.get_logger(), on_copy
        self._client = node.create_client(GetCostmap, "global_costmap/get_costmap")
        self._settled = SettledCostmap()
        self._copying: Future | None = None
        self.waits = Waits(node, POLL_S)

    @property
    def snapshot(self) -> Snapshot | None:
        """Of the last update. No path on it may be sent until it is `confirmed`."""
        return self._settled.snapshot

    def on_update(self) -> None:
        if self._copying is not None:
            self._copying.cancel()
        if self._client.service_is_ready():
            self._copying = self.ask()
            self._copying.add_done_callback(self._settle)

    def ask(self) -> Future:
        return self._client.call_async(GetCostmap.Request())

    async def confirmed(self, asked: Future, cancel: Event, deadline_s: float) -> Snapshot | None:
        """The settled costmap, if Nav2's answer to `ask` is the same."""
        answer = await self.waits.result_of(
            asked, lambda: cancel.is_set() or time.monotonic() > deadline_s
        )
        _check(answer is not None, cancel, self._client.srv_name)
        return self._settled.confirmed_by(answer.map)

    async def after(self, old: Snapshot | None, cancel: Event, deadline_s: float) -> Snapshot:
        what = "an update of Nav2's global costmap"
        await self.until(lambda: self.snapshot is not old, cancel, deadline_s, what)
        assert self.snapshot is not None
        return self.snapshot

    async def until(
        self, is_done: Callable[[], Any], cancel: Event, deadline_s: float, what: str
    ) -> None:
        await self.waits.until(
            lambda: is_done() or cancel.is_set() or time.monotonic() > deadline_s
        )
        _check(is_done(), cancel, what)

    def _settle(self, copied: Future) -> None:
        if copied.cancelled():
            return
        try:
            has_changed = self._settled.on_update(copied.result().map)
        except InputError as error:
            self._logger.error(f"Refused Nav2's costmap: {error}.", throttle_duration_sec=10.0)
            return
        if self.snapshot is not None:
            self._on_copy(self.snapshot, has_changed)
        self.waits.wake()


def _check(is_done: bool, cancel: Event, what: str) -> None:
    if cancel.is_set():
        raise CancelledError
    if not is_done:
        raise NoPath("TIMEOUT", f"we waited too long for {what}")
