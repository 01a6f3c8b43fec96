"""Run slow work off the executor's thread, and bring the results back to it."""

import queue
import threading
import traceback
from collections.abc import Callable
from concurrent import futures
from typing import Any, TypeVar

from rclpy.node import Node
from rclpy.task import Future

from ...errors import InputError

Result = TypeVar("Result")
QUICK_S = 0.005
"""Waiting this long for an answer is cheaper than a round through the executor."""
_CLOSING = threading.Lock()


def close_workers() -> None:
    """From now on, a job that ends must not touch its node."""
    _CLOSING.acquire()


class JobFailed(Exception):
    """A job raised something. The message says what, in words for the user."""


class Worker:
    """One thread that does jobs in order. It never keeps the process from ending.

    A job's result raises only JobFailed or CancelledError, whatever the job did.
    """

    def __init__(self, node: Node) -> None:
        self._logger = node.get_logger()
        self._jobs: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._finished: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._wake = node.create_guard_condition(self._deliver)
        threading.Thread(target=self._work, daemon=True).start()

    def start(
        self, job: Callable[[], Result], then: Callable[[futures.Future[Result]], None]
    ) -> None:
        """`then` gets the finished job, on the executor's thread."""
        self._when_done(self.submit(job), then)

    async def result_of(self, outcome: futures.Future[Result]) -> Result:
        if not futures.wait([outcome], QUICK_S).done:
            resumed = Future()
            self._when_done(outcome, resumed.set_result)
            await resumed
        return outcome.result()

    def submit(self, job: Callable[[], Result]) -> futures.Future[Result]:
        outcome: futures.Future[Result] = futures.Future()
        self._jobs.put((job, outcome))
        return outcome

    def _when_done(self, outcome: futures.Future[Any], then: Callable[[Any], None]) -> None:
        def hand_over(done: futures.Future[Any]) -> None:
            self._finished.put(lambda: then(done))
            with _CLOSING:
                self._wake.trigger()

        outcome.add_done_callback(hand_over)

    def _work(self) -> None:
        while True:
            self._do(*self._jobs.get())

    def _do(self, job: Callable[[], Any], outcome: futures.Future[Any]) -> None:
        try:
            outcome.set_result(job())
        except futures.CancelledError as error:
            outcome.set_exception(error)
        except BaseException as error:  # even `sys.exit`, which would end this thread in silence
            outcome.set_exception(JobFailed(describe_error(error)))

    def _deliver(self) -> None:
        while not self._finished.empty():
            try:
                self._finished.get()()
            except Exception as error:
                self._logger.error(f"Could not finish a job: {describe_error(error)}")


def describe_error(error: BaseException) -> str:
    if isinstance(error, InputError | JobFailed):
        return str(error)
    if isinstance(error, MemoryError):
        return "there is not enough memory for this map"
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"an unexpected {error!r} was raised at {place.filename}:{place.lineno}"
