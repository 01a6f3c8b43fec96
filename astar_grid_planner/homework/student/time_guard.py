"""The last guard is the processor's time.

It is for work that has no lines, and for a large map, where counting lines would be slow.
"""

import signal
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import NoReturn

from .line_guard import LineGuard
from .messages import OUT_OF_TIME, WAITS, Failure, Limits, Reply
from .own_code import OwnCode

TICK_S, STALL_TICKS, IDLE_TICKS = 0.5, 4, 6
IDLE_CPU_S = 0.001
"""A process that used less in a tick was waiting. On a busy computer, one that works uses more."""


class TimeGuard(LineGuard):
    """`give_up` must end the process. It is for code that catches `Stopped` and goes on."""

    def __init__(self, own_code: OwnCode, give_up: Callable[[Reply], NoReturn]) -> None:
        super().__init__(own_code)
        self._give_up = give_up
        signal.signal(signal.SIGPROF, self._on_work)
        signal.signal(signal.SIGALRM, self._on_clock)

    @contextmanager
    def watching(self, limits: Limits, reply: Reply) -> Iterator[None]:
        self._limits, self._idle_ticks, self._progress, self._was_stopped = limits, 0, [0], False
        self._began_s = self._worked_s = time.process_time()
        with super().watching(limits, reply):
            signal.setitimer(signal.ITIMER_PROF, TICK_S, TICK_S)
            signal.setitimer(signal.ITIMER_REAL, TICK_S, TICK_S)
            # This signal ends the process, also inside one long call, where no handler can run.
            signal.setitimer(signal.ITIMER_VIRTUAL, limits.cpu_s + STALL_TICKS * TICK_S)
            try:
                yield
            finally:
                for timer in (signal.ITIMER_PROF, signal.ITIMER_REAL, signal.ITIMER_VIRTUAL):
                    signal.setitimer(timer, 0)

    def _on_work(self, _: int, frame: FrameType | None) -> None:
        self._give_up_if_it_goes_on()
        self._progress.append(self._reply.rounds + len(set(self._reply.expansions)))
        recent = self._progress[-STALL_TICKS - 1 :]
        self._reply.was_advancing = recent[-1] > recent[len(recent) // 2]
        has_stalled = self._limits.stops_stalls and 0 < recent[0] == recent[-1]
        if has_stalled or time.process_time() - self._began_s > self._limits.cpu_s:
            self._stop_at(OUT_OF_TIME, frame)

    def _on_clock(self, _: int, frame: FrameType | None) -> None:
        before_s, self._worked_s = self._worked_s, time.process_time()
        self._idle_ticks = self._idle_ticks + 1 if self._worked_s - before_s < IDLE_CPU_S else 0
        if self._idle_ticks >= IDLE_TICKS:
            self._give_up_if_it_goes_on()
            self._reply.was_advancing = False
            self._stop_at(WAITS, frame)

    def _give_up_if_it_goes_on(self) -> None:
        if self._was_stopped:
            self._give_up(self._reply)

    def _stop_at(self, failure: Failure, frame: FrameType | None) -> NoReturn:
        self._stop(self._own_code.at_last(failure, reversed(list(traceback.walk_stack(frame)))))

    def _stop(self, failure: Failure) -> NoReturn:
        self._was_stopped = True
        signal.setitimer(signal.ITIMER_PROF, TICK_S, TICK_S)  # a whole tick in which to unwind
        super()._stop(failure)
