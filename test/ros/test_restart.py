"""A simulator and its clock start again, under nodes that have no use_sim_time."""

from bus import Bus, needs  # isort: skip
import json
from contextlib import suppress

import pytest
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState
from nav2_world import NORTH_DOOR, door, hall
from rosgraph_msgs.msg import Clock
from std_srvs.srv import Trigger
from test_nav2 import at, outcome, send

from astar_grid_planner import InputError, load_map
from astar_grid_planner.geometry.footprint import Footprint
from astar_grid_planner.maps.live.message_fields import read_path
from astar_grid_planner.maps.nav2.capture import Capture
from astar_grid_planner.ros.conversions.messages import header, stamp_of, transform_message
from astar_grid_planner.ros.topics.frames import Frames, TransformSender

pytestmark = needs("tf2_geometry_msgs")
STEP_NS = 50_000_000
BOX = "[[0.3, 0.2], [0.3, -0.2], [-0.2, -0.2], [-0.2, 0.2]]"


@pytest.fixture
def bus():
    with Bus("") as bus:
        yield bus


class Simulator:
    """A clock, and a robot that stands still."""

    def __init__(self, bus, time_s, place):
        self._clock = bus.node.create_publisher(Clock, "/clock", 10)
        self._transforms = TransformSender(bus.node)
        self.start(time_s, place)
        bus.node.create_timer(STEP_NS / 1e9, self._step)

    def start(self, time_s, place):
        self.now_ns, self._place = int(time_s * 1e9), place

    def _step(self):
        self.now_ns += STEP_NS
        self._clock.publish(Clock(clock=stamp_of(self.now_ns)))
        self._transforms.send(
            transform_message((0, 0, 0), header("map", self.now_ns + 10 * STEP_NS), "odom"),
            transform_message(self._place, header("odom", self.now_ns), "base_link"),
        )


@pytest.mark.parametrize("last_s", [8, 500], ids=["within tf2's cache", "beyond it"])
def test_the_newest_pose_is_the_present_one(bus, last_s):
    frames, simulator = Frames(bus.node), Simulator(bus, last_s, (1, 0, 0))

    def x_m():
        with suppress(InputError):
            return frames.lookup("map", "base_link").transform.translation.x

    assert bus.until(x_m) == 1
    simulator.start(0, (2, 0, 0))
    bus.until(lambda: simulator.now_ns > 2e9)
    assert x_m() == 2


def start_planner_server(bus, folder):
    costmap = {
        "footprint": BOX,
        "plugins": ["static_layer"],
        "static_layer": {"plugin": "nav2_costmap_2d::StaticLayer", "map_topic": "/map"},
        "always_send_full_costmap": True,
    }
    planner = {"GridBased": {"plugin": "nav2_navfn_planner::NavfnPlanner"}}
    sections = {"/**": {"use_sim_time": True}, "planner_server": planner}
    sections["global_costmap/global_costmap"] = costmap
    file = folder / "nav2.yaml"
    file.write_text(json.dumps({name: {"ros__parameters": v} for name, v in sections.items()}))
    server = bus.run(
        "ros2", "run", "nav2_planner", "planner_server", "--ros-args", "--params-file", file
    )
    for step in (Transition.TRANSITION_CONFIGURE, Transition.TRANSITION_ACTIVATE):
        request = ChangeState.Request(transition=Transition(id=step))
        assert bus.call(ChangeState, "planner_server/change_state", request).success
    return server


@needs("nav2_planner", "nav2_navfn_planner", "ros2run")
def test_paths_and_captures_are_of_the_new_run(bus, tmp_path):
    bus.start("astar_for_nav2", preset="robot")
    bus.start("astar_gateway")
    watcher = bus.start("nav2_watcher", out=tmp_path)
    simulator, goal = Simulator(bus, 500, (2.0, 1.5, 0.0)), at(8.0, 5.5)

    def our_path():
        request = send(bus, "astar_gateway/", use_start=False, goal=goal)
        return outcome(bus, request).result.path

    def run_nav2(grid):
        bus.send_map(grid)
        server, since_ns = start_planner_server(bus, tmp_path), simulator.now_ns
        bus.until(lambda: "Watching Nav2" in watcher.log and simulator.now_ns > since_ns + 4e9)
        assert outcome(bus, send(bus, use_start=False, goal=goal)).result.path.poses
        return server

    server = run_nav2(hall())
    assert read_path(our_path())[0] == pytest.approx((2.0, 1.5))
    server.stop()
    simulator.start(0, (3.5, 5.5, 1.0))
    run_nav2(hall(door(NORTH_DOOR)))
    answer = bus.call(Trigger, "nav2_watcher/save")
    path = read_path(our_path())
    assert path[0] == pytest.approx((3.5, 5.5))
    assert path[:, 1].min() < 2.2  # by the door that is still open
    capture = load_map(answer.message.split()[1].removesuffix(".")).attached(Capture)
    assert capture.previous is None
    assert capture.footprint.middle == pytest.approx(Footprint.read(BOX).middle, abs=0.01)
