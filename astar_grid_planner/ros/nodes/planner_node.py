"""`astar_planner`: plan whenever an input changes, publish the Path, then show the search."""

import uuid
from concurrent.futures import Future
from functools import partial

from geometry_msgs.msg import PointStamped, Polygon, PoseStamped
from nav_msgs.msg import Path as PathMessage
from std_msgs.msg import Header, String

from ...errors import InputError
from ...geometry.footprint import Footprint
from ...geometry.path import NO_PATH, Path
from ...geometry.poses import Floats
from ...grid.grid_map import GridMap
from ...maps.live.message_fields import frame_of
from ...motion.links.planner_link import Heartbeat
from ...planning.legs import path_to_send
from ...planning.methods import DIRECT
from ...planning.planner import Planner
from ...planning.replanning import Answer, Change, Request, answer, route_of
from ...spaces.built_in import PRESETS
from ...spaces.result import PlanResult, Status
from ...text import as_sentence, format_number
from ..conversions import messages
from ..conversions.messages import LATCHED
from ..rviz.search_display import DisplayState
from ..topics.clock import on_jump_back
from ..topics.refusals import refusing
from .answer_view import VIA_HINT, AnswerView
from .plan_services import PlanServices
from .planner_inputs import PlannerInputs, PoseUnknown
from .planners import NodePlanners
from .quick_node import QuickNode
from .worker import Worker

HEARTBEAT_S = 0.25


class PlannerNode(QuickNode):
    def __init__(self) -> None:
        super().__init__("astar_planner")
        self._query = self.create_publisher(PathMessage, "query", LATCHED)
        self._placed = self.create_publisher(PoseStamped, "start_pose", LATCHED)
        self._body = self.create_publisher(Polygon, "planned_body", LATCHED)
        self._played = self.create_publisher(Header, "search_played", LATCHED)
        self._inputs = inputs = PlannerInputs(self, self._on_change)
        self._replanner = inputs.replanner
        self._searches = Worker(self)
        self._planners = NodePlanners(self, self._replanner.drives_base)
        self._plan = self.create_publisher(PathMessage, "plan", LATCHED)
        self._base_plan = self._heartbeat = self._failure = None
        if self._replanner.drives_base:
            # A topic of its own, so that no Path from Nav2 or from a demo ever moves a base.
            self._base_plan = self.create_publisher(PathMessage, "base_plan", 10)
            self._heartbeat = self.create_publisher(Header, "planner_heartbeat", 1)
            self._failure = self.create_publisher(String, "plan_failure", 10)
        self._view = AnswerView(self, inputs.parameters["wait_for_viewer"])
        PlanServices(self, inputs, self._planners)
        for topic in ("clicked_point", "~/clicked_point"):
            self.create_subscription(PointStamped, topic, self._on_via, 10)
        self.create_timer(HEARTBEAT_S, self._beat)

        self._jump = on_jump_back(self, self._on_jump)
        self._lacked_pose: bool | None = None
        """Whether the pose was missing when the node last said what it waits for, if it waits."""
        self._run_name = uuid.uuid4().hex
        self._start_is_unannounced = inputs.ends["start"] is not None
        self._last_stamp_ns = 0
        # A goal from a parameter file counts as old, so that no start-up ever moves a base.
        self._goal_given_ns = 1 if self._heartbeat else self._new_stamp_ns()
        self._view.say(f"Waiting for a map on {inputs.maps.topic}.")

    def _new_stamp_ns(self) -> int:
        """A stamp that always rises, even on a paused clock, and so tells our messages apart."""
        now_ns = self.get_clock().now().nanoseconds
        clock_was_reset = now_ns < self._last_stamp_ns - 10**9
        self._last_stamp_ns = now_ns if clock_was_reset else max(now_ns, self._last_stamp_ns + 1)
        return self._last_stamp_ns

    def _beat(self) -> None:
        self._inputs.restart_if_saved()
        if self._heartbeat is not None:
            # The name changes with each start, so a driver notices even a quick restart.
            body = PRESETS[self._inputs.parameters["preset"]].body
            text = Heartbeat.text(self._run_name, isinstance(body, Footprint))
            self._heartbeat.publish(messages.header(text, self.get_clock().now().nanoseconds))
            if self._lacked_pose is not None and self._lacked_pose != self._inputs.lacks_pose():
                self._lacked_pose = None
                self._replanner.note(Change.MAP)
            self._plan_if_due()
        if self._inputs.maps.grid is None and (problem := self._inputs.map_problem):
            if (text := as_sentence(problem)) not in self._view.logged:
                self._view.say(text)
        elif self._inputs.maps.grid is None:
            waiting = f"Still waiting for a map on {self._inputs.maps.topic}."
            if self._replanner.drives_base and (others := self._inputs.maps.other_topics()):
                waiting += f" There is one on {others[0]}; check namespace and map_topic."
            self.get_logger().info(waiting, throttle_duration_sec=10.0, skip_first=True)

    def _on_jump(self) -> None:
        self._inputs.map.forget()
        if self._replanner.drives_base:
            # The old goal's time is now in the future, where a driver would take it for new.
            self._inputs.set_end("goal", None)
            self._on_change(Change.GOAL)

    def _on_change(self, change: Change) -> None:
        self._replanner.note(change)
        self._start_is_unannounced |= change is Change.START
        if change is Change.GOAL:
            self._goal_given_ns, self._lacked_pose = self._new_stamp_ns(), None
        if change.is_users:
            self._view.logged.clear()
            self._view.stop_explaining()
        self._plan_if_due()

    def _plan_if_due(self) -> None:
        grid, frame = self._inputs.maps.grid, self._inputs.maps.frame
        if grid is None:
            return
        try:
            request = self._replanner.next_request(self._read_request)
        except InputError as error:
            self._fail(grid, error)
            return
        if request is not None:
            job = partial(answer, request, self._planners)
            self._searches.start(job, partial(self._finish, request, frame))

    def _read_request(self) -> Request:
        self._announce_start()
        return self._inputs.request(self._view.display.expects_viewer)

    def _finish(self, request: Request, frame: str, done: Future[Answer]) -> None:
        try:
            error = done.exception()
            if not self._replanner.finish(request, was_answered=error is None):
                return
            if error is not None:
                self._fail(request.grid, error)
                return
            answered = done.result()
            if request.chooses_ends:
                self._adopt_ends(answered)
            if answered.result is not None:
                self._publish(request, frame, answered.planner, answered.result)
            elif answered.start is None or answered.goal is None:
                self._wait_for_ends(answered, frame)
            self._view.show_costs(answered.planner.costmap, frame, self._inputs.maps.grid)
        finally:
            self._plan_if_due()

    def _adopt_ends(self, answered: Answer) -> None:
        if self._inputs.ends["start"] is None:
            self._inputs.set_end("start", answered.start)
            self._start_is_unannounced = True
            self._announce_start()
        self._inputs.set_end("goal", answered.goal)

    def _announce_start(self) -> None:
        """Tell the follower to put the robot on a start that was given."""
        start = self._inputs.ends["start"]
        if self._start_is_unannounced and start is not None:
            self._start_is_unannounced = False
            self._placed.publish(
                messages.pose_message(start, self._inputs.maps.frame, self._new_stamp_ns())
            )

    def _what_is_needed(self, has_goal: bool) -> str:
        if self._inputs.lacks_pose():
            config, tf = self._inputs.parameters, self.resolve_topic_name("/tf")
            source = f"from {self._inputs.maps.frame} to {config['base_frame']} on {tf}"
            source = f"TF {source}" if config["pose_from"] == "tf" else "odom"
            return (
                f"Waiting for the robot's pose: there is no recent {source}. Start your "
                "localiser, and give it the robot's place with 2D Pose Estimate. If you have, "
                "check base_frame, namespace, tf_topic and use_sim_time."
            )
        missing = "a start (2D Pose Estimate)" if has_goal else "a goal (2D Goal Pose)"
        return f"Waiting for {missing}."

    def _wait_for_ends(self, answered: Answer, frame: str) -> None:
        planner, start, goal, _ = answered
        message, shown = self._what_is_needed(goal is not None), self._view.display.state
        self._lacked_pose = self._inputs.lacks_pose() if goal is None else None
        if self._replanner.route is not None and len(self._replanner.route):
            self._publish_path(frame)
        if shown is None or shown.message != message:
            self._view.say(message)
        self._view.show(DisplayState(planner.grid, frame, start, goal, message=message), planner)

    def _say_no_path(self, cause: str) -> str:
        """Tell the user, and a driver, whose client gets the bare cause. Gives the sentence."""
        if self._failure is not None:
            self._failure.publish(String(data=cause))
        self._view.say(message := f"No path: {cause}.")
        return message

    def _fail(self, grid: GridMap, error: BaseException) -> None:
        frame = self._inputs.maps.frame
        self._publish_path(frame)
        message = self._say_no_path(str(error))
        if self._inputs.lacks_pose():
            self._lacked_pose = True
            if isinstance(error, PoseUnknown):
                message = self._what_is_needed(has_goal=False)
        self._view.show(DisplayState(grid, frame, None, self._inputs.ends["goal"], message=message))

    def _publish_path(
        self, frame: str, path: Path = NO_PATH, route: Floats = NO_PATH.points
    ) -> Header:
        """Send a Path. Its poses carry the goal's time, so that a driver can spot an old goal."""
        head = messages.header(frame, self._new_stamp_ns())
        given = messages.header(frame, self._goal_given_ns)
        if self._base_plan is not None:
            # An empty Path has no poses, so its own stamp carries that time.
            self._base_plan.publish(messages.path_bytes(path, head if len(path) else given, given))
        self._plan.publish(messages.path_bytes(path, head, given))
        self._replanner.sent(route)
        return head

    def _publish(self, request: Request, frame: str, planner: Planner, result: PlanResult) -> None:
        # A search that only a new map caused is not played, or a SLAM map would stall the robot.
        is_played = self._replanner.user_is_waiting
        playback_s = self._inputs.parameters["playback_s"] if is_played else 0.0
        self._body.publish(messages.body_message(request.settings.body))
        path = path_to_send([result], request.grid.resolution)
        head = self._publish_path(frame, path, route_of(result))
        ends = Path.through([result.start[:2], result.query.goal[:2]], result.start, result.end)
        asked = messages.header(frame, self._goal_given_ns)
        self._query.publish(messages.path_bytes(ends, asked, asked))
        short = ""
        if result.short_by_m:
            away = format_number(result.short_by_m, "m")
            short = result.remark or f"It stops {away} short of the goal."
        message = (short or VIA_HINT) if result.cost is not None else ""
        if not result.found:
            message = self._say_no_path(result.message)
        elif request.direct:
            self._view.say("No search: the goal is the only waypoint.")
        else:
            length = format_number(result.length, "m")
            # Counting the pops of a faster search would hold up the next one.
            states = "poses" if request.settings.takes_headings else "cells"
            is_counted = result.took_documented_order and result.pops
            work = f" ({result.pops:,} {states} expanded)" if is_counted else ""
            self._view.say(f"Found {length}{work} under {result.model}. {short}".strip())
        method = DIRECT if request.direct else request.settings.algorithm
        state = DisplayState(
            request.grid, frame, result.start, result.goal, method, result, message
        )
        self._view.show(state, planner, playback_s, partial(self._played.publish, head))
        # An explanation would take what the laser has seen for a wall, and advise a smaller robot.
        if (failure := result.failure) is None:
            wants_why = self._inputs.parameters["explain"]
        else:
            wants_why = failure.status is not Status.SEARCH_FAILED and not failure.is_from_marks
        if wants_why:
            self._view.explain(via=None)
        self._planners.count(planner, result, self._inputs.maps.grid)

    def _on_via(self, message: PointStamped) -> None:
        frames, frame = self._inputs.locator.frames, self._inputs.maps.frame
        with refusing(self, "the point"):
            self._view.explain(frames.moved(message.point, frame_of(message), frame))
