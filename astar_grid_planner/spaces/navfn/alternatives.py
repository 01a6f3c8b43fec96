"""What NavFn's path would cost on the other side of an obstacle."""

from collections.abc import Callable

import numpy as np

from ...geometry.polyline import no_points
from ...geometry.poses import Floats, Pose
from ...grid.cell_values import LETHAL
from ...grid.costmap import Costmap
from ...grid.grid_map import GridMap
from ..family import Alternatives
from ..grid.alternatives import find_alternatives, have_same_sides
from ..grid.settings import GridSettings
from ..grid.space import GridSpace
from ..result import PlanResult
from .space import WaveSpace

TRIED_SHARES = (0.5, 0.25, 0.75)


def other_side(
    space: WaveSpace, result: PlanResult, plan: Callable[[Pose, Pose], PlanResult]
) -> Alternatives:
    """A search over cells with NavFn's costs proposes the side, and NavFn itself prices it."""
    assert result.cost is not None
    grid, cells = space.grid, _as_cells(space, result)
    own = _on_centres(space, result.grid_path)
    proposed = find_alternatives(cells, own, 0.0).runner_up
    none = Alternatives(None, None, no_points(), None)
    if len(proposed) == 0:
        return none
    apart = proposed[~np.isin(grid.ids_at(proposed), grid.ids_at(own))]
    for share in TRIED_SHARES if len(apart) else ():
        # A little inside the cell's corner, where NavFn rounds to this very cell.
        corner = np.floor(grid.points_to_cells(apart)[int(share * len(apart))])
        via = tuple(grid.to_metres(corner + 0.2).tolist())
        out, home = plan(result.start, via), plan(via, result.goal)
        if out.cost is not None and home.cost is not None:
            path = np.vstack((out.grid_path, home.grid_path))
            if have_same_sides(cells, proposed, _on_centres(space, path)):
                extra_m = out.cost + home.cost - result.cost
                return none._replace(runner_up=path, runner_up_extra_m=extra_m)
    return none


def _as_cells(space: WaveSpace, result: PlanResult) -> GridSpace:
    costs = np.where(space.blocked, np.uint8(LETHAL), space.costmap.costs)
    costs[space.nearest_cell(result.start)[::-1]] = 0
    grid = GridMap.of_costs(costs, space.grid.resolution, space.grid.origin)
    rule = GridSettings(neighbours=8, cost_weight=result.settings.cost_weight, allow_unknown=True)
    return GridSpace(Costmap(grid, rule), rule)


def _on_centres(space: WaveSpace, path: Floats) -> Floats:
    """NavFn's path lies half a cell below and to the left of the cells whose costs it used."""
    return space.grid.to_metres(np.floor(space.grid.points_to_cells(path) + 0.5) + 0.5)
