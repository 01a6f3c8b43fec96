"""Whole maps and patches, in any order."""

import numpy as np
import pytest

from astar_grid_planner import GridMap, InputError
from astar_grid_planner.grid.costs import grid_from_costmap
from astar_grid_planner.maps.live.live_map import LiveMap, Patch

EMPTY, WALL = GridMap(np.zeros((2, 3))), np.int8([[100, -1]])
PATCHED = [[0, 0, 0], [0, 100, -1]]


@pytest.fixture
def live():
    live = LiveMap()
    assert live.on_map(EMPTY, "map", 10, "latched")
    return live


def test_a_patch_changes_its_cells_once_and_leaves_the_old_map_alone(live):
    assert [live.on_patch(Patch((1, 1), WALL)) for _ in range(2)] == [True, False]
    assert (live.grid.data.tolist(), EMPTY.data.any()) == (PATCHED, False)


def test_the_second_hearing_of_a_map_does_not_undo_a_patch_but_a_new_sending_does(live):
    live.on_patch(Patch((1, 1), WALL))
    assert not live.on_map(EMPTY, "map", 10, "volatile")
    assert live.grid.data.tolist() == PATCHED
    assert live.on_map(EMPTY, "map", 20, "volatile")
    assert not live.grid.data.any()


def test_stamps_order_maps_and_patches_that_overtake_each_other():
    live = LiveMap()
    assert not live.on_patch(Patch((1, 1), WALL, "map", 11))
    live.on_map(EMPTY, "map", 10)
    assert live.grid.data.tolist() == PATCHED
    live.on_map(EMPTY, "map", 20)
    assert not live.on_patch(Patch((0, 0), WALL, "map", 19))
    assert not live.grid.data.any()
    live.on_map(EMPTY, "map", 1)  # a simulation was restarted
    assert not live.grid.data.any()


def test_a_burst_of_patches_outlives_the_map_that_it_overtook(live):
    live.on_patch(Patch((1, 1), WALL, "map", 21))
    for stamp_ns in range(22, 500):
        live.on_patch(Patch((0, 0), np.int8([[0]]), "map", stamp_ns))
    assert live.on_map(GridMap([[0, 0, 50], [0, 0, 0]]), "map", 20)
    assert live.grid.data.tolist() == [[0, 0, 50], PATCHED[1]]


@pytest.mark.parametrize(("map_ns", "patch_ns"), [(10**18, 7), (7, 10**18), (0, 7), (7, 0)])
def test_without_a_common_clock_the_last_to_arrive_wins(map_ns, patch_ns):
    live = LiveMap()
    live.on_map(EMPTY, "map", map_ns)
    assert live.on_patch(Patch((1, 1), WALL, "map", patch_ns))
    assert live.on_map(EMPTY, "map", map_ns)
    assert not live.grid.data.any()


@pytest.mark.parametrize(
    ("patch", "cause"),
    [
        (Patch((2, 0), WALL), r"2 x 1 cells at \(2, 0\) do not fit"),
        (Patch((0, -1), WALL), "do not fit"),
        (Patch((0, 0), WALL, "odom"), "its frame is 'odom'"),
    ],
)
def test_a_patch_that_does_not_fit_is_refused(live, patch, cause):
    with pytest.raises(InputError, match=cause):
        live.on_patch(patch)
    assert live.grid is EMPTY


def test_a_costmap_patch_keeps_exact_costs():
    live = LiveMap()
    live.on_map(grid_from_costmap([[127, 127, 0]], 1.0), "map", 0)
    assert live.on_patch(Patch((1, 0), np.uint8([[126, 254]])))
    assert live.grid.raw_costs.tolist() == [[127, 126, 254]]
    assert live.grid.data[0, 2] == 100


def test_a_one_is_a_wall_in_patches_to_a_table_of_ones_and_a_low_cost_in_any_other():
    for row, patched in (([1, 0, 0], [100, 100, 0]), ([100, 0, 0], [100, 1, 0])):
        live = LiveMap()
        live.on_map(GridMap([row]), "map", 0)
        live.on_patch(Patch((1, 0), np.int8([[1]])))
        assert live.grid.data.tolist() == [patched]
