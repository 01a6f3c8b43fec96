"""Ask a running planner_server for its costmap, its settings and paths. It changes nothing."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from action_msgs.msg import GoalStatus, GoalStatusArray
from geometry_msgs.msg import PolygonStamped
from nav2_msgs.action import ComputePathToPose
from nav2_msgs.msg import Costmap
from nav2_msgs.srv import GetCostmap
from nav_msgs.msg import Path
from rclpy.action import ActionClient
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data

from ...errors import InputError
from ...geometry.polyline import no_points
from ...geometry.poses import Pose
from ...maps.live.message_fields import frame_of, nanoseconds_of, read_grid, read_path, read_poses
from ...maps.nav2.answer import FOUND, SmacAnswer
from ...maps.nav2.parameters import Nav2Parameters
from ...nav2.control_sets import with_control_set
from ...nav2.parameter_log import ParameterLog
from ...nav2.smac_comparison import TERMS, Comparison, compare_with_smac
from ...planning.planner import Planner
from ...planning.planner_cache import PlannerCache
from ...planning.settings import make_settings
from ...text import as_sentence
from ..conversions import messages
from ..conversions.messages import LATCHED
from ..conversions.parameters import Parameters, parameter
from .nav2_input import FOOTPRINT_TOPIC
from .parameter_client import ParameterClient

LINK_SPECS = {
    "nav2_namespace": parameter("nav2", "Where planner_server runs; / is the root", read_only=True),
    "planner_id": parameter("GridBased", "The name of its Smac plugin", read_only=True),
}
NAVIGATION_ACTIONS = ("navigate_to_pose", "navigate_through_poses")
ANSWER_WAIT_S = 120.0
COSTMAP_WAIT_S = 180.0
"""Smac Hybrid and Lattice can take over a minute to start."""
SETTLE_S = 4.0


class Waiter:
    """Lets a node's `main` read from top to bottom, while the node keeps spinning."""

    def __init__(self, spin: Callable[..., bool]) -> None:
        self._spin = spin

    def until(self, ready: Callable[[], Any], what: str, timeout_s: float = 20.0) -> None:
        deadline_s = time.monotonic() + timeout_s
        if not self._spin(lambda: ready() or time.monotonic() > deadline_s):
            raise SystemExit(0)  # a signal has come
        if not ready():
            raise InputError(f"waited {timeout_s:g} s for {what}")

    def pause(self, duration_s: float) -> None:
        end_s = time.monotonic() + duration_s
        self.until(lambda: time.monotonic() > end_s, "time to pass", float("inf"))

    def result(self, future: Any, what: str, timeout_s: float = 20.0) -> Any:
        self.until(future.done, what, timeout_s)
        return future.result()

    def for_message(
        self, node: Node, kind: Any, topic: str, qos: Any, what: str, timeout_s: float
    ) -> None:
        arrived: list[Any] = []
        subscription = node.create_subscription(kind, topic, arrived.append, qos)
        self.until(lambda: arrived, what, timeout_s)
        node.destroy_subscription(subscription)

    def call(self, client: Any, request: Any) -> Any:
        self.until(client.service_is_ready, f"the service {client.srv_name}")
        return self.result(client.call_async(request), f"an answer from {client.srv_name}")


class PathClient:
    """A client of any `compute_path_to_pose`, so that both planners are timed in the same way."""

    def __init__(self, node: Node, action: str, planner_id: str, wait: Waiter) -> None:
        self._client = ActionClient(node, ComputePathToPose, action)
        self._name, self._planner_id, self._wait = action, planner_id, wait
        self.stamp_ns = 0
        """Of the last path."""

    def ask(self, start: Pose, goal: Pose, frame: str) -> tuple[SmacAnswer, float]:
        """The answer, with the path under `smoothed`, and the round trip in seconds."""
        self._wait.until(self._client.server_is_ready, f"the action {self._name}")
        request = ComputePathToPose.Goal(use_start=True, planner_id=self._planner_id)
        request.start, request.goal = (messages.pose_message(end, frame) for end in (start, goal))
        began_s = time.perf_counter()
        sent = self._client.send_goal_async(request)
        handle = self._wait.result(sent, f"{self._name} to take the goal")
        if not handle.accepted:
            raise InputError(f"{self._name} refused the goal; is it active?")
        ended = handle.get_result_async()
        result = self._wait.result(ended, f"a path from {self._name}", ANSWER_WAIT_S).result
        round_trip_s = time.perf_counter() - began_s
        if not result.path.poses:
            code = getattr(result, "error_code", None)
            names = (name for name in dir(result) if name.isupper())
            outcome = next((name for name in names if getattr(result, name) == code), "FAILED")
            return SmacAnswer(outcome), round_trip_s
        self.stamp_ns = nanoseconds_of(result.path.header.stamp)
        planning_s = nanoseconds_of(result.planning_time) / 1e9
        poses = read_poses(result.path)
        return SmacAnswer(FOUND, no_points(), poses[:, :2], planning_s, poses[:, 2]), round_trip_s


class SmacState(NamedTuple):
    """What Smac plans on at one time, and our planner on the same."""

    costmap: Costmap
    parameters: Nav2Parameters
    planner: Planner

    @property
    def note(self) -> str:
        notes = self.parameters.notes(self.planner.grid.resolution)
        tolerance = f"Smac's tolerance is {self.parameters.of_planner('tolerance'):g} m"
        return " ".join(map(as_sentence, [tolerance, *notes]))


class SmacLink:
    def __init__(self, node: Node, config: Parameters, wait: Waiter) -> None:
        self._node, self._wait, self._plugin = node, wait, config["planner_id"]
        namespace = config["nav2_namespace"]
        self._prefix = prefix = f"{namespace.rstrip('/')}/" if namespace else ""
        self._paths = PathClient(node, f"{prefix}compute_path_to_pose", self._plugin, wait)
        self._parameters, self._planners = ParameterClient(node, prefix), PlannerCache()
        self._costmap = node.create_client(GetCostmap, f"{prefix}global_costmap/get_costmap")
        self._raw_paths: list[Path] | None = None
        self._is_driving = dict.fromkeys(NAVIGATION_ACTIONS, False)
        for action in NAVIGATION_ACTIONS:
            topic = f"{prefix}{action}/_action/status"
            node.create_subscription(
                GoalStatusArray, topic, partial(self._on_status, action), LATCHED
            )

    def ask(self, start: Pose, goal: Pose, frame: str) -> tuple[SmacAnswer, float]:
        """Ask, unless Nav2 is driving: planner_server would drop its robot's request for ours."""
        if any(self._is_driving.values()):
            raise InputError("Nav2 is driving its robot, so Smac is not asked until it has stopped")
        return self._paths.ask(start, goal, frame)

    def wait_for_costmap(self) -> None:
        """Wait for a settled costmap. Until its first update, the service gives a blank."""
        # The footprint comes after every update. A costmap comes only to whoever listened in time.
        topic = self._node.resolve_topic_name(self._prefix + FOOTPRINT_TOPIC)
        what = f"an update of Nav2's costmap on {topic}"
        self._node.get_logger().info(f"Waiting up to {COSTMAP_WAIT_S:g} s for {what}.")
        what += ". Is planner_server active, and is its robot's pose in TF?"
        qos = qos_profile_sensor_data
        self._wait.for_message(self._node, PolygonStamped, topic, qos, what, COSTMAP_WAIT_S)
        # Even then a new map blanks it for a moment, and is painted before it is inflated.
        previous, deadline_s = np.empty(0, np.uint8), time.monotonic() + SETTLE_S
        while time.monotonic() < deadline_s:
            costs = np.array(self._get_costmap().data, dtype=np.uint8)
            if len(costs) and costs.min() != costs.max() and np.array_equal(costs, previous):
                return
            previous = costs
            self._wait.pause(0.5)

    def state(self) -> SmacState:
        costmap, live = self._get_costmap(), self._get_parameters()
        grid = read_grid(costmap)
        settings = make_settings(**live.model(grid.resolution))
        return SmacState(costmap, live, self._planners.get(grid, settings))

    def _get_costmap(self) -> Costmap:
        # Not from the topic, which by default goes stale while only patches are sent.
        return self._wait.call(self._costmap, GetCostmap.Request()).map

    def _get_parameters(self) -> Nav2Parameters:
        """Its live parameters. Raises InputError if no fair comparison can be made under them."""
        self._wait.until(self._parameters.is_ready, "the parameter services of planner_server")
        log = ParameterLog()
        reading = self._node.executor.create_task(self._parameters.read_into, log)
        self._wait.result(reading, "planner_server's parameters")
        live = replace(log.current, planner_id=self._plugin)
        if not live.is_smac:
            plugin = live.planner.get(f"{self._plugin}.plugin", "not loaded")
            raise InputError(
                f"the planner {self._plugin} is {plugin}, not one of Smac's; see planner_id"
            )
        if live.downsamples:
            raise InputError(
                "Smac downsamples its costmap, so the two would search different grids"
            )
        return with_control_set(live)

    def compare(self, state: SmacState, start: Pose, goal: Pose) -> Comparison:
        terms, frame = TERMS[state.parameters.kind], frame_of(state.costmap)
        start, goal = start[: len(terms.axes)], goal[: len(terms.axes)]
        if terms.is_exact:
            answer = self._ask_with_raw_path(start, goal, frame)
        else:
            answer = self.ask(start, goal, frame)[0]
        return compare_with_smac(state.planner, start, goal, answer, terms)

    def _ask_with_raw_path(self, start: Pose, goal: Pose, frame: str) -> SmacAnswer:
        """Also listen for the raw path. From then on, Smac spends time on publishing those."""
        if self._raw_paths is None:
            self._raw_paths = []
            raw = self._node.create_subscription(
                Path, f"{self._prefix}unsmoothed_plan", self._raw_paths.append, 10
            )
            self._wait.until(lambda: self._node.count_publishers(raw.topic_name), raw.topic_name)
            self._wait.pause(0.5)  # for the publisher to learn of us in turn
        received = self._raw_paths
        received.clear()
        answer = self.ask(start, goal, frame)[0]
        if len(answer.smoothed) == 1:
            answer.raw = answer.smoothed  # Humble publishes no raw path for a query in one cell

        def has_raw_path() -> bool:
            """Pick ours by its stamp and its start, since other clients' come here too."""
            while received and not len(answer.raw):
                path = read_path(message := received.pop())
                is_alike = path.shape == answer.smoothed.shape
                is_alike &= nanoseconds_of(message.header.stamp) == self._paths.stamp_ns
                if is_alike and np.allclose(path[0], answer.smoothed[0]):
                    answer.raw = path
            return len(answer.raw) > 0

        if answer.outcome == FOUND:
            self._wait.until(has_raw_path, "Smac's raw path on unsmoothed_plan", 5.0)
        return answer

    def _on_status(self, action: str, message: GoalStatusArray) -> None:
        running = GoalStatus.STATUS_ACCEPTED, GoalStatus.STATUS_EXECUTING
        self._is_driving[action] = any(goal.status in running for goal in message.status_list)
