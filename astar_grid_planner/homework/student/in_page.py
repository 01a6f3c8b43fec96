"""A student's file in the browser's own Python, where there are no processes and no timers.

Counting lines stops nearly every endless loop. For the rest, the page starts Python anew.
"""

from __future__ import annotations

import builtins
import importlib
import io
import os
import queue
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

from .line_guard import LineGuard
from .messages import OUT_OF_TIME, WAITS, Ask, Call, Limits, Program, Reply, SearchCall
from .own_code import PACKAGE, OwnCode
from .prints import Prints, limited_print
from .runner import MOST_CALLS_DEEP, Runner, copy_provided

LEAST_LINES, LINES_PER_STATE, MOST_LINES = 1_000_000, 50, 20_000_000
"""For a search in the lab, which elsewhere has only a limit of time."""


class PageGuard(LineGuard):
    @contextmanager
    def watching(self, limits: Limits, reply: Reply) -> Iterator[None]:
        self.give_sign_of_life()
        try:
            with super().watching(limits, reply):
                yield
        finally:
            InPage.tell("student", False)

    def give_sign_of_life(self) -> None:
        InPage.tell("student", True)

    def get_without_waiting(self) -> Any:
        """For `Queue.get`. With one thread, nobody could ever fill an empty queue."""
        real_get = queue.Queue.get

        def get(entries: queue.Queue[Any], block: bool = True, timeout: Any = None) -> Any:
            if block and timeout is None and entries.empty():
                caller = sys._getframe(1)
                self._stop(self._own_code.at_last(WAITS, [(caller, caller.f_lineno)]))
            return real_get(entries, False)

        return get


class InPage:
    """Use it in a `with` block. At its end, Python is as it was before."""

    tell: ClassVar[Callable[[str, Any], None]] = lambda *_: None
    """Sends news to the page."""

    def __init__(self, program: Program, shows_prints: bool) -> None:
        self.program, self._shows_prints, self._changes = program, shows_prints, ExitStack()

    def __enter__(self) -> InPage:
        self.restart()
        return self

    def __exit__(self, *_: object) -> None:
        self._changes.close()

    def restart(self) -> None:
        self._changes.close()
        folder = self._changes.enter_context(tempfile.TemporaryDirectory())
        copy_provided(self.program, Path(folder))
        own_code = OwnCode(self.program)
        guard, prints = PageGuard(own_code), Prints(io.BytesIO(), self._shows_prints)
        self._changes.callback(os.chdir, os.getcwd())
        self._changes.callback(sys.setrecursionlimit, sys.getrecursionlimit())
        self._changes.callback(_forget_modules_in, (folder, *own_code.folders))
        self._changes.callback(self._send_prints, prints)
        os.chdir(folder)
        sys.setrecursionlimit(MOST_CALLS_DEEP)
        importlib.invalidate_caches()
        for owner, name, value in (
            (sys, "path", list(sys.path)),
            (sys, "stdin", io.StringIO()),
            (sys, "stdout", prints),
            (sys, "stderr", prints),
            (builtins, "print", limited_print(prints)),
            (time, "sleep", lambda _: None),
            (queue.Queue, "get", guard.get_without_waiting()),
        ):
            self._changes.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, value)
        self._runner = Runner(self.program, own_code, guard)
        self.loaded = self._runner.load()

    def run(self, call: Call, ask: Ask | None = None) -> Reply:
        if self.loaded.failure:
            return Reply(self.loaded.failure)
        if not isinstance(call, SearchCall) or call.limits.lines is not None:
            return self._runner.answer(call, ask or (lambda _: {}))
        lines = min(LEAST_LINES + LINES_PER_STATE * call.most_states, MOST_LINES)
        reply = self.run(replace(call, limits=replace(call.limits, lines=lines)), ask)
        if (
            reply.failure and reply.failure.mistake == "hang" and reply.lines > 2 * LEAST_LINES
        ):  # the map is large, so it may only be slow
            reply.failure = OUT_OF_TIME._replace(line=reply.failure.line, file=reply.failure.file)
        return reply

    def _send_prints(self, prints: Prints) -> None:
        if self._shows_prints and not prints.closed:
            prints.flush()
            assert isinstance(prints.buffer, io.BytesIO)
            InPage.tell("prints", prints.buffer.getvalue().decode())


def _forget_modules_in(folders: tuple[str, ...]) -> None:
    starts = tuple(folder + os.sep for folder in folders)
    for name, module in list(sys.modules.items()):
        is_package = name.partition(".")[0] == PACKAGE
        if is_package or str(getattr(module, "__file__", "")).startswith(starts):
            del sys.modules[name]
