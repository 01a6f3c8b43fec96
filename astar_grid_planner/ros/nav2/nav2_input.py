"""What a running Nav2 says about its planner and its robot: parameters and footprint."""

import math
import time
from collections.abc import Callable
from contextlib import suppress

import numpy as np
from geometry_msgs.msg import PolygonStamped
from rcl_interfaces.msg import ParameterEvent
from rclpy.node import Node
from rclpy.qos import qos_profile_parameter_events, qos_profile_sensor_data

from ...errors import InputError
from ...geometry.footprint import Footprint, placed
from ...maps.live.message_fields import frame_of, nanoseconds_of, read_pose
from ...maps.nav2.parameters import is_same_outline
from ...nav2.parameter_log import ParameterLog
from ..topics.frames import Frames, child_pose
from .parameter_client import ParameterClient

FOOTPRINT_TOPIC = "global_costmap/published_footprint"
RESTART_S = 3.0
"""After this long with no update of the costmap, Nav2 may have been started again."""


class Nav2Input:
    """`on_update(message)` runs after each update of the global costmap."""

    def __init__(self, node: Node, on_update: Callable[[PolygonStamped], None]) -> None:
        self._node, self._on_update, self.frames = node, on_update, Frames(node)
        self.log, self.has_parameters = ParameterLog(node.get_namespace()), False
        self.updated_s = self._asked_s = -math.inf
        self._message: PolygonStamped | None = None
        self._outline: Footprint | None = None
        self.frames.on_restart.append(self._forget_footprint)
        self._parameters = ParameterClient(node)
        node.create_subscription(
            ParameterEvent, "/parameter_events", self.log.on_event, qos_profile_parameter_events
        )
        self.topic: str = node.create_subscription(
            PolygonStamped, FOOTPRINT_TOPIC, self._on_footprint, qos_profile_sensor_data
        ).topic_name

    def outline(self) -> Footprint | None:
        """The footprint round the robot. Nav2 publishes it on the map, so its pose is taken out."""
        if (message := self._message) is not None:
            with suppress(InputError):  # then the last one holds
                base = self.log.current.of_costmap("robot_base_frame")
                at_ns = nanoseconds_of(message.header.stamp)
                transform = self.frames.lookup(frame_of(message), base, at_ns)
                x, y, yaw = read_pose(child_pose(transform), "the robot's")
                corners = np.array([(each.x - x, each.y - y) for each in message.polygon.points])
                seen = Footprint.read(placed(corners.reshape(-1, 2), (0, 0, -yaw)).round(4))
                if self._outline is None or not is_same_outline(seen, self._outline):
                    self._outline = seen
        return self._outline

    def _forget_footprint(self) -> None:
        """Drop the last one, whose stamp would give the pose of that time in the new run."""
        self._message = None

    def _on_footprint(self, message: PolygonStamped) -> None:
        self.outline()  # TF for the one before has surely arrived by now
        now_s, self._message = time.monotonic(), message
        self.has_parameters &= now_s - self.updated_s < RESTART_S
        self.updated_s = now_s
        is_due = not self.has_parameters and now_s - self._asked_s > RESTART_S
        if is_due and self._parameters.is_ready():
            self._asked_s = now_s
            self._node.executor.create_task(self._read_parameters)
        self._on_update(message)

    async def _read_parameters(self) -> None:
        await self._parameters.read_into(self.log)
        self.has_parameters = True
