"""Let a node's coroutines wait for a condition, while the node keeps spinning."""

from collections.abc import Callable
from typing import Any

from rclpy.node import Node
from rclpy.task import Future

from .clock import steady_timer


class Waits:
    """Checks each condition every `poll_s`, and on `wake`. With none, its timer rests."""

    def __init__(self, node: Node, poll_s: float) -> None:
        self._waiting: dict[Future, Callable[[], Any]] = {}
        self._timer = steady_timer(node, poll_s, self.wake)

    async def until(self, is_over: Callable[[], Any]) -> None:
        if not is_over():
            await self.result_of(Future(), is_over)

    async def result_of(self, future: Future, is_over: Callable[[], Any]) -> Any:
        """The future's result, or None if the wait is over first."""
        self._waiting[future] = is_over
        if self._timer.is_canceled():
            self._timer.reset()
        self.wake()
        try:
            return await future
        finally:
            del self._waiting[future]
            if not self._waiting:
                self._timer.cancel()

    def wake(self) -> None:
        for future, is_over in list(self._waiting.items()):
            if not future.done() and is_over():
                future.set_result(None)
        if not self._waiting:
            self._timer.cancel()
