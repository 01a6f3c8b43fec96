"""Draw layers, and their legend, on a Sketch."""

import math
from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
from visualization_msgs.msg import Marker

from ...geometry.polyline import distances_along, points_at
from ...geometry.poses import Floats
from ...grid.grid_map import GridMap
from ...spaces.layers import EDGE_PX, LEVELS, SHAPES, Kind, Layer, Style
from ...viz.patches import patches
from .lab_stage import moved
from .layout import PANEL_ROWS_WIDE
from .sketch import Sketch, triangles_of

ROWS_PER_PIXEL, ROWS_PER_LETTER = 0.05, 0.38
MOST_DASHES, MOST_LINES, MOST_MARKS = 600, 800, 1200
"""rclpy makes an object for each point, so more would slow the playback."""


def draw_layers(
    sketch: Sketch, layers: Iterable[Layer], grid: GridMap, drawn: GridMap | None = None
) -> None:
    """`drawn` is the same map moved and scaled, if it is not shown in its true place."""
    drawn = drawn or grid
    move = partial(moved, source=grid, target=drawn)
    for style, data, texts in layers:
        if style.kind is Kind.CELLS:
            style, data = style._replace(kind=Kind.POLYGONS), drawn.to_metres(patches(data)[0])
        elif drawn is not grid:
            data = move(data) if isinstance(data, np.ndarray) else list(map(move, data))
        draw_layer(sketch, Layer(style, data, texts), drawn.resolution)


def draw_layer(sketch: Sketch, layer: Layer, cell_m: float = 0.0) -> None:
    """Any kind but cells, in the sketch's own frame."""
    (style, data, texts), pixel_m = layer, ROWS_PER_PIXEL * sketch.row_m
    size_m, level = pixel_m * style.size_px(cell_m / pixel_m), LEVELS.index(style.level)
    if len(data) == 0:
        return
    if style.kind is Kind.LABELS:
        for place, text in zip(data.tolist(), texts, strict=True):
            sketch.centred_text(style.name, text, place, size_m, style.colour)
    elif style.shape == "dot":
        marker = sketch.marker(style.name, Marker.POINTS, style.colour, max(2 * size_m, cell_m))
        marker.points = sketch.points(data[:: len(data) // MOST_MARKS + 1], level)
    else:
        draw = {Kind.LINES: _lines, Kind.POLYGONS: _polygons, Kind.MARKS: _marks}[style.kind]
        if style.edge:
            edge = style._replace(colour=style.edge, is_dashed=False)
            draw(sketch, edge, data, size_m, EDGE_PX * pixel_m, level - 0.5)
        draw(sketch, style, data, size_m, 0.0, level)


def draw_legend(
    sketch: Sketch,
    keys: Iterable[Style],
    row: float,
    left: float = 0,
    width: float = PANEL_ROWS_WIDE,
    name: str = "legend",
) -> float:
    """Gives the next free row."""
    column = left
    for key in keys:
        needs = 2.2 + ROWS_PER_LETTER * len(key.label)
        if column + needs > left + width:
            row, column = row + 0.9, left
        ends = np.array([sketch.layout.at(row, column + along) for along in (0, 1.2)])
        sample = [ends] if key.kind is Kind.LINES else ends.mean(axis=0)
        draw_layer(sketch, key._replace(name=name).of(sample))
        sketch.text(name, key.label, row, column + 1.5)
        column += needs
    return row + 0.9


def _lines(
    sketch: Sketch, style: Style, lines: Any, width_m: float, grown_m: float, level: float
) -> None:
    width_m += 2 * grown_m
    if style.is_dashed:
        ends = [_dashes(line, 0.7 * sketch.row_m) for line in lines]
    else:
        stride = 2 if len(lines) > MOST_LINES else 1
        ends = [np.repeat(line[::stride], 2, axis=0)[1:-1] for line in lines]
    marker = sketch.marker(style.name, Marker.LINE_LIST, style.colour, width_m, style.alpha)
    marker.points = sketch.points(np.vstack(ends), level)
    # RViz leaves a notch at each corner of a wide line.
    if not style.is_dashed and width_m > 0.15 * sketch.row_m and len(marker.points) < 200:
        corners = np.vstack([np.asarray(line)[1:-1] for line in lines])
        _marks(sketch, style._replace(shape="disc"), corners, width_m / 2, 0.0, level)


def _dashes(line: Floats, spacing_m: float) -> Floats:
    along_m = distances_along(line)
    count = min(math.ceil(along_m[-1] / spacing_m), MOST_DASHES)
    shares = (np.arange(count)[:, None] + (0.2, 0.8)).ravel() / max(count, 1)
    return points_at(line, along_m, shares * along_m[-1])


def _polygons(
    sketch: Sketch, style: Style, polygons: Any, _size_m: float, grown_m: float, level: float
) -> None:
    """They must all have as many corners."""
    outwards = polygons - np.mean(polygons, axis=1, keepdims=True)
    polygons = polygons + 2 * grown_m * outwards / np.linalg.norm(outwards, axis=2, keepdims=True)
    sketch.triangles(style.name, triangles_of(polygons), style.colour, level, style.alpha)


def _marks(
    sketch: Sketch, style: Style, places: Floats, radius_m: float, grown_m: float, level: float
) -> None:
    shape = SHAPES[style.shape]
    spread_m = grown_m + style.hollow * radius_m / 2
    outer, inner = shape * (radius_m + spread_m), shape * (radius_m - spread_m)
    after = np.roll(outer, -1, axis=0)
    parts = [inner, np.roll(inner, -1, axis=0), after] if style.hollow else [0 * outer, after]
    corners = places[:, None] + triangles_of(np.stack([*parts, outer], axis=1))
    sketch.triangles(style.name, corners, style.colour, level, style.alpha)
