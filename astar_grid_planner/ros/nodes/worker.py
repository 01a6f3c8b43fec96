"""Run slow work off the executor's thread, and bring the results back to it."""

import queue
import threading
from collections.abc import Callable
from concurrent import futures
from typing import Any, TypeVar

from rclpy.node import Node
from rclpy.task import Future

from ...grid.grid_map import GridMap
from ...planning.planner import Planner
from ...planning.settings import Settings

Result = TypeVar("Result")
QUICK_S = 0.005
"""Waiting this long for an answer is cheaper than a round through the executor."""


class Worker:
    """One thread that does jobs in order. It never keeps the process from ending."""

    def __init__(self, node: Node) -> None:
        self._jobs: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._finished: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._wake = node.create_guard_condition(self._deliver)
        self._closing = threading.Lock()
        threading.Thread(target=self._work, daemon=True).start()

    def start(
        self, job: Callable[[], Result], then: Callable[[futures.Future[Result]], None]
    ) -> None:
        """`then` gets the finished job, on the executor's thread."""
        self._when_done(self._submit(job), then)

    async def result_of(self, job: Callable[[], Result]) -> Result:
        outcome = self._submit(job)
        if not futures.wait([outcome], QUICK_S).done:
            resumed = Future()
            self._when_done(outcome, resumed.set_result)
            await resumed
        return outcome.result()

    def close(self) -> None:
        """From now on, a job that ends must not touch the node."""
        self._closing.acquire()

    def _submit(self, job: Callable[[], Result]) -> futures.Future[Result]:
        outcome: futures.Future[Result] = futures.Future()
        self._jobs.put((job, outcome))
        return outcome

    def _when_done(self, outcome: futures.Future[Any], then: Callable[[Any], None]) -> None:
        def hand_over(done: futures.Future[Any]) -> None:
            self._finished.put(lambda: then(done))
            with self._closing:
                self._wake.trigger()

        outcome.add_done_callback(hand_over)

    def _work(self) -> None:
        while True:
            self._do(*self._jobs.get())

    def _do(self, job: Callable[[], Any], outcome: futures.Future[Any]) -> None:
        try:
            outcome.set_result(job())
        except Exception as error:  # raised again for whoever asks for the result
            outcome.set_exception(error)

    def _deliver(self) -> None:
        while not self._finished.empty():
            self._finished.get()()


class PlannerCache:
    """The Planner for the newest map and settings, shared between threads."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._planner: Planner | None = None
        self._grid: GridMap | None = None

    def get(self, grid: GridMap, settings: Settings) -> Planner:
        with self._lock:
            old = self._planner
            if old is None or self._grid is not grid or old.settings != settings:
                self._planner = old = None  # free it before the next one is built
                self._planner = old = Planner(grid, settings)
                self._grid = grid
            return old
