"""How many queries `car` and `lattice` solve with walls 5 to 10 cm round a valid drive.

A drive winds, or runs straight at any angle, or joins two open rooms. The queries mix six bodies,
three resolutions and three turning radii, with and without reversing and turning in place. The
docs' figures include Nav2's differential and Ackermann sets for 5 cm cells and a radius of 0.5 m.
"""

import argparse
import sys
from pathlib import Path
from time import perf_counter

import numpy as np
from common import print_table, progress, report

from astar_grid_planner import Planner
from astar_grid_planner.spaces.se2.primitives.nav2_control_set import read_control_set

sys.path.append(str(Path(__file__).resolve().parents[1] / "test"))
from vehicle_oracle import DRIVES, check_path, tight_query

CHECK_EVERY = 20
"""One path in this many is checked with shapely, which takes about a second."""


def models(files: list[Path]) -> dict[str, tuple[dict, dict]]:
    """For each name, the Planner's settings and what they fix in the queries."""
    named: dict[str, tuple[dict, dict]] = {
        "car": ({"preset": "car"}, {"turn_in_place": False}),
        "lattice": ({"preset": "lattice"}, {}),
    }
    for path in files:
        file = read_control_set(str(path))
        named[f"lattice, {path.parent.name}/{path.name}"] = (
            {"preset": "lattice", "control_set": str(path)},
            {
                "resolution": file.resolution,
                "turning_radius_m": file.turning_radius_m,
                "turn_in_place": file.turns_in_place,
            },
        )
    return named


def solve(seed: int, drive: str, model: dict, fixed: dict) -> tuple[bool, float]:
    """Whether a path was found, and the seconds that it took."""
    grid, vehicle, ends = tight_query(seed, drive, **fixed)
    planner, began_s = Planner(grid, **model, **vehicle), perf_counter()
    result = planner.plan(*ends)
    took_s = perf_counter() - began_s
    if result.found and seed % CHECK_EVERY == 0:
        check_path(grid, result, vehicle["footprint"], *ends, may_slide="control_set" in model)
    return result.found, took_s


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("control_sets", nargs="*", type=Path, help="from Nav2's lattice generator")
    parser.add_argument("--queries", type=int, default=250, help="for each row")
    parser.add_argument("--seed", type=int, default=10_000, help="of the first query")
    arguments = parser.parse_args()
    seeds = np.arange(arguments.queries) + arguments.seed
    rows, targets = [], {}
    for name, model in models(arguments.control_sets).items():
        for drive in DRIVES:
            answers = [solve(seed, drive, *model) for seed in progress(seeds.tolist(), name)]
            found, times_s = map(np.array, zip(*answers, strict=True))
            times_ms = (f"{1000 * each:.1f}" for each in np.percentile(times_s, (50, 95)))
            rows.append([name, drive, found.sum(), *times_ms, seeds[~found][:5].tolist()])
            targets[f"{name} solves over 99% of the queries: {drive}"] = found.mean() > 0.99
    header = ["Model", "Drive", f"Solved of {len(seeds)}", "Median (ms)", "95% (ms)"]
    print_table([*header, "First failed seeds"], rows)
    report(targets)


if __name__ == "__main__":
    main()
