"""Which steps of a search get a page, and for how long an animation shows each."""

from collections.abc import Iterable
from itertools import islice
from numbers import Integral
from typing import Any

import numpy as np

from ...errors import InputError, finite_number

EVERY_STEP_UP_TO, SPREAD_PAGES, MOST_PAGES = 100, 50, 200
USUAL_PACE_S, PACE_LIMITS_S = 0.5, (0.02, 60)


def spread(last: int, count: int) -> list[int]:
    """
    >>> spread(100, 5), spread(2, 5)
    ([0, 25, 50, 75, 100], [0, 1, 2])
    """
    return sorted(set(np.linspace(0, last, count).round().astype(int).tolist()))


def chosen_steps(last: int, steps: Any = None) -> list[int]:
    """In order, and each once. A step after the end of the search is its last."""
    if steps is None:
        return spread(last, last + 1 if last <= EVERY_STEP_UP_TO else SPREAD_PAGES)
    if not isinstance(steps, Iterable):
        raise InputError(f"steps must be a list or a range, not {steps!r:.60}")
    chosen = list(islice(steps, MOST_PAGES + 1))
    if not 1 <= len(chosen) <= MOST_PAGES:
        raise InputError(f"choose from 1 to {MOST_PAGES} steps; this search has 0 to {last:,}")
    for step in chosen:
        if not (isinstance(step, Integral) and int(step) >= 0):
            raise InputError(f"a step must be a whole number, 0 or more, not {step!r:.60}")
    return sorted({min(int(step), last) for step in chosen})


def checked_pace_s(pace_s: Any) -> float:
    low, high = PACE_LIMITS_S
    seconds = USUAL_PACE_S if pace_s is None else finite_number(pace_s, "the pace")
    if not low <= seconds <= high:
        raise InputError(f"the pace must be from {low} to {high} seconds a step, not {seconds:g}")
    return seconds
