"""The settings that describe a vehicle."""

from dataclasses import dataclass

from ...geometry.footprint import Footprint
from ...grid.cost_rule import CostRule

LEAST_PADDING_M = 0.001
"""Straight lines between a path's poses cut its arcs by less than this."""


@dataclass(frozen=True)
class VehicleRule(CostRule):
    """`planning.options` describes each."""

    cost_weight: float = 1.0
    weight: float = 1.0
    footprint: str = ""
    turning_radius_m: float = 0.4
    reverse: bool = False
    turn_in_place: bool = False
    control_set: str = ""
    turn_penalty: float = 1.2
    reverse_penalty: float = 2.0
    direction_change_penalty_m: float = 0.5
    turn_in_place_penalty_m: float = 0.6
    bin_m: float = 0.0
    max_expansions: int = 500_000

    @property
    def body(self) -> Footprint:
        if self.footprint:
            return Footprint.read(self.footprint)
        return Footprint.around_disc(self.radius_m)

    @property
    def padding_m(self) -> float:
        return max(self.footprint_padding_m, LEAST_PADDING_M)
