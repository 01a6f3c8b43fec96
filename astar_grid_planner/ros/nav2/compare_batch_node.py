"""`compare_batch`: put seeded queries to Nav2 and to `astar_planner`, and write a report."""

import os
from collections.abc import Callable
from pathlib import Path

from nav_msgs.msg import OccupancyGrid
from rclpy.node import Node

from ...errors import InputError
from ...files import naming_file
from ...nav2.comparing.batch import batch_rows, summary
from ...nav2.comparing.checks import Rows
from ...nav2.comparing.terms import Terms
from ...planning.suggested_ends import random_ends
from ...viz.batch_report import write_report
from ...viz.progress import Progress
from ..conversions.messages import LATCHED
from ..conversions.parameters import Parameters, parameter
from .planner_server_link import LINK_SPECS, PathClient, PlannerServerLink, Waiter

SPECS = LINK_SPECS | {
    "queries": parameter(100, "How many", limits=(1, 100_000), read_only=True),
    "seed": parameter(1, "Of the queries", limits=(0, 2**31 - 1), read_only=True),
    "out": parameter("nav2_comparison", "A new or empty folder for the report", read_only=True),
}


class BatchNode(Node):
    def __init__(self) -> None:
        super().__init__("compare_batch")
        self._config = Parameters(self, SPECS)
        self._config.check_usable()

    def main(self, spin: Callable[..., bool]) -> int:
        folder = Path(os.path.expanduser(self._config["out"]))
        with naming_file(folder):
            folder.mkdir(parents=True, exist_ok=True)
            if any(folder.iterdir()):
                raise InputError("the folder is not empty; choose another with out")
        wait = Waiter(spin)
        nav2 = PlannerServerLink(self, self._config, wait)
        ours = PathClient(self, "astar_planner/compute_path_to_pose", "", wait)
        nav2.wait_for_costmap()
        state = nav2.state()
        self.get_logger().info(state.note)
        queries = random_ends(state.planner, self._config["queries"], self._config["seed"])
        for start, _ in queries if self._config["attached"] else ():
            state.check_harmless(start)
        # It publishes its costs once `nav2_compare` has given it the costmap.
        what = "astar_planner to get Nav2's costmap"
        wait.for_message(self, OccupancyGrid, "costs", LATCHED, what, 60.0)
        rows: Rows = []
        try:
            with Progress() as progress:
                rows.extend(batch_rows(nav2, ours, state, queries, progress.each))
        finally:
            if rows:  # whatever ended the batch, keep what it has
                self._report(rows, state.terms, folder)
        return 0

    def _report(self, rows: Rows, terms: Terms, folder: Path) -> None:
        write_report(rows, terms, folder, f"{len(rows)} queries, seed {self._config['seed']}")
        print(*(f"{name}: {value}" for name, value in summary(rows, terms).items()), sep="\n")
        print(f"The report is in {folder.resolve()}", flush=True)
