"""Answer in Nav2's names, where the model came from Nav2's parameters."""

from ..planning.planner import Planner
from ..text import format_setting


def names_for(planner: Planner) -> dict[str, str]:
    """By our setting. It is empty if the user has chosen another preset than Nav2's."""
    grid = planner.grid
    if grid.nav2 is None or planner.settings.preset != grid.model["preset"]:
        return {}
    return grid.nav2.names()


def model_text(planner: Planner) -> str:
    settings, parameters = planner.settings, planner.grid.nav2
    if parameters is None or not (names := names_for(planner)):
        return settings.model
    shown = {name: format_setting(getattr(settings, ours)) for ours, name in names.items()}
    if not parameters.is_round:
        shown["footprint"] = f"{parameters.outline.size} with its padding"
    own = planner.grid.model
    others = {name: value for name, value in settings.overrides.items() if name not in names}
    shown |= {
        name: format_setting(value) for name, value in others.items() if own.get(name) != value
    }
    kind = parameters.kind if parameters.is_smac else "SmacPlanner2D"
    return f"{kind} ({', '.join(f'{name}={value}' for name, value in shown.items())})"
