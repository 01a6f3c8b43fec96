"""Publish velocity commands as Twist or TwistStamped, whichever the base listens for."""

from typing import Any

from geometry_msgs.msg import Twist, TwistStamped
from rclpy.duration import Duration
from rclpy.node import Node

from ...grid.errors import InputError
from ...motion.commanding import CommandGate, choose_command_type
from ...motion.diff_drive import Command
from ..conversions.messages import header

TYPES = {"twist": Twist, "twist_stamped": TwistStamped}
TYPE_NAMES = {"geometry_msgs/msg/Twist": "twist", "geometry_msgs/msg/TwistStamped": "twist_stamped"}


class CommandOutput:
    def __init__(self, node: Node) -> None:
        self._node, self._topic = node, node.resolve_topic_name("cmd_vel")
        self._type: str | None = None
        self._publisher: Any = None
        self._gate = CommandGate()

    def connect(self, wanted: str) -> str:
        """Get ready to publish. Gives what is wrong, or "" if the base can hear us."""
        listeners = self._node.get_subscriptions_info_by_topic(self._topic)
        heard = {TYPE_NAMES.get(each.topic_type, each.topic_type) for each in listeners}
        try:
            chosen = choose_command_type(wanted, heard, self._type, self._topic)
        except InputError as error:
            return str(error)
        if chosen != self._type:
            if self._publisher is not None:
                self._node.destroy_publisher(self._publisher)
            self._publisher = self._node.create_publisher(TYPES[chosen], "cmd_vel", 10)
            self._type, self._gate = chosen, CommandGate()
        return ""

    def send(self, command: Command, frame: str, insist: bool = False) -> None:
        if self._publisher is None or not self._gate.lets_through(command, insist):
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
