"""Inflate the obstacles of a finished Nav2 costmap again, for another robot or another band."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .boxes import Box, boxes_around_changes
from .cell_values import INSCRIBED, LETHAL, NO_INFORMATION, Costs, as_costs, as_occupancy, rim
from .cost_rule import CostRule
from .costmap import Costmap
from .costs import CostTables
from .grid_map import GridMap, Mask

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
    old, new = (
        each | {"blocks_whole_body": rule.blocks_whole_body} for each in (grid.inflated_for, wanted)
    )
    sources = rim(costs == LETHAL) & _has_band(grid, costs, old)
    kept = _from_elsewhere(costs, _inflation(grid, sources, old))
    changed = grid.patched((0, 0), _higher(kept, _inflation(grid, sources, new)))
    changed.inflated_for = wanted
    return changed


def with_walls_changed(
    grid: GridMap, settings: dict[str, Any], drawn: NDArray[np.intp], erased: NDArray[np.intp]
) -> GridMap:
    """A ready costmap in which a drawn wall brings its band, and an erased one takes it along."""
    costs = as_costs(grid.data) if grid.raw_costs is None else grid.raw_costs
    has_band = _has_band(grid, costs, settings)
    old = _inflation(grid, rim(costs == LETHAL) & has_band, settings)
    kept = _from_elsewhere(costs, old)
    kept.flat[erased], kept.flat[drawn], has_band.flat[drawn] = 0, LETHAL, True
    new = _inflation(grid, rim(kept == LETHAL) & has_band, settings)
    is_changed = new != old  # all other cells keep Nav2's exact costs
    is_changed.flat[erased] = is_changed.flat[drawn] = True
    changed = np.where(is_changed, _higher(kept, new), costs)
    return grid.patched((0, 0), changed if grid.is_costmap else as_occupancy(changed))


def with_all_inflated(
    grid: GridMap, settings: dict[str, Any], earlier: tuple[GridMap, GridMap] | None = None
) -> GridMap:
    """The costmap with a band round every lethal cell, those of keepout zones too.

    `earlier` is another costmap, and what this gave for it with the same settings. Only the cells
    near a difference are then worked out.
    """
    costs = np.asarray(grid.raw_costs)
    reach = CostTables(GridMap([[0]], grid.resolution), _rule(settings)).reach_cells
    if earlier and (earlier[0].data.shape, earlier[0].resolution) == (costs.shape, grid.resolution):
        boxes = boxes_around_changes(np.asarray(earlier[0].raw_costs), costs, reach)
        inflated = np.array(earlier[1].raw_costs)
    else:
        boxes, inflated = [Box.whole(costs.shape)], np.empty_like(costs)
    for box in boxes:
        seen = box.grown(reach, costs.shape)
        band = _inflation(grid, costs[seen] == LETHAL, settings)
        inflated[box] = _higher(costs[box], band[box.within(seen)])
    return grid.patched((0, 0), inflated)


def cells_from_other_layers(grid: GridMap, settings: dict[str, Any]) -> int:
    """How many cells do not have the cost that inflating all lethal cells would give them."""
    costs = np.asarray(grid.raw_costs)
    plain = _higher(costs * (costs >= LETHAL), _inflation(grid, costs == LETHAL, settings))
    return int(np.count_nonzero(abs(costs.astype(np.int16) - plain) >= ROUNDING))


def _rule(settings: dict[str, Any]) -> CostRule:
    return CostRule(allow_unknown=True, **settings)


def _inflation(grid: GridMap, sources: Mask, settings: dict[str, Any]) -> Costs:
    return Costmap(GridMap(sources, grid.resolution), _rule(settings)).costs


def _has_band(grid: GridMap, costs: Costs, settings: dict[str, Any]) -> Mask:
    """The cells that no open cell is near. The edge of a keepout zone is not among them."""
    is_open = (costs < INSCRIBED) | (costs == NO_INFORMATION)
    return _inflation(grid, is_open, settings) < INSCRIBED


def _from_elsewhere(costs: Costs, inflation: Costs) -> Costs:
    """The costs that this inflation does not explain, with 0 in all other cells."""
    return costs * ((costs >= LETHAL) | (costs.astype(np.int16) - inflation >= ROUNDING))


def _higher(costs: Costs, inflation: Costs) -> Costs:
    both = np.maximum(costs, inflation)
    both[(costs == NO_INFORMATION) & (inflation == INSCRIBED)] = INSCRIBED
    return both
