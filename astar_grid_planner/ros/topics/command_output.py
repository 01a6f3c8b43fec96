"""Publish velocity commands as Twist or TwistStamped, whichever the base listens for."""

import os
from typing import Any

from geometry_msgs.msg import Twist, TwistStamped
from rclpy.duration import Duration
from rclpy.node import Node
from rclpy.utilities import get_rmw_implementation_identifier

from ...errors import InputError
from ...motion.diff_drive import Command
from ...motion.links.commanding import (
    COMMAND_TYPES,
    CommandGate,
    choose_command_type,
    may_use_discovery_server,
)
from ..conversions.messages import header
from ..conversions.parameters import parameter

TYPES = {"twist": Twist, "twist_stamped": TwistStamped}
TYPE_NAMES = {"geometry_msgs/msg/Twist": "twist", "geometry_msgs/msg/TwistStamped": "twist_stamped"}

COMMAND_TYPE = parameter(
    "auto", "auto takes the type that the base listens for", choices=("auto", *COMMAND_TYPES)
)


class CommandOutput:
    def __init__(self, node: Node, name: str = "cmd_vel") -> None:
        self._node, self._name, self.topic = node, name, str(node.resolve_topic_name(name))
        self._type: str | None = None
        self._publisher: Any = None
        self._must_advertise = may_use_discovery_server(
            get_rmw_implementation_identifier(), os.environ
        )
        self.gate = CommandGate()
        """A new one for each new publisher."""

    def connect(self, wanted: str) -> str:
        """Get ready to publish. Gives what is wrong, or "" if the base can hear us."""
        if self._publisher is None and self._must_advertise:
            # The server then tells us of the listeners of any type. Nothing is sent on this one.
            self._publisher = self._node.create_publisher(Twist, self._name, 10)
        listeners = self._node.get_subscriptions_info_by_topic(self.topic)
        heard = {TYPE_NAMES.get(each.topic_type, each.topic_type) for each in listeners}
        try:
            chosen = choose_command_type(wanted, heard, self._type, self.topic)
        except InputError as error:
            return str(error)
        if chosen != self._type:
            self.close()
            self._publisher = self._node.create_publisher(TYPES[chosen], self._name, 10)
            self._type, self.gate = chosen, CommandGate()
        return ""

    def close(self) -> None:
        if self._publisher is not None:
            self._node.destroy_publisher(self._publisher)
        self._publisher = self._type = None

    def send(self, command: Command, frame: str) -> None:
        if self._type is None:
            return
        message = Twist()
        message.linear.x, message.angular.z = map(float, command)
        if self._publisher.msg_type is TwistStamped:
            message = TwistStamped(
                header=header(frame, self._node.get_clock().now().nanoseconds), twist=message
            )
        self._publisher.publish(message)

    def wait_until_heard(self) -> None:
        if self._publisher is not None:
            self._publisher.wait_for_all_acked(Duration(seconds=1))
