"""Join a start or a goal to the grid, or say why it cannot be joined."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from ...geometry.poses import Point, Pose
from ...grid.costmap import Costmap
from ...grid.costs import TOUCH_M
from ...grid.grid_map import Cell, GridMap
from ...grid.regions import NO_REGION
from ..refusals import not_open
from ..result import Failure
from .space import GridSpace

EDGE_CELLS = 1e-8


def as_smac_places_it(grid: GridMap, pose: Pose) -> Pose:
    """Smac finds a cell in float32. So 1 m is in cell 20, where a float32 0.05 m puts it in 19."""
    x, y = grid.to_cells(pose[0], pose[1])
    if grid.cell_at(pose) is None or (int(x), int(y)) == (int(np.float32(x)), int(np.float32(y))):
        return pose
    on_edges = [max(each, int(np.float32(each)) + EDGE_CELLS) for each in (x, y)]
    return *grid.to_metres(on_edges).tolist(), *pose[2:]


def join_ends(space: GridSpace, start: Pose, goal: Pose) -> tuple[Cell, Cell] | Failure:
    """The cells where a search between two places begins and ends."""
    first = _join(space, start, "start")
    if isinstance(first, Failure):
        return first
    last = _join(space, goal, "goal")
    if isinstance(last, Failure):
        return last
    if not space.rule.exact_ends or space.regions.label_at(first) == space.regions.label_at(last):
        return first, last
    # An end that cannot use its own cell may be nearest to a pocket, but also reach the open floor.
    starts, goals = (
        entrances(space, pose, role) for pose, role in ((start, "start"), (goal, "goal"))
    )
    return next(((starts[each], goals[each]) for each in starts if each in goals), (first, last))


def goal_cell(space: GridSpace, goal: Pose) -> Cell | None:
    """Where a search to this goal ends, or else the open cell that is nearest to it."""
    cell = _join(space, goal, "goal")
    if isinstance(cell, Failure):
        return space.regions.nearest(*space.grid.to_cells(goal[0], goal[1]))
    return cell


def entrances(space: GridSpace, pose: Pose, role: str) -> dict[int, Cell]:
    """By the label of each region that an end can be joined to: its cell for that search."""
    cell, regions = _join(space, pose, role), space.regions
    if isinstance(cell, Failure):
        return {}
    if regions.label_at(cell) == NO_REGION:
        return {regions.label_at(onward): cell for onward, _ in space.neighbours(cell)}
    found = {regions.label_at(cell): cell}
    if cell != space.grid.cell_at(pose):
        cells = _open_cells_near(space.costmap, pose)
        clearance_m = _clearance_m(space.costmap, pose)
        labels = regions.labels_at(cells)
        for label in [each for each in dict.fromkeys(labels.tolist()) if each not in found]:
            joinable = _joinable(space.costmap, pose, clearance_m, cells[labels == label])
            if other := next(joinable, None):
                found[label] = other
    return found


def nearest_reachable(space: GridSpace, start: Pose, place: Pose) -> Point | None:
    """The cell centre nearest to `place` that has a path from `start`."""
    cell = space.nearest_reachable(
        entrances(space, start, "start"), *space.grid.to_cells(place[0], place[1])
    )
    return cell and space.grid.centre(cell)


def nearest_fit(costmap: Costmap, open_place: Pose, goal: Pose) -> Pose:
    """From an open cell's centre, as far towards a goal as the disc can go within one cell."""
    way = np.subtract(goal[:2], open_place)
    way *= min(1.0, costmap.grid.resolution / max(math.hypot(*way), 1e-9))
    clear_m = costmap.radius_m + 2 * TOUCH_M
    for share in np.linspace(1, 0, 10, endpoint=False):
        x, y = (open_place + share * way).tolist()
        if costmap.walls.clearance_m(open_place, (x, y), clear_m) >= clear_m:
            return x, y
    return open_place


def join_reach_cells(radius_m: float, resolution: float) -> int:
    """How far off a cell may be, for an exact end that cannot use its own."""
    return math.ceil(2 * radius_m / resolution) + 2


def _join(space: GridSpace, pose: Pose, role: str) -> Cell | Failure:
    costmap, grid, settings = space.costmap, space.grid, space.rule
    cell = grid.cell_at(pose)
    if cell is None or costmap.walls.mask[cell[1], cell[0]]:
        return not_open(costmap, pose, role)
    x, y = cell
    if not settings.exact_ends and not costmap.blocked[y, x]:
        return cell
    if settings.exact_ends:
        if costmap.radius_m == 0 and not costmap.blocked[y, x]:
            return cell
        clearance_m = _clearance_m(costmap, pose)
        fits = costmap.radius_m > 0 and clearance_m >= costmap.radius_m + TOUCH_M
        # The robot is at the start already, so it is led away even if it is too near a wall.
        if (fits or role == "start") and (joined := _nearest_joinable(costmap, pose, clearance_m)):
            return joined
    elif settings.follows_nav2 and role == "start" and any(space.neighbours(cell)):
        return cell  # Smac never checks its start cell, only the cells that it steps to
    return not_open(costmap, pose, role)


def _clearance_m(costmap: Costmap, pose: Pose) -> float:
    """Measured only as far as it matters to the robot."""
    return costmap.walls.clearance_m(pose, pose, costmap.rule.radius_m + TOUCH_M)


def _nearest_joinable(costmap: Costmap, pose: Pose, clearance_m: float) -> Cell | None:
    x, y = map(int, costmap.grid.to_cells(pose[0], pose[1]))
    if costmap.is_open(x, y) and any(_joinable(costmap, pose, clearance_m, [(x, y)])):
        return x, y
    return next(_joinable(costmap, pose, clearance_m, _open_cells_near(costmap, pose)), None)


def _open_cells_near(costmap: Costmap, pose: Pose) -> NDArray[np.intp]:
    """N x 2, the nearest first."""
    x, y = costmap.grid.to_cells(pose[0], pose[1])
    reach = join_reach_cells(costmap.rule.radius_m, costmap.grid.resolution)
    left, bottom = max(int(x) - reach, 0), max(int(y) - reach, 0)
    window = costmap.blocked[bottom : int(y) + reach + 1, left : int(x) + reach + 1]
    cells: NDArray[np.intp] = np.argwhere(~window)[:, ::-1] + (left, bottom)
    return cells[np.argsort(np.hypot(*(cells + 0.5 - (x, y)).T), kind="stable")]


def _joinable(
    costmap: Costmap, pose: Pose, clearance_m: float, cells: Iterable[Sequence[int]]
) -> Iterator[Cell]:
    """Those that a straight move reaches while keeping or gaining clearance."""
    walls = costmap.walls
    for x, y in cells:
        centre = costmap.grid.centre((x, y))
        if clearance_m >= costmap.rule.radius_m + TOUCH_M:
            can_join = walls.clearance_m(pose, centre, clearance_m) >= clearance_m - 1e-9
        else:
            # Where Nav2 did the inflating, its disc is not ours. The room that there is must do.
            can_join = walls.is_path_valid((pose, centre), costmap.radius_m or clearance_m)
        if can_join:
            yield int(x), int(y)
