"""Inflation, exact ends and smoothing."""

import math

import numpy as np
import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st
from oracles import (
    drawn,
    in_cells,
    model_clearances,
    model_costs,
    places_with_a_route,
    random_map,
    sampled,
    seeds,
    wall_distances,
)
from scipy import ndimage

from astar_grid_planner import GridMap, Planner, load_map
from astar_grid_planner.grid import boxes
from astar_grid_planner.grid.cell_values import as_occupancy
from astar_grid_planner.grid.costs import grid_from_costmap, nav2_inscribed_radius_m
from astar_grid_planner.grid.inflation_kernel import beyond_reach, squared_half_cells
from astar_grid_planner.spaces.grid import smoothing


def routes(planner, seed, count):
    """Between places that must have a path, and between any others that turn out to."""
    grid, certain = planner.grid, places_with_a_route(planner, seed, count)
    assume(certain)
    results = [planner.plan(*ends) for ends in certain]
    assert all(result.found for result in results)
    anywhere = np.random.default_rng(seed).random((2 * count, 2)) * (grid.width, grid.height)
    results += [planner.plan(*ends) for ends in grid.to_metres(anywhere).reshape(-1, 2, 2)]
    return [result for result in results if result.found]


@given(seeds, st.sampled_from([0.05, 0.1, 0.5]), st.booleans(), st.booleans())
def test_the_disc_never_touches_a_wall(seed, resolution, corner_cutting, smooth):
    grid = random_map(seed, resolution, specks=resolution**2 * 0.6, largest=45)
    planner = Planner(grid, "robot", corner_cutting=corner_cutting, smooth=smooth)
    for result in routes(planner, seed, 5):
        assert list(map(tuple, result.path[[0, -1]])) == [result.start, result.goal]
        clearance = model_clearances(grid, planner.settings, sampled(result.path, resolution / 7))
        assert clearance[-1] > 0.22
        assert clearance.min() >= min(clearance[0] - 1e-8, 0.22)
        if clearance[0] > 0.22:
            assert clearance.min() > 0.22


@example(57, "teaching", 4)  # a shortcut that would lie along the edge between two costs
@given(seeds, st.sampled_from(["octile", "smac2d", "teaching"]), st.integers(1, 5))
def test_smoothing_enters_no_blocked_cell_and_raises_no_cost(seed, preset, passes):
    grid = random_map(seed, specks=0.004)
    planner = Planner(grid, preset, smooth=True, cell_values="terrain", corner_cutting=False)
    costs, blocked = model_costs(grid, planner.settings)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(smoothing, "PASSES", passes)
        results = routes(planner, seed, 4)
    for result in (each for each in results if each.length > 0):
        points = sampled(result.path, 0.001)
        x, y = (part.astype(int) for part in in_cells(grid, (points[1:] + points[:-1]) / 2))
        has_left_start = np.any((x, y) != np.reshape(grid.cell_at(result.start), (2, 1)), axis=0)
        assert not blocked[y, x][has_left_start].any()
        by_sampling = np.hypot(*np.diff(points, axis=0).T) @ (1 + costs[y, x] / 252)
        assert planner.line_cost_m(result.path) == pytest.approx(by_sampling, rel=0.01)
        assert planner.line_cost_m(result.path) <= planner.line_cost_m(result.grid_path) + 1e-8


def test_open_space_is_crossed_in_one_line_to_the_exact_goal_pose():
    result = Planner(GridMap(np.zeros((8, 8)), 0.5), "robot").plan((0.3, 0.4), (2.1, 1.4, 2.0))
    assert result.path.tolist() == [[0.3, 0.4], [2.1, 1.4]]
    assert result.headings == pytest.approx([math.atan2(1.0, 1.8), 2.0])


@pytest.mark.parametrize("x", [1.125, 1.06, 21 * float(np.float32(0.05))])
def test_a_start_beside_a_thin_wall_is_led_away_and_never_through(x):
    data = np.zeros((60, 60))
    data[:40, 20] = 100
    grid = GridMap(data, 0.05)
    result = Planner(grid, "robot").plan((x, 0.52), (0.4, 0.5))
    clearance = wall_distances(grid, data > 0, sampled(result.path, 0.005))
    clear_from = np.argmax(clearance > 0.22)
    assert (np.diff(clearance[: clear_from + 1]) > 0).all()
    assert clearance[clear_from:].min() > 0.22
    assert result.path[:, 1].max() > 2.2


def test_a_start_is_led_off_the_wall_on_the_costmap_of_a_smaller_robot():
    corridor = drawn(" ".join(["#" * 30, *["." * 30] * 7, "#" * 30]), 0.05)
    costs = Planner(corridor, "smac2d", radius_m=0.1).costmap.costs
    result = Planner(grid_from_costmap(costs, 0.05), "robot").plan((0.2, 0.1), (1.3, 0.225))
    assert result.found
    assert result.path[1, 1] > 0.15


def test_a_goal_too_near_a_wall_is_refused_with_the_distance():
    result = Planner(drawn("..........# " * 7, 0.1), "robot").plan((0.35, 0.35), (0.85, 0.35))
    assert result.status == "goal_blocked"
    assert "0.15 m from a wall" in result.message


@given(seeds, st.integers(1, 9))
def test_distances_match_scipy_and_brute_force(seed, reach):
    grid = random_map(seed, 1.0, specks=0.01, largest=60)
    walls = grid.data == 100
    assume(walls.any())
    to_edges = wall_distances(grid, walls, grid.centres(np.arange(walls.size))).reshape(walls.shape)
    for edges, cells in ((True, to_edges), (False, ndimage.distance_transform_edt(~walls))):
        expected = np.minimum(np.rint(4 * cells**2), beyond_reach(reach))
        assert (squared_half_cells(walls, reach, to_edges=edges) == expected).all()


@given(seeds, st.sampled_from(["robot", "smac2d"]), st.booleans(), st.booleans(), st.booleans())
def test_cell_costs_follow_the_documented_rules(seed, preset, unknown, cutting, terrain):
    grid = random_map(seed, 0.2, specks=0.01, largest=60)
    rule = {"allow_unknown": unknown, "corner_cutting": cutting}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(boxes, "TILE_SHAPE", (1, 1))  # so that the map takes several tiles
        planner = Planner(grid, preset, cell_values="terrain" if terrain else "occupancy", **rule)
    costs, blocked = model_costs(grid, planner.settings)
    assert (planner.costmap.blocked == blocked).all()
    assert (planner.costmap.costs == costs)[~blocked].all()


def test_nav2s_inflation_figures():
    assert nav2_inscribed_radius_m(0.22, 0.01) == pytest.approx(0.225498, abs=1e-6)
    planner = Planner(GridMap([[100] + [0] * 15], 0.05), "smac2d", inflation_radius_m=0.7)
    expected = [254, 253, 253, 253, 253, 234, 201, 173, 149, 128, 110, 95, 81, 70, 60, 0]
    assert planner.costmap.costs[0].tolist() == expected


@pytest.mark.parametrize("preset", ["robot", "smac2d"])
def test_a_ready_costmap_is_not_inflated_twice(preset):
    first = Planner(GridMap(load_map("u_wall").data.repeat(8, 0).repeat(8, 1), 0.05), "smac2d")
    costs = first.costmap.costs
    assert (Planner(grid_from_costmap(costs, 0.05), preset).costmap.costs == costs).all()
    published = Planner(GridMap(as_occupancy(costs), 0.05), preset, cell_values="costmap")
    assert (published.costmap.blocked == first.costmap.blocked).all()
    assert (as_occupancy(published.costmap.costs) == as_occupancy(costs)).all()
