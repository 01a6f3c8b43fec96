"""Which of our models stands beside each of Smac's planners, given its live parameters."""

import math
from collections.abc import Mapping
from typing import Any

from ..grid.errors import InputError
from ..search.vehicles.nav2_control_set import read_control_set

_SHARED = ("allow_unknown", "tolerance")
_DOWNSAMPLING = ("downsample_costmap", "downsampling_factor")
_PENALTIES = ("cost_penalty", "non_straight_penalty", "reverse_penalty")
PARAMETERS = {
    "SmacPlanner2D": (*_SHARED, *_DOWNSAMPLING, "cost_travel_multiplier"),
    "SmacPlannerHybrid": (
        *_SHARED,
        *_DOWNSAMPLING,
        *_PENALTIES,
        "minimum_turning_radius",
        "motion_model_for_search",
    ),
    "SmacPlannerLattice": (
        *_SHARED,
        *_PENALTIES,
        "lattice_filepath",
        "allow_reverse_expansion",
        "rotation_penalty",
    ),
}
BODY_PARAMETERS = ("footprint", "robot_radius", "footprint_padding")
"""Of the costmap."""


def our_model(plugin: str, live: Mapping[str, Any], resolution: float) -> dict[str, Any]:
    """The preset and its settings. For Hybrid and Lattice, `live` has the body's parameters too."""
    if live.get("downsample_costmap") and live["downsampling_factor"] > 1:
        raise InputError("Smac downsamples its costmap, so the two would not search the same grid")
    model = {"allow_unknown": live["allow_unknown"]}
    if plugin == "SmacPlanner2D":
        return model | {"preset": "smac2d", "cost_weight": live["cost_travel_multiplier"]}
    is_round = live["footprint"].strip() in ("", "[]")
    model |= {"radius_m": live["robot_radius"]} if is_round else {"footprint": live["footprint"]}
    model |= {
        "footprint_padding_m": round(live["footprint_padding"], 6),
        "cost_weight": live["cost_penalty"],
        "turn_penalty": live["non_straight_penalty"],
        "reverse_penalty": live["reverse_penalty"],
        "direction_change_penalty_m": 0.0,
        "shortest_in_open": False,
    }
    if plugin == "SmacPlannerHybrid":
        return model | {
            "preset": "car",
            "turning_radius_m": live["minimum_turning_radius"],
            "reverse": live["motion_model_for_search"] == "REEDS_SHEPP",
        }
    file = read_control_set(live["lattice_filepath"])
    headings_per_rad = len(file.control_set.yaws) / math.tau
    return model | {
        "preset": "lattice",
        "turning_radius_m": round(file.turning_radius_m * resolution / file.resolution, 6),
        "turn_in_place": file.turns_in_place,
        "turn_in_place_penalty_m": round(
            live["rotation_penalty"] * resolution * headings_per_rad, 3
        ),
        "reverse": live["allow_reverse_expansion"],
    }


def resizing_note(live: Mapping[str, Any], model: Mapping[str, Any]) -> str:
    """Smac Lattice takes its file's cells for the map's, and says nothing."""
    if "lattice_filepath" not in live:
        return ""
    meant_m, real_m = (
        read_control_set(live["lattice_filepath"]).turning_radius_m,
        model["turning_radius_m"],
    )
    if math.isclose(meant_m, real_m, rel_tol=1e-4):
        return ""
    return (
        f"Smac's control set is for another resolution, so its turning radius is {real_m:g} m "
        f"here, not {meant_m:g} m. We use {real_m:g} m too."
    )
