"""`astar_gateway`: take the behaviour tree's requests, and pass them to `astar_for_nav2`.

The tree waits only 20 ms for each to be accepted. Python that is searching or drawing cannot
promise that, so this process does nothing else. It also keeps the deadline if the planner hangs.
"""

import time
from collections.abc import Callable
from typing import Any

from action_msgs.msg import GoalStatus
from rclpy.action import ActionClient
from rclpy.node import Node
from rclpy.task import Future

from ..conversions.parameters import Parameters, parameter
from ..nodes.plan_actions import failed, planning_actions, serve
from ..topics.waits import Waits

PLANNER = "astar_for_nav2"
CHECK_S = 0.02
SPECS = {
    "deadline_s": parameter(
        5.0, "A request that takes longer fails with TIMEOUT", limits=(0.1, 600)
    )
}


class GatewayNode(Node):
    def __init__(self) -> None:
        super().__init__("astar_gateway")
        self._config = Parameters(self, SPECS)
        self._config.check_usable()
        self._waits = Waits(self, CHECK_S)
        self._planners: dict[Any, ActionClient] = {}
        self._newest: dict[Any, Any] = {}
        """The last request for each action."""
        for name, action in planning_actions().items():
            self._planners[action] = ActionClient(self, action, f"{PLANNER}/{name}")
            serve(self, action, f"~/{name}", self._relay, lambda _: None)

    async def _relay(self, action: Any, goal: Any) -> tuple[bool, Any]:
        client, limit_s, sent = self._planners[action], self._config["deadline_s"], None
        deadline_s = time.monotonic() + limit_s
        if not goal.is_cancel_requested:
            self._newest[action] = goal

        def is_unwanted() -> bool:
            return bool(goal.is_cancel_requested) or self._newest[action] is not goal

        def is_over() -> bool:
            return is_unwanted() or time.monotonic() > deadline_s

        await self._waits.until(lambda: is_over() or client.server_is_ready())
        if not is_over():
            sent = client.send_goal_async(goal.request)
            if await self._is_done(sent, is_over):
                ended = sent.result().get_result_async()
                if await self._is_done(ended, is_over):
                    answer = ended.result()
                    return answer.status == GoalStatus.STATUS_SUCCEEDED, answer.result
            sent.add_done_callback(lambda sent: sent.result().cancel_goal_async())
        if is_unwanted():  # a cancelled request gets no message
            return False, failed(action, "UNKNOWN", "a newer request took its place")
        cause = (
            "is not running" if sent is None else f"gave no answer within deadline_s, {limit_s:g} s"
        )
        self.get_logger().warning(f"No path: {PLANNER} {cause}.")
        return False, failed(action, "TIMEOUT", f"{PLANNER} {cause}")

    async def _is_done(self, future: Future, is_over: Callable[[], bool]) -> bool:
        future.add_done_callback(lambda _: self._waits.wake())
        await self._waits.until(lambda: future.done() or is_over())
        return bool(future.done())
