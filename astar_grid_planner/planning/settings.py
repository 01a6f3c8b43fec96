"""Every setting of the planner, described once for the library, the command line and ROS."""

from __future__ import annotations

import math
import numbers
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..grid.cost_rule import CostRule
from ..grid.errors import InputError
from ..grid.grid_map import GridMap
from ..search.algorithms import ALGORITHMS
from ..search.checks import check_function
from ..search.grid_space import GridRule
from ..search.own_rules import CellFunction
from ..search.units import HEURISTICS

PRESET_NAMES = ("teaching", "octile", "robot", "smac2d")
ROBOT_RADIUS_M = 0.22
INFLATION_BAND_M = 0.33
"""How far beyond the body cells cost extra. With the radius above, it gives Nav2's 0.55 m."""


def inflation_radius_for(radius_m: float) -> float:
    return round(radius_m + INFLATION_BAND_M, 6)


@dataclass(frozen=True)
class Option:
    """What a setting means, and the values that it may take."""

    description: str
    choices: Collection[Any] = ()
    limits: tuple[float, float] | None = None

    def checked(self, name: str, value: Any, kind: type) -> Any:
        is_flag = isinstance(value, bool | np.bool_)
        if self.choices:
            if not isinstance(value, str | numbers.Integral) or value not in self.choices:
                allowed = ", ".join(map(str, self.choices))
                raise InputError(f"{name} must be one of {allowed}, not {value!r}")
        elif self.limits:
            low, high = self.limits
            is_number = isinstance(value, numbers.Real) and not is_flag
            if not (is_number and low <= value <= high and (kind is float or value == int(value))):
                noun = "a whole number" if kind is int else "a number"
                raise InputError(f"{name} must be {noun} from {low:g} to {high:g}, not {value!r}")
        elif kind is bool and not is_flag:
            raise InputError(f"{name} must be true or false, not {value!r}")
        return kind(value)


OPTIONS = {
    "algorithm": Option("The search to run", ALGORITHMS.keys()),
    "heuristic": Option(
        "The heuristic h; auto is manhattan for 4 neighbours and octile for 8",
        ("auto", *HEURISTICS),
    ),
    "weight": Option(
        "Multiplies h; above 1, A* is quicker but may miss the cheapest path", limits=(0, 100)
    ),
    "neighbours": Option("Moves to the 4 sides, or to the diagonals as well", (4, 8)),
    "corner_cutting": Option("Let a diagonal move pass the corner of a blocked cell"),
    "occupied_threshold": Option("The occupancy from which a cell is a wall", limits=(1, 100)),
    "allow_unknown": Option("Let the path cross unknown cells, at a cell cost of 255"),
    "cell_values": Option(
        "Values below the threshold are free (occupancy), cost extra (terrain), "
        "or come from a Nav2 costmap that is inflated already (costmap)",
        ("occupancy", "terrain", "costmap"),
    ),
    "radius_m": Option("The robot's radius in metres", limits=(0, 10)),
    "inflation": Option(
        "Measure from the walls' squares (disc), or by Nav2's rule (nav2)", ("disc", "nav2")
    ),
    "inflation_radius_m": Option("Cells this near to a wall cost extra", limits=(0, 20)),
    "cost_scaling_per_m": Option("How fast that cost falls with distance", limits=(0, 100)),
    "footprint_padding_m": Option("Nav2's footprint padding (nav2 inflation)", limits=(0, 1)),
    "cost_weight": Option("A step costs length x (1 + this x cell cost / 252)", limits=(0, 50)),
    "smooth": Option("Straighten the path where that is safe and costs no more"),
    "exact_ends": Option("Run from the exact start to the exact goal, not between cell centres"),
    "documented_order": Option("Always expand by f, then h, then id, even where it is slower"),
}
SETTING_NAMES = (*OPTIONS, "step_cost")
SEARCH_SETTINGS = ("algorithm", "heuristic", "weight", "documented_order")
"""How to search. The other settings say what the world and the robot are like."""
GOAL_TOLERANCE = Option(
    "A goal that cannot be reached is replaced by the nearest place within this distance",
    limits=(0, math.inf),
)
PRESET_OPTION = Option("The model whose settings the others override", PRESET_NAMES)


@dataclass(frozen=True)
class Settings(CostRule, GridRule):
    """A whole model. The defaults are the `teaching` preset, and a bad value is refused.

    `heuristic` may also be a function, as `step_cost` is: both take two cells and give metres.
    """

    algorithm: str = "astar"
    step_cost: CellFunction | None = None
    smooth: bool = False
    exact_ends: bool = False
    documented_order: bool = True
    preset: str = "teaching"

    def __post_init__(self) -> None:
        for name, option in (*OPTIONS.items(), ("preset", PRESET_OPTION)):
            value = getattr(self, name)
            if name != "heuristic" or isinstance(value, str):
                value = option.checked(name, value, type(getattr(Settings, name)))
                object.__setattr__(self, name, value)
        if not isinstance(self.heuristic, str):
            check_function(self.heuristic, "heuristic, if it is not a name,", "cell", "goal")
        if self.step_cost is not None:
            check_function(self.step_cost, "step_cost", "cell", "next_cell")
        if self.step_cost is not None and self.smooth:
            raise InputError("smooth cannot price a straight line with a step_cost of one's own")

    @property
    def has_own_rules(self) -> bool:
        return callable(self.heuristic) or self.step_cost is not None

    @property
    def allows_any_order(self) -> bool:
        """Is the optimum all that is asked for? A chosen heuristic or weight asks for more."""
        is_plain = self.heuristic == "auto" and self.weight == 1 and self.step_cost is None
        return is_plain and not self.documented_order

    @property
    def overrides(self) -> dict[str, Any]:
        """What `make_settings` needs beside the preset to give these settings."""
        preset = PRESETS[self.preset]
        base = vars(preset.changed(radius_m=self.radius_m)) | {"radius_m": preset.radius_m}
        return {n: getattr(self, n) for n in SETTING_NAMES if getattr(self, n) != base[n]}

    @property
    def for_map(self) -> dict[str, Any]:
        """What a map keeps of them as its `model`. The choice of search is not the map's."""
        kept = {name: value for name, value in self.overrides.items() if name in OPTIONS}
        return {"preset": self.preset} | {n: v for n, v in kept.items() if n not in SEARCH_SETTINGS}

    @property
    def model(self) -> str:
        """The preset's name, with whatever was changed."""
        changes = ", ".join(
            f"{name}={'own' if callable(value) else value}"
            for name, value in self.overrides.items()
        )
        return f"{self.preset} ({changes})" if changes else self.preset

    def quickest(self) -> Settings:
        """The same model under the fastest exact search."""
        return replace(
            self, algorithm="astar", heuristic="auto", weight=1.0, documented_order=False
        )

    def changed(self, /, **overrides: Any) -> Settings:
        """A band of cost that has its usual width keeps it round a body of another radius."""
        for name in overrides:
            if name not in SETTING_NAMES:
                known = ", ".join(SETTING_NAMES)
                raise InputError(f"there is no setting {name!r}; there are {known}")
        if overrides.get("step_cost") is not None:
            overrides.setdefault("smooth", False)
        if "radius_m" in overrides and self.inflation_radius_m == inflation_radius_for(
            self.radius_m
        ):
            radius_m = OPTIONS["radius_m"].checked("radius_m", overrides["radius_m"], float)
            overrides.setdefault("inflation_radius_m", inflation_radius_for(radius_m))
        return replace(self, **overrides) if overrides else self


_OCTILE = Settings(preset="octile", neighbours=8, documented_order=False)
_INFLATED = replace(
    _OCTILE, radius_m=ROBOT_RADIUS_M, inflation_radius_m=inflation_radius_for(ROBOT_RADIUS_M)
)
PRESETS = {
    "teaching": Settings(),
    "octile": _OCTILE,
    "robot": replace(_INFLATED, preset="robot", smooth=True, exact_ends=True),
    "smac2d": replace(
        _INFLATED,
        preset="smac2d",
        inflation="nav2",
        occupied_threshold=100,
        allow_unknown=True,
        corner_cutting=True,
    ),
}


def make_settings(preset: str = "teaching", **overrides: Any) -> Settings:
    """
    >>> make_settings("robot", radius_m=0.3).model
    'robot (radius_m=0.3)'
    """
    return PRESETS[PRESET_OPTION.checked("preset", preset, str)].changed(**overrides)


def settings_for(grid: GridMap, preset: str | None = None, **overrides: Any) -> Settings:
    """The map's own model. `preset` replaces only its preset, and the overrides beat both."""
    own = dict(grid.model)
    try:
        own_preset = make_settings(own.pop("preset", "teaching")).changed(**own).preset
    except InputError as error:
        raise InputError(f"in the model of the map {grid.name}: {error}") from None
    return make_settings(own_preset if preset is None else preset, **own | overrides)


def base_settings_for(grid: GridMap, preset: str | None = None, **overrides: Any) -> Settings:
    """A base has a body, so a map that is meant for a point gives only its other settings."""
    if preset is None and settings_for(grid).radius_m == 0:
        preset = "robot"
    return settings_for(grid, preset, **overrides)
