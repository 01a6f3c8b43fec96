"""A search with no goal: the cost between one cell and every other."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...geometry.poses import Floats
from ...grid.grid_map import Cell, GridMap
from ..kernels.layout import CHARGE_ENTERED, CHARGE_LEFT, DIRECTIONS
from ..kernels.running import run_to_end
from .kernels.bucket_kernel import BucketSearch
from .kernels.tables_kernel import GridTables
from .units import STRAIGHT


class CostTree(NamedTuple):
    """The cheapest ways between one cell, the root, and every other. Both arrays are by cell id."""

    cost_m: Floats
    """inf where there is no way."""
    parents: NDArray[np.int32]
    """The next cell towards the root. The root and unreached cells name themselves."""


def flood(grid: GridMap, tables: GridTables, root: Cell, towards: bool) -> CostTree:
    search = BucketSearch(grid.data.size)
    search.begin_flood(tables, grid.id_of(root), CHARGE_LEFT if towards else CHARGE_ENTERED)
    run_to_end(search)
    units = np.asarray(search.costs_reached())
    offsets = np.array([*map(grid.id_of, DIRECTIONS), 0], dtype=np.int32)
    steps = offsets[np.asarray(search.arrivals())] * (units >= 0)
    cost_m = np.where(units < 0, np.inf, units / STRAIGHT * grid.resolution)
    return CostTree(cost_m, np.arange(len(units), dtype=np.int32) - steps)
