"""`astar_gateway`: take the behaviour tree's requests, and pass them to `astar_for_nav2`.

The tree waits only a moment for each to be accepted. Python that is searching or drawing cannot
promise that, so this process does nothing else. It also keeps the deadline if the planner hangs.
"""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from action_msgs.msg import GoalStatus
from rclpy.action import ActionClient
from rclpy.node import Node
from rclpy.task import Future
from std_srvs.srv import Empty

from ...nav2.serving.relay import PLANNER, Relay
from ..conversions.parameters import Parameters, parameter
from ..nodes.plan_actions import failed, planning_actions, serve
from ..topics.waits import Waits

CHECK_S = 0.02
SPECS = {
    "deadline_s": parameter(5.0, "After this long, Nav2's own planner is asked", limits=(0.1, 600))
}


class GatewayNode(Node):
    def __init__(self) -> None:
        super().__init__("astar_gateway")
        self._config = Parameters(self, SPECS)
        self._config.check_usable()
        self._waits, self._relay = Waits(self, CHECK_S), Relay()
        self.create_service(Empty, "~/ping", lambda _, response: response)
        for name, action in planning_actions().items():
            planner = ActionClient(self, action, f"{PLANNER}/{name}")
            serve(self, action, f"~/{name}", partial(self._pass_on, name, planner), lambda _: None)

    async def _pass_on(
        self, name: str, planner: ActionClient, action: Any, goal: Any
    ) -> tuple[bool, Any]:
        if goal.is_cancel_requested:
            return False, None
        request = self._relay.begin(name, time.monotonic(), self._config["deadline_s"])

        def is_over() -> bool:
            return bool(goal.is_cancel_requested) or self._relay.is_over(request, time.monotonic())

        await self._waits.until(lambda: is_over() or planner.server_is_ready())
        if not is_over():
            sent, request.was_sent = planner.send_goal_async(goal.request), True
            sent.add_done_callback(lambda _: self._relay.on_accepted(request))
            if await self._is_done(sent, is_over):
                ended = sent.result().get_result_async()
                if await self._is_done(ended, is_over):
                    answer = ended.result()
                    return answer.status == GoalStatus.STATUS_SUCCEEDED, answer.result
            sent.add_done_callback(lambda sent: sent.result().cancel_goal_async())
        if goal.is_cancel_requested:
            return False, None
        failure = self._relay.give_up(request)
        self.get_logger().warning(f"No answer: {failure.cause}.", throttle_duration_sec=10.0)
        return False, failed(action, failure.code, failure.cause)

    async def _is_done(self, future: Future, is_over: Callable[[], bool]) -> bool:
        future.add_done_callback(lambda _: self._waits.wake())
        await self._waits.until(lambda: future.done() or is_over())
        return bool(future.done())
