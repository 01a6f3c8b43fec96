"""How a model reads a map: which cells are free, which are unknown, and which are walls."""

from dataclasses import dataclass

import numpy as np

from ..options import setting
from .boxes import Box
from .cell_values import FREE, OCCUPIED, UNKNOWN, Occupancy
from .grid_map import GridMap, Mask
from .speck_kernel import without_specks

SPECK_M = 0.1
"""A laser leaves gaps of this size between its beams, on floor that it has seen all round."""
MOST_SPECK_CELLS = 10


@dataclass(frozen=True)
class CostRule:
    """The settings that turn occupancy into costs."""

    corner_cutting: bool = setting(
        False, "Let a diagonal move pass the corner of a blocked cell", label="Cut corners"
    )
    occupied_threshold: int = setting(
        65, "The occupancy from which a cell is a wall", limits=(1, 100)
    )
    allow_unknown: bool = setting(
        False, "Let the path cross unknown cells, at a cell cost of 255", nav2=("allow_unknown",)
    )
    cell_values: str = setting(
        "occupancy",
        "Values below the threshold are free (occupancy), cost extra (terrain), "
        "or come from a Nav2 costmap that is inflated already (costmap)",
        choices=("occupancy", "terrain", "costmap"),
    )
    radius_m: float = setting(
        0.0,
        "The robot's radius in metres",
        limits=(0, 10),
        label="Radius",
        nav2=("robot_radius",),
        replaces=("footprint",),
    )
    inflation: str = setting(
        "disc",
        "Measure from the walls' squares (disc), or by Nav2's rule (nav2)",
        choices=("disc", "nav2"),
    )
    inflation_radius_m: float = setting(
        0.0, "Cells this near to a wall cost extra", limits=(0, 20), nav2=("inflation_radius",)
    )
    cost_scaling_per_m: float = setting(
        3.0, "How fast that cost falls", limits=(0, 100), nav2=("cost_scaling_factor",)
    )
    footprint_padding_m: float = setting(
        0.01, "The room kept round a footprint, or round a disc under nav2 inflation", limits=(0, 1)
    )
    blocks_whole_body: bool = True
    """Under nav2 inflation: also where the inflation radius is smaller. Nav2 itself does not."""

    @property
    def follows_nav2(self) -> bool:
        return self.inflation == "nav2"


def is_ready_costmap(grid: GridMap, rule: CostRule) -> bool:
    return grid.is_costmap or rule.cell_values == "costmap"


def shuns_unknown(grid: GridMap, rule: CostRule) -> bool:
    """Is a whole disc kept out of unknown space? What lies beyond the map's edge is unknown too."""
    is_disc = rule.radius_m > 0 and not rule.follows_nav2 and not is_ready_costmap(grid, rule)
    return is_disc and not rule.allow_unknown


def wall_threshold(grid: GridMap, rule: CostRule) -> int:
    return OCCUPIED if is_ready_costmap(grid, rule) else rule.occupied_threshold


def speck_cells(grid: GridMap, rule: CostRule) -> int:
    """The side of the largest speck of unknown space that counts as floor."""
    cells = int(SPECK_M / grid.resolution + 1e-3)  # the resolution is a float32
    return min(cells, MOST_SPECK_CELLS) if shuns_unknown(grid, rule) else 0


def with_unseen_unknown(grid: GridMap, box: Box | None = None) -> Occupancy:
    """The values that the map's maker meant, where map_server makes unknown space free."""
    box = box or Box.whole(grid.data.shape)
    if grid.unseen is None:
        return grid.data[box]
    return np.where(grid.unseen[box] & (grid.data[box] == FREE), np.int8(UNKNOWN), grid.data[box])


def read_cells(grid: GridMap, rule: CostRule, box: Box | None = None) -> Occupancy:
    """The occupancy values as this rule takes them."""
    box = box or Box.whole(grid.data.shape)
    if rule.follows_nav2:
        return grid.data[box]
    side = speck_cells(grid, rule)
    seen = box.grown(side + 1, grid.data.shape)
    cells = with_unseen_unknown(grid, seen)
    if side and cells.min() < 0:
        cells = without_specks(cells, rule.occupied_threshold, side)
    return cells[box.within(seen)]


def occupied(cells: Occupancy, threshold: int, with_unknown: bool) -> Mask:
    # Read unsigned, as Nav2 does: unknown is 255, and values out of range are walls.
    mask: Mask = cells.view(np.uint8) >= threshold
    if not with_unknown:
        mask &= cells != UNKNOWN
    return mask
