"""The kernels, the readable search and SciPy agree, and the search keeps its documented rules."""

import itertools
import math
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from oracles import (
    drawn,
    open_cells,
    places_with_a_route,
    random_map,
    scipy_costs,
    scipy_graph,
    seeds,
)
from scipy.sparse.csgraph import connected_components

from astar_grid_planner import GridMap, InputError, Planner, Status, astar, load_map
from astar_grid_planner.planning.compilation import COMPILED
from astar_grid_planner.planning.settings import make_settings
from astar_grid_planner.spaces.built_in import PRESETS
from astar_grid_planner.spaces.grid import landmarks
from astar_grid_planner.spaces.grid.units import HEURISTICS

moves = st.sampled_from(
    [{"neighbours": 4}, {"neighbours": 8}, {"neighbours": 8, "corner_cutting": True}]
)
terrain = st.fixed_dictionaries(
    {
        "cell_values": st.sampled_from(["occupancy", "terrain"]),
        "cost_weight": st.sampled_from([0.0, 0.3, 1.0, 4.0, 50.0]),
        "inflation_radius_m": st.sampled_from([0.0, 0.4]),
        "allow_unknown": st.booleans(),
    }
)


def assert_exact(planner, seed):
    """Plan from one cell to several, and check each cost and each step against SciPy."""
    grid = planner.grid
    cells = open_cells(planner, seed, 7)
    graph, least = scipy_graph(planner), cells and scipy_costs(planner, cells[0])
    for goal in cells[1:]:
        best = least[goal[1], goal[0]]
        result = planner.plan(grid.centre(cells[0]), grid.centre(goal))
        if math.isinf(best):
            assert result.status is Status.NO_PATH
            assert result.path.shape == (0, 2)
            continue
        assert result.optimal
        assert result.cost == pytest.approx(best, rel=1e-7)
        route = [grid.cell_at(point) for point in result.grid_path]
        assert (route[0], route[-1]) == (cells[0], goal)
        steps = [graph[a, b] for a, b in itertools.pairwise(map(grid.id_of, route))]
        assert 0 not in steps
        assert sum(steps) == pytest.approx(best, rel=1e-7)
        assert result.length == pytest.approx(np.hypot(*np.diff(result.path, axis=0).T).sum())


OWN_HEURISTICS = [
    lambda cell, goal: math.dist(cell, goal) / 10,
    lambda cell, goal: abs(cell[0] - goal[0]) // 7,
    lambda cell, goal: np.float32(hash(cell) % 11 / 16),  # not consistent, so cells are reopened
    lambda cell, goal: [0.0, 0.3, 1e9, 1e30, math.inf][hash(cell) % 5],
]
NOT_EXACT = ("navfn", "car", "lattice")


def test_the_kernels_are_compiled():
    assert COMPILED


@pytest.mark.parametrize("preset", [name for name in PRESETS if name not in NOT_EXACT])
@given(seeds)
def test_kernel_readable_search_and_scipy_agree_on_every_preset(preset, seed):
    grid = random_map(seed, specks=0.1 if preset in ("teaching", "octile") else 0.004)
    planner = Planner(grid, preset)
    assert_exact(planner, seed)
    if ends := [grid.centre(cell) for cell in open_cells(planner, seed, 2)]:
        search, result = planner.stepper(*ends), planner.plan(*ends)
        last = list(search)[-1]
        assert bool(search.route()) == result.found
        assert not result.found or last.g == result.cost


@given(seeds, moves, terrain)
def test_the_fastest_search_is_exact_with_and_without_landmarks(seed, rule, costs):
    planner = Planner(random_map(seed), "octile", **rule, **costs)
    assert_exact(planner, seed)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(landmarks, "LARGE_MAP_CELLS", 300)  # so that both sizes of table occur
        planner.prepare()
    assert_exact(planner, seed + 1)


@given(seeds, moves, st.sampled_from([0.002, 0.1]))
def test_jump_point_search_is_exact(seed, rule, specks):
    grid = random_map(seed, specks=specks, largest=90)
    assert_exact(Planner(grid, "octile", algorithm="jps", **rule), seed)


@given(seeds, moves, terrain, st.booleans())
def test_cost_fields_match_scipy(seed, rule, costs, towards):
    planner = Planner(random_map(seed), "octile", **rule, **costs)
    for cell in open_cells(planner, seed, 1):
        field = planner.space.cost_tree(cell, towards=towards).cost_m
        np.testing.assert_allclose(field, scipy_costs(planner, cell, towards).ravel(), rtol=1e-7)


@given(
    seeds,
    moves,
    terrain,
    st.sampled_from(["astar", "dijkstra", "greedy", "bfs", "dfs"]),
    st.sampled_from([*HEURISTICS, *OWN_HEURISTICS]),
    st.sampled_from([0.5, 1.0, 1.7]),
)
def test_a_recording_replays_the_readable_search(seed, rule, costs, algorithm, heuristic, weight):
    grid = random_map(seed, largest=12)
    rule = rule | costs | {"algorithm": algorithm, "heuristic": heuristic, "weight": weight}
    planner = Planner(grid, "octile", **rule)
    cells = open_cells(planner, seed, 3)
    assume(cells)
    ends = [grid.centre(cell) for cell in cells[:2]]
    search, result = planner.stepper(*ends), planner.plan(*ends, record=True)
    recording = result.recording
    for step in range(result.pops):
        assert recording.frontier(step) == search.frontier
        assert recording.settled(step) == search.settled
        assert recording.figures(cells[2], step) == search.figures(cells[2])
        assert recording.queue(step, 1) == [search.step()]
    assert search.step() is None
    assert [grid.cell_at(point) for point in result.path] == search.route()
    assert result.cost == search.cost
    if result.optimal:
        best = scipy_costs(planner, cells[0])[cells[1][::-1]]
        assert result.cost == pytest.approx(best, rel=1e-7)


@pytest.mark.parametrize("resolution", [1.0, 0.05, 0.03, 0.1])
@pytest.mark.parametrize(("algorithm", "pops"), [("astar", 30), ("dijkstra", 95)])
def test_ties_are_real_ties_at_any_resolution(resolution, algorithm, pops):
    grid = GridMap(load_map("u_wall").data, resolution)
    result = Planner(grid, algorithm=algorithm).plan(grid.centre((3, 4)), grid.centre((10, 4)))
    assert result.pops == pops
    assert grid.cell_at(result.path[1]) == (3, 3)


def test_before_the_first_step_only_the_start_has_a_g():
    search = Planner(load_map("u_wall")).stepper((3.5, 4.5), (10.5, 4.5))
    assert (search.pops, search.frontier, search.route()) == (0, {(3, 4)}, [])
    assert search.figures((3, 4)) == ((3, 4), 0, 7, 7, None)
    assert search.figures((4, 4)) == ((4, 4), None, 6, None, None)


@pytest.mark.parametrize("order", ["C", "F"])
def test_a_diagonal_wall_is_crossed_only_with_corner_cutting(order):
    grid = GridMap(np.array(np.fliplr(np.eye(4, dtype=int)) * 100, order=order))
    ends = (0.5, 0.5), (3.5, 3.5)
    assert Planner(grid, "octile", smooth=True).plan(*ends).status == "no_path"
    assert Planner(grid, "octile", corner_cutting=True).plan(*ends).length == pytest.approx(18**0.5)


def test_no_zigzags_in_open_space():
    planner = Planner(GridMap(np.zeros((5, 5))), "octile")
    assert set(planner.plan((0.5, 2.5), (4.5, 2.5)).path[:, 1]) == {2.5}
    assert planner.plan((0.5, 0.5), (4.5, 2.5)).cost == pytest.approx(2 + 2 * 2**0.5)


def test_poses_are_cell_centres_in_the_turned_frame():
    assert set(Planner(drawn("#### .... ####")).plan((0.1, 1.1), (3.9, 1.9)).path[:, 1]) == {1.5}
    turned = GridMap(np.zeros((2, 4)), 1.0, (10, 0, math.pi / 2))
    np.testing.assert_allclose(Planner(turned).plan((9.5, 0.5), (9.4, 3.6)).path[-1], (9.5, 3.5))


def test_graded_walls_and_unknown_space_block_unless_set_otherwise():
    ends = (0.5, 0.5), (2.5, 0.5)
    for value, setting in ((70, {"occupied_threshold": 71}), (-1, {"allow_unknown": True})):
        grid = GridMap([[0, value, 0]])
        assert Planner(grid).plan(*ends).status == "no_path"
        assert Planner(grid, **setting).plan(*ends).length == 2


@pytest.mark.parametrize("x", [-0.05, -0.15, 1.25, 1e300])
def test_a_goal_off_the_map_is_refused_and_the_next_one_works(x):
    planner = Planner(GridMap(np.zeros((10, 10)), 0.125))
    result = planner.plan((0.5, 0.5), (x, 0.5))
    assert result.status == "goal_outside"
    assert "(0, 0) m to (1.25, 1.25) m" in result.message
    assert planner.plan((0.5, 0.5), (1.2, 0.5)).found


@pytest.mark.parametrize("goal", [(math.nan, 0), (math.inf, 0), (1,), "12", None, ("a", 1)])
def test_a_goal_that_is_no_place_is_an_input_error(goal):
    with pytest.raises(InputError, match="goal"):
        Planner(load_map("open")).plan((0.5, 0.5), goal)


def test_blocked_ends_are_named_in_metres():
    planner = Planner(drawn(".#?", 0.5))
    assert planner.plan((0.7, 0.2), (0.2, 0.2)).message == "the start (0.7, 0.2) m is in a wall"
    result = planner.plan((0.2, 0.2), (1.2, 0.2))
    assert (result.status, result.cost) == ("goal_blocked", None)
    assert result.message == "the goal (1.2, 0.2) m is in unknown space"


@pytest.mark.parametrize(
    ("setting", "optimal"),
    [
        ({}, True),
        ({"weight": 1.5}, False),
        ({"heuristic": "manhattan"}, False),
        ({"algorithm": "greedy"}, False),
        ({"algorithm": "dijkstra", "weight": 9}, True),
    ],
)
def test_a_result_names_its_model_and_says_whether_it_is_optimal(setting, optimal):
    result = Planner(load_map("u_wall"), "octile", **setting).plan((3.5, 4.5), (10.5, 4.5))
    assert result.optimal is optimal
    assert result.model.startswith("octile")
    assert all(name in result.model for name in setting)


@pytest.mark.parametrize(
    "setting",
    [
        {"preset": "x"},
        {"radius_m": -1},
        {"weight": math.nan},
        {"smooth": "no"},
        {"neighbours": 6},
        {"algorithm": "rrt"},
        {"step_cost": 1},
    ],
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(InputError, match=next(iter(setting))):
        Planner(load_map("open"), **setting)
    with pytest.raises(InputError, match=next(iter(setting))):
        make_settings(**setting)


@given(seeds, moves, terrain, st.booleans())
def test_a_replay_is_the_very_search_that_gave_the_route(seed, rule, costs, prepared):
    planner = Planner(random_map(seed), "octile", **rule, **costs)
    if prepared:
        planner.prepare()
    ends = places_with_a_route(planner, seed, 1)
    assume(ends)
    result = planner.plan(*ends[0])
    again = planner.replay(result)
    trace, route = again.recording, [planner.grid.cell_at(point) for point in result.path]
    assert again.path.tolist() == result.path.tolist()
    assert (again.pops, trace.pops) == (result.pops, result.pops_done)
    assert (trace.frontier(0), trace.settled(0)) == ({route[0]}, set())
    assert set(route) <= trace.settled(trace.pops) | trace.frontier(trace.pops)
    assert [trace.figures(cell, trace.pops).parent for cell in route] == [None, *route[:-1]]
    assert trace.figures(route[-1], trace.pops).g == result.cost
    for step in range(0, trace.pops, 7):
        assert trace.current(step + 1) in trace.frontier(step)


@given(seeds, moves)
def test_regions_match_scipy(seed, rule):
    planner = Planner(random_map(seed), "octile", **rule)
    regions, cells = planner.space.regions, open_cells(planner, seed, 4)
    assume(cells)
    sizes = np.bincount(connected_components(scipy_graph(planner))[1])
    assert regions.cells(regions.largest()).sum() == sizes.max()
    for cell in cells:
        reached = np.isfinite(scipy_costs(planner, cell))
        assert (regions.cells(regions.label_at(cell)) == reached).all()
        place = np.random.default_rng(seed).uniform(-5, 40, 2)
        nearest = regions.nearest(*place, [regions.label_at(cell)])
        gaps = np.hypot(*(np.argwhere(reached)[:, ::-1] + 0.5 - place).T)
        assert reached[nearest[::-1]]
        assert math.dist(np.add(nearest, 0.5), place) == pytest.approx(gaps.min())


def test_jps_is_refused_where_costs_vary():
    with pytest.raises(InputError, match="cost the same"):
        Planner(load_map("costly_shortcut"), algorithm="jps", cell_values="terrain")


def test_an_unreachable_goal_needs_no_search_unless_the_search_is_shown():
    planner = Planner(load_map("sealed"), "robot")
    ends = (3.5, 4.5), (10.5, 4.5)
    assert (planner.plan(*ends).pops_done, planner.plan(*ends, record=True).pops_done) == (0, 6)


def test_a_search_is_cancelled_in_mid_run_and_the_planner_works_on():
    class SetOnThirdLook(threading.Event):
        looks = 0

        def is_set(self):
            self.looks += 1
            return self.looks >= 3

    planner = Planner(GridMap(np.zeros((900, 900), dtype=np.int8)), algorithm="dijkstra")
    result = planner.plan((0.5, 0.5), (899.5, 899.5), cancel=SetOnThirdLook())
    assert result.status == "cancelled"
    assert 0 < result.pops < 900 * 900
    assert planner.plan((0.5, 0.5), (2.5, 0.5)).length == 2


def test_threads_can_share_a_planner():
    data = (np.random.default_rng(1).random((300, 300)) < 0.2) * 100
    planner = Planner(GridMap(data), "octile")
    places = [planner.grid.centre(cell) for cell in open_cells(planner, 1, 40)]
    alone = [planner.plan(places[0], place).cost for place in places]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda place: planner.plan(places[0], place).cost, places)) == alone


def test_the_plain_function():
    assert astar([[0, 1, 0], [0, 0, 0]], (0, 0), (0, 2)) == [(0, 0), (1, 0), (1, 1), (1, 2), (0, 2)]
    assert astar([[0, 1, 0]], (0, 0), (0, 2)) == astar([[0, 1]], (0, 0), (0, 1)) == []
    assert astar([[0]], (0, 0), (0, 0)) == [(0, 0)]
    with pytest.raises(InputError, match="off the grid"):
        astar([[0]], (0, 0), (-1, 0))
    with pytest.raises(InputError, match="equal rows"):
        astar([[0], [0, 0]], (0, 0), (0, 0))
