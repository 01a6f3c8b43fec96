"""A change to a map takes full effect or is refused."""

import numpy as np
import pytest

from astar_grid_planner import GridMap, InputError, Planner, load_map
from astar_grid_planner.grid.costs import grid_from_costmap

ENDS = (3.5, 4.5), (10.5, 4.5)


def test_data_of_another_size_gives_the_map_that_size():
    grid = GridMap(np.zeros((2000, 2000), dtype=np.int8))
    grid.data = grid.data[::2, ::2].copy()
    assert (grid.width, grid.height) == (1000, 1000)
    planner = Planner(grid, "octile")
    assert planner.plan((0.5, 0.5), (999.5, 0.5)).length == 999
    assert planner.plan((0.5, 0.5), (1500.5, 0.5)).status == "goal_outside"


@pytest.mark.parametrize(
    "form", [np.bool_, np.int64, np.float32, np.asfortranarray, np.ndarray.tolist]
)
def test_data_in_any_form_keeps_its_walls(form):
    grid = load_map("open")
    grid.data = form(load_map("u_wall").data)
    assert Planner(grid).plan(*ENDS).length == 17


def test_a_new_origin_or_resolution_moves_the_path_with_the_map():
    grid = load_map("u_wall")
    grid.origin, grid.resolution = (100, 0, np.pi / 2), 0.5
    result = Planner(grid).plan((97.75, 1.75), (97.75, 5.25))
    np.testing.assert_allclose(result.path[[0, -1]], [(97.75, 1.75), (97.75, 5.25)])
    assert result.length == 8.5


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("data", np.zeros(5), InputError),
        ("data", [[0.5]], InputError),
        ("data", None, InputError),
        ("origin", (np.nan, 0, 0), InputError),
        ("resolution", 0, InputError),
        ("width", 3, AttributeError),
        ("raw_costs", np.zeros((2, 2)), AttributeError),
    ],
)
def test_a_bad_change_is_refused_and_changes_nothing(name, value, error):
    grid = load_map("u_wall")
    with pytest.raises(error):
        setattr(grid, name, value)
    assert grid.same_as(load_map("u_wall"))


def test_a_planner_keeps_the_map_that_it_was_given():
    grid = load_map("u_wall")
    planner = Planner(grid)
    before = planner.plan(*ENDS).path
    grid.data[:] = 0
    assert Planner(grid).plan(*ENDS).length == 7
    grid.data, grid.origin, grid.resolution = [[100]], (5, 5), 0.1
    assert planner.plan(*ENDS).path.tolist() == before.tolist()
    with pytest.raises(ValueError, match="read-only"):
        planner.grid.data[0, 0] = 100
    with pytest.raises(InputError, match="cannot be changed"):
        planner.grid.origin = (1, 1)


def test_a_changed_cell_of_a_costmap_takes_effect_and_the_others_keep_their_costs():
    grid = grid_from_costmap([[0, 127, 254, 253, 0]], 1.0)
    grid.data[0, 2:4] = 0
    assert Planner(grid, "robot").plan((0.5, 0.5), (4.5, 0.5)).cost == pytest.approx(4 + 127 / 252)
    grid.data[0, 3] = 99
    assert Planner(grid, "robot").plan((0.5, 0.5), (4.5, 0.5)).status == "no_path"
    grid.data = [[0, 0], [100, 0]]
    assert grid.raw_costs.tolist() == [[0, 0], [254, 0]]
