"""`base_driver`: each reason to stop, judged by the last command that the base received."""

from bus import Bus, text_of  # isort: skip
import array
import math
import signal

import numpy as np
import pytest
from geometry_msgs.msg import Twist, TwistStamped
from nav_msgs.msg import Odometry, Path
from sensor_msgs.msg import LaserScan
from std_msgs.msg import Header, String
from std_srvs.srv import Trigger

from astar_grid_planner import GridMap
from astar_grid_planner.geometry.path import Path as Route
from astar_grid_planner.motion.links.commanding import ZEROS_AFTER_A_STOP
from astar_grid_planner.ros.conversions.messages import (
    LATCHED,
    header,
    odometry_messages,
    path_message,
)

ROOM = GridMap(np.pad(np.zeros((8, 16)), ((0, 0), (0, 1)), constant_values=100), 0.25)
ROUTE = np.array([(1.0, 1.0), (3.5, 1.0)])


class Rig:
    """A base whose wheels are off the ground, and the planner's heartbeat."""

    def __init__(self, bus, command_type=Twist, topic="cmd_vel", **parameters):
        self.bus, self._topic, self._has_scan = bus, topic, False
        self.mend()
        self.commands = bus.listen(command_type, topic, latched=False, keep=self._velocities)
        self.states = bus.listen(String, "driver_state", keep=text_of)
        self._beats = bus.listen(String, "driver_heartbeat", latched=False, keep=text_of)
        self._plan = bus.node.create_publisher(Path, "base_plan", LATCHED)
        kinds = {"odom": Odometry, "scan": LaserScan, "planner_heartbeat": Header}
        self._senses = {
            topic: bus.node.create_publisher(kind, topic, 1) for topic, kind in kinds.items()
        }
        bus.node.create_timer(0.2, self._sense)
        bus.send_map(ROOM)
        timeouts = {"pose_timeout_s": 2.0, "scan_timeout_s": 2.0, "planner_timeout_s": 3.0}
        self._parameters = {"pose_from": "odom", "progress_timeout_s": 60.0} | timeouts | parameters
        self.start()

    def start(self):
        self.states.clear()
        self.process = self.bus.start("base_driver", {"cmd_vel": self._topic}, **self._parameters)
        self.bus.until(lambda: "idle" in self.states and self._plan.get_subscription_count())
        self.bus.until(lambda: all(each.get_subscription_count() for each in self._senses.values()))
        self.bus.settle("base_driver")  # it has now discovered the senses
        self.refresh()

    def refresh(self):
        """Wait until the driver has read each sense as it is now."""
        self._has_scan = False
        self._sense()
        self.bus.settle("base_driver", *self._senses.values())

    def mend(self):
        self.pose, self.range_m, self.silent, self.planner_run = (
            (1.0, 1.0, 0.0),
            3.0,
            "",
            "first",
        )

    @staticmethod
    def _velocities(message):
        twist = getattr(message, "twist", message)
        return twist.linear.x, twist.angular.z

    def _sense(self):
        now_ns, self._has_scan = self.bus.now_ns(), not self._has_scan
        scan = LaserScan(
            header=header("base_link", now_ns), angle_increment=math.tau / 72, range_max=5.0
        )
        scan.ranges = array.array("f", [self.range_m] * 72)
        odometry = odometry_messages(self.pose, 0, 0, header("map", now_ns), "base_link")[0]
        for topic, message in zip(
            self._senses, (odometry, scan, header(self.planner_run, now_ns)), strict=True
        ):
            # An emulated driver needs most of its time for five scans a second.
            if topic != self.silent and (topic != "scan" or self._has_scan):
                self._senses[topic].publish(message)

    def send_route(self, route=ROUTE, frame="map", goal_ns=None):
        now_ns = self.bus.now_ns()
        self._plan.publish(
            path_message(
                Route.through(route), header(frame, now_ns), header(frame, goal_ns or now_ns)
            )
        )
        return now_ns

    def set_off(self):
        self.commands.clear()
        goal_ns = self.send_route()
        self.bus.until(lambda: self.commands[-1:] == [(0.22, 0)] and self._beats[-1:] != [""])
        return goal_ns

    def assert_stops(self, state):
        self.bus.until(lambda: self.states[-1] == state)
        self.let_command(10)
        assert (self.states[-1], self.commands[-1]) == (state, (0, 0))

    def let_command(self, count):
        """Wait for so many more commands, or until the driver says that it has sent its last."""
        wanted = len(self.commands) + count
        self.bus.until(lambda: len(self.commands) >= wanted or self._beats[-1:] == [""])


@pytest.fixture(scope="module")
def shared_rig():
    with Bus() as bus:
        yield Rig(bus)


@pytest.fixture
def rig(shared_rig):
    shared_rig.mend()
    shared_rig.bus.send_map(ROOM)
    shared_rig.bus.call(Trigger, "base_driver/stop")
    shared_rig.refresh()
    shared_rig.let_command(1)
    shared_rig.goal_ns = shared_rig.set_off()
    return shared_rig


@pytest.mark.parametrize(
    ("fault", "state"),
    [
        ({"silent": "odom"}, "pose_stale"),
        ({"pose": (math.nan, 1.0, 0.0)}, "pose_stale"),
        ({"silent": "scan"}, "scan_stale"),
        ({"range_m": math.nan}, "scan_stale"),
        ({"silent": "planner_heartbeat"}, "planner_lost"),
        ({"planner_run": "restarted"}, "planner_lost"),
        ({"range_m": 0.3}, "obstacle"),
        ({"pose": (1.0, 1.7, 0.0)}, "off_route"),
    ],
    ids=str,
)
def test_a_fault_stops_the_base(rig, fault, state):
    vars(rig).update(fault)
    rig.assert_stops(state)


@pytest.mark.parametrize(
    "path",
    [{"route": ROUTE[:0]}, {"route": ROUTE * math.nan}, {"frame": "odom"}],
    ids=["empty", "nan", "frame"],
)
def test_an_empty_or_broken_path_stops_the_base(rig, path):
    rig.send_route(**path)
    rig.assert_stops("no_path")


def test_a_wall_that_appears_on_the_map_stops_the_base(rig):
    rig.pose = (1.2, 1.0, 0.0)
    data = ROOM.data.copy()
    data[:, 6] = 100
    rig.bus.send_map(ROOM.with_data(data))
    rig.assert_stops("obstacle")


def test_the_user_stops_it_and_a_new_route_to_the_old_goal_does_not_start_it(rig):
    assert rig.bus.call(Trigger, "base_driver/stop").success
    rig.send_route(goal_ns=rig.goal_ns)
    rig.bus.until(lambda: "old goal" in rig.process.log)
    rig.assert_stops("stopped_by_user")


def test_no_progress_stops_the_base(rig):
    rig.bus.set("base_driver", progress_timeout_s=2.0)
    rig.bus.until(lambda: rig.states[-1] == "idle" and rig.commands[-1] == (0, 0))
    rig.set_off()
    rig.assert_stops("no_progress")
    rig.bus.set("base_driver", progress_timeout_s=60.0)
    assert not rig.bus.set("base_driver", radius_m=0.0).successful


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_the_base_and_a_restart_ignores_the_old_path(rig, number):
    rig.process.popen.send_signal(number)
    rig.bus.until(lambda: rig.states[-1] == "shut_down")
    assert rig.process.stop(number) == 0
    rig.bus.settle("tester")  # we have now read its last commands
    assert (rig.states[-1], rig.commands[-1]) == ("shut_down", (0, 0))
    rig.commands.clear()
    rig.start()
    rig.send_route(goal_ns=rig.goal_ns)
    rig.bus.until(lambda: "old goal" in rig.process.log)
    rig.bus.let_tick("base_driver", 10)
    assert rig.states[-1] == "idle"
    assert set(rig.commands) <= {(0, 0)}


@pytest.mark.parametrize("topic", ["cmd_vel", "diff_drive_controller/cmd_vel"])
def test_the_watchdog_stops_the_base_of_a_driver_that_is_killed(topic):
    with Bus() as bus:
        watchdog = bus.start("base_watchdog")
        bus.send("driver_heartbeat", String(data=" not/a topic"))
        bus.until(lambda: "Refused the driver's topic" in watchdog.log)
        rig = Rig(bus, TwistStamped, topic)
        rig.set_off()
        bus.until(lambda: bus.node.count_publishers(topic) == 2)
        bus.until(lambda: "Watching the driver" in watchdog.log)
        bus.more(rig.commands, 2)
        bus.settle("base_watchdog")
        rig.process.stop(signal.SIGKILL)
        bus.until(lambda: rig.commands[-1] == (0, 0) and "is told to stop" in watchdog.log)
        bus.let_tick("base_watchdog", ZEROS_AFTER_A_STOP + 5)
        rig.commands.clear()
        bus.let_tick("base_watchdog", 10)
        assert rig.commands == []


def test_a_wrong_command_type_is_named_and_auto_finds_the_right_one():
    with Bus() as bus:
        rig = Rig(bus, TwistStamped, cmd_vel_type="twist")
        rig.send_route()
        bus.until(
            lambda: "listens on" in rig.process.log and "for twist_stamped" in rig.process.log
        )
        bus.set("base_driver", cmd_vel_type="auto")
        bus.until(lambda: (0, 0) in rig.commands)
        rig.set_off()
        bus.until(lambda: rig.states[-1] == "driving")
