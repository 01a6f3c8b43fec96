"""Keep the last good map from a topic, however it is published, with its patches."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from nav_msgs.msg import OccupancyGrid
from rclpy.node import Node
from rclpy.qos import HistoryPolicy, QoSProfile
from rclpy.subscription import SubscriptionEventCallbacks

from ...errors import InputError
from ...grid.cell_values import is_inflated
from ...grid.grid_map import GridMap
from ...maps.live.live_map import LiveMap
from ...maps.live.message_fields import frame_of, nanoseconds_of, read_grid, read_patch
from ..conversions.messages import LATCHED
from .clock import steady_timer
from .refusals import refusing

EVERY_PATCH = QoSProfile(history=HistoryPolicy.KEEP_ALL)
"""A newer map replaces an older one, but a lost patch is a lost wall."""
BURST_S = 0.05
"""After a patch, further ones are reported together at this interval, so that none waits long."""


class MapInput:
    """`on_change()` runs when the cells, the geometry or the frame really differ."""

    def __init__(
        self,
        node: Node,
        on_change: Callable[[], None],
        topic: str = "map",
        message_type: Any = OccupancyGrid,
    ) -> None:
        self._node, self._on_change, self._live = node, on_change, LiveMap()
        # A latched subscription never hears a volatile publisher, and a volatile one misses a
        # map that was sent earlier. So there is one of each.
        quiet = SubscriptionEventCallbacks(use_default_callbacks=False)
        for channel, qos in enumerate((LATCHED, 1)):
            subscription = node.create_subscription(
                message_type, topic, partial(self._on_message, channel), qos, event_callbacks=quiet
            )
        self.topic: str = subscription.topic_name
        self._burst = steady_timer(node, BURST_S, self._report_patches)
        self._burst.cancel()
        self._has_unreported_patches = False
        self.model: dict[str, Any] = {}
        """The settings that the map itself calls for."""
        try:
            patch_type = patch_type_for(message_type)
        except ImportError as error:
            node.get_logger().warning(f"Patches on {self.topic}_updates are not heard: {error}")
            return
        if patch_type is not None:
            name = f"{self.topic}_updates"
            node.create_subscription(
                patch_type, name, self._on_patch, EVERY_PATCH, event_callbacks=quiet
            )

    @property
    def grid(self) -> GridMap | None:
        return self._live.grid

    @property
    def frame(self) -> str:
        return self._live.frame

    def other_topics(self) -> list[str]:
        """Where else a map is published, for a user who has named the wrong topic."""
        names = (name for name, _ in self._node.get_topic_names_and_types())
        others = (name for name in names if name.endswith("/map") and name != self.topic)
        return [name for name in others if self._node.count_publishers(name)]

    def _on_message(self, channel: int, message: Any) -> None:
        try:
            grid = read_grid(message)
        except InputError as error:
            kept = "Keeping the last good map." if self.grid else "Still waiting for a map."
            self._node.get_logger().error(f"Refused the map on {self.topic}: {error}. {kept}")
            return
        self._accept(grid, message, channel)

    def _accept(self, grid: GridMap, message: Any, channel: int) -> None:
        frame, stamp_ns = frame_of(message) or "map", nanoseconds_of(message.header.stamp)
        if self._live.on_map(grid, frame, stamp_ns, channel, time.monotonic()):
            self._report()

    def _on_patch(self, message: Any) -> None:
        with refusing(self._node, f"the patch on {self.topic}_updates"):
            if len(message.data) and self._live.on_patch(read_patch(message), time.monotonic()):
                self._has_unreported_patches = True
        if self._burst.is_canceled():
            self._report_patches()

    def _report_patches(self) -> None:
        if not self._has_unreported_patches:
            self._burst.cancel()
            return
        self._has_unreported_patches = False
        self._report()
        self._burst.reset()

    def _report(self) -> None:
        assert self._live.grid is not None
        # Both must hold: a blurred map can look inflated, and a costmap may have no inflation.
        is_costmap = self.topic.endswith("/costmap") and is_inflated(self._live.grid.data)
        self.model = {"cell_values": "costmap"} if is_costmap else {}
        self._on_change()


def patch_type_for(map_type: Any) -> Any:
    if map_type is OccupancyGrid:
        from map_msgs.msg import OccupancyGridUpdate

        return OccupancyGridUpdate
    import nav2_msgs.msg

    return getattr(nav2_msgs.msg, "CostmapUpdate", None)  # Humble sends only whole raw costmaps
