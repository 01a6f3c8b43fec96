"""Draw the nodes and edges of a graph on one set of matplotlib axes, as large as they fit."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch

from ...geometry.poses import Floats
from ...text import format_number
from ..drawing import plain_text
from ..style import COLOURS
from .graph import Edge, Graph
from .layout import chosen_places, given_places

SIZES_PT = np.arange(22, 5.5, -0.5)
LETTER_EM, LINE_EM, SMALL = 0.64, 1.15, 0.85
ARROW_EM = 1.8
BEND = 0.15
"""Two edges in opposite directions bend apart."""
LABEL_SHARES = np.array((0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74))


class Node(NamedTuple):
    """How a node looks. The colours are names in `COLOURS`."""

    name: str
    """It may have several lines."""
    bold: str = ""
    small: str = ""
    """These two lines stand under the name."""
    badge: str = ""
    fill: str = "floor"
    outline: str = ""

    def lines(self) -> list[tuple[str, float, str]]:
        """Each with its size in em, and its weight."""
        names = [(line, 1.0, "normal") for line in self.name.split("\n")]
        others = (self.bold, 1.0, "bold"), (self.small, SMALL, "normal")
        return names + [line for line in others if line[0]]

    def half_size_em(self) -> tuple[float, float]:
        lines = self.lines()
        width = max(LETTER_EM * len(text) * size for text, size, _ in lines)
        return max(width / 2 + 0.3, 1.3), LINE_EM * sum(size for _, size, _ in lines) / 2 + 0.4


def draw_graph(
    axes: Axes,
    graph: Graph,
    nodes: Mapping[Any, Node],
    path: Sequence[Any] = (),
    colour: str = "start",
) -> None:
    """One picture. `nodes` has the look of each node, and `colour` is that of the path."""
    GraphDrawing(axes, graph, [nodes]).show(nodes, path, colour)


class GraphDrawing:
    """It leaves room for all the `looks`, so nothing moves from one step to the next."""

    def __init__(
        self, axes: Axes, graph: Graph, looks: Iterable[Mapping[Any, Node]], positions: Any = None
    ) -> None:
        self.axes, self.graph = axes, graph
        self._ends = [[graph.nodes.index(end) for end in edge[:2]] for edge in graph.edges]
        self._costs = [format_number(edge.cost, decimals=graph.decimals) for edge in graph.edges]
        sizes = [[each[node].half_size_em() for node in graph.nodes] for each in looks]
        self._halves_em = np.max(sizes, axis=0)
        page_pt = 72 * np.array(axes.bbox.size) / axes.figure.dpi
        places = chosen_places(graph) if positions is None else given_places(graph, positions)
        for self._em_pt in SIZES_PT:
            self._places = self._fitted(places, page_pt, keeps_shape=positions is not None)
            if self._has_room():
                break
        axes.set(xlim=(0, page_pt[0]), ylim=(0, page_pt[1]), aspect="equal")
        axes.axis("off")
        self._cost_places = self._place_costs()

    def show(
        self,
        nodes: Mapping[Any, Node],
        path: Sequence[Any] = (),
        colour: str = "start",
        parents: Mapping[Any, Any] | None = None,
    ) -> list[Artist]:
        """Gives what it has drawn."""
        before, taken, boxes = set(self.axes.get_children()), list(pairwise(path)), {}
        for index, node in enumerate(self.graph.nodes):
            outline = colour if node in path else nodes[node].outline
            boxes[node] = self._node(index, nodes[node]._replace(outline=outline))
        for edge, cost, place in zip(self.graph.edges, self._costs, self._cost_places, strict=True):
            is_taken = edge[:2] in taken or (not edge.is_directed and edge[1::-1] in taken)
            style = (colour, 0.3) if is_taken else ("wall", 0.1)
            self._arrow(boxes[edge.tail], boxes[edge.head], *style, self._bend(edge), edge)
            self._text(place, cost, SMALL, bbox={"fc": "white", "ec": "none", "pad": 1})
        for node, parent in (parents or {}).items():
            self._arrow(boxes[node], boxes[parent], "settled_area", 0.14, -2.2 * BEND)
        return [artist for artist in self.axes.get_children() if artist not in before]

    def _node(self, index: int, look: Node) -> FancyBboxPatch:
        em, node, lines = self._em_pt, self.graph.nodes[index], look.lines()
        middle, half = self._places[index], em * self._halves_em[index]
        shape = f"round,pad=0,rounding_size={0.7 * em}"
        box = FancyBboxPatch(middle - half, 2 * half[0], 2 * half[1], shape)
        box.set(facecolor=COLOURS[look.fill], edgecolor=COLOURS[look.outline or "ink"], zorder=2)
        box.set_linewidth(em * (0.26 if look.outline else 0.08))
        self.axes.add_patch(box).set_clip_on(False)
        top_em = LINE_EM * sum(size for _, size, _ in lines) / 2
        for text, size, weight in lines:
            above_pt = em * (top_em - LINE_EM * size / 2 - 0.05)
            self._text(middle + np.array((0, above_pt)), text, size, weight=weight)
            top_em -= LINE_EM * size
        roles = [role for role in ("start", "goal") if getattr(self.graph, role) == node]
        badges = [(" and ".join(roles), "".join(roles[-1:]), -1), (look.badge, "current", 1)]
        for text, colour, side in (each for each in badges if each[0]):
            pill = {"fc": COLOURS[colour], "ec": "none", "boxstyle": "round,pad=0.15"}
            # At a corner, where few edges end.
            place = middle + side * (half + em * np.array((-0.2, 0.1)))
            self._text(place, text, 0.75, color="white", weight="bold", bbox=pill)
        return box

    def _arrow(
        self,
        tail: FancyBboxPatch,
        head: FancyBboxPatch,
        colour: str,
        width_em: float,
        bend: float,
        edge: Edge | None = None,
    ) -> None:
        """With no `edge`, it is the arrow to a parent."""
        ends = (tuple(box.get_bbox().get_points().mean(axis=0)) for box in (tail, head))
        style: dict[str, Any] = {"color": COLOURS[colour], "linewidth": width_em * self._em_pt}
        style |= {"patchA": tail, "patchB": head, "shrinkA": 0, "shrinkB": 1, "clip_on": False}
        style["arrowstyle"] = "-|>" if edge is None or edge.is_directed else "-"
        style |= {"connectionstyle": f"arc3,rad={bend}", "mutation_scale": 1.4 * self._em_pt}
        self.axes.add_patch(FancyArrowPatch(*ends, **style))

    def _text(self, place: Floats, text: str, size_em: float, **style: Any) -> None:
        style = {"ha": "center", "va": "center", "color": COLOURS["ink"], **style}
        self.axes.text(place[0], place[1], plain_text(text), size=size_em * self._em_pt, **style)

    def _bend(self, edge: Edge) -> float:
        return BEND if any(other[:2] == edge[1::-1] for other in self.graph.edges) else 0

    def _fitted(self, places: Floats, page_pt: Floats, keeps_shape: bool) -> Floats:
        margin_pt = self._em_pt * (self._halves_em.max(axis=0) + np.array((0.7, 0.8)))
        spans = np.ptp(places, axis=0)
        scales = (page_pt - 2 * margin_pt).clip(1) / np.maximum(spans, 1e-3 * spans.max() or 1)
        scales = np.minimum(scales, scales.min() * (1 if keeps_shape else 2))
        return np.asarray(page_pt / 2 + scales * (places - places.min(axis=0) - spans / 2))

    def _has_room(self) -> bool:
        """No nodes touch, and the cost of an edge fits between its two."""
        places_em, halves = self._places / self._em_pt, self._halves_em
        gaps = np.abs(places_em[:, None] - places_em) - halves[:, None] - halves
        needs = np.full_like(gaps, 0.7)
        for (tail, head), cost, edge in zip(self._ends, self._costs, self.graph.edges, strict=True):
            needs[tail, head] = LETTER_EM * SMALL * len(cost) + 0.9, 1.7
            needs[tail, head] += ARROW_EM if edge.is_directed else 0
        return bool(((gaps >= needs).any(axis=2) | np.eye(len(halves), dtype=bool)).all())

    def _place_costs(self) -> list[Floats]:
        """Near the middle of each edge, but clear of the nodes, other edges and other costs."""
        em, places = self._em_pt, list[Floats]()
        curves = [self._curve(n, np.linspace(0, 1, 60)) for n in range(len(self._ends))]
        for index, curve in enumerate(curves):
            is_seen = self._gaps_em(curve) > 0
            first, last = np.flatnonzero(is_seen | ~is_seen.any())[[0, -1]] / (len(curve) - 1)
            tries = self._curve(index, first + (last - first) * LABEL_SHARES)
            others = np.vstack([(np.inf, np.inf), *curves[:index], *curves[index + 1 :]])
            gaps = [
                self._gaps_em(tries),
                np.linalg.norm(tries[:, None] - others, axis=2).min(1) / em,
            ]
            gaps += [np.linalg.norm(tries - place, axis=1) / em - 0.8 for place in places]
            places.append(tries[np.min(gaps, axis=0).clip(max=1).argmax()])
        return places

    def _curve(self, index: int, shares: Floats) -> Floats:
        tail, head = self._places[self._ends[index]]
        across, t = (head - tail)[::-1] * (1, -1), shares[:, None]
        bulge = 2 * t * (1 - t) * self._bend(self.graph.edges[index]) * across
        return np.asarray(tail + t * (head - tail) + bulge)

    def _gaps_em(self, points: Floats) -> Floats:
        """To the nearest node."""
        gaps = np.abs(points[:, None] - self._places) / self._em_pt - self._halves_em
        return np.asarray(gaps.max(axis=2).min(axis=1))
