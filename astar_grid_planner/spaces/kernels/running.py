"""Run a kernel a slice at a time."""

from threading import Event
from typing import Any

import numpy as np

from ...geometry.poses import Floats
from ...search.trace import NEVER, Ids, Relaxations
from .layout import RUNNING, WAITING

SLICE_POPS = 200_000
"""A kernel comes back to Python this often, to notice a cancel or Ctrl-C."""
NO_LIMIT = 1 << 62


def run_to_end(kernel: Any, cancel: Event | None = None, most_pops: int = NO_LIMIT) -> int:
    """FOUND or EXHAUSTED, or RUNNING if it was cancelled or has reached `most_pops`."""
    outcome = RUNNING
    while outcome == RUNNING and not (cancel is not None and cancel.is_set()):
        if (left := most_pops - kernel.pops) <= 0:
            break
        outcome = kernel.advance(min(SLICE_POPS, left))
    return outcome


def relaxations(ids: Ids, g_m: Floats, parents: Ids, ends: Ids) -> Relaxations:
    """The columns of a kernel's log, for a trace. It makes offers while it expands their parent."""
    made_at = ends[parents]
    made_at[0] = 0
    ended_at = np.where(ends == WAITING, np.int32(NEVER), np.abs(ends))
    return Relaxations(ids, g_m, parents, made_at, ended_at, ends > 0)
