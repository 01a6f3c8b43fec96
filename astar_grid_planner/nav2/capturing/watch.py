"""What the watcher decides: when to ask for the costmap, and which queries to save."""

import math
import os
from collections import Counter
from itertools import count
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from ...files import naming_file
from ...maps.nav2.capture import Capture, capture_bytes
from ..parameter_log import ParameterLog
from ..replay import replay, side_change_of
from .heard import Heard
from .likeliest import capture_of
from .recorder import OnQuery, Recorder

SETTLE_S, LONGEST_S = 0.3, 3.0
"""A query is saved once its other path and the next costmap have had time to arrive."""
SAME_FAILURE_S = 60.0
"""Nav2's recoveries repeat a failed query many times."""
BUSY_S, BETWEEN_REQUESTS_S = 5.0, 0.9
"""The costmap is asked for only this long after a query, and only this often."""
NOTHING_YET = "Nav2 has planned nothing since the watcher got its costmap."

Pair = tuple[Heard, Heard | None]


class Watch:
    """`on_query` runs for each query. The methods that save may run on one other thread."""

    def __init__(
        self, log: ParameterLog, folder: Path, keep: int, nav2_version: str, on_query: OnQuery
    ) -> None:
        with naming_file(folder):
            folder.mkdir(parents=True, exist_ok=True)
        self.recorder = Recorder(log, keep, on_query)
        self._folder, self._keep, self._version = folder, keep, nav2_version
        self._unasked, self._queried_s, self._requested_s = 0, -math.inf, -math.inf
        self._recent_failures: dict[object, tuple[float, int]] = {}
        self._first_failure: WeakKeyDictionary[Heard, int] = WeakKeyDictionary()
        self._files: dict[int, Path] = {}

    def is_news(self, heard: Heard, now_s: float) -> bool:
        """Note a query. False if it repeats a failure of the last minute."""
        self._queried_s = now_s
        if not heard.failure:
            return True
        recent = self._recent_failures.items()
        self._recent_failures = {k: each for k, each in recent if now_s - each[0] < SAME_FAILURE_S}
        key = heard.run, heard.failure, heard.ends[1]
        first = self._recent_failures.setdefault(key, (now_s, heard.number))[1]
        self._first_failure[heard] = first
        return first == heard.number

    def should_ask_for_costmap(self, now_s: float) -> bool:
        """Nav2 does not publish each update. After True, ask for the one that it has now."""
        is_busy = now_s - self._queried_s < BUSY_S
        is_due = now_s - self._requested_s > BETWEEN_REQUESTS_S
        if should := is_busy and is_due and self.recorder.is_behind:
            self._requested_s = now_s
        return should

    def on_asked_costmap(self, message: Any) -> None:
        """From a clearing until its next update the costmap is blank, and Nav2 does not plan."""
        costs = np.frombuffer(message.data, np.uint8)
        if not self.recorder.has_costmap or (costs != costs[:1]).any():
            self.recorder.on_costmap(message)

    @staticmethod
    def has_settled(heard: Heard, waited_s: float) -> bool:
        return waited_s > (SETTLE_S if heard.period.after else LONGEST_S)

    def kept(self) -> list[Pair]:
        queries = list(self.recorder.queries)[-self._keep :]
        return [(each, self.recorder.previous(each)) for each in queries]

    def save_if_odd(self, heard: Heard, previous: Heard | None, most: int) -> str:
        """Save a failure or a change of sides, unless `most` have been. Gives what to say."""
        if self._is_saved(heard) or not (heard.failure or heard.changed_sides(previous)):
            return ""
        self._unasked += 1
        if self._unasked > most:
            return "A query failed or changed sides. It is not saved: see max_unasked."
        return self.save_last([(heard, previous)])

    def save_last(self, pairs: list[Pair]) -> str:
        path, capture = self._write(*pairs[-1])
        change = side_change_of(capture)
        return " ".join(
            [f"Saved {path}.", *replay(capture).sentences, *(change.sentences if change else ())]
        )

    def save_all(self, pairs: list[Pair]) -> str:
        """Save those that have no file yet, and a repeated failure once."""
        names, causes, failures = [], Counter[str | None](), 0
        for heard, previous in pairs:
            if not self._is_saved(heard):
                path, capture = self._write(heard, previous)
                names.append(path.name)
                causes[replay(capture).cause] += 1
                failures += bool(heard.failure)
        if not names:
            return f"Each query that is kept has its capture in {self._folder} already."
        files = names[0] if len(names) == 1 else f"{names[0]} to {names[-1]}"
        lines = [
            f"Saved {files} in {self._folder}.",
            f"Paths: {len(names) - failures}. Failures: {failures}.",
            f"The replay reproduces {causes.pop(None, 0)} of {len(names)}.",
        ]
        if causes:
            lines.append(f"Causes: {', '.join(f'{each} ({n})' for each, n in causes.items())}.")
        if left_out := len(pairs) - len(names):
            lines.append(f"Left out as saved before or as a repeated failure: {left_out}.")
        return " ".join(lines)

    def _identity(self, heard: Heard) -> int:
        return self._first_failure.get(heard, heard.number)

    def _is_saved(self, heard: Heard) -> bool:
        path = self._files.get(self._identity(heard))
        return path is not None and path.exists()

    def _write(self, heard: Heard, previous: Heard | None) -> tuple[Path, Capture]:
        capture = capture_of(heard, previous, self._version)
        content = capture_bytes(capture)
        paths = (self._folder / f"query_{number:04}.zip" for number in count(1))
        path = next(each for each in paths if not os.path.lexists(each))
        with naming_file(path), path.open("xb") as file:
            file.write(content)
        self._files[self._identity(heard)] = path
        return path, capture
