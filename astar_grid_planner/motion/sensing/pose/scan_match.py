"""Lay a scan over the map's walls: iterative closest points, from point to line."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ....geometry.polyline import wrap_angle
from ....geometry.poses import Floats
from ....grid.cell_values import UNKNOWN
from ....grid.collision.walls import Walls
from ....grid.cost_rule import CostRule, read_cells, wall_threshold
from ....grid.grid_map import GridMap, Mask
from ...diff_drive import BasePose, axes_of, moved_by
from ..beams import Beams
from ..scan_kernel import WallFaces

MOST_HITS = 120
FURTHEST_M = 8.0
SPACING_M = 0.04
"""Nearer hits count as one, or a box by the robot would outvote all the walls."""
ROUNDS_M = (0.12, 0.06, 0.03)
"""In each round, a hit that is this far from a wall has half its weight."""
CAPTURE_M = 0.25
HIT_SD_M = 0.03
GUESS_SD = np.array((0.1, 0.1, 0.1))
LEAST_HITS = 12
LEAST_FIT = 0.3
GOOD_FIT = 0.7
BETTER_FIT = 0.2


class Match(NamedTuple):
    pose: BasePose
    information: Floats
    """The inverse of its covariance. It is 0 along a corridor, where the scan tells nothing."""
    fit: float
    """From 0 to 1, which is when every hit lies exactly on a wall."""


class SolidWalls:
    """The cells that should stop a laser beam."""

    def __init__(self, grid: GridMap, mask: Mask) -> None:
        self.grid, self.walls, self._faces = grid, Walls(grid, mask), WallFaces(mask)

    def are_near(self, points: Floats, within_m: Floats) -> Mask:
        grid = self.grid
        return self._faces.are_near(grid.points_to_cells(points), within_m / grid.resolution)

    def match(self, beams: Beams, guess: BasePose) -> Match | None:
        """None if too few of the hits lie on walls."""
        grid, hits = self.grid, chosen_hits(beams)
        if len(hits) < LEAST_HITS:
            return None
        face_axes = axes_of(grid.origin)
        pose, pull = np.array(guess), np.diag(GUESS_SD**-2.0)
        for scale_m in ROUNDS_M:
            x, y, yaw = pose.tolist()
            arms = hits @ axes_of((x, y, yaw))
            laser = grid.to_cells(*moved_by((x, y, yaw), beams.scan.laser_pose)[:2])
            reach_cells = min(3 * scale_m, CAPTURE_M) / grid.resolution
            axis, way, squared = self._faces.nearest(
                grid.points_to_cells(arms + pose[:2]), *laser, reach_cells
            ).T
            normals = face_axes[axis.astype(int)]
            slopes = np.column_stack(
                (normals, arms[:, 0] * normals[:, 1] - arms[:, 1] * normals[:, 0])
            )
            weights = 1 / (1 + squared * (grid.resolution / scale_m) ** 2)
            weighted = slopes.T * (weights / HIT_SD_M**2)
            information = weighted @ slopes
            gain = weighted @ (way * grid.resolution) + pull @ (guess - pose)
            pose += np.linalg.solve(information + pull, gain)
        if np.count_nonzero(weights) < LEAST_HITS or weights.mean() < LEAST_FIT:
            return None
        x, y, yaw = pose.tolist()
        return Match((x, y, wrap_angle(yaw)), information, float(weights.mean()))


class MapForLaser:
    """A map's walls with and without unknown space, which is wall on some maps and not others."""

    def __init__(self, grid: GridMap, rule: CostRule) -> None:
        self._grid, self._rule = grid, rule

    @cached_property
    def walls(self) -> SolidWalls:
        grid = self._grid
        mask = grid.data >= wall_threshold(grid, self._rule)
        return SolidWalls(grid, mask if grid.keepout is None else mask & ~grid.keepout)

    @cached_property
    def with_unknown(self) -> SolidWalls:
        unknown = read_cells(self._grid, self._rule) == UNKNOWN
        return (
            SolidWalls(self._grid, self.walls.walls.mask | unknown) if unknown.any() else self.walls
        )

    def match(self, beams: Beams, guess: BasePose) -> tuple[Match, bool] | None:
        """The better match, and whether it takes unknown space to be solid."""
        plain = self.walls.match(beams, guess)
        fit = 0.0 if plain is None else plain.fit
        if fit < GOOD_FIT and self.with_unknown is not self.walls:
            other = self.with_unknown.match(beams, guess)
            if other is not None and other.fit > max(fit, LEAST_FIT) + BETTER_FIT:
                return other, True
        return None if plain is None else (plain, False)


def chosen_hits(beams: Beams) -> Floats:
    """Spread evenly along the surfaces."""
    usable = beams.is_measured[beams.is_hit] & (beams.ranges_m < FURTHEST_M)
    along_m = np.cumsum(
        np.minimum(beams.ranges_m[usable] * abs(beams.scan.angle_increment), SPACING_M)
    )
    spacing_m = max(SPACING_M, along_m.max(initial=0) / MOST_HITS)
    return beams.hits[usable][np.diff(along_m // spacing_m, prepend=-1) > 0]
