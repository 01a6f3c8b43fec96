"""Inflate the obstacles of a finished Nav2 costmap again, for another robot or another band."""

from typing import Any

import numpy as np

from ..cell_values import INSCRIBED, LETHAL, NO_INFORMATION, Costs
from ..cost_rule import CostRule
from ..costmap import Costmap
from ..grid_map import GridMap, Mask

SETTINGS = (
    "inflation",
    "radius_m",
    "footprint_padding_m",
    "inflation_radius_m",
    "cost_scaling_per_m",
)
ROUNDING = 6
"""Nav2's distributions measure distance a little differently, so costs differ by less than this."""


def inflation_of(rule: CostRule) -> dict[str, Any]:
    return {name: getattr(rule, name) for name in SETTINGS}


def as_inflated_for(grid: GridMap, rule: CostRule) -> GridMap:
    """The map itself, unless it is a costmap that is known to be inflated in another way.

    What other layers added is kept. A keepout zone is added after inflation, so it gets no band.
    """
    if grid.inflated_for is None or grid.inflated_for == (wanted := inflation_of(rule)):
        return grid
    costs = np.asarray(grid.raw_costs)
    is_lethal, is_open = costs == LETHAL, (costs < INSCRIBED) | (costs == NO_INFORMATION)
    has_band = _inflation(grid, is_open, grid.inflated_for) < INSCRIBED
    around = np.pad(is_lethal, 1, constant_values=True)
    is_inside = around[:-2, 1:-1] & around[2:, 1:-1] & around[1:-1, :-2] & around[1:-1, 2:]
    sources = is_lethal & has_band & ~is_inside
    old = _inflation(grid, sources, grid.inflated_for)
    is_from_elsewhere = (costs >= LETHAL) | (costs.astype(np.int16) - old >= ROUNDING)
    changed = _laid_over(grid, costs * is_from_elsewhere, _inflation(grid, sources, wanted))
    changed.inflated_for = wanted
    return changed


def with_all_inflated(grid: GridMap, settings: dict[str, Any]) -> GridMap:
    """The costmap with a band round every lethal cell, those of keepout zones too."""
    costs = np.asarray(grid.raw_costs)
    return _laid_over(grid, costs, _inflation(grid, costs == LETHAL, settings))


def cells_from_other_layers(grid: GridMap, settings: dict[str, Any]) -> int:
    """How many cells do not have the cost that inflating all lethal cells would give them."""
    costs = np.asarray(grid.raw_costs)
    plain = _laid_over(grid, costs * (costs >= LETHAL), _inflation(grid, costs == LETHAL, settings))
    return int(
        np.count_nonzero(abs(costs.astype(np.int16) - np.asarray(plain.raw_costs)) >= ROUNDING)
    )


def _inflation(grid: GridMap, sources: Mask, settings: dict[str, Any]) -> Costs:
    rule = CostRule(allow_unknown=True, **settings)
    return Costmap(GridMap(sources, grid.resolution), rule).costs


def _laid_over(grid: GridMap, costs: Costs, inflation: Costs) -> GridMap:
    both = np.maximum(costs, inflation)
    both[(costs == NO_INFORMATION) & (inflation == INSCRIBED)] = INSCRIBED
    return grid.patched((0, 0), both)
