"""A body with corners in motion: the teaching follower, and the Navigator on a faulty base."""

import math
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
import shapely
from test_vehicle_inputs import control_set, saved  # noqa: F401
from vehicle_oracle import BODIES, RECTANGLE, least_gap_m, turned

from astar_grid_planner import GridMap, InputError, Navigator, Planner, load_map
from astar_grid_planner.experiments.runs import point_robot_for
from astar_grid_planner.geometry.footprint import Footprint
from astar_grid_planner.motion.simulation.base import NO_FAULTS, USUAL_FAULTS, SimulatedBase
from astar_grid_planner.motion.simulation.drive import ticks_of
from astar_grid_planner.motion.simulation.lasers import LASERS
from astar_grid_planner.motion.simulation.world import Disc, World
from astar_grid_planner.motion.teaching.body_robot import BodyRobot
from astar_grid_planner.motion.teaching.timed_robot import TimedRobot

PARKING = load_map("parking")
ROOM = GridMap(np.pad(np.zeros((76, 116), dtype=np.int8), 2, constant_values=100), 0.05)


def test_the_follower_parks_backwards_and_ends_on_the_goal():
    planner = Planner(PARKING)
    result = planner.plan(PARKING.start, PARKING.goal)
    robot, directions = point_robot_for(planner, result), []
    while robot.can_move:
        robot.tick()
        directions.append(robot.direction)
    assert robot.state == "arrived" and (directions[0], directions[-1]) == (1, -1)
    assert (*robot.position, robot.heading_rad) == pytest.approx(PARKING.goal)
    assert robot.ticks == math.ceil(10 * result.length)


@pytest.mark.parametrize(
    ("poses", "stop"),
    [
        ([(1, 2, 0), (7, 2, 0)], (5.5, 2, 0)),
        ([(1, 2, 0), (-1, 2, 0)], (0.5, 2, 0)),
        ([(3, 0.45, 0), (3, 0.45, 1.5)], (3, 0.45, 0.278)),
    ],
)
def test_contact_is_judged_with_the_polygon(poses, stop):
    robot = BodyRobot(poses[0], Footprint.read(RECTANGLE), Planner(ROOM).costmap.walls)
    robot.follow(np.array(poses, dtype=float))
    while robot.can_move:
        robot.tick()
    assert robot.state == "contact"
    assert (*robot.position, robot.heading_rad) == pytest.approx(stop, abs=0.006)


@pytest.mark.parametrize("body_comes_first", [True, False])
def test_the_timed_robot_takes_its_body_and_its_path_in_any_order(body_comes_first):
    timed, body = TimedRobot(0), Footprint.read(RECTANGLE)
    timed.on_map(Planner(ROOM).costmap.walls, "map")
    timed.on_body(body if body_comes_first else None)
    timed.on_route(np.array([(3, 2, 0), (1, 2, 0)], dtype=float), "map", 1)
    timed.on_body(body)
    for tick in range(5):
        timed.advance(tick * 10**8)
    assert (timed.robot.heading_rad, timed.speed_m_s) == pytest.approx((0, -1))


def drive(navigator, grid, start, goal, discs=(), faults=USUAL_FAULTS, ticks=1500, hook=None):
    """The true poses. `hook(base)` runs after each tick."""
    world = World(grid, grid.data == 100)
    world.discs = list(discs)
    base = SimulatedBase(start, navigator.body, world, faults, LASERS["rplidar"], seed=1)
    navigator.set_goal(goal)
    poses = [start]
    for _ in islice(ticks_of(navigator, base), ticks):
        poses.append(base.pose)
        hook and hook(base)
    assert not base.in_contact
    return np.array(poses)


def gap_to_m(disc, corners, poses):
    bodies = shapely.polygons(turned(corners, poses[:, 2]) + poses[:, None, :2])
    return shapely.distance(bodies, shapely.Point(disc[:2])).min() - disc.radius_m


def test_the_navigator_parks_a_faulty_base_backwards():
    navigator = Navigator(PARKING)
    poses = drive(navigator, PARKING, PARKING.start, PARKING.goal)
    assert navigator.state == "arrived"
    assert poses[-1] == pytest.approx(PARKING.goal, abs=0.07)
    assert least_gap_m(PARKING, navigator.body.corners, poses) > 0
    navigator.set_goal(PARKING.goal)  # the same goal again moves nothing
    pose = navigator.pose
    assert {navigator.step(1000 + tick / 10, pose) for tick in range(3)} == {(0, 0)}


@pytest.mark.parametrize("body", ["centred", "rear axle", "forks"])
def test_the_navigator_takes_a_lattice_path_round_a_post_that_the_map_lacks(body):
    navigator, post = Navigator(ROOM, footprint=BODIES[body]), Disc(3, 2, 0.15)
    poses = drive(navigator, ROOM, (1, 2, 2.5), (4.8, 2, -1), [post])
    assert navigator.state == "arrived"
    assert gap_to_m(post, BODIES[body], poses) > 0
    assert poses[-1] == pytest.approx((4.8, 2, -1), abs=0.07)


@pytest.mark.parametrize(
    ("goal", "post", "settings"),
    [
        ((3, 2, 1.57), Disc(3.15, 2.45, 0.05), {}),
        ((1.5, 2, 0), Disc(2.2, 2.15, 0.1), {"preset": "car", "reverse": True}),
    ],
    ids=["turning in place", "reversing"],
)
def test_the_monitor_alone_stops_the_body(goal, post, settings, monkeypatch):
    monkeypatch.setattr("astar_grid_planner.motion.sensing.marks.Marks.add", lambda *_: None)
    monkeypatch.setattr("astar_grid_planner.motion.control.recovery.MOST_ESCAPES", 0)
    corners = BODIES["rear axle"]
    navigator = Navigator(ROOM, footprint=corners, **settings)
    faults = replace(NO_FAULTS, delay_s=0.2)
    poses = drive(navigator, ROOM, (3, 2, 0), goal, [post], faults, ticks=100)
    assert navigator.state == "obstacle"
    assert 0 < gap_to_m(post, corners, poses) < gap_to_m(post, corners, poses[:1]) - 0.02


def test_a_path_is_kept_until_a_new_wall_meets_the_body():
    navigator, changed = (
        Navigator(ROOM, footprint=RECTANGLE, needs_scan=False),
        ROOM.with_data(ROOM.data),
    )
    navigator.set_goal((5, 2, 0))
    navigator.step(0.0, (1, 2, 0))
    changed.data[5, 60] = 100
    navigator.set_map(changed)
    navigator.step(0.1, (1, 2, 0))
    assert navigator.plans == 1
    changed.data[44, 60] = 100  # beside the base's line, and under the body's edge
    navigator.set_map(changed)
    navigator.step(0.2, (1, 2, 0))
    assert navigator.plans == 2 and navigator.route[:, 1].min() < 1.95


def refusal(navigator, start, goal):
    navigator.set_goal(goal)
    commands = {navigator.step(tick / 10, start) for tick in range(3)}
    assert commands == {(0, 0)} and navigator.state == "cannot_drive" and not navigator.has_goal
    return navigator.message


def test_a_path_that_the_base_cannot_drive_is_refused(saved):  # noqa: F811
    slide = np.outer(np.linspace(0, 1, 9)[1:], (0, 0.1)), 0
    shaft = GridMap(np.zeros((80, 19), dtype=np.int8), 0.05)
    omni = Navigator(
        shaft, footprint=RECTANGLE, control_set=saved(control_set(slide)), needs_scan=False
    )
    assert "sideways" in refusal(omni, (0.475, 0.525, 0), (0.475, 3.525, 0))
    clumsy = Navigator(
        ROOM, preset="car", turning_radius_m=0.1, min_speed_m_s=0.2, needs_scan=False
    )
    assert "radius 0.1 m" in refusal(clumsy, (2, 2, 0), (2, 3, 3))


def test_a_footprint_is_never_passed_over():
    for more in ({"radius_m": 0.3}, {"preset": "robot"}):
        with pytest.raises(InputError, match="footprint"):
            Navigator(ROOM, footprint=RECTANGLE, **more)
