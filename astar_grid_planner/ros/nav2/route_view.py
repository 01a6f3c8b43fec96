"""What `astar_for_nav2` shows: costmap and robot, each search, and why a path failed or moved."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial

from geometry_msgs.msg import PointStamped
from nav_msgs.msg import OccupancyGrid
from rclpy.node import Node

from ...explain.side_change import SideChange
from ...geometry.footprint import Footprint
from ...maps.live.message_fields import frame_of
from ...maps.nav2.parameters import Nav2Parameters
from ...nav2.serving.route_log import RouteLog, describe_answer, needs_explaining
from ...nav2.serving.settled_costmap import Snapshot
from ...planning.planner import Planner
from ...spaces.result import PlanResult
from ..conversions.messages import LATCHED, walls_message
from ..nodes.answer_view import VIA_HINT, AnswerView
from ..nodes.worker import Worker, describe_error
from ..rviz.layout import Layout
from ..rviz.navigation_display import RobotDisplay
from ..rviz.search_display import DisplayState
from ..topics.clock import steady_timer
from ..topics.frames import Frames
from ..topics.map_input import MapInput
from ..topics.refusals import refusing

NO_POSE = "Nav2 has no costmap yet. If it waits for the robot's pose, use 2D Pose Estimate."
READY = "Nav2's costmap has arrived. Send Nav2 a goal (2D Goal Pose)."
PAUSE_S, LATEST_S = 0.05, 1.0
"""Drawing waits for a pause after an answer, or it would take the processor while the gateway and
Nav2 still handle the path. If requests come with no pause, only the newest is drawn, this late."""


class RouteView:
    def __init__(self, node: Node, frames: Frames) -> None:
        self._node, self._frames = node, frames
        self._walls = node.create_publisher(OccupancyGrid, "~/walls", LATCHED)
        self._view, self._sides, self._log = AnswerView(node, False), Worker(node), RouteLog()
        self._robot = RobotDisplay(node)
        node.create_subscription(PointStamped, "~/clicked_point", self._on_via, 10)
        self._snapshot: Snapshot | None = None
        self._maps = MapInput(node, self._show_map)
        frames.on_restart.append(self._log.forget)
        self._due: dict[str, Callable[[], None]] = {}
        self._due_since_s = 0.0
        self._pause = steady_timer(node, PAUSE_S, self._draw)

    def stop_explaining(self) -> None:
        self._view.stop_explaining()

    def show_costmap(self, snapshot: Snapshot) -> None:
        is_first, self._snapshot = self._snapshot is None, snapshot
        self._later("walls", partial(self._show_walls, snapshot))
        if is_first:
            self._show_text(READY)

    def show_robot(self, outline: Footprint, base_frame: str) -> None:
        if self._snapshot is not None:
            self._robot.show(outline, base_frame, Layout.of(self._snapshot.grid))

    def show_refusal(self, cause: str) -> None:
        self._show_text(f"No path: {cause}.")

    def show_answer(
        self, planner: Planner, legs: list[PlanResult], frame: str, nav2: Nav2Parameters
    ) -> None:
        if not legs[-1].found:  # a newer answer must not hide this one from the log
            self._view.say(describe_answer(legs[-1]))
        self._later("answer", partial(self._show, planner, legs, frame, nav2))

    def _later(self, part: str, draw: Callable[[], None]) -> None:
        """It takes the place of what was still to be drawn of that part."""
        if not self._due:
            self._due_since_s = time.monotonic()
        self._due[part] = draw
        if time.monotonic() - self._due_since_s < LATEST_S:
            self._pause.reset()
        else:
            self._node.executor.create_task(self._draw)

    def _draw(self) -> None:
        self._pause.cancel()
        due, self._due = self._due, {}
        for draw in due.values():
            try:
                draw()
            except Exception as error:  # a picture must never cost Nav2 its planner
                self._node.get_logger().error(f"Could not draw: {describe_error(error)}")

    def _show_walls(self, snapshot: Snapshot) -> None:
        self._walls.publish(walls_message(snapshot.grid, snapshot.frame))
        self._view.display.stand_beside(snapshot.grid)

    def _show_map(self) -> None:
        """Nav2 has no costmap until its robot has a pose, and the user needs a map to give one."""
        if self._snapshot is None and (grid := self._maps.grid) is not None:
            self._walls.publish(walls_message(grid, self._maps.frame))
            self._view.show(DisplayState(grid, self._maps.frame, None, None, message=NO_POSE))

    def _show_text(self, text: str) -> None:
        self._view.say(text)
        if (snapshot := self._snapshot) is not None:
            state = DisplayState(snapshot.grid, snapshot.frame, None, None, message=text)
            self._later("answer", partial(self._view.show, state))

    def _show(
        self, planner: Planner, legs: list[PlanResult], frame: str, nav2: Nav2Parameters
    ) -> None:
        last, answer = legs[-1], describe_answer(legs[-1])
        compare_sides = self._log.on_answer(planner, legs, nav2.names(planner.settings.options))
        if last.found:
            self._view.say(answer)
        message = (self._log.notice or VIA_HINT) if last.found else answer
        state = DisplayState(
            planner.grid, frame, legs[0].start, last.goal, planner.settings.algorithm, last, message
        )
        state.earlier_legs, state.sent = [leg.path for leg in legs[:-1]], last
        self._view.show(state, planner)
        self._view.show_costs(planner.costmap, frame)
        if needs_explaining(last):
            self._view.explain(via=None)
        if compare_sides is not None:
            self._sides.start(compare_sides, self._note_side_change)

    def _note_side_change(self, done: Future[SideChange | None]) -> None:
        if (change := done.result()) is not None:
            self._view.say(self._log.on_side_change(change))

    def _on_via(self, message: PointStamped) -> None:
        with refusing(self._node, "the point"):
            if self._snapshot is not None:
                via = self._frames.moved(message.point, frame_of(message), self._snapshot.frame)
                self._view.explain(via)
