"""A node for clients that wait."""

from typing import Any

from rclpy.node import Node
from rclpy.publisher import PublisherEventCallbacks


class QuickNode(Node):
    """Its publishers have no event handlers, since rclpy walks each of those on every wake-up."""

    def create_publisher(self, *arguments: Any, **options: Any) -> Any:
        quiet = PublisherEventCallbacks(use_default_callbacks=False)
        return super().create_publisher(*arguments, **{"event_callbacks": quiet} | options)
