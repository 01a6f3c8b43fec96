"""A robot's body as a polygon round its base, written as Nav2 writes it."""

from __future__ import annotations

import ast
import math
import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..deferred import deferred
from ..errors import InputError, finite_number
from ..text import describe_place, format_number
from .poses import Floats, Point

shapely, shapely_ops = deferred("shapely"), deferred("shapely.ops")

MOST_CORNERS = 100
MOST_REACH_M = 10.0
LEAST_WIDTH_M = 0.002
DISC_CORNERS = 16
EXAMPLE = "[[0.4, 0.25], [0.4, -0.25], [-0.4, -0.25], [-0.4, 0.25]]"


@dataclass(frozen=True)
class Footprint:
    """Corners in metres from the base: x ahead and y to the left. The base may be anywhere.

    >>> body = Footprint.read("[[0.7, 0.25], [0.7, -0.25], [-0.1, -0.25], [-0.1, 0.25]]")
    >>> body.middle, body.inner_radius_m, body.size
    ((0.3, 0.0), 0.25, '0.8 x 0.5 m')
    """

    corners: tuple[Point, ...]

    @classmethod
    def read(cls, value: Any) -> Footprint:
        """From pairs of numbers, or from their text."""
        if isinstance(value, Footprint):
            return value
        return _from_text(value) if isinstance(value, str) else _checked(value)

    @classmethod
    @lru_cache(maxsize=64)
    def around_disc(cls, radius_m: float) -> Footprint:
        angles = (np.arange(DISC_CORNERS) + 0.5) * math.tau / DISC_CORNERS
        corners = np.column_stack((np.cos(angles), np.sin(angles)))
        return _checked(corners * radius_m / math.cos(math.pi / DISC_CORNERS))

    @classmethod
    def rectangle(cls, length_m: float, width_m: float) -> Footprint:
        signs = np.array([(1, 1), (1, -1), (-1, -1), (-1, 1)])
        return _checked((signs * (length_m / 2, width_m / 2)).round(6))

    def __str__(self) -> str:
        return str([list(corner) for corner in self.corners])

    @cached_property
    def polygon(self) -> Any:
        """A shapely Polygon."""
        return shapely.Polygon(self.corners)

    @cached_property
    def middle(self) -> Point:
        """The centre of a wide disc inside the body. It is the centroid, if that serves well."""
        polygon = self.polygon
        widest = shapely_ops.polylabel(polygon, polygon.area / polygon.length / 50)
        middle = polygon.centroid
        room_m = polygon.boundary.distance(middle) * polygon.contains(middle)
        if room_m < 0.97 * polygon.boundary.distance(widest):
            middle = widest
        return round(middle.x, 6) + 0.0, round(middle.y, 6) + 0.0

    @cached_property
    def inner_radius_m(self) -> float:
        """Of that disc. It is Nav2's inscribed radius, for a body that is centred on its base."""
        radius_m = self.polygon.boundary.distance(shapely.Point(self.middle))
        return math.floor(radius_m * 1e6 + 1e-3) / 1e6

    @cached_property
    def outer_radius_m(self) -> float:
        """From the middle to the furthest corner."""
        return max(math.dist(self.middle, corner) for corner in self.corners)

    @cached_property
    def reach_m(self) -> float:
        """From the base to the furthest corner. It is Nav2's circumscribed radius."""
        return max(math.hypot(*corner) for corner in self.corners)

    @property
    def size(self) -> str:
        length_m, width_m = np.ptp(self.corners, axis=0).tolist()
        return f"{format_number(length_m, decimals=3)} x {format_number(width_m, 'm', 3)}"

    def scaled(self, share: float) -> Footprint:
        """Towards its middle, to the millimetre."""
        return _checked((self.middle + share * np.subtract(self.corners, self.middle)).round(3))

    def turned_round(self) -> Footprint:
        return Footprint(tuple((-x, -y) for x, y in self.corners))

    def at(self, poses: ArrayLike) -> Floats:
        """The corners on the map: K x 2 for one (x, y, yaw), and N x K x 2 for N of them."""
        return placed(self.corners, poses)

    def middle_at(self, pose: ArrayLike) -> Floats:
        return placed([self.middle], pose)[0]


def placed(points: ArrayLike, poses: ArrayLike) -> Floats:
    """Points of a body's own frame, on the map."""
    ahead, left = np.transpose(points)
    x, y, yaw = np.moveaxis(np.asarray(poses, dtype=np.float64)[..., None], -2, 0)
    cos, sin = np.cos(yaw), np.sin(yaw)
    return np.stack((x + cos * ahead - sin * left, y + sin * ahead + cos * left), axis=-1)


@lru_cache(maxsize=64)
def _from_text(text: str) -> Footprint:
    # Only numbers and brackets reach the parser. A copied line may bring its quotes along.
    bare = " ".join(text.replace("\N{MINUS SIGN}", "-").split()).strip("\"'")
    try:
        if not re.fullmatch(r"[-+\d.eE,()\[\] ]{1,10000}", bare):
            raise ValueError
        return _checked(ast.literal_eval(bare))
    except InputError:
        raise
    except (ValueError, SyntaxError, RecursionError, MemoryError):
        raise _not_corners(text) from None


def _not_corners(value: Any) -> InputError:
    return InputError(f"footprint must be corners in metres, such as {EXAMPLE}, not {value!r:.60}")


def _checked(value: Any) -> Footprint:
    try:
        pairs = [(x, y) for x, y in value if not isinstance(x, str | bytes)]
        if len(pairs) != len(value):
            raise ValueError
    except (TypeError, ValueError):
        raise _not_corners(value) from None
    if len(pairs) > MOST_CORNERS:
        raise InputError(f"the footprint has {len(pairs)} corners; the limit is {MOST_CORNERS}")
    name = "a corner of the footprint"
    corners = [(finite_number(x, name) + 0.0, finite_number(y, name) + 0.0) for x, y in pairs]
    corners = [corner for corner, _ in groupby(corners)]
    corners = corners[:-1] if corners[:1] == corners[-1:] else corners
    if len(corners) < 3:
        raise InputError("the footprint has no area: it needs three different corners or more")
    body = Footprint(tuple(corners))
    if body.reach_m > MOST_REACH_M:
        raise InputError(
            f"a corner of the footprint is {body.reach_m:.4g} m from the base, and the limit is "
            f"{MOST_REACH_M:g} m; give the corners in metres"
        )
    hull = body.polygon.convex_hull
    if not body.polygon.is_valid and hull.area > LEAST_WIDTH_M * hull.length / 2:
        place = re.findall(r"\[(\S+) (\S+)\]", shapely.is_valid_reason(body.polygon))[0]
        raise InputError(
            f"the footprint crosses itself at {describe_place([*map(float, place)])}; "
            "list the corners in their order round the body"
        )
    if not body.polygon.is_valid or body.polygon.area < LEAST_WIDTH_M * body.polygon.length / 4:
        raise InputError("the footprint has no area: its corners lie on one line, or nearly so")
    return body
