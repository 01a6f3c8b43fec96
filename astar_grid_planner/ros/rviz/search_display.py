"""Play a finished search in RViz, one whole frame at a time."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from rclpy.node import Node

from ...explain.explanation import Explanation
from ...explain.sentences import sections
from ...geometry.poses import Floats, Pose
from ...grid.cell_values import INSCRIBED
from ...grid.grid_map import GridMap
from ...planning.methods import method_title
from ...spaces.result import PlanResult
from ...spaces.view import ROUTE, TRAIL
from ...viz.counters import search_counters
from ...viz.scene import WHY, end_layers, layers_of, legends, ruled, view_of
from ...viz.style import swatch
from ..topics.clock import steady_timer
from .layer_markers import draw_layers, draw_legend
from .layout import ANSWER_ROW, PANEL_ROWS_WIDE, ROWS, Layout
from .sketch import Sketch, SketchPublisher, triangles_of

FRAME_S = 0.1
POLL_S = 0.25
CARD_LEVEL = -0.25
LEAST_POPS_PER_S = 8.0
VIEWER_WAIT_S = 30.0
VIEWER_OPENING_S = 2.0
"""RViz subscribes about this long before its window shows anything."""


@dataclass
class DisplayState:
    """What there is to see. Anything but the map may be missing."""

    grid: GridMap
    frame: str
    start: Pose | None
    goal: Pose | None
    method: str = ""
    result: PlanResult | None = None
    message: str = ""
    explanation: Explanation | None = None
    too_near_cost: int = 0
    """The cost at which cells near a wall are shown. 0 if no cell costs extra."""
    earlier_legs: Sequence[Floats] = ()
    """Of a path through several poses, whose last leg `result` is."""
    sent: PlanResult | None = None
    """The result with the path that was sent, if a replay of the search would give another."""


class SearchDisplay:
    """`on_poll()` runs a few times a second, since a viewer may come at any time."""

    def __init__(self, node: Node, waits_for_viewer: bool, on_poll: Callable[[], None]) -> None:
        self._node, self._publisher = node, SketchPublisher(node, "search_markers")
        # On the wall clock: a paused simulation must not freeze the picture.
        steady_timer(node, POLL_S, on_poll)
        self._timer = steady_timer(node, FRAME_S, self._next_frame)
        self._timer.cancel()
        self._curtain_s = time.monotonic() + VIEWER_WAIT_S * waits_for_viewer
        """Nothing plays before this time."""
        self.state: DisplayState | None = None
        self._layout: Layout | None = None
        self._began_s = self._duration_s = 0.0
        self._when_played: Callable[[], None] | None = None

    @property
    def is_watched(self) -> bool:
        return self._publisher.is_watched

    @property
    def expects_viewer(self) -> bool:
        return self.is_watched or time.monotonic() < self._curtain_s

    def play(
        self,
        state: DisplayState,
        longest_s: float = 0.0,
        when_played: Callable[[], None] | None = None,
    ) -> None:
        """Replaces whatever is playing, whose `when_played` is then never called."""
        pops = state.result.pops_done if state.result else 0
        self.state, self._when_played = state, when_played
        self._layout = Layout.of(state.grid)
        self._began_s, self._duration_s = time.monotonic(), min(longest_s, pops / LEAST_POPS_PER_S)
        self._timer.reset()
        self._next_frame()

    def stand_beside(self, grid: GridMap) -> None:
        """A SLAM map grows under a path that is kept, and the panel must make way for it."""
        if (layout := Layout.of(grid)) != self._layout:
            self._layout = layout
            self.redraw()

    def redraw(self) -> None:
        if self._timer.is_canceled():
            self._next_frame()

    def _next_frame(self) -> None:
        if self.state is None or self._layout is None:
            return
        now_s = time.monotonic()
        if self._publisher.is_watched:
            self._curtain_s = min(self._curtain_s, now_s + VIEWER_OPENING_S)
        elapsed_s = now_s - max(self._began_s, self._curtain_s)
        share = (
            1.0 if elapsed_s >= self._duration_s else max(elapsed_s, 0) / (self._duration_s or 1)
        )
        has_robot = self._node.count_publishers(self._node.resolve_topic_name("robot_markers")) > 0
        self._publisher.publish(_frame(self.state, self._layout, share, has_robot))
        if share == 1:
            self._timer.cancel()
            when_played, self._when_played = self._when_played, None
            if when_played is not None:
                when_played()


def _frame(state: DisplayState, layout: Layout, share: float, has_robot: bool) -> Sketch:
    grid, result, sketch = state.grid, state.result, Sketch(state.frame, layout)
    explanation = state.explanation if share == 1 else None
    title = state.method and method_title(state.method, result.settings if result else None)
    if grid.bounds()[2] > layout.at(0)[0]:  # the grey of unknown space would hide the text
        left, right, top, bottom = -0.5, PANEL_ROWS_WIDE + 1, -1, ROWS - 1
        corners = (top, left), (bottom, left), (bottom, right), (top, right)
        card = triangles_of([[layout.at(*each) for each in corners]])
        sketch.triangles("panel", card, "floor", CARD_LEVEL)
    sketch.text("counters", title or "Planner", 0, colour="settled", size=1.4)
    layers, legend_row = end_layers(grid, state.start, state.goal), 6.4
    if result is not None:
        if state.sent is not None:
            result = replace(result, route=state.sent.route, length=state.sent.length)
        step = int(share * result.pops_done)
        shown = replace(result, start=state.start or result.start)
        layers = layers_of(replace(explanation, result=shown) if explanation else shown, step)
        layers.append(ROUTE.of(state.earlier_legs if share == 1 else []))
        counters = [f"{name}: {value}" for name, value in search_counters(result, step).items()]
        sketch.paragraphs("counters", [*counters[:2], ", ".join(counters[2:])], 1.5)
        model = f"model: {result.settings.brief}"
        legend_row = max(legend_row, sketch.paragraphs("model", [model], 4.2) + 0.2)
        if result.recording is not None and share < 1:
            sketch.paragraphs("message", [view_of(result).note(result.recording, step)], ANSWER_ROW)
    draw_layers(sketch, layers + ruled(grid), grid)
    keys, why_keys = legends(layers)
    keys += [*([TRAIL.key] if has_robot else []), swatch("wall", "wall")]
    if grid.data.min() < 0:
        keys.append(swatch("rviz_unknown", "unknown"))
    if state.too_near_cost == INSCRIBED:
        keys.append(swatch("rviz_too_near", "too near"))
    if state.too_near_cost and not (explanation and explanation.alternatives):
        keys.append(swatch("rviz_costly", "costs extra"))
    draw_legend(sketch, keys, legend_row)
    if explanation is not None:
        row: float = ANSWER_ROW
        draw_legend(sketch, why_keys, row - 4)
        for question, answer in sections(explanation).items():
            row = sketch.paragraphs(WHY, [question], row, colour="settled")
            row = sketch.paragraphs(WHY, [" ".join(answer)], row)
    elif share == 1:
        colour = "wall" if result and result.found else "settled" if state.goal is None else "goal"
        sketch.paragraphs("message", [state.message], ANSWER_ROW, colour=colour)
    return sketch
