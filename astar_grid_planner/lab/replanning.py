"""Is the rest of a route still good on a map that has changed?"""

import numpy as np

from ..grid.costs import TOUCH_M
from ..grid.grid_map import Floats, Pose
from ..grid.polyline import nearest_on_path, stretch
from ..search.planner import Planner


def route_is_still_good(planner: Planner, route: Floats, robot: Pose) -> bool:
    """True if what lies ahead of the robot is on the map and keeps its disc off the walls."""
    if len(route) == 0:
        return False
    ahead = stretch(route, nearest_on_path(route, np.array(robot[:2]))[1]).tolist()
    if any(planner.grid.cell_at(point) is None for point in ahead):
        return False
    walls, needed_m = planner.graph.walls, planner.settings.radius_m + TOUCH_M
    least_m = walls.path_clearance_m(ahead, needed_m)
    if least_m >= needed_m:
        return True
    # A route that leads away from a wall may begin too near it, but must get clear and stay so.
    beyond = stretch(np.array(ahead), 2 * needed_m + 2 * planner.grid.resolution).tolist()
    leaves = least_m > 0 and least_m >= walls.clearance_m(ahead[0], ahead[0], needed_m) - 1e-9
    return leaves and walls.path_clearance_m(beyond, needed_m) >= needed_m
