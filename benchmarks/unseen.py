"""Drive discs and polygons with narrow and blind lasers, among walls that are not where mapped.

The simulator shares no code with the driver. Each wall and box stands up to 0.1 m, along each axis,
from where the map shows it. The lasers see 180 to 360 degrees and 3.5 or 8 m. In a quarter of the
drives, 15 to 80 degrees are blind. The periods are 0.05 to 0.3 s, and the base has delay, a dead
band, slip and a wrong pose. A drive has arrived within 0.25 m of its goal, since the moved walls
also move the corrected pose.
"""

import argparse
import math
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

sys.path.append(str(Path(__file__).resolve().parents[1] / "test"))

import numpy as np
import shapely
from common import print_table, progress, report
from true_world import Lidar, Robot, map_of, outer_walls, post

from astar_grid_planner import Navigator, Planner

BODIES: dict[str, Any] = {
    "disc of 0.22 m": 0.22,
    "disc of 0.12 m": 0.12,
    "0.8 x 0.5 m, centred": [(0.4, 0.25), (0.4, -0.25), (-0.4, -0.25), (-0.4, 0.25)],
    "0.6 x 0.4 m, axle at the rear": [(0.45, 0.2), (0.45, -0.2), (-0.15, -0.2), (-0.15, 0.2)],
}
SIZE_M = 9.0, 5.0
MOVED_M = 0.1
PERIODS_S = 0.05, 0.1, 0.15, 0.2, 0.3
SPARE_M = 0.06
"""Each drive has a path with this much room, both on the map and in the true world."""
MAP_STANDS_IN_M = 0.3
"""At the first start, no post that the map lacks is this near to the body's turning circle."""
LEGS = 2
"""The second drive begins where the first has parked."""
ARRIVED_M = 0.25
CLOSE_M = 0.012
"""A drive that comes this near to something is listed, like one that fails."""


class Outcome(NamedTuple):
    body: str
    is_healthy: bool
    state: str
    least_gap_m: float


def floor_plan(random: np.random.Generator) -> tuple[list[Any], list[Any]]:
    """The solids of the map, and the true ones: each is moved, and there are three more posts."""
    wall_x, door_y, door_m = 0.05 * random.integers((70, 12, 20), (110, 60, 28))
    mapped = outer_walls(*SIZE_M, 0.2)
    mapped += [
        shapely.box(wall_x, 0, wall_x + 0.1, door_y),
        shapely.box(wall_x, door_y + door_m, wall_x + 0.1, SIZE_M[1]),
    ]
    for x, y, length, width in 0.05 * random.integers((10, 10, 4, 4), (160, 80, 20, 14), (4, 4)):
        mapped.append(shapely.box(x, y, x + length, y + width))
    true = [
        shapely.affinity.translate(each, *random.uniform(-MOVED_M, MOVED_M, 2)) for each in mapped
    ]
    return mapped, true + [post(*random.uniform((1, 1, 0.03), (8, 4, 0.15))) for _ in range(3)]


def random_lidar(random: np.random.Generator, nose_m: float, is_healthy: bool) -> Lidar:
    view_deg = random.choice((180, 220, 270, 360))
    lidar = Lidar(
        view_deg,
        ahead_m=nose_m * (view_deg < 360) * random.choice((0.5, 1, 1)),
        range_m=random.choice((3.5, 8.0)),
        no_return=random.choice((0, math.nan, math.inf)),
        beams_per_deg=random.choice((0.7, 1, 2)),
        range_min_m=random.choice((0.05, 0.12)),
        noise_m=random.choice((0, 0.01, 0.02)),
        failing_share=random.choice((0, 0.02, 0.05)),
    )
    if not is_healthy:
        width_deg, middle_deg = random.uniform(15, 80), random.choice((0, random.uniform(-90, 90)))
        lidar.blind_deg = middle_deg - width_deg / 2, middle_deg + width_deg / 2
        lidar.blind_value = random.choice((0, math.nan, math.inf, 0.01))
    return lidar


def stops(random: np.random.Generator, body: Any, solids: list[Any]) -> list[tuple] | None:
    """The start, and the goals. Half of them are within 0.2 m of something."""
    probe, grid = Robot(body, (0, 0, 0), solids, None), map_of(solids, SIZE_M)
    if np.isscalar(body):
        planner = Planner(grid, "robot", radius_m=body + SPARE_M)
    else:
        planner = Planner(grid, "lattice", footprint=body, footprint_padding_m=SPARE_M)
    found: list[tuple] = []
    for _ in range(40):
        poses = random.uniform((0.3, 0.3, -math.pi), (*np.subtract(SIZE_M, 0.3), math.pi), (40, 3))
        if random.random() < 0.5:
            poses[:, 2] = np.round(poses[:, 2] / (math.pi / 2)) * math.pi / 2
        gaps_m = probe.gaps_m(poses)
        poses = poses[(gaps_m > SPARE_M + 0.03) & (gaps_m < random.choice((0.2, 9)))]
        for pose in map(tuple, poses[:1].tolist()):
            if not found or 2 < (planner.plan(found[-1], pose).length or 0) < 9:
                found.append(pose)
        if len(found) > LEGS:
            return found
    return None


def scene(seed: int) -> tuple[str, Navigator, Robot, list[tuple]]:
    random, name, poses = np.random.default_rng(seed), list(BODIES)[seed % len(BODIES)], None
    body, is_healthy = BODIES[name], seed // len(BODIES) % 4 != 3
    is_disc = np.isscalar(body)
    clear_m = (body if is_disc else np.hypot(*np.transpose(body)).max()) + MAP_STANDS_IN_M
    while poses is None:
        mapped, true = floor_plan(random)
        poses = stops(random, body, mapped + true)
        if poses and shapely.Point(poses[0][:2]).distance(true[len(mapped) :]).min() < clear_m:
            poses = None
    lidar = random_lidar(random, body if is_disc else body[0][0], is_healthy)
    robot = Robot(body, poses[0], true, lidar, random.choice(PERIODS_S), True, seed)
    navigator = Navigator(map_of(mapped, SIZE_M), **{"radius_m" if is_disc else "footprint": body})
    return name, navigator, robot, poses[1:]


def drives(seed: int) -> list[Outcome]:
    name, navigator, robot, goals = scene(seed)
    is_healthy, outcomes = robot.lidar.blind_deg == (0, 0), []
    for goal in goals:
        robot.least_gap_m = math.inf
        state = robot.drive(navigator, goal)
        if state == "arrived" and math.dist(robot.pose[:2], goal[:2]) > ARRIVED_M:
            state = "missed"
        if robot.least_gap_m < CLOSE_M or (state != "arrived" and is_healthy):
            drive = (
                f"seed {seed}, drive {len(outcomes)}: {state}, {1000 * robot.least_gap_m:.0f} mm"
            )
            print(drive, navigator.message, flush=True)
        outcomes.append(Outcome(name, is_healthy, state, robot.least_gap_m))
    return outcomes


def arrivals(outcomes: list[Outcome]) -> str:
    return f"{sum(each.state == 'arrived' for each in outcomes)} of {len(outcomes)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--drives", type=int, default=1000)
    parser.add_argument("--first-seed", type=int, default=0)
    options = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        seeds = range(options.first_seed, options.first_seed + options.drives // LEGS)
        jobs = [pool.submit(drives, seed) for seed in seeds]
        outcomes = [each for job in progress(jobs, "drives") for each in job.result()]
    rows = []
    for name in BODIES:
        own = [each for each in outcomes if each.body == name]
        counts = [arrivals([each for each in own if each.is_healthy == ok]) for ok in (True, False)]
        least_mm = 1000 * min(each.least_gap_m for each in own)
        rows.append(
            [name, *counts, sum(each.state == "contact" for each in own), f"{least_mm:.0f}"]
        )
    header = ["Body", "Arrived, healthy laser", "Arrived, blind sector", "Contacts", "Least gap mm"]
    print_table(header, rows)
    healthy = [each.state == "arrived" for each in outcomes if each.is_healthy]
    report(
        {
            "no drive makes contact": all(each.state != "contact" for each in outcomes),
            "with a healthy laser, 98% arrive": np.mean(healthy) >= 0.98,
        }
    )


if __name__ == "__main__":
    main()
