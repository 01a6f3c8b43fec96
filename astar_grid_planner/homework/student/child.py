"""The process in which a student's file runs. `process.py` starts it, and gives it its tasks.

It imports neither numpy nor the planner, so that it starts in a few milliseconds.
"""

import contextlib
import inspect
import io
import itertools
import numbers
import os
import random
import resource
import signal
import sys
import time
import traceback
import types
from collections.abc import Iterable, Mapping, Set
from multiprocessing.connection import Connection
from typing import Any

from .coordinates import Watcher

FORMS = {
    "search": "search(start, goal, neighbours, heuristic)",
    "astar": "astar(grid, start, goal)",
}
STALL_S = 2.0
MOST_PRINTED_LINES = 2000
HOG_BYTES = 20 * 2**20
"""A small task that runs out of time, and has grown by this much, is a memory hog."""


def plain(value: Any) -> Any:
    """The same state in built-in types, whether it came as a list, an array or a tuple."""
    if isinstance(value, numbers.Real):
        return int(float(value)) if float(value).is_integer() else float(value)
    if value is None or type(value) in (str, complex):
        return value
    if isinstance(value, Iterable) and not isinstance(value, str):
        return tuple(map(plain, itertools.islice(value, 16)))
    return f"<{type(value).__name__} object>"


class Prints(io.TextIOWrapper):
    """Hides later prints, so that an endless loop cannot push the useful ones off the screen."""

    lines = 0

    def write(self, text: str) -> int:
        if self.lines < MOST_PRINTED_LINES:
            self.lines += text.count("\n")
            super().write(text)
            if self.lines >= MOST_PRINTED_LINES:
                super().write("(Later prints are hidden.)\n")
        return len(text)


class Runner:
    def __init__(self, link: Connection, path: str) -> None:
        self._link, self._path = link, path
        self._reply: dict[str, Any] = {}
        self._task: dict[str, Any] = {}
        signal.signal(signal.SIGPROF, self._watch_progress)
        signal.signal(signal.SIGALRM, self._give_up)

    def serve(self) -> None:
        while True:
            self._task, self._reply = self._link.recv(), {}
            self._peak_before = _peak_bytes()
            random.seed(0)  # so that random ties fail in the same way twice
            self._deadline_s, self._distinct = time.process_time() + self._task["cpu_s"], 0
            signal.setitimer(signal.ITIMER_PROF, min(self._task["cpu_s"], STALL_S), STALL_S)
            signal.setitimer(signal.ITIMER_REAL, self._task["wait_s"])
            try:
                self._search() if "start" in self._task else self._load()
            except BaseException as error:
                self._note_error(error)
            finally:
                signal.setitimer(signal.ITIMER_PROF, 0)
                signal.setitimer(signal.ITIMER_REAL, 0)
            self._send_reply()

    def _load(self) -> None:
        module = sys.modules["submission"] = types.ModuleType("submission")
        module.__file__ = self._path
        with open(self._path, "rb") as file:
            source = file.read()
        if b"\0" in source:
            raise SyntaxError("it is not UTF-8 text", (self._path, 0, 0, ""))
        exec(compile(source, self._path, "exec"), vars(module))
        for name, form in FORMS.items():
            function = getattr(module, name, None)
            if callable(function) and _takes(function, form.count(",") + 1):
                self._function, self._reply["form"] = function, name
                return
        wanted = " or ".join(FORMS.values())
        self._reply["failure"] = "no_function", f"It has no function {wanted}.", None

    def _search(self) -> None:
        task, self._reply["expansions"] = self._task, []
        if task["grid"] is None:
            arguments: Any = task["start"], task["goal"], self._neighbours, self._heuristic
        else:
            watcher = Watcher(self._note_expansion)
            grid = [list(row) for row in task["grid"]]
            arguments = grid, watcher.cell(*task["start"]), watcher.cell(*task["goal"])
        self._lines = 0
        sys.settrace(self._count_line if task["counts_lines"] else None)
        try:
            path = self._function(*arguments)
            is_list = _is_list_of_states(path)
            states = list(itertools.islice(path, task["most_states"])) if is_list else []
        finally:
            sys.settrace(None)
        self._reply |= {"path": list(map(plain, states)), "lines": self._lines}
        self._reply["returned_none"] = path is None
        if path is not None and not is_list:
            self._reply["not_a_list"] = f"{path!r:.60}"

    def _neighbours(self, state: Any) -> list[tuple[Any, float]]:
        steps = self._look_up("steps", "neighbours", state)
        self._note_expansion(plain(state))
        return list(steps)

    def _heuristic(self, *state: Any) -> float:
        if len(state) != 1:
            raise TypeError(f"heuristic takes one argument, a state, but it was given {len(state)}")
        self._reply["used_heuristic"] = True
        return float(self._look_up("estimates", "heuristic", *state))

    def _look_up(self, table: str, function: str, state: Any) -> Any:
        """Find a state's entry, or ask the other process, as a large space is not sent whole."""
        if state not in self._task[table]:
            self._link.send(("question", plain(state)))
            for name, entries in self._link.recv().items():
                self._task[name].update(entries)
        if state not in self._task[table]:
            raise ValueError(f"{function} was given {state!r:.60}, which is not a state")
        return self._task[table][state]

    def _note_expansion(self, state: Any) -> None:
        seen = self._reply["expansions"]
        if seen[-1:] != [state] and len(seen) < self._task["most_states"]:
            seen.append(state)

    def _count_line(self, frame: types.FrameType, event: str, _: Any) -> Any:
        self._lines += event == "line"
        return self._count_line if frame.f_code.co_filename == self._path else None

    def _note_error(self, error: BaseException) -> None:
        line = self._last_line(traceback.walk_tb(error.__traceback__))
        error.__traceback__ = None  # frees what a memory hog holds
        if isinstance(error, MemoryError):
            self._note_hog(line)
        elif isinstance(error, SyntaxError) and error.filename == self._path:
            text = f"Python cannot read it: {error.msg}."
            self._reply["failure"] = "syntax_error", text, error.lineno or None
        elif isinstance(error, SystemExit):
            self._reply["failure"] = "exit", "It ends the whole program. Use return instead.", line
        else:
            text = f"It raises {type(error).__name__}: {error}"[:300].rstrip(": .?!") + "."
            self._reply["failure"] = "crash", text, line

    def _note_hog(self, line: int | None) -> None:
        text = "It uses more and more memory. Look for a list that never stops growing."
        self._reply["failure"] = "memory", text, line

    def _watch_progress(self, number: int, frame: types.FrameType | None) -> None:
        """Give up at the limit, or once nothing new is expanded: a large map's limit is long."""
        before, self._distinct = self._distinct, len(set(self._reply.get("expansions", ())))
        has_stalled = self._task.get("stops_stalls") and 0 < self._distinct == before
        if has_stalled or time.process_time() > self._deadline_s - 0.05:
            self._give_up(number, frame)

    def _give_up(self, _: int, frame: types.FrameType | None) -> None:
        """Reply, and end the process. The student's code might catch an exception."""
        line = self._last_line(reversed(list(traceback.walk_stack(frame))))
        text = "It does not finish in time. Look for a loop that never ends."
        self._reply["failure"] = "hang", text, line
        if _peak_bytes() - self._peak_before > HOG_BYTES + 100 * self._task.get("most_states", 0):
            self._note_hog(line)
        self._send_reply()
        os._exit(1)

    def _last_line(self, frames: Iterable[tuple[types.FrameType, int]]) -> int | None:
        lines = [line for frame, line in frames if frame.f_code.co_filename == self._path]
        return lines[-1] if lines else None

    def _send_reply(self) -> None:
        with contextlib.suppress(Exception):  # the student may have closed it
            sys.stdout.flush()
        self._link.send(("reply", self._reply))


def _is_list_of_states(answer: Any) -> bool:
    if isinstance(answer, tuple) and list in map(type, answer) and len(set(map(type, answer))) > 1:
        return False  # such as (path, cost)
    return isinstance(answer, Iterable) and not isinstance(answer, str | Set | Mapping)


def _peak_bytes() -> int:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else 1024 * peak


def _takes(function: Any, count: int) -> bool:
    try:
        inspect.signature(function).bind(*range(count))
    except (TypeError, ValueError):
        return False
    return True


def main() -> None:
    link_fd, path, memory_bytes = sys.argv[2:]
    with contextlib.suppress(ValueError):  # macOS has no such limit
        resource.setrlimit(resource.RLIMIT_AS, (int(memory_bytes),) * 2)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # The file's folder goes last, or a classmate's queue.py would replace Python's own.
    sys.path[:], sys.argv[:] = [*sys.path[1:], os.path.dirname(path)], [path]
    # The name keeps it alive. If the student replaced it, it would close the stream as it died.
    sys.stdout = _prints = Prints(sys.stdout.buffer, "utf-8", "replace", line_buffering=True)
    sys.setrecursionlimit(10_000)
    sleep = time.sleep
    time.sleep = lambda seconds: sleep(seconds if float(seconds) > 1 else 0)  # animations
    with contextlib.suppress(EOFError, OSError):
        Runner(Connection(int(link_fd)), path).serve()
