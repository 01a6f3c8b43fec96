"""`nav2_compare`: give `astar_planner` Nav2's costmap and settings, and put its queries to Nav2."""

from collections.abc import Callable

import numpy as np
from nav2_msgs.msg import Costmap
from nav_msgs.msg import OccupancyGrid, Path
from rcl_interfaces.srv import SetParametersAtomically
from rclpy.node import Node
from rclpy.parameter import Parameter
from std_msgs.msg import String

from ...errors import InputError
from ...geometry.polyline import corners_only
from ...maps.live.message_fields import read_poses
from ...nav2.comparing.comparison import Comparison
from ...nav2.comparing.live import Nav2State
from ...spaces.layers import Kind, Style
from ...spaces.view import ROUTE
from ...text import as_sentence
from ..conversions import messages
from ..conversions.messages import LATCHED
from ..conversions.names import FROM_PRESET
from ..conversions.parameters import Parameters
from ..rviz.layer_markers import draw_layer
from ..rviz.layout import ROBOT_ROW, Layout
from ..rviz.sketch import Sketch, SketchPublisher
from .planner_server_link import LINK_SPECS, PlannerServerLink, Waiter

TABLE_COLUMNS = {2: (0, 8, 14), 3: (0, 6, 11, 16)}
"""By the number of paths."""
NAV2 = Style("nav2_path", Kind.LINES, "smac_smooth", level="edge", px=3)
RAW = Style("nav2_raw", Kind.LINES, "smac_raw", level="trail", px=10)


class CompareNode(Node):
    def __init__(self) -> None:
        super().__init__("nav2_compare")
        self._config = Parameters(self, LINK_SPECS)
        self._config.check_usable()
        self._costmap = self.create_publisher(Costmap, "nav2_costmap", LATCHED)
        self._walls = self.create_publisher(OccupancyGrid, "nav2_walls", LATCHED)
        self._report = self.create_publisher(String, "comparison", LATCHED)
        self._markers = SketchPublisher(self, "compare_markers")
        self._configure = self.create_client(
            SetParametersAtomically, "astar_planner/set_parameters_atomically"
        )
        self.create_subscription(Path, "query", self._on_query, LATCHED)
        self._query: Path | None = None
        self._state: Nav2State | None = None

    def _on_query(self, message: Path) -> None:
        self._query = message

    def main(self, spin: Callable[..., bool]) -> int:
        wait = Waiter(spin)
        nav2, answered = PlannerServerLink(self, self._config, wait), None
        nav2.wait_for_costmap()
        self._follow(nav2, wait)
        # The same query is not put to Nav2 twice: it may be busy serving a robot.
        while spin(lambda: self._query != answered):  # noqa: B023
            answered = self._query
            self._compare(nav2, wait, answered)
        return 0

    def _follow(self, nav2: PlannerServerLink, wait: Waiter) -> Nav2State:
        """Bring `astar_planner` in line with what Nav2 plans on now, and give that."""
        state, old = nav2.state(), self._state
        if old is None or old.our_parameters != state.our_parameters:
            # The size that Nav2 does not use must not stay from before.
            values = {"footprint": FROM_PRESET, "radius_m": FROM_PRESET} | state.our_parameters
            changes = [Parameter(n, value=value).to_parameter_msg() for n, value in values.items()]
            wait.call(self._configure, SetParametersAtomically.Request(parameters=changes))
        if old is None or not state.planner.grid.same_as(old.planner.grid):
            self._costmap.publish(state.costmap)
            self._walls.publish(messages.walls_message(state.planner.grid, state.frame))
        self._state = state
        return state

    def _compare(self, nav2: PlannerServerLink, wait: Waiter, query: Path) -> None:
        self._show(["Asking Nav2..."])
        try:
            state = self._follow(nav2, wait)
            if len(query.poses) != 2:
                raise InputError("a query is a Path of two poses")
            start, goal = map(tuple, read_poses(query).tolist())
            comparison = nav2.compare(state, start, goal)
        except InputError as error:
            self.get_logger().error(f"No comparison: {error}")
            self._show([as_sentence(str(error))])
            return
        notes = [*comparison.check.verdict(), state.note]
        table = ["".join(f"{cell:18}" for cell in row) for row in comparison.table()]
        self._report.publish(String(data="\n".join([*table, *notes])))
        self.get_logger().info("\n".join(["", *table, *notes]))
        self._show(notes, comparison)

    def _show(self, notes: list[str], comparison: Comparison | None = None) -> None:
        assert self._state is not None
        sketch = Sketch(self._state.frame, Layout.of(self._state.planner.grid))
        row = ROBOT_ROW - 0.4
        if comparison is not None:
            columns, answer = TABLE_COLUMNS[len(comparison.measures)], comparison.check.answer
            lines = [(ROUTE._replace(name="table"), [], 1), (NAV2, [answer.path], -1)]
            if "nav2_raw" in comparison.measures:
                lines.append((RAW, [answer.raw], -2))
            for style, paths, column in lines:
                key = np.array([sketch.layout.at(row, columns[column] + along) for along in (0, 3)])
                draw_layer(sketch, style.of([*map(corners_only, paths), key]))
            row = sketch.table("table", comparison.table(), row + 0.9, columns) + 0.2
        sketch.paragraphs("verdict", [" ".join(notes)], row, colour="settled")
        self._markers.publish(sketch)
