"""What the driver accepts from its planner, and what it sends to its base."""

import math

import numpy as np
import pytest

from astar_grid_planner import InputError
from astar_grid_planner.grid.collision.body import DiscBody
from astar_grid_planner.motion.control.driver import Driver
from astar_grid_planner.motion.control.driver_settings import Tolerances
from astar_grid_planner.motion.control.states import DriveState
from astar_grid_planner.motion.diff_drive import STOP, Command, Limits
from astar_grid_planner.motion.links.commanding import CommandGate, Watchdog, choose_command_type
from astar_grid_planner.motion.links.navigation_goal import Ending, NavigationGoal
from astar_grid_planner.motion.links.planner_link import Heartbeat, check_route


def test_only_a_planner_that_restarts_during_a_drive_loses_the_goal():
    heartbeat = Heartbeat()
    beats = [("a", True), ("a", True), ("b", True), ("b", True), ("c", False), ("c", True)]
    lost = [heartbeat.hear(run, 1.0, has_goal) for run, has_goal in beats]
    assert lost == [False, False, True, False, False, False]


def test_a_heartbeat_is_old_before_the_first_beat_and_after_time_jumps_back():
    heartbeat = Heartbeat()
    assert heartbeat.age_s(0.0) == math.inf
    heartbeat.hear("a", 10.0, has_goal=False)
    assert (heartbeat.age_s(10.5), heartbeat.age_s(2.0)) == (0.5, 8.0)


@pytest.mark.parametrize("plans_polygon", [False, True])
@pytest.mark.parametrize("has_polygon", [False, True])
def test_the_driver_and_the_planner_must_have_the_same_kind_of_body(plans_polygon, has_polygon):
    heartbeat = Heartbeat()
    assert not heartbeat.hear(Heartbeat.text("a", not plans_polygon), 0.0, has_goal=True)
    assert not heartbeat.hear(Heartbeat.text("a", plans_polygon), 0.0, has_goal=True)
    assert ("footprint" in heartbeat.body_problem(has_polygon)) == (plans_polygon != has_polygon)


@pytest.mark.parametrize(
    ("length_m", "frame", "cause"),
    [(1, "odom", "'odom', not 'map'"), (1, "", "'', not 'map'"), (5001, "map", "5000 m")],
)
def test_routes_that_a_base_must_not_drive(length_m, frame, cause):
    check_route(np.array([(0, 0), (5000, 0)]), "map", "map")
    with pytest.raises(InputError, match=cause):
        check_route(np.array([(0, 0), (length_m, 0)]), frame, "map")


@pytest.mark.parametrize(
    ("wanted", "heard", "in_use", "chosen"),
    [
        ("auto", {"twist_stamped"}, None, "twist_stamped"),
        ("auto", {"twist_stamped"}, "twist", "twist_stamped"),
        ("auto", {"twist", "twist_stamped"}, "twist", "twist"),
        ("twist", set(), None, "twist"),
        ("twist", {"twist", "twist_stamped"}, "twist_stamped", "twist"),
    ],
)
def test_the_command_type_is_the_one_that_the_base_hears(wanted, heard, in_use, chosen):
    assert choose_command_type(wanted, heard, in_use, "/cmd_vel") == chosen


@pytest.mark.parametrize(
    ("wanted", "heard", "in_use", "cause"),
    [
        ("auto", set(), "twist", "nothing listens on /cmd_vel"),
        ("auto", {"twist", "twist_stamped"}, None, "twist and twist_stamped; set cmd_vel_type"),
        ("auto", {"std_msgs/msg/String"}, None, "std_msgs/msg/String"),
        ("twist", {"twist_stamped"}, None, "listens on /cmd_vel for twist_stamped"),
    ],
)
def test_a_command_type_is_never_guessed(wanted, heard, in_use, cause):
    with pytest.raises(InputError, match=cause):
        choose_command_type(wanted, heard, in_use, "/cmd_vel")


def test_ten_zeros_follow_a_start_or_a_stop_and_then_silence():
    gate, expected = CommandGate(), [True] * 10 + [False] * 5
    assert [gate.lets_through(STOP) for _ in expected] == expected
    assert gate.lets_through(Command(0.0, 0.1))
    assert [gate.lets_through(STOP) for _ in expected] == expected
    assert all(gate.lets_through(STOP, insist=True) for _ in expected)
    assert [gate.lets_through(STOP) for _ in expected] == expected


def test_the_watchdog_sends_zeros_only_for_a_driver_that_dies_while_it_commands():
    def zeros_after(*states):
        watchdog = Watchdog()
        for state in states:
            watchdog.hear(state, 0.0)
        return [tick for tick in range(30) if watchdog.wants_zero(tick / 10, 0.4)]

    assert zeros_after("driving") == zeros_after("", "obstacle") == list(range(5, 15))
    assert zeros_after() == zeros_after("driving", "") == []


def test_the_driver_knows_whether_a_goal_with_no_route_may_yet_set_it_off():
    driver = Driver(DiscBody(0.22), Limits(), Tolerances(), now_s=0.0)
    assert not driver.may_set_off(1.0)
    driver.drop_route(goal_given_s=10.0)
    assert (driver.may_set_off(39.0), driver.may_set_off(41.0)) == (True, False)
    driver.give_up(DriveState.STOPPED_BY_USER, 12.0)
    assert not driver.may_set_off(13.0)


def goal_and_driver():
    return NavigationGoal(10.0, newest_given_s=9.95), Driver(
        0.22, Limits(), Tolerances(), now_s=0.0
    )


def test_a_navigation_goal_ends_with_its_own_drive_and_not_with_an_earlier_one():
    goal, driver = goal_and_driver()
    driver.give_up(DriveState.ARRIVED, 10.0)
    assert goal.admits_route(9.95, False, 10.0)
    assert (goal.watch(driver, False, 10.1), goal.ending) == (False, None)
    assert goal.admits_route(10.01, False, 10.2)
    driver.set_goal(10.01, 10.2)
    assert (goal.watch(driver, False, 99.0), goal.ending) == (False, None)
    driver.give_up(DriveState.OFF_ROUTE, 99.0)
    assert (goal.watch(driver, False, 99.1), goal.ending.state) == (False, "off_route")


def test_a_goal_that_was_called_off_or_refused_never_gets_its_route():
    cancelled, driver = goal_and_driver()
    cancelled.end(Ending.of(DriveState.STOPPED_BY_USER))
    refused = goal_and_driver()[0]
    assert refused.admits_route(10.01, True, 10.2)
    assert [refused.watch(driver, False, now_s) for now_s in (11, 13, 14)] == [False, True, False]
    for goal in (cancelled, refused):
        assert [goal.admits_route(given_s, False, 15) for given_s in (10.01, 14)] == [False, True]


def test_a_newer_goal_ends_an_goal():
    goal, _ = goal_and_driver()
    assert goal.admits_route(10.01, False, 10.2)
    assert goal.admits_route(12.0, False, 12.1)
    assert goal.ending.cause == "another goal replaced it"
