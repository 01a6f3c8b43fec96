"""Listen to what a running Nav2 says about its planner and its robot: parameters and footprint."""

import time
from collections.abc import Callable

from geometry_msgs.msg import PolygonStamped
from rcl_interfaces.msg import ParameterEvent
from rclpy.node import Node
from rclpy.qos import qos_profile_parameter_events, qos_profile_sensor_data

from ...nav2.parameter_log import ParameterLog
from ...nav2.serving.running_nav2 import RunningNav2
from ..topics.frames import Frames
from .parameter_client import ParameterClient

FOOTPRINT_TOPIC = "global_costmap/published_footprint"


class Nav2Input(RunningNav2):
    """`on_update(message)` runs after each update of the global costmap."""

    def __init__(self, node: Node, on_update: Callable[[PolygonStamped], None]) -> None:
        self._node, self._on_update, self.frames = node, on_update, Frames(node)
        super().__init__(ParameterLog(node.get_namespace()), self.frames.lookup)
        self.frames.on_restart.append(self.forget_footprint)
        self._parameters = ParameterClient(node)
        node.create_subscription(
            ParameterEvent, "/parameter_events", self.log.on_event, qos_profile_parameter_events
        )
        self.topic: str = node.create_subscription(
            PolygonStamped, FOOTPRINT_TOPIC, self._on_message, qos_profile_sensor_data
        ).topic_name

    def _on_message(self, message: PolygonStamped) -> None:
        if self.on_footprint(message, time.monotonic(), self._parameters.is_ready()):
            self._node.executor.create_task(self._read_parameters)
        self._on_update(message)

    async def _read_parameters(self) -> None:
        await self._parameters.read_into(self.log)
        self.has_parameters = True
