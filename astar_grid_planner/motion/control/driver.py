"""Decide each tick whether a base may move, and say why when it may not."""

import math
from dataclasses import dataclass, field
from enum import Enum

import numpy as np

from ...grid.grid_map import Floats
from ...grid.polyline import no_points
from ...grid.walls import Walls
from ..diff_drive import STOP, BasePose, Command, CommandLog, Limits, nearest_m
from .collision_monitor import STAND_OFF_M, Guard
from .driver_settings import Tolerances
from .progress import Progress
from .pursuit import Pursuit
from .steering import Steering

PLANNING_S = 5.0
WALKING_M_S = 1.0
SCAN_PERIOD_S = 0.2
"""Of the slowest usual laser. The base drives on for this long before it sees anything new."""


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
    CANNOT_DRIVE = "cannot_drive"
    STOPPED_BY_USER = "stopped_by_user"
    SHUT_DOWN = "shut_down"

    def __str__(self) -> str:
        return str(self.value)


CAUSES = {
    DriveState.NO_PATH: "there is no path to the goal",
    DriveState.POSE_STALE: "no pose has come lately",
    DriveState.SCAN_STALE: "no usable scan has come lately",
    DriveState.OBSTACLE: "something blocks the path",
    DriveState.PLANNER_LOST: "the planner is silent, or has started again",
    DriveState.OFF_ROUTE: "the robot is too far from its path",
    DriveState.NO_MAP: "no map has come",
    DriveState.STOPPED_BY_USER: "it was told to stop",
    DriveState.SHUT_DOWN: "the driver was shut down",
    DriveState.NO_PROGRESS: "the robot gets no further",
}


@dataclass(frozen=True)
class Observation:
    """What is known at one tick. An age is infinite for something that never came."""

    pose: BasePose | None
    pose_age_s: float = 0.0
    planner_age_s: float = 0.0
    scan_age_s: float = 0.0
    base_listens: bool = True
    hits: Floats = field(default_factory=no_points)
    unmapped_hits: Floats = field(default_factory=no_points)
    """Those that no wall on the map explains. They may be people, who move."""
    is_approached: bool = False
    must_give_way: bool = False
    """One of them seems to be coming nearer by itself, and one surely is."""
    sight_m: float = math.inf
    """How far the laser sees."""
    sees_behind: bool = True
    """False for a laser that does not."""
    pose_doubt_m: float = 0.0
    noise_m: float = 0.0
    """How far the pose, and one range of the laser, may be from the truth."""


class Driver:
    """Paths come with the time at which their goal was given.

    A goal from before the driver started, or before it last gave up, never moves the robot,
    however often its path is planned again.
    """

    def __init__(
        self, radius_m: float, limits: Limits, tolerances: Tolerances, now_s: float
    ) -> None:
        self.radius_m, self.limits, self.tolerances = radius_m, limits, tolerances
        self.walls: Walls | None = None
        self.state = DriveState.IDLE
        self.command = STOP
        self.log = CommandLog()
        self.pursuit: Steering | None = None
        self.wants_new_path = False
        """It has come to the end of its path, and missed the goal."""
        self._route: tuple[Floats, float | None] | None = None
        self._goals_after_s = now_s
        self._goal_given_s: float | None = None
        self._refused_goal_s = -math.inf
        self._last_driving_s = now_s
        self._progress = Progress(limits, tolerances)

    @property
    def has_goal(self) -> bool:
        return self._goal_given_s is not None

    def may_set_off(self, now_s: float) -> bool:
        """Could the robot move again with no new goal?"""
        return self.has_goal or self._is_recent(self._refused_goal_s, now_s)

    def _is_recent(self, given_s: float, now_s: float) -> bool:
        # A goal that had no path at first must not set the robot off much later.
        oldest_s = now_s - max(self.tolerances.give_up_after_s, PLANNING_S)
        return given_s > max(self._goals_after_s, oldest_s)

    def take_goal(self, given_s: float, now_s: float) -> None:
        """Wait for a path to this goal, whatever its age."""
        self._goal_given_s, self._last_driving_s = given_s, now_s
        self._route = self.pursuit = None
        self._progress = Progress(self.limits, self.tolerances)

    def take_route(
        self, route: Floats, goal_yaw_rad: float | None, goal_given_s: float, now_s: float
    ) -> bool:
        """False, and nothing changes, if the path is for an old goal."""
        if goal_given_s != self._goal_given_s:
            if not self._is_recent(goal_given_s, now_s):
                return False
            self.take_goal(goal_given_s, now_s)
        self.follow(route, goal_yaw_rad)
        return True

    def follow(self, route: Floats, goal_yaw_rad: float | None) -> None:
        """Another path to the present goal. With an empty one, the robot waits."""
        self._route, self.pursuit = (route, goal_yaw_rad) if len(route) else None, None
        self.wants_new_path = False

    def drop_route(self, goal_given_s: float) -> None:
        """Stop, and wait for another path to the same goal."""
        self._route = self.pursuit = None
        self._refused_goal_s = goal_given_s
        # A goal that was given after the stop may yet set the robot off, and the state must say so.
        if self.state is not DriveState.STOPPED_BY_USER or goal_given_s > self._goals_after_s:
            self.state = DriveState.NO_PATH

    def take_walls(self, walls: Walls) -> None:
        self.walls = walls
        if self.pursuit is not None:
            self.pursuit.take_walls(walls)

    def give_up(self, state: DriveState, now_s: float) -> None:
        """Stop, and stay stopped until a new goal is given."""
        # After an arrival, a goal that was clicked a moment ago is still wanted.
        given_s = -math.inf if self._goal_given_s is None else self._goal_given_s
        self._goals_after_s = given_s if state is DriveState.ARRIVED else max(given_s, now_s)
        self.state, self.command = state, STOP
        self._route = self.pursuit = self._goal_given_s = None

    def tick(self, observed: Observation, now_s: float) -> Command:
        if self.has_goal:
            self._advance(observed, now_s)
        self.log.add(now_s, self.command)
        return self.command

    def _advance(self, observed: Observation, now_s: float) -> None:
        self.state, self.command = self._decide(observed, now_s)
        if self.state is DriveState.DRIVING:
            self._last_driving_s = now_s
            return
        self._progress.pause()
        is_final = self.state in (
            DriveState.ARRIVED,
            DriveState.PLANNER_LOST,
            DriveState.OFF_ROUTE,
            DriveState.NO_PROGRESS,
            DriveState.CANNOT_DRIVE,
        )
        if is_final or now_s - self._last_driving_s > self.tolerances.give_up_after_s:
            self.give_up(self.state, now_s)

    def _decide(self, observed: Observation, now_s: float) -> tuple[DriveState, Command]:
        tolerances, pose = self.tolerances, observed.pose
        if observed.planner_age_s > tolerances.planner_timeout_s:
            return DriveState.PLANNER_LOST, STOP
        has_pose = pose is not None and observed.pose_age_s <= tolerances.pose_timeout_s
        if self._route is None:
            return DriveState.NO_PATH if has_pose else DriveState.POSE_STALE, STOP
        if self.walls is None:
            return DriveState.NO_MAP, STOP
        if not observed.base_listens:
            return DriveState.NO_BASE, STOP
        if pose is None or not has_pose:
            return DriveState.POSE_STALE, STOP
        if observed.scan_age_s > tolerances.scan_timeout_s:
            return DriveState.SCAN_STALE, STOP
        return self._drive(*self._route, self.walls, pose, observed, now_s)

    def _drive(
        self,
        route: Floats,
        goal_yaw_rad: float | None,
        walls: Walls,
        pose: BasePose,
        observed: Observation,
        now_s: float,
    ) -> tuple[DriveState, Command]:
        limits, last = self.limits, self.command
        if self.pursuit is None:
            self.pursuit = self._steering_for(route, goal_yaw_rad, walls)
        pursuit, seen_s = self.pursuit, now_s - observed.pose_age_s
        # The real delay is unknown. Steering expects half of the most, and the guard all of it.
        likely, late = (
            self.log.pose_after(pose, seen_s - share * limits.max_delay_s, now_s)
            for share in (0.5, 1)
        )
        top_speed_m_s = self._top_speed_m_s(pose, observed)
        command = pursuit.command(likely, last, observed.hits, top_speed_m_s)
        if pursuit.error_m > self.tolerances.max_route_error_m:
            return DriveState.OFF_ROUTE, STOP
        if pursuit.has_ended:
            if pursuit.is_near_end:
                return DriveState.ARRIVED, STOP
            self._mend_miss(pose, route, goal_yaw_rad)
        if self._progress.has_stalled(pose, now_s):
            return DriveState.NO_PROGRESS, STOP
        if not self._needs_guard(command):
            return DriveState.DRIVING, command
        if observed.must_give_way and top_speed_m_s < limits.min_speed_m_s + 1e-9:
            return DriveState.OBSTACLE, STOP
        guard = self._guard_for(walls, observed)
        if not guard.route_is_blocked(pursuit, command.speed_m_s):
            if guard.can_stop_after(pose, late, command):
                return DriveState.DRIVING, command
            slower = pursuit.slowest_on_arc(command, last)
            if guard.can_stop_after(pose, late, slower):
                return DriveState.DRIVING, slower
        if pursuit.is_near_end and command.speed_m_s != 0:
            pursuit.end_here()
            return DriveState.DRIVING, STOP
        return DriveState.OBSTACLE, STOP

    def _steering_for(self, route: Floats, goal_yaw_rad: float | None, walls: Walls) -> Steering:
        return Pursuit(route, goal_yaw_rad, walls, self.radius_m, self.limits, self.tolerances)

    def _guard_for(self, walls: Walls, observed: Observation) -> Guard:
        doubts_m = observed.pose_doubt_m, observed.noise_m
        return Guard(walls, observed.hits, self.radius_m, *doubts_m, self.limits)

    def _mend_miss(self, pose: BasePose, route: Floats, goal_yaw_rad: float | None) -> None:
        self.follow(np.array((pose[:2], route[-1])), goal_yaw_rad)

    def _needs_guard(self, command: Command) -> bool:
        """A disc that turns in place can hit nothing."""
        return command.speed_m_s != 0

    def _room_ahead_m(self, pose: BasePose, observed: Observation) -> float:
        hits = observed.unmapped_hits
        ahead = (hits - pose[:2]) @ (math.cos(pose[2]), math.sin(pose[2])) > 0
        return min(nearest_m(hits[ahead], pose), observed.sight_m) - self.radius_m

    def _top_speed_m_s(self, pose: BasePose, observed: Observation) -> float:
        """Whatever the map lacks may be a person, and so may whatever is just out of sight."""
        if observed.sight_m == math.inf:
            return math.inf
        limits, gap_m = self.limits, self._room_ahead_m(pose, observed)
        unseen_m = (WALKING_M_S + abs(self.command.speed_m_s)) * max(
            observed.scan_age_s, SCAN_PERIOD_S
        )
        speed_m_s = limits.speed_to_stop_in(gap_m - unseen_m, WALKING_M_S)
        if observed.is_approached:
            return speed_m_s
        # It is more likely a box, and must be passed.
        return max(speed_m_s, limits.speed_to_stop_in(min(gap_m / 2, STAND_OFF_M)))
