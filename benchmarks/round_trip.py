"""How long a C++ client waits for a path: from nav2.launch.py, from Smac 2D and from NavFn.

It needs a sourced ROS 2 with nav2_bringup and this package, and CMake and a compiler for the
client. It keeps to localhost and a domain id of its own.

New goals are 50 queries. The same goal is two long drives, each with 10 starts that are 0.5 m
apart. A changing costmap is 20 new goals, while the laser sees someone walk round the robot.
"""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

sys.path += [str(Path(__file__).resolve().parents[1] / "test" / part) for part in ("", "ros")]

from bus import Bus  # isort: skip
import numpy as np
import yaml
from ament_index_python.packages import get_package_share_path
from common import print_table, progress, report
from geometry_msgs.msg import PolygonStamped
from maps import map_file
from nav2_msgs.action import ComputePathToPose
from nav2_msgs.srv import GetCostmap
from rclpy.action.server import ActionServer, ServerGoalHandle
from sensor_msgs.msg import LaserScan
from tf2_msgs.msg import TFMessage

from astar_grid_planner import GridMap, Planner
from astar_grid_planner.geometry.path import Path as Route
from astar_grid_planner.geometry.polyline import densified, segment_lengths
from astar_grid_planner.geometry.poses import Floats
from astar_grid_planner.grid.cell_values import INSCRIBED, LETHAL
from astar_grid_planner.maps.live.message_fields import read_grid
from astar_grid_planner.planning.suggested_ends import random_ends
from astar_grid_planner.ros.conversions.messages import header, path_message, transform_message

del os.environ["ROS_PYTHON_CHECK_FIELDS"]  # the tests set it, and a robot does not

MAPS = ("warehouse", "depot", "willow_full", "stata_basement")
RIVALS = {"Smac2D": "Smac 2D", "GridBased": "NavFn"}
NAV2, OURS, BARE = "compute_path_to_pose", "astar_gateway/compute_path_to_pose", "bare_rclpy"
NEW, SAME, CHANGING = "new goals", "same goal", "changing costmap"
PAUSE_MS = {NEW: 10, SAME: 100, CHANGING: 100}
"""planner_server can lose a goal that comes just as it has ended the last, so there is no 0."""
TARGETS = {("warehouse", "Smac 2D"): 10, ("warehouse", "NavFn"): 2, ("depot", "Smac 2D"): 1}
NEW_GOALS, CHANGING_GOALS, DRIVES, STEPS, STEP_M = 50, 20, 2, 10, 0.5
MPPI_SPACING_M = 0.025
SOURCE = Path(__file__).resolve().with_name("path_client")
CLIENT = SOURCE.parents[1] / "build/path_client"


class Answer(NamedTuple):
    waited_ms: float
    planning_ms: float
    points: Floats
    """None at all if there is no path."""


def build_client() -> None:
    for words in (["-S", SOURCE, "-B", CLIENT, "-DCMAKE_BUILD_TYPE=Release"], ["--build", CLIENT]):
        subprocess.run(["cmake", *words], check=True, stdout=subprocess.DEVNULL)


class Nav2:
    """A planner_server with nav2_bringup's parameters and Smac 2D added, and our launch."""

    def __init__(self, bus: Bus, folder: Path, name: str) -> None:
        self._bus, self._folder = bus, folder
        stock = get_package_share_path("nav2_bringup") / "params/nav2_params.yaml"
        sections = yaml.safe_load(stock.read_text())
        sections["planner_server"]["ros__parameters"] |= {
            "planner_plugins": list(RIVALS),
            "Smac2D": {"plugin": "nav2_smac_planner::SmacPlanner2D"},
        }
        servers = {"map_server": "nav2_map_server", "planner_server": "nav2_planner"}
        sections["map_server"] = {"ros__parameters": {"yaml_filename": str(map_file(name))}}
        managed = {"autostart": True, "node_names": list(servers), "bond_timeout": 0.0}
        sections["lifecycle_manager"] = {"ros__parameters": managed}
        (file := folder / "nav2_params.yaml").write_text(json.dumps(sections))
        os.environ["ROS_HOME"] = str(folder)
        launch = bus.launch("nav2")
        self._updates = bus.listen(PolygonStamped, "global_costmap/published_footprint", False)
        self._scans = bus.node.create_publisher(LaserScan, "scan", 1)
        self.place_robot((0.0, 0.0))
        for node, package in (*servers.items(), ("lifecycle_manager", "nav2_lifecycle_manager")):
            bus.run("ros2", "run", package, node, "--ros-args", "--params-file", file)
        bus.until(lambda: "costmap has arrived" in launch.log)

    def place_robot(self, place: Floats) -> None:
        transform = transform_message(tuple(place), header("map"), "base_link")
        self._bus.send("tf_static", TFMessage(transforms=[transform]), latched=True, listeners=0)

    def costmap(self) -> GridMap:
        return read_grid(self._bus.call(GetCostmap, "global_costmap/get_costmap").map)

    def wait_for_update(self) -> None:
        self._bus.pause(0.05)
        self._updates.clear()
        self._bus.until(lambda: self._updates)

    def ask(self, action: str, planner_id: str, queries: Floats, case: str) -> list[Answer]:
        """The first query is first asked the other way round, and that is not timed."""
        np.savetxt(
            asked := self._folder / "queries", np.vstack((queries[:1, [2, 3, 0, 1]], queries))
        )
        words = [CLIENT / "path_client", action, planner_id, str(PAUSE_MS[case])]
        with asked.open() as lines, (self._folder / "answers").open("w+") as answers:
            client = subprocess.Popen(words, stdin=lines, stdout=answers)
            while client.poll() is None:
                if case == CHANGING:
                    self._scans.publish(walker_scan(self._bus.now_ns()))
                (self._bus.pause if action == BARE else time.sleep)(0.2)
            if client.returncode:
                sys.exit("\n".join(each.log[-2000:] for each in self._bus.processes))
            answers.seek(0)
            rows = [np.array(line.split(), dtype=float) for line in answers]
        return [Answer(row[0], row[1], row[2:].reshape(-1, 2)) for row in rows[1:]]

    def ask_bare_rclpy(self, queries: Floats, answers: list[Answer], case: str) -> list[Answer]:
        """From an action server that only sends these paths, whose messages are ready."""
        paths = (Route.through(each.points) for each in (answers[0], *answers))
        results = [ComputePathToPose.Result(path=path_message(p, header("map"))) for p in paths]

        def execute(goal: ServerGoalHandle) -> ComputePathToPose.Result:
            goal.succeed()
            return results.pop(0)

        server = ActionServer(self._bus.node, ComputePathToPose, BARE, execute)
        bare = self.ask(BARE, "bare", queries, case)
        server.destroy()
        return bare


def walker_scan(now_ns: int) -> LaserScan:
    """Someone walks round the robot, 1 m away. So costs rise and fall in each update."""
    angles = np.radians(np.arange(360))
    is_hit = np.cos(angles - now_ns / 1e9 % math.tau) > math.cos(0.2)
    return LaserScan(
        header=header("base_link", now_ns),
        angle_max=angles[-1].item(),
        angle_increment=angles[1].item(),
        range_max=10.0,
        ranges=np.where(is_hit, 1.0, 2.9).tolist(),
    )


@contextmanager
def running_nav2(name: str) -> Iterator[Nav2]:
    with tempfile.TemporaryDirectory() as folder, Bus("") as bus:
        yield Nav2(bus, Path(folder), name)


def queries_on(costmap: GridMap, seed: int) -> tuple[dict[str, Floats], Floats]:
    """Each case's queries, and a roomy place for the robot.

    All ends are on free floor, since NavFn sets the cell of its start free in the costmap.
    """
    planner, costs = Planner(costmap, "smac2d"), np.asarray(costmap.raw_costs).ravel()

    def are_free(points: Floats) -> np.ndarray:
        return costs[costmap.ids_at(points)] == 0

    ends = np.array(random_ends(planner, 3000, seed))[..., :2]
    ends = ends[are_free(ends[:, 0]) & are_free(ends[:, 1])].reshape(-1, 4)
    new, changing, driven = np.split(ends, np.cumsum([NEW_GOALS, CHANGING_GOALS]))
    paths = [planner.plan(query[:2], query[2:]).path for query in driven[: 5 * DRIVES]]
    drives = [
        [*start, *path[-1]]
        for path in sorted(paths, key=len)[-DRIVES:]
        for start in path[are_free(path)][:: round(STEP_M / costmap.resolution)][:STEPS]
    ]
    used = np.vstack((new, changing, drives)).reshape(-1, 2)
    robot = max(driven[:50, :2], key=lambda place: np.hypot(*(used - place).T).min())
    return {NEW: new, SAME: np.array(drives), CHANGING: changing}, robot


def is_valid(points: Floats, query: Floats, costmap: GridMap) -> bool:
    """It joins the ends, no pose is in a blocked cell, and it is as dense as MPPI needs."""
    if len(points) < 2 or not np.allclose(points[[0, -1]].ravel(), query, atol=1e-3):
        return False
    costs = np.asarray(costmap.raw_costs).ravel()
    return bool(
        segment_lengths(points).max() < 1.01 * max(MPPI_SPACING_M, costmap.resolution / 2)
        and not np.isin(costs[costmap.ids_at(points)], (INSCRIBED, LETHAL)).any()
        and (costs[costmap.ids_at(densified(points, costmap.resolution / 4))] != LETHAL).all()
    )


def measure(name: str, cases: list[str], seed: int) -> tuple[list[list[object]], dict[str, bool]]:
    rows, targets, are_valid = [], {}, []
    with running_nav2(name) as nav2:
        queries, robot = queries_on(costmap := nav2.costmap(), seed)
        nav2.place_robot(robot)
        nav2.wait_for_update()
        runs = [(case, planner_id) for case in cases for planner_id in RIVALS]
        for case, planner_id in progress(runs, name):
            asked, rival = queries[case], RIVALS[planner_id]
            ours, theirs = (nav2.ask(action, planner_id, asked, case) for action in (OURS, NAV2))
            are_valid += map(is_valid, (each.points for each in ours), asked, [costmap] * len(ours))
            bare = nav2.ask_bare_rclpy(asked, ours, case) if case == NEW else []
            # A rival's failure may take long, and must not count in our favour.
            counted = [index for index, each in enumerate(theirs) if len(each.points)]
            ours_ms, search_ms = np.array([ours[index][:2] for index in counted]).T
            theirs_ms = np.array([theirs[index].waited_ms for index in counted])
            bare_ms = f"{np.mean([bare[index].waited_ms for index in counted]):.1f}" if bare else ""
            ratio = theirs_ms.mean() / ours_ms.mean()
            means = [f"{each:.1f}" for each in (theirs_ms.mean(), ours_ms.mean(), ratio)]
            spread = np.median(theirs_ms), np.median(ours_ms), ours_ms.max(), search_ms.mean()
            poses = round(np.mean([len(ours[index].points) for index in counted]))
            figures = *means, *(f"{each:.1f}" for each in spread), bare_ms
            rows.append([name, case, rival, len(counted), poses, *figures])
            if case == NEW and (least := TARGETS.get((name, rival))):
                targets[f"{name}: at least {least} times as fast as {rival}"] = ratio >= least
    return rows, targets | {f"{name}: all {len(are_valid)} of our paths are valid": all(are_valid)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--maps", nargs="+", choices=MAPS, default=MAPS[:3])
    parser.add_argument("--cases", nargs="+", choices=PAUSE_MS, default=list(PAUSE_MS))
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    build_client()
    rows, targets = [], {}
    for name in options.maps:
        more_rows, more_targets = measure(name, options.cases, options.seed)
        rows, targets = rows + more_rows, targets | more_targets
    columns = "Map", "Case", "Rival", "Queries", "Our poses", "Its mean (ms)", "Our mean", "Ratio"
    print_table([*columns, "Its median", "Ours", "Our worst", "Our search", "Bare rclpy"], rows)
    report(targets)


if __name__ == "__main__":
    main()
