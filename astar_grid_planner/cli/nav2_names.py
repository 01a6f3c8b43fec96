"""Answer in Nav2's names, where the model came from Nav2's parameters."""

from ..grid.grid_map import GridMap
from ..maps.nav2.parameters import Nav2Parameters
from ..planning.settings import settings_for
from ..spaces.settings import Settings
from ..text import format_setting


def names_for(grid: GridMap, settings: Settings) -> dict[str, str]:
    """By our setting. It is empty if the user has chosen another preset than Nav2's."""
    if (parameters := grid.attached(Nav2Parameters)) is None:
        return {}
    return parameters.names(settings.options) if settings.base is settings_for(grid).base else {}


def model_text(grid: GridMap, settings: Settings) -> str:
    parameters = grid.attached(Nav2Parameters)
    if parameters is None or not (names := names_for(grid, settings)):
        return settings.model
    shown = {name: format_setting(getattr(settings, ours)) for ours, name in names.items()}
    changed = {n: v for n, v in settings.given.items() if grid.model.get(n) != v and n not in names}
    if not parameters.is_round and not changed.keys() & {"radius_m", "footprint"}:
        shown["footprint"] = f"{parameters.outline.size} with its padding"
    shown |= {name: format_setting(value) for name, value in changed.items()}
    kind = parameters.kind if parameters.is_smac else "SmacPlanner2D"
    return f"{kind} ({', '.join(f'{name}={value}' for name, value in shown.items())})"
