"""Searches with no goal: the cost between one cell and every other, and landmarks made of them."""

from threading import Event
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..grid.grid_map import Cell, Floats
from . import bucket_kernel as kernel
from .graph import Graph
from .moves import DIRECTIONS

SLICE_POPS = 200_000
"""A kernel comes back to Python this often, to notice a cancel or Ctrl-C."""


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
    units = _flood(search, graph.id_of(root))
    offsets = np.array([*map(graph.id_of, DIRECTIONS), 0], dtype=np.int32)
    steps = offsets[np.asarray(search.arrivals())] * (units >= 0)
    cost_m = np.where(units < 0, np.inf, graph.to_metres(units))
    return CostTree(cost_m, np.arange(len(units), dtype=np.int32) - steps)


def measure_landmarks(graph: Graph, cancel: Event | None) -> tuple[NDArray[np.uint16], int] | None:
    """Distances from far-flung cells of the largest region, and the unit that they are in.

    A step is charged for the cheaper of its two cells. That is never too much, and is the
    same both ways, so one table bounds routes towards a landmark and away from it.
    """
    region = graph.largest_region().ravel()
    if not region.any():
        return None
    search = kernel.BucketSearch(*graph.kernel_arguments(prune_slopes=False), kernel.CHARGE_CHEAPER)
    reached = _flood(search, int(region.argmax()))
    # No two cells are further apart than twice the furthest from any one cell.
    quantum = 2 * int(reached.max()) // 65535 + 1
    table = np.zeros((len(region), kernel.LANDMARKS), dtype=np.uint16)
    to_nearest = np.full(len(region), 65535, dtype=np.uint16)
    landmark = int(reached.argmax())
    for column in table.T:
        del reached  # one field at a time keeps the peak low
        if cancel is not None and cancel.is_set():
            return None
        reached = _flood(search, landmark)
        reached //= quantum
        column[:] = np.maximum(reached, 0, out=reached)
        landmark = int(np.minimum(to_nearest, column, out=to_nearest).argmax())
    return table.ravel(), quantum


def _flood(search: kernel.BucketSearch, cell_id: int) -> NDArray[np.int64]:
    search.begin(cell_id, kernel.NO_GOAL)
    while search.advance(SLICE_POPS) == kernel.RUNNING:
        pass
    return np.asarray(search.costs_reached())
