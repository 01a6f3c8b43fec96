"""`path_follower` on a simulated clock, alone and with the planner."""

from bus import Bus, place_of, text_of  # isort: skip
import math

import numpy as np
import pytest
from nav_msgs.msg import Odometry, Path
from rosgraph_msgs.msg import Clock
from std_msgs.msg import String

from astar_grid_planner import load_map
from astar_grid_planner.geometry.path import Path as Route
from astar_grid_planner.maps.live.message_fields import nanoseconds_of, read_path
from astar_grid_planner.ros.conversions.messages import header, path_message, pose_message, stamp_of


class Rig:
    def __init__(self, bus):
        self.bus, self.now_ns = bus, 10**9
        self.states = bus.listen(String, "follower_state", keep=text_of)
        self.odometry = bus.listen(Odometry, "odom", latched=False)
        self.trails = bus.listen(Path, "trail", keep=read_path)
        bus.send_map(load_map("u_wall"))
        self.process = bus.start("path_follower", use_sim_time=True)
        bus.until(lambda: self.states)
        bus.send("/clock", Clock(clock=stamp_of(self.now_ns)))
        bus.settle("path_follower")

    def follow(self, *points, frame="map"):
        points = np.reshape(points, (-1, 2))
        self.bus.send(
            "plan",
            path_message(Route.through(points), header(frame, self.now_ns)),
            latched=True,
        )
        self.bus.settle("path_follower")

    def place(self, *place):
        self.bus.send("start_pose", pose_message(place, "map", self.now_ns), latched=True)
        self.bus.settle("path_follower")

    def advance(self, seconds):
        self.now_ns += round(seconds * 10) * 10**8
        self.bus.send("/clock", Clock(clock=stamp_of(self.now_ns)))
        self.bus.until(
            lambda: self.odometry and nanoseconds_of(self.odometry[-1].header.stamp) == self.now_ns
        )
        self.bus.settle("path_follower")
        return self.states[-1], pytest.approx(place_of(self.odometry[-1]))


@pytest.fixture(scope="module")
def rig():
    with Bus() as bus:
        yield Rig(bus)


def test_one_metre_a_second_of_the_nodes_clock(rig):
    rig.place(0.5, 0.5)
    rig.follow((0.5, 0.5), (0.5, 1.5), (2.5, 1.5))
    assert rig.advance(0.1) == ("moving", (0.5, 0.5))
    assert rig.advance(2.9) == ("moving", (2.4, 1.5))
    assert rig.odometry[-1].twist.twist.linear.x == pytest.approx(1.0)
    assert rig.advance(0.1) == ("arrived", (2.5, 1.5))
    assert rig.odometry[-1].child_frame_id == "point_robot"
    np.testing.assert_allclose(rig.trails[-1], [(0.5, 0.5), (0.5, 1.5), (2.5, 1.5)])


def test_contact_stops_it(rig):
    rig.place(3.5, 4.5)
    rig.follow((3.5, 4.5), (10.5, 4.5))
    rig.advance(0.1)
    assert rig.advance(5) == ("contact", (5, 4.5))
    assert "1.50 m in 1.5 s" in rig.process.log


@pytest.mark.parametrize("stop", [[], [(1.0, math.nan)]])
def test_a_new_path_is_taken_up_and_an_empty_or_broken_one_stops_it(rig, stop):
    rig.place(0.5, 0.5)
    rig.follow((0.5, 0.5), (9.5, 0.5))
    rig.advance(0.1)
    rig.advance(1.2)
    rig.follow((1.5, 0.5), (2.5, 0.5), (2.5, 1.5))
    assert rig.advance(1) == ("moving", (2.5, 0.7))
    rig.follow(*stop)
    assert rig.advance(1) == ("no_path", (2.5, 0.7))


def test_another_frame_is_never_taken_for_the_map_and_base_link_is_refused(rig):
    rig.place(0.5, 0.5)
    rig.follow((7.5, 0.5), (9.5, 0.5), frame="odom")
    rig.advance(0.1)
    assert rig.advance(1)[1] == (0.5, 0.5)
    assert "'odom'" in rig.process.log
    assert not rig.bus.set("path_follower", robot_frame="base_link").successful


def test_once_the_robot_has_moved_a_new_goal_is_planned_from_there():
    with Bus() as bus:
        plans, states = (
            bus.listen(Path, "plan", keep=read_path),
            bus.listen(String, "follower_state", keep=text_of),
        )
        places = bus.listen(Odometry, "odom", latched=False, keep=place_of)
        bus.start("map_publisher", map="open")
        bus.start("astar_planner", start="0.5,0.5", goal="2.5,0.5", playback_s=0.5)
        bus.start("path_follower", wait_for_search=True)
        bus.until(lambda: "arrived" in states)
        bus.send_goal(2.5, 1.5)
        bus.until(lambda: places[-1] == (2.5, 1.5))
        assert plans[-1].tolist() == [[2.5, 0.5], [2.5, 1.5]]
        bus.send_start(4.5, 1.5)
        bus.until(lambda: plans[-1][0].tolist() == [4.5, 1.5] and places[-1][0] > 3)
