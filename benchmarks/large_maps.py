"""Does time and memory grow no faster than the job, on ten times the warehouse?

Each job runs once in a new process, on the warehouse and on its image with ten times the cells.
Times are processor times. They leave out the imports, and include preparing the map.

A larger map does not fit in the processor's caches, so each cell takes longer. Dijkstra's search
across the map shows by how much.

On the larger image the obstacles are further apart, so a runner-up is longer too. On ten copies
of the warehouse, a short query is nearly the same job: its time on one warehouse, and one `plan`
to prepare the larger map.
"""

import multiprocessing
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import NamedTuple

import maps
import numpy as np
from common import print_table, progress, report
from memory import process_bytes

from astar_grid_planner import GridMap, Planner, check_heuristic
from astar_grid_planner.deferred import import_deferred
from astar_grid_planner.explain.explanation import explain
from astar_grid_planner.explain.flips import find_flips
from astar_grid_planner.explain.reroute import RerouteSearch
from astar_grid_planner.geometry.poses import Pose
from astar_grid_planner.planning.suggested_ends import choose_ends, random_ends

TIMES = 10
MOST_MEMORY_GROWTH = 1.2 * TIMES
MOST_TIME_GROWTH = 1.5 * TIMES
MOST_JOBS, MOST_PLANS = 3, 8


class Ends(NamedTuple):
    far: tuple[Pose, Pose]
    near: tuple[Pose, Pose]
    via: Pose


def warehouse(times: int) -> GridMap:
    """Its cells keep their size, so the larger one is a larger building."""
    grid = maps.load("warehouse")
    picks = (
        (np.arange(int(side * times**0.5)) / times**0.5).astype(int) for side in grid.data.shape
    )
    pick = np.ix_(*picks)
    larger = GridMap(grid.data[pick], grid.resolution)
    larger.unseen = None if grid.unseen is None else grid.unseen[pick]
    return larger


def copies() -> GridMap:
    """Ten warehouses, with their outer walls cut off so that they join into one floor."""
    grid = warehouse(1)
    cut = np.s_[20:-20, 20:-20]
    tiled = GridMap(np.tile(grid.data[cut], (2, 5)), grid.resolution, grid.to_metres((20, 20)))
    tiled.unseen = None if grid.unseen is None else np.tile(grid.unseen[cut], (2, 5))
    return tiled


def ends_on(times: int) -> Ends:
    """The same places on both maps. The near goal is 5 m off, and the via place 4 m."""
    planner, scale = Planner(warehouse(1), "robot"), times**0.5
    far = tuple((x * scale, y * scale) for x, y, *_ in choose_ends(planner))
    for (x, y, *_), _ in random_ends(planner, 100, seed=1):
        lengths = (planner.plan((x, y), (x + dx, y + dy)).length for dx, dy in ((3, 4), (5, 0)))
        if all(length and length < 5.01 for length in lengths):
            break
    x, y = x * scale, y * scale
    return Ends(far, ((x, y), (x + 3, y + 4)), (x + 4, y))


def plan(grid: GridMap, ends: Ends) -> None:
    assert Planner(grid, "robot").plan(*ends.near, record=True).found


def explain_via(grid: GridMap, ends: Ends, preset: str = "robot") -> None:
    planner = Planner(grid, preset)
    search = RerouteSearch.of(planner, explain(planner, planner.plan(*ends.near), ends.via))
    assert search is not None
    for name in search.settings_to_try():
        list(search.reroutes(name))


def flips(grid: GridMap, ends: Ends) -> None:
    planner = Planner(grid, "robot")
    explain(planner, result := planner.plan(*ends.near))
    find_flips(planner, result)


def heuristic(grid: GridMap, ends: Ends) -> None:
    assert check_heuristic(Planner(grid, "robot"), ends.far[1]).consistent


def car_ends(grid: GridMap, ends: Ends) -> None:
    choose_ends(Planner(grid, "car"))


def across(grid: GridMap, ends: Ends, algorithm: str) -> None:
    assert Planner(grid, "robot", algorithm=algorithm).plan(*ends.far).found


Job = Callable[[GridMap, Ends], None]
PLAN, DIJKSTRA, THETA = "`plan`, 5 m", "Dijkstra across the map", "Theta* across the map"
SHORT: dict[str, Job] = {
    "`explain --via`, 5 m": explain_via,
    "`explain --via --preset navfn`, 5 m": partial(explain_via, preset="navfn"),
    "`explain --flips`, 5 m": flips,
}
WHOLE: dict[str, Job] = {"`heuristic`": heuristic, "Choosing the ends for `car`": car_ends}
JOBS: dict[str, Job] = {PLAN: plan, **SHORT, **WHOLE}
JOBS |= {DIJKSTRA: partial(across, algorithm="dijkstra"), THETA: partial(across, algorithm="theta")}


def measure(job: Job, make_map: Callable[[], GridMap], ends: Ends) -> tuple[float, float]:
    """Seconds, and the peak of memory in bytes above that of the interpreter."""
    import_deferred()
    interpreter_bytes = process_bytes("VmRSS")
    grid, began_s = make_map(), time.process_time()
    job(grid, ends)
    return time.process_time() - began_s, process_bytes("VmHWM") - interpreter_bytes


def measure_all(
    names: list[str], make_map: Callable[[], GridMap], ends: Ends
) -> dict[str, tuple[float, float]]:
    figures = {}
    for name in progress(names, "large maps"):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            figures[name] = pool.submit(measure, JOBS[name], make_map, ends).result()
    return figures


def main() -> None:
    small, large = (measure_all([*JOBS], partial(warehouse, n), ends_on(n)) for n in (1, TIMES))
    tiled = measure_all([PLAN, *SHORT], copies, ends_on(1))
    growth = {name: np.divide(large[name], small[name]) for name in JOBS}
    rows = []
    for name in JOBS:
        times_s = f"{small[name][0]:.2f} s", f"{large[name][0]:.2f} s", f"{growth[name][0]:.1f}x"
        memory = f"{large[name][1] / 1e9:.2f} GB", f"{growth[name][1]:.1f}x"
        rows.append((name, *times_s, *memory, f"{tiled[name][0]:.2f} s" if name in tiled else ""))
    sizes = maps.title("warehouse"), "Ten times the cells", "Growth"
    print_table(("Work", *sizes, "Peak memory there", "Growth", "Ten copies"), rows)
    targets = {}
    for name in SHORT:
        text = f"{name}, on ten copies, takes at most {MOST_JOBS} times as long as its job"
        targets[text] = tiled[name][0] <= MOST_JOBS * (small[name][0] + tiled[PLAN][0])
        plans = large[name][0] / large[PLAN][0]
        targets[f"{name} takes at most {MOST_PLANS} times as long as `plan`"] = plans <= MOST_PLANS
    for name in (*SHORT, *WHOLE):
        text = f"{name} grows at most {MOST_TIME_GROWTH:g} times"
        targets[text] = growth[name][0] <= MOST_TIME_GROWTH
    targets["Theta* grows no faster than Dijkstra"] = growth[THETA][0] <= growth[DIJKSTRA][0]
    most = max(memory for _, memory in growth.values())
    targets[f"no memory grows more than {MOST_MEMORY_GROWTH:g} times"] = most <= MOST_MEMORY_GROWTH
    report(targets)


if __name__ == "__main__":
    main()
