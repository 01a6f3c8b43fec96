"""The parameters of Nav2's planner_server and global costmap, and our model for them."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import shapely

from ...errors import InputError, finite_number
from ...geometry.footprint import Footprint
from ...grid.cell_values import FREE, UNKNOWN
from ...grid.costs import nav2_disc, nav2_padded, nav2_radius_for
from ...grid.grid_map import GridMap
from ...options import Option
from ...text import printable

SMAC_2D, HYBRID, LATTICE = "SmacPlanner2D", "SmacPlannerHybrid", "SmacPlannerLattice"
PLANNER_NODE, COSTMAP_NODE = "planner_server", "global_costmap/global_costmap"
NAVFN = "NavfnPlanner"
MODELS = {SMAC_2D: "smac2d", HYBRID: "car", LATTICE: "lattice"}
"""Our preset for each of Smac's planners."""
SAME_OUTLINE_M = 0.003
PLANNER_DEFAULTS = {
    "allow_unknown": True,
    "downsample_costmap": False,
    "downsampling_factor": 1,
    "tolerance": 0.25,
    "max_iterations": 1_000_000,
    "max_planning_time": 5.0,
    "cost_travel_multiplier": 1.0,
    "cost_penalty": 2.0,
    "non_straight_penalty": 1.2,
    "reverse_penalty": 2.0,
    "minimum_turning_radius": 0.4,
    "motion_model_for_search": "DUBIN",
    "lattice_filepath": "",
    "allow_reverse_expansion": False,
    "rotation_penalty": 5.0,
}
PLUGINS_OWN_DEFAULTS: dict[str, dict[str, Any]] = {
    SMAC_2D: {"tolerance": 0.125, "max_planning_time": 2.0},
    LATTICE: {"non_straight_penalty": 1.05},
    NAVFN: {"tolerance": 0.5},
}
COSTMAP_DEFAULTS = {
    "footprint": "[]",
    "robot_radius": 0.1,
    "footprint_padding": 0.01,
    "resolution": 0.1,
    "track_unknown_space": False,
    "robot_base_frame": "base_link",
    "update_frequency": 5.0,
    "always_send_full_costmap": False,
}
INFLATION_DEFAULTS = {"inflation_radius": 0.55, "cost_scaling_factor": 10.0, "enabled": True}
TRUE, FALSE = ("true", "yes", "on", "y"), ("false", "no", "off", "n")


class LatticeFacts(NamedTuple):
    """Of Smac Lattice's control set. The defaults are those of the file that Nav2 chooses."""

    resolution: float = 0.05
    turning_radius_m: float = 0.5
    headings: int = 16
    turns_in_place: bool = False


@dataclass(frozen=True)
class Nav2Parameters:
    """Both mappings have dotted names. A value may be text, and a missing one is Nav2's default."""

    planner: Mapping[str, Any] = field(default_factory=dict)
    costmap: Mapping[str, Any] = field(default_factory=dict)
    planner_id: str = ""
    """Empty for the first of `planner_plugins`."""
    lattice: LatticeFacts | None = None

    @property
    def plugin_id(self) -> str:
        return self.planner_id or self._plugin_ids[0]

    @property
    def has_unnamed_choice(self) -> bool:
        return not self.planner_id and len(self._plugin_ids) > 1

    @property
    def _plugin_ids(self) -> list[str]:
        return _names(self.planner, "planner_plugins", ["GridBased"])

    @property
    def kind(self) -> str:
        """The plugin's class. Humble writes a slash before it, and later distributions `::`."""
        plugin = _value(self.planner, f"{self.plugin_id}.plugin", NAVFN)
        return str(re.split("[/:]", plugin)[-1])

    @property
    def is_smac(self) -> bool:
        return self.kind in MODELS

    @property
    def is_vehicle(self) -> bool:
        return self.kind in (HYBRID, LATTICE)

    @property
    def downsamples(self) -> bool:
        return self.of_planner("downsample_costmap") and self.of_planner("downsampling_factor") > 1

    def of_planner(self, name: str) -> Any:
        defaults = PLANNER_DEFAULTS | PLUGINS_OWN_DEFAULTS.get(self.kind, {})
        return _value(self.planner, f"{self.plugin_id}.{name}", defaults[name])

    def of_costmap(self, name: str) -> Any:
        return _value(self.costmap, name, COSTMAP_DEFAULTS[name])

    def of_inflation(self, name: str) -> Any:
        """A parameter of the inflation layer. Without that layer, the radius is 0."""
        for layer in _names(self.costmap, "plugins", ["inflation_layer"]):
            usual = "InflationLayer" if layer == "inflation_layer" else ""
            is_inflation = "InflationLayer" in _value(self.costmap, f"{layer}.plugin", usual)
            if is_inflation and _value(self.costmap, f"{layer}.enabled", True):
                return _value(self.costmap, f"{layer}.{name}", INFLATION_DEFAULTS[name])
        return (INFLATION_DEFAULTS | {"inflation_radius": 0.0})[name]

    @property
    def is_round(self) -> bool:
        return self.of_costmap("footprint").strip() in ("", "[]")

    @property
    def outline(self) -> Footprint:
        """The polygon that Nav2 uses, with its padding."""
        if self.is_round:
            corners = nav2_disc(self.of_costmap("robot_radius"))
        else:
            corners = np.array(Footprint.read(self.of_costmap("footprint")).corners)
        return Footprint.read(nav2_padded(corners, self.of_costmap("footprint_padding")))

    def with_outline(self, seen: Footprint | None) -> Nav2Parameters:
        """With the footprint that Nav2 published. One that was set by topic is in no parameter."""
        if seen is None or is_same_outline(seen, self.outline):
            return self
        return replace(
            self, costmap={**self.costmap, "footprint": str(seen), "footprint_padding": 0.0}
        )

    def disc_model(self) -> dict[str, Any]:
        """The settings under which we inflate a map as this costmap does."""
        radius_m, padding_m = map(self.of_costmap, ("robot_radius", "footprint_padding"))
        if not self.is_round:  # then Nav2 inflates by the largest disc round the base that fits
            inscribed_m = self.outline.polygon.boundary.distance(shapely.Point(0, 0))
            radius_m, padding_m = nav2_radius_for(inscribed_m), 0.0
        return {
            "inflation": "nav2",
            "radius_m": round(radius_m, 6),
            "footprint_padding_m": round(padding_m, 6),
            "inflation_radius_m": self.of_inflation("inflation_radius"),
            "cost_scaling_per_m": self.of_inflation("cost_scaling_factor"),
        }

    def body_model(self) -> dict[str, Any]:
        """The body of a car or a lattice."""
        name, own = ("radius_m", "robot_radius") if self.is_round else ("footprint", "footprint")
        padding_m = round(self.of_costmap("footprint_padding"), 6)
        return {name: self.of_costmap(own), "footprint_padding_m": padding_m}

    def model(self, resolution: float) -> dict[str, Any]:
        """Our preset and settings. Any planner but Hybrid and Lattice gets those of Smac 2D."""
        of, disc = self.of_planner, self.disc_model()
        preset = MODELS.get(self.kind, MODELS[SMAC_2D])
        model = {"preset": preset, "allow_unknown": of("allow_unknown")}
        if not self.is_vehicle:
            return model | {"cost_weight": of("cost_travel_multiplier")} | disc
        model |= self.body_model() | {
            "inflation_radius_m": disc["inflation_radius_m"],
            "cost_scaling_per_m": disc["cost_scaling_per_m"],
            "cost_weight": of("cost_penalty"),
            "turn_penalty": of("non_straight_penalty"),
            "reverse_penalty": of("reverse_penalty"),
            "direction_change_penalty_m": 0.0,
            "turning_radius_m": self._turning_radii_m(resolution)[1],
        }
        if self.kind == HYBRID:
            return model | {"reverse": of("motion_model_for_search") == "REEDS_SHEPP"}
        facts = self.lattice or LatticeFacts()
        return model | {
            "turn_in_place": facts.turns_in_place,
            "turn_in_place_penalty_m": round(
                of("rotation_penalty") * resolution * facts.headings / math.tau, 3
            ),
            "reverse": of("allow_reverse_expansion"),
        }

    @property
    def turning_radius_m(self) -> float:
        """As the user gave it to Smac Hybrid or Smac Lattice."""
        if self.kind == HYBRID:
            return float(self.of_planner("minimum_turning_radius"))
        return (self.lattice or LatticeFacts()).turning_radius_m

    def notes(self, resolution: float) -> list[str]:
        """Where `model` is not what the parameters seem to say."""
        notes = []
        if not self.is_smac:
            notes.append(
                f"we have no model of {printable(self.kind):.60}, so we use that of Smac 2D"
            )
        if self.downsamples:
            notes.append("Smac downsamples its costmap, and we search the full one")
        if self.kind == LATTICE and self.lattice is None:
            notes.append("Smac's control set was not read, so we assume Nav2's default one")
        meant_m, real_m = self._turning_radii_m(resolution) if self.is_vehicle else (0, 0)
        if not math.isclose(meant_m, real_m, rel_tol=1e-4):
            cause = "the costmap's parameter `resolution`"
            cause = cause if self.kind == HYBRID else "the resolution of Smac's control set"
            notes.append(
                f"{cause} is not the map's, so Smac's turning radius is {real_m:g} m here, "
                f"not {meant_m:g} m. We use {real_m:g} m too"
            )
        return notes

    def names(self, options: Mapping[str, Option]) -> dict[str, str]:
        """The parameter of this Nav2 for each of these settings that has one."""
        own = ["cost_penalty", "non_straight_penalty", "reverse_penalty"]
        own = own if self.is_vehicle else ["cost_travel_multiplier"]
        if self.kind == HYBRID:
            own.append("minimum_turning_radius")
        if self.is_round:
            own.append("robot_radius")
        own += ["inflation_radius", "cost_scaling_factor", "allow_unknown"]
        return {ours: name for name in own for ours in options if name in options[ours].nav2}

    def apply_to(self, grid: GridMap) -> GridMap:
        """The map as this Nav2 would read it, with its model."""
        data = grid.data
        if not (grid.is_costmap or self.of_costmap("track_unknown_space")):
            data = np.where(data == UNKNOWN, np.int8(FREE), data)
        read = grid.with_data(data)
        read.attach(self)
        read.model = self.model(grid.resolution)
        read.notes = [*grid.notes, *self.notes(grid.resolution)]
        return read

    def _turning_radii_m(self, resolution: float) -> tuple[float, float]:
        """The radius that was meant, and the real one: Smac keeps it in cells of its own size."""
        assumed_m = (self.lattice or LatticeFacts()).resolution
        if self.kind == HYBRID:
            assumed_m = self.of_costmap("resolution")
        if assumed_m <= 0:
            raise InputError(f"resolution must be above 0, not {assumed_m:g}")
        return self.turning_radius_m, round(self.turning_radius_m * resolution / assumed_m, 6)


def is_same_outline(first: Footprint, second: Footprint) -> bool:
    return bool(first.polygon.hausdorff_distance(second.polygon) < SAME_OUTLINE_M)


def _value(values: Mapping[str, Any], name: str, default: Any) -> Any:
    """The value by this name, as the type that the default has."""
    value = values.get(name, default)
    if isinstance(default, bool):
        if str(value).lower() not in (*TRUE, *FALSE):
            raise InputError(f"{name} must be true or false, not {value!r:.60}")
        return str(value).lower() in TRUE
    if not isinstance(default, str):
        return type(default)(finite_number(value, name))
    if not isinstance(value, str):
        raise InputError(f"{name} must be text in quotes, not {value!r:.60}")
    return value


def _names(values: Mapping[str, Any], name: str, default: list[str]) -> list[str]:
    names = values.get(name) or default
    if not isinstance(names, list) or not all(isinstance(each, str) for each in names):
        raise InputError(f"{name} must be a list of names, not {names!r:.60}")
    return names
