"""Straighten a grid route without entering a blocked cell or raising its cost."""

import numpy as np

from ..grid.grid_map import Floats
from ..grid.polyline import corners_only, densified
from ..search.graph import Graph
from ..search.units import cell_weights
from .smoothing_kernel import LinePricer

PASSES = 4
"""Each pass runs the other way and can cut the corners that the last one left."""


class Smoother:
    def __init__(self, graph: Graph) -> None:
        self._grid = graph.grid
        blocked, costs = graph.layer.blocked.view(np.uint8), graph.layer.costs
        weights = cell_weights(graph.settings.cost_weight)
        self._pricer = LinePricer(blocked.data, costs.data, weights.data)

    def line_cost_m(self, path: Floats) -> float:
        totals = np.asarray(self._pricer.running_costs(self._grid.points_to_cells(path)))
        return float(totals[-1]) * self._grid.resolution

    def smoothed(self, path: Floats) -> Floats:
        if len(path) < 3:
            return path
        points = self._grid.points_to_cells(path)
        for _ in range(PASSES):
            points = densified(points, 1.5)
            points = points[np.asarray(self._pricer.points_to_keep(points))][::-1]
        smooth = self._grid.to_metres(corners_only(points))
        smooth[0], smooth[-1] = path[0], path[-1]
        return smooth
