"""`sim_base`: a simulated differential-drive base with a laser, for trying `base_driver`."""

import array
import math

from geometry_msgs.msg import PoseStamped, PoseWithCovarianceStamped, Twist
from nav_msgs.msg import Odometry
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import LaserScan
from std_msgs.msg import String

from ...grid.errors import InputError, finite_number
from ...grid.grid_map import Pose
from ...grid.text import describe_place
from ...grid.walls import Walls
from ...motion.diff_drive import STOP, Command, SimulatedBase
from ...motion.laser import simulated_scan
from ...motion.timed_base import FirstGoal, TimedBase
from ...planning.settings import ROBOT_RADIUS_M, Option, Settings
from ..conversions import messages
from ..conversions.messages import LATCHED
from ..conversions.parameters import Parameters, Spec
from ..topics.frames import TransformSender
from ..topics.map_input import MapInput

STEP_S = 0.04
SCAN_S = 0.2
SPECS = {
    "start": Spec("0 0", Option("Where the base begins: x y [yaw]"), Pose, read_only=True),
    "goal": Spec("", Option("A first goal to send once the driver is ready"), Pose, read_only=True),
    "radius_m": Spec(ROBOT_RADIUS_M, Option("Of its body", limits=(0.01, 10)), read_only=True),
    "base_frame": Spec("sim_base", Option("Its frame in TF"), read_only=True),
}


class SimBaseNode(Node):
    """Its topics are private, so that commands meant for it never reach a real base."""

    def __init__(self) -> None:
        super().__init__("sim_base")
        self._config = Parameters(self, SPECS)
        self._config.check_usable()
        x, y, yaw = (*(self._config["start"] or (0.0, 0.0)), 0.0)[:3]
        self._base = SimulatedBase((x, y, yaw), self._config["radius_m"], None)
        self._maps = MapInput(self, self._take_map)
        self._odometry = self.create_publisher(Odometry, "~/odom", 10)
        self._scan = self.create_publisher(LaserScan, "~/scan", qos_profile_sensor_data)
        self._goal = self.create_publisher(PoseStamped, "~/goal_pose", 1)
        self._transforms = TransformSender(self)
        self.create_subscription(Twist, "~/cmd_vel", self._take_command, 10)
        self.create_subscription(PoseWithCovarianceStamped, "~/initialpose", self._take_place, 10)
        self.create_subscription(String, "driver_state", self._take_driver_state, LATCHED)
        self.create_timer(STEP_S, self._publish_pose)
        self.create_timer(SCAN_S, self._publish_scan)
        self._timed = TimedBase(self._base, self._now_ns())
        self._first_goal = FirstGoal(self._config["goal"])
        self._driver_is_up = False

    def _now_ns(self) -> int:
        return int(self.get_clock().now().nanoseconds)

    def _take_map(self) -> None:
        if (grid := self._maps.grid) is not None:
            self._base.walls = Walls.of(grid, Settings(allow_unknown=True))

    def _take_driver_state(self, _: String) -> None:
        self._driver_is_up = True

    def _take_command(self, message: Twist) -> None:
        try:
            command = Command(
                finite_number(message.linear.x, "linear.x"),
                finite_number(message.angular.z, "angular.z"),
            )
        except InputError as error:
            self.get_logger().error(f"Refused the command: {error}")
            command = STOP
        self._timed.take_command(command, self._now_ns())

    def _take_place(self, message: PoseWithCovarianceStamped) -> None:
        try:
            if messages.frame_of(message) not in ("", self._maps.frame):
                raise InputError(f"it is in the frame '{messages.frame_of(message)}'")
            self._base.pose = messages.read_pose(message.pose.pose, "its")
        except InputError as error:
            self.get_logger().error(f"Refused the new place: {error}")

    def _publish_pose(self) -> None:
        self._timed.advance(self._now_ns())
        if self._base.in_contact:
            self.get_logger().error(
                f"Contact at {describe_place(self._base.pose)}", throttle_duration_sec=2.0
            )
        head = messages.header(self._maps.frame, self._timed.now_ns)
        odometry, transform = messages.odometry_messages(
            self._base.pose, *self._timed.command, head, self._config["base_frame"]
        )
        self._odometry.publish(odometry)
        self._transforms.send(transform)

    def _publish_scan(self) -> None:
        if self._base.walls is None:
            return
        self._publish_pose()
        scan = simulated_scan(self._base.walls, self._base.pose)
        message = LaserScan(header=messages.header(self._config["base_frame"], self._timed.now_ns))
        message.angle_increment, message.angle_max = scan.step_rad, math.tau - scan.step_rad
        message.range_min, message.range_max = 0.01, scan.max_range_m
        message.ranges = array.array("f", scan.ranges_m.tolist())
        self._scan.publish(message)
        are_ready = self._driver_is_up and self._goal.get_subscription_count() > 0
        if goal := self._first_goal.due(are_ready, self._timed.now_ns):
            self._goal.publish(messages.pose_message(goal, self._maps.frame))
