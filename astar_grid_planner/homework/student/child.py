"""The process in which a student's file runs. `process.py` starts it, and sends it the calls.

It imports neither numpy nor the planner, so that it starts in a few milliseconds.
"""

import builtins
import contextlib
import os
import resource
import sys
import time
from multiprocessing.connection import Connection
from typing import Any, NoReturn

from .messages import Program, Reply
from .own_code import OwnCode
from .prints import Prints, limited_print
from .runner import MOST_CALLS_DEEP, Runner
from .time_guard import TimeGuard

MEMORY_BYTES = 2**30


class Server:
    def __init__(self, link: Connection, program: Program) -> None:
        self._link, own_code = link, OwnCode(program)
        self._runner = Runner(program, own_code, TimeGuard(own_code, self._give_up))

    def serve(self) -> None:
        del sys.path[0]
        self._send("reply", loaded := self._runner.load())
        while loaded.signature:
            self._send("reply", self._runner.answer(self._link.recv(), self._ask))

    def _ask(self, state: Any) -> dict[str, Any]:
        self._send("question", state)
        entries: dict[str, Any] = self._link.recv()
        return entries

    def _give_up(self, reply: Reply) -> NoReturn:
        self._send("last words", reply)
        os._exit(1)

    def _send(self, kind: str, content: Any) -> None:
        with contextlib.suppress(Exception):  # the student may have closed it
            sys.stdout.flush()
        self._link.send((kind, content))


def main() -> None:
    link = Connection(int(sys.argv[2]))
    with contextlib.suppress(ValueError):  # macOS has no such limit
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES,) * 2)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    sys.setrecursionlimit(MOST_CALLS_DEEP)
    time.sleep = lambda _: None  # for animations
    with contextlib.suppress(EOFError, OSError):
        program, shows_prints = link.recv()
        sys.stdout = sys.stderr = prints = Prints(sys.stdout.buffer, shows_prints)
        builtins.print = limited_print(prints)
        Server(link, program).serve()
