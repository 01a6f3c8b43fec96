"""Only the driver reads the scans, and the planner plans with what it has seen."""

from bus import Bus, text_of  # isort: skip
import array
import math

import numpy as np
from nav_msgs.msg import Odometry, Path
from sensor_msgs.msg import LaserScan, PointCloud2
from std_msgs.msg import String

from astar_grid_planner import GridMap
from astar_grid_planner.maps.live.message_fields import read_path
from astar_grid_planner.ros.conversions.messages import header, odometry_messages

ROOM = GridMap(np.pad(np.zeros((14, 22)), 1, constant_values=100), 0.25)


def stand_before_a_post(bus):
    """At (1, 2), with a post 1.5 m ahead that the map lacks."""
    odometry = bus.node.create_publisher(Odometry, "odom", 1)
    scans = bus.node.create_publisher(LaserScan, "scan", 1)
    angles = np.arange(72) * math.tau / 72
    with np.errstate(divide="ignore"):
        to_ends_m = np.where(np.cos(angles) > 0, 4.75, 0.75) / np.abs(np.cos(angles))
        ranges_m = np.minimum(to_ends_m, 1.75 / np.abs(np.sin(angles)))
    ranges_m[[-1, 0, 1]] = 1.5

    def sense():
        now_ns = bus.now_ns()
        odometry.publish(odometry_messages((1, 2, 0), 0, 0, header("map", now_ns), "base_link")[0])
        scan = LaserScan(header=header("base_link", now_ns), range_max=8.0)
        scan.angle_increment, scan.ranges = math.tau / 72, array.array("f", ranges_m.tolist())
        scans.publish(scan)

    bus.node.create_timer(0.4, sense)
    bus.send_map(ROOM)
    return scans


def test_a_post_that_the_driver_sees_changes_the_planners_path():
    with Bus() as bus:
        plans, scans = bus.listen(Path, "plan", keep=read_path), stand_before_a_post(bus)
        said = bus.listen(String, "planner_status", keep=text_of)
        shared = {"preset": "robot", "pose_from": "odom", "use_scan": True}
        planner = bus.start("astar_planner", drives_base=True, **shared)
        bus.until(lambda: said and "Waiting for a goal" in said[-1])
        bus.send_goal(5.0, 2.0)
        bus.until(lambda: plans and len(plans[-1]))
        assert np.abs(plans[-1][:, 1] - 2).max() < 0.2
        bus.start("base_driver", **shared)
        bus.until(lambda: np.abs(plans[-1][:, 1] - 2).max(initial=0) > 0.4)
        assert scans.get_subscription_count() == 1
        bus.send("obstacle_layer", PointCloud2(width=3), latched=True)
        bus.until(lambda: "Refused the obstacle layer" in planner.log)
