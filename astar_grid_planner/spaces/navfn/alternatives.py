"""What NavFn's path would cost on the other side of an obstacle."""

import math
from collections.abc import Callable

import numpy as np

from ...geometry.nearest import farthest_point
from ...geometry.polyline import no_points
from ...geometry.poses import Floats, Pose
from ...grid.cell_values import LETHAL
from ...grid.costmap import Costmap
from ...grid.enclosure import between
from ...grid.grid_map import GridMap
from ..family import Alternatives
from ..grid.alternatives import find_alternatives
from ..grid.settings import GridSettings
from ..grid.space import GridSpace
from ..result import PlanResult
from .space import WaveSpace

Plan = Callable[[Pose, Pose], PlanResult]
TRIED_SHARES = (0.5, 0.25, 0.75)
ROUNDS = 2


def other_side(space: WaveSpace, result: PlanResult, plan: Plan) -> Alternatives:
    """A search over cells with NavFn's costs proposes the side, and NavFn itself prices it.

    NavFn plans through a place on that side. Its path has a corner there, so the next round
    tries places on that path, which pulls it straight.
    """
    assert result.cost is not None
    own, blocked = _on_centres(space, result.grid_path), space.blocked
    guide = find_alternatives(_as_cells(space, result), own, 0.0).runner_up
    best_m, best = math.inf, no_points()
    for _ in range(ROUNDS):
        for via in _places_on(space, guide, own):
            out, home = plan(result.start, via), plan(via, result.goal)
            if out.cost is None or home.cost is None or out.cost + home.cost >= best_m:
                continue
            path = np.vstack((out.grid_path, home.grid_path))
            if (between(space.grid, _on_centres(space, path), own) & blocked).any():
                best_m, best = out.cost + home.cost, path
        guide = _on_centres(space, best)
    return Alternatives(None, None, best, best_m - result.cost if len(best) else None)


def _places_on(space: WaveSpace, path: Floats, own: Floats) -> list[Pose]:
    """One just behind the obstacle that it passes on the other side, and some more along it."""
    grid = space.grid
    if len(path) == 0 or not (passed := between(grid, path, own) & space.blocked).any():
        return []
    obstacle, ids = grid.centres(np.flatnonzero(passed)), grid.ids_at(path)
    far_side = obstacle[farthest_point(obstacle, own)]
    apart = ids[~np.isin(ids, grid.ids_at(own))]
    chosen = [ids[np.hypot(*(path - far_side).T).argmin()]]
    chosen += [apart[int(share * len(apart))] for share in TRIED_SHARES if len(apart)]
    return [space.place_in(grid.cell_of(each)) for each in chosen]


def _as_cells(space: WaveSpace, result: PlanResult) -> GridSpace:
    costs = np.where(space.blocked, np.uint8(LETHAL), space.costmap.costs)
    costs[space.nearest_cell(result.start)[::-1]] = 0
    grid = GridMap.of_costs(costs, space.grid.resolution, space.grid.origin)
    rule = GridSettings(neighbours=8, cost_weight=result.settings.cost_weight, allow_unknown=True)
    return GridSpace(Costmap(grid, rule), rule)


def _on_centres(space: WaveSpace, path: Floats) -> Floats:
    """NavFn's path lies half a cell below and to the left of the cells whose costs it used."""
    return space.grid.to_metres(np.floor(space.grid.points_to_cells(path) + 0.5) + 0.5)
