"""`first_pose`: tell Nav2's simulator or localiser where the robot stands, and then end."""

import time
from collections.abc import Callable

from geometry_msgs.msg import PolygonStamped, PoseWithCovarianceStamped
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data

from ...errors import InputError
from ...geometry.poses import Pose
from ...text import describe_place
from ..conversions.messages import header, write_pose
from ..conversions.parameters import Parameters, parameter

SPECS = {"start": parameter("", "x y [yaw] in the frame map", Pose, read_only=True)}
REPEAT_S = 3.0
VARIANCES = {0: 0.25, 7: 0.25, 35: 0.07}
"""Of x, y and yaw, by their place in the covariance. RViz's 2D Pose Estimate is as uncertain."""


class FirstPoseNode(Node):
    def __init__(self) -> None:
        super().__init__("first_pose")
        self._config = Parameters(self, SPECS)
        self._config.check_usable()
        if self._config["start"] is None:
            raise InputError("first_pose needs the parameter start")
        self._pose = self.create_publisher(PoseWithCovarianceStamped, "initialpose", 1)
        self._updated: set[str] = set()
        for costmap in ("local", "global"):
            self.create_subscription(
                PolygonStamped,
                f"{costmap}_costmap/published_footprint",
                lambda _, costmap=costmap: self._updated.add(costmap),
                qos_profile_sensor_data,
            )

    def main(self, spin: Callable[..., bool]) -> int:
        message = PoseWithCovarianceStamped(header=header("map"))
        write_pose(start := self._config["start"], message.pose.pose)
        for index, variance in VARIANCES.items():
            message.pose.covariance[index] = variance
        # The local costmap runs once the robot's own TF does. If nav2_loopback_sim gets a pose
        # before that, its laser stays blind.
        while spin(lambda: bool(self._updated and self._pose.get_subscription_count())):
            self._pose.publish(message)
            again_s = time.monotonic() + REPEAT_S
            spin(lambda: "global" in self._updated or time.monotonic() > again_s)  # noqa: B023
            if "global" in self._updated:
                self.get_logger().info(f"The robot is at {describe_place(start)}.")
                break
        return 0
