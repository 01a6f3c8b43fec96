"""`navigate_to_pose`, on the noisy simulated base."""

from bus import Bus, needs, text_of  # isort: skip
import math

import numpy as np
import pytest
from geometry_msgs.msg import PoseStamped
from oracles import wall_distances
from rclpy.action import ActionClient
from std_msgs.msg import String
from test_drive_launch import saved, two_rooms

from astar_grid_planner import GridMap
from astar_grid_planner.maps.live.message_fields import read_pose
from astar_grid_planner.ros.conversions.messages import pose_message

pytestmark = needs("ros2launch", "tf2_ros", "nav2_msgs", "astar_grid_planner")
SUCCEEDED, CANCELED, ABORTED = 4, 5, 6
BRAKING_STEPS = 38
"""Of the simulated base, which are 1.5 s."""
ZONE = GridMap(np.full((4, 8), 100), 0.05, (0.8, 1.9))


class Script:
    def __init__(self, bus, folder, masks):
        from nav2_msgs.action import NavigateToPose

        self.bus, self._goal, self.left_m = bus, NavigateToPose.Goal, []
        self.states = bus.listen(String, "driver_state", keep=text_of)
        self.places = bus.listen(
            PoseStamped, "sim_base/true_pose", False, lambda each: read_pose(each.pose, "its")[:2]
        )
        files = {"map": saved(two_rooms(0), folder), "keepout": saved(ZONE, masks)}
        self.launch = bus.launch("drive", start="1 1", goal="1.2 1", noise="true", seed=3, **files)
        self._client = ActionClient(bus.node, NavigateToPose, "sim_base/navigate_to_pose")
        bus.until(lambda: "arrived" in self.states and self._client.server_is_ready())

    def send(self, *pose, frame="map"):
        sent = self._client.send_goal_async(
            self._goal(pose=pose_message(pose, frame)),
            lambda message: self.left_m.append(message.feedback.distance_remaining),
        )
        self.bus.until(sent.done)
        return sent.result()

    def outcome(self, handle):
        result = handle.get_result_async()
        self.bus.until(result.done)
        return result.result().status, result.result().result.error_msg

    def assert_stands_still(self):
        self.bus.more(self.places, BRAKING_STEPS)
        before = self.places[-1]
        self.bus.more(self.places, BRAKING_STEPS)
        assert self.places[-1] == before

    def let_move(self):
        before = self.places[-1]
        self.bus.until(lambda: math.dist(self.places[-1], before) > 0.05)


@pytest.fixture(scope="module")
def script(tmp_path_factory):
    with Bus() as bus:
        yield Script(bus, tmp_path_factory.mktemp("map"), tmp_path_factory.mktemp("mask"))


def test_it_succeeds_at_the_goal_and_keeps_out_of_the_zone(script):
    status, message = script.outcome(script.send(1.0, 2.8, 1.0))
    assert (status, "from the goal" in message) == (SUCCEEDED, True)
    assert math.dist(script.places[-1], (1.0, 2.8)) < 0.1
    assert wall_distances(ZONE, ZONE.data > 0, script.places).min() > 0.22
    assert max(script.left_m) > 1.8 > 0.1 > script.left_m[-1]


@pytest.mark.parametrize(
    ("goal", "frame", "cause"),
    [
        ((2.5, 3.0), "map", "no_path: the goal (2.5, 3) m is in a wall"),
        ((1.0, 2.0), "map", "keepout zone"),
        ((1.0, 1.0), "nowhere", "'nowhere'"),
        ((math.nan, 1.0), "map", "position.x"),
    ],
)
def test_a_goal_that_cannot_be_reached_is_aborted_with_the_cause(script, goal, frame, cause):
    status, message = script.outcome(script.send(*goal, frame=frame))
    assert (status, cause in message) == (ABORTED, True), message
    script.assert_stands_still()


@pytest.mark.parametrize("has_set_off", [False, True])
def test_a_cancelled_goal_stops_the_base(script, has_set_off):
    handle = script.send(4.0, 1.0)
    if has_set_off:
        script.let_move()
    handle.cancel_goal_async()
    assert script.outcome(handle)[0] == CANCELED
    script.assert_stands_still()


def test_a_newer_goal_or_the_end_of_the_launch_aborts_a_goal(script):
    first = script.send(4.0, 1.0)
    script.let_move()
    second = script.send(4.0, 3.0)
    assert script.outcome(first) == (ABORTED, "another goal replaced it")
    script.let_move()
    script.bus.send("sim_base/goal_pose", pose_message((4.0, 2.0), "map"))
    assert script.outcome(second) == (ABORTED, "another goal replaced it")
    result = script.send(4.0, 1.0).get_result_async()
    script.let_move()
    script.launch.stop()
    script.bus.until(result.done, 10)
    assert result.result().result.error_msg.startswith("shut_down")


def test_the_newest_goal_from_before_the_planner_is_up_waits_for_it():
    from nav2_msgs.action import NavigateToPose

    with Bus() as bus:
        bus.send_map(two_rooms(0))
        shared = {"preset": "robot", "pose_from": "tf", "base_frame": "early_base"}
        wires = {"cmd_vel": "sim_base/cmd_vel", "scan": "sim_base/scan"}
        bus.start("sim_base", start="1,1", base_frame="early_base")
        bus.start("base_driver", wires, **shared)
        client = ActionClient(bus.node, NavigateToPose, "base_driver/navigate_to_pose")
        bus.until(client.server_is_ready)
        results = []
        for goal in (1.0, 3.0), (1.5, 1.0):
            sent = client.send_goal_async(NavigateToPose.Goal(pose=pose_message(goal, "map")))
            bus.until(sent.done)
            results.append(sent.result().get_result_async())
        bus.start("astar_planner", wires, drives_base=True, **shared)
        bus.until(lambda: all(result.done() for result in results))
        assert [result.result().status for result in results] == [ABORTED, SUCCEEDED]
