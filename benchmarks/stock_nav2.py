"""Drive the same goals under Nav2's stock bringup, by NavFn's paths and by ours.

It needs a sourced ROS 2 with nav2_bringup and this package, and it runs in real time.
"""

import argparse
import json
import math
import os
import shlex
import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import rclpy
import shapely
from action_msgs.msg import GoalStatus, GoalStatusArray
from ament_index_python.packages import get_package_share_path
from common import print_table, progress, report
from geometry_msgs.msg import PoseStamped
from lifecycle_msgs.srv import GetState
from nav_msgs.msg import Odometry

from astar_grid_planner import GridMap, Planner, load_map
from astar_grid_planner.geometry.polyline import distances_along, points_at
from astar_grid_planner.geometry.poses import Floats, Pose
from astar_grid_planner.grid.cell_values import OCCUPIED
from astar_grid_planner.planning.suggested_ends import random_ends
from astar_grid_planner.ros.conversions.messages import LATCHED, pose_message

START = "-2.0 -0.5"
RADIUS_M = 0.22
GOAL_CLEARANCE_M, LEAST_TRIP_M, ARRIVED_M = 0.2, 1.5, 0.35
"""Nav2's goal checker allows 0.25 m, and the robot may move a little while it turns there."""
SAMPLE_M = 0.01
PATIENCE_S = 180.0
COMMANDS = {
    "navfn": [
        "ros2 launch nav2_bringup tb3_loopback_simulation.launch.py use_rviz:=False",
        f"ros2 run astar_grid_planner first_pose --ros-args -p 'start:={START}'",
    ],
    "ours": [f"ros2 launch astar_grid_planner bringup.launch.py rviz:=false 'start:={START}'"],
}
ORIGIN = np.array(START.split(), dtype=float)
"""Of the simulator's odometry, which has no drift."""


def seeded_goals(grid: GridMap, count: int, seed: int) -> list[Pose]:
    roomy = Planner(grid, "robot", radius_m=RADIUS_M + GOAL_CLEARANCE_M)
    goals: list[Pose] = [tuple(ORIGIN)]
    yaws = np.random.default_rng(seed)
    for place, _ in random_ends(Planner(grid, "robot"), 20 * count, seed):
        has_room = roomy.costmap.is_open(*grid.cell_at(place))
        if has_room and math.dist(place[:2], goals[-1][:2]) >= LEAST_TRIP_M:
            goals.append((*place[:2], yaws.uniform(-math.pi, math.pi)))
    return goals[1 : count + 1]


def own_group() -> None:
    os.setpgrp()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # a shell's background job ignores it


@contextmanager
def running(command: str, log: Path) -> Iterator[None]:
    with log.open("a") as file:
        words = shlex.split(command)
        process = subprocess.Popen(
            words, stdin=subprocess.DEVNULL, stdout=file, stderr=file, preexec_fn=own_group
        )
    try:
        yield
    finally:
        for number in (signal.SIGINT, signal.SIGKILL):
            with suppress(ProcessLookupError, subprocess.TimeoutExpired):
                os.killpg(process.pid, number)
                process.wait(30)


class Driver:
    """Sends goals as RViz does. An action client would have to read 100 feedbacks a second."""

    def __init__(self) -> None:
        self.node = node = rclpy.create_node("benchmark")
        self._goal = node.create_publisher(PoseStamped, "goal_pose", 1)
        self._trail = [ORIGIN.tolist()]
        node.create_subscription(Odometry, "odom", self._on_odometry, 100)
        self._navigations, self._nav2s, self._ours = (
            self._statuses(action)
            for action in (
                "navigate_to_pose",
                "compute_path_to_pose",
                "astar_gateway/compute_path_to_pose",
            )
        )

    def until(self, is_done: Callable[[], Any], limit_s: float = PATIENCE_S) -> bool:
        deadline_s = time.monotonic() + limit_s
        while not is_done() and time.monotonic() < deadline_s:
            rclpy.spin_once(self.node, timeout_sec=0.1)
        return bool(is_done())

    def wait_for_nav2(self) -> None:
        client = self.node.create_client(GetState, "docking_server/get_state")  # the last to start

        def is_active() -> bool:
            state = client.call_async(GetState.Request())
            self.until(lambda: False, 1.0)
            return state.done() and state.result().current_state.label == "active"

        if not self.until(is_active):
            raise SystemExit("Nav2 did not start; see its log in the folder of --out")

    def drive(self, goal: Pose) -> dict[str, Any]:
        del self._trail[:-1]
        known, nav2s, ours = set(self._navigations), len(self._nav2s), len(self._ours)
        began_s = time.monotonic()
        self._goal.publish(pose_message(goal, "map"))

        def status() -> int:
            return max((s for key, s in self._navigations.items() if key not in known), default=0)

        self.until(lambda: status() >= GoalStatus.STATUS_SUCCEEDED)
        time_s = time.monotonic() - began_s
        self.until(lambda: False, 0.5)
        is_near = math.dist(self._trail[-1], goal[:2]) < ARRIVED_M
        return {
            "goal": goal,
            "arrived": status() == GoalStatus.STATUS_SUCCEEDED and is_near,
            "time_s": time_s,
            "asked_navfn": len(self._nav2s) - nav2s,
            "asked_us": len(self._ours) - ours,
            "trail": list(self._trail),
        }

    def _on_odometry(self, message: Odometry) -> None:
        place = message.pose.pose.position
        self._trail.append((ORIGIN + np.array([place.x, place.y])).tolist())

    def _statuses(self, action: str) -> dict[bytes, int]:
        def note(statuses: dict[bytes, int], message: GoalStatusArray) -> None:
            statuses |= {bytes(s.goal_info.goal_id.uuid): s.status for s in message.status_list}

        statuses: dict[bytes, int] = {}
        topic = f"{action}/_action/status"
        self.node.create_subscription(GoalStatusArray, topic, partial(note, statuses), LATCHED)
        return statuses


def drive_all(planner: str, goals: list[Pose], out: Path, beside: str) -> list[dict[str, Any]]:
    driver = Driver()
    with ExitStack() as stack:
        stack.callback(driver.node.destroy_node)
        for command in COMMANDS[planner]:
            stack.enter_context(running(command, out / f"{planner}.log"))
        driver.wait_for_nav2()
        if beside:
            stack.enter_context(running(beside, out / "beside.log"))
        driver.until(lambda: False, 10.0)
        drives = [driver.drive(goal) for goal in progress(goals, planner)]
        driver.until(lambda: False, 10.0 if beside else 0.0)
    return drives


def clearances_m(walls: shapely.Geometry, trail: Floats) -> Floats:
    """From the robot's rim to the nearest occupied cell, at even steps along its trail."""
    along_m = distances_along(trail)
    places = points_at(trail, along_m, np.arange(0, along_m[-1] + SAMPLE_M, SAMPLE_M))
    return shapely.distance(walls, shapely.points(places)) - RADIUS_M


def figures(grid: GridMap, drives: list[dict[str, Any]]) -> dict[str, float]:
    centres, half_m = grid.centres(np.flatnonzero(grid.data == OCCUPIED)), grid.resolution / 2
    walls = shapely.union_all(shapely.box(*(centres - half_m).T, *(centres + half_m).T))
    each = [clearances_m(walls, np.array(drive["trail"])) for drive in drives]
    every = np.concatenate(each)
    return {
        "Goals that arrived": sum(drive["arrived"] for drive in drives),
        "Requests to NavFn": sum(drive["asked_navfn"] for drive in drives),
        "Requests to us": sum(drive["asked_us"] for drive in drives),
        "Least clearance, mm": 1000 * every.min(),
        "Median of each drive's least, mm": 1000 * np.median([one.min() for one in each]),
        "Mean clearance, mm": 1000 * every.mean(),
        "Distance, m": SAMPLE_M * len(every),
        "Time, s": sum(drive["time_s"] for drive in drives),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--goals", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path("out/stock_nav2"))
    parser.add_argument("--only", choices=COMMANDS, help="take the other's drives from --out")
    parser.add_argument("--beside", default="", help="a command to run while the robot drives")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    # Goals must never reach a real robot.
    for name in ("ROS_STATIC_PEERS", "ROS_DISCOVERY_SERVER"):
        os.environ.pop(name, None)
    domain = "214" if os.environ.get("ROS_DOMAIN_ID") != "214" else "213"
    os.environ.update(ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST", ROS_DOMAIN_ID=domain)
    rclpy.init()
    grid = load_map(get_package_share_path("nav2_bringup") / "maps/tb3_sandbox.yaml")
    goals, results = seeded_goals(grid, options.goals, options.seed), {}
    for planner in COMMANDS:
        file = options.out / f"{planner}_{options.goals}_goals_seed_{options.seed}.json"
        if options.only in (None, planner):
            file.write_text(json.dumps(drive_all(planner, goals, options.out, options.beside)))
        if file.exists():
            results[planner] = figures(grid, json.loads(file.read_text()))
    names = next(iter(results.values()))
    rows = ([name, *(f"{each[name]:.0f}" for each in results.values())] for name in names)
    print_table(["", *results], rows)
    if len(results) == len(COMMANDS):
        navfn, ours = results.values()
        report(
            {
                "every goal arrives": ours["Goals that arrived"] == len(goals),
                "every path is ours": ours["Requests to NavFn"] == 0,
                **{
                    f"{name} is no less than NavFn's": ours[name] >= navfn[name]
                    for name in ("Least clearance, mm", "Mean clearance, mm")
                },
            }
        )


if __name__ == "__main__":
    main()
