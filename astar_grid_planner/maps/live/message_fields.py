"""Read ROS messages by their fields alone, so that those of a bag need no ROS."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError, finite_number
from ...geometry.poses import Floats
from ...grid.costs import grid_from_costmap
from ...grid.grid_map import GridMap, check_size
from .live_map import Patch

MAX_COORDINATE_M = 1e9


def nanoseconds_of(stamp: Any) -> int:
    return int(stamp.sec * 10**9 + stamp.nanosec)


def frame_of(message: Any) -> str:
    """The frame without a leading slash, which ROS 1 tools write and tf2 refuses."""
    return str(message.header.frame_id).lstrip("/")


def read_pose(pose: Any, name: str) -> tuple[float, float, float]:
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
    yaw = math.atan2(2 * (w * z + x * y), w * w + x * x - y * y - z * z)
    return finite_number(yaw, f"{name} yaw")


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
    """The cells as `[y, x]`. Nav2's raw costs are unsigned, and name their sizes otherwise."""
    is_raw = hasattr(sizes, "size_x")
    width, height = (sizes.size_x, sizes.size_y) if is_raw else (sizes.width, sizes.height)
    check_size(width, height)
    if len(data) != width * height:
        raise InputError(
            f"its data has {len(data)} values, but {width} x {height} cells need {width * height}"
        )
    return np.frombuffer(data, np.uint8 if is_raw else np.int8).reshape(height, width)


def read_path(message: Any) -> Floats:
    points = np.array([(each.pose.position.x, each.pose.position.y) for each in message.poses])
    points = points.reshape(-1, 2)
    is_bad = ~(np.abs(points) <= MAX_COORDINATE_M).all(axis=1)
    if is_bad.any():
        first = is_bad.argmax()
        raise InputError(f"pose {first} of the Path is at {points[first].tolist()}")
    return points


def read_poses(message: Any) -> Floats:
    """`read_path`, with each pose's yaw as a third column."""
    yaws = [read_yaw(each.pose.orientation, "a pose's") for each in message.poses]
    return np.column_stack((read_path(message), yaws))
