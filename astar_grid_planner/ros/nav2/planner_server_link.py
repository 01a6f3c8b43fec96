"""Ask a running planner_server for its costmap, its settings and paths."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from action_msgs.msg import GoalStatusArray
from geometry_msgs.msg import PolygonStamped
from nav2_msgs.action import ComputePathToPose
from nav2_msgs.msg import Costmap
from nav2_msgs.srv import GetCostmap
from nav_msgs.msg import Path
from rclpy.action import ActionClient
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data

from ...errors import InputError
from ...geometry.poses import Pose
from ...maps.live.message_fields import nanoseconds_of
from ...maps.nav2.answer import Nav2Answer
from ...nav2.comparing.checks import CostCheck
from ...nav2.comparing.comparison import Comparison
from ...nav2.comparing.live import (
    Nav2State,
    has_running_goal,
    has_settled,
    raw_path_among,
    read_answer,
)
from ...nav2.parameter_log import ParameterLog
from ...planning.planner_cache import PlannerCache
from ..conversions import messages
from ..conversions.messages import LATCHED
from ..conversions.parameters import Parameters, parameter
from .nav2_input import FOOTPRINT_TOPIC
from .parameter_client import ParameterClient

LINK_SPECS = {
    "nav2_namespace": parameter("nav2", "Where planner_server runs; / is the root", read_only=True),
    "planner_id": parameter("GridBased", "The name of its planner plugin", read_only=True),
    "attached": parameter(True, "That planner_server may serve a robot", read_only=True),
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

    def ask(self, start: Pose, goal: Pose, frame: str) -> tuple[Nav2Answer, float]:
        """The answer, and the round trip in seconds."""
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
        self.stamp_ns = nanoseconds_of(result.path.header.stamp)
        return read_answer(result), round_trip_s


class PlannerServerLink:
    def __init__(self, node: Node, config: Parameters, wait: Waiter) -> None:
        self._node, self._wait, self._plugin = node, wait, config["planner_id"]
        namespace, self._is_attached = config["nav2_namespace"], config["attached"]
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

    def ask(self, start: Pose, goal: Pose, frame: str) -> tuple[Nav2Answer, float]:
        """Ask, unless Nav2 is driving: planner_server would drop its robot's request for ours."""
        if any(self._is_driving.values()):
            raise InputError("Nav2 is driving its robot, so it is not asked until it has stopped")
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
        previous, deadline_s = np.empty(0, np.uint8), time.monotonic() + SETTLE_S
        while time.monotonic() < deadline_s:
            costs = np.array(self._get_costmap().data, dtype=np.uint8)
            if has_settled(costs, previous):
                return
            previous = costs
            self._wait.pause(0.5)

    def state(self) -> Nav2State:
        costmap, log = self._get_costmap(), ParameterLog()
        self._wait.until(self._parameters.is_ready, "the parameter services of planner_server")
        reading = self._node.executor.create_task(self._parameters.read_into, log)
        self._wait.result(reading, "planner_server's parameters")
        return Nav2State.of(costmap, log.current, self._plugin, self._planners)

    def _get_costmap(self) -> Costmap:
        # Not from the topic, which by default goes stale while only patches are sent.
        return self._wait.call(self._costmap, GetCostmap.Request()).map

    def compare(self, state: Nav2State, start: Pose, goal: Pose) -> Comparison:
        if self._is_attached:
            state.check_harmless(start)
        ends = state.as_asked(start), state.as_asked(goal)
        if state.terms.check is CostCheck:
            return state.compare(*ends, self._ask_with_raw_path(*ends, state.frame))
        return state.compare(*ends, self.ask(*ends, state.frame)[0])

    def _ask_with_raw_path(self, start: Pose, goal: Pose, frame: str) -> Nav2Answer:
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
        if answer.found:
            raw_path = partial(raw_path_among, received, answer.path, self._paths.stamp_ns)
            self._wait.until(lambda: len(raw_path()), "Smac's raw path on unsmoothed_plan", 5.0)
            answer.raw = raw_path()
        return answer

    def _on_status(self, action: str, message: GoalStatusArray) -> None:
        self._is_driving[action] = has_running_goal(message)
