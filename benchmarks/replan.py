"""How soon a driving base gets a new Path, once a wall appears on its path in the warehouse.

Needs a sourced ROS 2 with this package built. Give the `install/setup.bash` of another build to
measure that one too, in turns. It keeps to localhost and a domain id of its own.
"""

import argparse
import os
import statistics
import sys
import time
from pathlib import Path as FilePath

sys.path += [str(FilePath(__file__).resolve().parents[1] / "test" / part) for part in ("", "ros")]

from bus import Bus  # isort: skip
import numpy as np
from common import print_table, progress
from maps import map_file
from nav_msgs.msg import Path
from rclpy.serialization import deserialize_message
from visualization_msgs.msg import MarkerArray

from astar_grid_planner import Planner, load_map
from astar_grid_planner.maps.live.message_fields import read_path
from astar_grid_planner.planning.suggested_ends import random_ends
from astar_grid_planner.ros.conversions import messages

CHANGE_CELLS = 20
LEAST_ROUTE_M = 10.0
UPDATES_A_DRIVE = 5
MAP_TOPIC = "sim_base/map"


def delays_s(setup: str, start: tuple, goal: tuple, is_watched: bool) -> list[float]:
    """From sending each changed map until the bytes of the driver's new Path arrive here."""
    grid, arrivals, delays = load_map(map_file("warehouse")), [], []
    with Bus() as bus:
        bus.node.create_subscription(
            Path,
            "sim_base/base_plan",
            lambda raw: arrivals.append((time.perf_counter(), raw)),
            10,
            raw=True,
        )
        if is_watched:
            bus.node.create_subscription(MarkerArray, "search_markers", len, 1, raw=True)
        arguments = [f"map:={map_file('warehouse')}", "rviz:=false", f"namespace:={bus.namespace}"]
        arguments += [f"{end}:={x} {y}" for end, (x, y) in (("start", start), ("goal", goal))]
        script = (
            '[ -z "$0" ] || source "$0"; exec ros2 launch astar_grid_planner drive.launch.py "$@"'
        )
        bus.send_map(grid)  # beside another map, every build gives the simulated base its own
        bus.run("bash", "-c", script, setup, *arguments)
        bus.until(lambda: arrivals)
        # There are two subscriptions in each of three nodes.
        bus.send(MAP_TOPIC, messages.grid_message(grid, "map"), latched=True, listeners=6)
        for share in np.linspace(0.4, 0.8, UPDATES_A_DRIVE):
            bus.pause(1.0)
            route = read_path(deserialize_message(arrivals[-1][1], Path))
            if len(route) == 0:
                break
            x, y = np.subtract(grid.cell_at(route[int(share * len(route))]), CHANGE_CELLS // 2)
            changed = grid.with_data(grid.data)
            changed.data[y : y + CHANGE_CELLS, x : x + CHANGE_CELLS] = 100
            message = messages.grid_message(changed, "map")
            arrivals.clear()
            began_s = time.perf_counter()
            bus.send(MAP_TOPIC, message)
            delays.append(bus.until(lambda: arrivals)[0][0] - began_s)
    return delays


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", nargs="?", help="the install/setup.bash of another build")
    parser.add_argument("--drives", type=int, default=8)
    parser.add_argument(
        "--watched", action="store_true", help="subscribe to the search, as RViz does"
    )
    options = parser.parse_args()
    del os.environ["ROS_PYTHON_CHECK_FIELDS"]  # the tests check every field, and users do not
    planner = Planner(load_map(map_file("warehouse")), "robot")
    queries = random_ends(planner, 4 * options.drives, seed=1)
    queries = [ends for ends in queries if planner.plan(*ends).length > LEAST_ROUTE_M]
    builds = {"this build": ""} | ({"the other": options.other} if options.other else {})
    delays: dict[str, list[float]] = {name: [] for name in builds}
    for ends in progress(queries[: options.drives], "drives"):
        for name, setup in builds.items():
            delays[name] += delays_s(setup, *ends, options.watched)
    ours_s = statistics.median(delays["this build"])
    rows = []
    for name, each in delays.items():
        times_s = statistics.median(each), statistics.mean(each), max(each)
        numbers = (f"{1000 * time_s:.1f}" for time_s in times_s)
        rows.append([name, len(each), *numbers, f"{times_s[0] / ours_s:.1f}"])
    print_table(["Build", "Updates", "Median ms", "Mean ms", "Worst ms", "Median / ours"], rows)


if __name__ == "__main__":
    main()
