"""`car` and `lattice` beside the real Smac Hybrid and Lattice, each asked through its action.

Needs a sourced ROS 2 with Nav2 and this package. It keeps to localhost and a domain id of its own.

Both times include smoothing. Smac Lattice has its shipped differential control set, so on the
warehouse's 3 cm cells both lattices have a turning radius of 0.3 m.
"""

import json
import sys
import time
from pathlib import Path

sys.path += [str(Path(__file__).resolve().parents[1] / "test" / part) for part in ("", "ros")]

from bus import Bus  # isort: skip
from ament_index_python.packages import get_package_share_path
from common import print_table, report
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState
from maps import DATA, load, map_file
from nav_msgs.msg import OccupancyGrid

from astar_grid_planner import Planner, load_map
from astar_grid_planner.geometry.polyline import segment_lengths
from astar_grid_planner.planning.suggested_ends import random_ends
from astar_grid_planner.ros.nav2.planner_server_link import PathClient, Waiter

PRIMITIVES = get_package_share_path("nav2_smac_planner") / "sample_primitives"
CONTROL_SET = PRIMITIVES / "5cm_resolution/0.5m_turning_radius/diff/output.json"
MODELS = {
    "Reeds-Shepp": ({"planner": "hybrid", "reverse": "true"}, {"preset": "car", "reverse": True}),
    "Dubins": ({"planner": "hybrid"}, {"preset": "car"}),
    "lattice": ({"planner": "lattice", "control_set": CONTROL_SET}, {"preset": "lattice"}),
}
ROUNDS = 3


def queries_on(name: str) -> list:
    if name == "building":
        return random_ends(Planner(load_map(name), "car"), 20, seed=1)
    recorded = json.loads((DATA / f"smac_kinematic/{name}_queries.json").read_text())
    return [(each["start"], each["goal"]) for each in recorded]


def answers(client: PathClient, queries: list) -> list[tuple[float, float] | None]:
    """For each query that is solved: the length, and the best `planning_time` of a few rounds."""
    rounds = [[client.ask(*ends, "map")[0] for ends in queries] for _ in range(ROUNDS)]
    return [
        (segment_lengths(each[0].path).sum(), min(one.planning_s for one in each))
        if all(one.outcome == "found" for one in each)
        else None
        for each in zip(*rounds, strict=True)
    ]


def smacs_set_up_s(bus: Bus) -> float:
    """Its lifecycle's `configure`, which makes its tables. Inflating the map comes later."""
    for step in ("DEACTIVATE", "CLEANUP", "CONFIGURE"):
        request = ChangeState.Request(
            transition=Transition(id=getattr(Transition, f"TRANSITION_{step}"))
        )
        began_s = time.perf_counter()
        assert bus.call(ChangeState, "nav2/planner_server/change_state", request).success
    return time.perf_counter() - began_s


def our_set_up_s(name: str, settings: dict, query: tuple) -> float:
    """A new Planner with its inflation, and a first query, which makes the table of moves."""
    grid, began_s = load(name), time.perf_counter()
    assert Planner(grid, **settings).plan(*query).found
    return time.perf_counter() - began_s


def main() -> None:
    rows, set_ups, targets = [], [], {}
    for name in ("warehouse", "depot", "building"):
        queries, source = queries_on(name), name if name == "building" else map_file(name)
        for model, (arguments, settings) in MODELS.items():
            with Bus() as bus:
                costs = bus.listen(OccupancyGrid, "costs")
                bus.launch("compare", map=source, **arguments)
                bus.until(lambda: costs, 300)  # noqa: B023
                bus.pause(3)
                wait = Waiter(lambda ready: bool(bus.until(ready, 300)))
                smac, ours = (
                    answers(
                        PathClient(bus.node, f"{owner}/compute_path_to_pose", "GridBased", wait),
                        queries,
                    )
                    for owner in ("nav2", "astar_planner")
                )
                if name == "warehouse":
                    theirs_s, ours_s = smacs_set_up_s(bus), our_set_up_s(name, settings, queries[0])
                    set_ups.append(
                        [model, f"{ours_s:.3f}", f"{theirs_s:.2f}", f"{ours_s / theirs_s:.3f}"]
                    )
                    targets[f"{model}: set-up takes at most a tenth of Smac's"] = (
                        ours_s <= theirs_s / 10
                    )
            both = [(*a, *b) for a, b in zip(ours, smac, strict=True) if a and b]
            our_m, our_s, smac_m, smac_s = map(sum, zip(*both, strict=True))
            solved = ", ".join(str(sum(map(bool, each))) for each in (ours, smac))
            times = f"{1000 * our_s:.0f}", f"{1000 * smac_s:.0f}", f"{our_s / smac_s:.2f}"
            rows.append([name, model, solved, f"{our_m / smac_m:.3f}", *times])
            if name != "building":
                targets[f"{name}, {model}: at most 3% longer"] = our_m <= 1.03 * smac_m
                targets[f"{name}, {model}: at most half the time"] = our_s <= smac_s / 2
    header = ["Map", "Model", "Solved: ours, Smac", "Length, ours / Smac", "Ours (ms)", "Smac (ms)"]
    print_table([*header, "Ratio"], rows)
    print_table(["Set-up on the warehouse", "Ours (s)", "Smac (s)", "Ratio"], set_ups)
    report(targets)


if __name__ == "__main__":
    main()
