"""Which open cells can reach each other."""

from __future__ import annotations

import bisect
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .boxes import Box
from .grid_map import Cell, Mask
from .region_kernel import group_runs

NO_REGION = -1


class Regions:
    """The groups of open cells that moves connect. Each group has a number, its label.

    They are kept as runs of open cells along the rows. That is twenty times quicker than
    `ndimage.label` on a building, so it can be done again for every change of the map.
    """

    def __init__(
        self, blocked: Mask, *, diagonally: bool, edges: NDArray[np.int64] | None = None
    ) -> None:
        """With `diagonally`, two open cells that share only a corner are connected too."""
        self._shape, self._diagonally = blocked.shape, diagonally
        edges = _run_edges(blocked, slice(0, len(blocked))) if edges is None else edges
        self._runs = edges.reshape(-1, 2)
        row_length = blocked.shape[1] + 1
        self._labels = np.asarray(group_runs(edges.data, row_length, diagonally))
        self._edges = edges.data

    def updated(self, blocked: Mask, changed: list[Box]) -> Regions:
        """The regions of a map that differs from this one's only inside these boxes."""
        edges, row_length = self._runs.ravel(), self._shape[1] + 1
        for rows, _ in changed:
            first, end = np.searchsorted(edges, (rows.start * row_length, rows.stop * row_length))
            edges = np.concatenate((edges[:first], _run_edges(blocked, rows), edges[end:]))
        return Regions(blocked, diagonally=self._diagonally, edges=edges)

    def label_at(self, cell: Sequence[int]) -> int:
        """NO_REGION for a blocked cell."""
        passed = bisect.bisect_right(self._edges, cell[1] * (self._shape[1] + 1) + cell[0])
        return int(self._labels.item(passed // 2)) if passed % 2 else NO_REGION

    def labels_at(self, cells: NDArray[np.intp]) -> NDArray[np.int32]:
        """`label_at` for N x 2 cells."""
        passed = self._runs.ravel().searchsorted(cells @ (1, self._shape[1] + 1), "right")
        return np.append(self._labels, np.int32(NO_REGION))[np.where(passed % 2, passed // 2, -1)]

    def largest(self, counted: Mask | None = None) -> int:
        """The label of the region with the most cells, or with the most of these open cells."""
        runs, labels = self._runs, self._labels
        if counted is not None:
            runs = _run_edges(~counted, slice(0, len(counted))).reshape(-1, 2)
            labels = labels[self._runs[:, 0].searchsorted(runs[:, 0], "right") - 1]
        sizes = np.bincount(labels, runs[:, 1] - runs[:, 0])
        return int(sizes.argmax()) if len(sizes) else NO_REGION

    def cells(self, label: int) -> Mask:
        height, width = self._shape
        edges = self._runs[self._labels == label].ravel()
        lengths = np.diff(edges, prepend=0, append=height * (width + 1))
        cells = np.repeat(np.arange(len(lengths)) % 2 == 1, lengths)
        return np.ascontiguousarray(cells.reshape(height, width + 1)[:, :width])

    def nearest(self, x: float, y: float, labels: Sequence[int] | None = None) -> Cell | None:
        """The open cell whose centre is nearest to these cell coordinates, in the given regions."""
        runs = self._runs if labels is None else self._runs[np.isin(self._labels, labels)]
        if len(runs) == 0:
            return None
        rows, firsts = np.divmod(runs[:, 0], self._shape[1] + 1)
        columns = np.clip(np.ceil(x) - 1, firsts, firsts + runs[:, 1] - runs[:, 0] - 1)
        best = np.hypot(columns + 0.5 - x, rows + 0.5 - y).argmin()
        return int(columns[best]), int(rows[best])


def _run_edges(blocked: Mask, rows: slice) -> NDArray[np.int64]:
    """Where runs begin and end. Rows count one cell more, so that every run ends in its own."""
    band = blocked[rows]
    changes = np.empty((len(band), band.shape[1] + 1), dtype=np.bool_)
    changes[:, 0], changes[:, -1] = ~band[:, 0], ~band[:, -1]
    np.not_equal(band[:, 1:], band[:, :-1], out=changes[:, 1:-1])
    edges = np.flatnonzero(changes).astype(np.int64, copy=False)
    edges += rows.start * changes.shape[1]
    return edges
