"""Drive bodies with corners through the building, with a real base's faults and unmapped posts."""

import argparse
import math
import statistics
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import islice

import numpy as np
from common import print_table, report

from astar_grid_planner import Navigator, Planner, load_map
from astar_grid_planner.motion.simulation.base import USUAL_FAULTS, SimulatedBase
from astar_grid_planner.motion.simulation.drive import ticks_of
from astar_grid_planner.motion.simulation.lasers import LASERS
from astar_grid_planner.motion.simulation.world import Disc, World
from astar_grid_planner.planning.suggested_ends import random_ends

CENTRED = [(0.4, 0.25), (0.4, -0.25), (-0.4, -0.25), (-0.4, 0.25)]
LONG_NOSE = [(0.6, 0.2), (0.6, -0.2), (-0.15, -0.2), (-0.15, 0.2)]
ROBOTS = {
    "0.8 x 0.5 m, centred": {"footprint": CENTRED},
    "0.75 x 0.4 m, axle at the rear": {"footprint": LONG_NOSE},
    "the same, as a car that reverses": {"footprint": LONG_NOSE, "preset": "car", "reverse": True},
}
MOST_TICKS = 6000


def drive(robot: str, seed: int) -> tuple[str, float, float]:
    """How it ended, the least gap, and how far from the goal it stopped."""
    grid, settings = load_map("building"), ROBOTS[robot]
    planner = Planner(grid, **{"preset": "lattice"} | settings)
    ((start, goal),) = random_ends(planner, 1, seed)
    world, path = World(grid, planner.costmap.walls.mask), planner.plan(start, goal).path
    # A post stands on the path, where there is room to pass it.
    for x, y in np.random.default_rng(seed).permutation(path).tolist():
        is_apart = min(math.dist((x, y), end[:2]) for end in (start, goal)) > 1.5
        if is_apart and planner.costmap.walls.clearance_m((x, y), (x, y), 1.2) >= 1.2:
            world.discs = [Disc(x, y, 0.12)]
            break
    navigator, laser = Navigator(grid, **settings), list(LASERS.values())[seed % len(LASERS)]
    base = SimulatedBase(start, navigator.body, world, USUAL_FAULTS, laser, seed)
    navigator.set_goal(goal)
    for _ in islice(ticks_of(navigator, base), MOST_TICKS):
        pass
    ending = "contact" if base.in_contact else "timeout" if navigator.has_goal else navigator.state
    return str(ending), base.least_gap_m, math.dist(base.pose[:2], goal[:2])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--drives", type=int, default=40, help="for each robot")
    seeds, rows, endings = range(parser.parse_args().drives), [], Counter[str]()
    with ProcessPoolExecutor() as pool:
        for robot in ROBOTS:
            ends, gaps_m, misses_m = zip(*pool.map(drive, [robot] * len(seeds), seeds), strict=True)
            endings.update(ends)
            others = ", ".join(
                f"{end} (seed {n})" for n, end in enumerate(ends) if end != "arrived"
            )
            figures = f"{min(gaps_m):.3f}", f"{statistics.median(misses_m):.3f}"
            rows.append([robot, ends.count("arrived"), others or "none", *figures])
    print_table(["Body", "Arrived", "Other endings", "Least gap (m)", "Median miss (m)"], rows)
    report({"no body touched anything": endings["contact"] == 0})


if __name__ == "__main__":
    main()
