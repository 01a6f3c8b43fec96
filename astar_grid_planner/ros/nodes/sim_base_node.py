"""`sim_base`: a simulated differential-drive base with a laser, for trying `base_driver`."""

import array
from dataclasses import replace

from geometry_msgs.msg import PoseStamped, PoseWithCovarianceStamped, Twist
from nav_msgs.msg import Odometry
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import LaserScan
from std_msgs.msg import String

from ...errors import InputError, finite_number
from ...geometry.poses import Pose
from ...grid.collision.walls import Walls
from ...maps.live.message_fields import frame_of, read_pose
from ...motion.diff_drive import ORIGIN, STOP, Command, moved_by, step_between
from ...motion.simulation.base import NO_FAULTS, USUAL_FAULTS, SimulatedBase
from ...motion.simulation.lasers import EXACT_LASER, LASERS, USUAL_LASER
from ...motion.simulation.timed_base import FirstGoal, TimedBase
from ...motion.simulation.world import World
from ...spaces.settings import Settings
from ...text import describe_place
from ..conversions import messages
from ..conversions.messages import LATCHED
from ..conversions.names import FROM_PRESET
from ..conversions.parameters import BODY_SPECS, Parameters, parameter
from ..rviz.base_display import TruthDisplay
from ..topics.frames import TransformSender
from ..topics.map_input import MapInput
from ..topics.refusals import refusing

STEP_S = 0.04
SPECS = {
    name: replace(spec, read_only=True)
    for name, spec in {
        "start": parameter("0 0", "Where the base begins: x y [yaw]", Pose),
        "goal": parameter("", "A first goal to send once the driver is ready", Pose),
        **BODY_SPECS,
        "base_frame": parameter("sim_base", "Its frame in TF; two more add _odom and _laser"),
        "allow_unknown": parameter(FROM_PRESET, "Unknown space is empty, and not solid", bool),
        "noise": parameter(False, "Give it the faults of a real base"),
        "laser": parameter(USUAL_LASER, "The laser that it has with noise", choices=tuple(LASERS)),
        "seed": parameter(0, "Of the noise", limits=(0, 2**31)),
        "localise": parameter(True, "Publish its place on the map; false leaves that to yours"),
    }.items()
}


class SimBaseNode(Node):
    """Its topics are private, so that commands meant for it never reach a real base."""

    def __init__(self) -> None:
        super().__init__("sim_base")
        self._config = Parameters(self, SPECS)
        self._config.check_usable()
        x, y, yaw = (*(self._config["start"] or (0.0, 0.0)), 0.0)[:3]
        is_noisy = self._config["noise"]
        faults = USUAL_FAULTS if is_noisy else NO_FAULTS
        laser = LASERS[self._config["laser"]] if is_noisy else EXACT_LASER
        body, seed = self._config.body(), self._config["seed"]
        self._base = SimulatedBase((x, y, yaw), body, None, faults, laser, seed)
        self._believed = self._base.pose
        self._maps = MapInput(self, self._on_map)
        self._odometry = self.create_publisher(Odometry, "~/odom", 10)
        self._true_pose = self.create_publisher(PoseStamped, "~/true_pose", 10)
        shows_truth = is_noisy and self._config["localise"]
        self._display = TruthDisplay(self, self._maps) if shows_truth else None
        self._scan = self.create_publisher(LaserScan, "~/scan", qos_profile_sensor_data)
        self._goal = self.create_publisher(PoseStamped, "~/goal_pose", 1)
        self._transforms = TransformSender(self)
        self.create_subscription(Twist, "~/cmd_vel", self._on_command, 10)
        self.create_subscription(PoseWithCovarianceStamped, "~/initialpose", self._on_place, 10)
        self.create_subscription(String, "driver_state", self._on_driver_state, LATCHED)
        self.create_timer(STEP_S, self._publish_pose)
        self.create_timer(laser.period_s, self._publish_scan)
        self._timed = TimedBase(self._base, self._now_ns())
        self._first_goal = FirstGoal(self._config["goal"])
        self._driver_is_up = False

    def _now_ns(self) -> int:
        return int(self.get_clock().now().nanoseconds)

    def _on_map(self) -> None:
        if (grid := self._maps.grid) is not None:
            is_empty = self._config["allow_unknown"] is True
            body = Settings(radius_m=self._config["radius_m"], allow_unknown=is_empty)
            self._base.world = World(grid, Walls.of(grid, body).mask)

    def _on_driver_state(self, _: String) -> None:
        self._driver_is_up = True

    def _on_command(self, message: Twist) -> None:
        command, ahead, turn = STOP, message.linear.x, message.angular.z
        with refusing(self, "the command"):
            command = Command(finite_number(ahead, "linear.x"), finite_number(turn, "angular.z"))
        self._timed.on_command(command, self._now_ns())

    def _on_place(self, message: PoseWithCovarianceStamped) -> None:
        with refusing(self, "the new place"):
            if frame_of(message) not in ("", self._maps.frame):
                raise InputError(f"it is in the frame '{frame_of(message)}'")
            self._base.pose = read_pose(message.pose.pose, "its")

    def _publish_pose(self) -> None:
        self._timed.advance(self._now_ns())
        if self._base.in_contact:
            self.get_logger().error(
                f"Contact at {describe_place(self._base.pose)}", throttle_duration_sec=2.0
            )
        base, frame, now_ns = self._base, self._config["base_frame"], self._timed.now_ns
        on_map, on_wheels, on_base = (
            messages.header(name, now_ns) for name in (self._maps.frame, f"{frame}_odom", frame)
        )
        odometry, to_base = messages.odometry_messages(
            base.odometry, *base.wheels, on_wheels, frame
        )
        to_laser = messages.transform_message((base.laser.ahead_m, 0, 0), on_base, f"{frame}_laser")
        transforms = [to_base, to_laser]
        if self._config["localise"]:
            self._believed = base.believed_pose()
            odom_pose = moved_by(self._believed, step_between(base.odometry, ORIGIN))
            transforms.append(messages.transform_message(odom_pose, on_map, on_wheels.frame_id))
            odometry = messages.odometry_messages(self._believed, *base.wheels, on_map, frame)[0]
        self._transforms.send(*transforms)
        self._odometry.publish(odometry)
        self._true_pose.publish(messages.pose_message(base.pose, self._maps.frame, now_ns))

    def _publish_scan(self) -> None:
        if self._base.world is None:
            return
        self._publish_pose()
        scan = self._base.scan()
        # A laser at the centre needs no TF, so the exact base also runs where there is no tf2.
        frame = self._config["base_frame"] + ("_laser" if self._base.laser.ahead_m else "")
        message = LaserScan(header=messages.header(frame, self._timed.now_ns))
        message.angle_min, message.angle_increment = scan.angle_min, scan.angle_increment
        message.angle_max = scan.angle_min + (len(scan.ranges) - 1) * scan.angle_increment
        message.range_min, message.range_max = scan.range_min, scan.range_max
        message.ranges = array.array("f", scan.ranges.tolist())
        self._scan.publish(message)
        if self._display is not None:
            self._display.show(self._base.pose, self._believed)
        are_ready = self._driver_is_up and self._goal.get_subscription_count() > 0
        if goal := self._first_goal.due(are_ready, self._timed.now_ns):
            self._goal.publish(messages.pose_message(goal, self._maps.frame))
