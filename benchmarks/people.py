"""Drive past an unmapped box and a person, over the range of speeds and accelerations.

The person walks in from the side at 0.5 to 1.5 m/s, stands for 4 s and leaves. The base has every
fault, with 0.3 s of delay. The drives use top speeds of 0.02 to 2 m/s, accelerations of 0.05 to 5
m/s², and the four lasers.
"""

import argparse
import math
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import islice, product
from typing import NamedTuple

import numpy as np
from common import print_table, progress, report

from astar_grid_planner import GridMap, Navigator
from astar_grid_planner.motion.diff_drive import Limits
from astar_grid_planner.motion.simulation.base import USUAL_FAULTS, SimulatedBase
from astar_grid_planner.motion.simulation.drive import ticks_of
from astar_grid_planner.motion.simulation.lasers import LASERS
from astar_grid_planner.motion.simulation.world import Disc, World
from astar_grid_planner.motion.teaching.follower import TICK_S

SPEEDS_M_S, ACCELERATIONS_M_S2 = (0.02, 0.22, 0.5, 1.0, 2.0), (0.05, 0.5, 5.0)
RADIUS_M, PERSON_M, WIDTH_M = 0.22, 0.2, 6.0
KEEPS_OFF_M = 0.1
"""A person takes no step that ends this near to the robot."""
STANDS_S = 4.0
LEFT_TICKS = 30
"""A mark within 3 m of the robot is stale if the person left that place this long ago."""


class Outcome(NamedTuple):
    has_arrived: bool
    least_gap_m: float
    top_m_s: float
    stale_marks: int


class Person:
    """Walks from the side to a place ahead of the robot, stands there, and walks on."""

    def __init__(self, x_m: float, random: np.random.Generator) -> None:
        self.disc = Disc(x_m, WIDTH_M / 2 + random.uniform(1, 2), PERSON_M)
        self._step_m, self._sets_off_m = TICK_S * random.uniform(0.5, 1.5), random.uniform(0.6, 2.5)
        self._stood_s = 0.0

    def move(self, robot: tuple[float, ...]) -> None:
        x, y, _ = self.disc
        if y <= robot[1] and self._stood_s < STANDS_S:
            self._stood_s += TICK_S
            return
        is_free = math.dist((x, y - self._step_m), robot[:2]) > RADIUS_M + PERSON_M + KEEPS_OFF_M
        if is_free and x - robot[0] < self._sets_off_m and y > 0.5:
            self.disc = Disc(x, y - self._step_m, PERSON_M)


def drive(speed_m_s: float, accel_m_s2: float, seed: int) -> Outcome:
    random, length_m = np.random.default_rng(seed), 7 + 10 * speed_m_s
    shape = round(20 * WIDTH_M) - 2, round(20 * length_m) - 2
    grid = GridMap(np.pad(np.zeros(shape), 1, constant_values=100), 0.05)
    solid, (left, bottom) = grid.data > 0, (round(6 * length_m), random.integers(51, 60))
    solid[bottom : bottom + 10, left : left + random.integers(2, 12)] = True
    world, person = World(grid, solid), Person(0.7 * length_m, random)
    faults = replace(USUAL_FAULTS, delay_s=0.3, accelerations=Limits(max_accel_m_s2=accel_m_s2))
    if speed_m_s < 0.03:
        faults = replace(faults, dead_band=faults.dead_band._replace(speed_m_s=0.01))
    laser, goal = list(LASERS.values())[seed % len(LASERS)], (length_m - 0.7, WIDTH_M / 2)
    base = SimulatedBase((0.7, WIDTH_M / 2, 0.0), RADIUS_M, world, faults, laser, seed)
    navigator = Navigator(grid, RADIUS_M, max_speed_m_s=speed_m_s, max_accel_m_s2=accel_m_s2)
    navigator.set_goal(goal)
    top_m_s, stale, world.discs, walked = 0.0, 0, [person.disc], [person.disc]
    for _, command in islice(ticks_of(navigator, base), 20_000):
        top_m_s = max(top_m_s, command.speed_m_s)
        person.move(base.pose)
        world.discs = [person.disc]
        walked = [*walked[-LEFT_TICKS:], person.disc]
        x, y = navigator.marks.T
        is_left = (np.abs(x - person.disc.x_m) < 0.5) & (y > walked[0].y_m + 2 * PERSON_M)
        is_left &= walked[0].y_m < base.pose[1] - 1  # until then, the person may hide the place
        stale = max(stale, np.sum(is_left & (np.hypot(x - base.pose[0], y - base.pose[1]) < 3)))
    has_arrived = navigator.state == "arrived" and math.dist(base.pose[:2], goal) < 0.2
    if not has_arrived or base.least_gap_m <= 0:
        print(f"{speed_m_s, accel_m_s2, seed}: {navigator.state}, gap {base.least_gap_m:.3f} m")
    return Outcome(has_arrived, base.least_gap_m, top_m_s, int(stale))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=12, help="for each speed and acceleration")
    seeds, rows, everything = range(parser.parse_args().runs), [], []
    with ProcessPoolExecutor() as pool:
        for speed_m_s in progress(SPEEDS_M_S, "speeds"):
            cases = zip(*product([speed_m_s], ACCELERATIONS_M_S2, seeds), strict=True)
            outcomes = list(pool.map(drive, *cases))
            arrived, gaps_m, tops_m_s, stale = zip(*outcomes, strict=True)
            figures = f"{max(tops_m_s):.2f}", f"{1000 * min(gaps_m):.0f}", sum(stale)
            rows.append([speed_m_s, f"{sum(arrived)} of {len(arrived)}", *figures])
            everything += outcomes
    print_table(["max_speed_m_s", "Arrived", "Reached m/s", "Least gap mm", "Stale marks"], rows)
    report(
        {
            "all arrive": all(each.has_arrived for each in everything),
            "nothing is touched": all(each.least_gap_m > 0 for each in everything),
            "no marks stay where the person was": not any(each.stale_marks for each in everything),
        }
    )


if __name__ == "__main__":
    main()
