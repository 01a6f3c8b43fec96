"""What the paths that were not chosen would have cost."""

import numpy as np
from numpy.typing import NDArray

from ...deferred import deferred
from ...geometry.polyline import densified
from ...geometry.poses import Floats
from ...grid.grid_map import Cell
from ..family import Alternatives
from .cost_tree import CostTree
from .space import GridSpace

ndimage = deferred("scipy.ndimage")

Signatures = NDArray[np.uint64]
SAME_COST_M = 1e-6


def find_alternatives(
    space: GridSpace, path: Floats, cost_m: float, obstacle: Cell | None = None
) -> Alternatives:
    """The runner-up is a cheapest path out, one step, and a cheapest path home: two trees.

    With `obstacle`, which is a blocked cell, it must pass that one on the other side.
    """
    cells = space.grid.ids_at(densified(path, space.grid.resolution / 2))
    start, goal = space.grid.cell_of(cells[0]), space.grid.cell_of(cells[-1])
    out, home = space.cost_tree(start), space.cost_tree(goal, towards=True)
    optimum_m = float(out.cost_m[space.grid.id_of(goal)])
    extra_m = np.maximum(out.cost_m + home.cost_m - optimum_m, 0).reshape(space.grid.data.shape)
    extra_m[start[::-1]] = 0  # Smac's start may be blocked, and then no way leads back into it
    rays = _rays(space, obstacle)
    out_signatures, home_signatures = (_tree_signatures(space, rays, tree) for tree in (out, home))
    # Where cheapest paths tie, the runner-up must differ from the one that the user sees.
    is_cheapest = cost_m <= optimum_m + SAME_COST_M
    first_signature = (
        _signature_of(space, rays, cells) if is_cheapest else out_signatures[cells[-1]]
    )
    best_m, best_step = np.inf, None
    reached = np.isfinite(extra_m)
    for dx, dy in space.rule.moves:
        here, there, step_m = space.steps_from(reached, (dx, dy))
        signatures = out_signatures[here] ^ home_signatures[there]
        if dx:
            signatures ^= rays[here if dx > 0 else there]
        differs = signatures != first_signature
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


def _rays(space: GridSpace, only: Cell | None) -> Signatures:
    """Cast a ray north from each obstacle, and give it a random number.

    Gives, for each cell, the XOR of the rays that a step east from it crosses. The XOR of all
    that a path crosses is its H-signature. Paths of one homotopy class have the same.
    """
    if only is None:
        islands, count = ndimage.label(space.costmap.blocked)
        blocked_ids = np.flatnonzero(islands)
        posts = np.zeros(count, dtype=np.intp)
        posts[islands.ravel()[blocked_ids] - 1] = blocked_ids
    else:
        posts = np.array([space.grid.id_of(only)])
    signatures = np.zeros(space.grid.data.shape, dtype=np.uint64)
    signatures.ravel()[posts] = np.random.default_rng(0).integers(
        1, 2**63, len(posts), dtype=np.uint64
    )
    return np.bitwise_xor.accumulate(signatures, axis=0).ravel()


def _signature_of(space: GridSpace, rays: Signatures, cells: NDArray[np.int64]) -> np.uint64:
    eastward = np.diff(cells % space.grid.width)
    western = np.where(eastward > 0, cells[:-1], cells[1:])[eastward != 0]
    return np.uint64(np.bitwise_xor.reduce(rays[western]))


def _tree_signatures(space: GridSpace, rays: Signatures, tree: CostTree) -> Signatures:
    """The XOR of the rays between each cell and the tree's root."""
    ids, ancestors = np.arange(len(rays), dtype=np.int32), tree.parents
    eastward = ancestors % space.grid.width - ids % space.grid.width
    signatures = rays[np.where(eastward > 0, ids, ancestors)]
    signatures[eastward == 0] = 0
    # Each round doubles how far up the tree a cell has looked.
    while not np.array_equal(further := ancestors[ancestors], ancestors):
        signatures ^= signatures[ancestors]
        ancestors = further
    return signatures


def _to_root(tree: CostTree, cell_id: int) -> list[int]:
    ids = [cell_id]
    while (parent := int(tree.parents[ids[-1]])) != ids[-1]:
        ids.append(parent)
    return ids
