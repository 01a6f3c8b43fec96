"""`astar_gateway`: take the behaviour tree's requests, and pass them to `astar_for_nav2`.

The tree waits only 20 ms for each to be accepted. Python that is searching or drawing cannot
promise that, so this process does nothing else. It also keeps the deadline if the planner hangs.
"""

import time
from dataclasses import dataclass, field
from typing import Any

from action_msgs.msg import GoalStatus
from rclpy.action import ActionClient
from rclpy.node import Node
from rclpy.task import Future

from ...options import Option
from ..conversions.parameters import Parameters, Spec
from ..nodes.plan_actions import failed, planning_actions, serve
from ..topics.clock import steady_timer

PLANNER = "astar_for_nav2"
CHECK_S = 0.05
SPECS = {
    "deadline_s": Spec(
        5.0, Option("A request that takes longer fails with TIMEOUT", limits=(0.1, 600))
    )
}


@dataclass(eq=False)
class Relay:
    """One request on its way. `ended` gets whether it succeeded, and its result."""

    action: Any
    client: ActionClient
    goal: Any
    deadline_s: float
    ended: Future = field(default_factory=Future)
    sent: Future | None = None

    def send_if_possible(self) -> None:
        if self.sent is None and self.client.server_is_ready():
            self.sent = self.client.send_goal_async(self.goal.request)
            self.sent.add_done_callback(self._follow)

    def give_up(self, code: str, message: str) -> None:
        if not self.ended.done():
            self.ended.set_result((False, failed(self.action, code, message)))
            if self.sent is not None:
                self.sent.add_done_callback(lambda sent: sent.result().cancel_goal_async())

    def _follow(self, sent: Future) -> None:
        sent.result().get_result_async().add_done_callback(self._finish)

    def _finish(self, done: Future) -> None:
        if not self.ended.done():
            answer = done.result()
            self.ended.set_result((answer.status == GoalStatus.STATUS_SUCCEEDED, answer.result))


class GatewayNode(Node):
    def __init__(self) -> None:
        super().__init__("astar_gateway")
        self._config = Parameters(self, SPECS)
        self._config.check_usable()
        self._relays: dict[bytes, Relay] = {}
        steady_timer(self, CHECK_S, self._check)
        self._clients = {}
        for name, action in planning_actions().items():
            self._clients[action] = ActionClient(self, action, f"{PLANNER}/{name}")
            serve(self, action, f"~/{name}", self._relay, self._cancel)

    async def _relay(self, action: Any, goal: Any) -> Any:
        if goal.is_cancel_requested:
            return False, action.Result()
        for older in self._relays.values():
            if older.action is action:
                older.give_up("UNKNOWN", "a newer request took its place")
        key, deadline_s = bytes(goal.goal_id.uuid), time.monotonic() + self._config["deadline_s"]
        relay = self._relays[key] = Relay(action, self._clients[action], goal, deadline_s)
        relay.send_if_possible()
        await relay.ended
        del self._relays[key]
        return relay.ended.result()

    def _cancel(self, key: bytes) -> None:
        if relay := self._relays.get(key):
            relay.give_up("UNKNOWN", "it was cancelled")

    def _check(self) -> None:
        for relay in self._relays.values():
            if relay.ended.done():
                continue
            if time.monotonic() < relay.deadline_s:
                relay.send_if_possible()
                continue
            late = f"gave no answer within deadline_s, {self._config['deadline_s']:g} s"
            message = f"{PLANNER} {'is not running' if relay.sent is None else late}"
            self.get_logger().warning(f"No path: {message}.")
            relay.give_up("TIMEOUT", message)
