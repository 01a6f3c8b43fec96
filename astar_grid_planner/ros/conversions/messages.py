"""Make ROS messages of the core's plain objects. `maps.live.message_fields` reads them."""

import array
import math
from collections.abc import Sequence

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point32, Polygon, PoseStamped, TransformStamped
from geometry_msgs.msg import Pose as PoseMessage
from nav_msgs.msg import OccupancyGrid, Odometry
from nav_msgs.msg import Path as PathMessage
from numpy.typing import NDArray
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.serialization import serialize_message
from std_msgs.msg import Header

from ...geometry.footprint import Footprint
from ...geometry.path import Path
from ...geometry.poses import Floats, Pose
from ...grid.cell_values import OCCUPIED, UNKNOWN
from ...grid.grid_map import GridMap
from ...grid.mapped_part import mapped_part

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)


def stamp_of(nanoseconds: int) -> Time:
    return Time(sec=nanoseconds // 10**9, nanosec=nanoseconds % 10**9)


def header(frame: str, nanoseconds: int = 0) -> Header:
    return Header(frame_id=frame, stamp=stamp_of(nanoseconds))


def write_pose(pose: Sequence[float], into: PoseMessage) -> None:
    # rclpy sends an int or a numpy number as garbage, so every field goes through float().
    into.position.x, into.position.y = float(pose[0]), float(pose[1])
    half_yaw = pose[2] / 2 if len(pose) > 2 else 0.0
    into.orientation.z, into.orientation.w = math.sin(half_yaw), math.cos(half_yaw)


def pose_message(pose: Pose, frame: str, nanoseconds: int = 0) -> PoseStamped:
    message = PoseStamped(header=header(frame, nanoseconds))
    write_pose(pose, message.pose)
    return message


def grid_message(grid: GridMap, frame: str, data: NDArray[np.int8] | None = None) -> OccupancyGrid:
    message = OccupancyGrid(header=header(frame))
    message.info.width, message.info.height = grid.width, grid.height
    message.info.resolution = grid.resolution
    write_pose(grid.origin, message.info.origin)
    message.data = array.array("b", (grid.data if data is None else data).tobytes())
    return message


def walls_message(costmap: GridMap, frame: str) -> OccupancyGrid:
    """Only its obstacles and its unknown space, as a background for RViz."""
    part = mapped_part(costmap)
    return grid_message(part, frame, part.data * ((part.data == OCCUPIED) | (part.data == UNKNOWN)))


def body_message(body: float | Footprint) -> Polygon:
    """The corners of a polygon. A point or a disc has none."""
    corners = body.corners if isinstance(body, Footprint) else ()
    return Polygon(points=[Point32(x=x, y=y) for x, y in corners])


def read_body(message: Polygon) -> Footprint | None:
    corners = [(round(each.x, 6), round(each.y, 6)) for each in message.points]
    return Footprint.read(corners) if corners else None


def path_message(path: Path, head: Header, pose_head: Header | None = None) -> PathMessage:
    # Keywords would be slower: rclpy makes each field's default even when it is given one.
    poses = [PoseStamped() for _ in range(len(path))]
    places = np.column_stack((path.points, path.headings)).tolist()
    for place, pose in zip(places, poses, strict=True):
        pose.header = pose_head or head
        write_pose(place, pose.pose)
    return PathMessage(header=head, poses=poses)


def path_bytes(path: Path, head: Header, pose_head: Header) -> bytes:
    """`path_message`, ready to publish. It spares a long Path 20 ms of rclpy's objects.

    ROS itself writes Paths of no, one and two poses. The first ends in the number of poses. The
    others differ by one pose, which ends in the seven numbers of its position and orientation.
    """
    if len(path) < 2:
        return bytes(serialize_message(path_message(path, head, pose_head)))
    none, one, two = (
        np.frombuffer(serialize_message(PathMessage(header=head, poses=poses)), dtype=np.uint8)
        for poses in ([PoseStamped(header=pose_head)] * count for count in range(3))
    )
    data = np.concatenate((one, np.tile(two[len(one) :], len(path) - 1)))
    data[len(none) - 4 : len(none)].view(np.uint32)[0] = len(path)
    numbers: Floats = np.ndarray(
        (len(path), 7), np.float64, data.data, len(one) - 7 * 8, (len(two) - len(one), 8)
    )
    numbers[:, :2] = path.points
    numbers[:, 5], numbers[:, 6] = np.sin(path.headings / 2), np.cos(path.headings / 2)
    return data.tobytes()


def odometry_messages(
    pose: Pose, speed_m_s: float, turn_rad_s: float, head: Header, child_frame: str
) -> tuple[Odometry, TransformStamped]:
    odometry = Odometry(header=head, child_frame_id=child_frame)
    write_pose(pose, odometry.pose.pose)
    twist = odometry.twist.twist
    twist.linear.x, twist.angular.z = float(speed_m_s), float(turn_rad_s)
    return odometry, transform_message(pose, head, child_frame)


def transform_message(pose: Pose, head: Header, child_frame: str) -> TransformStamped:
    message, place = TransformStamped(header=head, child_frame_id=child_frame), PoseMessage()
    write_pose(pose, place)
    shift = message.transform.translation
    shift.x, shift.y = place.position.x, place.position.y
    message.transform.rotation = place.orientation
    return message
