"""What the driver accepts from its planner, and what it sends to its base."""

import math

import numpy as np
import pytest

from astar_grid_planner import InputError
from astar_grid_planner.motion.commanding import CommandGate, choose_command_type
from astar_grid_planner.motion.diff_drive import STOP, Command
from astar_grid_planner.motion.planner_link import Heartbeat, check_route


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
