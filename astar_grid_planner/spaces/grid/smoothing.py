"""Straighten a grid path without entering a blocked cell or raising its cost."""

import numpy as np

from ...geometry.polyline import corners_only, densified
from ...geometry.poses import Floats
from ...grid.costmap import Costmap
from .kernels.line_kernel import LinePricer
from .kernels.smoothing_kernel import points_to_keep
from .units import cell_weights

PASSES = 4
"""Each pass runs the other way and can cut the corners that the last one left."""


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
        points = self._grid.points_to_cells(path)
        for index in range(PASSES):
            way = -1 if index % 2 else 1
            points = densified(np.ascontiguousarray(points[::way]), 1.5)
            keep = np.asarray(points_to_keep(self._pricer, points))
            points = points.compress(keep, axis=0)[::way]
        smooth = self._grid.to_metres(corners_only(points))
        smooth[0], smooth[-1] = path[0], path[-1]
        return smooth
