"""A model as one checked value, the presets, and how a map's own model meets the user's."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from ..errors import InputError
from ..geometry.footprint import Footprint
from ..grid.grid_map import GridMap
from ..search.checks import check_function
from ..spaces.grid.own_rules import CellFunction
from ..spaces.grid.space import GridRule
from ..spaces.se2.primitives.nav2_control_set import read_control_set
from ..spaces.se2.settings import VehicleRule
from .options import (
    OPTIONS,
    PENALTIES,
    PRESET_NAMES,
    PRESET_OPTION,
    SEARCH_SETTINGS,
    SETTING_NAMES,
    VEHICLE_PRESETS,
    settings_of,
)

LEAST_BIN_M = 0.005
ROBOT_RADIUS_M = 0.22
INFLATION_BAND_M = 0.33
"""How far beyond the body cells cost extra. With the radius above, it gives Nav2's 0.55 m."""


def inflation_radius_for(radius_m: float) -> float:
    return round(radius_m + INFLATION_BAND_M, 6)


@dataclass(frozen=True)
class Settings(VehicleRule, GridRule):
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
        if 0 < self.bin_m < LEAST_BIN_M:
            raise InputError(f"bin_m must be 0, or at least {LEAST_BIN_M:g}, not {self.bin_m:g}")
        if self.is_vehicle and not (self.footprint or self.radius_m >= 0.001):
            raise InputError(f"a {self.preset} has a body: give a footprint, or a radius_m above 0")

    @property
    def is_vehicle(self) -> bool:
        """Does the search run over poses, and not over cells?"""
        return self.preset in VEHICLE_PRESETS

    @property
    def outer_radius_m(self) -> float:
        return self.body.outer_radius_m if self.footprint else self.radius_m

    @property
    def has_own_rules(self) -> bool:
        return callable(self.heuristic) or self.step_cost is not None

    @property
    def allows_any_order(self) -> bool:
        """Is the optimum all that is asked for? A chosen heuristic or weight asks for more."""
        is_plain = self.heuristic == "auto" and self.weight == 1 and self.step_cost is None
        return is_plain and not self.documented_order and not self.is_vehicle

    @property
    def overrides(self) -> dict[str, Any]:
        """What `make_settings` needs beside the preset to give these settings."""
        preset = PRESETS[self.preset]
        size = "footprint" if self.footprint else "radius_m"
        causes = {name: getattr(self, name) for name in (size, *PENALTIES)}
        causes = {name: value for name, value in causes.items() if value != getattr(preset, name)}
        if preset.footprint and not self.footprint:
            causes["radius_m"] = self.radius_m
        base = vars(preset.changed(**causes))
        return {
            name: getattr(self, name)
            for name in SETTING_NAMES
            if name in causes or getattr(self, name) != base[name]
        }

    @property
    def for_map(self) -> dict[str, Any]:
        """What a map keeps of them as its `model`. The choice of search is not the map's."""
        kept = {name: value for name, value in self.overrides.items() if name in OPTIONS}
        return {"preset": self.preset} | {n: v for n, v in kept.items() if n not in SEARCH_SETTINGS}

    @property
    def model(self) -> str:
        """The preset's name, with whatever was changed."""
        shown = {
            name: "own" if callable(value) else value for name, value in self.overrides.items()
        }
        if "footprint" in shown:
            shown["footprint"] = self.body.size
        if "control_set" in shown:
            shown["control_set"] = os.path.basename(self.control_set)
        changes = ", ".join(f"{name}={value}" for name, value in shown.items())
        return f"{self.preset} ({changes})" if changes else self.preset

    @property
    def brief(self) -> str:
        """`model`, but for a vehicle only what can be seen of it."""
        if not self.is_vehicle:
            return self.model
        body = self.body.size if self.footprint else f"radius {self.radius_m:g} m"
        gears = "may reverse" if self.reverse else "forwards only"
        return f"{self.preset}, {body}, turning radius {self.turning_radius_m:g} m, {gears}"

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
            if name not in settings_of(self.preset):
                _refuse_unless_same(self, name, overrides[name])
        if overrides.get("step_cost") is not None:
            overrides.setdefault("smooth", False)
        if overrides.get("control_set"):
            overrides |= _from_control_set(overrides)
        elif self.control_set and "control_set" not in overrides:
            _from_control_set(overrides | {"control_set": self.control_set})
        if "radius_m" in overrides or "footprint" in overrides:
            outer_m = self._resize(overrides)
            if self.inflation_radius_m == inflation_radius_for(self.outer_radius_m):
                overrides.setdefault("inflation_radius_m", inflation_radius_for(outer_m))
        return replace(self, **overrides) if overrides else self

    def _resize(self, overrides: dict[str, Any]) -> float:
        """A footprint sets the radius, and a radius makes a disc. Gives the body's outer radius."""
        footprint = OPTIONS["footprint"].checked("footprint", overrides.get("footprint"), str)
        overrides["footprint"] = footprint
        if not footprint:
            if self.footprint and "radius_m" not in overrides:
                raise InputError("an empty footprint means a round body, so give its radius_m")
            radius_m = overrides.get("radius_m", self.radius_m)
            return float(OPTIONS["radius_m"].checked("radius_m", radius_m, float))
        body = Footprint.read(footprint)
        if overrides.setdefault("radius_m", body.inner_radius_m) != body.inner_radius_m:
            raise InputError("give either footprint or radius_m, not both")
        return body.outer_radius_m


def _refuse_unless_same(settings: Settings, name: str, value: Any) -> None:
    """A footprint that is passed over in silence would let the body hit a wall."""
    if name in OPTIONS and (name != "heuristic" or isinstance(value, str)):
        value = OPTIONS[name].checked(name, value, type(getattr(Settings, name)))
    if value != getattr(settings, name) or name == "turning_radius_m":
        presets = [each for each in PRESET_NAMES if name in settings_of(each)]
        raise InputError(
            f"{name} does not apply to the preset {settings.preset}; use {' or '.join(presets)}"
        )


def _from_control_set(overrides: Mapping[str, Any]) -> dict[str, Any]:
    """What the file decides. Raises InputError if the overrides ask for something else."""
    file = read_control_set(
        OPTIONS["control_set"].checked("control_set", overrides["control_set"], str)
    )
    decided = {"turning_radius_m": file.turning_radius_m, "turn_in_place": file.turns_in_place}
    for name, value in decided.items():
        if overrides.get(name, value) != value:
            raise InputError(f"the control set has {name}={value}; leave out one of the two")
    return decided


_OCTILE = Settings(preset="octile", neighbours=8, documented_order=False)
_INFLATED = replace(
    _OCTILE, radius_m=ROBOT_RADIUS_M, inflation_radius_m=inflation_radius_for(ROBOT_RADIUS_M)
)
_BODY = Footprint.rectangle(0.8, 0.5)
_VEHICLE = Settings(
    footprint=str(_BODY),
    radius_m=_BODY.inner_radius_m,
    inflation_radius_m=inflation_radius_for(_BODY.outer_radius_m),
    cost_weight=2.0,
    weight=1.5,
    neighbours=8,
    smooth=True,
    exact_ends=True,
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
    "car": replace(_VEHICLE, preset="car"),
    "lattice": replace(
        _VEHICLE, preset="lattice", turning_radius_m=0.5, turn_in_place=True, turn_penalty=1.05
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
    preset = own_preset if preset is None else preset
    return make_settings(preset, **laid_over(own, overrides, preset))


def laid_over(own: Mapping[str, Any], given: Mapping[str, Any], preset: str) -> dict[str, Any]:
    """Settings that were given, and those of a map's own that still hold beside them."""
    rivals = {
        "radius_m": ("footprint",),
        "footprint": ("radius_m",),
        "control_set": ("turning_radius_m", "turn_in_place"),
    }
    replaced = {rival for name in given for rival in rivals.get(name, ())}
    holds = set(settings_of(PRESET_OPTION.checked("preset", preset, str))) - replaced
    return {name: value for name, value in own.items() if name in holds} | dict(given)


def base_settings_for(grid: GridMap, preset: str | None = None, **overrides: Any) -> Settings:
    """A base has a body, so a map that is meant for a point gives only its other settings."""
    if preset is None and settings_for(grid).radius_m == 0:
        preset = "robot"
    return settings_for(grid, preset, **overrides)
