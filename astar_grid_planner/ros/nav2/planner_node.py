"""`astar_for_nav2`: plan for a running Nav2, on its own global costmap and for its own robot."""

import os
import time
from concurrent.futures import CancelledError

from nav_msgs.msg import Path as PathMessage
from rclpy.node import Node

from ...geometry.poses import Pose
from ...homework.student.search_file import register_file
from ...maps.nav2.parameters import Nav2Parameters
from ...nav2.robot_model import AUTO, ROBOT_PRESETS, robots_costmap
from ...nav2.serving.answers import model_for, path_for_nav2
from ...nav2.serving.failures import NoPath
from ...nav2.serving.relay import PLANNER
from ...nav2.serving.roomy_path import with_room
from ...nav2.serving.route_log import cause_of_cancel
from ...nav2.serving.settled_costmap import Snapshot
from ...planning.planner_cache import PlannerCache
from ...spaces.settings import Settings
from ..conversions import messages
from ..conversions.parameters import SEARCH_FILE, Parameters, parameter, setting_specs
from ..nodes.plan_actions import PathRequest, PlanActions, failing_as
from ..nodes.plan_requests import in_frame, plan_request
from ..nodes.worker import Worker
from ..topics.clock import steady_timer
from .fresh_costmap import FreshCostmap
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
REMINDER_S = 10.0


class Nav2PlannerNode(Node):
    def __init__(self) -> None:
        os.nice(NICENESS)  # before any thread is started, since each thread has its own
        super().__init__(PLANNER)
        self._config = Parameters(self, SPECS, follows_nav2=True)
        self._own_search = self._config["search"] and register_file(self._config["search"])
        self._worker, self._planners = Worker(self), PlannerCache()
        self._nav2 = Nav2Input(self, lambda _: self._on_update())
        self._view = RouteView(self, self._nav2.frames)
        self._costmap = FreshCostmap(self, self._view.show_costmap)
        self._plan = self.create_publisher(PathMessage, "plan", 1)  # not latched, like Nav2's own
        PlanActions(self, "~/", self._answer)
        steady_timer(self, REMINDER_S, self._remind)
        self._remind()

    def _on_update(self) -> None:
        self._costmap.on_update()
        if self._nav2.has_parameters and (outline := self._nav2.outline()) is not None:
            self._view.show_robot(outline, self._nav2.log.current.of_costmap("robot_base_frame"))

    def _remind(self) -> None:
        if not self._nav2.is_being_updated(time.monotonic()):
            self.get_logger().info(
                f"Waiting for Nav2: nothing comes on {self._nav2.topic}. Start Nav2, and give "
                "the robot its pose. If you have done both, check the argument namespace."
            )

    async def _answer(self, request: PathRequest) -> tuple[PathMessage, int]:
        self._view.stop_explaining()
        began_s = time.monotonic()
        try:
            snapshot = await self._snapshot(request)
            nav2, settings = self._model(request.planner_id, snapshot)
            planner, legs, time_ns = await plan_request(
                self._worker,
                lambda: self._planners.get(robots_costmap(snapshot.grid, nav2, settings), settings),
                self._places(request, snapshot, nav2),
                settings.goal_tolerance_m,
                request,
            )
        except NoPath as failure:
            self._view.show_refusal(failure.cause)
            raise
        except CancelledError:
            if cause := cause_of_cancel(time.monotonic() - began_s):
                self._view.show_refusal(cause)
            raise
        legs = [with_room(leg, planner.costmap) for leg in legs]
        self._view.show_later(planner, legs, snapshot.frame, nav2.names(settings.options))
        path = path_for_nav2(legs, snapshot.grid, nav2)
        head = messages.header(snapshot.frame, snapshot.stamp_ns)
        self._plan.publish(messages.path_bytes(path, head, head))
        return messages.path_message(path, head), time_ns

    async def _snapshot(self, request: PathRequest) -> Snapshot:
        """Wait for Nav2's present costmap, and for its parameters."""
        nav2, costmap, cancel = self._nav2, self._costmap, request.cancel
        snapshot = await costmap.get(
            cancel, nav2.patience_s, nav2.is_being_updated(time.monotonic())
        )
        deadline_s = time.monotonic() + nav2.patience_s
        await costmap.until(lambda: nav2.has_parameters, cancel, deadline_s, "Nav2's parameters")
        return snapshot

    def _model(self, planner_id: str, snapshot: Snapshot) -> tuple[Nav2Parameters, Settings]:
        with failing_as("UNKNOWN"):
            self._config.check_usable()
        return model_for(
            self._nav2.log.current,
            planner_id,
            self._nav2.outline(),
            snapshot.grid.resolution,
            self._config["preset"],
            self._config.given_settings(),
            self._own_search,
        )

    def _places(self, request: PathRequest, snapshot: Snapshot, nav2: Nav2Parameters) -> list[Pose]:
        frames, frame = self._nav2.frames, snapshot.frame
        goals = [
            nav2.goal_as_planned(in_frame(frames, each, frame, "goal")) for each in request.goals
        ]
        if request.start is not None:
            return [in_frame(frames, request.start, frame, "start"), *goals]
        max_age_s = self._config["max_pose_age_s"]
        return [self._nav2.robot_pose(frame, snapshot.stamp_ns, max_age_s), *goals]
