"""A vehicle's tree of arcs, its curves and its body, drawn on a Sketch."""

import numpy as np

from ...geometry.poses import Floats
from ...viz.vehicle_lines import LAYERS, Lines
from .sketch import Sketch

ROWS_PER_PIXEL = 0.05
MOST_MARKER_ARCS = 800
"""rclpy makes an object for each point, so more would slow the playback."""
HEIGHTS = {
    "frontier_arcs": "floor",
    "expanded_arcs": "area",
    "bodies": "area",
    "final_curve": "cells",
}
"""The other lines lie above the path."""


def draw_lines(sketch: Sketch, lines: Lines) -> None:
    for name, each in lines.items():
        draw_layer(sketch, name, name, each)


def draw_layer(
    sketch: Sketch, namespace: str, name: str, lines: list[Floats], least_width: float = 0.0
) -> None:
    layer, height = LAYERS[name], HEIGHTS.get(name, "edge")
    width_rows = max(layer.width, least_width) * ROWS_PER_PIXEL
    if layer.is_dashed or layer.width > 3:
        draw = sketch.dashes if layer.is_dashed else sketch.line
        for line in lines:
            draw(namespace, line, layer.colour, width_rows, height)
    elif lines:
        if name.endswith("_arcs") and len(lines) > MOST_MARKER_ARCS:
            lines = [line[::2] for line in lines]
        ends = np.vstack([line.repeat(2, axis=0)[1:-1] for line in lines])
        sketch.segments(namespace, ends, layer.colour, width_rows * sketch.row_m, height)


def draw_body(sketch: Sketch, outline: list[Floats]) -> None:
    """The robot itself."""
    for line in outline:
        sketch.line("robot", line, "trail", 0.2, "text")
