"""The kernels do not check their indices, so they must refuse whatever does not fit."""

import numpy as np
import pytest

from astar_grid_planner import GridMap, Planner
from astar_grid_planner.grid.boxes import Box
from astar_grid_planner.grid.collision.walls import Walls
from astar_grid_planner.spaces.grid.kernels.bound_kernel import Bound
from astar_grid_planner.spaces.grid.kernels.bucket_kernel import BucketSearch
from astar_grid_planner.spaces.grid.kernels.jump_kernel import JumpPoints
from astar_grid_planner.spaces.grid.kernels.ordered_kernel import OrderedSearch
from astar_grid_planner.spaces.grid.kernels.tables_kernel import GridTables
from astar_grid_planner.spaces.grid.moves import MoveRule, move_table
from astar_grid_planner.spaces.grid.units import step_costs
from astar_grid_planner.spaces.kernels import layout

SMALL, LARGE = (Planner(GridMap(np.zeros((side, side)))).space for side in (3, 9))
SMALL_TABLE = np.zeros((3, 3), np.int64).data
IN_ORDER = layout.ZERO, 1.0, 1


def tables(surroundings=((0, 0),), costs=((0, 0),), kind=np.uint8, changed=None):
    moves = move_table(MoveRule(), True)
    surroundings, costs = np.array(surroundings, np.uint16), np.array(costs, kind)
    return GridTables(surroundings, costs, step_costs(1), moves, moves, 4, changed)


def begun(space):
    search = BucketSearch(space.grid.data.size)
    search.begin(space.tables, 0, 1)
    return search


MISUSES = {
    "costs of another size": lambda: tables(costs=[[0]]),
    "costs of another type": lambda: tables(kind=np.int64),
    "a move off the map": lambda: tables(surroundings=[[0, 1 << layout.EAST]]),
    "an unknown slope": lambda: tables(surroundings=[[0, 0xFF00]]),
    "a start off the map": lambda: BucketSearch(9).begin(SMALL.tables, 9, 0),
    "a goal off the map": lambda: OrderedSearch(9).begin(SMALL.tables, 0, -1, *IN_ORDER),
    "too few buckets' words": lambda: BucketSearch(9).begin(LARGE.tables, 0, 1),
    "too small a log": lambda: OrderedSearch(9).begin(LARGE.tables, 0, 1, *IN_ORDER),
    "another map's jumps": lambda: OrderedSearch(81).begin(
        LARGE.tables, 0, 1, *IN_ORDER, SMALL.jump_points
    ),
    "another map's earlier jumps": lambda: JumpPoints(LARGE.tables, SMALL.jump_points),
    "another map's landmarks": lambda: Bound((9, 9), 1, np.zeros((9, 8), np.uint16).data, 1, None),
    "another map's distances": lambda: Bound((9, 9), 1, None, 0, (SMALL_TABLE, 0, 0)),
    "too few corners": lambda: Bound((17, 9), 1, None, 0, (SMALL_TABLE, 3, 0)),
    "a bound's goal off the map": lambda: Bound((3, 3), 9, None, 0, None),
    "another map's bound": lambda: begun(LARGE).follow(Bound((3, 27), 1, None, 0, None)),
    "another goal's bound": lambda: begun(LARGE).follow(Bound((9, 9), 2, None, 0, None)),
    "a bound before a search": lambda: BucketSearch(9).follow(Bound((3, 3), 0, None, 0, None)),
    "a changed move off the map": lambda: tables(
        surroundings=[[0, 1 << layout.EAST]], changed=[Box.of_cell(1, 0)]
    ),
    "a path before a search": lambda: BucketSearch(9).route(),
    "walls of another size": lambda: Walls(LARGE.grid, np.zeros((3, 3), bool)),
}


@pytest.mark.parametrize("misuse", MISUSES)
def test_a_kernel_refuses(misuse):
    with pytest.raises(ValueError):
        MISUSES[misuse]()


def test_tables_that_fit_are_taken():
    search = BucketSearch(2)
    search.begin(tables(surroundings=[[1 << layout.EAST, 0]]), 0, 1)
    assert search.advance(10) == layout.FOUND
    assert search.route()[0].tolist() == [[0.5, 0.5], [1.5, 0.5]]
