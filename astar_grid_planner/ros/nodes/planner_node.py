"""`astar_planner`: plan whenever an input changes, publish the Path, then show the search."""

import uuid
from concurrent.futures import CancelledError, Future
from dataclasses import dataclass, field
from threading import Event
from typing import Any

import numpy as np
from geometry_msgs.msg import PointStamped, PoseStamped
from nav_msgs.msg import OccupancyGrid
from nav_msgs.msg import Path as PathMessage
from rclpy.node import Node
from rclpy.publisher import PublisherEventCallbacks
from std_msgs.msg import Header, String

from ...analysis.explain import Explanation, explain
from ...grid.cell_values import as_occupancy
from ...grid.errors import InputError, finite_pose
from ...grid.grid_map import Floats, GridMap, Pose
from ...grid.path import NO_PATH, Path
from ...grid.text import as_sentence, format_number
from ...planning.compilation import COMPILED, NOT_COMPILED
from ...planning.methods import DIRECT, find_route
from ...planning.planner import Planner
from ...planning.replanning import route_is_still_good
from ...planning.result import PlanResult
from ...planning.settings import Settings
from ...planning.suggested_ends import choose_ends
from ..conversions import messages
from ..conversions.messages import LATCHED
from ..rviz.search_display import DisplayState, SearchDisplay
from .plan_services import PlanServices
from .planner_inputs import PlannerInputs
from .worker import PlannerCache, Worker

HEARTBEAT_S = 0.25
VIA_HINT = "Use Publish Point on a place to ask why the route does not pass it."


@dataclass(eq=False)
class Query:
    grid: GridMap
    frame: str
    settings: Settings
    direct: bool
    start: Pose | None
    goal: Pose | None
    chooses_ends: bool
    keeps: Floats | None
    """A route to keep if it is still good."""
    cancel: Event = field(default_factory=Event)


class PlannerNode(Node):
    def __init__(self) -> None:
        super().__init__("astar_planner")
        if not COMPILED:
            self.get_logger().warning(as_sentence(NOT_COMPILED))
        self._query = self.create_publisher(PathMessage, "query", LATCHED)
        self._costs = self.create_publisher(OccupancyGrid, "costs", LATCHED)
        self._placed = self.create_publisher(PoseStamped, "start_pose", LATCHED)
        self._played = self.create_publisher(Header, "search_played", LATCHED)
        self._status = self.create_publisher(String, "planner_status", LATCHED)
        self._searches, self._explanations, self._planners = (
            Worker(self),
            Worker(self),
            PlannerCache(),
        )
        self._inputs = PlannerInputs(self, self._on_change)
        self._routes = [self.create_publisher(PathMessage, "plan", LATCHED)]
        self._heartbeat = None
        if self._inputs.parameters["drives_base"]:
            # A topic of its own, so that no Path from Nav2 or from a demo ever moves a base.
            self._routes.append(self.create_publisher(PathMessage, "base_plan", 10))
            self._heartbeat = self.create_publisher(Header, "planner_heartbeat", 1)
        self._display = SearchDisplay(self, self._inputs.parameters["wait_for_viewer"])
        self._requests = PlanServices(self, self._inputs, self._planners)
        for topic in ("clicked_point", "~/clicked_point"):
            self.create_subscription(PointStamped, topic, self._take_via, 10)
        self.create_timer(HEARTBEAT_S, self._beat)

        self._run_name = uuid.uuid4().hex
        self._running: Query | None = None
        self._is_out_of_date = False
        self._is_users_change = True
        """False while only the map has changed since the last Path."""
        self._has_chosen_ends = False
        self._start_is_unannounced = self._inputs.ends["start"] is not None
        self._route: Floats | None = None
        self._shown: Planner | None = None
        self._costs_of: Planner | None = None
        self._stop_explaining = Event()
        self._last_stamp_ns = 0
        # A goal from a parameter file counts as old, so that no start-up ever moves a base.
        self._goal_given_ns = 1 if self._heartbeat else self._new_stamp_ns()
        self._say(f"Waiting for a map on {self._inputs.maps.topic}.")

    def create_publisher(self, *arguments: Any, **options: Any) -> Any:
        # rclpy walks every event handler on every wake-up, which slows a client's round trip.
        quiet = PublisherEventCallbacks(use_default_callbacks=False)
        return super().create_publisher(*arguments, **{"event_callbacks": quiet} | options)

    def destroy_node(self) -> None:
        for worker in (self._searches, self._explanations, self._requests.worker):
            worker.close()
        super().destroy_node()

    def _new_stamp_ns(self) -> int:
        """Always rising, even on a paused clock, so that stamps tell our messages apart."""
        now_ns = self.get_clock().now().nanoseconds
        clock_was_reset = now_ns < self._last_stamp_ns - 10**9
        self._last_stamp_ns = now_ns if clock_was_reset else max(now_ns, self._last_stamp_ns + 1)
        return self._last_stamp_ns

    def _beat(self) -> None:
        if self._heartbeat is not None:
            # The name changes with each start, so a driver notices even a quick restart.
            self._heartbeat.publish(
                messages.header(self._run_name, self.get_clock().now().nanoseconds)
            )
            self._plan_if_free()
        if self._inputs.grid is None:
            waiting = f"Still waiting for a map on {self._inputs.maps.topic}."
            self.get_logger().info(waiting, throttle_duration_sec=10.0, skip_first=True)

    def _say(self, text: str) -> None:
        self.get_logger().info(text)
        self._status.publish(String(data=text))

    def _on_change(self, what: str) -> None:
        self._is_out_of_date = True
        self._start_is_unannounced |= what == "start"
        if what == "goal":
            self._goal_given_ns = self._new_stamp_ns()
        # A new map does not cancel a search, or maps that come fast would starve every answer.
        if what != "map":
            self._is_users_change = True
            self._stop_explaining.set()
            if self._running is not None:
                self._running.cancel.set()
        self._plan_if_free()

    def _plan_if_free(self) -> None:
        inputs = self._inputs
        if self._running is not None or not self._is_out_of_date or inputs.grid is None:
            return
        self._is_out_of_date = False
        self._announce_start()
        try:
            if inputs.goal_refusal:
                raise InputError(inputs.goal_refusal)
            settings, goal = inputs.settings(), inputs.ends["goal"]
            drives = inputs.parameters["drives_base"]
            start = None if drives and goal is None else inputs.start_now()
        except InputError as error:
            if self._is_users_change:
                self._fail(inputs.grid, str(error))
            else:  # the base has stopped for want of a pose; look at the new map once it is back
                self._is_out_of_date = True
            return
        chooses = inputs.parameters["choose_ends"] and not self._has_chosen_ends and not drives
        keeps = self._route if drives and not self._is_users_change else None
        self._running = query = Query(
            inputs.grid, inputs.maps.frame, settings, inputs.is_direct, start, goal, chooses, keeps
        )
        self._searches.start(lambda: self._answer(query), lambda done: self._finish(query, done))

    def _answer(self, query: Query) -> tuple[Planner, PlanResult | None]:
        """On the search thread. There is no result if an end is missing or the route is kept."""
        planner = self._planners.get(query.grid, query.settings)
        if query.chooses_ends:
            query.start, query.goal = choose_ends(planner, query.start, query.goal)
        if query.start is None or query.goal is None:
            return planner, None
        if query.keeps is not None and route_is_still_good(planner, query.keeps, query.start):
            return planner, None
        ends = query.start, query.goal
        return planner, find_route(
            planner, *ends, direct=query.direct, record=True, cancel=query.cancel
        )

    def _finish(self, query: Query, done: Future[tuple[Planner, PlanResult | None]]) -> None:
        self._running = None
        if not query.cancel.is_set():
            try:
                planner, result = done.result()
            except (InputError, MemoryError) as error:
                self._fail(query.grid, str(error) or "there is not enough memory for this map")
            else:
                self._adopt_chosen_ends(query)
                if result is not None:
                    self._publish(query, planner, result)
                elif query.start is None or query.goal is None:
                    self._wait_for_ends(query, planner)
                self._publish_costs(planner, query.frame)
        self._plan_if_free()

    def _adopt_chosen_ends(self, query: Query) -> None:
        if query.chooses_ends:
            self._has_chosen_ends = True
            if self._inputs.ends["start"] is None:
                self._inputs.set_end("start", query.start)
                self._start_is_unannounced = True
                self._announce_start()
            self._inputs.set_end("goal", query.goal)

    def _announce_start(self) -> None:
        """Tell the follower to put the robot on a start that was given."""
        start = self._inputs.ends["start"]
        if self._start_is_unannounced and start is not None:
            self._start_is_unannounced = False
            self._placed.publish(
                messages.pose_message(start, self._inputs.maps.frame, self._new_stamp_ns())
            )

    def _wait_for_ends(self, query: Query, planner: Planner) -> None:
        needed = "a goal (2D Goal Pose)" if query.goal is None else "a start (2D Pose Estimate)"
        message = f"Waiting for {needed}."
        if self._route is not None and len(self._route):
            self._publish_path(query.frame, NO_PATH)
        if self._display.show is None or self._display.show.message != message:
            self._say(message)
        show = DisplayState(query.grid, query.frame, query.start, query.goal, message=message)
        show.has_costs = planner.costmap.has_graded_costs
        self._display.play(show)

    def _fail(self, grid: GridMap, cause: str) -> None:
        frame, message = self._inputs.maps.frame, f"No route: {cause}."
        self._publish_path(frame, NO_PATH)
        self._say(message)
        self._display.play(
            DisplayState(grid, frame, None, self._inputs.ends["goal"], message=message)
        )

    def _publish_path(self, frame: str, route: Path) -> Header:
        """The poses carry the time at which the goal was given, so a driver can spot an old one."""
        head = messages.header(frame, self._new_stamp_ns())
        pose_head = messages.header(frame, self._goal_given_ns)
        path = messages.path_message(route, head, pose_head)
        for publisher in self._routes:
            publisher.publish(path)
        self._route, self._is_users_change, self._shown = route.points, False, None
        self._stop_explaining.set()
        return head

    def _publish(self, query: Query, planner: Planner, result: PlanResult) -> None:
        # A search that only a new map caused is not played, or a SLAM map would stall the robot.
        playback_s = self._inputs.parameters["playback_s"] if self._is_users_change else 0.0
        head = self._publish_path(query.frame, messages.route_poses(result, query.grid.resolution))
        ends = np.array([result.start[:2], result.goal[:2]])
        given = messages.header(query.frame, self._goal_given_ns)
        self._query.publish(messages.path_message(Path.through(ends), given))
        message = VIA_HINT if result.cost is not None else ""
        if not result.found:
            self._say(message := f"No route: {result.message}.")
        elif query.direct:
            self._say("No search: the goal is the only waypoint.")
        else:
            length = format_number(result.length, "m")
            self._say(f"Found {length} in {result.pops:,} pops under {result.model}.")
        method = DIRECT if query.direct else query.settings.algorithm
        show = DisplayState(
            query.grid, query.frame, result.start, result.goal, method, result, message
        )
        show.has_costs = planner.costmap.has_graded_costs
        self._display.play(show, playback_s, lambda: self._played.publish(head))
        self._shown = planner
        if not result.found or self._inputs.parameters["explain"]:
            self._explain(via=None)

    def _publish_costs(self, planner: Planner, frame: str) -> None:
        if planner is not self._costs_of:
            costmap, grid = planner.costmap, planner.grid
            self._costs_of, shown = planner, as_occupancy(costmap.costs)
            shown[costmap.walls.mask | (shown < 0)] = 0  # the map's own display shows these
            if not shown.any():
                grid, shown = GridMap([[0]], grid.resolution, grid.origin), shown[:1, :1]
            self._costs.publish(messages.grid_message(grid, frame, shown))

    def _take_via(self, message: PointStamped) -> None:
        try:
            place = finite_pose((message.point.x, message.point.y), "the point's")
            self._explain(
                self._inputs.locator.frames.moved(
                    place, messages.frame_of(message), self._inputs.maps.frame
                )
            )
        except InputError as error:
            self.get_logger().error(f"Refused the point: {error}")

    def _explain(self, via: Pose | None) -> None:
        show, planner = self._display.show, self._shown
        if show is None or show.result is None or planner is None:
            return
        if show.result.found and show.method == DIRECT:
            return
        self._stop_explaining.set()
        result, cancel = show.result, Event()
        self._stop_explaining = cancel

        def work() -> Explanation:
            if cancel.is_set():
                raise CancelledError
            return explain(planner, result, via, cancel)

        def present(done: Future[Explanation]) -> None:
            if cancel.is_set():
                return
            try:
                show.explanation = done.result()
            except (InputError, MemoryError) as error:
                self.get_logger().warning(f"Cannot explain this answer: {error!r}")
                return
            sections = show.explanation.sections.items()
            self._say(" ".join(" ".join([question, *answer]) for question, answer in sections))
            self._display.redraw()

        self._explanations.start(work, present)
