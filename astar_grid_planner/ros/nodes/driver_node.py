"""`base_driver`: drive a differential-drive base along the Path through cmd_vel."""

import re
import time
from dataclasses import replace

from nav_msgs.msg import Path
from rclpy.node import Node
from std_msgs.msg import Header, String
from std_srvs.srv import Trigger

from ...errors import InputError
from ...grid.collision.body import body_of
from ...maps.live.message_fields import frame_of, nanoseconds_of, read_poses
from ...motion.control.driver_settings import (
    DRIVER_OPTIONS,
    SLAM_OPTION,
    Tolerances,
    driver_settings,
)
from ...motion.control.states import DriveState
from ...motion.controller import Controller
from ...motion.diff_drive import PERIOD_S, STOP, Command, Limits
from ...motion.links.commanding import DriverHeartbeat
from ...motion.links.navigation_goal import Ending
from ...motion.links.planner_link import Heartbeat, check_route
from ...planning.replanning import CLOCKS_HINT
from ..conversions.messages import LATCHED
from ..conversions.names import WALL_SETTINGS
from ..conversions.parameters import BODY_SPECS, KEEPOUT, PRESET, Parameters, Spec, setting_specs
from ..rviz.base_display import DriverDisplay
from ..topics.base_map_input import BaseMapInput
from ..topics.clock import on_jump_back, seconds_now
from ..topics.command_output import COMMAND_TYPE, CommandOutput
from ..topics.locator import MAP_FILE, Locator, sensor_specs
from ..topics.planner_feed import PlannerFeed
from ..topics.scan_input import PlacedScan, ScanInput
from .navigate_action import NavigateAction

SPECS = (
    setting_specs(WALL_SETTINGS)
    | BODY_SPECS
    | sensor_specs(pose_from="tf", use_scan=True)
    | {name: Spec(option.default, option) for name, option in DRIVER_OPTIONS.items()}
    | {
        "preset": PRESET,
        "slam": Spec("auto", SLAM_OPTION),
        "map_file": MAP_FILE,
        "cmd_vel_type": COMMAND_TYPE,
        "keepout": KEEPOUT,
    }
)


class DriverNode(Node):
    def __init__(self) -> None:
        super().__init__("base_driver")
        self._config = Parameters(self, SPECS, self._on_parameters)
        self._keepout = self._config.read_keepout()
        self._maps = BaseMapInput(self, self._on_map, self._config["map_file"])
        self._locator = Locator(self, self._config, self._maps)
        self._output, self._feed = CommandOutput(self), PlannerFeed(self)
        self._state = self.create_publisher(String, "driver_state", LATCHED)
        self._own_heartbeat = self.create_publisher(String, "driver_heartbeat", 10)
        self._display = DriverDisplay(self, self._maps)
        # Not latched: a Path from before this node started must never move the robot.
        self.create_subscription(Path, "base_plan", self._on_path, 10)
        self.create_subscription(Header, "planner_heartbeat", self._on_heartbeat, 1)
        self.create_service(Trigger, "~/stop", self._serve_stop)
        # rclpy cannot remap an action, but this way its name follows the usual remapping rules.
        action_name = self.resolve_topic_name("~/navigate_to_pose")
        self._action = NavigateAction(self._locator, action_name, self._end)
        self._scans = ScanInput(self._locator, self._on_scan) if self._config["use_scan"] else None
        self._ticker = self.create_timer(PERIOD_S, self._tick)
        self._jump = on_jump_back(self, self._on_jump)

        self._controller: Controller | None = None
        self._heartbeat = Heartbeat()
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
        self._own_heartbeat.publish(String())
        super().destroy_node()

    def _halt(self, state: DriveState, cause: str = "") -> None:
        self._end(Ending.of(state, cause))

    def _end(self, ending: Ending) -> None:
        self._send(STOP, insist=True)
        if self._controller is not None:
            self._controller.driver.give_up(ending.state, seconds_now(self))
        self._action.end(ending)
        self._say(ending.state, "")

    def _send(self, command: Command, insist: bool) -> None:
        """Send a command. The heartbeat goes first, so that the watchdog knows of every one."""
        was_commanding = self._is_commanding
        self._is_commanding = self._output.gate.lets_through(command, insist)
        if self._is_commanding:
            driver = None if self._controller is None else self._controller.driver
            state = driver.state if driver is not None and driver.has_goal else DriveState.IDLE
            beat = DriverHeartbeat(state.value, self._output.topic)
            self._own_heartbeat.publish(String(data=str(beat)))
            self._output.send(command, self._config["base_frame"])
        elif was_commanding:
            self._own_heartbeat.publish(String())

    def _on_parameters(self, names: set[str]) -> None:
        self._halt(DriveState.IDLE, "a parameter was changed")
        if names & BODY_SPECS.keys():
            self._controller = None
        elif self._controller is not None:
            self._controller.set_rules(self._rules(), seconds_now(self))
            self._on_map()

    def _rules(self) -> tuple[Limits, Tolerances]:
        return driver_settings({name: self._config[name] for name in DRIVER_OPTIONS})

    def _on_jump(self) -> None:
        self._halt(DriveState.IDLE, "the time jumped back")
        self._action.forget_times()
        self._controller = None

    def _serve_stop(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._halt(DriveState.STOPPED_BY_USER)
        response.success, response.message = True, "Stopped. Give a new goal to go on."
        return response

    def _on_map(self) -> None:
        if (controller := self._controller) is None:
            return
        if (grid := self._maps.grid) is None:
            controller.driver.walls = None
            return
        rule = replace(self._config.settings(self._maps.model), radius_m=controller.body.inner_m)
        slam = self._config["slam"]
        is_slam = self._maps.is_from_slam if slam == "auto" else slam == "true"
        controller.set_map(grid, rule, is_slam)

    def _on_scan(self, placed: PlacedScan) -> None:
        if self._controller is not None:
            self._controller.on_pose(*placed.reading)
            self._controller.on_scan(placed.time_s, placed.scan, placed.axes)

    def _on_heartbeat(self, message: Header) -> None:
        has_goal = self._controller is not None and self._controller.driver.has_goal
        if self._heartbeat.hear(message.frame_id, seconds_now(self), has_goal):
            self._halt(DriveState.PLANNER_LOST)

    def _on_path(self, message: Path) -> None:
        if self._controller is None:
            return
        goal = message.poses[-1] if message.poses else message
        given_s = (nanoseconds_of(goal.header.stamp) or nanoseconds_of(message.header.stamp)) / 1e9
        if not self._action.admits_route(given_s, not message.poses):
            return
        try:
            route = read_poses(message)
            if len(route):
                check_route(route, frame_of(message), self._maps.frame)
        except InputError as error:
            self.get_logger().error(f"Refused the Path, and stopped: {error}")
            self._halt(DriveState.NO_PATH)
            return
        yaw_rad = float(route[-1, 2]) if len(route) else None
        if not self._controller.on_path(route, yaw_rad, given_s, seconds_now(self)):
            self.get_logger().info(
                "Ignoring a Path to an old goal. Give a new goal to go on.",
                throttle_duration_sec=5.0,
            )

    def _tick(self) -> None:
        now_s, config = seconds_now(self), self._config
        if self._controller is None:
            # Made here, since simulated time is unknown until the first tick.
            body, rules = body_of(config.body()), self._rules()
            self._controller = Controller(body, rules, self._keepout, config["use_scan"], now_s)
            self._on_map()
        controller, driver = self._controller, self._controller.driver
        base_problem = (
            "; ".join(config.problems.values())
            or self._output.connect(config["cmd_vel_type"])
            or self._heartbeat.body_problem(controller.body.swings)
        )
        pose_problem, planner_age_s = self._locate(controller), self._heartbeat.age_s(now_s)
        command = controller.tick(now_s, not pose_problem, planner_age_s, not base_problem)
        self._send(command, insist=driver.has_goal)
        self._feed.send(controller, self._maps.frame)
        detail = controller.detail or {
            DriveState.NO_BASE: base_problem,
            DriveState.NO_MAP: self._maps.problem,
            DriveState.POSE_STALE: pose_problem or f"the pose is old; {CLOCKS_HINT}",
            DriveState.SCAN_STALE: self._scans.why_none() if self._scans else "",
        }.get(driver.state, "")
        self._say(driver.state, detail)
        pose = None if pose_problem else controller.pose
        self._display.show(driver, pose, detail, now_s)
        self._action.tick(driver, pose, planner_age_s > driver.tolerances.planner_timeout_s, detail)

    def _locate(self, controller: Controller) -> str:
        """Tell the controller its pose. Gives why there is none, or ""."""
        try:
            reading = self._locator.reading()
        except InputError as error:
            return str(error)
        controller.on_pose(*reading)
        if reading.odometry is None and controller.driver.has_goal:
            lacking = f"TF has no odometry in the odom_frame {self._config['odom_frame']!r}"
            self.get_logger().warning(f"{lacking}, so the base drives less exactly.", once=True)
        return ""

    def _say(self, state: DriveState, detail: str) -> None:
        gist = state, re.sub(r"[\d.]+", "", detail)  # tf2's errors hold times, which always differ
        if self._said != gist:
            self._said = gist
            self._state.publish(String(data=state.value))
            self.get_logger().info(f"{state.value}: {detail}" if detail else state.value)
