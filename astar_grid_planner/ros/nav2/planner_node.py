"""`astar_for_nav2`: plan for a running Nav2, on its own global costmap and for its own robot."""

import os
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, wait
from contextlib import suppress
from functools import partial
from threading import Event
from typing import NamedTuple

from nav_msgs.msg import Path as PathMessage

from ...homework.student.search_file import register_file
from ...maps.nav2.parameters import Nav2Parameters
from ...nav2.robot_model import AUTO, ROBOT_PRESETS, RobotsCostmap
from ...nav2.serving.answers import LastModel, path_for_nav2
from ...nav2.serving.failures import NoPath
from ...nav2.serving.relay import PLANNER
from ...nav2.serving.roomy_path import with_room
from ...nav2.serving.route_log import cause_of_cancel
from ...nav2.serving.settled_costmap import Snapshot
from ...planning.planner import Planner
from ...spaces.settings import Settings
from ..conversions import messages
from ..conversions.parameters import SEARCH_FILE, Parameters, parameter, setting_specs
from ..nodes.plan_actions import FoundPath, PathRequest, failing_as
from ..nodes.plan_requests import Planned, in_frame, planned
from ..nodes.planners import NodePlanners
from ..nodes.quick_node import QuickNode
from ..nodes.worker import Worker
from ..topics.clock import steady_timer
from .fresh_costmap import FreshCostmap
from .gateway_link import PlannerEnd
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
POSE_WAIT_S = 1.0
"""After this process has stalled, newer transforms may still be in its queue."""
HEAD_START_S = 0.002
"""The executor rests this long, or it would keep the GIL from a search that has just begun."""


class Stop(Event):
    """Ends one search. It also counts as set once its whole request is cancelled."""

    def __init__(self, cancel: Event) -> None:
        super().__init__()
        self._cancel = cancel

    def is_set(self) -> bool:
        return super().is_set() or self._cancel.is_set()


class Search(NamedTuple):
    """One that the worker has begun."""

    nav2: Nav2Parameters
    pose_stamp_ns: int | None
    """None if the request has a start of its own."""
    job: Future[Planned]


class Nav2PlannerNode(QuickNode):
    def __init__(self) -> None:
        if hasattr(os, "nice"):  # Windows has none
            os.nice(NICENESS)  # before any thread is started, since each thread has its own
        super().__init__(PLANNER)
        self._config = Parameters(self, SPECS, follows_nav2=True)
        self._own_search = self._config["search"] and register_file(self._config["search"])
        self._worker, self._planners = Worker(self), NodePlanners(self)
        self._inflated, self._models, self._planner_id = RobotsCostmap(), LastModel(), ""
        self._preparing: Future[None] | None = None
        self._nav2 = Nav2Input(self, lambda _: self._on_update())
        self._view = RouteView(self, self._nav2.frames)
        self._costmap = FreshCostmap(self, self._on_copy)
        self._plan = self.create_publisher(PathMessage, "plan", 1)  # not latched, like Nav2's own
        PlannerEnd(self, self._answer)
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

    def _on_copy(self, snapshot: Snapshot, has_changed: bool) -> None:
        """Make the planner now, for the model of the last request, so that the next need not."""
        if has_changed:
            self._view.show_costmap(snapshot)
        if self._nav2.has_parameters and (self._preparing is None or self._preparing.done()):
            planner_id = self._planner_id or self._nav2.log.current.plugin_id
            with suppress(NoPath):  # a request will say what is wrong
                model = self._model(planner_id, snapshot)
                self._preparing = self._worker.submit(lambda: self._prepare(snapshot, *model))

    def _prepare(self, snapshot: Snapshot, nav2: Nav2Parameters, settings: Settings) -> None:
        self._planner(snapshot, nav2, settings)  # only the cache keeps it

    async def _answer(self, request: PathRequest, send: Callable[[FoundPath], None]) -> None:
        self._view.stop_explaining()
        began_s = time.monotonic()
        try:
            snapshot, nav2, (planner, legs, time_ns) = await self._planned(request)
        except NoPath as failure:
            self._view.show_refusal(failure.cause)
            raise
        except CancelledError:
            if cause := cause_of_cancel(time.monotonic() - began_s):
                self._view.show_refusal(cause)
            raise
        try:
            path = path_for_nav2(legs, snapshot.grid, nav2)
            send(FoundPath(path.rows, snapshot.frame, snapshot.stamp_ns, time_ns))
        finally:
            self._view.show_answer(planner, legs, snapshot.frame, nav2)
        head = messages.header(snapshot.frame, snapshot.stamp_ns)
        self._plan.publish(messages.path_bytes(path, head, head))
        for leg in legs:
            self._planners.count(planner, leg, planner.grid)

    async def _planned(self, request: PathRequest) -> tuple[Snapshot, Nav2Parameters, Planned]:
        costmap, cancel, nav2 = self._costmap, request.cancel, self._nav2
        if costmap.snapshot is None or not nav2.is_being_updated(time.monotonic()):
            await costmap.after(costmap.snapshot, cancel, self._deadline_s())
        what = "Nav2's parameters"
        await costmap.until(lambda: nav2.has_parameters, cancel, self._deadline_s(), what)
        early = Stop(cancel)
        try:
            snapshot, search = await self._confirmed_search(request, early)
            with failing_as("UNKNOWN"):
                return snapshot, search.nav2, await self._worker.result_of(search.job)
        finally:
            early.set()

    async def _confirmed_search(self, request: PathRequest, early: Stop) -> tuple[Snapshot, Search]:
        """Search on the last costmap while Nav2 is asked for its present one.

        If they differ, or the robot's pose turns out to be old, the search begins again.
        """
        costmap, deadline_s = self._costmap, self._deadline_s()
        last, asked = costmap.snapshot, costmap.ask()
        assert last is not None
        try:
            search = self._begin(request, last, early)
            wait([search.job], HEAD_START_S)
            now = await costmap.confirmed(asked, request.cancel, deadline_s)
        finally:
            asked.cancel()
        if now is not None and now.grid is last.grid and self._is_recent(search.pose_stamp_ns, now):
            return now, search
        early.set()
        if request.start is None and await self._had_to_wait_for_pose(now or last):
            now = await costmap.confirmed(costmap.ask(), request.cancel, deadline_s)
        now = now or await costmap.after(costmap.snapshot, request.cancel, deadline_s)
        if request.start is None:
            self._check_pose(self._nav2.robot_pose(now.frame)[1], now)
        return now, self._begin(request, now, request.cancel)

    async def _had_to_wait_for_pose(self, now: Snapshot) -> bool:
        def has_pose() -> bool:
            with suppress(NoPath):
                return self._is_recent(self._nav2.robot_pose(now.frame)[1], now)
            return False

        if has_pose():
            return False
        end_s = time.monotonic() + POSE_WAIT_S
        await self._costmap.waits.until(lambda: has_pose() or time.monotonic() > end_s)
        return True

    def _is_recent(self, stamp_ns: int | None, now: Snapshot) -> bool:
        try:
            self._check_pose(stamp_ns, now)
        except NoPath:
            return False
        return True

    def _deadline_s(self) -> float:
        return time.monotonic() + self._nav2.patience_s

    def _check_pose(self, stamp_ns: int | None, now: Snapshot) -> None:
        if stamp_ns is not None:
            self._nav2.check_is_recent(stamp_ns, now.stamp_ns, self._config["max_pose_age_s"])

    def _begin(self, request: PathRequest, snapshot: Snapshot, stop: Event) -> Search:
        frames, frame = self._nav2.frames, snapshot.frame
        nav2, settings = self._model(request.planner_id, snapshot)
        self._planner_id = request.planner_id
        goals = [
            nav2.goal_as_planned(in_frame(frames, each, frame, "goal")) for each in request.goals
        ]
        if request.start is None:
            start, stamp_ns = self._nav2.robot_pose(frame)
        else:
            start, stamp_ns = in_frame(frames, request.start, frame, "start"), None

        def search() -> Planned:
            get_planner = partial(self._planner, snapshot, nav2, settings)
            tolerance_m = settings.goal_tolerance_m
            planner, legs, time_ns = planned(get_planner, [start, *goals], tolerance_m, stop)
            return planner, [with_room(leg, planner.costmap) for leg in legs], time_ns

        return Search(nav2, stamp_ns, self._worker.submit(search))

    def _planner(self, snapshot: Snapshot, nav2: Nav2Parameters, settings: Settings) -> Planner:
        """Only for the worker's thread."""
        return self._planners.get(self._inflated.of(snapshot.grid, nav2, settings), settings)

    def _model(self, planner_id: str, snapshot: Snapshot) -> tuple[Nav2Parameters, Settings]:
        with failing_as("UNKNOWN"):
            self._config.check_usable()
        return self._models.get(
            self._nav2.log.current,
            planner_id,
            self._nav2.outline(),
            snapshot.grid.resolution,
            self._config["preset"],
            self._config.given_settings(),
            self._own_search,
        )
