"""Move poses between frames with tf2, or refuse them by the frame's name."""

import math
from typing import Any

from geometry_msgs.msg import TransformStamped
from rclpy.node import Node
from rclpy.time import Time

from ...grid.errors import InputError, finite_pose
from ...grid.grid_map import Pose
from ..conversions.messages import read_yaw

try:
    import tf2_ros
except ImportError:  # a bare rclpy, on which everything works that stays in the map's frame
    tf2_ros = None


def compose(frame_pose: Pose, pose: Pose) -> Pose:
    """A pose that is given relative to `frame_pose`, in that pose's own frame."""
    x, y, yaw = frame_pose
    cos, sin = math.cos(yaw), math.sin(yaw)
    moved = x + cos * pose[0] - sin * pose[1], y + sin * pose[0] + cos * pose[1]
    return (*moved, *(yaw + own_yaw for own_yaw in pose[2:]))


def planar_pose(transform: TransformStamped) -> Pose:
    shift = transform.transform.translation
    yaw = read_yaw(transform.transform.rotation, "the transform's")
    return finite_pose((shift.x, shift.y, yaw), "the transform's")


class Frames:
    def __init__(self, node: Node) -> None:
        self._buffer = tf2_ros and tf2_ros.Buffer()
        self._listener = tf2_ros and tf2_ros.TransformListener(self._buffer, node)

    def lookup(self, target: str, source: str, at_ns: int = 0) -> Any:
        """The newest transform, or the one at a time. Never waits."""
        problem = "tf2 is not installed"
        if self._buffer is not None:
            try:
                return self._buffer.lookup_transform(
                    target, source, Time(nanoseconds=max(at_ns, 0))
                )
            except tf2_ros.TransformException as error:
                problem = str(error).strip(" .")
        raise InputError(
            f"there is no transform from the frame '{source}' to '{target}': {problem}"
        )

    def moved(self, pose: Pose, source: str, target: str) -> Pose:
        """A pose that names no frame is in the target's."""
        if source in ("", target):
            return pose
        return compose(planar_pose(self.lookup(target, source)), pose)


class TransformSender:
    def __init__(self, node: Node) -> None:
        self._broadcaster = tf2_ros and tf2_ros.TransformBroadcaster(node)
        if tf2_ros is None:
            node.get_logger().warning("tf2 is not installed, so no TF is published")

    def send(self, transform: TransformStamped) -> None:
        if self._broadcaster is not None:
            self._broadcaster.sendTransform(transform)
