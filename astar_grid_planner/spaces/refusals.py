"""Say in words what a start or a goal lies in, or too near."""

import math

import numpy as np

from ..geometry.poses import Pose
from ..grid.boxes import Box
from ..grid.cell_values import UNKNOWN
from ..grid.cost_rule import read_cells
from ..grid.costmap import Costmap
from ..grid.costs import TOUCH_M
from ..grid.grid_map import GridMap, Mask
from ..grid.window import Window
from ..maps.nav2.parameters import Nav2Parameters
from .result import Failure


def off_map(costmap: Costmap, pose: Pose, role: str) -> Failure:
    extent = costmap.grid.describe_extent()
    if (window := costmap.grid.attached(Window)) is not None:
        code = "GOAL_OUTSIDE_MAP (204)" if role == "goal" else "START_OUTSIDE_MAP (203)"
        problem = (
            f"is outside Nav2's {window}, which {extent}. Nav2 fails with {code} for a {role} "
            "there, unless you raise the costmap's width and height"
        )
        return Failure.of_end(role, "outside", pose, problem)
    return Failure.of_end(role, "outside", pose, f"is off the map, which {extent}")


def is_beyond_nav2(grid: GridMap, goal: Pose) -> bool:
    """Nav2 refuses a goal outside its costmap, whatever its tolerance."""
    return grid.attached(Nav2Parameters) is not None and grid.cell_at(goal) is None


def not_open(costmap: Costmap, pose: Pose, role: str) -> Failure:
    """The refusal of an end that is off the map, in a wall, or too near one."""
    if (cell := costmap.grid.cell_at(pose)) is None:
        return off_map(costmap, pose, role)
    if costmap.walls.mask[cell[::-1]]:
        return Failure.of_end(
            role, "blocked", pose, f"is in {kind_of(costmap, Box.of_cell(*cell))}"
        )
    return Failure.of_end(role, "blocked", pose, _too_near(costmap, pose))


def _too_near(costmap: Costmap, pose: Pose) -> str:
    radius_m = costmap.rule.radius_m
    reach_m = radius_m + 3 * costmap.grid.resolution
    clearance_m = costmap.walls.clearance_m(pose, pose, reach_m)
    if clearance_m >= reach_m or radius_m == 0:
        return "is in a cell that the costmap marks as too near an obstacle"
    where = f"is {clearance_m:.3g} m from {_nearest_obstacle(costmap, pose, clearance_m)}"
    if costmap.rule.follows_nav2:
        return f"{where}, and Nav2's inflation, which goes by cell centres, blocks its cell"
    if clearance_m > radius_m + TOUCH_M:
        return f"{where}, in a cell with no room for a robot of radius {radius_m:g} m"
    return f"{where}, too near for a robot of radius {radius_m:g} m"


def _nearest_obstacle(costmap: Costmap, pose: Pose, clearance_m: float) -> str:
    """What it is that lies at this distance, in words."""
    grid = costmap.grid
    x, y = grid.to_cells(pose[0], pose[1])
    reach = clearance_m / grid.resolution + 1e-6
    box = Box.of_cell(int(x), int(y)).grown(math.ceil(reach), grid.data.shape)
    rows, columns = np.ogrid[box]
    gaps = np.hypot(*((abs(at + 0.5 - to) - 0.5).clip(0) for at, to in ((columns, x), (rows, y))))
    nearest = costmap.walls.mask[box] & (gaps <= reach)
    return kind_of(costmap, box, nearest) if nearest.any() else "the map's edge"


def kind_of(costmap: Costmap, box: Box, chosen: Mask | slice = np.s_[:]) -> str:
    """What these wall cells of the box are, in words."""
    if (zones := costmap.grid.keepout) is not None and zones[box][chosen].all():
        return "a keepout zone"
    is_unknown = read_cells(costmap.grid, costmap.rule, box)[chosen] == UNKNOWN
    wall = "an obstacle or a keepout zone" if costmap.grid.is_costmap else "a wall"
    return "unknown space" if is_unknown.all() else wall
