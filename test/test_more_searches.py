"""Breadth-first and depth-first search, Theta* and D* Lite, against SciPy and shapely."""

import itertools
import math
import threading

import numpy as np
import pytest
import shapely
from hypothesis import assume, given
from hypothesis import strategies as st
from oracles import drawn, model_walls, open_cells, random_map, scipy_costs, scipy_graph, seeds
from scipy.sparse.csgraph import shortest_path

from astar_grid_planner import ALGORITHMS, DStarLite, InputError, Planner, Status, load_map
from astar_grid_planner.experiments.runs import run_point_robot

CELL_MODELS = [
    {"preset": "teaching"},
    {"preset": "octile"},
    {"preset": "octile", "corner_cutting": True},
    {"preset": "octile", "cell_values": "terrain", "cost_weight": 4.0},
    {"preset": "robot", "radius_m": 0.08, "smooth": False, "exact_ends": False},
    {"preset": "smac2d", "radius_m": 0.22},
]
models = st.sampled_from(CELL_MODELS)
line_models = st.sampled_from([CELL_MODELS[index] for index in (0, 1, 3, 4)])


def query(seed, model, algorithm):
    grid = random_map(seed, specks=0.01 if "radius_m" in model else 0.1, largest=24)
    planner = Planner(grid, **model, algorithm=algorithm)
    assume(cells := open_cells(planner, seed, 2))
    return planner, *cells


def plan(planner, start, goal, **options):
    return planner.plan(planner.grid.centre(start), planner.grid.centre(goal), **options)


def priced_steps(planner, cells):
    graph = scipy_graph(planner)
    steps = [graph[a, b] for a, b in itertools.pairwise(map(planner.grid.id_of, cells))]
    assert 0 not in steps
    return steps


@pytest.mark.parametrize("algorithm", ["bfs", "dfs"])
@given(seeds, models)
def test_an_uninformed_search_finds_a_legal_path_whenever_there_is_one(algorithm, seed, model):
    planner, start, goal = query(seed, model, algorithm)
    result, grid = plan(planner, start, goal), planner.grid
    fewest = shortest_path(scipy_graph(planner), unweighted=True, indices=grid.id_of(start))
    assert result.found == math.isfinite(fewest[grid.id_of(goal)])
    if result.found:
        steps = priced_steps(planner, [grid.cell_at(point) for point in result.grid_path])
        assert result.cost == pytest.approx(sum(steps))
        assert algorithm == "dfs" or len(steps) == fewest[grid.id_of(goal)]
        if result.optimal:
            assert result.cost == pytest.approx(scipy_costs(planner, start)[goal[::-1]])


def test_depth_first_goes_on_from_the_cell_that_it_has_just_expanded():
    grid = load_map("open")
    recording = Planner(grid, algorithm="dfs").plan(grid.start, grid.goal, record=True).recording
    assert all(math.dist(a, b) == 1 for a, b in itertools.pairwise(recording.expanded(20)))


@pytest.mark.parametrize("algorithm", list(ALGORITHMS))
def test_the_top_of_the_queue_is_the_cell_that_is_expanded_next(algorithm):
    grid = load_map("u_wall")
    trace = Planner(grid, algorithm=algorithm).plan(grid.start, grid.goal, record=True).recording
    tops = [trace.queue(step, 1)[0].cell for step in range(trace.pops)]
    assert tops == trace.expanded(trace.pops)
    assert ALGORITHMS[algorithm].guarantee


@given(seeds, line_models)
def test_no_line_of_theta_star_touches_a_wall(seed, model):
    planner, start, goal = query(seed, model, "theta")
    result, grid = plan(planner, start, goal), planner.grid
    assert result.found == math.isfinite(scipy_costs(planner, start)[goal[::-1]])
    assume(result.found and start != goal)
    y, x = np.nonzero(model_walls(grid, planner.settings))
    line = shapely.LineString(grid.points_to_cells(result.path))
    gaps_m = shapely.distance(shapely.box(x, y, x + 1, y + 1), line) * grid.resolution
    assert (gaps_m > planner.settings.radius_m + 1e-6).all()
    assert result.path[[0, -1]] == pytest.approx(np.array([grid.centre(start), grid.centre(goal)]))
    assert result.cost == pytest.approx(planner.line_cost_m(result.path))
    assert run_point_robot(planner, result, "theta").outcome == "arrived"


@given(seeds, line_models)
def test_compiled_and_readable_theta_star_take_the_same_steps(seed, model):
    planner, start, goal = query(seed, model, "theta")
    result = plan(planner, start, goal, record=True)
    search = planner.stepper(result.start, result.goal)
    assert [each.cell for each in search] == result.recording.expanded(result.pops)
    assert search.cost == result.cost
    for step in (result.pops // 2, result.pops):
        assert sorted(search.trace().discovered(step)) == sorted(result.recording.discovered(step))


def test_theta_star_comes_close_to_the_shortest_line_round_the_u():
    grid = load_map("u_wall")
    corners = [grid.start, (2, 3), (2, 2), (6, 2), grid.goal]
    shortest_m = sum(map(math.dist, corners, corners[1:]))
    result = Planner(grid, algorithm="theta").plan(grid.start, grid.goal)
    assert shortest_m < result.length < shortest_m + 0.1
    assert not result.optimal


def test_theta_star_can_be_cancelled():
    planner, cancel = Planner(load_map("building"), algorithm="theta"), threading.Event()
    cancel.set()
    assert planner.plan((4, 1.5), (22.3, 13.5), cancel=cancel).status is Status.CANCELLED


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"algorithm": "theta", "heuristic": "manhattan"}, "euclidean"),
        ({"algorithm": "theta", "neighbours": 8, "corner_cutting": True}, "corner_cutting"),
        ({"algorithm": "theta", "step_cost": lambda a, b: 1}, "plain grid"),
        ({"algorithm": "dstar_lite", "weight": 2}, "consistent"),
        ({"algorithm": "dstar_lite", "heuristic": lambda a, b: 0}, "plain grid"),
    ],
)
def test_a_search_refuses_a_model_in_which_its_guarantee_would_be_false(settings, cause):
    with pytest.raises(InputError, match=cause):
        Planner(load_map("u_wall"), **settings)


@given(seeds, models, st.sampled_from(["auto", "euclidean"]), st.sampled_from([1.0, 0.7]))
def test_dstar_lite_costs_what_a_fresh_astar_does_after_every_change(
    seed, model, heuristic, weight
):
    planner, here, goal = query(seed, model | {"heuristic": heuristic, "weight": weight}, "astar")
    grid, chance = planner.grid.with_data(planner.grid.data), np.random.default_rng(seed)
    search = DStarLite(planner.space, here, goal)
    for _ in range(12):
        list(search)
        fresh = ALGORITHMS["astar"].run(planner.space, here, goal)
        assert search.cost == fresh.cost_m
        if (path := search.route()) and planner.costmap.is_open(*here):
            assert search.cost == pytest.approx(scipy_costs(planner, here)[goal[::-1]])
            assert search.cost == pytest.approx(sum(priced_steps(planner, path)))
            here = path[min(chance.integers(3), len(path) - 1)]
        before = grid.data.copy()
        # Walls come and go anywhere, and some fall right on the path.
        on_path = [path[index] for index in chance.integers(len(path) or 1, size=min(len(path), 1))]
        for x, y in [*on_path, *chance.integers((grid.width, grid.height), size=(4, 2))]:
            grid.data[y, x] = chance.choice([0, 0, 40, 100, 100])
        changed = planner.updated(grid)
        if changed.space.can_leave(here):
            search.move_to(here)
            search.update(changed.space, changed.space.changed_since(planner.space))
            planner = changed
        else:
            grid.data = before
            search.move_to(here)


def test_dstar_lite_does_no_work_for_a_change_that_cannot_matter():
    grid = drawn("""
        ..........
        ..........
        ..........
        ..........
    """)
    planner = Planner(grid, "teaching")
    search = DStarLite(planner.space, (0, 0), (9, 0))
    list(search)
    grid.data[3, 5] = 100
    changed = planner.updated(grid)
    search.update(changed.space, changed.space.changed_since(planner.space))
    assert (list(search), search.cost) == ([], 9)
