"""The follower, the contact evaluator and the nine reference runs."""

import math

import numpy as np
import pytest
from hypothesis import given
from oracles import drawn, model_walls, random_map, sampled, seeds, wall_distances

from astar_grid_planner import GridMap, Planner, load_map
from astar_grid_planner.experiments.runs import reference_runs, run_point_robot
from astar_grid_planner.motion.teaching.point_robot import PointRobot
from astar_grid_planner.planning.settings import make_settings


def driven(waypoints, grid=None, ticks=10_000):
    robot = PointRobot(waypoints[0], grid and Planner(grid).costmap.walls)
    robot.follow(np.array(waypoints, dtype=float))
    for _ in range(ticks):
        robot.tick()
    return robot


def test_the_nine_reference_runs():
    assert [tuple(run.row().values()) for run in reference_runs()] == [
        ("open", "astar", "arrived", 7, 7, 7.0, 8),
        ("open", "dijkstra", "arrived", 7, 7, 7.0, 74),
        ("open", "direct", "arrived", None, 7, 7.0, None),
        ("u_wall", "astar", "arrived", 17, 17, 17.0, 30),
        ("u_wall", "dijkstra", "arrived", 17, 17, 17.0, 95),
        ("u_wall", "direct", "contact", None, 1.5, 1.5, None),
        ("sealed", "astar", "no_path", None, 0, 0, 6),
        ("sealed", "dijkstra", "no_path", None, 0, 0, 6),
        ("sealed", "direct", "contact", None, 1.5, 1.5, None),
    ]


@pytest.mark.parametrize(
    ("resolution", "cells", "ticks"), [(0.05, 2000, 1000), (0.1, 7, 7), (0.03, 11, 4)]
)
def test_fine_cells_neither_slow_the_robot_nor_add_a_tick(resolution, cells, ticks):
    planner = Planner(GridMap(np.zeros((1, cells + 1)), resolution, (-7.14, 3, 0)))
    result = planner.plan(planner.grid.centre((0, 0)), planner.grid.centre((cells, 0)))
    run = run_point_robot(planner, result, "astar")
    assert (run.outcome, run.ticks) == ("arrived", ticks)


@pytest.mark.parametrize(
    "corners",
    [[(0, 0), (2, 0), (2, 2), (0, 2), (0, 0.05)], [(0, 0), (1.03, 0), (1.03, 0.15), (0, 0.15)]],
)
def test_every_corner_of_a_loop_is_visited(corners):
    robot = driven(corners)
    assert [place for place in robot.trail if place in corners] == corners
    assert robot.ticks == math.ceil(10 * robot.travelled_m)


def test_a_corner_an_edge_and_a_thin_wall_are_all_contact():
    assert driven([(0.5, 0.5), (1.5, 1.5)], drawn("#. ..")).position == pytest.approx((1, 1))
    assert driven([(0.5, 1), (2.5, 1)], drawn(".#. ...")).position == pytest.approx((1, 1))
    thin = driven([(0.005, 0.005), (0.095, 0.005)], drawn(".....#....", 0.01))
    assert (thin.state, thin.ticks, thin.travelled_m) == (
        "contact",
        1,
        pytest.approx(0.045, abs=1e-6),
    )


@given(seeds)
def test_contact_and_clearance_agree_with_sampling(seed):
    grid = random_map(seed, specks=0.01)
    walls = Planner(grid).costmap.walls
    ends = grid.to_metres(np.random.default_rng(seed).uniform(-3, 40, (2, 2)))
    points = sampled(ends, 0.001)
    distances = wall_distances(grid, model_walls(grid, make_settings()), points)
    assert walls.clearance_m(*ends, 0.5) == pytest.approx(min(distances.min(), 0.5), abs=0.001)
    contact_m = walls.first_contact_m(*ends)
    if distances.min() == 0:
        assert contact_m <= math.dist(ends[0], points[distances.argmin()])
    if contact_m is not None:
        assert distances[round(contact_m / math.dist(*ends) * (len(points) - 1))] < 0.001


def test_a_new_route_is_taken_up_without_a_jump_or_a_cut_corner():
    robot = driven([(0.5, 0.5), (1.5, 0.5), (1.5, 2.5)], drawn("#. #. .."), ticks=18)
    robot.follow(np.array([(0.5, 0.5), (0.2, 0.2)]))  # planned from where the robot was
    for _ in range(50):
        before = robot.position
        robot.tick()
        assert math.dist(before, robot.position) < 0.1 + 1e-9
    assert (robot.state, robot.position) == ("arrived", (0.2, 0.2))


def test_a_route_that_passes_the_robot_is_joined_there():
    robot = driven([(0, 0), (5, 0)], ticks=3)
    robot.follow(np.array([(0, 0), (1, 0), (1, 1)]))
    robot.tick()
    assert robot.position == pytest.approx((0.4, 0))


def test_after_contact_the_robot_can_follow_a_real_route():
    grid = load_map("u_wall")
    robot = driven([grid.start, grid.goal], grid)
    robot.follow(Planner(grid).plan(robot.position, grid.goal).path)
    for _ in range(400):
        robot.tick()
    assert (robot.state, robot.position) == ("arrived", grid.goal)
