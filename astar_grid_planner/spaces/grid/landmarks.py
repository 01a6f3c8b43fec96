"""Landmarks: known distances to a few far-flung cells, which give a tight heuristic."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...grid.costmap import CellCosts, Costmap
from ...grid.grid_map import Mask
from ..kernels.layout import CHARGE_CHEAPER, LANDMARK_GROUP
from ..kernels.running import run_to_end
from .kernels.bucket_kernel import BucketSearch
from .kernels.tables_kernel import GridTables

LARGE_MAP_CELLS = 5_000_000
"""Above this there are 8 landmarks and not 16: each costs about twice as much time a cell, since
the flood no longer fits the cache, and 16 would need hundreds of megabytes."""
MOST_QUANTA = np.iinfo(np.uint16).max


def landmark_count(cell_count: int) -> int:
    return LANDMARK_GROUP * (2 if cell_count <= LARGE_MAP_CELLS else 1)


@dataclass(frozen=True, eq=False)
class Landmarks:
    distances: NDArray[np.uint16]
    """`[cell id, landmark]`, in quanta rounded down."""
    quantum: int
    measured_on: CellCosts

    @classmethod
    def measure(cls, costmap: Costmap, tables: GridTables, region: Mask) -> Landmarks:
        """Spread landmarks over a region, each as far as possible from the earlier ones.

        A step is charged for the cheaper of its two cells. That is never too much, and is the
        same both ways, so one table bounds paths towards a landmark and away from it.
        """
        search = BucketSearch(region.size)

        def flood(cell_id: int) -> None:
            search.begin_flood(tables, cell_id, CHARGE_CHEAPER)
            run_to_end(search)

        flood(int(region.argmax()))
        landmark, furthest = _furthest(search)
        # No two cells are further apart than twice the furthest from any one cell.
        quantum = 2 * furthest // MOST_QUANTA + 1
        distances = np.zeros((region.size, landmark_count(region.size)), dtype=np.uint16)
        to_nearest = np.full(region.size, MOST_QUANTA, dtype=np.uint16)
        for column in range(distances.shape[1]):
            flood(landmark)
            search.store_landmark(distances.data, column, quantum, to_nearest.data)
            landmark = int(to_nearest.argmax())
        return cls(distances, quantum, costmap.cell_costs)


def _furthest(search: BucketSearch) -> tuple[int, int]:
    reached = np.asarray(search.costs_reached())
    return int(reached.argmax()), int(reached.max())
