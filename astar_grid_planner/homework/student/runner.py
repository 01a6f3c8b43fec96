"""Load a student's file into this Python, and answer calls with its function, under a guard."""

import os
import random
import shutil
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from .calls import Caller
from .crashes import failure_of
from .line_guard import LineGuard
from .loading import load
from .messages import Ask, Call, Limits, Loaded, Program, Reply
from .own_code import OwnCode

MOST_CALLS_DEEP = 10_000


def copy_provided(program: Program, folder: Path) -> None:
    for file in program.provided:
        (shutil.copytree if file.is_dir() else shutil.copy)(file, folder / file.name)


class Runner:
    def __init__(self, program: Program, own_code: OwnCode, guard: LineGuard) -> None:
        self._program, self._own_code, self._guard = program, own_code, guard

    def load(self) -> Loaded:
        # These go last, or a classmate's queue.py would replace Python's own.
        sys.path += [os.getcwd(), *self._own_code.folders]
        sys.argv[:] = [str(self._program.path)]
        self._loaded, self._function = load(self._program, self._attempt)
        return self._loaded

    def answer(self, call: Call, ask: Ask) -> Reply:
        assert self._loaded.signature is not None
        caller = Caller(self._function, self._loaded.signature, self._own_code, ask)
        return self._attempt(call.limits, partial(caller.answer, call))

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
