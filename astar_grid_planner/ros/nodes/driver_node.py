"""`base_driver`: drive a differential-drive base along the Path through cmd_vel."""

import re
import time
from dataclasses import replace

from nav_msgs.msg import Path
from rclpy.node import Node
from std_msgs.msg import Header, String
from std_srvs.srv import Trigger

from ...grid.errors import InputError
from ...grid.message_fields import frame_of, nanoseconds_of, read_path, read_yaw
from ...motion.control.driver import Driver, DriveState
from ...motion.control.driver_settings import (
    DRIVER_DEFAULTS,
    DRIVER_OPTIONS,
    RADIUS_OPTION,
    driver_settings,
)
from ...motion.diff_drive import STOP, Command
from ...motion.links.commanding import Pulse
from ...motion.links.planner_link import Heartbeat, check_route
from ...motion.sensing.beams import Beams
from ...motion.sensing.readings import commanded_step, guards_walls, observation
from ...motion.sensing.senses import Senses
from ...motion.teaching.follower import TICK_S
from ...planning.replanning import CLOCKS_HINT
from ...planning.settings import ROBOT_RADIUS_M
from ..conversions.messages import LATCHED
from ..conversions.parameters import KEEPOUT, WALL_SETTINGS, Parameters, Spec, model_specs
from ..rviz.base_display import DriverDisplay
from ..topics.clock import on_jump_back, seconds_now
from ..topics.command_output import COMMAND_TYPE, CommandOutput
from ..topics.locator import Locator, Reading, sensor_specs
from ..topics.map_input import MapInput
from ..topics.scan_input import PlacedScan, ScanInput
from .navigate_action import NavigateAction

SPECS = (
    model_specs(WALL_SETTINGS)
    | sensor_specs(pose_from="tf", use_scan=True)
    | {name: Spec(DRIVER_DEFAULTS[name], option) for name, option in DRIVER_OPTIONS.items()}
    | {
        "radius_m": Spec(ROBOT_RADIUS_M, RADIUS_OPTION),
        "cmd_vel_type": COMMAND_TYPE,
        "keepout": KEEPOUT,
    }
)


class DriverNode(Node):
    def __init__(self) -> None:
        super().__init__("base_driver")
        self._config = Parameters(self, SPECS, self._take_parameters)
        self._keepout = self._config.read_keepout()
        self._maps = MapInput(self, self._take_map)
        self._locator = Locator(self, self._config, self._maps)
        self._output = CommandOutput(self)
        self._state = self.create_publisher(String, "driver_state", LATCHED)
        self._pulse = self.create_publisher(String, "driver_heartbeat", 10)
        self._display = DriverDisplay(self, self._maps)
        # Not latched: a Path from before this node started must never move the robot.
        self.create_subscription(Path, "base_plan", self._take_path, 10)
        self.create_subscription(Header, "planner_heartbeat", self._take_heartbeat, 1)
        self.create_service(Trigger, "~/stop", self._serve_stop)
        # rclpy cannot remap an action, but this way its name follows the usual remapping rules.
        action_name = self.resolve_topic_name("~/navigate_to_pose")
        self._action = NavigateAction(self._locator, action_name, self._halt)
        self._scans = (
            ScanInput(self._locator, self._take_scan) if self._config["use_scan"] else None
        )
        self._ticker = self.create_timer(TICK_S, self._tick)
        self._jump = on_jump_back(self, self._take_jump)

        self._driver: Driver | None = None
        self._senses, self._heartbeat = Senses(), Heartbeat()
        self._said: tuple[DriveState, str] | None = None
        self._is_commanding = False

    def destroy_node(self) -> None:
        self._halt(DriveState.SHUT_DOWN)
        self.destroy_timer(self._ticker)
        self._action.send_last_answer()
        for _ in range(3):  # a base that listens at best effort may lose one
            self._halt(DriveState.SHUT_DOWN)
            time.sleep(0.02)
        self._output.wait_until_heard()
        self._pulse.publish(String())
        super().destroy_node()

    def _halt(self, state: DriveState, cause: str = "") -> None:
        self._send(STOP, insist=True)
        if self._driver is not None:
            self._driver.give_up(state, seconds_now(self))
        self._action.end(state, cause)
        self._say(state, "")

    def _send(self, command: Command, insist: bool) -> None:
        """The heartbeat goes first, so that the watchdog knows of every command."""
        was_commanding = self._is_commanding
        self._is_commanding = self._output.gate.lets_through(command, insist)
        if self._is_commanding:
            driver = self._driver
            state = driver.state if driver is not None and driver.has_goal else DriveState.IDLE
            self._pulse.publish(String(data=str(Pulse(state.value, self._output.topic))))
            self._output.send(command, self._config["base_frame"])
        elif was_commanding:
            self._pulse.publish(String())

    def _take_parameters(self, _: set[str]) -> None:
        self._halt(DriveState.IDLE, "a parameter was changed")
        self._driver = None

    def _take_jump(self) -> None:
        self._halt(DriveState.IDLE, "the time jumped back")
        self._action.forget_times()
        self._driver, self._senses = None, Senses()

    def _serve_stop(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._halt(DriveState.STOPPED_BY_USER)
        response.success, response.message = True, "Stopped. Give a new goal to go on."
        return response

    def _take_map(self) -> None:
        if self._driver is not None and (grid := self._maps.grid) is not None:
            rule = replace(self._config.settings(self._maps.model), radius_m=self._driver.radius_m)
            self._senses.take_map(grid, rule)
            self._driver.take_walls(
                guards_walls(grid, rule, self._keepout, self._config["use_scan"])
            )

    def _take_reading(self, driver: Driver, reading: Reading) -> None:
        self._senses.tracker.take_pose(
            *reading, commanded_step(driver, self._senses, reading.time_s)
        )

    def _take_scan(self, placed: PlacedScan) -> None:
        if self._driver is not None:
            self._take_reading(self._driver, placed.reading)
            beams = Beams(placed.scan, self._driver.radius_m, placed.axes)
            self._senses.take_scan(placed.time_s, beams)

    def _take_heartbeat(self, message: Header) -> None:
        has_goal = self._driver is not None and self._driver.has_goal
        if self._heartbeat.hear(message.frame_id, seconds_now(self), has_goal):
            self._halt(DriveState.PLANNER_LOST)

    def _take_path(self, message: Path) -> None:
        if self._driver is None:
            return
        goal = message.poses[-1] if message.poses else message
        given_s = (nanoseconds_of(goal.header.stamp) or nanoseconds_of(message.header.stamp)) / 1e9
        if not self._action.admits_route(given_s, not message.poses):
            return
        if not message.poses:
            self._driver.drop_route(given_s)
            return
        try:
            route = read_path(message)
            yaw_rad = read_yaw(goal.pose.orientation, "its last")
            check_route(route, frame_of(message), self._maps.frame)
        except InputError as error:
            self.get_logger().error(f"Refused the Path, and stopped: {error}")
            self._halt(DriveState.NO_PATH)
            return
        if not self._driver.take_route(route, yaw_rad, given_s, seconds_now(self)):
            self.get_logger().info(
                "Ignoring a Path to an old goal. Give a new goal to go on.",
                throttle_duration_sec=5.0,
            )

    def _tick(self) -> None:
        now_s, config = seconds_now(self), self._config
        if self._driver is None:
            # Made here, since simulated time is unknown until the first tick.
            settings = driver_settings({name: config[name] for name in DRIVER_OPTIONS})
            self._driver = Driver(config["radius_m"], *settings, now_s)
            self._take_map()
        driver, senses = self._driver, self._senses
        base_problem = "; ".join(config.problems.values()) or self._output.connect(
            config["cmd_vel_type"]
        )
        pose_problem = self._locate(driver)
        observed = replace(
            observation(senses, now_s, config["use_scan"]),
            planner_age_s=self._heartbeat.age_s(now_s),
            base_listens=not base_problem,
        )
        if pose_problem:
            observed = replace(observed, pose=None)
        self._send(driver.tick(observed, now_s), insist=driver.has_goal)
        scan_problem = senses.laser_fault or (self._scans.why_none() if self._scans else "")
        detail = {
            DriveState.NO_BASE: base_problem,
            DriveState.POSE_STALE: pose_problem or f"the pose is old; {CLOCKS_HINT}",
            DriveState.SCAN_STALE: scan_problem,
        }.get(driver.state, "")
        self._say(driver.state, detail)
        self._display.show(driver, observed.pose, detail, now_s)
        planner_is_lost = observed.planner_age_s > driver.tolerances.planner_timeout_s
        self._action.tick(driver, observed.pose, planner_is_lost, detail)

    def _locate(self, driver: Driver) -> str:
        """Gives why there is no pose, or ""."""
        try:
            reading = self._locator.reading()
        except InputError as error:
            return str(error)
        self._take_reading(driver, reading)
        if reading.odometry is None and driver.has_goal:
            lacking = f"TF has no odometry in the odom_frame {self._config['odom_frame']!r}"
            self.get_logger().warning(f"{lacking}, so the base drives less exactly.", once=True)
        return ""

    def _say(self, state: DriveState, detail: str) -> None:
        gist = state, re.sub(r"[\d.]+", "", detail)  # tf2's errors hold times, which always differ
        if self._said != gist:
            self._said = gist
            self._state.publish(String(data=state.value))
            self.get_logger().info(f"{state.value}: {detail}" if detail else state.value)
