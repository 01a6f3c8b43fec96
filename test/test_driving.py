"""The controller and the reasons to stop, with no ROS."""

import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, example, given, settings
from oracles import (
    model_clearances,
    model_walls,
    places_with_a_route,
    random_map,
    seeds,
    wall_distances,
)

from astar_grid_planner import GridMap, Planner, load_map
from astar_grid_planner.experiments.driven_runs import run_diff_drive
from astar_grid_planner.grid.collision.body import DiscBody
from astar_grid_planner.motion.control.driver import Driver, Observation
from astar_grid_planner.motion.control.driver_settings import Tolerances
from astar_grid_planner.motion.control.states import DriveState
from astar_grid_planner.motion.diff_drive import STOP, Limits
from astar_grid_planner.motion.sensing.senses import Sensed
from astar_grid_planner.motion.simulation.base import SimulatedBase
from astar_grid_planner.motion.simulation.world import World
from astar_grid_planner.planning.methods import find_route

ROOM = GridMap(np.zeros((80, 80)), 0.05)
LINE = np.array([(0.5, 2.0), (3.5, 2.0)])


def walls_of(grid):
    return Planner(grid).costmap.walls


def world_of(grid):
    return World(grid, grid.data > 0)


def with_box():
    data = ROOM.data.copy()
    data[36:44, 40:44] = 100
    return ROOM.with_data(data)


class Bench:
    def __init__(self, route=LINE, limits=None):
        self.driver = Driver(
            DiscBody(0.22), limits or Limits(max_delay_s=0), Tolerances(), now_s=0.0
        )
        self.driver.walls = walls_of(ROOM)
        self.base = SimulatedBase((*route[0], 0.0), 0.22, None)
        self.now_s, self.trail = 1.0, []
        self.driver.set_route(route, None, 1.0, 1.0)

    def run(self, seconds, wheels=True, **observed):
        for _ in range(round(10 * seconds)):
            self.now_s += 0.1
            command = self.driver.tick(replace(Observation(self.base.pose), **observed), self.now_s)
            self.base.move(command if wheels else STOP, 0.1)
            self.trail.append(self.base.pose[:2])
        return self.driver.state.value, command


@settings(max_examples=40)
@example(seed=346)  # the nearest open cell lies beyond the corner of a second wall
@given(seeds)
@pytest.mark.parametrize("limits", [Limits(), Limits(0.6, 1.5, 1.0, 3.0)])
def test_the_base_arrives_untouched_and_within_its_limits(limits, seed):
    grid = random_map(seed, 0.1, specks=0.005, largest=50)
    planner, random = Planner(grid, "robot"), np.random.default_rng(seed)
    certain = places_with_a_route(planner, seed, 2)
    assume(certain)
    anywhere = grid.to_metres(random.random((6, 2)) * (grid.width, grid.height)).reshape(-1, 2, 2)
    for index, places in enumerate([*certain, *anywhere]):
        start, goal = np.column_stack((places, random.uniform(-3, 3, 2))).tolist()
        result = planner.plan(start, goal)
        if not result.found:
            assert index >= len(certain)
            continue
        run = run_diff_drive(planner, result, "astar", limits)
        assert run.outcome == "arrived"
        assert math.dist(run.trail[-1], goal[:2]) < 0.05
        assert abs(math.remainder(run.poses[-1][2] - goal[2], math.tau)) < 0.02
        clearance = model_clearances(grid, planner.settings, run.trail)
        assert clearance.min() >= min(clearance[0] - 1e-9, 0.22)
        commands = np.array([STOP, *run.commands])
        peaks = *np.abs(commands).max(axis=0), *np.abs(np.diff(commands, axis=0)).max(axis=0) * 10
        assert (np.array(peaks) <= np.array(list(vars(limits).values())[:4]) + 1e-9).all()


@pytest.mark.parametrize(
    "corners", [[(0, 0), (2, 0), (2, 2), (0, 2), (0, 0.05)], [(0, 0), (1, 0), (1, 0.15), (0, 0.15)]]
)
def test_no_loop_or_hairpin_is_skipped(corners):
    bench = Bench(np.array(corners, dtype=float))
    assert bench.run(70)[0] == "arrived"
    for corner in corners:
        assert min(math.dist(corner, place) for place in bench.trail) < 0.02


def test_a_late_and_noisy_pose_still_arrives():
    planner = Planner(load_map("building"), "robot")
    result = planner.plan(planner.grid.start, planner.grid.goal)
    bench, random = Bench(result.path, Limits()), np.random.default_rng(0)
    bench.driver.walls, poses = planner.costmap.walls, [bench.base.pose] * 2
    for _ in range(2500):
        state, _ = bench.run(0.1, pose=tuple(poses[-2] + random.normal(0, 0.004, 3)))
        poses.append(bench.base.pose)
    assert state == "arrived"
    walls = model_walls(planner.grid, planner.settings)
    assert wall_distances(planner.grid, walls, bench.trail[::2]).min() > 0.22


@pytest.mark.parametrize(
    ("observed", "state", "resumes"),
    [
        ({"pose_age_s": 0.6}, "pose_stale", True),
        ({"scan_age_s": 1.1}, "scan_stale", True),
        ({"sensed": Sensed(np.array([(1.2, 2.0)]))}, "obstacle", True),
        ({"planner_age_s": 2.0}, "planner_lost", False),
        ({"pose": (1.0, 2.6, 0.0)}, "off_route", False),
    ],
)
def test_each_reason_stops_the_base_at_once(observed, state, resumes):
    bench = Bench()
    assert bench.run(2)[1].speed_m_s == 0.22
    assert bench.run(0.1, **observed) == (state, STOP)
    assert (bench.run(1)[0] == "driving") == resumes


def test_a_long_wait_gives_the_goal_up():
    bench = Bench()
    bench.run(31, pose_age_s=9.0)
    assert bench.run(1) == ("pose_stale", STOP)
    assert not bench.driver.set_route(LINE, None, 1.0, bench.now_s)
    assert bench.driver.set_route(LINE, None, bench.now_s, bench.now_s)
    assert bench.run(1)[0] == "driving"


def test_a_route_that_turns_up_long_after_its_goal_is_not_driven():
    bench = Bench()
    bench.driver.drop_route(1.0)
    assert bench.run(5) == ("no_path", STOP)
    assert bench.driver.set_route(LINE, None, 1.0, bench.now_s)
    assert not bench.driver.set_route(LINE, None, 10.0, now_s=100.0)


def test_a_stopped_base_says_so_only_until_a_new_goal_is_waiting_for_a_route():
    bench = Bench()
    bench.driver.give_up(DriveState.STOPPED_BY_USER, now_s=2.0)
    bench.driver.drop_route(goal_given_s=1.0)
    assert bench.run(2) == ("stopped_by_user", STOP)
    bench.driver.drop_route(goal_given_s=3.0)
    assert bench.run(1) == ("no_path", STOP)


def test_wheels_that_do_not_turn_are_no_progress():
    assert Bench().run(14, wheels=False) == ("no_progress", STOP)


def test_a_wall_across_the_route_stops_the_base_short_of_it():
    planner = Planner(with_box(), "robot")
    run = run_diff_drive(planner, find_route(planner, *LINE, direct=True), "direct", Limits())
    assert run.outcome == "obstacle"
    assert 0.3 < 2.0 - run.trail[-1][0] < 0.5


@pytest.mark.parametrize("near_return", ["none", "left behind", "on the body"])
def test_a_near_return_does_not_hide_a_post(near_return):
    bench, post = Bench(), (2.0, 2.12)
    for _ in range(200):
        x, y, _ = bench.base.pose
        near = {"none": [], "left behind": [(0.4, 2.0)], "on the body": [(x - 0.1, y)]}
        state, _ = bench.run(0.1, sensed=Sensed(np.array([post, *near[near_return]])))
    assert state == "obstacle"
    assert 0.22 < math.dist(bench.trail[-1], post) < 0.5
    assert bench.trail[-1][0] < 2.0


def wall_behind_and_post_ahead():
    """A disc at (1.1, 2) overlaps the wall by 0.12 m, and would graze the post by 0.02 m."""
    data = ROOM.data.copy()
    data[:, 19] = data[44, 25] = 100
    return ROOM.with_data(data)


def test_a_near_wall_does_not_hide_a_post_from_the_evaluator():
    base = SimulatedBase((1.1, 2.0, 0.0), 0.22, world_of(wall_behind_and_post_ahead()))
    for _ in range(30):
        base.move(STOP._replace(speed_m_s=0.2), 0.1)
    assert base.in_contact
    assert 0.22 < math.dist(base.pose[:2], (1.25, 2.2)) < 0.23


def test_a_near_wall_does_not_hide_a_post_from_the_monitor():
    bench = Bench(np.array([(1.1, 2.0), (3.0, 2.0)]))
    bench.driver.walls = walls_of(wall_behind_and_post_ahead())
    assert bench.run(5)[0] == "obstacle"
    assert math.dist(bench.trail[-1], (1.25, 2.2)) > 0.22


def test_a_base_inside_a_wall_does_not_drive_on_through_it():
    bench = Bench(np.array([(2.05, 2.0), (3.0, 2.0)]))
    bench.driver.walls = walls_of(with_box())
    assert bench.run(5)[0] == "obstacle"
    assert bench.trail[-1] == (2.05, 2.0)


@given(seeds)
def test_a_move_is_blocked_just_when_the_disc_closes_on_a_post(seed):
    random = np.random.default_rng(seed)
    data = np.zeros((20, 20))
    data[::2, ::2] = 100 * (random.random((10, 10)) < 0.2)  # no two posts touch
    grid = GridMap(data, 0.1)
    for start in random.uniform(0, 2, (10, 2)):
        move = np.linspace(start, start + random.uniform(-0.2, 0.2, 2), 400)
        closing_m = np.inf
        for y, x in np.argwhere(data):
            post = np.zeros_like(data)
            post[y, x] = 1
            gaps_m = wall_distances(grid, post, move)
            closes = (np.diff(gaps_m) < -1e-12) | (gaps_m[1:] == 0)
            closing_m = min(closing_m, gaps_m[1:][closes].min(initial=np.inf))
        if abs(closing_m - 0.22) > 0.001:
            assert walls_of(grid).in_collision(move[[0, -1]], 0.22) == (closing_m < 0.22)


def test_the_simulated_base_cannot_pass_a_wall():
    base = SimulatedBase((1.5, 2.0, 0.0), 0.22, world_of(with_box()))
    for _ in range(30):
        base.move(STOP._replace(speed_m_s=0.2), 0.1)
    assert base.in_contact
    assert base.pose[0] == pytest.approx(1.775, abs=0.01)
