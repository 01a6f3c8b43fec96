"""Straighten a grid path without entering a blocked cell or raising its cost."""

import numpy as np

from ...geometry.polyline import corners_only, densified, segment_lengths
from ...geometry.poses import Floats
from ...grid.costmap import Costmap
from .kernels.line_kernel import LinePricer
from .kernels.smoothing_kernel import points_to_keep
from .units import cell_weights

PASSES = 4
"""Each pass runs the other way and can cut the corners that the last one left."""
MOST_CUTS = 4
LEAST_SAVING_CELLS = 0.25


class Smoother:
    def __init__(self, costmap: Costmap, cost_weight: float) -> None:
        self._costmap, self._grid = costmap, costmap.grid
        self._pricer = LinePricer(*costmap.buffers, cell_weights(cost_weight).data)

    def line_cost_m(self, path: Floats) -> float:
        totals = np.asarray(self._pricer.running_costs(self._grid.points_to_cells(path)))
        return float(totals[-1]) * self._grid.resolution

    def may_go_straight(self, path: Floats) -> bool:
        """Is the line from start to goal clear, and no more expensive? Exact, but slow."""
        line, costmap = path[[0, -1]], self._costmap
        if (line[0] == line[1]).all():
            return True
        if costmap.radius_m > 0:
            is_clear = costmap.walls.is_path_valid(line.tolist(), costmap.radius_m)
        else:
            is_clear = self._grid.cell_at(line[0]) == self._grid.cell_at(line[1])
        return is_clear and self.line_cost_m(line) <= self.line_cost_m(path)

    def smoothed(self, path: Floats) -> Floats:
        if len(path) < 3:
            return path
        points = self._straightened(self._grid.points_to_cells(path), PASSES)
        for _ in range(MOST_CUTS):
            if (cut := self._with_open_corners_cut(points)) is points:
                break
            points = self._straightened(cut, 2)
        smooth = self._grid.to_metres(points)
        smooth[0], smooth[-1] = path[0], path[-1]
        return smooth

    def _straightened(self, points: Floats, passes: int) -> Floats:
        for index in range(passes):
            way = -1 if index % 2 else 1
            points = densified(np.ascontiguousarray(points[::way]), 1.5)
            keep = np.asarray(points_to_keep(self._pricer, points))
            points = points.compress(keep, axis=0)[::way]
        return corners_only(points)

    def _with_open_corners_cut(self, points: Floats) -> Floats:
        """Passes leave a corner in the open if each of its sides begins along an obstacle.

        A line that begins part of the way along a side can still cut it.
        """
        if len(points) < 3:
            return points
        sides, lengths = np.diff(points, axis=0), segment_lengths(points)[:, None]
        reach = np.minimum(lengths[:-1], lengths[1:]) / 2
        before = points[1:-1] - sides[:-1] * reach / lengths[:-1]
        after = points[1:-1] + sides[1:] * reach / lengths[1:]
        savings = 2 * reach[:, 0] - np.hypot(*(after - before).T)
        for index in np.flatnonzero(savings > LEAST_SAVING_CELLS)[::-1]:
            bend = np.array([before[index], points[index + 1], after[index]])
            if not np.asarray(points_to_keep(self._pricer, bend))[1]:
                points = np.vstack((points[: index + 1], bend[::2], points[index + 2 :]))
        return points
