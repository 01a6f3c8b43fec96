"""What the paths that were not chosen would have cost."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...geometry.polyline import densified, no_points, segment_lengths
from ...geometry.poses import Floats, Point
from ...grid.boxes import Box
from ...grid.crop import box_for_paths, cropped_costmap, worth_cropping
from ...grid.grid_map import Cell
from ..family import Alternatives
from .cost_tree import CostTree
from .homotopy import Rays, Signatures
from .space import GridSpace

SAME_COST_M = 1e-6
WIDENING = 1.5
"""A part of the map that holds no runner-up gives way to one this many times as wide."""


class RunnerUp(NamedTuple):
    path: Floats
    extra_m: float


def shown_extra_m(optimum_m: float, runner_up_extra_m: float | None) -> float:
    """A picture shows extra costs up to this, which is far enough to show the runner-up."""
    return max(0.25 * optimum_m, 1.5 * (runner_up_extra_m or 0), 1e-3)


def find_alternatives(
    space: GridSpace, path: Floats, cost_m: float, obstacle: Cell | None = None
) -> Alternatives:
    """The runner-up is a cheapest path out, one step, and a cheapest path home: two trees.

    With `obstacle`, which is a blocked cell, it must pass that one on the other side.

    No path costs less than its length. So the trees need only a part of a large map, which
    grows until it holds each path up to `shown_extra_m`. Cells beyond that get an extra of inf.
    """
    grid, whole = space.grid, Box.whole(space.grid.data.shape)
    passed = grid.centres(grid.ids_at(densified(path, grid.resolution / 2)))
    post = None if obstacle is None else grid.centre(obstacle)
    most_m = WIDENING * max(cost_m, float(segment_lengths(path).sum()), 8 * grid.resolution)
    found, searched_m = None, 0.0
    while True:
        box = worth_cropping(grid, box_for_paths(grid, passed[0], passed[-1], most_m))
        if box == whole or space.rule.step_cost is not None:  # a user's step may cost less
            box, most_m, part = whole, math.inf, space
        else:
            part = GridSpace(cropped_costmap(space.costmap, box), space.rule)
        trees = _Trees(part, passed, cost_m, post)
        optimum_m = trees.optimum_m
        if found is None and optimum_m < most_m:
            found, searched_m = trees.runner_up(searched_m, most_m - optimum_m), most_m - optimum_m
        needed_m = optimum_m + shown_extra_m(optimum_m, found.extra_m) if found else math.inf
        if needed_m <= most_m:
            break
        most_m = needed_m if found else WIDENING * most_m
    extra_m = trees.extra_m
    if box != whole:
        extra_m = np.full(grid.data.shape, np.inf)
        extra_m[box] = np.where(optimum_m + trees.extra_m <= most_m, trees.extra_m, np.inf)
    return Alternatives(optimum_m, extra_m, *(found or (no_points(), None)))


class _Trees:
    """The cheapest paths out from the start of a path, and home to its goal."""

    def __init__(self, space: GridSpace, passed: Floats, cost_m: float, post: Point | None) -> None:
        grid = space.grid
        self._space, self._cells = space, grid.ids_at(passed)
        start, goal = self._cells[[0, -1]]
        self._rays = Rays(space, self._cells, post)
        self._out = space.cost_tree(grid.cell_of(start))
        self._home = space.cost_tree(grid.cell_of(goal), towards=True)
        self.optimum_m = float(self._out.cost_m[goal])
        self._is_cheapest = cost_m <= self.optimum_m + SAME_COST_M
        extra_m = self._out.cost_m + self._home.cost_m
        extra_m -= self.optimum_m
        extra_m[start] = 0  # Smac's start may be blocked, and then no way leads back into it
        self.extra_m = np.maximum(extra_m, 0, out=extra_m).reshape(grid.data.shape)

    def runner_up(self, least_m: float, most_m: float) -> RunnerUp | None:
        """The runner-up, if its extra cost is at most `most_m`. It is known to exceed `least_m`.

        The cells of little extra cost are tried first. They are few, and it is often there.
        """
        highest_m = self.extra_m.max(where=np.isfinite(self.extra_m), initial=0)
        within_m = max(WIDENING * least_m, self.optimum_m / 50, self._space.grid.resolution)
        while True:
            found = self._runner_up_within(within_m := min(within_m, most_m))
            if found and found.extra_m <= within_m:
                return found
            if within_m >= most_m or (within_m >= highest_m and not found):
                return None
            within_m = found.extra_m if found else 2 * within_m

    def _runner_up_within(self, extra_m: float) -> RunnerUp | None:
        space, rays, out, home = self._space, self._rays, self._out, self._home
        # A cell's parents have no more extra cost than it has, so these cells hold both trees.
        near = self.extra_m <= extra_m + SAME_COST_M
        if not rays.may_be_enclosed(near):
            return None
        ids = np.flatnonzero(near)
        index = np.full(near.size, -1, dtype=np.int32)
        index[ids] = np.arange(len(ids), dtype=np.int32)
        outward, homeward = (self._signatures(tree, ids, index) for tree in (out, home))
        # Where cheapest paths tie, the runner-up must differ from the one that the user sees.
        first = outward[index[self._cells[-1]]]
        if self._is_cheapest:
            first = np.bitwise_xor.reduce(rays.crossed(self._cells[:-1], self._cells[1:]))
        best_m, best_step = math.inf, None
        for move in space.rule.moves:
            here, there, step_m = space.steps_from(near, move)
            ours, theirs = index[here], index[there]
            signatures = outward[ours] ^ homeward[theirs]
            if move[0]:
                signatures ^= rays.east_of[here if move[0] > 0 else there]
            differs = (signatures != first) & (theirs >= 0)
            here, there, step_m = here[differs], there[differs], step_m[differs]
            total_m = out.cost_m[here] + step_m + home.cost_m[there]
            if total_m.min(initial=math.inf) < best_m:
                best = total_m.argmin()
                best_m, best_step = float(total_m[best]), (int(here[best]), int(there[best]))
        if best_step is None:
            return None
        route = _to_root(out, best_step[0])[::-1] + _to_root(home, best_step[1])
        return RunnerUp(space.grid.centres(np.array(route)), max(best_m - self.optimum_m, 0.0))

    def _signatures(
        self, tree: CostTree, ids: NDArray[np.intp], index: NDArray[np.int32]
    ) -> Signatures:
        """Of the way between each of these cells and the tree's root."""
        parents = tree.parents[ids]
        parents = np.where(index[parents] < 0, ids, parents)  # rounding may leave one out
        signatures, ancestors = self._rays.crossed(ids, parents), index[parents]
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
