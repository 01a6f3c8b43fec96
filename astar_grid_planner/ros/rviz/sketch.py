"""Draw shapes and text as RViz markers. Each array is whole, so a lost one does no harm."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from geometry_msgs.msg import Point
from numpy.typing import ArrayLike
from rclpy.node import Node
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from ...geometry.poses import Floats
from ...spaces.layers import LEVELS
from ...viz.style import rgb
from ..conversions.messages import LATCHED, header
from .layout import LINE_CHARACTERS, Layout

TEXT_SHARE = 0.8
SPACE_SHARE = 0.28
TEXT_LEVEL, FILM_LEVEL = LEVELS.index("text"), len(LEVELS) - 0.5


def triangles_of(polygons: ArrayLike) -> Floats:
    """The corners of triangles that cover convex polygons, which are N x corners x 2.

    No corner may be repeated: RViz may leave out a marker that has a triangle with no area.
    """
    corners = np.asarray(polygons, dtype=np.float64)
    fan = [index for last in range(2, corners.shape[1]) for index in (0, last - 1, last)]
    return corners[:, fan].reshape(-1, 2)


class Sketch:
    """One frame of markers. `name` is a marker's namespace, which RViz lets people switch off."""

    def __init__(self, frame: str, layout: Layout) -> None:
        self.layout, self.row_m = layout, layout.row_m
        self.markers: list[Marker] = []
        self._header = header(frame)
        self._counts: dict[str, int] = {}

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
        self, name: str, corners: ArrayLike, colour: str, level: float, alpha: float = 1.0
    ) -> None:
        """RViz shades them, unless each corner has a colour too. It multiplies the two alphas."""
        if np.size(corners):
            marker = self.marker(name, Marker.TRIANGLE_LIST, colour, 1.0, alpha**0.5)
            marker.points = self.points(corners, level)
            marker.colors = [marker.color] * len(marker.points)

    def centred_text(
        self, name: str, text: str, place: Sequence[float], height_m: float, colour: str = "ink"
    ) -> Marker:
        marker = self.marker(name, Marker.TEXT_VIEW_FACING, colour, height_m)
        marker.text = text
        # Twice the width of a space. Left at 0, it would suit letters a metre high.
        marker.scale.x = 2 * SPACE_SHARE * float(height_m)
        marker.pose.position = self.points(place, TEXT_LEVEL)[0]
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

    def paragraphs(self, name: str, texts: Iterable[str], row: float, colour: str = "ink") -> float:
        """Gives the next free row."""
        for line in (line for text in texts for line in textwrap.wrap(text, LINE_CHARACTERS)):
            self.text(name, line, row, colour=colour)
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

    def readout(self, name: str, values: Mapping[str, str], row: float) -> float:
        return self.table(name, values.items(), row, (0, 8))

    def points(self, places: ArrayLike, level: float) -> list[Point]:
        """Half levels that lay closer than 7 mm would show through each other."""
        z = max(0.02 * self.row_m, 0.007) * (1 + 2 * level)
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
