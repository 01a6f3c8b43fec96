"""The preset `navfn` beside the real NavFn: do the answers agree, and how long do they take?

Needs a sourced ROS 2 with Nav2 and this package. It keeps to localhost and a domain id of its own.

Half of the queries have `use_astar`, and the tolerance is 0.5, 0.22 or 0 m. Four goals in ten are
on open floor. The others are near a wall, in one or anywhere. A time is the best of three rounds.
"""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter

sys.path += [str(Path(__file__).resolve().parents[1] / "test" / part) for part in ("", "ros")]

from bus import Bus  # isort: skip
import numpy as np
from common import print_table, progress, report
from maps import map_file

from astar_grid_planner import Planner, Status
from astar_grid_planner.grid.cell_values import INSCRIBED, LETHAL
from astar_grid_planner.nav2.comparing.checks import PathCheck
from astar_grid_planner.planning.suggested_ends import random_ends
from astar_grid_planner.ros.nav2.planner_server_link import PlannerServerLink, Waiter

MAPS = ("depot", "warehouse", "tb3_sandbox", "willow_full", "stata_basement")
STOCK = {"tolerance": 0.5, "allow_unknown": True}
CHANGES = ({}, {}, {"allow_unknown": False}, {"tolerance": 0.22}, {"tolerance": 0.0})
SETUPS = [STOCK | change | {"use_astar": on} for on in (False, True) for change in CHANGES]
KINDS = (*["open"] * 4, *["near a wall"] * 2, "in a wall", *["anywhere"] * 2, "start anywhere")
OUTSIDE = {Status.START_OUTSIDE: "START_OUTSIDE_MAP", Status.GOAL_OUTSIDE: "GOAL_OUTSIDE_MAP"}
TIMED_QUERIES, ROUNDS = 30, 3


@contextmanager
def real_navfn(name: str) -> Iterator[tuple[Bus, PlannerServerLink]]:
    with Bus() as bus:
        bus.launch("compare", map=map_file(name), planner="navfn")
        config = {"nav2_namespace": "nav2", "planner_id": "GridBased", "attached": False}
        link = PlannerServerLink(bus.node, config, Waiter(lambda f: bool(bus.until(f, 300))))
        link.wait_for_costmap()
        bus.pause(10)  # the launch asks a first query of its own
        yield bus, link


def hard_queries(planner: Planner, seed: int) -> Iterator[tuple]:
    """One of each of KINDS for each setup. No end is on a cell's centre."""
    grid, costs, random = planner.grid, planner.costmap.costs, np.random.default_rng(seed)
    cells = {"near a wall": costs == INSCRIBED, "in a wall": costs == LETHAL}
    kinds = KINDS * len(SETUPS)
    for kind, (start, goal) in zip(kinds, random_ends(planner, len(kinds), seed), strict=True):
        size = np.array([grid.width, grid.height])
        anywhere = grid.to_metres(random.uniform(-0.01, 1.01, (1, 2)) * size)[0]
        if kind in cells:
            goal = grid.centre(grid.cell_of(random.choice(np.flatnonzero(cells[kind]))))
        start = anywhere if kind == "start anywhere" else start
        goal = anywhere if kind == "anywhere" else goal
        offsets_m = random.uniform(-0.5, 0.5, (2, 2)) * grid.resolution
        yield tuple(map(tuple, (np.array([start, goal]) + offsets_m).tolist()))


def checks_on(name: str, seed: int) -> list[PathCheck]:
    checks = []
    with real_navfn(name) as (bus, link):
        queries = list(hard_queries(link.state().planner, seed))
        for index, ends in enumerate(progress(queries, name)):
            setup = SETUPS[index // len(KINDS)]
            bus.set("nav2/planner_server", **{f"GridBased.{n}": v for n, v in setup.items()})
            # Each query sets a cell free, so the costmap is read again.
            state = link.state()
            ours, answer = state.planner.plan(*ends), link.ask(*ends, "map")[0]
            checks.append(check := PathCheck("NavFn", state.planner, ours, answer))
            if not agrees(check):
                print(name, setup, ends, ours.status, *check.verdict(), file=sys.stderr)
    return checks


def agrees(check: PathCheck) -> bool:
    """A failure must also have the error code that goes with ours."""
    ours, costmap = check.ours, check.planner.costmap
    code = "found" if ours.found else OUTSIDE.get(ours.status, "NO_VALID_PATH")
    if ours.status is Status.GOAL_BLOCKED and ours.query.goal_tolerance_m == 0:
        is_lethal = costmap.costs[costmap.grid.cell_at(ours.goal)[::-1]] == LETHAL
        code = "GOAL_OCCUPIED" if is_lethal else code
    return check.agrees and check.answer.outcome == code


def agreement(names: list[str], seed: int) -> dict[str, bool]:
    rows = []
    for name in names:
        checks = checks_on(name, seed)
        paths = [each for each in checks if each.both_found]
        failed = [each for each in checks if not each.both_found]
        cells = [each.apart_m / each.planner.grid.resolution for each in paths]
        short = sum(bool(each.row()["nav2_short_m"]) for each in paths)
        counts = len(paths), short, sum(map(agrees, paths)), len(failed), sum(map(agrees, failed))
        rows.append([name, *counts, f"{np.median(cells):.3f}", f"{max(cells):.2f}"])
    totals = [sum(row[column] for row in rows) for column in range(1, 6)]
    header = ["Map", "Paths", "Ended by the tolerance", "Within one cell", "Failures", "That agree"]
    print_table([*header, "Median gap (cells)", "Largest"], [*rows, ["all", *totals, "", ""]])
    return {
        "at least 99% of the paths are within one cell": totals[2] >= 0.99 * totals[0],
        "every failure agrees": totals[3] == totals[4],
    }


def speed(seed: int) -> dict[str, bool]:
    rows, targets = [], {}
    with real_navfn("warehouse") as (bus, link):
        for use_astar in (False, True):
            bus.set("nav2/planner_server", **{"GridBased.use_astar": use_astar})
            planner = link.state().planner

            def times_s(ends: tuple, planner: Planner = planner) -> list[float]:
                theirs_s, ours_s = link.ask(*ends, "map")[0].planning_s, planner.plan(*ends).query_s
                began_s = perf_counter()
                Planner(planner.grid, planner.settings).plan(*ends)
                return [theirs_s or np.nan, ours_s, perf_counter() - began_s]

            queries = random_ends(planner, TIMED_QUERIES, seed)
            best = np.min([[times_s(ends) for ends in queries] for _ in range(ROUNDS)], axis=0)
            best = best[~np.isnan(best[:, 0])]  # a failure has no planning_time
            theirs, ours, anew = 1000 * best.sum(axis=0)
            figures = f"{theirs:.0f}", f"{ours:.0f}", f"{theirs / ours:.2f}"
            rows.append([use_astar, len(best), *figures, f"{anew:.0f}", f"{theirs / anew:.2f}"])
            targets[f"use_astar {use_astar}: at least twice as fast"] = theirs >= 2 * ours
    header = ["use_astar", "Queries", "NavFn (ms)", "Ours (ms)", "Ratio"]
    print_table([*header, "Ours with a new Planner each time (ms)", "Ratio"], rows)
    return targets


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--maps", nargs="+", choices=MAPS, default=MAPS)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", choices=("agreement", "speed"))
    options = parser.parse_args()
    targets = {} if options.only == "speed" else agreement(options.maps, options.seed)
    report(targets | ({} if options.only == "agreement" else speed(options.seed)))


if __name__ == "__main__":
    main()
