"""Move poses between frames with tf2, or refuse them by the frame's name."""

import math
from collections.abc import Callable
from typing import Any

from geometry_msgs.msg import Point, TransformStamped
from geometry_msgs.msg import Pose as PoseMessage
from rclpy.node import Node
from rclpy.time import Time

from ...errors import InputError
from ...geometry.poses import Pose
from ...maps.live.message_fields import frame_of, nanoseconds_of, read_pose
from ...maps.live.stamps import TransformStamps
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


class RestartingBuffer:
    """Fills a tf2 buffer, and calls `on_restart` first if the stamps have gone back.

    tf2 itself would keep the last transform of the old run as the newest.
    """

    def __init__(self, buffer: Any, on_restart: Callable[[], None]) -> None:
        self._buffer, self._on_restart, self.stamps = buffer, on_restart, TransformStamps()

    def set_transform(self, transform: TransformStamped, authority: str) -> None:
        child = transform.child_frame_id.lstrip("/")
        stamp_ns = nanoseconds_of(transform.header.stamp)
        if self.stamps.has_restarted(child, frame_of(transform), stamp_ns):
            self._on_restart()
        self._buffer.set_transform(transform, authority)

    def set_transform_static(self, transform: TransformStamped, authority: str) -> None:
        self.stamps.note_static(transform.child_frame_id.lstrip("/"), frame_of(transform))
        self._buffer.set_transform_static(transform, authority)


class Frames:
    """TF is forgotten when its stamps or the node's clock jump back."""

    def __init__(self, node: Node) -> None:
        self.on_restart: list[Callable[[], None]] = []
        """These run when that happens."""
        self._buffer = tf2_ros and tf2_ros.Buffer()
        self._inlet = RestartingBuffer(self._buffer, self._forget)
        self._listener = tf2_ros and tf2_ros.TransformListener(self._inlet, node)
        self._node, self._jumped_s = node, -math.inf
        self._jump = on_jump_back(node, self._on_clock_jump)

    def _on_clock_jump(self) -> None:
        self._jumped_s = seconds_now(self._node)
        self._inlet.stamps.forget()
        self._forget()

    def _forget(self) -> None:
        if self._buffer is not None:
            self._buffer.clear()
        for callback in self.on_restart:
            callback()

    def lookup(self, target: str, source: str, at_ns: int = 0) -> TransformStamped:
        """The newest transform, or the one at a time. Never waits."""
        missing = f"there is no transform from the frame '{source}' to '{target}'"
        if self._buffer is None:
            raise InputError(f"{missing}: {NO_TF2}")
        self._inlet.stamps.note_lookup(target, source)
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
        """Was it still on its way at the jump? tf2 would take such a transform for the newest."""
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
        """The pose in the target frame, where one that names no frame is already."""
        read_pose(pose, name)  # refuses NaN, on which tf2_geometry_msgs would crash
        if source in ("", target):
            return pose
        transform = self.lookup(target, source)  # first, since it refuses if there is no tf2
        return do_transform_pose(pose, transform)


class TransformSender:
    def __init__(self, node: Node) -> None:
        self._broadcaster = tf2_ros and tf2_ros.TransformBroadcaster(node)
        if tf2_ros is None:
            node.get_logger().warning(f"{NO_TF2}, so no TF is published")

    def send(self, *transforms: TransformStamped) -> None:
        if self._broadcaster is not None:
            self._broadcaster.sendTransform(list(transforms))
