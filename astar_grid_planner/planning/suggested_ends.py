"""Choose a start and a goal for a map that suggests none."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

import numpy as np

from ..errors import InputError, finite_pose
from ..geometry.footprint import Footprint
from ..geometry.poses import Point, Pose
from ..grid.grid_map import Cell, GridMap, Mask
from ..grid.window import Unmapped, unmapped
from ..spaces.grid.cost_tree import flooded
from ..spaces.grid.moves import neighbour_views
from ..spaces.kernels.layout import CHARGE_ENTERED
from .planner import Planner


class NoRoom(InputError):
    """The map has free cells, but the robot is too wide for them all."""


def choose_ends(
    planner: Planner, start: Sequence[float] | None = None, goal: Sequence[float] | None = None
) -> tuple[Pose, Pose]:
    """The given ends, else the map's own, else connected places that are far apart."""
    start = planner.grid.start if start is None else finite_pose(start, "start")
    goal = planner.grid.goal if goal is None else finite_pose(goal, "goal")
    if start is not None and goal is not None:
        return tuple(start), tuple(goal)
    for roomy in _roomy_discs(planner):
        with suppress(InputError):
            ends = _far_apart(roomy, start, goal)
            if planner.plan(*ends, goal_tolerance_m=0).found:
                return ends
    return _far_apart(planner.disc(), start, goal)


def random_ends(planner: Planner, count: int, seed: int) -> list[tuple[Pose, Pose]]:
    """Seeded pairs of ends on the centres of known, open cells in the largest region."""
    grid, disc = planner.grid, planner.disc()
    floor = _largest_region(disc) & ~_off_floor(planner)
    totals = np.count_nonzero(floor, axis=1).cumsum()  # a list of all cells would fill the memory

    def nth_cell(number: int) -> Cell:
        y = int(totals.searchsorted(number, "right"))
        return int(np.flatnonzero(floor[y])[number - totals[y]]), y

    picker, headings = np.random.default_rng(seed), np.random.default_rng(seed)
    tries = range(50 * count + 1000) if totals[-1] > 1 else ()
    cells = (nth_cell(each) for _ in tries for each in picker.choice(totals[-1], 2, replace=False))
    ends = filter(None, (planner.family.random_end(grid.centre(each), headings) for each in cells))
    if len(chosen := list(islice(ends, 2 * count))) < 2 * count:
        raise InputError(f"the map has no room for the model {planner.settings.model}")
    return list(zip(chosen[::2], chosen[1::2], strict=True))


def _roomy_discs(planner: Planner) -> Iterator[Planner]:
    """For a polygon: discs in which it can turn round, and then smaller ones."""
    if isinstance(body := planner.settings.body, Footprint):
        costmap, grid = planner.costmap, planner.grid
        known = GridMap(costmap.walls.mask | _off_floor(planner), grid.resolution, grid.origin)
        for share in (1, 0.6, 0.3):
            radius_m = body.inner_radius_m + share * (body.reach_m - body.inner_radius_m)
            padding_m = planner.settings.footprint_padding_m + grid.resolution / 2
            yield Planner(known, "octile", radius_m=min(radius_m + padding_m, 10))


def _far_apart(disc: Planner, start: Pose | None, goal: Pose | None) -> tuple[Pose, Pose]:
    far_from = _FarPlaces(disc).far_from
    start = start or far_from(goal or far_from(None))
    return start, goal or far_from(start)


def _no_room(planner: Planner) -> InputError:
    cause = f"nowhere has room for a robot of radius {planner.settings.radius_m:g} m"
    if is_all_wall := planner.costmap.walls.mask.all():
        cause = "every cell is a wall or unknown"
    causes = "; ".join([cause, *planner.grid.notes])
    return (InputError if is_all_wall else NoRoom)(f"the map has no free cell: {causes}")


def _largest_region(planner: Planner) -> Mask:
    """The one with the most floor. The unknown space round a building may be open, and larger."""
    regions, is_open = planner.grid_space("a region").regions, ~planner.costmap.blocked
    floor = is_open & ~_off_floor(planner)
    return regions.cells(regions.largest(floor if floor.any() else None))


def _off_floor(planner: Planner) -> Mask:
    """What the map's maker never saw, also where Nav2's rule takes it for free."""
    off_floor = planner.costmap.unknown
    is_nav2s = planner.settings.follows_nav2 or planner.grid.attached(Unmapped) is not None
    return off_floor | unmapped(planner.grid) if is_nav2s else off_floor


class _FarPlaces:
    """Finds far places in turn, and works out the roomy cells of their region only once."""

    def __init__(self, planner: Planner) -> None:
        self._planner = planner
        self._reached = self._candidates = np.zeros((0, 0), dtype=np.bool_)

    def far_from(self, place: Sequence[float] | None) -> Point:
        planner, grid = self._planner, self._planner.grid
        cell = None if place is None else grid.cell_at(place)
        if cell is None or not planner.costmap.is_open(*cell):
            region = _largest_region(planner)
            if not region.any():
                raise _no_room(planner)
            cell = grid.cell_of(region.argmax())
        # A cost tree would spend as long again on parents and on metres. -1 is not reached.
        costs = flooded(planner.space.tables, grid.id_of(cell), CHARGE_ENTERED).costs_reached()
        costs = np.asarray(costs).reshape(grid.data.shape)
        if not np.array_equal(reached := costs >= 0, self._reached):
            self._reached, self._candidates = reached, _roomy_cells(planner, reached)
        costs[~self._candidates] = -1
        return grid.centre(grid.cell_of(costs.argmax()))


def _roomy_cells(planner: Planner, reached: Mask) -> Mask:
    """The very furthest cell is a crack in a wall. Prefer known cells with room around them."""
    known = reached & ~_off_floor(planner)
    roomy, fewest = known & (planner.costmap.costs == 0), np.count_nonzero(known) / 10
    for _ in range(min(round(0.4 / planner.grid.resolution), 20)):
        at = neighbour_views(np.pad(roomy, 1))
        inner = roomy & at(1, 0) & at(-1, 0) & at(0, 1) & at(0, -1)
        if np.count_nonzero(inner) < fewest:
            break
        roomy = inner
    return next(mask for mask in (roomy, known, reached) if mask.any())
