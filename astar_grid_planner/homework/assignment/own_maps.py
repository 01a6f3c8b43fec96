"""A lecturer's map as the grid of an assignment."""

from pathlib import Path

import numpy as np

from ...errors import InputError
from ...grid.cell_values import MAX_GRADED
from ...grid.costmap import Costmap
from ...maps.catalog import MAP_NAMES, load_map
from ...planning.settings import settings_for
from .grid_rules import MOST_CELL_COST, WALL
from .tasks import OwnMap

MOST_CELLS, MOST_FREE_CELLS = 1_000_000, 250_000


def read_own_map(name: str, folder: Path, is_public: bool) -> OwnMap:
    """Walls and unknown cells become walls, and mud gets a cost from 2 to MOST_CELL_COST."""
    grid = load_map(name if name in MAP_NAMES else folder / name)
    costmap = Costmap(grid, settings_for(grid, "teaching"))
    if (
        grid.data.size > MOST_CELLS
        or not 2 <= np.count_nonzero(~costmap.blocked) <= MOST_FREE_CELLS
    ):
        raise InputError(
            f"{name} may have {MOST_CELLS:,} cells, of which 2 to {MOST_FREE_CELLS:,} are free"
        )
    costs = 1 + np.ceil(costmap.costs / MAX_GRADED * (MOST_CELL_COST - 1)).astype(int)
    rows = tuple(map(tuple, np.where(costmap.blocked, WALL, costs)[::-1].tolist()))
    ends = [grid.cell_at(end) for end in (grid.start, grid.goal) if end is not None]
    places = [(grid.height - 1 - cell[1], cell[0]) for cell in ends if cell is not None]
    if len(places) < 2:
        return OwnMap(name, rows, None, is_public, grid.files)
    start, goal = places
    if WALL in (rows[start[0]][start[1]], rows[goal[0]][goal[1]]):
        raise InputError(f"the start or the goal of {name} is in a wall")
    return OwnMap(name, rows, (start, goal), is_public, grid.files)
