"""Stop a student's code that does too much.

Its lines are counted, which gives the same result on every computer. The processor's time is only
the last guard, for work that has no lines, and for a large map, where counting would be slow.
"""

import signal
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any, NoReturn

from .messages import Failure, Limits, Line, Reply
from .own_code import OwnCode

TICK_S, STALL_TICKS, IDLE_TICKS = 0.5, 4, 6
IDLE_CPU_S = 0.001
"""A process that used less in a tick was waiting. On a busy computer, one that works uses more."""
LAST_LINES = 3000
"""So many are recorded before it is stopped, to find the loop that it is in."""
ENDLESS = Failure("hang", "It does not finish. Look for a loop that never ends.")
OUT_OF_TIME = Failure("hang", "It does not finish in time.")
WAITS = Failure("hang", "It does not finish: it waits for ever, as get() does on an empty queue.")
TOO_MANY_ROUNDS = Failure("repeated_expansion", "It expands the same states again and again.")


class Stopped(BaseException):
    """Raised in the student's code. The reply says why."""


class Guard:
    """`give_up` must end the process. It is for code that catches `Stopped` and goes on."""

    def __init__(self, own_code: OwnCode, give_up: Callable[[Reply], NoReturn]) -> None:
        self._own_code, self._give_up = own_code, give_up
        signal.signal(signal.SIGPROF, self._on_work)
        signal.signal(signal.SIGALRM, self._on_clock)

    @contextmanager
    def watching(self, limits: Limits, reply: Reply) -> Iterator[None]:
        """Write the count of lines into the reply, and the failure if it is stopped."""
        self._limits, self._reply = limits, reply
        self._rounds = self._idle_ticks = 0
        self._progress, self._was_stopped = [0], False
        self._began_s = self._worked_s = time.process_time()
        on_call, count = self._tracer(limits)
        signal.setitimer(signal.ITIMER_PROF, TICK_S, TICK_S)
        signal.setitimer(signal.ITIMER_REAL, TICK_S, TICK_S)
        # This signal ends the process, also inside one long call, where no handler can run.
        signal.setitimer(signal.ITIMER_VIRTUAL, limits.cpu_s + STALL_TICKS * TICK_S)
        sys.settrace(None if limits.lines is None else on_call)
        try:
            yield
        except Stopped:
            pass
        finally:
            sys.settrace(None)
            for timer in (signal.ITIMER_PROF, signal.ITIMER_REAL, signal.ITIMER_VIRTUAL):
                signal.setitimer(timer, 0)
            reply.lines = count()
            if not limits.records_lines:
                reply.recorded = []

    def _tracer(self, limits: Limits) -> tuple[Any, Callable[[], int]]:
        """The function for `sys.settrace`, and one that gives the count. These run very often."""
        lines, most, loop, is_own = 0, limits.lines or 0, limits.loop, self._own_code.has
        unrecorded = 0 if limits.records_lines else most - LAST_LINES
        last_round = 0

        def on_line(frame: FrameType, event: str, _: Any) -> Any:
            nonlocal lines
            if event == "line":
                lines += 1
                if lines > unrecorded:
                    self._record(frame)
                    if lines > most:
                        self._stop_in_loop(was_advancing=last_round > most / 2)
            return frame.f_trace

        def on_line_near_loop(frame: FrameType, event: str, _: Any) -> Any:
            nonlocal last_round
            if event == "line" and loop and frame.f_lineno == loop.number:
                self._rounds, last_round = self._rounds + 1, lines
                if limits.rounds is not None and self._rounds > limits.rounds:
                    self._stop(self._own_code.at(TOO_MANY_ROUNDS, loop.file, loop.number))
            return on_line(frame, event, None)

        def on_call(frame: FrameType, *_: Any) -> Any:
            if not is_own(frame):
                return None
            code = frame.f_code
            has_loop = loop and code.co_name == loop.function and code.co_filename == loop.file
            return on_line_near_loop if has_loop else on_line

        return on_call, lambda: lines

    def _record(self, frame: FrameType) -> None:
        depth, caller = 0, frame.f_back
        while caller:
            depth, caller = depth + 1, caller.f_back
        line = Line(frame.f_code.co_filename, frame.f_code.co_name, frame.f_lineno)
        self._reply.recorded.append((depth, line))

    def _stop_in_loop(self, was_advancing: bool) -> NoReturn:
        _, line = min(self._reply.recorded[-LAST_LINES:])
        self._reply.was_advancing = was_advancing
        self._stop(self._own_code.at(ENDLESS, line.file, line.number))

    def _on_work(self, _: int, frame: FrameType | None) -> None:
        self._give_up_if_it_goes_on()
        self._progress.append(self._rounds + len(set(self._reply.expansions)))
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
        self._reply.failure, self._was_stopped = failure, True
        signal.setitimer(signal.ITIMER_PROF, TICK_S, TICK_S)  # a whole tick in which to unwind
        raise Stopped
