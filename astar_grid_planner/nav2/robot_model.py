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
from ..maps.nav2.parameters import HYBRID, LATTICE, SMAC_2D, Nav2Parameters
from ..spaces.settings import Settings, merge

AUTO = "auto"
VEHICLE_PRESETS = ("car", "lattice")
ROBOT_PRESETS = (AUTO, "robot", "smac2d", *VEHICLE_PRESETS)
NAVFN_WEIGHT = 4.0
"""NavFn charges 50 + 0.8 x the cell cost. A lower weight leaves a controller no room at a door."""


def robot_settings(
    nav2: Nav2Parameters, resolution: float, preset: str, given: Mapping[str, Any]
) -> Settings:
    """Nav2's parameters say what the robot is, and the settings that were given beat them."""
    if preset == AUTO:
        any_body = "robot" if nav2.is_round else "lattice"
        preset = {HYBRID: "car", LATTICE: "lattice"}.get(nav2.kind, any_body)
    own: dict[str, Any] = {"allow_unknown": nav2.of_planner("allow_unknown")}
    if nav2.is_vehicle and preset in VEHICLE_PRESETS:
        own = {"turn_in_place": False} | nav2.model(resolution)
        own["turning_radius_m"] = nav2.turning_radius_m  # not the one that Smac has resized
    elif preset in VEHICLE_PRESETS:
        own |= nav2.body_model()
    else:
        own |= nav2.disc_model()
        if not nav2.is_round:  # a search over cells has no heading, so any heading must fit
            own |= {"radius_m": nav2_radius_for(nav2.outline.reach_m), "footprint_padding_m": 0.0}
        is_smac = nav2.kind == SMAC_2D
        own["cost_weight"] = nav2.of_planner("cost_travel_multiplier") if is_smac else NAVFN_WEIGHT
    return merge(own, given={**given, "preset": preset})


def robots_costmap(costmap: GridMap, nav2: Nav2Parameters, settings: Settings) -> GridMap:
    """Nav2 does not inflate keepout zones, so its own planners let the body hang over them."""
    if isinstance(settings.body, Footprint):
        return with_all_inflated(costmap, nav2.disc_model())
    inflated = with_all_inflated(costmap, disc := inflation_of(settings))
    inflated.inflated_for = disc  # so that an explanation can try smaller robots
    return inflated


def is_shut_in(costmap: GridMap, place: Pose) -> bool:
    """Smac never checks its start. It calls the start occupied if it can take no step from it."""
    if (cell := costmap.cell_at(place)) is None:
        return False
    around = np.asarray(costmap.raw_costs)[Box.of_cell(*cell).grown(1, costmap.data.shape)]
    return bool(np.isin(around, (INSCRIBED, LETHAL)).all())
