"""Contact with walls and distance to them, in metres, for straight moves."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from ...geometry.poses import Floats
from ..cost_rule import CostRule, occupied, read_cells, shuns_unknown, wall_threshold
from ..costs import TOUCH_M
from ..grid_map import GridMap, Mask, read_only
from .wall_kernel import WallSquares

PIECE_CELLS = 16
"""Long moves are checked in pieces, so that the work grows with length and not with area."""
SLIDING = -1e-9
"""The gain in clearance of a disc that moves along a wall, less rounding."""
LEAVING = 0.05
"""The gain that a planned path needs, so that a small error in steering does not undo it."""


class Walls:
    """The exact squares of the wall cells, edges included.

    With `has_edge`, a disc must also stay on the map. A point or a laser beam may always leave it.
    """

    def __init__(self, grid: GridMap, mask: Mask, has_edge: bool = False) -> None:
        if mask.dtype != np.bool_ or mask.shape != grid.data.shape:
            raise ValueError(f"walls must be booleans of shape {grid.data.shape}")
        self.grid, self.has_edge = grid, has_edge
        self.mask = read_only(mask)
        self.buffer = mask.view(np.uint8).data
        """`mask` for the kernels."""
        self._squares = WallSquares(self.buffer)

    @classmethod
    def of(cls, grid: GridMap, rule: CostRule) -> Walls:
        """The walls of a `Costmap`, without the work for its costs."""
        mask = occupied(read_cells(grid, rule), wall_threshold(grid, rule), not rule.allow_unknown)
        return cls(grid, mask, shuns_unknown(grid, rule))

    def edge_gaps_m(self, place: Sequence[float]) -> tuple[float, ...]:
        """How far inside each side of the map a place is. Empty without `has_edge`."""
        if not self.has_edge:
            return ()
        grid, size = self.grid, self.grid.resolution
        x, y = grid.to_cells(place[0], place[1])
        return x * size, y * size, (grid.width - x) * size, (grid.height - y) * size

    def first_contact_m(self, start: Sequence[float], end: Sequence[float]) -> float | None:
        """How far a point gets from `start` towards `end` before it touches a wall."""
        for done, share, piece in self._pieces(start, end):
            fraction = self._squares.first_contact(*piece)
            if fraction <= 1:
                return float(done + fraction * share) * math.dist(start[:2], end[:2])
        return None

    def clearance_m(self, start: Sequence[float], end: Sequence[float], reach_m: float) -> float:
        """The least distance from the segment to a wall, or `reach_m` if none is nearer."""
        reach_m = max(min((reach_m, *self.edge_gaps_m(start), *self.edge_gaps_m(end))), 0.0)
        reach = reach_m / self.grid.resolution
        least = min(
            self._squares.squared_clearance(*piece, reach)
            for _, _, piece in self._pieces(start, end)
        )
        return reach_m if least >= reach * reach else math.sqrt(least) * self.grid.resolution

    def path_clearance_m(self, points: Sequence[Sequence[float]], reach_m: float) -> float:
        for start, end in pairwise([points[0], *points]):
            reach_m = self.clearance_m(start, end, reach_m)
        return reach_m

    def surface_near(self, points: Floats, within_m: float) -> Floats:
        """The centres of the wall cells that border on floor, in a box round these points.

        With `has_edge`, the cells off the map are walls too. A box that is all wall gives them all.
        """
        grid = self.grid
        cells, reach = grid.points_to_cells(points), within_m / grid.resolution + 1
        low = np.floor(cells.min(axis=0) - reach).astype(int)
        x, y = map(np.arange, low, np.floor(cells.max(axis=0) + reach).astype(int) + 1)
        columns, rows = x.clip(0, grid.width - 1), y.clip(0, grid.height - 1)
        is_on_map = (rows == y)[:, None] & (columns == x)
        solid = np.where(is_on_map, self.mask[rows[:, None], columns], self.has_edge)
        is_buried = solid[:-2, 1:-1] & solid[2:, 1:-1] & solid[1:-1, :-2] & solid[1:-1, 2:]
        found = np.argwhere(solid[1:-1, 1:-1] & (~is_buried | is_buried.all()))
        return grid.to_metres(found[:, ::-1] + low + 1.5)

    def in_collision(
        self, points: Sequence[Sequence[float]], radius_m: float, least_gain: float = SLIDING
    ) -> bool:
        """Does a disc that follows these points run into a wall?

        A disc that touches a wall already may move, if it gains `least_gain` metres of clearance
        for each metre. Each wall is judged alone, so a near one never hides another.
        """
        radius = radius_m / self.grid.resolution
        return self._runs_off(points, radius_m, least_gain) or any(
            self._squares.closes_in(*piece, radius, least_gain)
            for start, end in pairwise(points)
            for _, _, piece in self._pieces(start, end)
        )

    def is_path_valid(self, points: Sequence[Sequence[float]], radius_m: float) -> bool:
        """May a path go this way? It may begin too near a wall, but must get clear and stay so."""
        clear_m = radius_m + TOUCH_M
        ends_clear = self.clearance_m(points[-1], points[-1], clear_m) >= clear_m
        return ends_clear and not self.in_collision(points, clear_m, LEAVING)

    def _runs_off(
        self, points: Sequence[Sequence[float]], radius_m: float, least_gain: float
    ) -> bool:
        """`in_collision`, for the four sides of the map."""
        return any(
            min(before_m, after_m) <= radius_m
            and after_m - before_m < least_gain * math.dist(start[:2], end[:2])
            for start, end in pairwise(points)
            for before_m, after_m in zip(
                self.edge_gaps_m(start), self.edge_gaps_m(end), strict=True
            )
        )

    def _pieces(
        self, start: Sequence[float], end: Sequence[float]
    ) -> Iterator[tuple[float, float, tuple[float, float, float, float]]]:
        """The share of the segment before each piece, the piece's share, and (x, y, dx, dy)."""
        x, y = self.grid.to_cells(start[0], start[1])
        end_x, end_y = self.grid.to_cells(end[0], end[1])
        longest = min(math.hypot(end_x - x, end_y - y), 2 * (self.grid.width + self.grid.height))
        count = int(longest / PIECE_CELLS) + 1
        dx, dy = (end_x - x) / count, (end_y - y) / count
        for index in range(count):
            yield index / count, 1 / count, (x + index * dx, y + index * dy, dx, dy)
