"""The teaching robot with a body: it keeps exactly to a path's poses, forwards and backwards."""

import math

import numpy as np

from ...geometry.footprint import Footprint
from ...geometry.path import Path
from ...geometry.polyline import wrap_angle
from ...geometry.poses import Floats, Pose
from ...grid.collision.body_contact import body_gaps_m
from ...grid.collision.walls import Walls
from .follower import SPEED_M_S, TICK_S, Follower
from .point_robot import PointRobot

TURN_IN_PLACE_RAD_S = 2.0
CONTACT_STEP_M = 0.004
"""No corner moves further between two looks for contact."""


class PoseFollower(Follower):
    def __init__(self, path: Path) -> None:
        steps = path.steps()
        lengths_m = np.hypot(steps[:, 0], steps[:, 1])
        spins_s = np.abs(steps[:, 2]) / TURN_IN_PLACE_RAD_S * (lengths_m < 1e-6)
        self._times_s = np.append(0, np.cumsum(lengths_m / SPEED_M_S + spins_s))
        self._rows = np.column_stack((path.points, np.unwrap(path.headings)))
        self.waypoints = [(x, y) for x, y in path.points.tolist()]
        self.length_m, self._ticks = float(lengths_m.sum()), 0

    def tick(self) -> Floats:
        """Move for one tick. Gives the old pose, each pose passed, and the new one."""
        self._ticks += 1
        times_s = self._ticks * TICK_S - TICK_S, self._ticks * TICK_S
        ends = np.transpose([np.interp(times_s, self._times_s, each) for each in self._rows.T])
        first = self.next_index
        self.next_index = int(self._times_s.searchsorted(times_s[1] + 1e-9, "right"))
        return np.vstack((ends[0], self._rows[first : self.next_index], ends[1]))


class BodyRobot(PointRobot):
    """A robot whose contact is judged with its polygon. A new path puts it on the first pose."""

    def __init__(self, pose: Pose, body: Footprint, walls: Walls | None = None) -> None:
        super().__init__((pose[0], pose[1]), walls)
        self.body, self.heading_rad = body, (*pose, 0.0)[2]

    def _set_out(self, waypoints: Floats) -> Follower:
        """Go to the first waypoint. Each is (x, y, yaw)."""
        follower = PoseFollower(Path.of_poses(waypoints))
        self.position, self.trail = follower.waypoints[0], follower.waypoints[:1]
        self.heading_rad = float(waypoints[0, 2])
        return follower

    def tick(self) -> None:
        if not isinstance(self.follower, PoseFollower) or not self.can_move:
            return
        moved = Path.of_poses(self.follower.tick())
        self.state = "arrived" if self.follower.finished else "moving"
        poses = moved.rows
        if (walls := self.walls) is not None:
            close = moved.split(CONTACT_STEP_M / 2, CONTACT_STEP_M / 2 / self.body.reach_m).rows
            gaps_m = body_gaps_m(walls.grid, walls.mask, self.body, close, 1e-3, walls.has_edge)
            if (touches := gaps_m == 0).any():
                poses, self.state = close[: max(touches.argmax(), 1)], "contact"
        self.ticks += 1
        points = [(x, y) for x, y, _ in poses.tolist()]
        self.travelled_m += sum(map(math.dist, points, points[1:]))
        self.position, self.heading_rad = points[-1], wrap_angle(poses[-1, 2])
        self.direction = int(moved.directions[-1])
        self.trail += points[1:]
