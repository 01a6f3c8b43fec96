"""Poses and scans in frames that are rolled or pitched, on the real tf2."""

from bus import Bus, needs  # isort: skip
import array
import math

import numpy as np
import pytest
from geometry_msgs.msg import Point, Pose, Quaternion, TransformStamped
from nav_msgs.msg import Odometry, Path
from sensor_msgs.msg import LaserScan

from astar_grid_planner import InputError, load_map
from astar_grid_planner.grid.collision.body import DiscBody
from astar_grid_planner.maps.live.message_fields import read_path, read_pose
from astar_grid_planner.motion.diff_drive import axes_of
from astar_grid_planner.motion.sensing.beams import Beams
from astar_grid_planner.ros.conversions.messages import header
from astar_grid_planner.ros.conversions.parameters import Parameters
from astar_grid_planner.ros.topics.locator import Locator, sensor_specs
from astar_grid_planner.ros.topics.map_input import MapInput
from astar_grid_planner.ros.topics.scan_input import ScanInput

HALF = math.sqrt(0.5)
TURNS = {
    "upside_down": Quaternion(x=1.0, w=0.0),
    "on_its_side": Quaternion(x=HALF, w=HALF),  # its y points up, and its z along the map's -y
    "pitched": Quaternion(y=0.5, w=math.sqrt(0.75)),  # down by 60 degrees
}


@pytest.fixture
def bus():
    with Bus() as bus:
        yield bus


@pytest.fixture
def locator(bus):
    parameters = Parameters(bus.node, sensor_specs(pose_from="odom", use_scan=True))
    return Locator(bus.node, parameters, MapInput(bus.node, lambda: None))


@pytest.fixture
def frames(bus, locator):
    """Each frame of TURNS stands 1 m above (5, 4)."""
    from tf2_ros import StaticTransformBroadcaster

    transforms = [TransformStamped(header=header("map"), child_frame_id=name) for name in TURNS]
    for each in transforms:
        shift, each.transform.rotation = each.transform.translation, TURNS[each.child_frame_id]
        shift.x, shift.y, shift.z = 5.0, 4.0, 1.0
    StaticTransformBroadcaster(bus.node).sendTransform(transforms)

    def is_known():
        try:
            return locator.frames.lookup("map", "pitched")
        except InputError:
            return False

    bus.until(is_known)
    return locator.frames


def send_odometry(bus, locator, frame, pose):
    odometry = Odometry(header=header(frame), child_frame_id="base_link")
    odometry.pose.pose = pose
    bus.send("odom", odometry)
    bus.until(lambda: locator.odometry)


def hits_ahead_and_left(bus, locator, frame):
    scans = []
    ScanInput(locator, scans.append)
    message = LaserScan(header=header(frame), angle_increment=math.pi / 2, range_max=5.0)
    message.ranges = array.array("f", [2.0, 1.0])
    bus.send("scan", message)
    _, reading, scan, axes = bus.until(lambda: scans)[0]
    return Beams(scan, DiscBody(0.1), axes).hits @ axes_of(reading.pose) + reading.pose[:2]


@needs("tf2_geometry_msgs")
@pytest.mark.parametrize(
    ("frame", "given", "expected"),
    [
        ("upside_down", (2.0, 1.0, 0.5), (7, 3, -0.5)),
        ("upside_down", (2.0, 1.0), (7, 3)),
        ("pitched", (2.0, 1.0, math.pi / 4), (6, 5, math.atan(2))),
        ("on_its_side", Point(x=2.0, y=1.0, z=3.0), (7, 1)),
        (
            "on_its_side",
            Pose(position=Point(z=3.0), orientation=Quaternion(y=HALF, w=HALF)),
            (5, 1, math.pi / 2),
        ),
    ],
)
def test_a_place_in_a_tilted_frame(frames, frame, given, expected):
    assert frames.moved(given, frame, "map") == pytest.approx(expected)


@needs("tf2_geometry_msgs")
def test_a_broken_pose_is_refused_before_tf2_sees_it(frames):
    with pytest.raises(InputError, match=r"orientation\.x"):
        frames.moved(Pose(orientation=Quaternion(x=math.nan)), "pitched", "map")


@needs("tf2_geometry_msgs")
def test_odometry_in_a_rolled_frame(bus, locator, frames):
    pose = Pose(position=Point(x=1.0, z=3.0), orientation=Quaternion(y=HALF, w=HALF))
    send_odometry(bus, locator, "on_its_side", pose)
    assert locator.pose()[0] == pytest.approx((6, 1, math.pi / 2))


@needs("tf2_geometry_msgs")
@pytest.mark.parametrize(
    ("frame", "expected"), [("upside_down", [(7, 4), (5, 3)]), ("pitched", [(6, 4), (5, 5)])]
)
def test_a_scan_from_a_tilted_laser(bus, locator, frames, frame, expected):
    send_odometry(
        bus, locator, "map", Pose(position=Point(x=4.9, y=4.2), orientation=TURNS["pitched"])
    )
    np.testing.assert_allclose(hits_ahead_and_left(bus, locator, frame), expected, atol=1e-6)


@needs("tf2_geometry_msgs")
def test_the_planner_takes_both_ends_in_a_frame_that_is_upside_down(bus, frames):
    plans = bus.listen(Path, "plan")
    bus.send_map(load_map("open"))
    bus.start("astar_planner", start="0.5,0.5", goal="1.5,0.5", playback_s=0.0)
    bus.until(lambda: plans)
    bus.send_start(-2.5, 1.5, frame="upside_down")
    bus.until(lambda: plans[1:])
    bus.send_goal(1.5, 2.5, 0.5, frame="upside_down")
    plan = bus.until(lambda: plans[2:])[0]
    assert read_path(plan)[0].tolist() == [2.5, 2.5]
    assert read_pose(plan.poses[-1].pose, "its") == pytest.approx((6.5, 1.5, -0.5))


def test_the_maps_own_frame_needs_no_tf2(bus, locator):
    assert locator.frames.moved((1.0, 2.0), "", "map") == (1.0, 2.0)
    assert locator.frames.moved(Point(x=1.0, y=2.0, z=3.0), "map", "map") == (1.0, 2.0)
    with pytest.raises(InputError, match="'nowhere'"):
        locator.frames.moved((1.0, 2.0), "nowhere", "map")
    pose = Pose(position=Point(x=5.0, y=4.0), orientation=TURNS["upside_down"])
    send_odometry(bus, locator, "map", pose)
    hits = hits_ahead_and_left(bus, locator, "base_link")
    np.testing.assert_allclose(hits, [(7, 4), (5, 3)], atol=1e-6)
