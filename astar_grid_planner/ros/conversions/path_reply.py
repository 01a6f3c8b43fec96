"""A Path for the reply of a service or an action, which rclpy cannot send as bytes.

Making a pose's six objects takes longer than searching for it. So all replies share one stock of
poses, and each writes its own numbers into them at the moment that rclpy reads it. An action
server keeps its results for a while, so any earlier moment would mix two answers.
"""

from collections.abc import Iterator

import numpy as np
from geometry_msgs.msg import Point, PoseStamped, Quaternion
from nav_msgs.msg import Path as PathMessage
from std_msgs.msg import Header

from ...geometry.poses import Floats


def path_reply(rows: Floats, head: Header) -> PathMessage:
    """The Path of these (x, y, yaw). It is only for sending, and only on the executor's thread."""
    return PathMessage(header=head, poses=_SharedPoses(rows, head))


class _Stock:
    def __init__(self) -> None:
        self.header = Header()
        self.poses: list[PoseStamped] = []
        self.parts: list[tuple[Point, Quaternion]] = []

    def first(self, count: int) -> list[PoseStamped]:
        while len(self.poses) < count:
            self.poses.append(new := PoseStamped(header=self.header))
            self.parts.append((new.pose.position, new.pose.orientation))
        return self.poses[:count]

    def write(self, rows: Floats, head: Header) -> None:
        self.header.frame_id, self.header.stamp = head.frame_id, head.stamp
        half_yaws = rows[:, 2] / 2
        columns = rows[:, 0], rows[:, 1], np.sin(half_yaws), np.cos(half_yaws)
        for (position, turn), x, y, z, w in zip(
            self.parts, *(each.tolist() for each in columns), strict=False
        ):
            position.x, position.y, turn.z, turn.w = x, y, z, w


_STOCK = _Stock()


class _SharedPoses(list[PoseStamped]):
    """A list, because from Lyrical on a message copies any other sequence that it is given."""

    def __init__(self, rows: Floats, head: Header) -> None:
        super().__init__(_STOCK.first(len(rows)))
        self._rows, self._head = rows, head

    def __iter__(self) -> Iterator[PoseStamped]:
        _STOCK.write(self._rows, self._head)
        return super().__iter__()
