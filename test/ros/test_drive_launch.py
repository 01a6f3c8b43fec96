"""Whole drives: on Nav2's loopback simulator, and through a door that closes."""

from bus import Bus, Process, needs, place_of, ros2_run_words, text_of  # isort: skip
import math
import time

import numpy as np
import pytest
from nav_msgs.msg import Odometry, Path
from oracles import wall_distances
from rclpy.qos import qos_profile_sensor_data
from real_nav2 import place_robot
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import LaserScan
from std_msgs.msg import String

from astar_grid_planner import GridMap
from astar_grid_planner.maps.live.message_fields import read_path
from astar_grid_planner.maps.saved_map import map_server_files
from astar_grid_planner.ros.conversions.messages import grid_message, stamp_of

pytestmark = needs("ros2launch", "tf2_ros", "astar_grid_planner")


def two_rooms(*open_doors):
    """5 x 4 m. Door 0 is on the straight line from (1, 1) to (4, 1), and door 1 is a detour."""
    data = np.pad(np.zeros((78, 98), dtype=np.int8), 1, constant_values=100)
    data[:, 49:51] = 100
    for door in open_doors:
        data[11 + 34 * door : 29 + 34 * door, 49:51] = 0
    return GridMap(data, 0.05)


def saved(grid, folder):
    for name, content in map_server_files(grid, "rooms").items():
        (folder / name).write_bytes(content)
    return folder / "rooms.yaml"


def test_the_simulated_base_arrives_and_no_real_base_hears_it(tmp_path):
    with Bus() as bus:
        states = bus.listen(String, "driver_state", keep=text_of)
        places = bus.listen(Odometry, "sim_base/odom", latched=False, keep=place_of)
        bus.launch("drive", map=saved(two_rooms(0), tmp_path), start="2 1", goal="3 1.2 1.57")
        bus.until(lambda: "arrived" in states)
        assert math.dist(places[-1], (3, 1.2)) < 0.03
        assert not bus.node.count_publishers("cmd_vel")


@pytest.mark.parametrize("noticed_by", ["map", "scan"])
@pytest.mark.parametrize("still_open", [(1,), ()], ids=["detour", "no_way"])
def test_a_door_closes_in_mid_route(noticed_by, still_open):
    with Bus() as bus:
        plans, states = (
            bus.listen(Path, "plan", keep=read_path),
            bus.listen(String, "driver_state", keep=text_of),
        )
        places = bus.listen(Odometry, "sim_base/odom", latched=False, keep=place_of)
        before, after = two_rooms(0, *still_open), two_rooms(*still_open)
        bus.send_map(before)
        bus.send("world", grid_message(before, "map"), latched=True, listeners=0)
        shared = {
            "preset": "robot",
            "pose_from": "tf",
            "base_frame": f"{bus.namespace}_base",
            "use_scan": noticed_by == "scan",
        }
        wires = {
            "cmd_vel": "sim_base/cmd_vel",
            "scan": "sim_base/scan",
            "~/goal_pose": "sim_base/goal_pose",
        }
        bus.start("astar_planner", wires, drives_base=True, playback_s=0.0, **shared)
        bus.start("base_driver", wires, max_speed_m_s=0.4, **shared)
        bus.start(
            "sim_base", {"map": "world"}, start="1,1", goal="4,1", base_frame=shared["base_frame"]
        )
        bus.until(lambda: places and places[-1][0] > 1.2)
        harmless = before.data.copy()
        harmless[70:74, 10:14] = 100
        bus.send_map(before.with_data(harmless))
        bus.until(lambda: places[-1][0] > 1.7)
        assert len(plans) == 1
        bus.send("world", grid_message(after, "map"))
        if noticed_by == "map":
            bus.send_map(after)
        bus.until(lambda: states[-1] == ("arrived" if still_open else "no_path"))
        bus.more(places, 25)
        assert places[-1] == places[-10]
        assert (math.dist(places[-1], (4, 1)) < 0.03) == bool(still_open)
        assert wall_distances(after, after.data > 0, places).min() > 0.22


def test_a_goal_in_a_parameter_file_or_a_path_on_plan_moves_nothing():
    with Bus() as bus:
        states = bus.listen(String, "driver_state", keep=text_of)
        plans = bus.listen(Path, "plan")
        bus.send_map(two_rooms(0))
        shared = {"preset": "robot", "pose_from": "tf", "base_frame": "still_base"}
        wires = {"cmd_vel": "sim_base/cmd_vel", "scan": "sim_base/scan"}
        bus.start("sim_base", start="1,1", base_frame="still_base")
        driver = bus.start("base_driver", wires, **shared)
        bus.until(lambda: states)
        planner = bus.start("astar_planner", wires, drives_base=True, goal="2,1", **shared)
        bus.start("astar_planner", {"__node": "demo_planner"}, start="1,1", goal="2,2")
        bus.until(lambda: "Waiting for a map" in planner.log)
        bus.until(
            lambda: any(plan.poses for plan in plans) and bus.node.count_publishers("plan") > 1
        )
        for node in ("demo_planner", "base_driver"):
            bus.settle(node)
        bus.set("astar_planner", cost_weight=2.0)  # plans again, now that all are connected
        bus.until(lambda: "old goal" in driver.log)
        assert "driving" not in states


@needs("nav2_loopback_sim", "nav2_map_server")
@pytest.mark.parametrize("stamped", [False, True])
def test_a_goal_is_reached_on_nav2s_loopback_simulator(tmp_path, stamped):
    with Bus(namespace="") as bus:  # that simulator asks for /map_server/map by its full name
        path = saved(two_rooms(0), tmp_path)
        bus.ros2_run("nav2_map_server", "map_server", yaml_filename=path, autostart_node=True)
        bus.run(
            "ros2",
            "run",
            "tf2_ros",
            "static_transform_publisher",
            "--frame-id",
            "base_footprint",
            "--child-frame-id",
            "base_scan",
        )
        states = bus.listen(String, "driver_state", keep=text_of)
        launch = bus.launch("drive", sim="false", base_frame="base_footprint")
        bus.until(lambda: states and "Waiting for the robot's pose" in launch.log)
        # It prints a traceback on Ctrl-C, which is not ours to answer for.
        options = {"enable_stamped_cmd_vel": stamped, "publish_clock": False}
        simulator = Process(
            ros2_run_words("nav2_loopback_sim", "loopback_simulator", "", **options)
        )
        try:
            moved = bus.listen(Odometry, "odom", latched=False, keep=place_of)
            place_robot(bus, simulator, 1.5, 2.0)
            bus.until(lambda: "Waiting for a goal" in launch.log)
            scans = []
            bus.node.create_subscription(LaserScan, "scan", scans.append, qos_profile_sensor_data)
            bus.more(scans, 10)
            bus.send_goal(3.5, 1.5, 1.0)
            bus.until(lambda: "arrived" in states)
            assert math.dist(np.add(moved[-1], (1.5, 2.0)), (3.5, 1.5)) < 0.05
        finally:
            simulator.stop()


@pytest.mark.parametrize("goal_comes_first", [False, True])
def test_a_robot_with_its_own_names_in_a_namespace_and_a_clock_that_starts_again(goal_comes_first):
    """The simulated base plays the robot, with TF and topics where a real one might have them."""
    with Bus() as bus:
        states = bus.listen(String, "driver_state", keep=text_of)
        said = bus.listen(String, "planner_status", keep=text_of)
        places = bus.listen(Odometry, "sim_base/odom", latched=False, keep=place_of)
        clock, began_s = bus.node.create_publisher(Clock, "/clock", 10), [time.monotonic() - 500]
        bus.node.create_timer(
            0.02,
            lambda: clock.publish(
                Clock(clock=stamp_of(int(1e9 * (time.monotonic() - began_s[0]))))
            ),
        )
        bus.send("floor/map", grid_message(two_rooms(0), "map"), latched=True, listeners=0)
        names = {"cmd_vel": "wheels/cmd_vel", "scan": "lidar/scan", "map": "floor/map"}
        topics = {f"{name}_topic": topic for name, topic in names.items()}
        frames = {"base_frame": "body", "odom_frame": "body_odom"}
        bus.launch("drive", sim="false", use_sim_time="true", **topics, **frames)
        bus.until(lambda: said and f"from map to body on /{bus.namespace}/tf" in said[-1])
        wires = {"/tf": "tf", "map": names["map"]}
        wires |= {f"~/{name}": names[name] for name in ("cmd_vel", "scan")}
        if goal_comes_first:
            bus.until(lambda: states)
            bus.send_goal(4.0, 1.0)
            bus.until(lambda: "pose is not known" in said[-1])
        bus.start("sim_base", wires, start="1,1", base_frame="body", use_sim_time=True)
        if not goal_comes_first:
            bus.until(lambda: "Waiting for a goal" in said[-1] and states)
            bus.send_goal(4.0, 1.0)
        bus.until(lambda: places and places[-1][0] > 1.2)
        began_s[0] = time.monotonic() - 1
        bus.until(lambda: states[-1] != "driving" and "Waiting for a goal" in said[-1])
        bus.more(places, 75)
        assert places[-1] == places[-25]
        bus.send_goal(1.0, 1.5)
        bus.until(lambda: states[-1] == "arrived")
        assert math.dist(places[-1], (1.0, 1.5)) < 0.05
