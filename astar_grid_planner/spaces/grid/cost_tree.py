"""A search with no goal: the cost between one cell and every other."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...geometry.poses import Floats
from ...grid.grid_map import Cell, GridMap
from ..kernels.layout import CHARGE_ENTERED, CHARGE_LEFT, DIRECTIONS, FROM_NOWHERE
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


def flooded(tables: GridTables, root_id: int, charge: int) -> BucketSearch:
    search = BucketSearch(tables.cell_count)
    search.begin_flood(tables, root_id, charge)
    run_to_end(search)
    return search


def flood(grid: GridMap, tables: GridTables, root: Cell, towards: bool) -> CostTree:
    search = flooded(tables, grid.id_of(root), CHARGE_LEFT if towards else CHARGE_ENTERED)
    units, arrivals = np.asarray(search.costs_reached()), np.asarray(search.arrivals())
    del search  # on a large map, fresh memory costs as much as the search
    is_unreached = units < 0
    arrivals[is_unreached] = FROM_NOWHERE
    parents = np.arange(len(units), dtype=np.int32)
    parents -= np.array([*map(grid.id_of, DIRECTIONS), 0], dtype=np.int32)[arrivals]
    cost_m = np.divide(units, STRAIGHT, out=units.view(np.float64))
    cost_m *= grid.resolution
    cost_m[is_unreached] = np.inf
    return CostTree(cost_m, parents)
