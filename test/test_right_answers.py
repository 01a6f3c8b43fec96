"""Queries on which a plausible answer would be the wrong one."""

import gc
import math
import pickle
import tracemalloc
import weakref

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from oracles import (
    drawn,
    model_clearances,
    model_costs,
    model_walls,
    open_cells,
    random_map,
    sampled,
    scipy_costs,
    seeds,
)

from astar_grid_planner import GridMap, Planner, load_map
from astar_grid_planner.experiments.driven_runs import run_diff_drive
from astar_grid_planner.grid.cell_values import as_occupancy, is_inflated
from astar_grid_planner.grid.costs import grid_from_costmap
from astar_grid_planner.grid.obstacles import with_obstacles
from astar_grid_planner.motion.diff_drive import Limits
from astar_grid_planner.planning.settings import OPTIONS
from astar_grid_planner.ros.conversions.names import meant_name
from astar_grid_planner.spaces.grid.compiled import GridKernel

U_ENDS = (3.5, 4.5), (10.5, 4.5)
ROOM_ENDS = (1.0, 2.0), (5.0, 2.0)


def two_rooms(door_m):
    """6 x 4 m at 5 cm. The door is in the middle of the wall between them."""
    data = np.zeros((80, 120), dtype=np.int8)
    data[:, 60] = 100
    data[40 - round(10 * door_m) : 40 + round(10 * door_m), 60] = 0
    return GridMap(data, 0.05)


@pytest.mark.parametrize("kind", [int, float, np.uint8])
def test_the_ones_in_a_table_of_zeros_and_ones_are_walls(kind):
    grid = GridMap(np.array([[0, 1, 0], [0, 0, 0]], dtype=kind))
    ends = (0.5, 0.5), (2.5, 0.5)
    assert Planner(grid).plan(*ends).length == 4
    grid.data[1, 1] = 1
    assert Planner(grid).plan(*ends).status == "no_path"
    blank = GridMap(np.zeros((1, 3), dtype=kind))
    blank.data[0, 1] = True
    assert Planner(blank).plan(*ends).status == "no_path"


def test_a_one_among_other_values_is_still_a_low_occupancy_or_cost():
    for grid in (GridMap([[0, 1, 0, 100]]), grid_from_costmap([[0, 1, 0]], 1.0)):
        assert Planner(grid).plan((0.5, 0.5), (2.5, 0.5)).length == 2


def test_the_body_never_hangs_over_the_maps_edge():
    grid = two_rooms(0)
    grid.data[-5:, 60] = 0
    planner = Planner(grid, "robot")
    assert planner.plan(*ROOM_ENDS).status == "no_path"
    assert "0.1 m from the map's edge" in planner.plan(ROOM_ENDS[0], (0.1, 2)).message
    assert planner.plan((0.1, 2), ROOM_ENDS[0]).length == pytest.approx(0.9, abs=0.01)
    assert planner.costmap.walls.in_collision([(1, 2), (0.2, 2)], 0.22)
    for other in (Planner(grid, "robot", allow_unknown=True), Planner(grid, "octile")):
        assert other.plan(*ROOM_ENDS).found


@pytest.mark.parametrize(("side", "passes"), [(1, True), (2, True), (3, False)])
def test_a_speck_of_unknown_space_shuts_no_door(side, passes):
    grid = two_rooms(0.8)
    grid.data[39 : 39 + side, 60 : 60 + side] = -1
    planner = Planner(grid, "robot")
    result = planner.plan(*ROOM_ENDS)
    assert result.found == passes
    assert (run_diff_drive(planner, result, "astar", Limits()).outcome == "arrived") == passes


@given(seeds, st.sampled_from([0.03, 0.05, 0.1]))
def test_specks_are_read_alike_by_a_new_planner_an_updated_one_and_brute_force(seed, resolution):
    grid, random = random_map(seed, resolution, specks=0.01), np.random.default_rng(seed)
    planner = Planner(grid, "robot", radius_m=0.01, inflation_radius_m=0)
    for value in (-1, -1, 100, 0):
        grid.data[random.random(grid.data.shape) < 0.04] = value
        planner = planner.updated(grid)
        assert (planner.costmap.walls.mask == model_walls(grid, planner.settings)).all()
    for x, y in random.integers(0, (grid.width, grid.height), (5, 2)):
        grid.data[y, x] = 100 * (grid.data[y, x] != 100)
        planner = planner.updated(grid)
        assert (planner.costmap.walls.mask == model_walls(grid, planner.settings)).all()


@pytest.mark.parametrize("smooth", [True, False])
@pytest.mark.parametrize("ahead_m", [0, 0.01])
def test_a_robot_at_its_goal_does_not_move(smooth, ahead_m):
    planner = Planner(load_map("building"), "robot", smooth=smooth)
    result = planner.plan((4, 1.5, 0), (4 - ahead_m, 1.5, 0))
    assert result.length == pytest.approx(ahead_m)
    run = run_diff_drive(planner, result, "astar", Limits())
    assert (run.outcome, np.abs(run.commands).max()) == ("arrived", 0)


def test_a_goal_a_few_cells_away_is_reached_in_a_straight_line():
    planner = Planner(load_map("building"), "robot")
    assert planner.plan((4, 1.5), (4.1, 1.5)).path.tolist() == [[4, 1.5], [4.1, 1.5]]


@pytest.mark.parametrize("band", [{}, {"inflation_radius_m": 0.55}])
def test_a_wide_robot_does_not_fit_a_narrow_door_under_smac2d(band):
    assert (
        Planner(two_rooms(1.2), "smac2d", radius_m=1.0, **band).plan(*ROOM_ENDS).status == "no_path"
    )


def test_smac2d_leaves_a_start_that_smac_leaves(shared):
    planner = Planner(load_map(shared / "maps/nav2_warehouse/warehouse.yaml"), "smac2d")
    start = (-7.256, -0.411)
    assert not planner.costmap.is_open(*planner.grid.cell_at(start))
    assert planner.plan(start, (1.596, -19.687)).found


@given(
    seeds, st.sampled_from([{}, {"algorithm": "dijkstra"}, {"algorithm": "jps", "cost_weight": 0}])
)
def test_smac2d_checks_the_cells_that_it_steps_to_and_not_its_start(seed, search):
    planner = Planner(random_map(seed, specks=0.01), "smac2d", **search)
    planner.prepare()
    grid, (costs, blocked) = planner.grid, model_costs(planner.grid, planner.settings)
    too_near = np.argwhere(blocked & ~model_walls(grid, planner.settings))[:, ::-1]
    goals = open_cells(planner, seed, 1)
    assume(len(too_near) and goals)
    onward_m = np.where(blocked, np.inf, scipy_costs(planner, goals[0], towards=True))
    weights = 1 + planner.settings.cost_weight * costs / 252
    for x, y in np.random.default_rng(seed).choice(too_near, 5).tolist():
        rows, columns = np.ogrid[: grid.height, : grid.width]
        steps = np.hypot(columns - x, rows - y)
        least_m = np.where(steps < 1.5, steps * weights * grid.resolution + onward_m, np.inf).min()
        result = planner.plan(grid.centre((x, y)), grid.centre(goals[0]))
        assert (math.inf if result.cost is None else result.cost) == pytest.approx(least_m)
        assert (result.status == "start_blocked") == blocked[steps < 1.5].all()


@pytest.mark.parametrize("is_raw", [True, False])
def test_a_scan_hit_adds_only_itself_to_a_ready_costmap(is_raw):
    room = two_rooms(0.8)
    costs = Planner(room, "smac2d").costmap.costs
    ready = grid_from_costmap(costs, 0.05) if is_raw else GridMap(as_occupancy(costs), 0.05)
    settings = Planner(ready, "robot", cell_values="occupancy" if is_raw else "costmap").settings
    marked = with_obstacles(ready, ready.ids_at(np.array([(2.02, 2.02)])), settings)
    before, after = (Planner(grid, settings) for grid in (ready, marked))
    changed = ready.centres(np.flatnonzero(before.costmap.costs != after.costmap.costs))
    assert np.hypot(*(changed - (2.025, 2.025)).T).max() < 0.6
    path = after.plan(*ROOM_ENDS).path
    assert np.hypot(*(sampled(path, 0.01) - (2.025, 2.025)).T).min() > 0.22 + 0.025


def test_pops_count_the_documented_order_whatever_order_ran():
    grid = load_map("u_wall")
    pops = [
        Planner(grid, "octile", heuristic=name).plan(*U_ENDS).pops
        for name in ("auto", "octile", "euclidean")
    ]
    assert pops[0] == pops[1] < pops[2]
    assert Planner(load_map("sealed"), "octile").plan(*U_ENDS).pops == 6


@given(seeds, st.sampled_from(["octile", "robot", "smac2d"]))
def test_pops_are_those_of_the_readable_search(seed, preset):
    planner = Planner(random_map(seed, specks=0.01), preset)
    planner.prepare()
    ends = list(map(planner.grid.centre, open_cells(planner, seed, 2)))
    assume(ends)
    assert planner.plan(*ends).pops == len(list(planner.stepper(*ends)))


def test_pops_cost_nothing_until_they_are_read(monkeypatch):
    runs, run_kernel = [], GridKernel.run
    monkeypatch.setattr(GridKernel, "run", lambda *a: runs.append(1) or run_kernel(*a))
    planner = Planner(load_map("u_wall"), "octile")
    result, tables = planner.plan(*U_ENDS), weakref.ref(planner.space)
    expected = planner.plan(*U_ENDS, record=True).pops
    copy = pickle.loads(pickle.dumps(result))
    del planner
    gc.collect()
    assert (repr(result).count("failure=None"), len(runs), tables()) == (1, 2, None)
    assert (result.pops, result.pops, len(runs)) == (expected, expected, 3)
    assert copy.pops == expected


@pytest.mark.parametrize("is_costmap", [False, True])
def test_results_from_a_changing_map_stay_small_and_count_on_their_own_map(is_costmap):
    grid = GridMap(np.zeros((600, 600), dtype=np.int8), 0.05)
    grid = grid_from_costmap(grid.data + 7, 0.05) if is_costmap else grid
    planner, ends, results, expected = Planner(grid, "octile"), ((1, 1), (2, 1)), [], []
    tracemalloc.start()
    for row in range(10, 40):
        grid.data[row, 30] = 100
        planner = planner.updated(grid)
        results.append(planner.plan(*ends))
        expected.append(planner.plan(*ends, record=True).pops)
    del planner
    held_bytes = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held_bytes < 2 * grid.data.size
    assert [result.pops for result in results] == expected
    assert len(set(expected)) > 10


def test_a_line_through_a_wall_has_no_finite_cost_but_one_round_its_corners_has():
    planner = Planner(load_map("u_wall"))
    assert planner.line_cost_m(U_ENDS) == planner.line_cost_m([(5.5, 4.5)]) == math.inf
    assert planner.line_cost_m([(3.5, 4.5), (5.5, 4.5)]) == math.inf
    assert planner.line_cost_m([(4, 3.5), (4, 1.5)]) == math.inf  # between two cells of the wall
    for y_inside, y_outside in ((6, 7), (3, 2)):
        taut = [U_ENDS[0], (2, y_inside), (2, y_outside), (6, y_outside), U_ENDS[1]]
        assert planner.line_cost_m(taut) == pytest.approx(12.269, abs=1e-3)


def test_a_line_passes_between_two_corners_only_where_corners_may_be_cut():
    grid, line = drawn("#. .#"), [(0.5, 0.5), (1.5, 1.5)]
    assert Planner(grid, "octile").line_cost_m(line) == math.inf
    assert Planner(grid, "octile", corner_cutting=True).line_cost_m(line) == pytest.approx(2**0.5)


@pytest.mark.parametrize("preset", ["robot", "smac2d"])
def test_a_line_through_a_gap_that_is_too_narrow_has_no_finite_cost(preset):
    assert Planner(two_rooms(0.3), preset).line_cost_m(ROOM_ENDS) == math.inf
    assert 4 < Planner(two_rooms(0.8), preset).line_cost_m(ROOM_ENDS) < 5


@given(seeds, st.sampled_from(["teaching", "octile", "robot", "smac2d"]))
def test_the_planners_own_paths_have_a_finite_cost(seed, preset):
    planner = Planner(random_map(seed, specks=0.005), preset)
    grid, random = planner.grid, np.random.default_rng(seed)
    for ends in grid.to_metres(random.random((12, 2)) * (grid.width, grid.height)).reshape(
        -1, 2, 2
    ):
        if (result := planner.plan(*ends)).found:
            assert result.length - 1e-6 <= planner.line_cost_m(result.path) < math.inf


def test_an_end_is_not_joined_to_a_pocket_when_the_open_floor_is_in_reach():
    grid = drawn("...... ...... ..#... ...... ...... ......", 0.1)
    result = Planner(grid, "robot", radius_m=0.06).plan((0.54, 0.03), (0.12, 0.38))
    assert grid.cell_at(result.grid_path[-1]) == (1, 1)  # (1, 4) is nearer, but leads nowhere
    assert model_clearances(grid, result.settings, sampled(result.path[1:], 0.005)).min() > 0.06


def test_an_inflated_costmap_is_told_from_one_with_no_inflation():
    room = two_rooms(0.8)
    assert is_inflated(as_occupancy(Planner(room, "smac2d").costmap.costs))
    assert not any(map(is_inflated, (room.data, np.int8([[0, 99, 100, 0]]), np.int8([[0, 99]]))))


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("radius", "radius_m"),
        ("max_speed", "max_speed_m_s"),
        ("neighbors", "neighbours"),
        ("allow_unkown", "allow_unknown"),
        ("base_frame_id", None),
        ("robot_base_frame", None),
        ("use_sim_time", None),
    ],
)
def test_a_misspelt_parameter_is_told_from_another_nodes(given, meant):
    assert meant_name(given, [*OPTIONS, "max_speed_m_s", "base_frame", "use_scan"]) == meant
