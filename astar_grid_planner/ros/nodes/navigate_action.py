"""Nav2's NavigateToPose action for `base_driver`: send a goal, and wait for the outcome."""

import math
from collections.abc import Callable
from typing import Any

from geometry_msgs.msg import PoseStamped
from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.duration import Duration
from rclpy.task import Future
from std_msgs.msg import String

from ...errors import InputError
from ...geometry.poses import Pose
from ...maps.live.message_fields import frame_of
from ...motion.control.driver import Driver
from ...motion.control.states import DriveState
from ...motion.diff_drive import BasePose
from ...motion.links.navigation_goal import REPLACED, Ending, NavigationGoal
from ...text import format_number
from ..conversions import messages
from ..topics.clock import seconds_now
from ..topics.locator import Locator

START_UP_TICKS = 100
LAST_SPINS = 30
FAILED = 1
"""Jazzy's action names no code but 0, for success."""


class NavigateAction:
    """The goal goes to the planner like any other. `halt` stops the base and drops its goal."""

    def __init__(self, locator: Locator, name: str, halt: Callable[[Ending], None]) -> None:
        self._node, self._locator, self._halt = locator.node, locator, halt
        self._goal: NavigationGoal | None = None
        self._client: tuple[Any, Future, Pose] | None = None
        self._newest_given_s, self._planners_cause = -math.inf, ""
        self._planner_listens, self._next_tick = False, Future()
        self._last_end = Ending(DriveState.IDLE, "")
        try:
            from nav2_msgs.action import NavigateToPose
        except ImportError:
            self._node.get_logger().info(f"nav2_msgs is not installed, so {name} is not served.")
            return
        self._action = NavigateToPose
        self._goals = self._node.create_publisher(PoseStamped, "astar_planner/goal_pose", 10)
        self._node.create_subscription(String, "plan_failure", self._on_failure, 10)
        ActionServer(
            self._node,
            NavigateToPose,
            name,
            execute_callback=self._execute,
            cancel_callback=self._cancel,
            callback_group=ReentrantCallbackGroup(),
        )

    def admits_route(self, given_s: float, is_empty: bool) -> bool:
        self._newest_given_s = max(self._newest_given_s, given_s)
        now_s = seconds_now(self._node)
        return self._goal is None or self._goal.admits_route(given_s, is_empty, now_s)

    def end(self, ending: Ending) -> None:
        self._last_end = ending
        if self._goal is not None:
            self._goal.end(ending)
            self._answer(None, "")

    def forget_times(self) -> None:
        self._goal, self._newest_given_s = None, -math.inf

    def send_last_answer(self) -> None:
        """Spin until the answer is out, so that no client is left waiting when the node ends."""
        for _ in range(LAST_SPINS if self._goal else 0):
            self._node.executor.spin_once(0.01)

    def tick(
        self, driver: Driver, pose: BasePose | None, planner_is_lost: bool, detail: str
    ) -> None:
        self._planner_listens = not planner_is_lost
        ticked, self._next_tick = self._next_tick, Future()
        ticked.set_result(None)
        if self._goal is None or self._client is None:
            return
        must_halt = self._goal.watch(driver, planner_is_lost, seconds_now(self._node))
        ending = self._goal.ending
        if ending is None:
            self._client[0].publish_feedback(self._feedback(self._goal, driver, pose))
            return
        self._answer(pose, detail if ending.state is driver.state else "")
        if must_halt:
            self._halt(ending)

    def _on_failure(self, message: String) -> None:
        self._planners_cause = message.data

    def _cancel(self, handle: Any) -> CancelResponse:
        if self._client is not None and self._client[0] is handle:
            self._halt(Ending.of(DriveState.STOPPED_BY_USER))
        return CancelResponse.ACCEPT

    async def _execute(self, handle: Any) -> Any:
        try:
            ending: Ending = await self._until_ready(handle) or await self._begin(handle)
        except InputError as error:
            self._halt(REPLACED._replace(state=DriveState.NO_PATH))  # the old goal is unwanted too
            ending = Ending(DriveState.NO_PATH, f"the goal was refused: {error}")
        result, has_arrived = self._action.Result(), ending.state is DriveState.ARRIVED
        if hasattr(result, "error_code"):  # Humble's result has none
            result.error_code = 0 if has_arrived else FAILED
            is_plain = has_arrived or ending.is_replaced
            result.error_msg = ending.cause if is_plain else f"{ending.state}: {ending.cause}"
        if handle.is_cancel_requested:
            handle.canceled()
        elif has_arrived:
            handle.succeed()
        else:
            handle.abort()
        return result

    async def _until_ready(self, handle: Any) -> Ending | None:
        """Wait for the other nodes, as a script may be early. None if the goal is still wanted."""
        last_end = self._last_end = Ending(*REPLACED)  # a new one, for a goal that still waits
        for _ in range(START_UP_TICKS):
            if handle.is_cancel_requested:
                return Ending.of(DriveState.STOPPED_BY_USER)
            if self._last_end is not last_end:
                return self._last_end
            has_map = self._locator.maps.grid is not None
            if has_map and self._planner_listens and self._goals.get_subscription_count():
                break
            await self._next_tick
        return None

    def _begin(self, handle: Any) -> Future:
        request, frame = handle.request, self._locator.maps.frame
        if request.behavior_tree:
            raise InputError("this driver runs no behavior_tree")
        if self._locator.maps.grid is None:
            raise InputError(f"no map has come on {self._locator.maps.topic}")
        goal = self._locator.frames.moved(request.pose.pose, frame_of(request.pose), frame)
        self.end(REPLACED)
        self._goal = NavigationGoal(seconds_now(self._node), self._newest_given_s)
        self._client, self._planners_cause = (handle, Future(), goal), ""
        self._goals.publish(messages.pose_message(goal, frame))
        return self._client[1]

    def _answer(self, pose: BasePose | None, detail: str) -> None:
        if self._client is None or self._goal is None or self._goal.ending is None:
            return
        (_, done, goal), self._client = self._client, None
        state, cause, is_replaced = self._goal.ending
        if state is DriveState.ARRIVED and pose is not None:
            detail = f"it ended {format_number(math.dist(pose[:2], goal[:2]), 'm')} from the goal"
        elif state is DriveState.NO_PATH and not is_replaced:
            detail = self._planners_cause
        done.set_result(Ending(state, detail or cause, is_replaced))

    def _feedback(self, goal: NavigationGoal, driver: Driver, pose: BasePose | None) -> Any:
        feedback, now_ns = self._action.Feedback(), self._node.get_clock().now().nanoseconds
        feedback.navigation_time = Duration(seconds=max(now_ns / 1e9 - goal.sent_s, 0)).to_msg()
        if pose is not None:
            feedback.current_pose = messages.pose_message(pose, self._locator.maps.frame, now_ns)
        if goal.routes and (steering := driver.steering) is not None:
            left_m = steering.length_m - steering.done_m
        else:  # no path yet, and 0 would look like an arrival
            left_m = math.dist(pose[:2], self._client[2][:2]) if pose and self._client else math.inf
        feedback.distance_remaining = float(left_m)
        left_s = min(left_m / driver.limits.max_speed_m_s, 1e6)
        feedback.estimated_time_remaining = Duration(seconds=left_s).to_msg()
        return feedback
