"""Publish velocity commands as Twist or TwistStamped, whichever the base listens for."""

from typing import Any

from geometry_msgs.msg import Twist, TwistStamped
from rclpy.duration import Duration
from rclpy.node import Node

from ...motion.diff_drive import STOP, Command
from ..conversions.messages import header

TYPES = {"twist": Twist, "twist_stamped": TwistStamped}
TYPE_NAMES = {"geometry_msgs/msg/Twist": "twist", "geometry_msgs/msg/TwistStamped": "twist_stamped"}
ZEROS_AFTER_A_STOP = 10
"""After these it is silent, so that a joystick can use the topic."""


class CommandOutput:
    def __init__(self, node: Node) -> None:
        self._node, self._topic = node, node.resolve_topic_name("cmd_vel")
        self._publisher: Any = None
        self._zeros_due = 0

    def connect(self, wanted: str) -> str:
        """Get ready to publish. Gives what is wrong, or "" if the base can hear us."""
        listeners = self._node.get_subscriptions_info_by_topic(self._topic)
        heard = {TYPE_NAMES.get(each.topic_type, each.topic_type) for each in listeners}
        found = " and ".join(sorted(heard))
        if wanted == "auto":
            if self._publisher is not None and any(
                TYPES.get(name) is self._publisher.msg_type for name in heard
            ):
                return ""
            if len(heard) != 1 or not heard <= set(TYPES):
                return (
                    f"{self._topic} has listeners for {found}; set cmd_vel_type"
                    if heard
                    else f"nothing listens on {self._topic}"
                )
            (wanted,) = heard
        if heard and wanted not in heard:
            return f"cmd_vel_type is {wanted}, but the base listens on {self._topic} for {found}"
        if self._publisher is None or self._publisher.msg_type is not TYPES[wanted]:
            if self._publisher is not None:
                self._node.destroy_publisher(self._publisher)
            self._publisher = self._node.create_publisher(TYPES[wanted], "cmd_vel", 10)
            self._zeros_due = ZEROS_AFTER_A_STOP  # a driver that died may have left the base moving
        return ""

    def send(self, command: Command, frame: str, insist: bool = False) -> None:
        if insist or command != STOP:
            self._zeros_due = ZEROS_AFTER_A_STOP + 1
        if self._publisher is None or self._zeros_due == 0:
            return
        self._zeros_due -= 1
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
