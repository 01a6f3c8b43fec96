"""Is there an obstacle within stopping distance? Checked every tick, apart from the planner."""

import numpy as np
import shapely

from ..grid.grid_map import Floats, Point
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
    return (
        walls.block(arc, radius_m)
        or walls.block(route, radius_m - ROUTE_SLACK_M)
        or _hits_block(scan_points, arc, radius_m, slack_m=1e-9)
        or _hits_block(scan_points, route, radius_m, ROUTE_SLACK_M)
    )


def _hits_block(hits: Floats | None, path: list[Point], radius_m: float, slack_m: float) -> bool:
    """`Walls.block` for a scan. Each hit is judged alone, so a near one never hides another."""
    if hits is None:
        return False
    line = shapely.LineString(path)
    now_m = np.hypot(*(hits - path[0]).T)
    near = now_m < radius_m + line.length
    least_m = shapely.distance(line, shapely.points(hits[near]))
    return bool((least_m < np.minimum(now_m[near], radius_m) - slack_m).any())
