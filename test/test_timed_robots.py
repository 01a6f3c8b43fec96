"""The point robot and the simulated base on a clock, as their nodes run them."""

import numpy as np
import pytest

from astar_grid_planner import InputError, load_map
from astar_grid_planner.grid.collision.walls import Walls
from astar_grid_planner.motion.diff_drive import STOP, Command
from astar_grid_planner.motion.simulation.base import SimulatedBase
from astar_grid_planner.motion.simulation.timed_base import FirstGoal, TimedBase
from astar_grid_planner.motion.teaching.timed_robot import TimedRobot

GRID = load_map("u_wall")
WALLS = Walls(GRID, GRID.data > 0)
ROUTE = np.array([(0.5, 0.5), (9.5, 0.5)])


def ns(seconds):
    return round(seconds * 1e9)


def with_route(route=ROUTE):
    timed = TimedRobot(0)
    timed.on_map(WALLS, "map")
    timed.on_route(route, "map", planned_ns=7)
    return timed


def x_after(timed, *times_s, **options):
    for time_s in times_s:
        timed.advance(ns(time_s), **options)
    return pytest.approx(timed.robot.position[0])


def test_late_early_and_missed_ticks_lose_no_distance():
    timed = with_route()
    assert x_after(timed, 0.1) == 0.5
    assert x_after(timed, 0.24, 0.26, 0.27, 2.1) == 2.5
    assert (timed.state, timed.speed_m_s) == ("moving", pytest.approx(1.0))


@pytest.mark.parametrize("jump_to_s", [1000, -50])
def test_a_clock_that_is_set_moves_nothing(jump_to_s):
    timed = with_route()
    assert x_after(timed, 0, 1, jump_to_s) == 1.5
    assert x_after(timed, jump_to_s + 1) == 2.5


def test_a_new_route_is_taken_up_without_a_pause():
    timed = with_route()
    assert x_after(timed, 0, 1) == 1.5
    timed.on_route(ROUTE, "map", planned_ns=8)
    assert x_after(timed, 1.1) == 1.6


@pytest.mark.parametrize(("start_ns", "state", "x"), [(6, "moving", 1.5), (8, "idle", 0.5)])
def test_a_start_that_comes_late_drops_only_a_route_that_is_older(start_ns, state, x):
    timed = with_route()
    timed.on_start((0.5, 0.5), start_ns)
    assert (x_after(timed, 0, 1), timed.state) == (x, state)


def test_it_waits_for_the_search_of_its_own_route():
    timed = with_route()
    timed.on_played(6)
    assert (x_after(timed, 0, 1, wait_for_search=True), timed.state) == (0.5, "waiting")
    timed.on_played(7)
    assert x_after(timed, 2, 3, wait_for_search=True) == 1.5


def test_it_says_what_holds_it_back():
    timed = TimedRobot(0, "/a/map")
    timed.on_route(ROUTE, "odom", planned_ns=7)
    assert timed.advance(ns(1)) == "waiting for a map on /a/map"
    timed.on_map(WALLS, "map")
    assert "'odom'" in timed.advance(ns(2))
    timed.on_map(WALLS, "odom")
    assert timed.advance(ns(3), problem="a bad parameter") == "a bad parameter"
    assert (timed.state, timed.robot.position) == ("waiting", (0.5, 0.5))
    assert x_after(timed, 4, 5) == 1.5


def test_a_route_in_another_frame_is_refused():
    with pytest.raises(InputError, match="'odom'"):
        with_route().on_route(ROUTE, "odom", planned_ns=8)


def test_an_empty_route_is_reported_even_before_there_is_a_robot():
    timed = with_route(ROUTE[:0])
    timed.advance(0)
    assert (timed.state, timed.robot) == ("no_path", None)


def test_a_wall_that_appears_stops_it():
    timed, walls = with_route(), GRID.data > 0
    walls[0, 3] = True
    timed.on_map(Walls(GRID, walls), "map")
    assert (x_after(timed, 0, 5), timed.state) == (3.0, "contact")


def test_the_base_stops_half_a_second_after_the_last_command():
    timed = TimedBase(SimulatedBase((0.0, 0.0, 0.0), 0.22, None), 0)
    timed.on_command(Command(1.0, 0.0), ns(1.0))
    timed.on_command(Command(2.0, 0.0), ns(1.3))
    for tenth in range(14, 30):
        timed.advance(ns(tenth / 10))
    assert (timed.base.pose[0], timed.command) == (pytest.approx(0.3 + 2 * 0.5), STOP)


def test_the_first_goal_is_sent_once_and_a_second_after_the_others_are_ready():
    first = FirstGoal((1.0, 2.0))
    sent_s = [tenth / 10 for tenth in range(60) if first.due(tenth >= 20, ns(tenth / 10))]
    assert sent_s == [3.0]
