"""How much larger than its body a base is planned for."""

from typing import Any, NamedTuple

from ..errors import InputError
from ..geometry.footprint import Footprint
from ..grid.grid_map import GridMap
from ..spaces.built_in import ROBOT_RADIUS_M
from ..spaces.settings import Settings
from .settings import base_settings_for

MARGIN_M = 0.03
"""A robot never knows exactly where it is, and never keeps exactly to its path."""
BASE_GOAL_TOLERANCE_M = 0.1
"""Enough for a goal that the body fits but the margin does not."""


class Radii(NamedTuple):
    body_m: float
    """The driver stops when this disc would touch something."""
    planned_m: float
    """Paths keep this disc clear."""


def choose_radii(radius_m: float | None = None, margin_m: float = MARGIN_M) -> Radii:
    """Check a body's radius, and add the margin. With no radius, the body is the usual one.

    >>> choose_radii(radius_m=0.3)
    Radii(body_m=0.3, planned_m=0.33)
    """
    body_m = ROBOT_RADIUS_M if radius_m is None else radius_m
    if body_m <= 0:
        raise InputError(f"a base has a body: radius must be above 0, not {body_m:g}")
    if margin_m < 0:
        raise InputError(f"margin must be 0 or more, not {margin_m:g}")
    return Radii(body_m, round(body_m + margin_m, 6))


def body_and_settings(
    grid: GridMap, model: dict[str, Any], margin_m: float
) -> tuple[float | Footprint, Settings]:
    """A base's polygon or its radius, and the settings that plan for it with the margin."""
    settings = base_settings_for(grid, **model)
    body_m = choose_radii(model.get("radius_m"), margin_m).body_m
    if not isinstance(settings.body, Footprint):
        settings = settings.changed(radius_m=body_m)
    return settings.body, settings.with_margin(margin_m)
