"""Rectangles of cells, so that work on a map can be done, or done again, a part at a time."""

from __future__ import annotations

import itertools
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

TILE_SHAPE = (128, 1024)
"""A tile of about this many rows and columns stays in the processor's cache."""
LEAST_GAP_ROWS = 64
"""Changes that are nearer than this share a box, since each box has a fixed cost."""


class Box(NamedTuple):
    """A rectangle of cells. It indexes an array that is `[y, x]`."""

    rows: slice
    columns: slice

    @classmethod
    def whole(cls, shape: tuple[int, ...]) -> Box:
        return cls(slice(0, shape[0]), slice(0, shape[1]))

    @classmethod
    def of_cell(cls, x: int, y: int) -> Box:
        return cls(slice(y, y + 1), slice(x, x + 1))

    def grown(self, cells: int, shape: tuple[int, ...]) -> Box:
        """Larger on every side, but still inside an array of this shape."""
        return Box(
            *(
                slice(max(part.start - cells, 0), min(part.stop + cells, size))
                for part, size in zip(self, shape, strict=True)
            )
        )

    def within(self, outer: Box) -> Box:
        """The same cells, counted from the corner of `outer`."""
        return Box(
            *(
                slice(part.start - frame.start, part.stop - frame.start)
                for part, frame in zip(self, outer, strict=True)
            )
        )

    def tiles(self, least_side: int = 1) -> list[Box]:
        rows, columns = (
            _cut(part, max(side, least_side)) for part, side in zip(self, TILE_SHAPE, strict=True)
        )
        return list(itertools.starmap(Box, itertools.product(rows, columns)))


def boxes_around_changes(old: NDArray[Any], new: NDArray[Any], margin_cells: int) -> list[Box]:
    """Boxes that hold each cell in which two tables of bytes differ, with a margin round it."""
    rows = _rows_that_may_differ(old, new)
    gaps = np.flatnonzero(np.diff(rows) > max(2 * margin_cells, LEAST_GAP_ROWS))
    boxes = []
    for group in np.split(rows, gaps + 1):
        band = slice(int(group[0]), int(group[-1]) + 1)
        if len(columns := np.flatnonzero((old[band] != new[band]).any(axis=0))):
            tight = Box(band, slice(int(columns[0]), int(columns[-1]) + 1))
            boxes.append(tight.grown(margin_cells, old.shape))
    return boxes


def _rows_that_may_differ(old: NDArray[Any], new: NDArray[Any]) -> NDArray[np.intp]:
    """Compare eight cells at once, which is far quicker. The last few are always suspected."""
    whole, width = old.size // 8 * 8, old.shape[1]
    old_words, new_words = (each.ravel()[:whole].view(np.uint64) for each in (old, new))
    firsts = 8 * np.flatnonzero(old_words != new_words)
    is_suspect = np.arange(len(old)) >= min(whole, old.size - 1) // width
    for offset in (*range(0, 7, width), 7):
        is_suspect[(firsts + offset) // width] = True
    return np.flatnonzero(is_suspect)


def _cut(part: slice, length: int) -> list[slice]:
    firsts = range(part.start, part.stop, length)
    return [slice(first, min(first + length, part.stop)) for first in firsts]
