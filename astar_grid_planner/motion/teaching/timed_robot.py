"""The point robot on a clock. Its map, its start and its path may come in any order."""

import numpy as np

from ...errors import InputError
from ...geometry.footprint import Footprint
from ...geometry.polyline import corners_only, no_points
from ...geometry.poses import Floats, Pose
from ...grid.collision.walls import Walls
from .body_robot import BodyRobot
from .follower import TICK_S, TICKS_PER_S
from .point_robot import PointRobot

TICK_NS = 10**9 // TICKS_PER_S
MOST_TICKS_AT_ONCE = 100
"""A longer gap means that the clock was set, and not that time has passed."""
MOST_TRAIL_CORNERS = 500


class TimedRobot:
    """`state` is idle, waiting, moving, arrived, contact or no_path, as of the last `advance`."""

    def __init__(self, now_ns: int, map_topic: str = "map") -> None:
        self._map_topic = map_topic
        self.robot: PointRobot | None = None
        self.route = no_points()
        self.state = "idle"
        self.speed_m_s = 0.0
        self.ticked_ns = now_ns
        self._walls: Walls | None = None
        self._body: Footprint | None = None
        self._map_frame = self._route_frame = ""
        self._route_ns: int | None = None
        self._played_ns: int | None = None

    def on_map(self, walls: Walls, frame: str) -> None:
        self._walls, self._map_frame = walls, frame
        if self.robot is not None:
            self.robot.walls = walls

    def on_body(self, body: Footprint | None) -> None:
        """Change the body, and begin the path again. None is a point."""
        if body != self._body:
            self._body = body
            if self.robot is not None:
                self.robot = self._new_robot((*self.robot.position, self.robot.heading_rad))
                self._follow(self.robot)

    def on_start(self, place: Pose, given_ns: int) -> None:
        self.robot = self._new_robot(place)
        # The two topics race. A path that was planned from this start may be here already.
        if self._route_ns is not None and self._route_ns > given_ns:
            self._follow(self.robot)
        else:
            self.route, self._route_ns = no_points(), None

    def on_route(self, route: Floats, frame: str, planned_ns: int) -> None:
        """Follow a path. Raises InputError, and changes nothing, if its frame is not the map's.

        A robot with a body needs a yaw for each point.
        """
        if len(route) and (problem := self._frame_problem(frame)):
            raise InputError(problem)
        self.route, self._route_frame, self._route_ns = route, frame, planned_ns
        if self.robot is None and len(route):
            self.robot = self._new_robot(tuple(route[0].tolist()))
        if self.robot is not None:
            self._follow(self.robot)

    def on_played(self, planned_ns: int) -> None:
        """The search for the path of this time has been shown."""
        self._played_ns = planned_ns

    def advance(self, now_ns: int, wait_for_search: bool = False, problem: str = "") -> str:
        """Catch up with the clock. Gives what holds the robot back, such as `problem`, or ""."""
        ticks, robot = self._count_ticks(now_ns), self.robot
        self.speed_m_s, holding = 0.0, ""
        if robot is not None and robot.can_move:
            holding = problem or self._map_problem()
            if not holding and (self._played_ns == self._route_ns or not wait_for_search):
                self._move(robot, ticks)
        if self._route_ns is None:
            self.state = "idle"
        else:
            self.state = "no_path" if robot is None else robot.state.replace("ready", "waiting")
        return holding

    def trail(self) -> Floats:
        """The last corners that the robot has passed."""
        if self.robot is None:
            return no_points()
        return corners_only(np.array(self.robot.trail))[-MOST_TRAIL_CORNERS:]

    def _new_robot(self, pose: Pose) -> PointRobot:
        if self._body is None:
            return PointRobot((pose[0], pose[1]), self._walls)
        return BodyRobot(pose, self._body, self._walls)

    def _follow(self, robot: PointRobot) -> None:
        robot.follow(self.route[:, :2] if self._body is None else self.route)

    def _count_ticks(self, now_ns: int) -> int:
        """Count by the clock, so that a late call loses no distance."""
        ticks = (now_ns - self.ticked_ns + TICK_NS // 2) // TICK_NS
        if not 0 <= ticks <= MOST_TICKS_AT_ONCE:
            ticks, self.ticked_ns = 0, now_ns
        self.ticked_ns += ticks * TICK_NS
        return ticks

    def _move(self, robot: PointRobot, ticks: int) -> None:
        if robot.state == "ready" and self.state != "moving":
            robot.state = "moving"  # this is time 0, and the first tick ends 0.1 s from now
            return
        before_m = robot.travelled_m
        for _ in range(ticks):
            robot.tick()
        self.speed_m_s = robot.direction * (robot.travelled_m - before_m) / (max(ticks, 1) * TICK_S)
        if len(robot.trail) > 20 * MOST_TRAIL_CORNERS:  # or a long run would fill the memory
            robot.trail = [(x, y) for x, y in self.trail().tolist()]

    def _map_problem(self) -> str:
        if self._walls is None:
            return f"waiting for a map on {self._map_topic}"
        return self._frame_problem(self._route_frame)

    def _frame_problem(self, frame: str) -> str:
        if self._walls is None or frame in ("", self._map_frame):
            return ""
        return f"its frame is '{frame}', and the map's is '{self._map_frame}'"
