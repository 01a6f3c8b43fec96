"""Drive a simulated base that has every fault, over seeded queries, with each kind of laser.

There are 200 drives of 2 to 12 m for each map and laser. In a quarter, the body is 5 to 10 cm from
a wall at the goal. In another quarter, the path passes a gap of at most 10 cm. Unknown space is a
wall in half of them, and empty in the others. A drive has arrived within 0.2 m of its goal.
"""

import argparse
import math
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from itertools import count, islice
from typing import NamedTuple

import numpy as np
from common import print_table, progress, report
from maps import map_file

from astar_grid_planner import Navigator, Planner
from astar_grid_planner.maps.catalog import read_map
from astar_grid_planner.motion.simulation.base import USUAL_FAULTS, SimulatedBase
from astar_grid_planner.motion.simulation.drive import ticks_of
from astar_grid_planner.motion.simulation.lasers import LASERS
from astar_grid_planner.motion.simulation.world import World
from astar_grid_planner.planning.margins import MARGIN_M

MAPS = ("depot", "tb3_sandbox", "willow_full")
RADIUS_M = 0.22
TIGHT_M = 0.05, 0.1
"""A tight goal is this far from touching a wall. A tight door leaves at most the second a side."""
ROUTE_M = 2.0, 12.0
ARRIVED_M = 0.2
MOST_TICKS = 6000


class Outcome(NamedTuple):
    state: str
    miss_m: float
    least_gap_m: float
    plans: int
    mean_m_s: float
    kind: str

    @property
    def has_arrived(self) -> bool:
        return self.state == "arrived" and self.miss_m <= ARRIVED_M


class Site:
    def __init__(self, name: str) -> None:
        self.grid = grid = read_map(map_file(name))
        self.planner = Planner(grid, "robot", radius_m=RADIUS_M + MARGIN_M)
        costmap = self.planner.costmap
        # Unknown space may be solid or empty, so the drives take turns.
        self.worlds = (
            World(grid, costmap.walls.mask),
            World(grid, costmap.walls.mask & ~costmap.unknown),
        )
        self._open_ids = np.flatnonzero(~costmap.blocked)

    def query(self, seed: int) -> tuple[list[float], list[float], str]:
        """One in four has a tight goal, and one in four a tight door if the map has any."""
        random, kind = np.random.default_rng(seed), ("any", "goal", "any", "door")[seed % 4]
        for attempt in count():
            kind = "goal" if kind == "door" and attempt == 1000 else kind
            start = self._place(random, (TIGHT_M[0], math.inf))
            goal = self._place(random, TIGHT_M if kind == "goal" else (TIGHT_M[0], math.inf), start)
            result = self.planner.plan(start, goal)
            if result.found and ROUTE_M[0] <= result.length <= ROUTE_M[1]:
                inner = result.route.spaced(0.05).points[12:-12]
                if kind != "door" or min(map(self._gap_m, inner), default=1) <= TIGHT_M[1]:
                    return start, goal, kind
        raise AssertionError

    def _place(
        self,
        random: np.random.Generator,
        gaps_m: tuple[float, float],
        near: list[float] | None = None,
    ) -> list[float]:
        while True:
            place = self.grid.centres(random.choice(self._open_ids, 1))[0]
            place += random.uniform(-0.5, 0.5, 2) * self.grid.resolution
            is_near = near is None or math.dist(place, near[:2]) < ROUTE_M[1]
            if is_near and gaps_m[0] <= self._gap_m(place) <= gaps_m[1]:
                return [*place.tolist(), random.uniform(-math.pi, math.pi)]

    def _gap_m(self, place: np.ndarray) -> float:
        return self.worlds[0].gaps_m(place, 0, 2 * RADIUS_M)[0] - RADIUS_M


site = cache(Site)


def drive(name: str, seed: int) -> list[Outcome]:
    """One query, with each laser."""
    place, outcomes = site(name), []
    start, goal, kind = place.query(seed)
    for index, (laser_name, laser) in enumerate(LASERS.items()):
        world = place.worlds[seed // 4 % 2]
        base = SimulatedBase(tuple(start), RADIUS_M, world, USUAL_FAULTS, laser, 4 * seed + index)
        navigator = Navigator(place.grid, RADIUS_M)
        navigator.set_goal(goal)
        speeds = [command.speed_m_s for _, command in islice(ticks_of(navigator, base), MOST_TICKS)]
        state = "contact" if base.least_gap_m <= 0 else str(navigator.state)
        miss_m = math.dist(base.pose[:2], goal[:2])
        outcomes.append(
            Outcome(state, miss_m, base.least_gap_m, navigator.plans, float(np.mean(speeds)), kind)
        )
        if not outcomes[-1].has_arrived:
            print(
                f"{name}, seed {seed}, {laser_name}: {outcomes[-1]} {navigator.message}", flush=True
            )
    return outcomes


def row_for(outcomes: list[Outcome]) -> list[object]:
    arrived = [each for each in outcomes if each.has_arrived]
    return [
        f"{len(arrived)} of {len(outcomes)}",
        sum(each.state == "contact" for each in outcomes),
        f"{1000 * min(each.least_gap_m for each in outcomes):.0f}",
        f"{1000 * np.median([each.miss_m for each in arrived]):.0f}",
        f"{1000 * max(each.miss_m for each in arrived):.0f}",
        f"{np.mean([each.plans for each in outcomes]):.1f}",
        f"{np.mean([each.mean_m_s for each in outcomes]):.2f}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--first-seed", type=int, default=0)
    options = parser.parse_args()
    seeds, rows, targets = range(options.first_seed, options.first_seed + options.runs), [], {}
    with ProcessPoolExecutor() as pool:
        for name in MAPS:
            jobs = [pool.submit(drive, name, seed) for seed in seeds]
            by_seed = [job.result() for job in progress(jobs, name)]
            kinds = [outcomes[0].kind for outcomes in by_seed]
            print(f"{name}: {kinds.count('goal')} tight goals, {kinds.count('door')} tight doors")
            for laser, outcomes in zip(LASERS, zip(*by_seed, strict=True), strict=True):
                rows.append([name, laser, *row_for(list(outcomes))])
                targets[f"{name}, {laser}: 98% arrive, and none makes contact"] = np.mean(
                    [each.has_arrived for each in outcomes]
                ) >= 0.98 and all(each.state != "contact" for each in outcomes)
    header = ["Map", "Laser", "Arrived", "Contacts", "Least gap mm", "Median miss mm"]
    print_table([*header, "Worst miss mm", "Plans a drive", "Mean m/s"], rows)
    report(targets)


if __name__ == "__main__":
    main()
