"""Join a start or a goal to the grid, or say why it cannot be joined."""

import math
from typing import NamedTuple

import numpy as np

from ..grid.cell_values import UNKNOWN
from ..grid.costmap import Costmap
from ..grid.costs import TOUCH_M
from ..grid.grid_map import Cell, Pose
from ..grid.text import describe_place
from .result import Status
from .settings import Settings


class Refusal(NamedTuple):
    status: Status
    message: str


def join_end(costmap: Costmap, settings: Settings, pose: Pose, role: str) -> Cell | Refusal:
    """The cell where the search begins or ends. `role` is "start" or "goal"."""
    grid = costmap.grid
    cell = grid.cell_at(pose)
    if cell is None:
        return _refuse(role, "outside", pose, f"is off the map, which {grid.describe_extent()}")
    x, y = cell
    if not settings.exact_ends and not costmap.blocked[y, x]:
        return cell
    if costmap.walls.mask[y, x]:
        where = "in unknown space" if grid.data[y, x] == UNKNOWN else "in a wall"
        return _refuse(role, "blocked", pose, f"is {where}")
    if settings.exact_ends:
        if costmap.radius_m == 0 and not costmap.blocked[y, x]:
            return cell
        clearance_m = costmap.walls.clearance_m(pose, pose, costmap.rule.radius_m + TOUCH_M)
        fits = costmap.radius_m > 0 and clearance_m > costmap.radius_m
        # The robot is at the start already, so it is led away even if it is too near a wall.
        if (fits or role == "start") and (joined := _nearest_joinable(costmap, pose, clearance_m)):
            return joined
    return _refuse(role, "blocked", pose, _too_near(costmap, pose))


def _refuse(role: str, kind: str, pose: Pose, cause: str) -> Refusal:
    return Refusal(Status(f"{role}_{kind}"), f"the {role} {describe_place(pose)} {cause}")


def _too_near(costmap: Costmap, pose: Pose) -> str:
    radius_m = costmap.rule.radius_m
    reach_m = radius_m + 3 * costmap.grid.resolution
    clearance_m = costmap.walls.clearance_m(pose, pose, reach_m)
    if clearance_m >= reach_m or radius_m == 0:
        return "is in a cell that the costmap marks as too near an obstacle"
    obstacle = "a wall" if costmap.rule.allow_unknown else "a wall or unknown space"
    where = f"is {clearance_m:.3g} m from {obstacle}"
    if clearance_m > radius_m:
        return f"{where}, in a cell with no room for a robot of radius {radius_m:g} m"
    return f"{where}, too near for a robot of radius {radius_m:g} m"


def _nearest_joinable(costmap: Costmap, pose: Pose, clearance_m: float) -> Cell | None:
    """The nearest open cell that a straight move reaches while keeping or gaining clearance."""
    grid = costmap.grid
    x, y = grid.to_cells(pose[0], pose[1])

    def can_join(cell: Cell) -> bool:
        centre = grid.centre(cell)
        if clearance_m > costmap.rule.radius_m:
            return costmap.walls.clearance_m(pose, centre, clearance_m) >= clearance_m - 1e-9
        # Where Nav2 did the inflating, its disc is not ours. The room that there is now must do.
        return costmap.walls.admit((pose, centre), costmap.radius_m or clearance_m)

    if costmap.is_open(int(x), int(y)) and can_join((int(x), int(y))):
        return int(x), int(y)
    reach = math.ceil(2 * costmap.rule.radius_m / grid.resolution) + 2
    left, bottom = max(int(x) - reach, 0), max(int(y) - reach, 0)
    window = costmap.blocked[bottom : int(y) + reach + 1, left : int(x) + reach + 1]
    cells = np.argwhere(~window)[:, ::-1] + (left, bottom)
    nearest_first = np.argsort(np.hypot(*(cells + 0.5 - (x, y)).T), kind="stable")
    return next(filter(can_join, ((i, j) for i, j in cells[nearest_first].tolist())), None)
