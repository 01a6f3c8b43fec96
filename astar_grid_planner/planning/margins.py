"""How much larger than its body a base is planned for."""

from typing import Any, NamedTuple

from ..errors import InputError
from ..geometry.footprint import Footprint
from ..grid.grid_map import GridMap
from .settings import ROBOT_RADIUS_M, Settings, base_settings_for, settings_for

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
    if model.get("footprint") is not None and not settings_for(grid).is_vehicle:
        model = {"preset": "lattice"} | model
    settings = base_settings_for(grid, **model)
    body_m, planned_m = choose_radii(radius_m=model.get("radius_m"), margin_m=margin_m)
    if not settings.is_vehicle:
        return body_m, settings.changed(radius_m=planned_m)
    return settings.body, with_margin(settings, margin_m)


def with_margin(vehicle: Settings, margin_m: float) -> Settings:
    return vehicle.changed(footprint_padding_m=round(vehicle.footprint_padding_m + margin_m, 6))
