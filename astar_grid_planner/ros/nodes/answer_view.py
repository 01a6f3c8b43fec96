"""What a viewer sees of the planner's last answer: its search, its costs and its explanation."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from threading import Event
from typing import TypeVar

import numpy as np
from nav_msgs.msg import OccupancyGrid
from rclpy.node import Node
from std_msgs.msg import String

from ...explain.explanation import Explanation, explain
from ...explain.sentences import sections
from ...geometry.poses import Pose
from ...grid.cell_values import INSCRIBED, PUBLISHED_INSCRIBED, Occupancy, as_occupancy
from ...grid.costmap import Costmap
from ...grid.grid_map import GridMap
from ...planning.methods import DIRECT
from ...planning.planner import Planner
from ...spaces.result import PlanResult
from ...viz.scene import view_on
from ..conversions.messages import LATCHED, grid_message
from ..rviz.search_display import DisplayState, SearchDisplay
from .worker import JobFailed, Worker

Result = TypeVar("Result")
VIA_HINT = "Use Publish Point on a place to ask why the path does not pass it."


def _too_near_cost(costmap: Costmap) -> int:
    return view_on(costmap.grid, costmap.rule).too_near_cost(costmap)


class AnswerView:
    """All of its slow work comes after the Path has been sent, on a thread of its own."""

    def __init__(self, node: Node, waits_for_viewer: bool) -> None:
        self._logger, self.worker = node.get_logger(), Worker(node)
        self._status = node.create_publisher(String, "planner_status", LATCHED)
        self.logged: deque[str] = deque(maxlen=3)
        """Each new map or request may bring the same words again, and the log needs them once."""
        self.display = SearchDisplay(node, waits_for_viewer, self._record_if_watched)
        self._costs = node.create_publisher(OccupancyGrid, "costs", LATCHED)
        self._costs_of: Costmap | None = None
        self._overlay: tuple[GridMap, str, Occupancy] | None = None
        self._shows_graded_costs = True
        self._planner: Planner | None = None
        """The one that gave the result on display."""
        self._stop_recording: Event | None = None
        self._stop_explaining = Event()

    def say(self, text: str) -> None:
        if text not in self.logged:
            self._logger.info(text)
        self.logged.append(text)
        self._status.publish(String(data=text))

    def show(
        self,
        state: DisplayState,
        planner: Planner | None = None,
        playback_s: float = 0.0,
        when_played: Callable[[], None] | None = None,
    ) -> None:
        self.stop_explaining()
        if self._stop_recording is not None:
            self._stop_recording.set()
        self._planner, self._stop_recording = planner, None
        costmap = self._costs_of if planner is None else planner.costmap
        state.too_near_cost = _too_near_cost(costmap) if costmap and costmap.has_graded_costs else 0
        self._show_graded_costs(True)
        self.display.play(state, playback_s, when_played)
        self._record_if_watched()

    def _record_if_watched(self) -> None:
        """Run the same search again with a trace, so that it agrees with the Path."""
        state, planner = self.display.state, self._planner
        if state is None or state.result is None or planner is None or state.method == DIRECT:
            return
        if state.result.recording or self._stop_recording or not self.display.is_watched:
            return
        result, cancel = state.result, Event()
        self._stop_recording = cancel

        def present(recorded: PlanResult) -> None:
            state.result = recorded

        self._add_later(
            "record this search", lambda: planner.replay(result, cancel), present, cancel
        )

    def explain(self, via: Pose | None) -> None:
        state, planner = self.display.state, self._planner
        if state is None or state.result is None or planner is None:
            return
        if state.result.found and state.method == DIRECT:
            return
        self.stop_explaining()
        result, cancel = state.result, Event()
        self._stop_explaining = cancel

        def present(explanation: Explanation) -> None:
            state.explanation = explanation
            self._show_graded_costs(explanation.alternatives is None)
            answers = sections(explanation).items()
            self.say(" ".join(" ".join([question, *answer]) for question, answer in answers))

        self._add_later(
            "explain this answer", lambda: explain(planner, result, via, cancel), present, cancel
        )

    def stop_explaining(self) -> None:
        self._stop_explaining.set()

    def show_costs(self, costmap: Costmap, frame: str, bare: GridMap | None = None) -> None:
        """`bare` is the map without the laser's marks and the keepout zones."""
        if costmap is not self._costs_of:
            self.display.stand_beside(costmap.grid)
            self._costs_of, grid, shown = costmap, costmap.grid, as_occupancy(costmap.costs)
            shown[costmap.costs == INSCRIBED] = as_occupancy(
                np.full(1, _too_near_cost(costmap), np.uint8)
            )
            is_mapped = costmap.walls.mask
            if bare is not None and bare.data.shape == shown.shape:
                is_mapped = is_mapped & (grid.data == bare.data)
            shown *= ~is_mapped & (shown > 0)  # the map's own display shows the rest
            self._overlay = grid, frame, shown
            self._publish_costs()

    def _show_graded_costs(self, wanted: bool) -> None:
        """Their colours would mix with those of the extra cost, which is drawn in their place."""
        if wanted != self._shows_graded_costs:
            self._shows_graded_costs = wanted
            self._publish_costs()

    def _publish_costs(self) -> None:
        if self._overlay is not None:
            grid, frame, shown = self._overlay
            if not self._shows_graded_costs:
                shown = shown * (shown >= PUBLISHED_INSCRIBED)
            if not shown.any():
                grid, shown = GridMap([[0]], grid.resolution, grid.origin), shown[:1, :1]
            self._costs.publish(grid_message(grid, frame, shown))

    def _add_later(
        self,
        purpose: str,
        job: Callable[[], Result],
        present: Callable[[Result], None],
        cancel: Event,
    ) -> None:
        def work() -> Result:
            if cancel.is_set():
                raise CancelledError
            return job()

        def finish(done: Future[Result]) -> None:
            if cancel.is_set():
                return
            try:
                present(done.result())
            except JobFailed as error:
                self._logger.warning(f"Cannot {purpose}: {error}")
            self.display.redraw()

        self.worker.start(work, finish)
