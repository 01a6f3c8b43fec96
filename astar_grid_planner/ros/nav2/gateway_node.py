"""`astar_gateway`: take the behaviour tree's requests, and pass them to `astar_for_nav2`.

The tree waits only a moment for each to be accepted. Python that is searching or drawing cannot
promise that, so this process does nothing else. It also keeps the deadline if the planner hangs.
"""

import time
import uuid
from collections.abc import Awaitable
from concurrent.futures import CancelledError

from rclpy.task import Future
from std_srvs.srv import Empty

from ...nav2.serving.failures import NoPath
from ...nav2.serving.relay import Relay, Relayed
from ..conversions.parameters import Parameters, parameter
from ..nodes.plan_actions import FoundPath, PathRequest, PlanActions
from ..nodes.quick_node import QuickNode
from ..topics.waits import Waits
from .gateway_link import GatewayEnd

CHECK_S = 0.02
SPECS = {
    "deadline_s": parameter(5.0, "After this long, Nav2's own planner is asked", limits=(0.1, 600))
}


class GatewayNode(QuickNode):
    def __init__(self) -> None:
        super().__init__("astar_gateway")
        self._config = Parameters(self, SPECS)
        self._config.check_usable()
        self._waits, self._relay = Waits(self, CHECK_S), Relay()
        self._planner = GatewayEnd(self, self._on_reply)
        self._open: dict[str, tuple[Relayed, Future]] = {}
        self.create_service(Empty, "~/ping", lambda _, response: response)
        PlanActions(self, "~/", self._pass_on)

    def _pass_on(self, request: PathRequest) -> Awaitable[FoundPath]:
        relayed = self._relay.begin(request.action, time.monotonic(), self._config["deadline_s"])
        key = uuid.uuid4().hex
        self._open[key] = relayed, Future()
        self._send_if_ready(key, request)
        return self._reply_to(key, request)

    def _send_if_ready(self, key: str, request: PathRequest) -> bool:
        relayed = self._open[key][0]
        if not relayed.was_sent and self._planner.is_ready():
            self._planner.ask(key, request)
            relayed.was_sent = True
        return relayed.was_sent

    async def _reply_to(self, key: str, request: PathRequest) -> FoundPath:
        relayed, replied = self._open[key]

        def is_over() -> bool:
            return request.cancel.is_set() or self._relay.is_over(relayed, time.monotonic())

        await self._waits.until(lambda: is_over() or self._send_if_ready(key, request))
        reply = await self._waits.result_of(replied, is_over)
        del self._open[key]
        if isinstance(reply, FoundPath):
            return reply
        if isinstance(reply, NoPath):
            raise reply
        self._planner.cancel(key)
        if request.cancel.is_set():
            raise CancelledError
        failure = self._relay.give_up(relayed)
        self.get_logger().warning(f"No answer: {failure.cause}.", throttle_duration_sec=10.0)
        raise failure

    def _on_reply(self, key: str, reply: FoundPath | NoPath | None) -> None:
        if key in self._open:
            relayed, replied = self._open[key]
            self._relay.on_accepted(relayed)
            if reply is not None:
                replied.set_result(reply)
