"""Where the robot is, in the map's frame."""

from typing import NamedTuple

from geometry_msgs.msg import Pose as PoseMessage
from nav_msgs.msg import Odometry
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data

from ...errors import InputError
from ...maps.live.message_fields import frame_of, nanoseconds_of, read_pose
from ...motion.diff_drive import BasePose
from ..conversions.parameters import Parameters, Spec, parameter
from .frames import Frames, child_pose
from .map_input import MapInput

MAP_FILE = parameter("", "The file of the map that map_server publishes", read_only=True)


def sensor_specs(pose_from: str, use_scan: bool) -> dict[str, Spec]:
    return {
        "pose_from": parameter(
            pose_from, "Where the robot's pose comes from", choices=("tf", "odom"), read_only=True
        ),
        "base_frame": parameter("base_link", "The robot's frame in TF"),
        "odom_frame": parameter("odom", "The frame of its odometry in TF, if it has one"),
        "use_scan": parameter(use_scan, "Take obstacles from the scan topic", read_only=True),
    }


class Reading(NamedTuple):
    time_s: float
    pose: BasePose
    odometry: BasePose | None


class Locator:
    def __init__(self, node: Node, parameters: Parameters, maps: MapInput) -> None:
        self.node, self.maps, self.frames = node, maps, Frames(node)
        self._config = parameters
        self.odometry: Odometry | None = None
        if parameters["pose_from"] == "odom":
            node.create_subscription(Odometry, "odom", self._on_odometry, qos_profile_sensor_data)

    def reading(self, at_ns: int = 0) -> Reading:
        """`pose`, with the odometry of that time."""
        pose, at_ns = self.pose(at_ns)
        if self.odometry is not None:
            return Reading(at_ns / 1e9, pose, read_pose(self.odometry.pose.pose, "its"))
        try:
            frames = self._config["odom_frame"], self._config["base_frame"]
            odometry = read_pose(child_pose(self.frames.lookup(*frames, at_ns)), "its")
        except InputError:
            odometry = None
        return Reading(at_ns / 1e9, pose, odometry)

    def pose(self, at_ns: int = 0) -> tuple[BasePose, int]:
        """The newest pose, or TF's for a time, and its nanoseconds. Raises InputError if none."""
        if self._config["pose_from"] == "tf":
            return self.pose_from_tf(at_ns)
        if self.odometry is None:
            raise InputError("no odometry has arrived")
        pose = read_pose(self._in_map_frame(self.odometry), "the odometry's")
        return pose, nanoseconds_of(self.odometry.header.stamp)

    def pose_from_tf(self, at_ns: int = 0) -> tuple[BasePose, int]:
        transform = self.frames.lookup(self.maps.frame, self._config["base_frame"], at_ns)
        pose = read_pose(child_pose(transform), "the transform's")
        return pose, nanoseconds_of(transform.header.stamp)

    def sensor_pose(self, frame: str, at_ns: int) -> PoseMessage:
        """Its pose on the map, with its tilt. A sensor in the odometry's frame needs no TF."""
        if self.odometry is not None and frame == self.odometry.child_frame_id:
            return self._in_map_frame(self.odometry)
        return child_pose(self.frames.lookup(self.maps.frame, frame, at_ns))

    def _in_map_frame(self, odometry: Odometry) -> PoseMessage:
        return self.frames.moved_in_3d(
            odometry.pose.pose, frame_of(odometry), self.maps.frame, "the odometry's"
        )

    def _on_odometry(self, message: Odometry) -> None:
        self.odometry = message
