"""What the paths that were not chosen would have cost."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from ...geometry.polyline import densified
from ...geometry.poses import Floats
from ...grid.grid_map import Cell
from .cost_tree import CostTree, cost_tree
from .space import GridSpace

Tags = NDArray[np.uint64]
SAME_COST_M = 1e-6


@dataclass(frozen=True, eq=False)
class Alternatives:
    optimum_m: float
    extra_m: Floats
    """How much more than the optimum the best path through each cell costs, `[y, x]`."""
    runner_up: Floats
    """The cheapest path that passes some obstacle on its other side. Empty if there is none."""
    runner_up_extra_m: float | None


def find_alternatives(
    space: GridSpace, path: Floats, cost_m: float, obstacle: Cell | None = None
) -> Alternatives:
    """The runner-up is a cheapest path out, one step, and a cheapest path home: two trees.

    With `obstacle`, which is a blocked cell, it must pass that one on the other side.
    """
    cells = space.grid.ids_at(densified(path, space.grid.resolution / 2))
    start, goal = space.grid.cell_of(cells[0]), space.grid.cell_of(cells[-1])
    out, home = cost_tree(space, start), cost_tree(space, goal, towards=True)
    optimum_m = float(out.cost_m[space.grid.id_of(goal)])
    extra_m = np.maximum(out.cost_m + home.cost_m - optimum_m, 0).reshape(space.grid.data.shape)
    extra_m[start[::-1]] = 0  # Smac's start may be blocked, and then no way leads back into it
    fences = _fence_tags(space, obstacle)
    out_tags, home_tags = (_route_tags(space, fences, tree) for tree in (out, home))
    # Where cheapest paths tie, the runner-up must differ from the one that the user sees.
    is_cheapest = cost_m <= optimum_m + SAME_COST_M
    first_tag = _tag_of(space, fences, cells) if is_cheapest else out_tags[cells[-1]]
    best_m, best_step = np.inf, None
    reached = np.isfinite(extra_m)
    for dx, dy in space.rule.moves:
        here, there, step_m = space.steps_from(reached, (dx, dy))
        tags = out_tags[here] ^ home_tags[there]
        if dx:
            tags ^= fences[here if dx > 0 else there]
        differs = tags != first_tag
        here, there, step_m = here[differs], there[differs], step_m[differs]
        total_m = out.cost_m[here] + step_m + home.cost_m[there]
        if total_m.min(initial=np.inf) < best_m:
            index = total_m.argmin()
            best_m, best_step = float(total_m[index]), (int(here[index]), int(there[index]))
    if best_step is None:
        return Alternatives(optimum_m, extra_m, np.empty((0, 2)), None)
    ids = _to_root(out, best_step[0])[::-1] + _to_root(home, best_step[1])
    route = space.grid.centres(np.array(ids))
    return Alternatives(optimum_m, extra_m, route, max(best_m - optimum_m, 0.0))


def _fence_tags(space: GridSpace, only: Cell | None) -> Tags:
    """Run a fence north from each obstacle, tagged with a random number.

    Gives, for each cell, the XOR of the fences that a step east from it crosses. Two paths
    pass every obstacle on the same side if the XOR of all that they cross is the same.
    """
    if only is None:
        islands, count = ndimage.label(space.costmap.blocked)
        blocked_ids = np.flatnonzero(islands)
        posts = np.zeros(count, dtype=np.intp)
        posts[islands.ravel()[blocked_ids] - 1] = blocked_ids
    else:
        posts = np.array([space.grid.id_of(only)])
    tags = np.zeros(space.grid.data.shape, dtype=np.uint64)
    tags.ravel()[posts] = np.random.default_rng(0).integers(1, 2**63, len(posts), dtype=np.uint64)
    return np.bitwise_xor.accumulate(tags, axis=0).ravel()


def _tag_of(space: GridSpace, fences: Tags, cells: NDArray[np.int64]) -> np.uint64:
    eastward = np.diff(cells % space.grid.width)
    western = np.where(eastward > 0, cells[:-1], cells[1:])[eastward != 0]
    return np.uint64(np.bitwise_xor.reduce(fences[western]))


def _route_tags(space: GridSpace, fences: Tags, tree: CostTree) -> Tags:
    """The XOR of the fences between each cell and the tree's root."""
    ids, ancestors = np.arange(len(fences), dtype=np.int32), tree.parents
    eastward = ancestors % space.grid.width - ids % space.grid.width
    tags = fences[np.where(eastward > 0, ids, ancestors)]
    tags[eastward == 0] = 0
    # Each round doubles how far up the tree a cell has looked.
    while not np.array_equal(further := ancestors[ancestors], ancestors):
        tags ^= tags[ancestors]
        ancestors = further
    return tags


def _to_root(tree: CostTree, cell_id: int) -> list[int]:
    ids = [cell_id]
    while (parent := int(tree.parents[ids[-1]])) != ids[-1]:
        ids.append(parent)
    return ids
