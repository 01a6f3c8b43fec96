"""The settings that describe a car or a lattice."""

import os
from dataclasses import dataclass
from typing import Any

from ...errors import InputError
from ...geometry.footprint import Footprint
from ...options import Option, setting
from ..settings import LimitedSettings, Settings
from .primitives.nav2_control_set import read_control_set

LEAST_PADDING_M = 0.001
"""Straight lines between a path's poses cut its arcs by less than this."""
LEAST_BIN_M = 0.005
TURN_IN_PLACE_SHARE = 0.8
"""By default, a turn in place costs at most this share of the tightest arc's length."""


class FootprintOption(Option):
    def checked(self, name: str, value: Any, kind: type | None = None) -> str:
        """Nav2 writes `[]` for a round robot."""
        is_none = value is None or (isinstance(value, str) and value.strip() in ("", "[]"))
        return "" if is_none else str(Footprint.read(value))

    def shown(self, value: Any) -> str:
        return Footprint.read(value).size if value else "none"


class FileOption(Option):
    def checked(self, name: str, value: Any, kind: type | None = None) -> str:
        if not isinstance(value, str | os.PathLike | None):
            raise InputError(f"{name} must be the name of a file, not {value!r:.60}")
        return os.path.abspath(os.path.expanduser(value)) if value else ""

    def shown(self, value: Any) -> str:
        return os.path.basename(value)


@dataclass(frozen=True)
class VehicleSettings(LimitedSettings):
    """A car's. The presets give the footprint and the turning radius."""

    footprint: str = setting(
        "",
        "The body's corners in metres, as in Nav2: [[x, y], ...]",
        FootprintOption,
        label="Footprint",
        replaces=("radius_m",),
    )
    turning_radius_m: float = setting(
        0.0,
        "The radius of the tightest turn",
        limits=(0.01, 100),
        label="Turning radius",
        nav2=("minimum_turning_radius",),
    )
    reverse: bool = setting(False, "Let the vehicle drive backwards", label="May reverse")
    turn_penalty: float = setting(
        1.2, "Multiplies the cost of an arc", limits=(1, 100), nav2=("non_straight_penalty",)
    )
    reverse_penalty: float = setting(
        2.0, "Multiplies the cost of driving backwards", limits=(1, 100), nav2=("reverse_penalty",)
    )
    direction_change_penalty_m: float = setting(
        0.5, "The cost of each change between forwards and backwards", limits=(0, 100)
    )
    bin_m: float = setting(
        0.0, "The side of a bin in open space; 0 chooses it from the body", limits=(0, 10)
    )
    goal_heading_mode: str = setting(
        "DEFAULT",
        "Arrive with the goal's heading, with that or its opposite, or with any heading",
        choices=("DEFAULT", "BIDIRECTIONAL", "ALL_DIRECTION"),
        nav2=("goal_heading_mode",),
    )
    exact_ends: bool = True
    turn_in_place: bool = False
    turn_in_place_penalty_m: float = 0.4
    control_set: str = ""

    @property
    def body(self) -> Footprint:
        if self.footprint:
            return Footprint.read(self.footprint)
        return Footprint.around_disc(self.radius_m)

    @property
    def outer_radius_m(self) -> float:
        return self.body.outer_radius_m if self.footprint else self.radius_m

    @property
    def padding_m(self) -> float:
        return max(self.footprint_padding_m, LEAST_PADDING_M)

    @property
    def brief(self) -> str:
        body = self.body.size if self.footprint else f"radius {self.radius_m:g} m"
        gears = "may reverse" if self.reverse else "forwards only"
        return f"{self.preset}, {body}, turning radius {self.turning_radius_m:g} m, {gears}"

    @property
    def title(self) -> str:
        return f"Hybrid-{super().title}"

    def guarantee(self, is_optimal: bool) -> str:
        in_place = ", except where it turns in place" if self.turn_in_place else ""
        return (
            "The whole body stays clear of the walls, and no turn is tighter than "
            f"{self.turning_radius_m:g} m{in_place}. "
            "The path is not guaranteed to be a cheapest one."
        )

    def with_margin(self, margin_m: float) -> Settings:
        return self.changed(footprint_padding_m=round(self.footprint_padding_m + margin_m, 6))

    def decided(self) -> dict[str, Any]:
        """A footprint sets the radius, and a radius alone makes a disc."""
        if 0 < self.bin_m < LEAST_BIN_M:
            raise InputError(f"bin_m must be 0, or at least {LEAST_BIN_M:g}, not {self.bin_m:g}")
        if "radius_m" in self.given and not self.given.get("footprint"):
            if self.radius_m < 0.001:
                raise InputError(
                    f"a {self.preset} has a body: give a footprint, or a radius above 0"
                )
            return {"footprint": ""}
        if not self.footprint:
            raise InputError("an empty footprint means a round body, so give its radius")
        if self.given.get("radius_m", self.body.inner_radius_m) != self.body.inner_radius_m:
            raise InputError("give either footprint or radius_m, not both")
        return {"radius_m": self.body.inner_radius_m}

    def following(self) -> dict[str, Any]:
        return super().following() | {"radius_m": self.radius_m if self.footprint else None}


@dataclass(frozen=True)
class LatticeSettings(VehicleSettings):
    turn_in_place: bool = setting(False, "Let a lattice turn in place, as a differential drive can")
    turn_in_place_penalty_m: float = setting(
        0.4, "The cost of turning one radian in place", limits=(0, 100)
    )
    control_set: str = setting(
        "",
        "A lattice's motion primitives, as a JSON file of Nav2's",
        FileOption,
        replaces=("turning_radius_m", "turn_in_place"),
    )

    @property
    def title(self) -> str:
        return f"{super(VehicleSettings, self).title} on a state lattice"

    def decided(self) -> dict[str, Any]:
        """A control set's file fixes the turns."""
        if not self.control_set:
            return super().decided()
        file = read_control_set(self.control_set)
        turns = {"turning_radius_m": file.turning_radius_m, "turn_in_place": file.turns_in_place}
        for name, value in turns.items():
            if self.given.get(name, value) != value:
                raise InputError(f"the control set has {name}={value}; leave out one of the two")
        return super().decided() | turns

    def following(self) -> dict[str, Any]:
        """Keep a turn in place cheaper than the tightest arc, or a loop would replace it."""
        most_m = round(TURN_IN_PLACE_SHARE * self.turning_radius_m, 6)
        penalty_m = min(LatticeSettings.turn_in_place_penalty_m, most_m)
        return super().following() | {"turn_in_place_penalty_m": penalty_m}
