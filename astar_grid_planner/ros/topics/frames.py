"""Move poses between frames with tf2, or refuse them by the frame's name."""

import math

from geometry_msgs.msg import Point, TransformStamped
from geometry_msgs.msg import Pose as PoseMessage
from rclpy.node import Node
from rclpy.time import Time

from ...grid.errors import InputError
from ...grid.grid_map import Pose
from ...grid.message_fields import nanoseconds_of, read_pose
from ..conversions.messages import write_pose
from .clock import on_jump_back, seconds_now

try:
    import tf2_ros
    from tf2_geometry_msgs import do_transform_pose
except ImportError:  # a bare rclpy, on which everything works that stays in the map's frame
    tf2_ros = None

NO_TF2 = "tf2_ros or tf2_geometry_msgs is not installed"
AFTER_JUMP_S = 2.0


def child_pose(transform: TransformStamped) -> PoseMessage:
    """Where the transform's child frame is, in its parent frame."""
    shift = transform.transform.translation
    position = Point(x=shift.x, y=shift.y, z=shift.z)
    return PoseMessage(position=position, orientation=transform.transform.rotation)


class Frames:
    def __init__(self, node: Node) -> None:
        self._buffer = tf2_ros and tf2_ros.Buffer()
        self._listener = tf2_ros and tf2_ros.TransformListener(self._buffer, node)
        self._node, self._jumped_s = node, -math.inf
        self._jump = on_jump_back(node, self._forget)

    def _forget(self) -> None:
        self._jumped_s = seconds_now(self._node)
        if self._buffer is not None:
            self._buffer.clear()

    def lookup(self, target: str, source: str, at_ns: int = 0) -> TransformStamped:
        """The newest transform, or the one at a time. Never waits."""
        missing = f"there is no transform from the frame '{source}' to '{target}'"
        if self._buffer is None:
            raise InputError(f"{missing}: {NO_TF2}")
        try:
            transform = self._buffer.lookup_transform(
                target, source, Time(nanoseconds=max(at_ns, 0))
            )
        except tf2_ros.TransformException as error:
            raise InputError(f"{missing}: {str(error).strip(' .')}") from None
        if self._is_from_before_the_jump(transform):
            self._buffer.clear()
            raise InputError(f"{missing} since the time jumped back")
        read_pose(child_pose(transform), "the transform's")  # tf2 lets an infinite one through
        return transform

    def _is_from_before_the_jump(self, transform: TransformStamped) -> bool:
        """One may still have been on its way, and tf2 would take it for the newest."""
        now_s = seconds_now(self._node)
        is_ahead = nanoseconds_of(transform.header.stamp) / 1e9 > now_s + AFTER_JUMP_S
        return is_ahead and now_s - self._jumped_s < AFTER_JUMP_S

    def moved(self, pose: Pose | PoseMessage | Point, source: str, target: str) -> Pose:
        """As seen from above in the target frame. A place with no yaw stays without one.

        Give the message where there is one. In a tilted frame, its height and tilt count too.
        """
        if isinstance(pose, PoseMessage):
            message, length = pose, 3
        elif isinstance(pose, Point):
            message, length = PoseMessage(position=pose), 2
        elif source in ("", target):
            return pose
        else:
            message, length = PoseMessage(), len(pose)
            write_pose(pose, message)
        return read_pose(self.moved_in_3d(message, source, target), "its")[:length]

    def moved_in_3d(
        self, pose: PoseMessage, source: str, target: str, name: str = "its"
    ) -> PoseMessage:
        """A pose that names no frame is in the target's."""
        read_pose(pose, name)  # refuses NaN, on which tf2_geometry_msgs would crash
        if source in ("", target):
            return pose
        transform = self.lookup(target, source)
        return do_transform_pose(pose, transform)


class TransformSender:
    def __init__(self, node: Node) -> None:
        self._broadcaster = tf2_ros and tf2_ros.TransformBroadcaster(node)
        if tf2_ros is None:
            node.get_logger().warning(f"{NO_TF2}, so no TF is published")

    def send(self, *transforms: TransformStamped) -> None:
        if self._broadcaster is not None:
            self._broadcaster.sendTransform(list(transforms))
