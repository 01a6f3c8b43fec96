"""Nav2's names for our settings, where the model is that of one of its planners."""

from ..grid.grid_map import GridMap
from ..maps.nav2.parameters import MODELS, Nav2Parameters
from ..spaces.relaxation import Changes
from ..spaces.settings import PRESETS, Settings
from ..text import format_setting


def nav2_names(grid: GridMap, settings: Settings) -> dict[str, str]:
    """By our setting. It is empty if the user has chosen another preset than Nav2's.

    A map with no parameters counts as one for Nav2's default planner.
    """
    parameters = grid.attached(Nav2Parameters) or Nav2Parameters()
    is_its_own = PRESETS[parameters.model(grid.resolution)["preset"]] is settings.base
    return parameters.names(settings.options) if is_its_own else {}


def in_nav2(changes: Changes, grid: GridMap, settings: Settings) -> str:
    """A sentence with the same changes for Nav2. Empty unless Nav2 can make all of them."""
    if not (names := nav2_names(grid, settings)):
        return ""
    plugins, orders = {preset: plugin for plugin, preset in MODELS.items()}, []
    for name, value in changes.items():
        if name == "preset":
            orders.append(f"plugin to nav2_smac_planner{_separator(grid)}{plugins[value]}")
        elif name in names:
            orders.append(f"{names[name]} to {format_setting(value)}")
        elif name == "radius_m" and settings.follows_nav2:  # then Nav2 has a footprint
            return "In Nav2, that is the largest disc inside the footprint, so make that narrower."
        else:
            return ""
    return f"In Nav2, set {' and '.join(orders)}."


def _separator(grid: GridMap) -> str:
    """Humble writes a slash before a plugin's class."""
    parameters = grid.attached(Nav2Parameters) or Nav2Parameters()
    return "/" if "/" in str(parameters.planner.get(f"{parameters.plugin_id}.plugin")) else "::"
