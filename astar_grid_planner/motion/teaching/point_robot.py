"""The point robot: a follower, the contact evaluator, and the figures of the journey."""

import math
from itertools import pairwise

import numpy as np

from ...geometry.path import FORWARDS
from ...geometry.polyline import nearest_on_path, stretch
from ...geometry.poses import Floats, Point
from ...grid.collision.walls import Walls
from .contact import cut_at_contact
from .follower import TICKS_PER_S, Follower, PointFollower

RETRACE_M = 3.0
"""How far the robot may have gone on while a new path was being planned."""


class PointRobot:
    """`state` is ready, moving, arrived, contact or no_path."""

    def __init__(self, position: Point, walls: Walls | None = None) -> None:
        self.walls = walls
        self.position = position
        self.heading_rad, self.direction = 0.0, FORWARDS
        self.trail = [position]
        self.travelled_m = 0.0
        self.ticks = 0
        self.state = "no_path"
        self.follower: Follower | None = None

    @property
    def motion_s(self) -> float:
        return self.ticks / TICKS_PER_S

    @property
    def can_move(self) -> bool:
        return self.state in ("ready", "moving")

    @property
    def next_waypoint(self) -> Point | None:
        if self.follower is None or not self.can_move:
            return None
        return self.follower.waypoints[self.follower.next_index]

    def follow(self, waypoints: Floats) -> None:
        """Begin a new journey, or stop if there are no waypoints.

        A robot that has not moved is put on the first waypoint. One that has joins the new
        path from where it is, unless the path starts somewhere else altogether.
        """
        self.travelled_m, self.ticks = 0.0, 0
        if len(waypoints) == 0:
            self.follower, self.state = None, "no_path"
            return
        self.follower = self._set_out(waypoints)
        self.state = "arrived" if self.follower.finished else "ready"

    def tick(self) -> None:
        if not isinstance(self.follower, PointFollower) or not self.can_move:
            return
        moved = self.follower.tick()
        self.state = "arrived" if self.follower.finished else "moving"
        if self.walls is not None and (cut := cut_at_contact(self.walls, moved)):
            moved, self.state = cut, "contact"
        self.ticks += 1
        self.travelled_m += sum(math.dist(*move) for move in pairwise(moved))
        (x, y), self.position = moved[-2:]
        if (x, y) != self.position:
            self.heading_rad = math.atan2(self.position[1] - y, self.position[0] - x)
        self.trail += moved[1:]

    def _set_out(self, waypoints: Floats) -> Follower:
        if len(self.trail) > 1 and (joined := self._joined(waypoints)) is not None:
            return PointFollower(joined)
        follower = PointFollower(waypoints)
        self.position, self.trail = follower.waypoints[0], follower.waypoints[:1]
        return follower

    def _joined(self, waypoints: Floats) -> Floats | None:
        here = np.array(self.position)
        gap_m, along_m = nearest_on_path(stretch(waypoints, 0, RETRACE_M), here)
        if gap_m < 1e-6:
            return stretch(waypoints, along_m)
        # A straight line to the path's start could cut a corner. The trail is known to be clear.
        backwards = stretch(np.array(self.trail[::-1]), 0, RETRACE_M)
        gap_m, along_m = nearest_on_path(backwards, waypoints[0])
        cell_m = self.walls.grid.resolution if self.walls else 1.0
        if gap_m > 0.75 * cell_m:
            return None
        return np.vstack((stretch(backwards, 0, along_m), waypoints))
