"""`astar_for_nav2`: plan for a running Nav2, on its own global costmap and for its own robot."""

import os
import time
from concurrent.futures import CancelledError
from dataclasses import replace

from nav_msgs.msg import Path as PathMessage
from rclpy.node import Node

from ...geometry.poses import Pose
from ...homework.student.search_file import register_file
from ...maps.live.message_fields import nanoseconds_of, read_pose
from ...maps.nav2.parameters import SMAC_2D, Nav2Parameters
from ...nav2.control_sets import with_control_set
from ...nav2.robot_model import AUTO, ROBOT_PRESETS, is_shut_in, robot_settings, robots_costmap
from ...planning.legs import path_to_send
from ...planning.planner_cache import PlannerCache
from ...spaces.result import PlanResult, Status
from ...spaces.settings import Settings
from ..conversions import messages
from ..conversions.parameters import SEARCH_FILE, Parameters, parameter, setting_specs
from ..nodes.plan_actions import NoPath, PathRequest, PlanActions, failing_as
from ..nodes.plan_requests import ERROR_NAMES, in_frame, plan_request
from ..nodes.worker import Worker
from ..topics.clock import steady_timer
from ..topics.frames import child_pose
from .fresh_costmap import FreshCostmap, Snapshot
from .nav2_input import Nav2Input
from .route_view import RouteView

SPECS = setting_specs() | {
    "preset": parameter(
        AUTO, "The model; auto follows Nav2's planner and robot", choices=ROBOT_PRESETS
    ),
    "search": SEARCH_FILE,
    "max_pose_age_s": parameter(1.0, "An older pose of the robot is refused", limits=(0, 600)),
}
NICENESS = 5
"""On a small computer, Nav2's control loops must come before our searching and drawing."""
UPDATES_TO_WAIT = 3
REMINDER_S = 10.0
BRIEF_S = 1.0
"""Nav2 often cancels a request that it has just sent, as when the robot arrives."""


class Nav2PlannerNode(Node):
    def __init__(self) -> None:
        os.nice(NICENESS)  # before any thread is started, since each thread has its own
        super().__init__("astar_for_nav2")
        self._config = Parameters(self, SPECS, follows_nav2=True)
        self._own = self._config["search"] and {"algorithm": register_file(self._config["search"])}
        self._worker, self._planners = Worker(self), PlannerCache()
        self._nav2 = Nav2Input(self, lambda _: self._costmap.on_update())
        self._view = RouteView(self, self._nav2.frames)
        self._costmap: FreshCostmap = FreshCostmap(self, self._view.show_costmap)
        self._plan = self.create_publisher(PathMessage, "plan", 1)  # not latched, like Nav2's own
        PlanActions(self, "~/", self._answer)
        steady_timer(self, REMINDER_S, self._remind)
        self._remind()

    @property
    def _patience_s(self) -> float:
        per_s = self._nav2.log.current.of_costmap("update_frequency")
        return float(UPDATES_TO_WAIT / min(max(per_s, 0.01), 1.0))

    @property
    def _is_being_updated(self) -> bool:
        return time.monotonic() - self._nav2.updated_s < self._patience_s

    def _remind(self) -> None:
        if not self._is_being_updated:
            self.get_logger().info(
                f"Waiting for Nav2: nothing comes on {self._nav2.topic}. Start Nav2, and give "
                "the robot its pose. If you have done both, check the argument namespace."
            )

    async def _answer(self, request: PathRequest) -> tuple[PathMessage, int]:
        self._view.stop_explaining()
        began_s = time.monotonic()
        try:
            costmap, cancel, patience_s = self._costmap, request.cancel, self._patience_s
            snapshot = await costmap.get(cancel, patience_s, self._is_being_updated)
            deadline_s, what = time.monotonic() + self._patience_s, "Nav2's parameters"
            await costmap.until(lambda: self._nav2.has_parameters, cancel, deadline_s, what)
            nav2, settings = self._model(request.planner_id, snapshot)
            tolerance_m = max(nav2.of_planner("tolerance"), 0.0)
            places = self._places(request, snapshot, nav2)
            planner, legs, time_ns = await plan_request(
                self._worker,
                lambda: self._planners.get(robots_costmap(snapshot.grid, nav2, settings), settings),
                places,
                tolerance_m,
                request,
            )
        except NoPath as failure:
            self._view.show_refusal(failure.cause)
            raise
        except CancelledError:
            if (elapsed_s := time.monotonic() - began_s) > BRIEF_S:
                ended = f"the request was ended after {elapsed_s:.1f} s"
                self._view.show_refusal(f"{ended}, by Nav2 or by astar_gateway's deadline_s")
            raise
        self._view.show_later(planner, legs, snapshot.frame, nav2.names(settings.options))
        if not legs[-1].found:
            raise NoPath(_error_name(legs[-1], snapshot, nav2), legs[-1].message)
        path = path_to_send(legs, snapshot.grid.resolution)
        head = messages.header(snapshot.frame, snapshot.stamp_ns)
        self._plan.publish(messages.path_bytes(path, head, head))
        return messages.path_message(path, head), time_ns

    def _model(self, planner_id: str, snapshot: Snapshot) -> tuple[Nav2Parameters, Settings]:
        nav2 = replace(self._nav2.log.current, planner_id=planner_id)
        if nav2.has_unnamed_choice or f"{nav2.plugin_id}.plugin" not in nav2.planner:
            raise NoPath("INVALID_PLANNER", f"planner_server has no planner {planner_id!r}")
        with failing_as("UNKNOWN"):
            self._config.check_usable()
            nav2 = with_control_set(nav2).with_outline(self._nav2.outline())
            preset = self._config["preset"]
            preset = "robot" if self._own and preset == AUTO else preset
            given = (self._own or {}) | self._config.given_settings()
            return nav2, robot_settings(nav2, snapshot.grid.resolution, preset, given)

    def _places(self, request: PathRequest, snapshot: Snapshot, nav2: Nav2Parameters) -> list[Pose]:
        frames, frame = self._nav2.frames, snapshot.frame
        goals = [in_frame(frames, goal, frame, "goal") for goal in request.goals]
        if request.start is not None:
            return [in_frame(frames, request.start, frame, "start"), *goals]
        with failing_as("TF_ERROR"):
            transform = frames.lookup(frame, nav2.of_costmap("robot_base_frame"))
        stamp_ns = nanoseconds_of(transform.header.stamp)  # 0 if the transform is static
        age_s = (snapshot.stamp_ns - stamp_ns) / 1e9
        if stamp_ns and age_s > self._config["max_pose_age_s"]:
            raise NoPath("TF_ERROR", f"the robot's pose is {age_s:.1f} s old; see max_pose_age_s")
        # A pose may be a little newer than the costmap, since a request can wait.
        if -age_s > self._config["max_pose_age_s"] + self._patience_s:
            raise NoPath(
                "TF_ERROR",
                f"the robot's pose is {-age_s:.1f} s ahead of Nav2's clock, which may have "
                "started again; give the robot its pose, and check Nav2's use_sim_time",
            )
        return [read_pose(child_pose(transform), "the robot's"), *goals]


def _error_name(leg: PlanResult, snapshot: Snapshot, nav2: Nav2Parameters) -> str:
    """The code that Nav2's own planner would give, since only some codes start a recovery."""
    if leg.status is Status.GOAL_BLOCKED and nav2.of_planner("tolerance") > 0:
        return ERROR_NAMES[Status.NO_PATH]
    is_smacs_case = nav2.kind == SMAC_2D and is_shut_in(snapshot.grid, leg.start)
    if leg.status is Status.START_BLOCKED and not is_smacs_case:
        return ERROR_NAMES[Status.NO_PATH]
    return ERROR_NAMES[leg.status]
