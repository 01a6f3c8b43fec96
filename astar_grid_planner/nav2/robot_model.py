"""The model and the costmap with which we plan for a running Nav2's robot."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..geometry.footprint import Footprint
from ..geometry.poses import Pose
from ..grid.boxes import Box
from ..grid.cell_values import INSCRIBED, LETHAL
from ..grid.costs import nav2_radius_for
from ..grid.grid_map import GridMap
from ..grid.reinflation import inflation_of, with_all_inflated
from ..maps.nav2.parameters import MODELS, SMAC_2D, Nav2Parameters
from ..spaces.built_in import PRESETS
from ..spaces.settings import Settings, merge

AUTO = "auto"
ROBOT_PRESETS = (AUTO, *(name for name, each in PRESETS.items() if each.radius_m > 0))
NAVFN_WEIGHT = 4.0
"""NavFn charges 50 + 0.8 x the cell cost. A lower weight leaves a controller no room at a door."""


def robot_settings(
    nav2: Nav2Parameters, resolution: float, preset: str, given: Mapping[str, Any]
) -> Settings:
    """Our model of Nav2's robot. The settings that were given beat Nav2's parameters."""
    if preset == AUTO:
        preset = MODELS[nav2.kind] if nav2.is_vehicle else "robot" if nav2.is_round else "lattice"
    own: dict[str, Any] = {"allow_unknown": nav2.of_planner("allow_unknown")}
    has_polygon = isinstance(PRESETS[preset].body, Footprint)
    if has_polygon and nav2.is_vehicle:
        own = {"turn_in_place": False} | nav2.model(resolution)
        own["turning_radius_m"] = nav2.turning_radius_m  # not the one that Smac has resized
    elif has_polygon:
        own |= nav2.body_model()
    else:
        own |= nav2.disc_model()
        if not nav2.is_round:  # a search over cells has no heading, so any heading must fit
            own |= {"radius_m": nav2_radius_for(nav2.outline.reach_m), "footprint_padding_m": 0.0}
        is_smac = nav2.kind == SMAC_2D
        own["cost_weight"] = nav2.of_planner("cost_travel_multiplier") if is_smac else NAVFN_WEIGHT
    return merge(own, given={**given, "preset": preset})


def robots_costmap(costmap: GridMap, nav2: Nav2Parameters, settings: Settings) -> GridMap:
    """Inflate the keepout zones too. Nav2 does not, so its planners let the body overhang them."""
    if isinstance(settings.body, Footprint):
        return with_all_inflated(costmap, nav2.disc_model())
    inflated = with_all_inflated(costmap, disc := inflation_of(settings))
    inflated.inflated_for = disc  # so that an explanation can try smaller robots
    return inflated


def is_shut_in(costmap: GridMap, place: Pose) -> bool:
    """Is every cell round the place blocked? Only then does Smac call its start occupied."""
    if (cell := costmap.cell_at(place)) is None:
        return False
    around = np.asarray(costmap.raw_costs)[Box.of_cell(*cell).grown(1, costmap.data.shape)]
    return bool(np.isin(around, (INSCRIBED, LETHAL)).all())
