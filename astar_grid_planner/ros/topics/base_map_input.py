"""The map that a base may drive on: `MapInput`, with what the map's publisher and file add."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from rcl_interfaces.srv import GetParameters
from rclpy.node import Node
from rclpy.task import Future

from ...grid.grid_map import GridMap
from .clock import steady_timer
from .map_input import MapInput
from .map_source import UNNAMED, MapSource, Publisher

CHECK_S = 0.25
ASK_AGAIN_S = 2.0


class BaseMapInput(MapInput):
    """`on_change()` also runs when `is_from_slam` or `problem` changes, and `grid` may be None.

    `grid` is None for as long as map_server's map may be hiding space that was never seen.
    """

    def __init__(self, node: Node, on_change: Callable[[], None], map_file: str) -> None:
        super().__init__(node, self._update)
        self._tell, self._source = on_change, MapSource(map_file)
        self.is_from_slam = False
        self.problem = ""
        """Why the map that has arrived cannot be used, or ""."""
        self._grid: GridMap | None = None
        self._made_from: tuple[object, object] = None, None
        self._frame = self.frame
        self._last_sending: object = None
        """Tells a new sending of the same cells from a second hearing of one sending."""
        self._client: Any = None
        self._asked: Future | None = None
        self._asked_s = 0.0
        steady_timer(node, CHECK_S, self._check)

    @property
    def grid(self) -> GridMap | None:
        return self._grid

    def _accept(self, grid: GridMap, message: Any, channel: int) -> None:
        self._source.set_publishers(self._publishers())
        sending = message.header.stamp, message.info
        if sending != self._last_sending or not grid.same_as(self._source.grid):
            self._last_sending = sending
            self._forget_question()
            self._source.set_map(grid, time.monotonic())
        super()._accept(grid, message, channel)
        self._update()

    def _check(self) -> None:
        self._source.set_publishers(self._publishers())
        self._update()

    def _publishers(self) -> list[Publisher]:
        found = []
        for each in self._node.get_publishers_info_by_topic(self.topic):
            name, namespace, services = each.node_name, each.node_namespace, []
            if name != UNNAMED:
                with suppress(RuntimeError):  # the node has just ended
                    services = self._node.get_service_names_and_types_by_node(name, namespace)
            found.append(Publisher(name, namespace, [service for service, _ in services]))
        return found

    def _ask_for_yaml_filename(self) -> None:
        service = f"{self._source.map_server}/get_parameters"
        if self._client is None or self._client.srv_name != service:
            self._forget_question()
            if self._client is not None:
                self._node.destroy_client(self._client)
            self._client = self._node.create_client(GetParameters, service)
        is_due = self._asked is None or time.monotonic() - self._asked_s > ASK_AGAIN_S
        if is_due and self._client.service_is_ready():
            self._forget_question()
            self._asked_s = time.monotonic()
            self._asked = self._client.call_async(GetParameters.Request(names=["yaml_filename"]))
            self._asked.add_done_callback(self._on_answer)

    def _forget_question(self) -> None:
        asked, self._asked = self._asked, None
        if asked is not None:
            asked.cancel()

    def _on_answer(self, answered: Future) -> None:
        if self._asked is not None and answered is self._asked:
            values, self._asked = answered.result().values, None
            self._source.set_yaml_filename(values[0].string_value if values else "")
            self._update()

    def _update(self) -> None:
        source, now_s, old = self._source, time.monotonic(), self._grid
        if source.wants_yaml_filename:
            self._ask_for_yaml_filename()
        grid = self._live.grid if source.is_usable(now_s) else None
        if grid is not self._made_from[0] or source.unseen is not self._made_from[1]:
            self._made_from = grid, source.unseen
            if grid is not None and source.unseen is not None:
                grid = grid.with_data(grid.data)
                grid.unseen = source.unseen
            if grid is None or not grid.same_as(old):
                self._grid = grid
        before = self.is_from_slam, self.problem, self._frame
        self.is_from_slam, self.problem = source.is_from_slam, source.problem(now_s)
        self._frame = self.frame
        if self.problem and self.problem != before[1]:
            self._node.get_logger().error(f"The base will not move: {self.problem}.")
        if self._grid is not old or before != (self.is_from_slam, self.problem, self._frame):
            self._tell()
