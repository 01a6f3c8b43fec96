"""Copy a large table for a small change without copying all of it.

When nothing refers to an old copy any more, its memory is kept. To make it the next copy, only
the boxes that have changed since must be written.
"""

from __future__ import annotations

import weakref
from collections import deque
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .boxes import Box

MOST_SPARES = 2
MOST_HISTORY = 16

History = tuple[list[Box], ...]
"""The boxes of the last few changes, oldest first. Each list is known by its identity."""
Spares = deque[tuple[NDArray[Any], History]]


class Revision:
    """One state of `array`, whose last two axes are `[y, x]`. Only its maker may write to it."""

    def __init__(
        self, memory: NDArray[Any], history: History = (), spares: Spares | None = None
    ) -> None:
        self._history = history or ([],)
        self._spares: Spares = deque(maxlen=MOST_SPARES) if spares is None else spares
        # Each view of this array keeps it alive. A view of `memory` itself would not.
        self.array: NDArray[Any] = np.asarray(memory.data)
        weakref.finalize(self.array, _keep, weakref.ref(self._spares), memory, self._history)

    def revised(self, boxes: list[Box]) -> Revision:
        """An equal copy, which the caller may change inside these boxes."""
        try:
            memory, history = self._spares.pop()
        except IndexError:
            memory, history = np.empty_like(self.array), ()
        for box in _differences(history, self._history, Box.whole(memory.shape[-2:])):
            memory[(..., *box)] = self.array[(..., *box)]
        return Revision(memory, (*self._history[-MOST_HISTORY:], list(boxes)), self._spares)


def _keep(spares: weakref.ref[Spares], memory: NDArray[Any], history: History) -> None:
    if (still_wanted := spares()) is not None:
        still_wanted.append((memory, history))


def _differences(first: History, second: History, whole: Box) -> list[Box]:
    """The changes since the last state that both are known to share."""
    places = {id(change): index for index, change in enumerate(second)}
    for index in reversed(range(len(first))):
        if (other := places.get(id(first[index]))) is not None:
            changes = *first[index + 1 :], *second[other + 1 :]
            return [box for change in changes for box in change]
    return [whole]
