"""Is there an obstacle within stopping distance? Checked every tick, apart from the planner."""

import numpy as np

from ..grid.costs import TOUCH_M
from ..grid.grid_map import Floats, Point
from ..grid.polyline import densified
from ..grid.walls import Walls
from .diff_drive import BasePose, Command, Limits, pose_after
from .follower import TICK_S
from .pursuit import Pursuit

STAND_OFF_M = 0.15
"""The robot stops this far short of something that lies across its route."""
ROUTE_SLACK_M = 0.01
"""An obstacle must reach this far into the route to block it from afar, so noise does not."""


def obstacle_ahead(
    pose: BasePose,
    command: Command,
    pursuit: Pursuit,
    walls: Walls,
    scan_points: Floats | None,
    radius_m: float,
    limits: Limits,
) -> bool:
    """Moving away from something that is too near already is allowed, and so is turning."""
    if command.speed_m_s == 0:
        return False
    # One tick of reaction, then braking. The top speed sets the look along the route, so that
    # a robot that has stopped does not creep up to the obstacle.
    braking_s = TICK_S + command.speed_m_s / limits.max_accel_m_s2 / 2
    arc = [pose_after(pose, command, braking_s * part / 3)[:2] for part in range(4)]
    top_speed = limits.max_speed_m_s
    look_m = top_speed * (TICK_S + top_speed / limits.max_accel_m_s2 / 2) + STAND_OFF_M
    route = pursuit.course.between(pursuit.done_m, pursuit.done_m + look_m)

    def clearance_m(points: list[Point]) -> float:
        least_m = walls.path_clearance_m(points, radius_m + TOUCH_M)
        if scan_points is None:
            return least_m
        near = scan_points[np.hypot(*(scan_points - points[0]).T) < radius_m + look_m]
        offsets = densified(np.array(points), 0.01)[:, None] - near
        return float(np.hypot(offsets[..., 0], offsets[..., 1]).min(initial=least_m))

    on_arc_m, on_route_m = clearance_m(arc), clearance_m(route)
    if on_arc_m <= radius_m and on_arc_m < clearance_m(arc[:1]) - 1e-9:
        return True
    return on_route_m < radius_m and on_route_m < clearance_m(route[:1]) - ROUTE_SLACK_M
