"""What a vehicle's search needs to know about a whole map. It has no table of headings."""

from __future__ import annotations

import copy
import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...geometry.footprint import Footprint, placed
from ...geometry.polyline import wrap_angle
from ...geometry.poses import Pose
from ...grid.boxes import Box
from ...grid.cell_values import LETHAL
from ...grid.costmap import Costmap, heed_edge
from ...grid.costs import reach_in_cells
from ...grid.inflation_kernel import beyond_reach, squared_half_cells
from ...grid.regions import NO_REGION, Regions
from ..grid.units import cell_weights
from ..kernels import layout
from .kernels.body_kernel import Body
from .kernels.curve_kernel import Curves
from .kernels.goal_distance_kernel import GoalDistances, block_steps
from .settings import VehicleSettings

START_SHARE = 0.6
"""A body that starts beside a wall needs only this share of that gap while it leaves."""
FINEST_M = 0.0002
"""A move that comes within this of the padding may be refused, although it is clear."""


class ClearanceMap:
    """Each cell's distance to the walls, and where the body's middle may be. Lengths are cells."""

    def __init__(self, costmap: Costmap, rule: VehicleSettings) -> None:
        self.rule, self.body, cell_m = rule, rule.body, costmap.grid.resolution
        inner_m, outer_m = self.body.inner_radius_m, self.body.outer_radius_m
        self.bin_side = (rule.bin_m or max(0.8 * inner_m, 0.3 * outer_m, cell_m / 4)) / cell_m
        # A block is narrower than the body, so a wall always closes a whole line of blocks.
        self._block_side = max(int(min(self.bin_side, inner_m / cell_m) + 1e-3), 1)
        self._reach = reach_in_cells(2 * outer_m + rule.padding_m, cell_m) + 2
        half_cells = np.sqrt(np.arange(beyond_reach(self._reach) + 1))
        self._units = (half_cells * layout.CLEARANCE_UNITS / 2).astype(np.uint16)
        self.weights = cell_weights(rule.cost_weight)
        self._steps = block_steps(self.weights)
        self._edges = _edges(self.body, cell_m)
        shape = costmap.costs.shape
        self._cells = np.empty(shape, dtype=np.uint16)
        self._measure(costmap, [Box.whole(shape)])

    def updated(self, costmap: Costmap, changed: list[Box]) -> ClearanceMap:
        new = copy.copy(self)
        new._cells = self._cells.copy()
        new._measure(costmap, [box.grown(self._reach, costmap.costs.shape) for box in changed])
        return new

    def with_bins(self, share: float) -> ClearanceMap:
        new = copy.copy(self)
        new.bin_side *= share
        return new

    def turned_round(self) -> ClearanceMap:
        """The map for the same body with its back to the front."""
        new = copy.copy(self)
        new.body = self.body.turned_round()
        new._edges = _edges(new.body, self.grid.resolution)
        return new

    def in_cells(self, pose: Pose) -> tuple[float, float, float]:
        """The pose in the grid's frame. With no yaw it gets an infinite one: any heading."""
        x, y = self.grid.to_cells(pose[0], pose[1])
        return x, y, wrap_angle(pose[2]) - self.grid.origin[2] if len(pose) > 2 else math.inf

    def middle(self, pose: Pose) -> tuple[float, float]:
        """Where the body's middle is, for a pose in cells. With any heading, it is the base."""
        if pose[2] == math.inf or self.body.middle == (0, 0):
            return pose[0], pose[1]
        x, y = placed([np.divide(self.body.middle, self.grid.resolution)], pose)[0].tolist()
        return x, y

    def connects(self, start: Pose, goals: ArrayLike) -> NDArray[np.bool_]:
        """To which of these poses has the disc inside the body a path? The body has no others."""
        middles = placed([self.body.middle], np.vstack((start, goals)))[:, 0]
        labels = self._regions.labels_at(self.grid.points_to_cells(middles).astype(int))
        is_joined: NDArray[np.bool_] = (labels[1:] == labels[0]) & (labels[0] != NO_REGION)
        return is_joined

    def new_body(self, start: Pose = (0, 0), start_gap_m: float = math.inf) -> Body:
        body, cell_m = self.body, self.grid.resolution
        sizes_m = *body.middle, body.inner_radius_m, body.outer_radius_m, body.reach_m
        sizes = tuple(each / cell_m for each in (*sizes_m, self.rule.padding_m, FINEST_M))
        new = Body((self._cells.data, self.costmap.walls.buffer), self._edges, sizes)
        new.allow_start(start[0], start[1], START_SHARE * start_gap_m / cell_m)
        return new

    def new_curves(self) -> Curves:
        rule, cell_m = self.rule, self.grid.resolution
        in_metres = rule.direction_change_penalty_m, rule.turn_in_place_penalty_m
        penalties = rule.turn_penalty, rule.reverse_penalty, *(each / cell_m for each in in_metres)
        return Curves(rule.turning_radius_m / cell_m, rule.reverse, rule.turn_in_place, penalties)

    def new_distances(self, start: Pose, goal: Pose) -> GoalDistances:
        ends = self.middle(start), self.middle(goal)
        return GoalDistances(self._blocks, self._block_side, self._steps, *ends)

    def _measure(self, costmap: Costmap, boxes: list[Box]) -> None:
        self.costmap, self.grid = costmap, costmap.grid
        walls, reach = costmap.walls.mask, self._reach
        for tile in (each for box in boxes for each in box.tiles(least_side=6 * reach)):
            seen = tile.grown(reach, walls.shape)
            distances = squared_half_cells(walls[seen], reach, to_edges=True)
            heed_edge(distances, seen, walls.shape, reach)
            self._cells[tile] = self._units[distances[tile.within(seen)]]
        # A cell is closed only if the disc fits nowhere in it.
        inner = self.body.inner_radius_m / self.grid.resolution - math.sqrt(0.5)
        closed = walls | (self._cells < math.floor(inner * layout.CLEARANCE_UNITS))
        self._regions = Regions(closed, diagonally=True)
        self._blocks = _blocks(closed, costmap.costs, self._block_side)


def _edges(body: Footprint, cell_m: float) -> np.ndarray:
    corners = np.divide(body.corners, cell_m)
    sides = np.roll(corners, -1, axis=0) - corners
    lengths = np.hypot(*sides.T)[:, None]
    return np.hstack((corners, sides / lengths, lengths))


def _blocks(closed: np.ndarray, costs: np.ndarray, side: int) -> np.ndarray:
    """Square blocks of cells, each with the cost of its cheapest open cell."""
    blocks = np.where(closed, np.uint8(layout.CLOSED_BLOCK), np.minimum(costs, LETHAL))
    for _ in range(2):
        least = blocks[::side].copy()
        for offset in range(1, side):
            part = blocks[offset::side]
            np.minimum(least[: len(part)], part, out=least[: len(part)])
        blocks = least.T
    return np.ascontiguousarray(np.pad(blocks, 1, constant_values=layout.CLOSED_BLOCK))
