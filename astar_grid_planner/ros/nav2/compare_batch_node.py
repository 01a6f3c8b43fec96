"""`compare_batch`: put seeded queries to Smac and to `astar_planner`, and write a report."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from nav_msgs.msg import OccupancyGrid
from rclpy.node import Node

from ...errors import InputError
from ...experiments.measures import step_cost_m
from ...files import naming_file
from ...geometry.polyline import segment_lengths
from ...geometry.poses import Floats
from ...maps.live.message_fields import frame_of
from ...nav2.smac_comparison import Comparison
from ...planning.planner import Planner
from ...planning.suggested_ends import random_ends
from ...text import rounded
from ...viz.batch_report import summary, write_report
from ...viz.progress import Progress
from ..conversions.messages import LATCHED
from ..conversions.parameters import Parameters, parameter
from .smac_link import LINK_SPECS, PathClient, SmacLink, Waiter

SPECS = LINK_SPECS | {
    "queries": parameter(100, "How many", limits=(1, 100_000), read_only=True),
    "seed": parameter(1, "Of the queries", limits=(0, 2**31 - 1), read_only=True),
    "out": parameter("smac_comparison", "A new or empty folder for the report", read_only=True),
}


class BatchNode(Node):
    def __init__(self) -> None:
        super().__init__("compare_batch")
        self._config = Parameters(self, SPECS)
        self._config.check_usable()

    def main(self, spin: Callable[..., bool]) -> int:
        folder = Path(os.path.expanduser(self._config["out"]))
        rows: list[dict[str, Any]] = []
        with naming_file(folder):
            folder.mkdir(parents=True, exist_ok=True)
            if any(folder.iterdir()):
                raise InputError("the folder is not empty; choose another with out")
        try:
            with Progress() as progress:
                rows.extend(self._rows(Waiter(spin), progress))
        finally:
            if rows:  # whatever ended the batch, keep what it has
                write_report(rows, folder, f"{len(rows)} queries, seed {self._config['seed']}")
                print(*(f"{name}: {value}" for name, value in summary(rows).items()), sep="\n")
                print(f"The report is in {folder.resolve()}", flush=True)
        return 0

    def _rows(self, wait: Waiter, progress: Progress) -> Iterator[dict[str, Any]]:
        progress.stage("waiting for both planners")
        smac = SmacLink(self, self._config, wait)
        ours = PathClient(self, "astar_planner/compute_path_to_pose", "", wait)
        smac.wait_for_costmap()
        state = smac.state()
        planner, frame = state.planner, frame_of(state.costmap)
        self.get_logger().info(state.note)
        queries = random_ends(planner, self._config["queries"], self._config["seed"])
        # It publishes its costs once `smac_compare` has given it the costmap.
        what = "astar_planner to get Smac's costmap"
        wait.for_message(self, OccupancyGrid, "costs", LATCHED, what, 60.0)
        clients: dict[str, SmacLink | PathClient] = {"smac": smac, "ours": ours}
        for client in clients.values():
            client.ask(*queries[0], frame)  # connections and working memory are made on first use
        # Timed first, since listening for raw paths would slow Smac and this client.
        # Each server is asked back to back, as a busy client would.
        timed = {
            who: [client.ask(a, b, frame) for a, b in progress.each(queries, f"timing {who}")]
            for who, client in clients.items()
        }
        for index, (start, goal) in enumerate(progress.each(queries, "comparing paths")):
            answers = {who: each[index] for who, each in timed.items()}
            comparison = smac.compare(state, start, goal)
            if not _is_served(planner, comparison, answers["ours"][0].smoothed):
                raise InputError(
                    "astar_planner is not on Smac's costmap and model; did either change?"
                )
            row = comparison.row()
            for who, (answer, round_trip_s) in answers.items():
                row[f"{who}_planning_ms"] = rounded(answer.planning_s and 1000 * answer.planning_s)
                row[f"{who}_round_trip_ms"] = rounded(1000 * round_trip_s)
            yield row


def _is_served(planner: Planner, comparison: Comparison, served: Floats) -> bool:
    """Did the node answer as this planner does? An exact search may break a tie otherwise."""
    result = comparison.ours
    if result.cost is None or len(served) == 0:
        return result.cost is None
    if comparison.terms.is_exact:
        return abs(step_cost_m(planner, served) - result.cost) < 1e-4
    return abs(segment_lengths(served).sum() - segment_lengths(result.path).sum()) < 1e-3
