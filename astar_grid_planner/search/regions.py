"""Which open cells can reach each other."""

import bisect
from collections.abc import Sequence

import numpy as np

from ..grid.grid_map import Cell, Mask
from .kernels.region_kernel import group_runs
from .moves import MoveRule

NO_REGION = -1


class Regions:
    """The groups of open cells that moves connect. Each group has a number, its label.

    They are kept as runs of open cells along the rows. That is twenty times quicker than
    `ndimage.label` on a building, so it can be done again for every change of the map.
    """

    def __init__(self, blocked: Mask, rule: MoveRule) -> None:
        self._shape = height, width = blocked.shape
        # One more column, so that every run ends within its row.
        changes = np.empty((height, width + 1), dtype=np.bool_)
        changes[:, 0], changes[:, -1] = ~blocked[:, 0], ~blocked[:, -1]
        np.not_equal(blocked[:, 1:], blocked[:, :-1], out=changes[:, 1:-1])
        self._edges = np.flatnonzero(changes).astype(np.int64, copy=False)
        self._runs = self._edges.reshape(-1, 2)
        self._labels = np.asarray(
            group_runs(self._edges.data, width + 1, rule.passes_between_corners)
        )

    def label_at(self, cell: Sequence[int]) -> int:
        """NO_REGION for a blocked cell."""
        place = cell[1] * (self._shape[1] + 1) + cell[0]
        run, is_inside = divmod(bisect.bisect_right(self._edges.data, place), 2)
        return int(self._labels[run]) if is_inside else NO_REGION

    def largest(self) -> int:
        """The label of the region with the most cells."""
        sizes = np.bincount(self._labels, self._runs[:, 1] - self._runs[:, 0])
        return int(sizes.argmax()) if len(sizes) else NO_REGION

    def cells(self, label: int) -> Mask:
        height, width = self._shape
        edges = self._runs[self._labels == label].ravel()
        lengths = np.diff(edges, prepend=0, append=height * (width + 1))
        cells = np.repeat(np.arange(len(lengths)) % 2 == 1, lengths)
        return np.ascontiguousarray(cells.reshape(height, width + 1)[:, :width])

    def nearest(self, x: float, y: float, label: int | None = None) -> Cell | None:
        """The open cell whose centre is nearest to these cell coordinates, in one region or any."""
        runs = self._runs if label is None else self._runs[self._labels == label]
        if len(runs) == 0:
            return None
        rows, firsts = np.divmod(runs[:, 0], self._shape[1] + 1)
        columns = np.clip(np.ceil(x) - 1, firsts, firsts + runs[:, 1] - runs[:, 0] - 1)
        best = np.hypot(columns + 0.5 - x, rows + 0.5 - y).argmin()
        return int(columns[best]), int(rows[best])
