"""`smac_compare`: give `astar_planner` Smac's costmap and settings, and put its queries to Smac."""

from collections.abc import Callable

import numpy as np
from nav2_msgs.msg import Costmap
from nav_msgs.msg import OccupancyGrid, Path
from rcl_interfaces.srv import SetParametersAtomically
from rclpy.node import Node
from rclpy.parameter import Parameter
from std_msgs.msg import String

from ...analysis.smac_comparison import Comparison, compare_with_smac
from ...grid.cell_values import OCCUPIED, UNKNOWN
from ...grid.errors import InputError
from ...grid.text import as_sentence
from ...planning.planner import Planner
from ...planning.planner_cache import PlannerCache
from ...planning.settings import make_settings
from ..conversions import messages
from ..conversions.messages import LATCHED
from ..conversions.parameters import Parameters
from ..rviz.layout import ROBOT_ROW, Layout
from ..rviz.search_markers import draw_route
from ..rviz.sketch import Sketch, SketchPublisher
from .smac_link import LINK_SPECS, Interrupted, SmacLink, Waiter, our_overrides

TABLE_COLUMNS = (0, 6, 11, 16)


class CompareNode(Node):
    def __init__(self) -> None:
        super().__init__("smac_compare")
        self._config = Parameters(self, LINK_SPECS)
        self._config.check_usable()
        self._costmap = self.create_publisher(Costmap, "smac_costmap", LATCHED)
        self._walls = self.create_publisher(OccupancyGrid, "smac_walls", LATCHED)
        self._report = self.create_publisher(String, "comparison", LATCHED)
        self._markers = SketchPublisher(self, "compare_markers")
        self._configure = self.create_client(
            SetParametersAtomically, "astar_planner/set_parameters_atomically"
        )
        self.create_subscription(Path, "query", self._take_query, LATCHED)
        self._query: Path | None = None
        self._planners = PlannerCache()
        self._planner: Planner | None = None
        self._frame = "map"

    def _take_query(self, message: Path) -> None:
        self._query = message

    def main(self, spin: Callable[..., bool]) -> int:
        wait = Waiter(spin)
        smac, answered = SmacLink(self, self._config, wait), None
        try:
            smac.wait_for_costmap()
            self._follow_smac(smac, wait)
            # The same query is not put to Smac twice: it may be busy serving a robot.
            while spin(lambda: self._query != answered):  # noqa: B023
                answered = self._query
                self._compare(smac, wait, answered)
        except Interrupted:
            pass
        return 0

    def _follow_smac(self, smac: SmacLink, wait: Waiter) -> tuple[Planner, float]:
        """Bring our planner in line with Smac. Gives a planner on its model, and its tolerance."""
        live, costmap = smac.settings(), smac.costmap()
        grid, settings, old = (
            messages.read_grid(costmap),
            make_settings("smac2d", **our_overrides(live)),
            self._planner,
        )
        self._frame = messages.frame_of(costmap)
        if old is None or old.settings != settings:
            changes = [
                Parameter(name, value=value).to_parameter_msg()
                for name, value in our_overrides(live).items()
            ]
            wait.call(self._configure, SetParametersAtomically.Request(parameters=changes))
        if old is None or not grid.same_as(old.grid):
            self._costmap.publish(costmap)
            walls = np.where(np.isin(grid.data, (OCCUPIED, UNKNOWN)), grid.data, np.int8(0))
            self._walls.publish(messages.grid_message(grid, self._frame, walls))
        elif old.settings == settings:
            return old, live["tolerance"]
        self._planner = self._planners.get(grid, settings)
        return self._planner, live["tolerance"]

    def _compare(self, smac: SmacLink, wait: Waiter, query: Path) -> None:
        assert self._planner is not None
        self._show(["Asking Smac..."])
        try:
            planner, tolerance_m = self._follow_smac(smac, wait)
            if len(query.poses) != 2:
                raise InputError("a query is a Path of two poses")
            start, goal = map(tuple, messages.read_path(query).tolist())
            comparison = compare_with_smac(
                planner, start, goal, smac.ask_with_raw_path(start, goal, self._frame)
            )
        except InputError as error:
            self.get_logger().error(f"No comparison: {error}")
            self._show([as_sentence(str(error))])
            return
        notes = [*comparison.verdict(), f"Smac's tolerance is {tolerance_m:g} m."]
        table = ["".join(f"{cell:15}" for cell in row) for row in comparison.table()]
        self._report.publish(String(data="\n".join([*table, *notes])))
        self.get_logger().info("\n".join(["", *table, *notes]))
        self._show(notes, comparison)

    def _show(self, notes: list[str], comparison: Comparison | None = None) -> None:
        assert self._planner is not None
        sketch, row = Sketch(self._frame, Layout(self._planner.grid.bounds())), ROBOT_ROW - 0.4
        if comparison is not None:
            for name, path, column, width_rows, layer in (
                ("smac_raw", comparison.smac.raw, TABLE_COLUMNS[2], 0.5, "trail"),
                ("smac_smooth", comparison.smac.smoothed, TABLE_COLUMNS[3], 0.13, "edge"),
            ):
                key = [sketch.layout.at(row, column + along) for along in (0, 3)]
                for line in (path, key):
                    sketch.line(name, line, name, width_rows, layer)
            draw_route(
                sketch,
                np.array([sketch.layout.at(row, TABLE_COLUMNS[1] + along) for along in (0, 3)]),
                "table",
            )
            row = sketch.table("table", comparison.table(), row + 0.9, TABLE_COLUMNS) + 0.2
        sketch.paragraphs("verdict", [" ".join(notes)], row, colour="settled")
        self._markers.publish(sketch)
