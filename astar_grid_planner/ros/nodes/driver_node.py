"""`base_driver`: drive a differential-drive base along the Path through cmd_vel."""

import math
import time
from collections import deque
from dataclasses import fields
from typing import Any

from nav_msgs.msg import Path
from rclpy.node import Node
from std_msgs.msg import Header, String
from std_srvs.srv import Trigger

from ...grid.errors import InputError
from ...grid.grid_map import Floats, Point
from ...grid.text import format_number
from ...grid.walls import Walls
from ...motion.commanding import COMMAND_TYPES
from ...motion.diff_drive import STOP, BasePose, Limits
from ...motion.driver import Driver, DriveState, Observation, Tolerances
from ...motion.follower import TICK_S
from ...motion.laser import Scan
from ...motion.planner_link import Heartbeat, check_route
from ...planning.settings import ROBOT_RADIUS_M, Option
from ..conversions import messages
from ..conversions.messages import LATCHED, nanoseconds_of
from ..conversions.parameters import WALL_SETTINGS, Parameters, Spec, model_specs
from ..rviz.layout import ROBOT_ROW, Layout
from ..rviz.search_markers import draw_robot
from ..rviz.sketch import Sketch, SketchPublisher
from ..topics.command_output import CommandOutput
from ..topics.locator import Locator, sensor_specs
from ..topics.map_input import MapInput
from ..topics.scan_input import ScanInput

TRAIL_STEP_M = 0.1
NUMBERS = {
    "max_speed_m_s": Option("Top speed", limits=(0.02, 2)),
    "max_turn_rad_s": Option("Top turn rate", limits=(0.05, 4)),
    "max_accel_m_s2": Option("Acceleration and braking", limits=(0.05, 5)),
    "max_turn_accel_rad_s2": Option("Turning acceleration", limits=(0.1, 20)),
    "pose_timeout_s": Option("Stop when the pose is older", limits=(0.1, 10)),
    "scan_timeout_s": Option("Stop when the scan is older", limits=(0.1, 10)),
    "planner_timeout_s": Option("Give up when the planner is silent for longer", limits=(0.5, 30)),
    "progress_timeout_s": Option(
        "Give up when 5 cm take longer, beyond a half turn", limits=(0.1, 600)
    ),
    "give_up_after_s": Option("Give up after waiting this long", limits=(0, 3600)),
    "max_route_error_m": Option("Give up when further from the route", limits=(0.05, 5)),
}
SPECS = (
    model_specs(WALL_SETTINGS)
    | sensor_specs(pose_from="tf", use_scan=True)
    | {
        name: Spec((vars(Limits()) | vars(Tolerances()))[name], option)
        for name, option in NUMBERS.items()
    }
    | {
        "radius_m": Spec(
            ROBOT_RADIUS_M, Option("The radius of the robot's body", limits=(0.01, 10))
        ),
        "cmd_vel_type": Spec(
            "auto",
            Option("auto takes the type that the base listens for", ("auto", *COMMAND_TYPES)),
        ),
    }
)


class DriverNode(Node):
    def __init__(self) -> None:
        super().__init__("base_driver")
        self._config = Parameters(self, SPECS, self._start_afresh)
        self._maps = MapInput(self, self._take_map)
        self._locator = Locator(self, self._config, self._maps)
        self._output = CommandOutput(self)
        self._state = self.create_publisher(String, "driver_state", LATCHED)
        self._markers = SketchPublisher(self, "robot_markers")
        # Not latched: a Path from before this node started must never move the robot.
        self.create_subscription(Path, "base_plan", self._take_path, 10)
        self.create_subscription(Header, "planner_heartbeat", self._take_heartbeat, 1)
        self.create_service(Trigger, "~/stop", self._serve_stop)
        if self._config["use_scan"]:
            ScanInput(self._locator, self._take_scan)
        self.create_timer(TICK_S, self._tick)

        self._driver: Driver | None = None
        self._heartbeat = Heartbeat()
        self._scan_points: Floats | None = None
        self._scan_taken_s = -math.inf
        self._trail: deque[Point] = deque(maxlen=1000)
        self._said: tuple[DriveState, str] | None = None

    def destroy_node(self) -> None:
        for _ in range(3):  # a base that listens at best effort may lose one
            self._halt(DriveState.SHUT_DOWN)
            time.sleep(0.02)
        self._output.wait_until_heard()
        super().destroy_node()

    def _now_s(self) -> float:
        return float(self.get_clock().now().nanoseconds / 1e9)

    def _halt(self, state: DriveState) -> None:
        self._output.send(STOP, self._config["base_frame"], insist=True)
        if self._driver is not None:
            self._driver.give_up(state, self._now_s())
        self._say(state, "")

    def _start_afresh(self, _: set[str]) -> None:
        self._halt(DriveState.IDLE)
        self._driver = None

    def _serve_stop(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._halt(DriveState.STOPPED_BY_USER)
        response.success, response.message = True, "Stopped. Give a new goal to go on."
        return response

    def _take_map(self) -> None:
        if self._driver is not None and (grid := self._maps.grid) is not None:
            self._driver.take_walls(Walls.of(grid, self._config.settings(self._maps.model)))

    def _take_scan(self, scan: Scan, at_ns: int) -> None:
        self._scan_points, self._scan_taken_s = scan.points(), at_ns / 1e9

    def _take_heartbeat(self, message: Header) -> None:
        has_goal = self._driver is not None and self._driver.has_goal
        if self._heartbeat.hear(message.frame_id, self._now_s(), has_goal):
            self._halt(DriveState.PLANNER_LOST)

    def _take_path(self, message: Path) -> None:
        if self._driver is None:
            return
        if not message.poses:
            self._driver.drop_route(nanoseconds_of(message.header.stamp) / 1e9)
            return
        goal = message.poses[-1]
        try:
            route = messages.read_path(message)
            yaw_rad = messages.read_yaw(goal.pose.orientation, "its last")
            check_route(route, messages.frame_of(message), self._maps.frame)
        except InputError as error:
            self.get_logger().error(f"Refused the Path, and stopped: {error}")
            self._halt(DriveState.NO_PATH)
            return
        given_ns = nanoseconds_of(goal.header.stamp) or nanoseconds_of(message.header.stamp)
        if not self._driver.take_route(route, yaw_rad, given_ns / 1e9, self._now_s()):
            self.get_logger().info(
                "Ignoring a Path to an old goal. Give a new goal to go on.",
                throttle_duration_sec=5.0,
            )

    def _tick(self) -> None:
        now_s, config = self._now_s(), self._config
        if self._driver is None:
            # Made here, since simulated time is unknown until the first tick.
            limits, tolerances = (self._filled(kind) for kind in (Limits, Tolerances))
            self._driver = Driver(config["radius_m"], limits, tolerances, now_s)
            self._take_map()
        base_problem = "; ".join(config.problems.values()) or self._output.connect(
            config["cmd_vel_type"]
        )
        pose, pose_age_s, pose_problem = self._pose(now_s)
        scan_age_s = abs(now_s - self._scan_taken_s) if config["use_scan"] else 0.0
        planner_age_s = self._heartbeat.age_s(now_s)
        observed = Observation(
            pose, pose_age_s, planner_age_s, scan_age_s, self._scan_points, not base_problem
        )
        command = self._driver.tick(observed, now_s)
        self._output.send(command, config["base_frame"], insist=self._driver.has_goal)
        details = {
            DriveState.NO_BASE: base_problem,
            DriveState.POSE_STALE: pose_problem or "the pose is old; do the clocks agree?",
            DriveState.SCAN_STALE: "no usable scan has come lately; with no laser, set scan:=false",
        }
        self._say(self._driver.state, details.get(self._driver.state, ""))
        self._draw(self._driver, pose)

    def _filled(self, kind: Any) -> Any:
        return kind(*(self._config[field.name] for field in fields(kind)))

    def _pose(self, now_s: float) -> tuple[BasePose | None, float, str]:
        try:
            (x, y, yaw), at_ns = self._locator.pose()
        except InputError as error:
            return None, math.inf, str(error)
        return (x, y, yaw), abs(now_s - at_ns / 1e9), ""

    def _say(self, state: DriveState, detail: str) -> None:
        if self._said != (state, detail):
            self._said = state, detail
            self._state.publish(String(data=state.value))
            self.get_logger().info(f"{state.value}: {detail}" if detail else state.value)

    def _draw(self, driver: Driver, pose: BasePose | None) -> None:
        if self._maps.grid is None or not self._markers.is_watched:
            return
        sketch = Sketch(self._maps.frame, Layout(self._maps.grid.bounds()))
        if pose is not None:
            if not self._trail or math.dist(self._trail[-1], pose[:2]) > 1:
                self._trail = deque([pose[:2]], self._trail.maxlen)
            elif math.dist(self._trail[-1], pose[:2]) > TRAIL_STEP_M:
                self._trail.append(pose[:2])
            draw_robot(sketch, pose, driver.radius_m, [*self._trail, pose[:2]])
        pursuit = driver.pursuit
        readout = {
            "state": driver.state.value,
            "speed": format_number(driver.command.speed_m_s, "m/s"),
            "turn rate": format_number(driver.command.turn_rad_s, "rad/s"),
            "tracking error": format_number(1000 * pursuit.error_m if pursuit else None, "mm", 0),
            "still to go": format_number(
                pursuit.course.length_m - pursuit.done_m if pursuit else None, "m"
            ),
        }
        sketch.text("readout", "Base", ROBOT_ROW, colour="settled", size=1.4)
        row = sketch.readout("readout", readout, ROBOT_ROW + 1.5)
        sketch.paragraphs("readout", [self._said[1] if self._said else ""], row, colour="goal")
        self._markers.publish(sketch)
