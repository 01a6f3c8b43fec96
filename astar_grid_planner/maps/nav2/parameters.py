"""The parameters of Nav2's planner_server and global costmap, and our model for them."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from ...errors import InputError
from ...geometry.footprint import Footprint
from ...geometry.poses import Pose
from ...grid.cell_values import MAX_GRADED, OCCUPIED, UNKNOWN
from ...grid.grid_map import GridMap
from ...grid.window import Unmapped
from ...options import Option
from ...text import printable
from . import declared
from .costmap_parameters import CostmapParameters
from .declared import COSTMAP_NODE as COSTMAP_NODE
from .declared import HYBRID as HYBRID
from .declared import LATTICE as LATTICE
from .declared import NAVFN as NAVFN
from .declared import PLANNER_NODE as PLANNER_NODE
from .declared import SMAC_2D as SMAC_2D
from .declared import THETA_STAR as THETA_STAR
from .findings import Source
from .values import LIMITS, class_in, names_in, nearest, value_of

MODELS = {SMAC_2D: "smac2d", HYBRID: "car", LATTICE: "lattice", NAVFN: "navfn"}
"""Our preset for each planner that we have a model of."""
SAME_OUTLINE_M = 0.003
IGNORED_YAW = "Nav2's costmap ignores the yaw of the map's origin, so we do not turn the map"
NAVFN_WEIGHT = 4.0
"""NavFn charges 50 + 0.8 x the cell cost."""


class LatticeFacts(NamedTuple):
    """Of Smac Lattice's control set. The defaults are those of the file that Nav2 chooses."""

    resolution: float = 0.05
    turning_radius_m: float = 0.5
    headings: int = 16
    turns_in_place: bool = False


@dataclass(frozen=True)
class Nav2Parameters(CostmapParameters):
    """Both mappings have dotted names. A value may be text, and a missing one is Nav2's default."""

    planner: Mapping[str, Any] = field(default_factory=dict)
    costmap: Mapping[str, Any] = field(default_factory=dict)
    planner_id: str = ""
    """Empty for the first of `planner_plugins`."""
    lattice: LatticeFacts | None = None
    source: Source | None = field(default=None, compare=False)
    """None unless they were read from files."""
    control_set: str = field(default="", compare=False)
    """The file that `lattice` was read from, if we plan with its moves."""

    @property
    def plugin_id(self) -> str:
        return self.planner_id or self.plugin_ids[0]

    @property
    def has_unnamed_choice(self) -> bool:
        return not self.planner_id and len(self.plugin_ids) > 1

    @property
    def plugin_ids(self) -> list[str]:
        return names_in(self.planner, "planner_plugins", declared.SERVER["planner_plugins"])

    @property
    def kind(self) -> str:
        return class_in(value_of(self.planner, f"{self.plugin_id}.plugin", NAVFN))

    @property
    def is_modelled(self) -> bool:
        return self.kind in MODELS

    @property
    def is_smac(self) -> bool:
        return self.kind == SMAC_2D or self.is_vehicle

    @property
    def is_vehicle(self) -> bool:
        return self.kind in (HYBRID, LATTICE)

    @property
    def downsamples(self) -> bool:
        return self.of_planner("downsample_costmap") and self.of_planner("downsampling_factor") > 1

    def of_id(self, planner_id: str) -> Nav2Parameters:
        return replace(self, planner_id=planner_id)

    def as_smac_2d(self) -> Nav2Parameters:
        """The same costmap under Smac 2D, with the nearest cost weight."""
        own = {name: self.of_planner(name) for name in ("allow_unknown", "tolerance")}
        own |= {"plugin": SMAC_2D, "cost_travel_multiplier": self.cost_weight}
        return replace(
            self,
            planner={f"{self.plugin_id}.{n}": v for n, v in own.items()},
            planner_id=self.plugin_id,
        )

    def planner_has(self, name: str) -> bool:
        """Of a plugin that we do not know, only the parameters that were given are known."""
        if self.kind in declared.PLANNERS:
            return name in declared.PLANNERS[self.kind]
        return f"{self.plugin_id}.{name}" in self.planner

    def of_planner(self, name: str) -> Any:
        """A parameter that the planner lacks has no effect, even if it was given."""
        default = (declared.ANY_PLANNER | declared.PLANNERS.get(self.kind, {}))[name]
        values = self.planner if self.planner_has(name) else {}
        return value_of(values, f"{self.plugin_id}.{name}", default)

    def with_outline(self, seen: Footprint | None) -> Nav2Parameters:
        """With the footprint that Nav2 published. One that was set by topic is in no parameter."""
        if seen is None or is_same_outline(seen, self.outline):
            return self
        return replace(
            self, costmap={**self.costmap, "footprint": str(seen), "footprint_padding": 0.0}
        )

    @property
    def polygon_model(self) -> dict[str, Any]:
        """The body for a preset that takes a polygon, where Nav2's own planner does not."""
        return {} if self.is_round or self.is_vehicle else {"footprint": str(self.outline)}

    def goal_as_planned(self, goal: Pose) -> Pose:
        """With no yaw, a path ends facing the way that it came."""
        return goal[:2] if self.of_planner("use_final_approach_orientation") else goal

    @property
    def cost_weight(self) -> float:
        """The planner's own, or the one that prices a free cell and the dearest cell as it does."""
        if self.kind == NAVFN:
            return NAVFN_WEIGHT
        if self.kind != THETA_STAR:
            return float(
                self._taken("cost_penalty" if self.is_vehicle else "cost_travel_multiplier")
            )
        length, traversal = map(self.of_planner, ("w_euc_cost", "w_traversal_cost"))
        free, dearest = (length + traversal * ((26 + 0.9 * c) / 252) ** 2 for c in (0, MAX_GRADED))
        return nearest("cost_penalty", round(dearest / free - 1, 2) if free > 0 else 0.0)

    def model(self, resolution: float) -> dict[str, Any]:
        """Our preset and settings. A planner that we have no model of gets Smac 2D's search."""
        of = self.of_planner
        model = {
            "preset": MODELS.get(self.kind, MODELS[SMAC_2D]),
            "allow_unknown": of("allow_unknown"),
            "goal_tolerance_m": max(of("tolerance"), 0.0),
        }
        if (threshold := self._taken("lethal_cost_threshold")) != 100:
            model["occupied_threshold"] = threshold
        if not self.of_costmap("trinary_costmap"):
            model["cell_values"] = "terrain"
        if self.is_vehicle:
            return model | self._vehicle_model(resolution)
        if self.kind == NAVFN:
            return model | {"use_astar": of("use_astar")} | self.disc_model()
        if of("how_many_corners") == 4:
            model["neighbours"] = 4
        return model | {"cost_weight": self.cost_weight} | self.disc_model()

    @property
    def turning_radius_m(self) -> float:
        """As the user gave it to Smac Hybrid or Smac Lattice."""
        if self.kind == HYBRID:
            return float(self._taken("minimum_turning_radius"))
        return (self.lattice or LatticeFacts()).turning_radius_m

    def notes(self, resolution: float) -> list[str]:
        """Where `model` is not what the parameters seem to say."""
        notes = []
        if not self.is_modelled:
            costs = "its weights" if self.kind == THETA_STAR else "its costmap"
            notes.append(
                f"we have no model of {printable(self.kind):.60}, so our path is not its path. "
                f"We search as Smac 2D does, with {costs}"
            )
        if self.downsamples:
            notes.append("Smac downsamples its costmap, and we search the full one")
        if self.kind == LATTICE and self.lattice is None:
            notes.append("Smac's control set was not read, so we assume Nav2's default one")
        for name in LIMITS:
            if (given := self._given(name)) != self._taken(name):
                notes.append(
                    f"{name} is {given:g}; the nearest that we take is {self._taken(name):g}"
                )
        if self._unknown_value == OCCUPIED:
            notes.append("inflate_around_unknown is on, so all unknown space counts as wall")
        elif self._unknown_value == UNKNOWN and self.of_inflation("inflate_unknown"):
            notes.append("inflate_unknown is on, and we plan as if it were off")
        return [*notes, *filter(None, [self.resized_turns(resolution)])]

    def resized_turns(self, resolution: float) -> str:
        """Empty unless Smac's turning radius on this map is not the one that was meant."""
        real_m = self._real_turning_radius_m(resolution) if self.is_vehicle else 0
        if not real_m or math.isclose(self.turning_radius_m, real_m, rel_tol=1e-4):
            return ""
        cause = "the costmap's parameter `resolution`"
        cause = cause if self.kind == HYBRID else "the resolution of Smac's control set"
        return (
            f"{cause} is not the map's, so Smac's turning radius is {real_m:g} m here, "
            f"not {self.turning_radius_m:g} m. We use {real_m:g} m too"
        )

    def names(self, options: Mapping[str, Option]) -> dict[str, str]:
        """The parameter of this Nav2 for each of these settings that has one."""
        own = [name for name in declared.ANY_PLANNER if self.planner_has(name)]
        own = sorted(own, key=lambda name: "cost" not in name)
        if self.is_round:
            own.append("robot_radius")
        if self.inflation_layer is not None:
            own += ["inflation_radius", "cost_scaling_factor"]
        return {ours: name for name in own for ours in options if name in options[ours].nav2}

    @property
    def own_cell_size(self) -> float:
        """The one that the parameters were written for."""
        is_lattice = self.kind == LATTICE
        return (self.lattice or LatticeFacts()).resolution if is_lattice else self._cell_m

    def cell_size_on(self, grid: GridMap) -> float:
        """A window has cells of its own. Any other costmap has those of the map."""
        window = None if grid.is_costmap else self.window
        return grid.resolution if window is None else window.resolution

    def apply_to(self, grid: GridMap) -> GridMap:
        """The whole map as this Nav2 would read it, with its model."""
        unknown, value = grid.data == UNKNOWN, UNKNOWN if grid.is_costmap else self._unknown_value
        read = grid.with_data(np.where(unknown, np.int8(value), grid.data))
        read.attach(self)
        read.attach(Unmapped(unknown))
        read.model = self.model(cell_m := self.cell_size_on(grid))
        if not math.isclose(cell_m, grid.resolution, rel_tol=1e-4):
            read.model.pop("control_set", None)  # its moves fit only the window's cells
        read.notes = [*grid.notes, *self.notes(cell_m)]
        if grid.origin[2]:
            read.origin = grid.origin[:2]
            read.notes.append(IGNORED_YAW)
        return read

    def _given(self, name: str) -> Any:
        return self.of_planner(name) if name in declared.ANY_PLANNER else super()._given(name)

    def _vehicle_model(self, resolution: float) -> dict[str, Any]:
        of = self.of_planner
        model = self.body_model() | {
            "inflation_radius_m": self._taken("inflation_radius"),
            "cost_scaling_per_m": self._taken("cost_scaling_factor"),
            "cost_weight": self.cost_weight,
            "turn_penalty": self._taken("non_straight_penalty"),
            "reverse_penalty": self._taken("reverse_penalty"),
            "direction_change_penalty_m": 0.0,
            "turning_radius_m": self._real_turning_radius_m(resolution),
            "goal_heading_mode": of("goal_heading_mode"),
        }
        if self.kind == HYBRID:
            return model | {"reverse": of("motion_model_for_search") == "REEDS_SHEPP"}
        facts = self.lattice or LatticeFacts()
        if self.control_set and not self.resized_turns(resolution):
            model |= {"control_set": self.control_set, "turning_radius_m": facts.turning_radius_m}
        penalty_m = of("rotation_penalty") * resolution * facts.headings / math.tau
        return model | {
            "turn_in_place": facts.turns_in_place,
            "turn_in_place_penalty_m": min(max(round(penalty_m, 3), 0.0), 100.0),
            "reverse": of("allow_reverse_expansion"),
        }

    def _real_turning_radius_m(self, resolution: float) -> float:
        """Smac keeps it in cells, of the size that it assumed when it started."""
        if (assumed_m := self.own_cell_size) <= 0:
            raise InputError(f"resolution must be above 0, not {assumed_m:g}")
        real_m = round(self.turning_radius_m * resolution / assumed_m, 6)
        return nearest("minimum_turning_radius", real_m)


def is_same_outline(first: Footprint, second: Footprint) -> bool:
    return bool(first.polygon.hausdorff_distance(second.polygon) < SAME_OUTLINE_M)
