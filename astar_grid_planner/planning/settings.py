"""The settings for a map: its own model, under those that a user gives."""

from typing import Any

from ..errors import InputError
from ..grid.grid_map import GridMap
from ..maps.nav2.parameters import Nav2Parameters
from ..spaces.built_in import PRESETS
from ..spaces.settings import Settings, all_options, merge

OPTIONS = {name: option for name, option in all_options().items() if option.default is not None}
"""The settings that can be typed. Flags and ROS parameters are made from them."""
GOAL_TOLERANCE = OPTIONS["goal_tolerance_m"]


def make_settings(preset: str = "teaching", **given: Any) -> Settings:
    """
    >>> make_settings("robot", radius_m=0.3).model
    'robot (radius_m=0.3)'
    """
    if not given and isinstance(preset, str) and preset in PRESETS:
        return PRESETS[preset]
    return merge(given={"preset": preset, **given})


def settings_for(grid: GridMap, preset: str | None = None, **given: Any) -> Settings:
    """The map's own model. `preset` replaces only its preset, and the keywords beat both."""
    try:
        if str(grid.model.get("preset", "teaching")) in PRESETS:
            own = make_settings(**grid.model)
        else:  # it was saved for a user's space
            own = merge(grid.model, given={} if preset is None else {"preset": preset})
    except InputError as error:
        raise InputError(f"in the model of the map {grid.name}: {error}") from None
    if preset is None:
        return own.changed(**given)
    return merge(own.given, maps_polygon(grid), given={"preset": preset, **given})


def maps_polygon(grid: GridMap) -> dict[str, Any]:
    """A layer of settings: the footprint of a Nav2 robot whose own planner takes it for a disc."""
    parameters = grid.attached(Nav2Parameters)
    return {} if parameters is None else parameters.polygon_model


def base_settings_for(grid: GridMap, preset: str | None = None, **given: Any) -> Settings:
    """A base has a body, so a map that is meant for a point gives only its other settings."""
    own = settings_for(grid)
    has_polygon = OPTIONS["footprint"].checked("footprint", given.get("footprint"))
    if preset is None and has_polygon and "footprint" not in own.options:
        preset = "lattice"
    elif preset is None and own.radius_m == 0:
        preset = "robot"
    return settings_for(grid, preset, **given)
