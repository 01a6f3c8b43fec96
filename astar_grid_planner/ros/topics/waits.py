"""Let a node's coroutines wait for a condition, while the node keeps spinning."""

from collections.abc import Callable
from typing import Any

from rclpy.node import Node
from rclpy.task import Future

from .clock import steady_timer


class Waits:
    """Checks each condition every `poll_s`, and on `wake`. With none, its timer rests."""

    def __init__(self, node: Node, poll_s: float) -> None:
        self._waiting: list[tuple[Callable[[], Any], Future]] = []
        self._timer = steady_timer(node, poll_s, self.wake)

    async def until(self, is_over: Callable[[], Any]) -> None:
        self._waiting.append((is_over, woken := Future()))
        if self._timer.is_canceled():
            self._timer.reset()
        self.wake()
        await woken

    def wake(self) -> None:
        for is_over, woken in self._waiting:
            if is_over():
                woken.set_result(None)
        self._waiting = [each for each in self._waiting if not each[1].done()]
        if not self._waiting:
            self._timer.cancel()
