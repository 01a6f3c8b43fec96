"""Convert between ROS messages and the plain objects of the core."""

import array
import math
from collections.abc import Sequence
from typing import Any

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

from ...grid.costs import grid_from_costmap
from ...grid.errors import InputError, finite_number
from ...grid.footprint import Footprint
from ...grid.grid_map import Floats, GridMap, Pose, check_size
from ...grid.live_map import Patch
from ...grid.path import Path

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
MAX_COORDINATE_M = 1e9


def stamp_of(nanoseconds: int) -> Time:
    return Time(sec=nanoseconds // 10**9, nanosec=nanoseconds % 10**9)


def nanoseconds_of(stamp: Time) -> int:
    return int(stamp.sec * 10**9 + stamp.nanosec)


def header(frame: str, nanoseconds: int = 0) -> Header:
    return Header(frame_id=frame, stamp=stamp_of(nanoseconds))


def frame_of(message: Any) -> str:
    """ROS 1 tools write a leading slash, which tf2 refuses."""
    return str(message.header.frame_id).lstrip("/")


def read_pose(pose: PoseMessage, name: str) -> tuple[float, float, float]:
    x, y, _ = (
        finite_number(getattr(pose.position, axis), f"{name} position.{axis}") for axis in "xyz"
    )
    if max(abs(x), abs(y)) > MAX_COORDINATE_M:
        raise InputError(f"{name} position ({x:g}, {y:g}) m is beyond any map")
    return x, y, read_yaw(pose.orientation, name)


def read_yaw(quaternion: Any, name: str) -> float:
    x, y, z, w = (
        finite_number(getattr(quaternion, part), f"{name} orientation.{part}") for part in "xyzw"
    )
    return finite_number(
        math.atan2(2 * (w * z + x * y), w * w + x * x - y * y - z * z), f"{name} yaw"
    )


def write_pose(pose: Sequence[float], into: PoseMessage) -> None:
    # rclpy sends an int or a numpy number as garbage, so every field goes through float().
    into.position.x, into.position.y = float(pose[0]), float(pose[1])
    half_yaw = pose[2] / 2 if len(pose) > 2 else 0.0
    into.orientation.z, into.orientation.w = math.sin(half_yaw), math.cos(half_yaw)


def pose_message(pose: Pose, frame: str, nanoseconds: int = 0) -> PoseStamped:
    message = PoseStamped(header=header(frame, nanoseconds))
    write_pose(pose, message.pose)
    return message


def read_grid(message: Any) -> GridMap:
    """An OccupancyGrid, or a nav2_msgs Costmap with its exact costs."""
    is_raw = hasattr(message, "metadata")
    info = message.metadata if is_raw else message.info
    data = _read_cells(message.data, info)
    origin = read_pose(info.origin, "origin")
    if max(abs(info.origin.orientation.x), abs(info.origin.orientation.y)) > 1e-3:
        raise InputError("its origin orientation is tilted; only a yaw is supported")
    return (grid_from_costmap if is_raw else GridMap)(data, info.resolution, origin)


def read_patch(message: Any) -> Patch:
    """A map_msgs OccupancyGridUpdate, or a nav2_msgs CostmapUpdate."""
    cells, stamp_ns = _read_cells(message.data, message), nanoseconds_of(message.header.stamp)
    return Patch((message.x, message.y), cells, frame_of(message), stamp_ns)


def _read_cells(data: Any, sizes: Any) -> NDArray[Any]:
    """Nav2's raw costs are unsigned, and come with their own names for the sizes."""
    is_raw = hasattr(sizes, "size_x")
    width, height = (sizes.size_x, sizes.size_y) if is_raw else (sizes.width, sizes.height)
    check_size(width, height)
    if len(data) != width * height:
        raise InputError(
            f"its data has {len(data)} values, but {width} x {height} cells need {width * height}"
        )
    return np.frombuffer(data, np.uint8 if is_raw else np.int8).reshape(height, width)


def grid_message(grid: GridMap, frame: str, data: NDArray[np.int8] | None = None) -> OccupancyGrid:
    message = OccupancyGrid(header=header(frame))
    message.info.width, message.info.height = grid.width, grid.height
    message.info.resolution = grid.resolution
    write_pose(grid.origin, message.info.origin)
    message.data = array.array("b", (grid.data if data is None else data).tobytes())
    return message


def read_path(message: PathMessage) -> Floats:
    points = np.array([(each.pose.position.x, each.pose.position.y) for each in message.poses])
    points = points.reshape(-1, 2)
    is_bad = ~(np.abs(points) <= MAX_COORDINATE_M).all(axis=1)
    if is_bad.any():
        raise InputError(
            f"pose {is_bad.argmax()} of the Path is at {points[is_bad.argmax()].tolist()}"
        )
    return points


def read_poses(message: PathMessage) -> Floats:
    """`read_path`, with each pose's yaw as a third column."""
    yaws = [read_yaw(each.pose.orientation, "a pose's") for each in message.poses]
    return np.column_stack((read_path(message), yaws))


def body_message(body: Footprint | None) -> Polygon:
    """A robot with no body has no corners."""
    return Polygon(points=[Point32(x=x, y=y) for x, y in (body.corners if body else ())])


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
    odometry.twist.twist.linear.x, odometry.twist.twist.angular.z = (
        float(speed_m_s),
        float(turn_rad_s),
    )
    return odometry, transform_message(pose, head, child_frame)


def transform_message(pose: Pose, head: Header, child_frame: str) -> TransformStamped:
    message, place = TransformStamped(header=head, child_frame_id=child_frame), PoseMessage()
    write_pose(pose, place)
    shift = message.transform.translation
    shift.x, shift.y, message.transform.rotation = (
        place.position.x,
        place.position.y,
        place.orientation,
    )
    return message
