"""Draw the case on which a student's function fails as SVG. The site has no matplotlib."""

import base64
import html
import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from ..geometry.poses import Floats
from ..viz.case_panels import GraphPanel, GridPanel, Panel
from ..viz.graph.layout import chosen_places
from ..viz.style import COLOURS
from .png import png_address

MOST_TICKS = 12
NODE_RADIUS, BEND = 0.55, 0.22
"""Two edges in opposite directions lie this far to each side."""


def svg_address(panel: Panel) -> str:
    box, parts = _grid(panel) if isinstance(panel, GridPanel) else _graph(panel)
    view = " ".join(f"{each:g}" for each in box)
    look = 'font-family="sans-serif" text-anchor="middle" stroke-linejoin="round"'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{view}" {look}>{"".join(parts)}</svg>'
    return "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()


def _text(x: float, y: float, text: str, size: float, colour: str = "ink", more: str = "") -> str:
    """It is written large and scaled down, since browsers round very small fonts."""
    place = f'transform="translate({x:g} {y:g}) scale({size / 20:g})"'
    look = f'font-size="20" dy="7" fill="{COLOURS[colour]}" {more}'
    return f"<text {place} {look}>{html.escape(text)}</text>"


def _line(points: ArrayLike, colour: str, width: float, more: str = "") -> str:
    numbers = " ".join(f"{each:g}" for each in np.ravel(points))
    look = f'fill="none" stroke="{COLOURS[colour]}" stroke-width="{width:g}" stroke-linecap="round"'
    return f'<polyline points="{numbers}" {look} {more}/>'


def _grid(panel: GridPanel) -> tuple[tuple[float, ...], list[str]]:
    height, width = np.shape(panel.rows)
    colours, indices = np.unique(panel.pixels().reshape(-1, 3), axis=0, return_inverse=True)
    image = png_address(indices.reshape(height, width).astype(np.uint8), colours)
    size = f'x="-.5" y="-.5" width="{width}" height="{height}"'
    parts = [f'<image href="{image}" {size} style="image-rendering:pixelated"/>']
    for column in np.arange(-0.5, width) if panel.is_ruled else ():
        parts.append(_line([(column, -0.5), (column, height - 0.5)], "unknown", 0.025))
    for row in np.arange(-0.5, height) if panel.is_ruled else ():
        parts.append(_line([(-0.5, row), (width - 0.5, row)], "unknown", 0.025))
    unit = max(width, height, 6) / 20
    path = [place[::-1] for place in (*panel.path, *panel.path[-1:])]
    parts.append(_line(path, panel.colour, 0.55 * unit, 'opacity=".6"'))
    for (row, column), text, cells, colour, is_bold in panel.labels:
        parts.append(
            _text(column, row, text, cells, colour, 'font-weight="bold"' if is_bold else "")
        )
    left, top, right, bottom = panel.bounds()
    stride = math.ceil(max(width, height) / MOST_TICKS)
    parts += [_text(c, top - 0.7 * unit, str(c), unit, "body") for c in range(0, width, stride)]
    parts += [_text(left - unit, r, str(r), unit, "body") for r in range(0, height, stride)]
    spare = max(4 - (right - left), 0) / 2  # so that a narrow grid does not get huge cells
    box = left - 2 * unit - spare, top - 1.5 * unit, right - left + 2.2 * unit + 2 * spare
    return (*box, bottom - top + 1.7 * unit), parts


def _graph(panel: GraphPanel) -> tuple[tuple[float, ...], list[str]]:
    graph = panel.graph
    side = 2.2 * math.sqrt(len(graph.nodes))
    places = dict(zip(graph.nodes, chosen_places(graph) * (side, -0.8 * side), strict=True))
    taken, ends = set(pairwise(panel.path)), {edge[:2] for edge in graph.edges}
    parts: list[str] = []
    for tail, head, cost, is_directed in graph.edges:
        is_taken = (tail, head) in taken or (not is_directed and (head, tail) in taken)
        look = (panel.colour, 0.16) if is_taken else ("wall", 0.04)
        bend = BEND if (head, tail) in ends else 0
        parts += _edge(places[tail], places[head], f"{cost:g}", is_directed, bend, *look)
    for state, (x, y) in places.items():
        fill = COLOURS["pale_settled" if state in panel.badges else "floor"]
        look_of_node = f'fill="{fill}" stroke="{COLOURS["ink"]}" stroke-width=".04"'
        parts.append(f'<circle cx="{x:g}" cy="{y:g}" r="{NODE_RADIUS}" {look_of_node}/>')
        estimate = panel.estimates.get(state, "")
        parts.append(
            _text(x, y - (0.17 if estimate else 0), str(state), 0.4, more='font-weight="bold"')
        )
        parts.append(_text(x, y + 0.2, estimate, 0.28))
        parts.append(_text(x + 0.55, y - 0.65, panel.badges.get(state, ""), 0.34, "current"))
    points = np.array(list(places.values()))
    corner = points.min(axis=0) - 1
    return (*corner, *(points.max(axis=0) + 1 - corner)), parts


def _edge(
    tail: Floats, head: Floats, cost: str, is_directed: bool, bend: float, colour: str, width: float
) -> Iterator[str]:
    along = head - tail
    along /= np.hypot(*along) or 1
    aside = along[::-1] * (1, -1)
    start, end = (
        tail + NODE_RADIUS * along + bend * aside,
        head - (NODE_RADIUS + 0.08) * along + bend * aside,
    )
    yield _line([start, end], colour, width)
    if is_directed:
        barbs = [end - 0.25 * along + side * 0.14 * aside for side in (1, -1)]
        yield _line([barbs[0], end, barbs[1]], colour, min(width, 0.1))
    x, y = 0.55 * start + 0.45 * end + 0.5 * bend * aside
    yield _text(x, y, cost, 0.38, more='stroke="white" stroke-width="8" paint-order="stroke"')
