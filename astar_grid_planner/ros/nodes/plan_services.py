"""Answer clients that ask for a path: the `get_plan` service, and Nav2's two planning actions.

These only answer. They publish no Path, so asking never moves a robot.
"""

import time
from collections.abc import Sequence
from concurrent.futures import CancelledError
from threading import Event
from typing import Any

from builtin_interfaces.msg import Duration
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Path as PathMessage
from nav_msgs.srv import GetPlan
from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node

from ...analysis.explain import why_no_path
from ...grid.errors import InputError
from ...grid.grid_map import Pose
from ...planning.legs import path_to_send, plan_legs
from ...planning.planner import Planner
from ...planning.result import PlanResult, Status
from ..conversions import messages
from .planner_inputs import PlannerInputs
from .planners import NodePlanners
from .worker import JobFailed, Worker

PLANNER_IDS = ("", "GridBased")
MAX_VIAPOINTS = 1000
ERROR_NAMES = {
    Status.START_OUTSIDE: "START_OUTSIDE_MAP",
    Status.GOAL_OUTSIDE: "GOAL_OUTSIDE_MAP",
    Status.START_BLOCKED: "START_OCCUPIED",
    Status.GOAL_BLOCKED: "GOAL_OCCUPIED",
    Status.NO_PATH: "NO_VALID_PATH",
    Status.GAVE_UP: "TIMEOUT",
    Status.SEARCH_FAILED: "UNKNOWN",
}


class NoPath(Exception):
    """Its arguments are the name of Nav2's error code, and the message."""


class PlanServices:
    def __init__(self, node: Node, inputs: PlannerInputs, planners: NodePlanners) -> None:
        self._node, self._inputs, self._planners = node, inputs, planners
        self.worker = Worker(node)
        self._cancels: dict[bytes, Event] = {}
        group = ReentrantCallbackGroup()  # a request that waits must not hold up the node
        node.create_service(GetPlan, "get_plan", self._get_plan, callback_group=group)
        # Under the plain names, a running Nav2 would take our answers for its own planner's.
        prefix = "" if inputs.takes_nav2_names else "~/"
        try:
            from nav2_msgs.action import ComputePathThroughPoses, ComputePathToPose
        except ImportError:
            node.get_logger().info("nav2_msgs is not installed, so the actions are not served.")
            return
        for name, action in (
            ("compute_path_to_pose", ComputePathToPose),
            ("compute_path_through_poses", ComputePathThroughPoses),
        ):
            ActionServer(
                node,
                action,
                prefix + name,
                execute_callback=self._executor_for(action),
                cancel_callback=self._cancel,
                callback_group=group,
                result_timeout=10,
            )

    async def _get_plan(
        self, request: GetPlan.Request, response: GetPlan.Response
    ) -> GetPlan.Response:
        response.plan.header.frame_id = self._inputs.maps.frame
        try:
            response.plan = (
                await self._path(request.start, [request.goal], Event(), request.tolerance)
            )[0]
        except NoPath as failure:
            self._node.get_logger().warning(f"get_plan: {failure.args[1]}")
        return response

    def _cancel(self, goal: Any) -> CancelResponse:
        if cancel := self._cancels.get(bytes(goal.goal_id.uuid)):
            cancel.set()
        return CancelResponse.ACCEPT

    def _executor_for(self, action: Any) -> Any:
        async def execute(goal: Any) -> Any:
            request, result, key = goal.request, action.Result(), bytes(goal.goal_id.uuid)
            cancel = self._cancels[key] = Event()
            failure = None
            try:
                if request.planner_id not in PLANNER_IDS:
                    raise NoPath(
                        "INVALID_PLANNER",
                        f"planner_id must be GridBased or empty, not {request.planner_id!r}",
                    )
                # From Kilted on, the list is wrapped in a nav_msgs/Goals.
                goals = (
                    [request.goal]
                    if hasattr(request, "goal")
                    else getattr(request.goals, "goals", request.goals)
                )
                result.path, time_ns = await self._path(
                    request.start if request.use_start else None, goals, cancel
                )
                result.planning_time = Duration(sec=time_ns // 10**9, nanosec=time_ns % 10**9)
            except NoPath as error:
                failure = error.args
            except CancelledError:
                pass
            finally:
                del self._cancels[key]
            if goal.is_cancel_requested:
                goal.canceled()
                return action.Result()
            if failure is None:
                goal.succeed()
                return result
            self._node.get_logger().warning(f"No path for a client: {failure[1]}")
            if hasattr(result, "error_code"):  # Humble's results have none
                result.error_code, result.error_msg = getattr(result, failure[0]), failure[1]
            goal.abort()
            return result

        return execute

    async def _path(
        self,
        start: PoseStamped | None,
        goals: Sequence[PoseStamped],
        cancel: Event,
        tolerance_m: float = 0.0,
    ) -> tuple[PathMessage, int]:
        """The Path, and the nanoseconds spent on planning it."""
        inputs = self._inputs
        frame = inputs.maps.frame
        if not goals:
            raise NoPath("NO_VIAPOINTS_GIVEN", "the list of goals is empty")
        try:
            if len(goals) > MAX_VIAPOINTS:
                raise InputError(f"there are {len(goals)} goals; the limit is {MAX_VIAPOINTS}")
            grid, settings = inputs.grid(), inputs.settings()
            if not tolerance_m > 0:
                tolerance_m = inputs.parameters["goal_tolerance_m"]
            places = [self._robot() if start is None else self._on_map(start, "the start's")]
            places += [self._on_map(goal, "the goal's") for goal in goals]
        except InputError as error:
            raise NoPath("UNKNOWN", str(error)) from None

        def work() -> tuple[Planner, list[PlanResult], int, str]:
            began_ns = time.perf_counter_ns()
            planner = self._planners.get(grid, settings)
            legs = plan_legs(planner, places, tolerance_m, cancel)
            time_ns = time.perf_counter_ns() - began_ns
            if legs[-1].status is Status.CANCELLED:
                raise CancelledError
            why = [] if legs[-1].found else why_no_path(planner, legs[-1], cancel).sentences
            return planner, legs, time_ns, " ".join(why)

        try:
            planner, legs, time_ns, why_not = await self.worker.result_of(work)
        except JobFailed as error:
            raise NoPath("UNKNOWN", str(error)) from None
        if not legs[-1].found:
            raise NoPath(ERROR_NAMES[legs[-1].status], why_not)
        for leg in legs:
            self._planners.count(planner, leg)
        head = messages.header(frame, self._node.get_clock().now().nanoseconds)
        return messages.path_message(path_to_send(legs, grid.resolution), head), time_ns

    def _on_map(self, message: PoseStamped, name: str) -> Pose:
        messages.read_pose(message.pose, name)  # NaN is not an error of TF
        try:
            return self._inputs.locator.frames.moved(
                message.pose, messages.frame_of(message), self._inputs.maps.frame
            )
        except InputError as error:
            raise NoPath("TF_ERROR", str(error)) from None

    def _robot(self) -> Pose:
        locator = self._inputs.locator
        try:
            return locator.pose_from_tf()[0]
        except InputError as error:
            if locator.odometry is None:
                raise NoPath("TF_ERROR", f"use_start is false, and {error}") from None
        return locator.pose()[0]  # the demo's robot, which is never base_link
