"""Searches with no goal: the cost between one cell and every other, and landmarks made of them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..grid.grid_map import Cell, Floats
from .graph import Graph
from .kernels import bucket_kernel as kernel
from .moves import DIRECTIONS

SLICE_POPS = 200_000
"""A kernel comes back to Python this often, to notice a cancel or Ctrl-C."""
LARGE_MAP_CELLS = 5_000_000
"""Above this there are 8 landmarks and not 16: each costs about twice as much time a cell, since
the flood no longer fits the cache, and 16 would need hundreds of megabytes."""


class CostTree(NamedTuple):
    """The cheapest ways between one cell, the root, and every other. Both arrays are by cell id."""

    cost_m: Floats
    """inf where there is no way."""
    parents: NDArray[np.int32]
    """The next cell towards the root. The root and unreached cells name themselves."""


def cost_tree(graph: Graph, root: Cell, *, towards: bool = False) -> CostTree:
    """The ways from `root` to each cell, or from each cell `towards` it."""
    charge = kernel.CHARGE_LEFT if towards else kernel.CHARGE_ENTERED
    search = kernel.BucketSearch(*graph.kernel_arguments(prune_slopes=not towards), charge)
    _flood(search, graph.id_of(root))
    units = np.asarray(search.costs_reached())
    offsets = np.array([*map(graph.id_of, DIRECTIONS), 0], dtype=np.int32)
    steps = offsets[np.asarray(search.arrivals())] * (units >= 0)
    cost_m = np.where(units < 0, np.inf, graph.to_metres(units))
    return CostTree(cost_m, np.arange(len(units), dtype=np.int32) - steps)


def measure_landmarks(graph: Graph) -> tuple[NDArray[np.uint16], int] | None:
    """Distances from far-flung cells of the largest region, and the unit that they are in.

    A step is charged for the cheaper of its two cells. That is never too much, and is the
    same both ways, so one table bounds routes towards a landmark and away from it.
    """
    region = graph.largest_region().ravel()
    if not region.any():
        return None
    search = kernel.BucketSearch(*graph.kernel_arguments(prune_slopes=False), kernel.CHARGE_CHEAPER)
    _flood(search, int(region.argmax()))
    landmark, furthest = _furthest(search)
    # No two cells are further apart than twice the furthest from any one cell.
    quantum = 2 * furthest // 65535 + 1
    table = np.zeros((len(region), 16 if len(region) <= LARGE_MAP_CELLS else 8), dtype=np.uint16)
    to_nearest = np.full(len(region), 65535, dtype=np.uint16)
    for column in range(table.shape[1]):
        _flood(search, landmark)
        search.store_landmark(table.data, column, quantum, to_nearest.data)
        landmark = int(to_nearest.argmax())
    return table.ravel(), quantum


def _furthest(search: kernel.BucketSearch) -> tuple[int, int]:
    reached = np.asarray(search.costs_reached())
    return int(reached.argmax()), int(reached.max())


def _flood(search: kernel.BucketSearch, cell_id: int) -> None:
    search.begin(cell_id, kernel.NO_GOAL)
    while search.advance(SLICE_POPS) == kernel.RUNNING:
        pass
