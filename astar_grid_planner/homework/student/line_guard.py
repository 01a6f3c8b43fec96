"""Stop a student's code that runs too many lines. That gives one result on every computer."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any, NoReturn

from .messages import ENDLESS, TOO_MANY_ROUNDS, Failure, Limits, Line, Reply
from .own_code import OwnCode

LINES_PER_SIGN = 200_000
MOST_DEPTH = 150
"""Calls are counted only so deep, or recording a recursion would take minutes."""
LAST_LINES = 3000
"""So many are recorded before it is stopped, to find the loop that it is in."""


class Stopped(BaseException):
    """Raised in the student's code. The reply says why."""


class LineGuard:
    def __init__(self, own_code: OwnCode) -> None:
        self._own_code = own_code

    @contextmanager
    def watching(self, limits: Limits, reply: Reply) -> Iterator[None]:
        """Write the count of lines into the reply, and the failure if it is stopped."""
        self._reply = reply
        on_call, count = self._tracer(limits)
        sys.settrace(None if limits.lines is None else on_call)
        try:
            yield
        except Stopped:
            pass
        finally:
            sys.settrace(None)
            reply.lines = count()
            if not limits.records_lines:
                reply.recorded = []

    def give_sign_of_life(self) -> None:
        """It is called now and then while lines are counted."""

    def _tracer(self, limits: Limits) -> tuple[Any, Callable[[], int]]:
        """The function for `sys.settrace`, and one that gives the count. These run very often."""
        lines, most, loop, is_own = 0, limits.lines or 0, limits.loop, self._own_code.has
        reply = self._reply
        unrecorded = 0 if limits.records_lines else most - LAST_LINES
        last_round, next_look = 0, min(unrecorded, LINES_PER_SIGN)

        def on_line(frame: FrameType, event: str, _: Any) -> Any:
            nonlocal lines, next_look
            if event == "line":
                lines += 1
                if lines > next_look:
                    next_look = min(unrecorded, lines + LINES_PER_SIGN)
                    self._record(frame) if lines > unrecorded else self.give_sign_of_life()
                    if lines > most:
                        self._stop_in_loop(was_advancing=last_round > most / 2)
            return frame.f_trace

        def on_line_near_loop(frame: FrameType, event: str, _: Any) -> Any:
            nonlocal last_round
            if event == "line" and loop and frame.f_lineno == loop.number:
                reply.rounds, last_round = reply.rounds + 1, lines
                if limits.rounds is not None and reply.rounds > limits.rounds:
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
        while caller and depth < MOST_DEPTH:
            depth, caller = depth + 1, caller.f_back
        line = Line(frame.f_code.co_filename, frame.f_code.co_name, frame.f_lineno)
        self._reply.recorded.append((depth, line))

    def _stop_in_loop(self, was_advancing: bool) -> NoReturn:
        _, line = min(self._reply.recorded[-LAST_LINES:])
        self._reply.was_advancing = was_advancing
        self._stop(self._own_code.at(ENDLESS, line.file, line.number))

    def _stop(self, failure: Failure) -> NoReturn:
        self._reply.failure = failure
        raise Stopped
