"""Is the rest of a route still good on a map that has changed?"""

import numpy as np

from ..grid.grid_map import Floats, Pose
from ..grid.polyline import nearest_on_path, stretch
from .planner import Planner


def route_is_still_good(planner: Planner, route: Floats, robot: Pose) -> bool:
    """True if what lies ahead of the robot is on the map and keeps its disc off the walls."""
    if len(route) == 0:
        return False
    ahead = stretch(route, nearest_on_path(route, np.array(robot[:2]))[1]).tolist()
    if any(planner.grid.cell_at(point) is None for point in ahead):
        return False
    return planner.costmap.walls.admit(ahead, planner.settings.radius_m)
