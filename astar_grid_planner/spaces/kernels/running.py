"""Run a kernel a slice at a time."""

from threading import Event
from typing import Any

from .layout import RUNNING

SLICE_POPS = 200_000
"""A kernel comes back to Python this often, to notice a cancel or Ctrl-C."""


def run_to_end(kernel: Any, cancel: Event | None = None) -> int:
    """FOUND or EXHAUSTED, or RUNNING if it was cancelled."""
    outcome = RUNNING
    while outcome == RUNNING and not (cancel is not None and cancel.is_set()):
        outcome = kernel.advance(SLICE_POPS)
    return outcome
