"""A `Search` on a small graph, as it stands after any step."""

import contextlib
import textwrap
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes

from ...search.best_first import Search
from ...search.trace import Trace
from ...spaces.layers import Detail, Kind, Style
from ...spaces.rows import Rows, below_f, written
from ...text import format_number
from ..style import swatch
from .drawing import GraphDrawing, Node
from .graph import Graph

NAME_LETTERS, LINE_LETTERS = 30, 10
FRONTIER, EXPANDED = swatch("pale_frontier", "frontier"), swatch("pale_settled", "expanded")
CURRENT = swatch("current", "just expanded")._replace(hollow=0.35)
PATH = Style("route", Kind.LINES, "start", "path", px=5)
PARENT = Style("parents", Kind.MARKS, "settled_area", "arrow to the parent", shape="triangle").key


class GraphSearch(Rows):
    """It runs a copy of the search up to step `last`, so the search itself stays where it is."""

    noun = "node"
    unit = ""

    def __init__(
        self, search: Search[Any], last: float, detail: Detail, positions: Any = None
    ) -> None:
        self.graph = Graph.explored(search.start, search.goal, search.neighbours)
        self.search, self._detail, self._positions = search.copy(), detail, positions
        while self.search.pops < last and not self.search.is_over:
            self.search.step()
        self.trace = self.search.trace()
        self.decimals = self.graph.decimals
        self._estimates, self._below = {}, below_f(self.trace)
        for node in self.graph.nodes:
            # A dict need not have the h of a node that the search never discovers.
            with contextlib.suppress(KeyError, ValueError):
                self._estimates[node] = search.estimate(node)

    def name(self, trace: Trace[Any], state: Any) -> str:
        name = " ".join(str(state).split())
        return name if len(name) <= NAME_LETTERS else f"{name[: NAME_LETTERS - 3]}..."

    def drawing_on(self, axes: Axes) -> GraphDrawing:
        looks = map(self._nodes, range(self.trace.pops + 1))
        return GraphDrawing(axes, self.graph, looks, self._positions)

    def show(self, drawing: GraphDrawing, step: int) -> list[Artist]:
        known = self.trace.discovered(step) if self._detail.parents else []
        parents = {each.cell: each.parent for each in known if each.parent is not None}
        path = self.search.route() if step == self.trace.pops else []
        return drawing.show(self._nodes(step), path, PATH.colour, parents)

    def keys(self) -> list[Style]:
        return [FRONTIER, EXPANDED, CURRENT, PATH, *([PARENT] if self._detail.parents else [])]

    def key(self) -> list[str]:
        """Sentences on how to read the nodes."""
        numbers = f"f, with {self._below} below it" if self._below else "g"
        sentences = (
            (self._detail.numbers, f"A discovered node shows {numbers}."),
            (self._detail.order, "#1 was expanded first, #2 second, and so on."),
        )
        return [sentence for is_shown, sentence in sentences if is_shown]

    def outcome(self) -> str:
        """Empty while the search goes on."""
        if not self.search.is_over:
            return ""
        cost = format_number(self.search.cost, decimals=self.decimals)
        found = "no path" if self.search.cost is None else f"the path costs {cost}"
        return f"{found}, {self.trace.pops:,} expanded"

    def _nodes(self, step: int) -> dict[Any, Node]:
        trace, nodes = self.trace, {}
        fills = dict.fromkeys(trace.settled(step), EXPANDED.colour)
        fills |= dict.fromkeys(trace.frontier(step), FRONTIER.colour)
        expanded = trace.expanded(step)
        for node in self.graph.nodes:
            ranks = [f"#{n}" for n, each in enumerate(expanded, start=1) if each == node]
            nodes[node] = Node(
                textwrap.fill(self.name(trace, node), LINE_LETTERS, break_long_words=False),
                *self._figures(node, step, is_discovered=node in fills),
                badge=", ".join(ranks[-3:]) if self._detail.order else "",
                fill=fills.get(node, "floor"),
                outline=CURRENT.colour if [node] == expanded[-1:] else "",
            )
        return nodes

    def _figures(self, node: Any, step: int, is_discovered: bool) -> tuple[str, str]:
        """Its bold line and its small line."""
        if is_discovered and self._detail.numbers:
            g, h, f = written(self.trace.figures(node, step), self.decimals).values()
            if not self._below:
                return f"g = {g}", ""
            return f, f"g = {g}" if self._below == "g" else f"{g} + {h}"
        if node in self._estimates and any(self._estimates.values()):
            return "", f"h = {format_number(self._estimates[node], decimals=self.decimals)}"
        return "", ""
