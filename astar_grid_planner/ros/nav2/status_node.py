"""`nav2_status`: say when Nav2 has aborted a goal, and when it uses its own planner.

It is a process of its own, so that it can say so when our other nodes are dead.
"""

from functools import partial
from typing import Any

from action_msgs.msg import GoalStatusArray
from nav2_msgs.action import FollowPath, NavigateThroughPoses, NavigateToPose
from nav2_msgs.msg import BehaviorTreeLog
from nav_msgs.msg import Path as PathMessage
from rclpy.node import Node
from rclpy.serialization import deserialize_message
from rclpy.task import Future
from std_msgs.msg import String

from ...geometry.polyline import no_points
from ...maps.live.message_fields import read_path
from ...nav2.serving.navigation_status import GoalState, NavigationStatus
from ..conversions.messages import LATCHED
from ..nodes.plan_actions import planning_actions
from ..rviz.layout import Layout
from ..rviz.navigation_display import StatusDisplay
from ..topics.map_input import MapInput
from ..topics.refusals import refusing

NAVIGATORS = {"navigate_to_pose": NavigateToPose, "navigate_through_poses": NavigateThroughPoses}


def error_names() -> dict[int, str]:
    results = [action.Result for action in (FollowPath, *planning_actions().values())]
    named = ((each, name) for each in results for name in dir(type(each)) if name.isupper())
    codes = {getattr(each, name): name for each, name in named if not name.startswith("_")}
    return {code: name for code, name in codes.items() if code}


class StatusNode(Node):
    def __init__(self) -> None:
        super().__init__("nav2_status")
        self._status, self._display = NavigationStatus(error_names()), StatusDisplay(self)
        self._text = self.create_publisher(String, "~/text", LATCHED)
        self._maps = MapInput(self, self._draw)
        self._plan = b""
        """Read only while it is the plan of Nav2's own planner."""
        self.create_subscription(PathMessage, "plan", self._on_plan, 1, raw=True)
        self.create_subscription(BehaviorTreeLog, "behavior_tree_log", self._on_tree_log, 50)
        for name, action in NAVIGATORS.items():
            # An ActionClient would also have to read 100 feedbacks a second.
            results = self.create_client(action.Impl.GetResultService, f"{name}/_action/get_result")
            on_goals = partial(self._on_goals, results)
            self.create_subscription(GoalStatusArray, f"{name}/_action/status", on_goals, LATCHED)

    def _on_plan(self, data: bytes) -> None:
        self._plan = data
        if self._status.has_fallen_back:
            self._draw()

    def _on_tree_log(self, message: BehaviorTreeLog) -> None:
        before = self._status.goal_sentence
        if self._status.on_tree_log(message):
            if self._status.has_fallen_back:
                self._display.clear_search()
            self._say(self._status.planner_sentence)
        elif self._status.goal_sentence != before:
            self._draw()

    def _on_goals(self, results: Any, message: GoalStatusArray) -> None:
        if self._status.on_goals(message):
            self._draw()
            if self._status.state is GoalState.ABORTED:
                request, goal_id = results.srv_type.Request(), self._status.goal_id
                request.goal_id.uuid = list(goal_id)
                results.call_async(request).add_done_callback(partial(self._on_result, goal_id))

    def _on_result(self, goal_id: bytes, done: Future) -> None:
        if self._status.on_result(goal_id, getattr(done.result().result, "error_code", 0)):
            self._say(self._status.goal_sentence)

    def _say(self, text: str) -> None:
        self.get_logger().warning(text)
        self._text.publish(String(data=text))
        self._draw()

    def _draw(self) -> None:
        if (grid := self._maps.grid) is not None:
            plan = no_points()
            if self._status.has_fallen_back and self._plan:
                with refusing(self, "Nav2's plan"):
                    plan = read_path(deserialize_message(self._plan, PathMessage))
            self._display.show(self._status, plan, self._maps.frame, Layout.of(grid))
