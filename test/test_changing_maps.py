"""A change to a map takes full effect or is refused, and `Planner.updated` follows it."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import random_map, seeds

from astar_grid_planner import GridMap, InputError, Planner, load_map
from astar_grid_planner.grid import boxes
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


MODELS = [
    {"preset": "teaching"},
    {"preset": "octile", "cell_values": "terrain"},
    {"preset": "octile", "algorithm": "jps"},
    {"preset": "teaching", "algorithm": "jps"},
    {"preset": "robot"},
    {"preset": "robot", "radius_m": 0.04, "inflation_radius_m": 0},
    {"preset": "robot", "allow_unknown": True, "corner_cutting": True},
    {"preset": "smac2d"},
    {"preset": "smac2d", "cell_values": "costmap"},
]


def change_at_random(grid, random, values):
    for _ in range(random.integers(0, 4)):
        x, y = random.integers(0, (grid.width, grid.height))
        columns, rows = random.integers(1, 9, 2)
        grid.data[y : y + rows, x : x + columns] = random.choice(values)


def answers(planner, places):
    return [planner.plan(start, goal) for start, goal in places.reshape(-1, 2, 2)]


def everything(result):
    numbers = result.cost, result.length, result.pops, result.optimal
    return result.status, result.message, result.path.tolist(), *numbers


@pytest.mark.parametrize("model", MODELS, ids=lambda model: "-".join(map(str, model.values())))
@given(seeds, st.booleans())
def test_an_updated_planner_answers_exactly_as_a_new_one(model, seed, is_costmap):
    grid, random = random_map(seed, specks=0.003, largest=70), np.random.default_rng(seed)
    if is_costmap and "algorithm" not in model:
        grid = grid_from_costmap(Planner(grid, "smac2d").costmap.costs, 0.1, grid.origin)
    planner = Planner(grid, **model)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(boxes, "LEAST_GAP_ROWS", 1)  # so that small maps get several boxes too
        patch.setattr(boxes, "TILE_SHAPE", (9, 16))
        for _ in range(4):
            places = grid.to_metres(random.random((8, 2)) * (grid.width, grid.height))
            old, before = planner, list(map(everything, answers(planner, places)))
            change_at_random(grid, random, [100, 0, 0, -1, 40])
            planner, new = planner.updated(grid), Planner(grid, **model)
            assert (planner.costmap.costs == new.costmap.costs).all()
            assert (planner.costmap.walls.mask == new.costmap.walls.mask).all()
            for ours, expected in zip(answers(planner, places), answers(new, places), strict=True):
                assert everything(ours) == everything(expected)
            assert list(map(everything, answers(old, places))) == before


@given(seeds, st.sampled_from([[100], [100, 60], [100, 0, 10]]))
def test_landmarks_never_cost_an_updated_planner_the_optimum(seed, values):
    grid, random = random_map(seed, specks=0.03, largest=50), np.random.default_rng(seed)
    model = {"preset": "octile", "cell_values": "terrain", "cost_weight": 4.0}
    planner = Planner(grid, **model)
    for _ in range(4):
        planner.prepare()
        change_at_random(grid, random, values)
        planner = planner.updated(grid)
        places = grid.to_metres(random.random((16, 2)) * (grid.width, grid.height))
        expected = [result.cost for result in answers(Planner(grid, **model), places)]
        assert [result.cost for result in answers(planner, places)] == expected


def test_landmarks_are_kept_until_a_cost_falls_below_what_they_were_measured_on():
    grid = load_map("building")
    planner, original = Planner(grid, "robot"), grid.data.copy()
    planner.prepare()
    grid.data[100:120, 100:120] = 100
    planner = planner.updated(grid)
    assert not planner.family.lacks_distances(None)
    grid.data = original
    planner = planner.updated(grid)
    assert not planner.family.lacks_distances(None)
    grid.data[:, 200:280] = 0
    assert planner.updated(grid).family.lacks_distances(None)


@pytest.mark.parametrize(
    ("name", "value"), [("origin", (3, -2, 1)), ("resolution", 0.1), ("data", np.zeros((99, 200)))]
)
def test_an_update_may_move_scale_or_resize_the_map(name, value):
    grid = load_map("building")
    planner = Planner(grid, "robot")
    setattr(grid, name, value)
    ends = grid.centre((80, 30)), grid.centre((150, 40))
    result = planner.updated(grid).plan(*ends)
    assert result.found
    assert everything(result) == everything(Planner(grid, "robot").plan(*ends))


def test_an_update_that_the_model_cannot_take_is_refused():
    planner = Planner(load_map("open"), algorithm="jps", cell_values="terrain")
    with pytest.raises(InputError, match="cost the same"):
        planner.updated(load_map("costly_shortcut"))
    with pytest.raises(InputError, match="needs a GridMap"):
        planner.updated(np.zeros((9, 12)))
    assert planner.plan(*ENDS).length == 7
