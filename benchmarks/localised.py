"""Drive the noisy simulated base, goal by goal, localised by the real AMCL or slam_toolbox.

It needs ROS 2 with this package, nav2_amcl, nav2_map_server, nav2_lifecycle_manager and
slam_toolbox. The simulated base gives only odometry and scans.
"""

import argparse
import json
import math
import re
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

sys.path += [str(Path(__file__).resolve().parents[1] / "test" / part) for part in ("", "ros")]

from bus import Bus, text_of  # isort: skip
import numpy as np
import yaml
from action_msgs.msg import GoalStatus
from ament_index_python.packages import get_package_share_path
from common import print_table, report
from geometry_msgs.msg import PoseStamped
from maps import map_file
from nav2_msgs.action import NavigateToPose
from oracles import wall_distances
from rclpy.action import ActionClient
from std_msgs.msg import String
from vehicle_oracle import least_gap_m

from astar_grid_planner import GridMap, Planner
from astar_grid_planner.geometry.polyline import distances_along, points_at
from astar_grid_planner.geometry.poses import Pose
from astar_grid_planner.maps.catalog import read_map
from astar_grid_planner.maps.live.message_fields import read_pose
from astar_grid_planner.motion.diff_drive import BasePose, step_between
from astar_grid_planner.motion.simulation.lasers import LASERS
from astar_grid_planner.planning.suggested_ends import random_ends
from astar_grid_planner.ros.conversions.messages import grid_message, pose_message

NAMESPACE, BASE, ODOM = "robot1", "base_footprint", "base_footprint_odom"
OWN_TF = {"/tf": "tf", "/tf_static": "tf_static"}
RADIUS_M, ARRIVED_M = 0.22, 0.2
FOOTPRINT = [[0.25, 0.17], [0.25, -0.17], [-0.25, -0.17], [-0.25, 0.17]]
SLAM_LEG_M = 1.5
PATIENCE_S = 600


def start_node(
    bus: Bus, package: str, executable: str, *words: object, **parameters: object
) -> None:
    remappings = {"__ns": f"/{NAMESPACE}", "/map": "map", "/map_metadata": "map_metadata"} | OWN_TF
    options = [word for old, new in remappings.items() for word in ("-r", f"{old}:={new}")]
    options += [word for name, value in parameters.items() for word in ("-p", f"{name}:={value}")]
    bus.run("ros2", "run", package, executable, "--ros-args", *words, *options)


def activate(bus: Bus, names: str) -> None:
    options = {"autostart": True, "node_names": f"[{names}]", "bond_timeout": 0.0}
    start_node(bus, "nav2_lifecycle_manager", "lifecycle_manager", **options)


def start_amcl(bus: Bus, path: Path, start: BasePose) -> None:
    start_node(bus, "nav2_map_server", "map_server", yaml_filename=path)
    first = {f"initial_pose.{name}": at for name, at in zip(("x", "y", "yaw"), start, strict=True)}
    start_node(bus, "nav2_amcl", "amcl", odom_frame_id=ODOM, set_initial_pose=True, **first)
    activate(bus, "map_server,amcl")


def start_slam(bus: Bus) -> None:
    """With its own example settings."""
    path = get_package_share_path("slam_toolbox") / "config/mapper_params_online_async.yaml"
    settings = yaml.safe_load(path.read_text())["slam_toolbox"]["ros__parameters"]
    settings |= {"odom_frame": ODOM, "scan_topic": "scan", "use_lifecycle_manager": False}
    start_node(bus, "slam_toolbox", "async_slam_toolbox_node", **settings)
    activate(bus, "slam_toolbox")


def amcl_goals(grid: GridMap, count: int, seed: int) -> Iterator[Pose]:
    """The first is the start. Each is at least 5 cm from touching a wall."""
    random = np.random.default_rng(seed)
    for place, _ in random_ends(Planner(grid, "robot", radius_m=RADIUS_M + 0.05), count + 1, seed):
        yield *place, random.uniform(-math.pi, math.pi)


def polygon_goals(grid: GridMap, count: int, seed: int) -> Iterator[Pose]:
    """The first is the start. Each has a path there and back from the first, with 6 cm to spare."""
    planner = Planner(grid, "lattice", footprint=FOOTPRINT, footprint_padding_m=0.06)
    goals: list[Pose] = []
    for goal in amcl_goals(grid, 40 * count, seed):
        first = goals[0] if goals else goal
        if planner.plan(first, goal).found and planner.plan(goal, first).found:
            goals.append(goal)
            yield goal
        if len(goals) > count:
            return


def slam_goals(grid: GridMap) -> Iterator[Pose]:
    """Places along the way through the building, half a leg apart. The first is the start."""
    assert grid.start is not None and grid.goal is not None
    route = Planner(grid, "robot").plan(grid.start, grid.goal).path
    along_m = distances_along(route)
    legs = int(along_m[-1] / SLAM_LEG_M) - 1
    places = points_at(route, along_m, np.linspace(0, along_m[-1], 2 * legs + 1))
    ways = np.gradient(places, axis=0)
    yield from map(tuple, np.column_stack((places, np.arctan2(ways[:, 1], ways[:, 0]))).tolist())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("localiser", choices=("amcl", "slam"))
    parser.add_argument("--goals", type=int, default=20, help="for amcl")
    parser.add_argument("--polygon", action="store_true", help="for amcl: in place of the disc")
    parser.add_argument("--laser", choices=LASERS, default="lds01")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rviz", action="store_true")
    options = parser.parse_args()
    is_slam = options.localiser == "slam"
    grid = read_map("building" if is_slam else map_file("tb3_sandbox"))
    if is_slam and options.polygon:
        parser.error("--polygon is for amcl")
    body = {"footprint": json.dumps(FOOTPRINT)} if options.polygon else {}
    choose = polygon_goals if options.polygon else amcl_goals
    start, *places = slam_goals(grid) if is_slam else choose(grid, options.goals, options.seed)
    goals = places[1::2] if is_slam else places

    with Bus(NAMESPACE) as bus:
        said = bus.listen(String, "planner_status", keep=text_of)
        poses = bus.listen(
            PoseStamped, "sim_base/true_pose", False, lambda each: read_pose(each.pose, "its")
        )
        bus.send("world", grid_message(grid, "map"), latched=True, listeners=0)
        wires = OWN_TF | {"map": "world", "~/scan": "scan", "~/cmd_vel": "cmd_vel"}
        faults = {"noise": True, "localise": False, "laser": options.laser, "seed": options.seed}
        faults |= {name: json.dumps(text) for name, text in body.items()}
        bus.start("sim_base", wires, start=",".join(map(str, start)), base_frame=BASE, **faults)
        if is_slam:
            start_slam(bus)
        else:
            start_amcl(bus, map_file("tb3_sandbox"), start)
        bus.launch(
            "drive", sim="false", base_frame=BASE, odom_frame=ODOM, rviz=options.rviz, **body
        )
        client = ActionClient(bus.node, NavigateToPose, "base_driver/navigate_to_pose")
        bus.until(lambda: said and "Waiting for a goal" in said[-1] and client.server_is_ready())
        bus.pause(2)

        def go_to(goal: Pose) -> Any:
            # SLAM's map drifts, and a person clicks on that map, from where it shows the robot.
            frame, place = (BASE, step_between(poses[-1], goal)) if is_slam else ("map", goal)
            sent = client.send_goal_async(NavigateToPose.Goal(pose=pose_message(place, frame)))
            bus.until(sent.done)
            ended = sent.result().get_result_async()
            bus.until(ended.done, PATIENCE_S)
            print(ended.result().result.error_msg, file=sys.stderr)
            return ended.result()

        began_s, misses_m, arrivals, unseen = time.monotonic(), [], 0, 0
        for index, goal in enumerate(goals):
            ended = go_to(goal)
            if is_slam and re.search("unknown space|off the map", ended.result.error_msg):
                # It is round a corner. A person would send the robot halfway, to have a look.
                unseen += 1
                go_to(places[2 * index])
                ended = go_to(goal)
            misses_m.append(math.dist(poses[-1][:2], goal[:2]))
            arrivals += ended.status == GoalStatus.STATUS_SUCCEEDED
        duration_s = time.monotonic() - began_s

    trail = np.array(poses)[:, :2]
    gap_m = (
        min(wall_distances(grid, grid.data != 0, part).min() for part in np.array_split(trail, 200))
        - RADIUS_M
    )
    if options.polygon:
        gap_m = min(least_gap_m(grid, FOOTPRINT, part) for part in np.array_split(poses, 200))
    header = ["Arrived", "Driven m", "Time s", "Least gap mm", "Median miss mm", "Worst miss mm"]
    figures = (
        distances_along(trail)[-1],
        duration_s,
        *np.multiply(1000, (gap_m, np.median(misses_m), max(misses_m))),
    )
    print_table(header, [[f"{arrivals} of {len(goals)}", *(f"{each:.0f}" for each in figures)]])
    if is_slam:
        print(f"{unseen} of the goals were out of sight at first.")
    targets = {"every goal is reached": arrivals == len(goals), "no contact": gap_m > 0}
    # SLAM's map also drifts during a leg, and that is no fault of the driver's.
    report(targets if is_slam else targets | {"each within 0.2 m": max(misses_m) < ARRIVED_M})


if __name__ == "__main__":
    main()
