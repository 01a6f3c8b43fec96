"""Laser scans: make one from a map, and remember the obstacles that scans show."""

import math
from dataclasses import dataclass, field

import numpy as np

from ..grid.cost_rule import CostRule, wall_threshold
from ..grid.grid_map import Floats, GridMap, Mask
from ..grid.obstacles import with_obstacles
from ..grid.walls import Walls
from .diff_drive import BasePose

MARK_WITHIN_M = 3.0
"""Further off, a small error in the robot's heading puts a hit in the wrong place."""


@dataclass(frozen=True, eq=False)
class Scan:
    """Beams on the map. A range is inf where nothing was seen, and NaN where unusable."""

    origin: tuple[float, float]
    first_rad: float
    step_rad: float
    ranges_m: Floats
    max_range_m: float
    axes: Floats = field(default_factory=lambda: np.eye(2))
    """The x and y axes that the angles refer to, as seen from above in the map's frame.

    They are mirrored for a laser that is upside down, and shortened for one that is tilted.
    """

    def points(self, within_m: float = math.inf, deeper_m: float = 0.0) -> Floats:
        beams = np.flatnonzero(self.ranges_m < within_m)
        angles = self.first_rad + beams * self.step_rad
        directions = np.column_stack((np.cos(angles), np.sin(angles))) @ self.axes
        points: Floats = self.origin + directions * (self.ranges_m[beams, None] + deeper_m)
        return points

    def sees_past(self, points: Floats, margin_m: float) -> Mask:
        """Do the beams on both sides of each point go well beyond it?"""
        ahead, left = ((points - self.origin) @ np.linalg.inv(self.axes)).T
        turned = (np.arctan2(left, ahead) - self.first_rad) * math.copysign(1, self.step_rad)
        beam = (turned % math.tau / abs(self.step_rad)).astype(int)
        count = len(self.ranges_m)
        all_round = (count + 0.5) * abs(self.step_rad) >= math.tau
        ranges = np.concatenate(
            (self.ranges_m, self.ranges_m[:2] if all_round else [], [np.nan] * 2)
        )
        beam = np.minimum(beam, len(ranges) - 2)
        seen_m = np.minimum(np.minimum(ranges[beam], ranges[beam + 1]), self.max_range_m)
        beyond: Mask = seen_m > np.hypot(ahead, left) + margin_m
        return beyond


def simulated_scan(
    walls: Walls, pose: BasePose, beams: int = 360, max_range_m: float = 3.5
) -> Scan:
    x, y, yaw = pose
    step_rad = math.tau / beams
    ends = (
        (x + max_range_m * math.cos(angle), y + max_range_m * math.sin(angle))
        for angle in (yaw + step_rad * np.arange(beams)).tolist()
    )
    hits = (walls.first_contact_m((x, y), end) for end in ends)
    ranges_m = np.array([math.inf if hit is None else hit for hit in hits])
    return Scan((x, y), yaw, step_rad, ranges_m, max_range_m)


class SeenObstacles:
    """Hits that the map does not explain. They are kept in metres, so the map may change size."""

    def __init__(self) -> None:
        self._points: Floats = np.empty((0, 2))

    def observe(self, scan: Scan, grid: GridMap, rule: CostRule) -> bool:
        """Mark and clear. True if the set of marked cells changed."""
        before = np.unique(_cell_ids(grid, self._points))
        kept = self._points[~scan.sees_past(self._points, 1.5 * grid.resolution)]
        # A hit lies on a surface. Going a little deeper picks the cell behind it.
        points = np.vstack((scan.points(MARK_WITHIN_M, deeper_m=1e-4), kept))
        ids, first = np.unique(_cell_ids(grid, points), return_index=True)
        is_news = (ids >= 0) & ~_is_beside_wall(grid, ids, wall_threshold(grid, rule))
        self._points = points[first[is_news]]
        return not np.array_equal(before, ids[is_news])

    def added_to(self, grid: GridMap, rule: CostRule) -> GridMap:
        ids = _cell_ids(grid, self._points)
        return with_obstacles(grid, ids[ids >= 0], rule) if (ids >= 0).any() else grid


def _cell_ids(grid: GridMap, points: Floats) -> np.ndarray:
    """-1 for a point off the map."""
    x, y = np.floor(grid.points_to_cells(points)).T
    inside = (x >= 0) & (x < grid.width) & (y >= 0) & (y < grid.height)
    return np.where(inside, y * grid.width + x, -1).astype(np.int64)


def _is_beside_wall(grid: GridMap, ids: np.ndarray, occupied_threshold: int) -> Mask:
    """Only these cells are looked at, since the whole map may be new at every scan."""
    rows, columns = np.divmod(ids[:, None, None], grid.width)
    around = np.arange(-1, 2)
    rows = (rows + around[:, None]).clip(0, grid.height - 1)
    is_wall = grid.data[rows, (columns + around).clip(0, grid.width - 1)] >= occupied_threshold
    return np.asarray(is_wall.any(axis=(1, 2)))
