"""The model and the costmap with which we plan for a running Nav2's robot."""

from collections.abc import Mapping
from typing import Any

from ..geometry.footprint import Footprint
from ..grid.costs import nav2_radius_for
from ..grid.grid_map import GridMap
from ..grid.reinflation import inflation_of, with_all_inflated
from ..maps.nav2.parameters import MODELS, SMAC_2D, Nav2Parameters
from ..spaces.built_in import PRESETS
from ..spaces.settings import Settings, merge

AUTO = "auto"
ROBOT_PRESETS = (AUTO, *(name for name, each in PRESETS.items() if each.radius_m > 0))
COST_WEIGHT = 8.0
"""NavFn's costs come to 4. MPPI cuts each bend, and 8 leaves room for that on 1% more path."""
NOT_TAKEN = ("control_set", "occupied_threshold", "cell_values")
"""We plan with moves of our own, and on a costmap that Nav2 has made from its map already."""


def robot_settings(
    nav2: Nav2Parameters, resolution: float, preset: str, given: Mapping[str, Any]
) -> Settings:
    """Our model of Nav2's robot. The settings that were given beat Nav2's parameters."""
    if preset == AUTO:
        preset = MODELS[nav2.kind] if nav2.is_vehicle else "robot" if nav2.is_round else "lattice"
    modelled = nav2.model(resolution)
    own = {name: modelled[name] for name in ("allow_unknown", "goal_tolerance_m")}
    has_polygon = isinstance(PRESETS[preset].body, Footprint)
    if has_polygon and nav2.is_vehicle:
        own = {"turn_in_place": False} | {n: modelled[n] for n in modelled if n not in NOT_TAKEN}
        own["turning_radius_m"] = nav2.turning_radius_m  # not the one that Smac has resized
    elif has_polygon:
        own |= nav2.body_model()
    else:
        own |= nav2.disc_model()
        if not nav2.is_round:  # a search over cells has no heading, so any heading must fit
            own |= {"radius_m": nav2_radius_for(nav2.outline.reach_m), "footprint_padding_m": 0.0}
        is_smac = nav2.kind == SMAC_2D
        wanted = {
            "cost_weight": nav2.cost_weight if is_smac else COST_WEIGHT,
            "use_astar": nav2.of_planner("use_astar"),
        }
        own |= {name: wanted[name] for name in wanted if name in PRESETS[preset].options}
    return merge(own, given={**given, "preset": preset})


class RobotsCostmap:
    """Inflates the keepout zones too. Nav2 does not, so its planners let the body overhang them.

    It remembers its last costmap, and redoes only what has changed since.
    """

    def __init__(self) -> None:
        self._inflation: tuple[dict[str, Any], bool] | None = None
        self._last: tuple[GridMap, GridMap] | None = None

    def of(self, costmap: GridMap, nav2: Nav2Parameters, settings: Settings) -> GridMap:
        is_disc = not isinstance(settings.body, Footprint)
        inflation = inflation_of(settings) if is_disc else nav2.disc_model()
        if self._inflation != (inflation, is_disc):
            self._inflation, self._last = (inflation, is_disc), None
        if self._last is None or self._last[0] is not costmap:
            inflated = with_all_inflated(costmap, inflation, self._last)
            if is_disc:
                inflated.inflated_for = inflation  # so that an explanation can try smaller robots
            self._last = costmap, inflated
        return self._last[1]
