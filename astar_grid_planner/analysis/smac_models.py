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
BODY_PARAMETERS = ("footprint", "robot_radius", "footprint_padding", "resolution")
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
            "turning_radius_m": _resized(
                live["minimum_turning_radius"], live["resolution"], resolution
            ),
            "reverse": live["motion_model_for_search"] == "REEDS_SHEPP",
        }
    file = read_control_set(live["lattice_filepath"])
    headings_per_rad = len(file.control_set.yaws) / math.tau
    return model | {
        "preset": "lattice",
        "turning_radius_m": _resized(file.turning_radius_m, file.resolution, resolution),
        "turn_in_place": file.turns_in_place,
        "turn_in_place_penalty_m": round(
            live["rotation_penalty"] * resolution * headings_per_rad, 3
        ),
        "reverse": live["allow_reverse_expansion"],
    }


def resizing_note(live: Mapping[str, Any], model: Mapping[str, Any]) -> str:
    """Smac keeps its turning radius in cells, and says nothing if the map's are of another size."""
    meant_m, cause = live.get("minimum_turning_radius"), "The costmap's parameter `resolution`"
    if "lattice_filepath" in live:
        meant_m = read_control_set(live["lattice_filepath"]).turning_radius_m
        cause = "The resolution of Smac's control set"
    if meant_m is None or math.isclose(meant_m, real_m := model["turning_radius_m"], rel_tol=1e-4):
        return ""
    return (
        f"{cause} is not the map's, so Smac's turning radius is {real_m:g} m here, "
        f"not {meant_m:g} m. We use {real_m:g} m too."
    )


def _resized(length_m: float, assumed_cell_m: float, true_cell_m: float) -> float:
    return round(length_m * true_cell_m / assumed_cell_m, 6)
