"""What `astar_for_nav2` shows: the costmap, each search, and why a path failed or moved."""

import math
from concurrent.futures import Future
from functools import partial

from geometry_msgs.msg import PointStamped
from nav_msgs.msg import OccupancyGrid
from rclpy.node import Node

from ...explain.side_change import Route, SideChange, find_side_change
from ...geometry.poses import Pose
from ...maps.live.message_fields import frame_of
from ...planning.planner import Planner
from ...spaces.result import PlanResult, Status
from ...text import describe_place
from ..conversions.messages import LATCHED, walls_message
from ..nodes.answer_view import VIA_HINT, AnswerView
from ..nodes.worker import Worker
from ..rviz.search_display import DisplayState
from ..topics.frames import Frames
from ..topics.refusals import refusing
from .fresh_costmap import Snapshot

READY = "Nav2's costmap has arrived. Send Nav2 a goal (2D Goal Pose)."
SAME_GOAL_M = 1.0


class RouteView:
    def __init__(self, node: Node, frames: Frames) -> None:
        self._node, self._frames = node, frames
        self._walls = node.create_publisher(OccupancyGrid, "~/walls", LATCHED)
        self._view, self._sides = AnswerView(node, False), Worker(node)
        node.create_subscription(PointStamped, "~/clicked_point", self._on_via, 10)
        self._snapshot: Snapshot | None = None
        self._earlier: Route | None = None
        self._goal: Pose | None = None
        self._notice = ""
        """The last change of sides on the way to this goal."""
        frames.on_restart.append(self._forget_route)

    def _forget_route(self) -> None:
        self._earlier = self._goal = None

    def stop_explaining(self) -> None:
        self._view.stop_explaining()

    def show_costmap(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._walls.publish(walls_message(snapshot.grid, snapshot.frame))
        self._view.display.stand_beside(snapshot.grid)
        if self._view.display.state is None:
            self._show_text(READY)

    def show_refusal(self, cause: str) -> None:
        self._show_text(f"No path: {cause}.")

    def show_later(
        self, planner: Planner, legs: list[PlanResult], frame: str, names: dict[str, str]
    ) -> None:
        """A trip through the worker lets the answer to Nav2 go out before the drawing begins."""
        self._sides.start(lambda: None, lambda _: self._show(planner, legs, frame, names))

    def _show_text(self, text: str) -> None:
        self._view.say(text)
        if (snapshot := self._snapshot) is not None:
            self._view.show(DisplayState(snapshot.grid, snapshot.frame, None, None, message=text))

    def _show(
        self, planner: Planner, legs: list[PlanResult], frame: str, names: dict[str, str]
    ) -> None:
        last, settings = legs[-1], planner.settings
        if self._goal is None or math.dist(self._goal[:2], last.goal[:2]) > SAME_GOAL_M:
            self._goal, self._notice = last.goal, ""
        message = (self._notice or VIA_HINT) if last.found else f"No path: {last.message}."
        found = f"Found a path to {describe_place(last.goal)} under {settings.brief}."
        self._view.say(found if last.found else message)
        state = DisplayState(
            planner.grid, frame, legs[0].start, last.goal, settings.algorithm, last, message
        )
        state.earlier_legs = [leg.path for leg in legs[:-1]]
        self._view.show(state, planner)
        self._view.show_costs(planner.costmap, frame)
        if not last.found and last.status is not Status.SEARCH_FAILED:
            self._view.explain(via=None)
        if (first := legs[0]).found:
            earlier, self._earlier = self._earlier, Route(planner, first.path)
            if earlier is not None:
                ends = first.start, first.goal
                job = partial(find_side_change, earlier, self._earlier, ends, names)
                self._sides.start(job, self._note_side_change)

    def _note_side_change(self, done: Future[SideChange | None]) -> None:
        if (change := done.result()) is not None:
            self._notice = " ".join(change.sentences)
            self._view.say(self._notice)

    def _on_via(self, message: PointStamped) -> None:
        with refusing(self._node, "the point"):
            if self._snapshot is not None:
                via = self._frames.moved(message.point, frame_of(message), self._snapshot.frame)
                self._view.explain(via)
