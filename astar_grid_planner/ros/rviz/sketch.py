"""Draw shapes and text as RViz markers. Each array is whole, so a lost one does no harm."""

import math
import textwrap
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from geometry_msgs.msg import Point
from numpy.typing import ArrayLike
from rclpy.node import Node
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from ...geometry.polyline import corners_only, distances_along, points_at
from ...geometry.poses import Floats
from ...viz.style import rgb
from ..conversions.messages import LATCHED, header
from .layout import LINE_CHARACTERS, Layout

TEXT_SHARE = 0.8
SPACE_SHARE = 0.28
MOST_DASHES = 600
LAYERS = (
    "floor",
    "area",
    "cells",
    "trail",
    "other path",
    "casing",
    "route",
    "edge",
    "ends",
    "text",
    "film",
)
"""From the bottom up."""


def regular_polygon(corners: int, radii: Sequence[float] = (1.0,), turn_rad: float = 0.0) -> Floats:
    angles = turn_rad + np.arange(corners) * math.tau / corners
    return np.column_stack((np.sin(angles), np.cos(angles))) * np.resize(radii, corners)[:, None]


DISC, STAR = regular_polygon(16), regular_polygon(10, (1.0, 0.43))
SQUARE = regular_polygon(4, (2**0.5,), math.pi / 4)
DIAMOND, TRIANGLE = regular_polygon(4), regular_polygon(3)


class Sketch:
    """One frame of markers. `name` is a marker's namespace, which RViz lets people switch off."""

    def __init__(self, frame: str, layout: Layout) -> None:
        self.layout, self.row_m = layout, layout.row_m
        self.markers: list[Marker] = []
        self._header = header(frame)
        self._counts: dict[str, int] = {}

    def height_m(self, layer: str) -> float:
        # Layers that lie closer than 5 mm show through each other.
        return max(0.02 * self.row_m, 0.005) * (1 + LAYERS.index(layer))

    def marker(
        self, name: str, kind: int, colour: str, size_m: float, alpha: float = 1.0
    ) -> Marker:
        self._counts[name] = self._counts.get(name, -1) + 1
        marker = Marker(header=self._header, ns=name, id=self._counts[name], type=kind)
        red, green, blue = (part / 255 for part in rgb(colour))
        marker.color = ColorRGBA(r=red, g=green, b=blue, a=alpha)
        marker.scale.x = marker.scale.y = marker.scale.z = float(size_m)
        self.markers.append(marker)
        return marker

    def triangles(
        self, name: str, corners: ArrayLike, colour: str, layer: str, alpha: float = 1.0
    ) -> None:
        """RViz shades triangles by its light, unless each corner has a colour of its own."""
        if np.size(corners):
            marker = self.marker(name, Marker.TRIANGLE_LIST, colour, 1.0, alpha)
            marker.points = self._points(corners, layer)
            marker.colors = [marker.color] * len(marker.points)

    def segments(self, name: str, ends: ArrayLike, colour: str, width_m: float, layer: str) -> None:
        if np.size(ends):
            self.marker(name, Marker.LINE_LIST, colour, width_m).points = self._points(ends, layer)

    def dots(self, name: str, places: ArrayLike, colour: str, size_m: float, layer: str) -> None:
        if np.size(places):
            self.marker(name, Marker.POINTS, colour, size_m).points = self._points(places, layer)

    def filled(
        self, name: str, places: ArrayLike, shape: Floats, size_m: float, colour: str, layer: str
    ) -> None:
        fan = np.stack((0 * shape, np.roll(shape, -1, axis=0), shape), axis=1).reshape(-1, 2)
        self.triangles(name, np.reshape(places, (-1, 1, 2)) + size_m * fan, colour, layer)

    def outlined(
        self,
        name: str,
        places: ArrayLike,
        shape: Floats,
        size_m: float,
        width_m: float,
        colour: str,
        layer: str,
    ) -> None:
        inner, outer = shape * (size_m - width_m / 2), shape * (size_m + width_m / 2)
        next_inner, next_outer = np.roll(inner, -1, axis=0), np.roll(outer, -1, axis=0)
        band = np.stack((inner, next_outer, outer, inner, next_inner, next_outer), axis=1)
        self.triangles(name, np.reshape(places, (-1, 1, 2)) + band.reshape(-1, 2), colour, layer)

    def line(self, name: str, path: ArrayLike, colour: str, width_rows: float, layer: str) -> None:
        corners = corners_only(np.reshape(path, (-1, 2)))
        self.segments(
            name, np.repeat(corners, 2, axis=0)[1:-1], colour, width_rows * self.row_m, layer
        )
        if 2 < len(corners) < 100:
            self.filled(name, corners[1:-1], DISC, width_rows * self.row_m / 2, colour, layer)

    def dashes(self, name: str, path: Floats, colour: str, width_rows: float, layer: str) -> None:
        if len(path) > 1:
            along_m = distances_along(path)
            count = min(math.ceil(along_m[-1] / (0.7 * self.row_m)), MOST_DASHES)
            marks = (np.arange(count)[:, None] + (0.2, 0.8)).ravel() * along_m[-1] / max(count, 1)
            self.segments(
                name, points_at(path, along_m, marks), colour, width_rows * self.row_m, layer
            )

    def centred_text(
        self, name: str, text: str, place: Sequence[float], height_m: float, colour: str = "ink"
    ) -> Marker:
        marker = self.marker(name, Marker.TEXT_VIEW_FACING, colour, height_m)
        marker.text = text
        # Twice the width of a space. Left at 0, it would suit letters a metre high.
        marker.scale.x = 2 * SPACE_SHARE * float(height_m)
        marker.pose.position = self._points(place, "text")[0]
        return marker

    def text(
        self,
        name: str,
        text: str,
        row: float,
        column: float = 0,
        colour: str = "ink",
        size: float = 1.0,
    ) -> None:
        """RViz only centres text. A wider line of spaces below it fixes where it begins."""
        if text:
            height_m, spaces = size * TEXT_SHARE * self.row_m, 3 * len(text) + 4
            x, y = self.layout.at(row, column)
            middle = x + spaces * SPACE_SHARE * height_m / 2, y - height_m / 2
            self.centred_text(name, f"{text}\n{' ' * spaces}", middle, height_m, colour)

    def paragraphs(
        self,
        name: str,
        texts: Iterable[str],
        row: float,
        column: float = 0,
        colour: str = "ink",
        width: int = LINE_CHARACTERS,
    ) -> float:
        """Gives the next free row."""
        for line in (line for text in texts for line in textwrap.wrap(text, width)):
            self.text(name, line, row, column, colour)
            row += 0.9
        return row

    def table(
        self, name: str, rows: Iterable[Iterable[str]], row: float, columns: Sequence[float]
    ) -> float:
        for cells in rows:
            for cell, column in zip(cells, columns, strict=False):
                self.text(name, cell, row, column)
            row += 0.95
        return row

    def readout(self, name: str, values: Mapping[str, str], row: float, column: float = 0) -> float:
        return self.table(name, values.items(), row, (column, column + 8))

    def _points(self, places: ArrayLike, layer: str) -> list[Point]:
        z = self.height_m(layer)
        pairs = np.asarray(places, dtype=np.float64).reshape(-1, 2).tolist()
        return [Point(x=x, y=y, z=z) for x, y in pairs]


class SketchPublisher:
    """Publishes frames, and removes whatever earlier frames drew that the newest does not."""

    def __init__(self, node: Node, topic: str) -> None:
        self._publisher = node.create_publisher(MarkerArray, topic, LATCHED)
        self._removals: dict[tuple[str, int], Marker] = {}

    @property
    def is_watched(self) -> bool:
        return bool(self._publisher.get_subscription_count())

    def publish(self, sketch: Sketch) -> None:
        drawn = {(marker.ns, marker.id): marker for marker in sketch.markers}
        for (name, number), marker in drawn.items():
            if (name, number) not in self._removals:
                removal = Marker(header=marker.header, ns=name, id=number, action=Marker.DELETE)
                self._removals[name, number] = removal
        gone = [removal for key, removal in self._removals.items() if key not in drawn]
        self._publisher.publish(MarkerArray(markers=[*sketch.markers, *gone]))
