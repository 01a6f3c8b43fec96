"""Mark several students at once, and keep what is finished when Ctrl-C comes."""

import os
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from threading import Event
from typing import TypeVar

from ...viz.progress import Progress

MOST_AT_ONCE = 4
"""Each may take a gigabyte."""
INTERRUPTED = 130

Item = TypeVar("Item")
Done = TypeVar("Done")


def mark_all(mark: Callable[[Item, Event], Done], items: Sequence[Item]) -> list[Done]:
    """In the order of the items. After Ctrl-C, there are fewer results than items."""
    cancel, jobs = Event(), list[Future[Done]]()
    with Progress() as progress, ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_AT_ONCE)) as pool:
        try:
            jobs += (pool.submit(mark, item, cancel) for item in items)
            return [job.result() for job in progress.each(jobs, "checking")]
        except KeyboardInterrupt:
            finished = [job.result() for job in jobs if job.done() and not job.exception()]
        finally:
            cancel.set()  # every student's process must end
            pool.shutdown(cancel_futures=True)
    print(
        f"Stopped. {len(finished)} of {len(items)} are marked, and only those follow.",
        file=sys.stderr,
    )
    if not finished:
        raise KeyboardInterrupt
    return finished
