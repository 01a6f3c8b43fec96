"""Decide each tick whether a base may move, and say why when it may not."""

import math
from dataclasses import dataclass
from enum import Enum

import numpy as np

from ..grid.grid_map import Floats
from ..grid.walls import Walls
from .diff_drive import STOP, BasePose, Command, Limits
from .guard import obstacle_ahead
from .pursuit import Pursuit

PROGRESS_M = 0.05
PLANNING_S = 5.0


class DriveState(str, Enum):
    IDLE = "idle"
    DRIVING = "driving"
    ARRIVED = "arrived"
    # The robot waits, and goes on if the cause passes in time.
    NO_PATH = "no_path"
    NO_MAP = "no_map"
    NO_BASE = "no_base"
    POSE_STALE = "pose_stale"
    SCAN_STALE = "scan_stale"
    OBSTACLE = "obstacle"
    # The goal is given up.
    PLANNER_LOST = "planner_lost"
    OFF_ROUTE = "off_route"
    NO_PROGRESS = "no_progress"
    STOPPED_BY_USER = "stopped_by_user"
    SHUT_DOWN = "shut_down"


@dataclass(frozen=True)
class Tolerances:
    pose_timeout_s: float = 0.5
    scan_timeout_s: float = 1.0
    planner_timeout_s: float = 1.5
    progress_timeout_s: float = 10.0
    give_up_after_s: float = 30.0
    max_route_error_m: float = 0.5


@dataclass(frozen=True)
class Observation:
    """What is known at one tick. An age is infinite for something that never came."""

    pose: BasePose | None
    pose_age_s: float = 0.0
    planner_age_s: float = 0.0
    scan_age_s: float = 0.0
    scan_points: Floats | None = None
    base_listens: bool = True


class Driver:
    """Routes come with the time at which their goal was given.

    A goal from before the driver started, or before it last gave up, never moves the robot,
    however often its route is planned again.
    """

    def __init__(
        self, radius_m: float, limits: Limits, tolerances: Tolerances, now_s: float
    ) -> None:
        self.radius_m, self.limits, self.tolerances = radius_m, limits, tolerances
        self.walls: Walls | None = None
        self.state = DriveState.IDLE
        self.command = STOP
        self.pursuit: Pursuit | None = None
        self._route: tuple[Floats, float | None] | None = None
        self._goals_after_s = now_s
        self._goal_given_s: float | None = None
        self._last_driving_s = self._last_progress_s = now_s
        self._progress_from: BasePose | None = None

    @property
    def has_goal(self) -> bool:
        return self._goal_given_s is not None

    def take_route(
        self, route: Floats, goal_yaw_rad: float | None, goal_given_s: float, now_s: float
    ) -> bool:
        """False, and nothing changes, if the route is for an old goal."""
        if goal_given_s != self._goal_given_s:
            # A goal that had no route at first must not set the robot off much later.
            oldest_s = now_s - max(self.tolerances.give_up_after_s, PLANNING_S)
            if goal_given_s <= max(self._goals_after_s, oldest_s):
                return False
            self._goal_given_s = goal_given_s
            self._last_driving_s = self._last_progress_s = now_s
        self._route, self.pursuit = (route, goal_yaw_rad), None
        return True

    def drop_route(self, goal_given_s: float) -> None:
        """Stop, and wait for another route to the same goal."""
        self._route = self.pursuit = None
        # A goal that was given after the stop may yet set the robot off, and the state must say so.
        if self.state is not DriveState.STOPPED_BY_USER or goal_given_s > self._goals_after_s:
            self.state = DriveState.NO_PATH

    def take_walls(self, walls: Walls) -> None:
        self.walls = walls
        if self.pursuit is not None:
            self.pursuit.course.measure_room(walls)

    def give_up(self, state: DriveState, now_s: float) -> None:
        """Stop, and stay stopped until a new goal is given."""
        # After an arrival, a goal that was clicked a moment ago is still wanted.
        given_s = -math.inf if self._goal_given_s is None else self._goal_given_s
        self._goals_after_s = given_s if state is DriveState.ARRIVED else max(given_s, now_s)
        self.state, self.command = state, STOP
        self._route = self.pursuit = self._goal_given_s = None

    def tick(self, observed: Observation, now_s: float) -> Command:
        if not self.has_goal:
            return STOP
        self.state, self.command = self._decide(observed, now_s)
        if self.state is DriveState.DRIVING:
            self._last_driving_s = now_s
            return self.command
        self._last_progress_s = now_s
        is_final = self.state in (
            DriveState.ARRIVED,
            DriveState.PLANNER_LOST,
            DriveState.OFF_ROUTE,
            DriveState.NO_PROGRESS,
        )
        if is_final or now_s - self._last_driving_s > self.tolerances.give_up_after_s:
            self.give_up(self.state, now_s)
        return STOP

    def _decide(self, observed: Observation, now_s: float) -> tuple[DriveState, Command]:
        tolerances, pose = self.tolerances, observed.pose
        if observed.planner_age_s > tolerances.planner_timeout_s:
            return DriveState.PLANNER_LOST, STOP
        if self._route is None:
            return DriveState.NO_PATH, STOP
        if self.walls is None:
            return DriveState.NO_MAP, STOP
        if not observed.base_listens:
            return DriveState.NO_BASE, STOP
        if pose is None or observed.pose_age_s > tolerances.pose_timeout_s:
            return DriveState.POSE_STALE, STOP
        if observed.scan_age_s > tolerances.scan_timeout_s:
            return DriveState.SCAN_STALE, STOP
        if self.pursuit is None:
            self.pursuit = Pursuit(*self._route, self.walls, self.radius_m, self.limits)
        seen_m = math.inf
        if observed.scan_points is not None:
            seen_m = np.hypot(*(observed.scan_points - pose[:2]).T).min(initial=math.inf)
        command = self.pursuit.command(pose, self.command, float(seen_m) - self.radius_m)
        if self.pursuit.error_m > tolerances.max_route_error_m:
            return DriveState.OFF_ROUTE, STOP
        if self.pursuit.arrived:
            return DriveState.ARRIVED, STOP
        if self._is_stuck(pose, now_s):
            return DriveState.NO_PROGRESS, STOP
        if obstacle_ahead(
            pose,
            command,
            self.pursuit,
            self.walls,
            observed.scan_points,
            self.radius_m,
            self.limits,
        ):
            return DriveState.OBSTACLE, STOP
        return DriveState.DRIVING, command

    def _is_stuck(self, pose: BasePose, now_s: float) -> bool:
        if self._progress_from is None or math.dist(pose[:2], self._progress_from[:2]) > PROGRESS_M:
            self._progress_from, self._last_progress_s = pose, now_s
        half_turn_s = math.pi / self.limits.max_turn_rad_s
        return now_s - self._last_progress_s > self.tolerances.progress_timeout_s + half_turn_s
