"""`smac_compare`: give `astar_planner` Smac's costmap and settings, and put its queries to Smac."""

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
from ...maps.live.message_fields import frame_of, read_poses
from ...nav2.smac_comparison import Comparison
from ...planning.planner import Planner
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
from .smac_link import LINK_SPECS, SmacLink, SmacState, Waiter

TABLE_COLUMNS = {2: (0, 8, 14), 3: (0, 6, 11, 16)}
"""By the number of paths."""
SMOOTHED = Style("smac_smooth", Kind.LINES, "smac_smooth", level="edge", px=3)
RAW = Style("smac_raw", Kind.LINES, "smac_raw", level="trail", px=10)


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
        self.create_subscription(Path, "query", self._on_query, LATCHED)
        self._query: Path | None = None
        self._planner: Planner | None = None
        self._frame = "map"

    def _on_query(self, message: Path) -> None:
        self._query = message

    def main(self, spin: Callable[..., bool]) -> int:
        wait = Waiter(spin)
        smac, answered = SmacLink(self, self._config, wait), None
        smac.wait_for_costmap()
        self._follow_smac(smac, wait)
        # The same query is not put to Smac twice: it may be busy serving a robot.
        while spin(lambda: self._query != answered):  # noqa: B023
            answered = self._query
            self._compare(smac, wait, answered)
        return 0

    def _follow_smac(self, smac: SmacLink, wait: Waiter) -> SmacState:
        """Bring `astar_planner` in line with what Smac plans on now, and give that."""
        state, old = smac.state(), self._planner
        new, self._frame = state.planner, frame_of(state.costmap)
        if old is None or old.settings != new.settings:
            # The size that Nav2 does not use must not stay from before.
            values = {"footprint": FROM_PRESET, "radius_m": FROM_PRESET}
            values |= state.parameters.model(new.grid.resolution)
            changes = [Parameter(n, value=value).to_parameter_msg() for n, value in values.items()]
            wait.call(self._configure, SetParametersAtomically.Request(parameters=changes))
        if old is None or not new.grid.same_as(old.grid):
            self._costmap.publish(state.costmap)
            self._walls.publish(messages.walls_message(new.grid, self._frame))
        self._planner = new
        return state

    def _compare(self, smac: SmacLink, wait: Waiter, query: Path) -> None:
        self._show(["Asking Smac..."])
        try:
            state = self._follow_smac(smac, wait)
            if len(query.poses) != 2:
                raise InputError("a query is a Path of two poses")
            start, goal = map(tuple, read_poses(query).tolist())
            comparison = smac.compare(state, start, goal)
        except InputError as error:
            self.get_logger().error(f"No comparison: {error}")
            self._show([as_sentence(str(error))])
            return
        notes = [*comparison.verdict(), state.note]
        table = ["".join(f"{cell:18}" for cell in row) for row in comparison.table()]
        self._report.publish(String(data="\n".join([*table, *notes])))
        self.get_logger().info("\n".join(["", *table, *notes]))
        self._show(notes, comparison)

    def _show(self, notes: list[str], comparison: Comparison | None = None) -> None:
        assert self._planner is not None
        sketch, row = Sketch(self._frame, Layout(self._planner.grid.bounds())), ROBOT_ROW - 0.4
        if comparison is not None:
            columns, smac = TABLE_COLUMNS[len(comparison.measures)], comparison.smac
            lines = [(ROUTE._replace(name="table"), [], 1), (SMOOTHED, [smac.smoothed], -1)]
            if "smac_raw" in comparison.measures:
                lines.append((RAW, [smac.raw], -2))
            for style, paths, column in lines:
                key = np.array([sketch.layout.at(row, columns[column] + along) for along in (0, 3)])
                draw_layer(sketch, style.of([*map(corners_only, paths), key]))
            row = sketch.table("table", comparison.table(), row + 0.9, columns) + 0.2
        sketch.paragraphs("verdict", [" ".join(notes)], row, colour="settled")
        self._markers.publish(sketch)
