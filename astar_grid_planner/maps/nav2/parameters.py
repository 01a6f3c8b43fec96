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
from ...geometry.poses import Floats, Pose
from ...grid.cell_values import FREE, MAX_GRADED, OCCUPIED, UNKNOWN
from ...grid.costs import nav2_disc, nav2_padded, nav2_radius_for
from ...grid.grid_map import GridMap
from ...grid.window import Unmapped, Window
from ...grid.zone_costs import KeepoutFilter
from ...options import Option
from ...text import printable
from . import declared
from .declared import COSTMAP_NODE as COSTMAP_NODE
from .declared import HYBRID as HYBRID
from .declared import INFLATION, KEEPOUT, STATIC
from .declared import LATTICE as LATTICE
from .declared import NAVFN as NAVFN
from .declared import PLANNER_NODE as PLANNER_NODE
from .declared import SMAC_2D as SMAC_2D
from .declared import THETA_STAR as THETA_STAR
from .findings import Source
from .footprint_text import body_of, corners_in

MODELS = {SMAC_2D: "smac2d", HYBRID: "car", LATTICE: "lattice", NAVFN: "navfn"}
"""Our preset for each planner that we have a model of."""
SAME_OUTLINE_M = 0.003
MOST_RADIUS_M = 8.0
NAVFN_WEIGHT = 4.0
"""NavFn charges 50 + 0.8 x the cell cost."""
LIMITS = {
    "cost_travel_multiplier": (0, 50),
    "cost_penalty": (0, 50),
    "non_straight_penalty": (1, 100),
    "reverse_penalty": (1, 100),
    "minimum_turning_radius": (0.01, 100),
    "footprint_padding": (0, 1),
    "inflation_radius": (0, 20),
    "cost_scaling_factor": (0, 100),
    "lethal_cost_threshold": (1, 100),
}
"""What our settings can take. Nav2 takes any number, so `model` has the nearest of these."""
TRUE, FALSE = ("true", "yes", "on", "y"), ("false", "no", "off", "n")


class LatticeFacts(NamedTuple):
    """Of Smac Lattice's control set. The defaults are those of the file that Nav2 chooses."""

    resolution: float = 0.05
    turning_radius_m: float = 0.5
    headings: int = 16
    turns_in_place: bool = False


class BadValue(InputError):
    def __init__(self, name: str, message: str) -> None:
        super().__init__(message)
        self.name = name


@dataclass(frozen=True)
class Nav2Parameters:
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
        return _names(self.planner, "planner_plugins", declared.SERVER["planner_plugins"])

    @property
    def kind(self) -> str:
        return _class_in(_value(self.planner, f"{self.plugin_id}.plugin", NAVFN))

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
        return _value(values, f"{self.plugin_id}.{name}", default)

    def of_costmap(self, name: str) -> Any:
        return _value(self.costmap, name, declared.COSTMAP[name])

    def of_layer(self, layer: str, name: str) -> Any:
        default = declared.LAYERS[self.layers[layer]][name]
        return _value(self.costmap, f"{layer}.{name}", default)

    def of_inflation(self, name: str) -> Any:
        """A parameter of the inflation layer. Without that layer, the radius is 0."""
        if (layer := self.inflation_layer) is not None:
            return self.of_layer(layer, name)
        return (declared.LAYERS[INFLATION] | {"inflation_radius": 0.0})[name]

    @property
    def layers(self) -> dict[str, str]:
        """The class of each layer and filter, in the order in which they run."""
        lists = (_names(self.costmap, n, declared.COSTMAP[n]) for n in ("plugins", "filters"))
        usual = declared.USUAL_LAYERS
        return {
            layer: _class_in(_value(self.costmap, f"{layer}.plugin", usual.get(layer, "")))
            for names in lists
            for layer in names
        }

    def running(self, kind: str) -> list[str]:
        """The enabled layers of a class. That of another package may have a longer name."""
        own = (layer for layer, its in self.layers.items() if kind in its)
        return [layer for layer in own if _value(self.costmap, f"{layer}.enabled", True)]

    @property
    def inflation_layer(self) -> str | None:
        """One that runs before the map's walls are drawn does not inflate them."""
        static = self.running(STATIC)
        return next(iter(self._inflating(static[0]) if static else self.running(INFLATION)), None)

    @property
    def keepout_layer(self) -> str | None:
        return next(iter(self.running(KEEPOUT)), None)

    @property
    def keepout_filter(self) -> KeepoutFilter | None:
        if (layer := self.keepout_layer) is None:
            return None
        cost = None
        if self.of_layer(layer, "override_lethal_cost"):
            cost = min(self.of_layer(layer, "lethal_override_cost") % 256, MAX_GRADED)
        return KeepoutFilter(bool(self._inflating(layer)), cost)

    @property
    def window(self) -> Window | None:
        """None if the costmap takes the map's size, as it does with a static layer."""
        of, sensed = self.of_costmap, declared.LAYERS.keys() - {STATIC}
        if not of("rolling_window") and not sensed.issuperset(self.layers.values()):
            return None
        if min(of("width"), of("height")) < self._cell_m:
            raise BadValue("width", "the costmap's width and height must be above 0")
        corner = None if of("rolling_window") else (of("origin_x"), of("origin_y"))
        return Window(of("width"), of("height"), self._cell_m, corner, self._unknown_value)

    @property
    def is_round(self) -> bool:
        return corners_in(self.of_costmap("footprint")) is None

    @property
    def outline(self) -> Footprint:
        """The polygon that Nav2 uses, with its padding."""
        return body_of(self._corners)

    @property
    def inscribed_radius_m(self) -> float:
        """Nav2 inflates by the largest disc round the base that fits into the outline."""
        return float(shapely.LinearRing(self._corners).distance(shapely.Point(0, 0)))

    def with_outline(self, seen: Footprint | None) -> Nav2Parameters:
        """With the footprint that Nav2 published. One that was set by topic is in no parameter."""
        if seen is None or is_same_outline(seen, self.outline):
            return self
        return replace(
            self, costmap={**self.costmap, "footprint": str(seen), "footprint_padding": 0.0}
        )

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
        return _nearest("cost_penalty", round(dearest / free - 1, 2) if free > 0 else 0.0)

    def disc_model(self) -> dict[str, Any]:
        """The settings under which we inflate a map as this costmap does."""
        if self.is_round:
            radius_m, padding_m = self._radius_m, self._taken("footprint_padding")
        else:
            radius_m, padding_m = nav2_radius_for(self.inscribed_radius_m), 0.0
        return {
            "inflation": "nav2",
            "radius_m": round(radius_m, 6),
            "footprint_padding_m": round(padding_m, 6),
            "inflation_radius_m": self._taken("inflation_radius"),
            "cost_scaling_per_m": self._taken("cost_scaling_factor"),
        }

    def body_model(self) -> dict[str, Any]:
        """The body of a car or a lattice."""
        padding = {"footprint_padding_m": round(self._taken("footprint_padding"), 6)}
        if (corners := corners_in(self.of_costmap("footprint"))) is None:
            return {"radius_m": max(self._radius_m, 0.001)} | padding
        return {"footprint": str(body_of(corners))} | padding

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
        return read

    @property
    def _corners(self) -> Floats:
        if (corners := corners_in(self.of_costmap("footprint"))) is None:
            corners = nav2_disc(max(self._radius_m, 0.002))
        return nav2_padded(corners, self._taken("footprint_padding"))

    @property
    def _unknown_value(self) -> int:
        """The occupancy that the map's unknown cells have for the planner."""
        if not self.of_costmap("track_unknown_space"):
            return FREE
        return OCCUPIED if self.of_inflation("inflate_around_unknown") else UNKNOWN

    @property
    def _radius_m(self) -> float:
        if (radius_m := abs(self.of_costmap("robot_radius"))) > MOST_RADIUS_M:
            raise BadValue("robot_radius", f"robot_radius is {radius_m:g}; give it in metres")
        return float(radius_m)

    @property
    def _cell_m(self) -> float:
        if (cell_m := self.of_costmap("resolution")) <= 0:
            raise BadValue("resolution", f"resolution must be above 0, not {cell_m:g}")
        return float(cell_m)

    def _inflating(self, layer: str) -> list[str]:
        order = list(self.layers)
        return [each for each in self.running(INFLATION) if order.index(each) > order.index(layer)]

    def _given(self, name: str) -> Any:
        if name in declared.LAYERS[INFLATION]:
            return self.of_inflation(name)
        return self.of_costmap(name) if name in declared.COSTMAP else self.of_planner(name)

    def _taken(self, name: str) -> Any:
        return _nearest(name, self._given(name))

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
        return _nearest("minimum_turning_radius", real_m)


def is_same_outline(first: Footprint, second: Footprint) -> bool:
    return bool(first.polygon.hausdorff_distance(second.polygon) < SAME_OUTLINE_M)


def _class_in(plugin: str) -> str:
    """Humble writes a slash before a plugin's class, and later distributions `::`."""
    return re.split("[/:]", plugin)[-1]


def _nearest(name: str, value: float) -> float:
    low, high = LIMITS[name]
    return type(value)(min(max(value, low), high))


def _value(values: Mapping[str, Any], name: str, default: Any) -> Any:
    """The value by this name, as the type that the default has."""
    value = values.get(name, default)
    if isinstance(default, bool):
        if str(value).lower() not in (*TRUE, *FALSE):
            raise BadValue(name, f"{name} must be true or false, not {value!r:.60}")
        return str(value).lower() in TRUE
    if not isinstance(default, str):
        try:
            return type(default)(finite_number(value, name))
        except InputError as error:
            raise BadValue(name, str(error)) from None
    if not isinstance(value, str):
        raise BadValue(name, f"{name} must be text in quotes, not {value!r:.60}")
    if value not in (choices := declared.CHOICES.get(name.rpartition(".")[2], [value])):
        raise BadValue(name, f"{name} must be {' or '.join(choices)}, not {value!r:.60}")
    return value


def _names(values: Mapping[str, Any], name: str, default: list[str]) -> list[str]:
    names = values.get(name) or default
    if not isinstance(names, list) or not all(isinstance(each, str) for each in names):
        raise BadValue(name, f"{name} must be a list of names, not {names!r:.60}")
    return names
