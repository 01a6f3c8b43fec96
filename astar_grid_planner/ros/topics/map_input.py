"""Keep the last good map from a topic, however it is published."""

from collections.abc import Callable
from typing import Any

from nav_msgs.msg import OccupancyGrid
from rclpy.node import Node
from rclpy.subscription import SubscriptionEventCallbacks

from ...grid.errors import InputError
from ...grid.grid_map import GridMap
from ..conversions.messages import LATCHED, frame_of, read_grid


class MapInput:
    """`on_change()` runs when the cells, the geometry or the frame really differ."""

    def __init__(
        self,
        node: Node,
        on_change: Callable[[], None],
        topic: str = "map",
        message_type: Any = OccupancyGrid,
    ) -> None:
        self._node, self._on_change = node, on_change
        self.grid: GridMap | None = None
        self.frame = "map"
        # A latched subscription never hears a volatile publisher, and a volatile one misses a
        # map that was sent earlier. So there is one of each, and a repeat is dropped.
        quiet = SubscriptionEventCallbacks(use_default_callbacks=False)
        for qos in (LATCHED, 1):
            subscription = node.create_subscription(
                message_type, topic, self._take, qos, event_callbacks=quiet
            )
        self.topic: str = subscription.topic_name

    def _take(self, message: Any) -> None:
        try:
            grid = read_grid(message)
        except InputError as error:
            kept = "Keeping the last good map." if self.grid else "Still waiting for a map."
            self._node.get_logger().error(f"Refused the map on {self.topic}: {error}. {kept}")
            return
        frame = frame_of(message) or "map"
        if frame != self.frame or not grid.same_as(self.grid):
            self.grid, self.frame = grid, frame
            self._on_change()
