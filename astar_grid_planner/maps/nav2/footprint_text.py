"""The parameter `footprint`, by Nav2's own grammar."""

import re

import numpy as np

from ...deferred import deferred
from ...errors import InputError
from ...geometry.footprint import Footprint
from ...geometry.poses import Floats

shapely = deferred("shapely")

_GAP, _NUMBER = r"[ \t,]*", r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
_PAIR = rf"\[{_GAP}({_NUMBER})[ \t,]+({_NUMBER}){_GAP}\]"


def corners_in(text: str) -> Floats | None:
    """None if Nav2 finds no polygon in the text. It then takes `robot_radius`."""
    if not re.fullmatch(rf"{_GAP}\[{_GAP}(?:{_PAIR}{_GAP}){{3,}}\]{_GAP}", text):
        return None
    return np.array(re.findall(_PAIR, text), dtype=np.float64)


def crosses_itself(corners: Floats) -> bool:
    return bool(np.isfinite(corners).all() and not shapely.Polygon(corners).is_valid)


def body_of(corners: Floats) -> Footprint:
    """Nav2 also takes corners that are out of order. The body is then the hull round them."""
    if crosses_itself(corners):
        hull = shapely.MultiPoint(corners).convex_hull
        if not isinstance(hull, shapely.Polygon):
            raise InputError("the footprint has no area: its corners lie on one line")
        corners = np.array(hull.exterior.coords)
    return Footprint.read(corners)
