"""Drive the simulated base over seeded queries, and check every tick of every run."""

import argparse
import math

import numpy as np
from common import print_table, progress, report
from maps import map_file
from scipy.spatial import cKDTree

from astar_grid_planner import GridMap, Planner, load_map
from astar_grid_planner.analysis.runs import Run, run_diff_drive
from astar_grid_planner.motion.diff_drive import Limits


def least_clearance_m(grid: GridMap, wall_centres: cKDTree, run: Run) -> float:
    """Measured apart from the product's own geometry."""
    points = np.array(run.trail)
    points = np.vstack((points, (points[1:] + points[:-1]) / 2))
    nearest = wall_centres.data[wall_centres.query(points, k=12)[1]]
    gaps = np.maximum(np.abs(nearest - points[:, None]) - grid.resolution / 2, 0)
    return float(np.hypot(gaps[..., 0], gaps[..., 1]).min())


def keeps_limits(run: Run, limits: Limits) -> bool:
    commands = np.array([(0, 0), *run.commands, (0, 0)])
    peaks = *np.abs(commands).max(axis=0), *np.abs(np.diff(commands, axis=0)).max(axis=0) * 10
    return bool((np.array(peaks) <= np.array(list(vars(limits).values())) + 1e-9).all())


def drive_map(name: str, count: int, seed: int) -> tuple[list[object], bool]:
    grid = load_map(map_file(name))
    planner, limits, random = Planner(grid, "robot"), Limits(), np.random.default_rng(seed)
    wall_centres = cKDTree(grid.centres(np.flatnonzero(planner.costmap.walls.mask)))
    open_ids = np.flatnonzero(~planner.costmap.blocked)
    runs, clearances_m = [], []
    for _ in progress(range(count), name):
        while True:  # any place in any open cell, at any heading, for which a route exists
            places = grid.centres(random.choice(open_ids, 2))
            places += random.uniform(-0.5, 0.5, (2, 2)) * grid.resolution
            start, goal = np.column_stack((places, random.uniform(-math.pi, math.pi, 2))).tolist()
            result = planner.plan(start, goal)
            if result.found and planner.costmap.walls.clearance_m(start, start, 1) > 0.22:
                break
        runs.append(run := run_diff_drive(planner, result, "astar", limits))
        clearances_m.append(least_clearance_m(grid, wall_centres, run))
        if run.outcome != "arrived":
            print(f"{name}: {run.outcome} at {run.trail[-1]} on the way from {start} to {goal}")
    arrived = sum(run.outcome == "arrived" for run in runs)
    within_limits = sum(keeps_limits(run, limits) for run in runs)
    errors_mm = 1000 * np.concatenate([run.errors_m for run in runs])
    row = [
        name,
        f"{arrived} of {count}",
        f"{within_limits} of {count}",
        f"{1000 * (min(clearances_m) - 0.22):.2f}",
        f"{errors_mm.mean():.1f}",
        f"{np.percentile(errors_mm, 99):.1f}",
        f"{errors_mm.max():.1f}",
        f"{1000 * max(math.dist(run.trail[-1], run.result.goal[:2]) for run in runs):.1f}",
        f"{10 * sum(run.travelled_m for run in runs) / sum(run.ticks for run in runs):.2f}",
    ]
    return row, arrived == within_limits == count and min(clearances_m) > 0.22


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    names = ("depot", "tb3_sandbox", "willow_full")
    results = {name: drive_map(name, options.runs, options.seed) for name in names}
    header = ["Map", "Arrived", "Within limits", "Least gap mm", "Mean error mm", "99% mm"]
    header += ["Worst mm", "Worst at goal mm", "Mean m/s"]
    print_table(header, (row for row, _ in results.values()))
    report(
        {f"{name}: all arrive, untouched, within limits": ok for name, (_, ok) in results.items()}
    )


if __name__ == "__main__":
    main()
