"""One student's file in a process of its own, under limits. It is no sandbox."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from multiprocessing import Pipe
from pathlib import Path
from threading import Event
from typing import Any, NamedTuple

from ...text import without_controls

MEMORY_BYTES = 2**30
LOAD_CPU_S = 5.0
POLL_S = 0.05
START = f"import sys; sys.path[0] = sys.argv[1]; from {__package__}.child import main; main()"
"""The first argument is this package's folder, so the child runs this very copy of it."""
ENVIRONMENT = {
    "PYTHONHASHSEED": "0",  # sets keep one order, so a failure can be repeated
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHONIOENCODING": "utf-8",
    "OPENBLAS_NUM_THREADS": "1",  # each of numpy's threads would count against the memory
    "MPLBACKEND": "Agg",  # plt.show() must not wait for a person
}


class Failure(NamedTuple):
    mistake: str
    text: str
    line: int | None = None

    @property
    def is_runaway(self) -> bool:
        """It ran into a limit. That took seconds, and its process cannot be used again."""
        return self.mistake in ("hang", "memory")

    def __str__(self) -> str:
        return without_controls(self.text) + (f" See line {self.line}." if self.line else "")


@dataclass(frozen=True)
class Task:
    """With a `grid`, it is for `astar`, and states are (row, column)."""

    start: Any
    goal: Any
    cpu_s: float
    most_states: int
    """A longer path, or list of expansions, is cut here."""
    steps: Mapping[Any, Sequence[tuple[Any, float]]] = field(default_factory=dict)
    estimates: Mapping[Any, float] = field(default_factory=dict)
    grid: Sequence[Sequence[int]] | None = None
    counts_lines: bool = False
    stops_stalls: bool = False
    """End it before its time is up, if it has stopped expanding new states."""


@dataclass
class Reply:
    form: str = ""
    """After loading: the name of the file's function, `search` or `astar`."""
    failure: Failure | None = None
    path: list[Any] = field(default_factory=list)
    returned_none: bool = False
    not_a_list: str = ""
    """What it returned, if that was neither a list nor None."""
    expansions: list[Any] = field(default_factory=list)
    used_heuristic: bool = False
    lines: int = 0
    """The number of the file's lines that ran, if the task asked for it."""


Answerer = Callable[[Any], dict[str, Any]]
"""Given a state, it gives more entries for a task's `steps` and `estimates`."""


class StudentProcess:
    """Use it in a `with` block. Look at `loaded` before you call `run`."""

    def __init__(self, path: Path, *, shows_prints: bool, cancel: Event | None = None) -> None:
        self._path, self._cancel = os.path.abspath(path), cancel or Event()
        self._output = sys.__stderr__ if shows_prints else subprocess.DEVNULL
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
        """Load the file in a new process, whose working folder is new and empty."""
        self._parts.close()
        folder = self._parts.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        self._link, far_end = Pipe()
        self._parts.callback(self._link.close)
        arguments = str(Path(__file__).parents[3]), str(far_end.fileno()), self._path
        with far_end:
            self._process = subprocess.Popen(
                [sys.executable, "-c", START, *arguments, str(MEMORY_BYTES)],
                stdin=subprocess.DEVNULL,
                stdout=self._output,
                stderr=self._output,
                cwd=folder,
                env=os.environ | ENVIRONMENT,
                pass_fds=[far_end.fileno()],
                start_new_session=True,
            )
        self._parts.callback(self._kill)
        self.loaded = self._exchange({"cpu_s": LOAD_CPU_S}, None)
        failure = self.loaded.failure
        if failure and failure.mistake not in ("syntax_error", "no_function"):
            text = f"{failure.text} This happens while the file is imported."
            self.loaded.failure = failure._replace(text=text)

    def run(self, task: Task, answer: Answerer | None = None) -> Reply:
        """Raises CancelledError if it was cancelled."""
        if self._is_spent:
            self.restart()
        return self.loaded if self.loaded.failure else self._exchange(vars(task), answer)

    def _exchange(self, task: dict[str, Any], answer: Answerer | None) -> Reply:
        # The limit counts only the processor's time, so a busy computer fails nobody.
        # The longer one is for code that waits for ever, and so uses none.
        wait_s = 3 + 3 * task["cpu_s"]
        deadline_s, self._is_spent = time.monotonic() + wait_s + 2, True
        try:
            self._link.send(task | {"wait_s": wait_s})
            while time.monotonic() < deadline_s:
                if self._cancel.is_set():
                    raise CancelledError
                if self._link.poll(POLL_S):
                    kind, content = self._link.recv()
                    if kind == "reply":
                        return self._read(content)
                    with contextlib.suppress(BrokenPipeError):  # its last words are still to come
                        self._link.send(answer(content) if answer else {})
        except (EOFError, ConnectionError):
            return Reply(failure=self._why_it_ended())
        return Reply(failure=Failure("hang", "It does not finish in time."))

    def _read(self, content: dict[str, Any]) -> Reply:
        reply = Reply(**content)
        reply.failure = reply.failure and Failure(*reply.failure)
        self._is_spent = reply.failure is not None and reply.failure.is_runaway
        return reply

    def _why_it_ended(self) -> Failure:
        with contextlib.suppress(subprocess.TimeoutExpired):
            if (code := self._process.wait(1)) < 0:
                return Failure("crash", f"It ends Python itself: {signal.strsignal(-code)}.")
        return Failure("exit", "It ends the whole program. Use return instead.")

    def _kill(self) -> None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)  # with whatever it has started
        self._process.wait()
