"""Rectangles of cells, so that work on a map can be done, or done again, a part at a time."""

from __future__ import annotations

import itertools
from typing import NamedTuple

import numpy as np

from .grid_map import Mask

TILE_SHAPE = (128, 1024)
"""A tile of about this many rows and columns stays in the processor's cache."""
LEAST_GAP_ROWS = 64
"""Changes that are nearer than this share a box, since each box has a fixed cost."""


class Box(NamedTuple):
    """It indexes an array that is `[y, x]`."""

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


def boxes_around(cells: Mask, margin_cells: int) -> list[Box]:
    """Boxes that hold these cells with a margin around them, and do not overlap."""
    rows = np.flatnonzero(cells.any(axis=1))
    gaps = np.flatnonzero(np.diff(rows) > max(2 * margin_cells, LEAST_GAP_ROWS))
    boxes = []
    for group in np.split(rows, gaps + 1) if len(rows) else ():
        band = slice(int(group[0]), int(group[-1]) + 1)
        columns = np.flatnonzero(cells[band].any(axis=0))
        tight = Box(band, slice(int(columns[0]), int(columns[-1]) + 1))
        boxes.append(tight.grown(margin_cells, cells.shape))
    return boxes


def _cut(part: slice, length: int) -> list[slice]:
    firsts = range(part.start, part.stop, length)
    return [slice(first, min(first + length, part.stop)) for first in firsts]
