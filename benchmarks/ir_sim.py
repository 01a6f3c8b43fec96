"""Let the Navigator drive in IR-SIM, which has its own motion, laser and collision checks.

It needs `pip install ir-sim`.
"""

import argparse
import math
import tempfile
from pathlib import Path
from typing import Any

import irsim
import numpy as np
import shapely
import yaml
from common import print_table, progress, report

from astar_grid_planner import GridMap, Navigator, Planner, Scan
from astar_grid_planner.planning.suggested_ends import random_ends

RADIUS_M, SIDE_M, RESOLUTION_M = 0.22, 10.0, 0.05
ARRIVED_M, MOST_TICKS = 0.2, 3000
POSE_SDS = 0.02, 0.02, 0.02


def block(x: float, y: float, length: float, width: float, yaw: float = 0.0) -> dict[str, Any]:
    return {"shape": {"name": "rectangle", "length": length, "width": width}, "state": [x, y, yaw]}


def post(x: float, y: float, radius: float) -> dict[str, Any]:
    return {"shape": {"name": "circle", "radius": radius}, "state": [x, y, 0]}


def world_file(folder: Path, seed: int) -> tuple[str, int]:
    """Two rooms with doors of 0.7 m, and furniture. Also gives how many things are on the map."""
    random = np.random.default_rng(seed)
    mapped = [block(5, y, 10, 0.2) for y in (0.1, 9.9)] + [block(x, 5, 0.2, 10) for x in (0.1, 9.9)]
    mapped += [block(5, y, 0.12, length) for y, length in ((1, 2), (5, 4.6), (9, 2))]
    places = [(x, y) for x in (1.6, 3.3, 6.7, 8.4) for y in (2, 5, 8)]
    places = (random.permutation(places) + random.uniform(-0.2, 0.2, (12, 2))).tolist()
    things = [
        block(x, y, *random.uniform((0.3, 0.3, 0), (1.0, 0.6, 3)).tolist())
        if index % 2
        else post(x, y, 0.2)
        for index, (x, y) in enumerate(places)
    ]
    laser = {"name": "lidar2d", "range_min": 0.12, "range_max": 3.5, "number": 360}
    robot = {
        "kinematics": {"name": "diff", "noise": True, "alpha": [0.003, 0, 0, 0.003]},
        "shape": {"name": "circle", "radius": RADIUS_M},
        "state": [0.7, 0.7, 0],
        "goal": [-5, -5, 0],
        "sensors": [laser | {"angle_range": math.tau, "noise": True, "std": 0.02}],
    }
    world = {"width": SIDE_M, "height": SIDE_M, "step_time": 0.1, "collision_mode": "stop"}
    path = folder / "world.yaml"
    path.write_text(yaml.safe_dump({"world": world, "robot": robot, "obstacle": mapped + things}))
    return str(path), len(mapped) + 8


def map_of(obstacles: list[Any]) -> GridMap:
    """A cell is a wall if its centre is in one, so the map is wrong by up to half a cell."""
    centres = np.arange(RESOLUTION_M / 2, SIDE_M, RESOLUTION_M)
    solid = shapely.union_all([each.geometry for each in obstacles])
    return GridMap(shapely.contains_xy(solid, *np.meshgrid(centres, centres)), RESOLUTION_M)


def drive_world(seed: int, goals: int) -> list[tuple[str, float]]:
    """Each goal's outcome and miss. The Navigator gets a noisy pose, and no odometry."""
    with tempfile.TemporaryDirectory() as folder:
        path, mapped = world_file(Path(folder), seed)
        env = irsim.make(path, display=False, disable_all_plot=True, log_level="ERROR", seed=seed)
    navigator, random = (
        Navigator(map_of(env.obstacle_list[:mapped]), RADIUS_M),
        np.random.default_rng(seed),
    )
    roomy = Planner(map_of(env.obstacle_list), "robot", radius_m=RADIUS_M + 0.08)
    outcomes, time_s = [], 0.0
    for goal, _ in random_ends(roomy, goals, seed):
        navigator.set_goal((*goal, random.uniform(-math.pi, math.pi)))
        for _ in range(MOST_TICKS):
            fields, time_s = env.get_lidar_scan(), time_s + 0.1
            names = "ranges", "angle_min", "angle_increment", "range_min", "range_max"
            pose = env.robot.state[:3, 0] + random.normal(0, POSE_SDS)
            command = navigator.step(time_s, pose, Scan(*(fields[name] for name in names)))
            env.step(np.reshape(command, (2, 1)))
            if env.robot.collision or not navigator.has_goal:
                break
        state = "contact" if env.robot.collision else str(navigator.state)
        outcomes.append((state, math.dist(env.robot.state[:2, 0], goal)))
        if state != "arrived":
            print(f"seed {seed}, goal {goal}: {state} {navigator.message}")
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--worlds", type=int, default=10)
    parser.add_argument("--goals", type=int, default=5)
    options = parser.parse_args()
    seeds = progress(range(options.worlds), "worlds")
    states, misses_m = zip(
        *(each for seed in seeds for each in drive_world(seed, options.goals)), strict=True
    )
    row = [f"{states.count('arrived')} of {len(states)}", states.count("contact")]
    row += [f"{1000 * figure(misses_m):.0f}" for figure in (np.median, max)]
    print_table(["Arrived", "Contacts", "Median miss mm", "Worst miss mm"], [row])
    report({"all arrive within 0.2 m": set(states) == {"arrived"} and max(misses_m) < ARRIVED_M})


if __name__ == "__main__":
    main()
