"""Answer in Nav2's names, where the model came from Nav2's parameters."""

from ..explain.nav2_names import nav2_names
from ..grid.grid_map import GridMap
from ..grid.window import Window
from ..maps.nav2.parameters import THETA_STAR, Nav2Parameters
from ..planning.settings import settings_for
from ..spaces.settings import Settings
from ..text import format_setting, printable

THETA_WEIGHTS = ("w_euc_cost", "w_traversal_cost")


def model_text(grid: GridMap, settings: Settings) -> str:
    parameters = grid.attached(Nav2Parameters)
    if parameters is None or settings.base is not settings_for(grid).base:
        return settings.model
    names = nav2_names(grid, settings)
    changed = {n: v for n, v in settings.given.items() if grid.model.get(n) != v and n not in names}
    shown = {}
    if parameters.kind == THETA_STAR and "cost_weight" not in changed:
        shown = {name: format_setting(parameters.of_planner(name)) for name in THETA_WEIGHTS}
    shown |= {name: format_setting(getattr(settings, ours)) for ours, name in names.items()}
    if shown.get("goal_heading_mode") == "DEFAULT":
        del shown["goal_heading_mode"]  # Jazzy lacks it
    if not parameters.is_round and not changed.keys() & {"radius_m", "footprint"}:
        shown["footprint"] = f"{parameters.outline.size} with its padding"
    shown |= {name: format_setting(value) for name, value in changed.items()}
    if file := getattr(settings, "control_set", ""):
        shown["control_set"] = settings.options["control_set"].shown(file)
    if (window := grid.attached(Window)) is not None:
        shown |= {
            "width": format_setting(window.width_m),
            "height": format_setting(window.height_m),
        }
    kind = printable(parameters.kind)[:60]
    kind = kind if parameters.is_modelled else f"our stand-in for {kind}"
    return f"{kind} ({', '.join(f'{name}={value}' for name, value in shown.items())})"
