"""One collision interface for a round body and for a polygon."""

import math
from abc import ABC, abstractmethod

import numpy as np
import shapely

from ...geometry.footprint import Footprint
from ...geometry.polyline import wrap_angles
from ...geometry.poses import Floats
from .outline_kernel import Outline
from .walls import Walls

SAME_WALL_M = 0.15
"""A body that is too near a wall may slide along it. Cells this near each other are one wall."""
SHIFTS_M = np.array(
    [
        (length_m * math.cos(turn), length_m * math.sin(turn), 0)
        for length_m in np.arange(0.004, 0.15, 0.004)
        for turn in np.arange(16) * math.tau / 16
    ]
)
"""The shortest first."""


class Body(ABC):
    """A robot's shape. Poses are N x 3 and points M x 2, in metres. A gap is negative inside."""

    reach_m: float
    """From the base to the body's furthest part."""
    inner_m: float
    """The radius of a disc that fits into the body."""
    swings: bool
    """Can it hit something when it turns in place?"""

    @abstractmethod
    def gaps_m(self, poses: Floats, points: Floats) -> Floats:
        """N x M: from the body at each pose to each point."""

    @abstractmethod
    def meets_wall(self, walls: Walls, poses: Floats, kept_m: float) -> bool:
        """Do these poses take it nearer than `kept_m` to a wall? It may leave one that is."""

    @abstractmethod
    def outline(self, grown_m: float, spacing_m: float) -> Floats:
        """Points all round it, `grown_m` outside, in its own frame."""

    def beyond_m(self, points: Floats) -> Floats:
        """The gap to each point of its own frame."""
        return self.gaps_m(np.zeros((1, 3)), points)[0]


class DiscBody(Body):
    swings = False

    def __init__(self, radius_m: float) -> None:
        self.reach_m = self.inner_m = radius_m

    def gaps_m(self, poses: Floats, points: Floats) -> Floats:
        to_centre_m: Floats = np.hypot(points[:, 0] - poses[:, :1], points[:, 1] - poses[:, 1:2])
        return to_centre_m - self.reach_m

    def meets_wall(self, walls: Walls, poses: Floats, kept_m: float) -> bool:
        return walls.in_collision(poses.tolist(), self.reach_m + kept_m)

    def outline(self, grown_m: float, spacing_m: float) -> Floats:
        radius_m = self.reach_m + grown_m
        angles = np.linspace(0, math.tau, math.ceil(math.tau * radius_m / spacing_m) + 1)[1:]
        return radius_m * np.column_stack((np.cos(angles), np.sin(angles)))


class PolygonBody(Body):
    swings = True

    def __init__(self, footprint: Footprint) -> None:
        self.footprint, self._outline = footprint, Outline(np.array(footprint.corners))
        self.reach_m, self.inner_m = footprint.reach_m, footprint.inner_radius_m

    def gaps_m(self, poses: Floats, points: Floats) -> Floats:
        gaps_m: Floats = self._outline.gaps(poses, points, 0.0)
        return np.where(np.isnan(points[:, 0]), math.nan, gaps_m)

    def meets_wall(self, walls: Walls, poses: Floats, kept_m: float) -> bool:
        poses = close_together(poses, self.reach_m)
        centres, gaps_m = self.wall_gaps_m(walls, poses, max(kept_m, 0.0))
        if (gaps_m[0] <= 0).any():
            # How deep it is in a wall is not clear, so it is judged from the nearest place outside.
            is_out = (self.wall_gaps_m(walls, poses[0] + SHIFTS_M, 0.0)[1] > 0).all(axis=1)
            if not is_out.any():
                return True
            shifted = poses + SHIFTS_M[is_out.argmax()]
            centres, gaps_m = self.wall_gaps_m(walls, shifted, max(kept_m, 0.0))
        allowed_m = np.full(len(centres), kept_m)
        for near in np.flatnonzero(gaps_m[0] < kept_m):
            is_same = np.hypot(*(centres - centres[near]).T) < SAME_WALL_M
            allowed_m[is_same] = np.minimum(allowed_m[is_same], gaps_m[0, near])
        return bool((gaps_m < allowed_m - 1e-9).any())

    def wall_gaps_m(self, walls: Walls, poses: Floats, within_m: float) -> tuple[Floats, Floats]:
        """The centres of the wall cells that may be this near, and N x M gaps to those cells."""
        grid = walls.grid
        centres = walls.surface_near(self.footprint.at(poses).reshape(-1, 2), within_m)
        # The kernel's squares are upright, so it works in the map's own axes.
        on_grid = np.column_stack(
            (grid.points_to_cells(poses) * grid.resolution, poses[:, 2] - grid.origin[2])
        )
        squares = grid.points_to_cells(centres) * grid.resolution
        return centres, self._outline.gaps(on_grid, squares, grid.resolution / 2)

    def outline(self, grown_m: float, spacing_m: float) -> Floats:
        ring = self.footprint.polygon.buffer(grown_m, quad_segs=2).exterior
        return shapely.get_coordinates(shapely.segmentize(ring, spacing_m))[1:]


def body_of(shape: float | Footprint) -> Body:
    """From a polygon, or from the radius of a disc."""
    return PolygonBody(shape) if isinstance(shape, Footprint) else DiscBody(shape)


def close_together(poses: Floats, reach_m: float, step_m: float = 0.01) -> Floats:
    """The same motion in even steps, over which nothing within `reach_m` of the base moves more."""
    steps = poses[1:] - poses[:-1]
    steps[:, 2] = wrap_angles(steps[:, 2])
    moved_m, yaws = np.zeros(len(poses)), np.full(len(poses), poses[0, 2])
    moved_m[1:] = (np.hypot(steps[:, 0], steps[:, 1]) + reach_m * np.abs(steps[:, 2])).cumsum()
    yaws[1:] += steps[:, 2].cumsum()
    count = math.ceil(moved_m[-1] / step_m)
    at_m = np.arange(count + 1) * (moved_m[-1] / max(count, 1))
    return np.array([np.interp(at_m, moved_m, each) for each in (*poses.T[:2], yaws)]).T
