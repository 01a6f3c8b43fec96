"""Say on standard error what long work is doing. Quick work says nothing."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator, Sequence
from threading import Event, Thread
from typing import TypeVar

from ..deferred import deferred

rich_console, rich_live, rich_text = (deferred(f"rich.{n}") for n in ("console", "live", "text"))


QUIET_S = 2.0
LINE_EVERY_S = 2.0
"""A pipe or `ros2 launch` passes on whole lines only, so there a line is written this often."""
REDRAW_S = 0.2
BAR_WIDTH = 20

Item = TypeVar("Item")


class Progress:
    """Use it in a `with` block, and print results only after that."""

    def __init__(self, text: str = "working") -> None:
        self._text, self._began_s, self._done = text, time.monotonic(), Event()

    def __enter__(self) -> Progress:
        self._thread = Thread(target=self._show, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._thread.join()

    def stage(self, text: str) -> None:
        self._text = text

    def each(self, items: Sequence[Item], title: str) -> Iterator[Item]:
        for done, item in enumerate(items):
            bar = "#" * (BAR_WIDTH * done // len(items))
            self.stage(f"{title} [{bar:{BAR_WIDTH}}] {done}/{len(items)}")
            yield item

    def _line(self) -> str:
        return f"{self._text}, {time.monotonic() - self._began_s:.0f} s"

    def _show(self) -> None:
        if self._done.wait(QUIET_S):
            return
        if not sys.stderr.isatty():
            while not self._done.is_set():
                print(self._line(), file=sys.stderr, flush=True)
                self._done.wait(LINE_EVERY_S)
            return
        console = rich_console.Console(stderr=True)
        with rich_live.Live(console=console, auto_refresh=False, transient=True) as live:
            while not self._done.wait(REDRAW_S):
                live.update(rich_text.Text(self._line()), refresh=True)
