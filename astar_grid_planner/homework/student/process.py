"""One student's file in a process of its own, under limits. It is no sandbox."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import CancelledError
from multiprocessing import Pipe
from pathlib import Path
from threading import Event
from typing import Any

from .messages import OUT_OF_TIME, Ask, Call, Failure, Loaded, Program, Reply
from .runner import copy_provided

POLL_S = 0.05
SILENCE_S = 600.0
"""The process stops itself long before this, unless its code has blocked the signals."""
START = f"import sys; sys.path[0] = sys.argv[1]; from {__package__}.child import main; main()"
"""The first argument is this package's folder, so the child runs this very copy of it."""
ENVIRONMENT = {
    "PYTHONHASHSEED": "0",  # sets keep one order, so a failure can be repeated
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHONIOENCODING": "utf-8",
    "OPENBLAS_NUM_THREADS": "1",  # each of numpy's threads would count against the memory
    "MPLBACKEND": "Agg",  # plt.show() must not wait for a person
}


class StudentProcess:
    """Use it in a `with` block. Look at `loaded` before you call `run`."""

    def __init__(
        self, program: Program, *, shows_prints: bool, cancel: Event | None = None
    ) -> None:
        self.program, self._shows_prints, self._cancel = program, shows_prints, cancel or Event()
        self._parts = contextlib.ExitStack()

    def __enter__(self) -> StudentProcess:
        try:
            self.restart()
        except BaseException:
            self._parts.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._parts.close()

    def restart(self) -> None:
        """Load the file in a new process, whose working folder has only the provided files."""
        self._parts.close()
        folder = self._parts.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        copy_provided(self.program, Path(folder))
        self._link, far_end = Pipe()
        self._parts.callback(self._link.close)
        output = sys.__stderr__ if self._shows_prints else subprocess.DEVNULL
        with far_end:
            self._process = subprocess.Popen(
                [sys.executable, "-c", START, Path(__file__).parents[3], str(far_end.fileno())],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                cwd=folder,
                env=os.environ | ENVIRONMENT,
                pass_fds=[far_end.fileno()],
                start_new_session=True,
            )
        self._parts.callback(self._kill)
        answer = self._exchange((self.program, self._shows_prints), None)
        if isinstance(answer, Reply):
            assert answer.failure is not None
            text = f"{answer.failure.text} This happens while the file is imported."
            answer = Loaded(failure=answer.failure._replace(text=text))
        self.loaded: Loaded = answer

    def run(self, call: Call, ask: Ask | None = None) -> Reply:
        """Raises CancelledError if it was cancelled."""
        if self._is_spent:
            self.restart()
        if self.loaded.failure:
            return Reply(self.loaded.failure)
        reply: Reply = self._exchange(call, ask)
        self._is_spent |= reply.failure is not None and reply.failure.is_runaway
        return reply

    def _exchange(self, message: object, ask: Ask | None) -> Any:
        deadline_s, self._is_spent = time.monotonic() + SILENCE_S, True
        try:
            self._link.send(message)
            while time.monotonic() < deadline_s:
                if self._cancel.is_set():
                    raise CancelledError
                if self._link.poll(POLL_S):
                    kind, content = self._link.recv()
                    if kind != "question":
                        self._is_spent = kind == "last words"
                        return content
                    with contextlib.suppress(BrokenPipeError):  # its last words are still to come
                        self._link.send(ask(content) if ask else {})
        except (EOFError, ConnectionError):
            return Reply(self._why_it_ended())
        return Reply(OUT_OF_TIME)

    def _why_it_ended(self) -> Failure:
        with contextlib.suppress(subprocess.TimeoutExpired):
            if (code := self._process.wait(10)) == -signal.SIGVTALRM:
                return OUT_OF_TIME
            if code < 0:
                return Failure("crash", f"It ends Python itself: {signal.strsignal(-code)}.")
        return Failure("exit", "It ends the whole program. Use return instead.")

    def _kill(self) -> None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)  # with whatever it has started
        self._process.wait()
