"""The process in which a student's file runs. `process.py` starts it, and sends it the calls.

It imports neither numpy nor the planner, so that it starts in a few milliseconds.
"""

import contextlib
import os
import random
import resource
import sys
import time
from collections.abc import Callable
from functools import partial
from multiprocessing.connection import Connection
from typing import Any, NoReturn

from .calls import Caller
from .crashes import failure_of
from .guard import Guard
from .loading import load
from .messages import Limits, Program, Reply
from .own_code import OwnCode
from .prints import limit_prints

MEMORY_BYTES = 2**30


class Server:
    def __init__(self, link: Connection, program: Program) -> None:
        self._link, self._program, self._own_code = link, program, OwnCode(program)
        self._guard = Guard(self._own_code, self._give_up)

    def serve(self) -> None:
        # These go last, or a classmate's queue.py would replace Python's own.
        sys.path[:] = [*sys.path[1:], os.getcwd(), *self._own_code.folders]
        sys.argv[:] = [str(self._program.path)]
        loaded, function = load(self._program, self._attempt)
        self._send("reply", loaded)
        while loaded.signature:
            call = self._link.recv()
            caller = Caller(function, loaded.signature, self._own_code, self._ask)
            self._send("reply", self._attempt(call.limits, partial(caller.answer, call)))

    def _attempt(self, limits: Limits, work: Callable[[Reply], object]) -> Reply:
        reply = Reply()
        random.seed(0)  # so that random ties fail in the same way twice
        if numpy_random := sys.modules.get("numpy.random"):
            numpy_random.seed(0)
        try:
            with self._guard.watching(limits, reply):
                work(reply)
        except BaseException as error:
            reply.failure = reply.failure or failure_of(error, self._own_code)
        return reply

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
    sys.setrecursionlimit(10_000)
    time.sleep = lambda _: None  # for animations
    with contextlib.suppress(EOFError, OSError):
        program, shows_prints = link.recv()
        limit_prints(shows_prints)
        Server(link, program).serve()
