"""How near a polygon is to the walls, by plain geometry. The search has its own, quicker test."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ...deferred import deferred
from ...geometry.footprint import Footprint
from ...geometry.poses import Floats, Point
from ..grid_map import GridMap, Mask

shapely = deferred("shapely")


class NearbyWalls:
    """The wall cells within `reach_m` of some points, as one shape, in cells.

    With `has_edge`, what lies off the map is a wall too.
    """

    def __init__(
        self, grid: GridMap, mask: Mask, points: ArrayLike, reach_m: float, has_edge: bool = True
    ) -> None:
        self._grid, self._reach_m = grid, reach_m
        cells = grid.points_to_cells(np.reshape(points, (-1, 2)))
        reach, size = reach_m / grid.resolution + 1, (grid.width, grid.height)
        (left, bottom), (right, top) = (
            np.clip(each, 0, size).astype(int)
            for each in (cells.min(axis=0) - reach, cells.max(axis=0) + reach + 1)
        )
        changes = np.diff(mask[bottom:top, left:right], axis=1, prepend=False, append=False)
        rows, columns = np.nonzero(changes)
        rows, columns = rows[::2] + bottom, columns + left
        shapes = list(shapely.box(columns[::2], rows, columns[1::2], rows + 1))
        if has_edge:
            far = np.abs(cells).max() + max(size) + reach
            shapes.append(shapely.box(-far, -far, far, far).difference(shapely.box(0, 0, *size)))
        self._shape = shapely.GeometryCollection(shapes)

    def gaps_m(self, body: Footprint, poses: ArrayLike) -> Floats:
        """At each pose: 0 where the body touches a wall, and never more than `reach_m`."""
        gaps = shapely.distance(self._polygons(body, poses), self._shape)
        return np.fmin(gaps * self._grid.resolution, self._reach_m)

    def nearest(self, body: Footprint, pose: ArrayLike) -> Point:
        """The place on a wall that is nearest to the body, or one that it covers."""
        polygon = self._polygons(body, pose)[0]
        covered = shapely.intersection(polygon, shapely.get_parts(self._shape))
        if shapely.area(covered).any():
            place = covered[shapely.area(covered).argmax()].representative_point().coords[0]
        else:
            place = shapely.shortest_line(polygon, self._shape).coords[1]
        x, y = self._grid.to_metres(place).tolist()
        return x, y

    def _polygons(self, body: Footprint, poses: ArrayLike) -> np.ndarray:
        corners = body.at(np.reshape(poses, (-1, 3)))
        cells = self._grid.points_to_cells(corners.reshape(-1, 2))
        return shapely.polygons(cells.reshape(corners.shape))


def body_gaps_m(
    grid: GridMap,
    mask: Mask,
    body: Footprint,
    poses: ArrayLike,
    reach_m: float,
    has_edge: bool = True,
) -> Floats:
    """`NearbyWalls.gaps_m` for the poses of a long path, a few at a time."""
    rows = np.reshape(poses, (-1, 3))
    parts = np.array_split(rows, math.ceil(len(rows) / 16))
    gaps_m = [
        NearbyWalls(grid, mask, body.at(part), reach_m, has_edge).gaps_m(body, part)
        for part in parts
    ]
    return np.concatenate(gaps_m)
