"""Answer clients that ask for a path: the `get_plan` service, and Nav2's two planning actions.

These only answer. They publish no Path, so asking never moves a robot.
"""

from concurrent.futures import CancelledError, Future
from contextlib import suppress
from functools import partial
from threading import Event

from geometry_msgs.msg import PoseStamped
from nav_msgs.srv import GetPlan
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node

from ...errors import InputError
from ...explain.obstruction import Obstruction, why_no_path
from ...explain.sentences import about_obstruction
from ...geometry.poses import Pose
from ...nav2.serving.failures import ERROR_NAMES, NoPath
from ...planning.legs import path_to_send
from ...planning.planner import Planner
from ...spaces.result import PlanResult
from .plan_actions import FoundPath, PathRequest, PlanActions, failing_as
from .plan_requests import in_frame, planned
from .planner_inputs import PlannerInputs
from .planners import NodePlanners
from .worker import JobFailed, Worker

PLANNER_IDS = ("", "GridBased")


class PlanServices:
    def __init__(self, node: Node, inputs: PlannerInputs, planners: NodePlanners) -> None:
        self._node, self._inputs, self._planners = node, inputs, planners
        self._worker, self._explainer = Worker(node), Worker(node)
        self._stop_explaining = Event()
        group = ReentrantCallbackGroup()  # a request that waits must not hold up the node
        node.create_service(GetPlan, "get_plan", self._get_plan, callback_group=group)
        try:
            # Under the plain names, a running Nav2 would take our answers for its own planner's.
            PlanActions(node, "" if inputs.parameters["serve_actions"] else "~/", self._answer)
        except ImportError:
            node.get_logger().info("nav2_msgs is not installed, so the actions are not served.")

    async def _get_plan(
        self, request: GetPlan.Request, response: GetPlan.Response
    ) -> GetPlan.Response:
        response.plan.header.frame_id = self._inputs.maps.frame
        with suppress(NoPath):
            asked = PathRequest(request.start, [request.goal], "", Event())
            response.plan = (await self._answer(asked, request.tolerance)).reply()
        return response

    async def _answer(self, request: PathRequest, tolerance_m: float = 0.0) -> FoundPath:
        self._stop_explaining.set()
        try:
            return await self._path(request, tolerance_m)
        except NoPath as failure:
            self._node.get_logger().warning(f"No path for a client: {failure.cause}")
            raise

    async def _path(self, request: PathRequest, tolerance_m: float) -> FoundPath:
        inputs, frame = self._inputs, self._inputs.maps.frame
        if request.planner_id not in PLANNER_IDS:
            message = f"planner_id must be GridBased or empty, not {request.planner_id!r}"
            raise NoPath("INVALID_PLANNER", message)
        with failing_as("UNKNOWN"):
            grid, settings = inputs.grid(), inputs.settings()
        if not tolerance_m > 0:
            tolerance_m = settings.goal_tolerance_m
        places = [self._start(request.start)]
        places += [in_frame(inputs.locator.frames, goal, frame, "goal") for goal in request.goals]
        get_planner = partial(self._planners.get, grid, settings)
        job = self._worker.submit(lambda: planned(get_planner, places, tolerance_m, request.cancel))
        with failing_as("UNKNOWN"):
            planner, legs, time_ns = await self._worker.result_of(job)
        if not legs[-1].found:
            self._explain_later(planner, legs[-1])
            raise NoPath(ERROR_NAMES[legs[-1].status], legs[-1].message)
        for leg in legs:
            self._planners.count(planner, leg, inputs.maps.grid)
        now_ns = self._node.get_clock().now().nanoseconds
        return FoundPath(path_to_send(legs, grid.resolution).rows, frame, now_ns, time_ns)

    def _explain_later(self, planner: Planner, result: PlanResult) -> None:
        """Log why there is no path, later: it can take seconds, and the client is waiting."""
        self._stop_explaining.set()
        cancel = self._stop_explaining = Event()

        def say(done: Future[Obstruction]) -> None:
            with suppress(CancelledError, JobFailed):
                lines = about_obstruction(done.result())
                self._node.get_logger().info(" ".join(["Why no path?", *lines]))

        self._explainer.start(lambda: why_no_path(planner, result, cancel), say)

    def _start(self, given: PoseStamped | None) -> Pose:
        locator = self._inputs.locator
        if given is not None:
            return in_frame(locator.frames, given, self._inputs.maps.frame, "start")
        try:
            return locator.pose_from_tf()[0]
        except InputError as error:
            if locator.odometry is None:
                raise NoPath("TF_ERROR", f"use_start is false, and {error}") from None
        with failing_as("UNKNOWN"):
            return locator.pose()[0]  # the demo's robot, which is never base_link
