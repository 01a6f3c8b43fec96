"""Choose a start and a goal for a map that suggests none."""

import math
from collections.abc import Sequence
from itertools import islice

import numpy as np
from scipy import ndimage

from ..errors import InputError, finite_pose
from ..geometry.poses import Point, Pose
from ..grid.grid_map import Mask
from ..spaces.grid.cost_tree import cost_tree
from .planner import Planner


def choose_ends(
    planner: Planner, start: Sequence[float] | None = None, goal: Sequence[float] | None = None
) -> tuple[Pose, Pose]:
    """The given ends, else the map's own, else connected places that are far apart."""
    start = planner.grid.start if start is None else finite_pose(start, "start")
    goal = planner.grid.goal if goal is None else finite_pose(goal, "goal")
    if start is None:
        start = _far_from(planner, _far_from(planner, None) if goal is None else goal)
    return tuple(start), tuple(_far_from(planner, start) if goal is None else goal)


def random_ends(planner: Planner, count: int, seed: int) -> list[tuple[Point, Point]]:
    """Seeded pairs of known, open cell centres in the largest region."""
    grid = planner.grid
    ids = np.flatnonzero(_largest_region(planner) & ~planner.costmap.unknown)
    if len(ids) < 2:
        raise InputError(f"the map has no room for the model {planner.settings.model}")
    picker = np.random.default_rng(seed)
    pairs = (picker.choice(ids, 2, replace=False) for _ in range(count))
    cell_of = grid.cell_of
    return [(grid.centre(cell_of(first)), grid.centre(cell_of(last))) for first, last in pairs]


def random_poses(planner: Planner, count: int, seed: int) -> list[tuple[Pose, Pose]]:
    """For a vehicle: seeded pairs of poses with room to turn round. Any heading is as likely."""
    assert planner.vehicle is not None
    clearance, headings = planner.vehicle.clearance, np.random.default_rng(seed)
    body, spare = (
        clearance.new_body(),
        0.9 * clearance.body.outer_radius_m / planner.grid.resolution,
    )
    places = (place for pair in random_ends(planner, 50 * count + 1000, seed) for place in pair)
    poses = ((x, y, headings.uniform(-math.pi, math.pi)) for x, y in places)
    roomy = (pose for pose in poses if body.is_far_from_walls(*clearance.in_cells(pose), spare))
    if len(chosen := list(islice(roomy, 2 * count))) < 2 * count:
        raise InputError(f"the map has too little room for a body of {clearance.body.size}")
    return list(zip(chosen[::2], chosen[1::2], strict=True))


def _no_room(planner: Planner) -> InputError:
    cause = f"nowhere has room for a robot of radius {planner.settings.radius_m:g} m"
    if planner.costmap.walls.mask.all():
        cause = "every cell is a wall or unknown"
    causes = "; ".join([cause, *planner.grid.notes])
    return InputError(f"the map has no free cell under {planner.settings.model}: {causes}")


def _largest_region(planner: Planner) -> Mask:
    return planner.space.regions.cells(planner.space.regions.largest())


def _far_from(planner: Planner, place: Sequence[float] | None) -> Point:
    costmap, grid = planner.costmap, planner.grid
    cell = None if place is None else grid.cell_at(place)
    if cell is None or not costmap.is_open(*cell):
        region = _largest_region(planner)
        if not region.any():
            raise _no_room(planner)
        cell = grid.cell_of(region.argmax())
    cost_m = cost_tree(planner.space, cell).cost_m.reshape(grid.data.shape)
    reached = np.isfinite(cost_m)
    # The very furthest cell is a crack in a wall. Prefer known cells with room around them.
    known = reached & ~costmap.unknown
    roomy = known & (costmap.costs == 0)
    for _ in range(min(round(0.4 / grid.resolution), 20)):
        inner = ndimage.binary_erosion(roomy)
        if np.count_nonzero(inner) < np.count_nonzero(known) / 10:
            break
        roomy = inner
    candidates = next(mask for mask in (roomy, known, reached) if mask.any())
    return grid.centre(grid.cell_of(np.where(candidates, cost_m, -1).argmax()))
