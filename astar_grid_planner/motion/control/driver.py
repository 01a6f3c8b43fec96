"""Decide each tick whether a base may move, and say why when it may not."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from ...grid.body import Body, PolygonBody
from ...grid.grid_map import Floats
from ...grid.polyline import no_points
from ...grid.walls import Walls
from ..diff_drive import STOP, BasePose, Command, CommandLog, Limits
from ..sensing.senses import Sensed
from .collision_monitor import CollisionMonitor
from .driver_settings import Tolerances
from .people import top_speed_m_s
from .period import Period
from .progress import Progress
from .pursuit import Pursuit
from .recovery import Recovery
from .states import BLOCKED, FINAL, DriveState
from .steering import Steering, slowest_on_arc
from .tracking import Tracking

PLANNING_S = 5.0
MOST_MISSES = 3


@dataclass(frozen=True)
class Observation:
    """What is known at one tick. An age is infinite for something that never came."""

    pose: BasePose | None
    pose_age_s: float = 0.0
    planner_age_s: float = 0.0
    scan_age_s: float = 0.0
    base_listens: bool = True
    pose_uncertainty_m: float = 0.0
    sensed: Sensed = field(default_factory=Sensed)


class Driver:
    """Paths come with the time at which their goal was given. A polygon's have a yaw column.

    A goal from before the driver started, or before it last gave up, never moves the robot,
    however often its path is planned again.
    """

    def __init__(self, body: Body, limits: Limits, tolerances: Tolerances, now_s: float) -> None:
        self.body, self.limits, self.tolerances = body, limits, tolerances
        self.walls: Walls | None = None
        self.state, self.command, self.log = DriveState.IDLE, STOP, CommandLog()
        self.detail = ""
        """More about the state, where there is more to say."""
        self.steering: Steering | None = None
        self.obstacles = no_points()
        """While it is blocked: the hits round it, and the unseen places that it has stopped for."""
        self.wants_new_path = False
        """Its path no longer begins where it is, or has ended beside the goal."""
        self._route: tuple[Floats, float | None] | None = None
        self._goals_after_s = now_s
        self._goal_given_s: float | None = None
        self._refused_goal_s = -math.inf
        self._begin_goal(now_s)

    @property
    def has_goal(self) -> bool:
        return self._goal_given_s is not None

    @property
    def has_route(self) -> bool:
        return self._route is not None

    def may_set_off(self, now_s: float) -> bool:
        """Could the robot move again with no new goal?"""
        return self.has_goal or self._is_recent(self._refused_goal_s, now_s)

    def set_goal(self, given_s: float, now_s: float) -> None:
        """Wait for a path to this goal, whatever its age."""
        self._goal_given_s, self._route, self.steering = given_s, None, None
        self._begin_goal(now_s)

    def set_route(
        self, route: Floats, goal_yaw_rad: float | None, goal_given_s: float, now_s: float
    ) -> bool:
        """False, and nothing changes, if the path is for an old goal."""
        if goal_given_s != self._goal_given_s:
            if not self._is_recent(goal_given_s, now_s):
                return False
            self.set_goal(goal_given_s, now_s)
        self._follow(route, goal_yaw_rad)
        return True

    def drop_route(self, goal_given_s: float) -> None:
        """Stop, and wait for another path to the same goal."""
        if goal_given_s != self._goal_given_s:
            self._recovery = Recovery()
        self._route = self.steering = None
        self._refused_goal_s, self.wants_new_path = goal_given_s, False
        # A goal that was given after the stop may yet set the robot off, and the state must say so.
        if self.state is not DriveState.STOPPED_BY_USER or goal_given_s > self._goals_after_s:
            self.state, self.detail = DriveState.NO_PATH, ""

    def set_walls(self, walls: Walls) -> None:
        self.walls = walls
        if self.steering is not None:
            self.steering.set_walls(walls)

    def give_up(self, state: DriveState, now_s: float, detail: str = "") -> None:
        """Stop, and stay stopped until a new goal is given."""
        # After an arrival, a goal that was clicked a moment ago is still wanted.
        given_s = -math.inf if self._goal_given_s is None else self._goal_given_s
        self._goals_after_s = given_s if state is DriveState.ARRIVED else max(given_s, now_s)
        self.state, self.detail, self.command, self.wants_new_path = state, detail, STOP, False
        self._route = self.steering = self._goal_given_s = None

    def tick(self, observed: Observation, now_s: float) -> Command:
        if self.has_goal:
            self._advance(observed, now_s)
        self.log.add(now_s, self.command)
        return self.command

    def _is_recent(self, given_s: float, now_s: float) -> bool:
        # A goal that had no path at first must not set the robot off much later.
        oldest_s = now_s - max(self.tolerances.give_up_after_s, PLANNING_S)
        return given_s > max(self._goals_after_s, oldest_s)

    def _begin_goal(self, now_s: float) -> None:
        self._last_driving_s, self._misses = now_s, 0
        self._progress = Progress(self.limits, self.tolerances)
        self._period, self._recovery = Period(), Recovery()

    def _follow(self, route: Floats, goal_yaw_rad: float | None) -> None:
        self._route, self.steering, self.wants_new_path = (route, goal_yaw_rad), None, False

    def _advance(self, observed: Observation, now_s: float) -> None:
        self._period.on_tick(now_s)
        if self._period.usual_s != self.limits.period_s and not self._period.refusal:
            self.limits = replace(self.limits, period_s=self._period.usual_s)
        self.detail = ""
        self.state, self.command = self._decide(observed, now_s)
        if self.state is DriveState.DRIVING:
            self._last_driving_s = now_s
            return
        self._progress.pause()
        if self.state in FINAL or now_s - self._last_driving_s > self.tolerances.give_up_after_s:
            self.give_up(self.state, now_s, self.detail)

    def _decide(self, observed: Observation, now_s: float) -> tuple[DriveState, Command]:
        tolerances, pose = self.tolerances, observed.pose
        if observed.planner_age_s > tolerances.planner_timeout_s:
            return DriveState.PLANNER_LOST, STOP
        has_pose = pose is not None and observed.pose_age_s <= tolerances.pose_timeout_s
        if self._route is None and not self._recovery.is_stuck:
            return DriveState.NO_PATH if has_pose else DriveState.POSE_STALE, STOP
        if self.walls is None:
            return DriveState.NO_MAP, STOP
        if not observed.base_listens:
            return DriveState.NO_BASE, STOP
        if self._period.refusal:
            self.detail = self._period.refusal
            return DriveState.STEP_LATE, STOP
        if pose is None or not has_pose:
            return DriveState.POSE_STALE, STOP
        if observed.scan_age_s > tolerances.scan_timeout_s:
            return DriveState.SCAN_STALE, STOP
        return self._move(self.walls, pose, observed, now_s)

    def _move(
        self, walls: Walls, pose: BasePose, observed: Observation, now_s: float
    ) -> tuple[DriveState, Command]:
        limits, recovery, seen_s = self.limits, self._recovery, now_s - observed.pose_age_s
        # The real delay is unknown. Steering expects half of the most, and the monitor all of it.
        likely, late = (
            self.log.pose_after(pose, seen_s - share * limits.max_delay_s, now_s)
            for share in (0.5, 1)
        )
        monitor = CollisionMonitor(
            self.body,
            walls,
            observed.sensed,
            replace(limits, period_s=self._period.longest_s),
            (pose, late),
            observed.pose_uncertainty_m,
        )
        top_m_s = self._top_speed_m_s(pose, observed)
        gives_way = observed.sensed.must_give_way and top_m_s < limits.min_speed_m_s + 1e-9
        if (behaviour := recovery.behaviour) is not None:
            if self._progress.has_stalled(pose, now_s):
                return DriveState.NO_PROGRESS, STOP
            command = STOP if gives_way else recovery.command(monitor, likely, self.command, limits)
            self.wants_new_path |= recovery.behaviour is None and behaviour.needs_new_path
            self.detail = behaviour.activity
            return DriveState.DRIVING, command
        if self._route is None:
            state, command = DriveState.NO_PATH, STOP
        elif self.wants_new_path:
            has_stalled = self._progress.has_stalled(pose, now_s)
            return DriveState.NO_PROGRESS if has_stalled else DriveState.DRIVING, STOP
        else:
            if self.steering is None:
                self.steering = self._steering_for(*self._route, walls)
            self.steering.limits = limits
            command = self.steering.command(likely, self.command, monitor.hits, top_m_s)
            if ending := self._ending(self.steering, self._route[1], pose, now_s):
                return ending, STOP
            if gives_way and (command.speed_m_s or self.body.swings):
                self.obstacles = monitor.hits
                return DriveState.OBSTACLE, STOP
            state, command = self._check(command, self.steering, monitor, now_s)
        if state in (*BLOCKED, DriveState.NO_PATH):
            recovery.on_blocked(monitor, now_s)
        elif command != STOP:
            recovery.on_free_run()
        return state, command

    def _top_speed_m_s(self, pose: BasePose, observed: Observation) -> float:
        direction = 1 if self.steering is None else self.steering.direction
        speed_m_s, age_s = abs(self.command.speed_m_s), observed.scan_age_s
        return top_speed_m_s(
            self.body, pose, direction, speed_m_s, observed.sensed, age_s, self.limits
        )

    def _steering_for(self, route: Floats, goal_yaw_rad: float | None, walls: Walls) -> Steering:
        body, rules = self.body, (self.limits, self.tolerances)
        if isinstance(body, PolygonBody):
            return Tracking(route, goal_yaw_rad, walls, body, *rules)
        return Pursuit(route[:, :2], goal_yaw_rad, walls, body.reach_m, *rules)

    def _ending(
        self, steering: Steering, goal_yaw_rad: float | None, pose: BasePose, now_s: float
    ) -> DriveState | None:
        """The state in which this tick stands still, if the path cannot simply be followed on."""
        if steering.refusal:
            self.detail = steering.refusal
            return DriveState.CANNOT_DRIVE
        if steering.error_m > self.tolerances.max_route_error_m:
            return DriveState.OFF_ROUTE
        if steering.has_ended and steering.is_near_end:
            return DriveState.ARRIVED
        if self._progress.has_stalled(pose, now_s) or self._misses > MOST_MISSES:
            return DriveState.NO_PROGRESS
        if not steering.has_ended:
            return None
        if (route := steering.route_to_end(pose)) is not None:
            self._follow(route, goal_yaw_rad)
        else:
            self._misses, self.wants_new_path = self._misses + 1, True
        return DriveState.DRIVING

    def _check(
        self, command: Command, steering: Steering, monitor: CollisionMonitor, now_s: float
    ) -> tuple[DriveState, Command]:
        """The command, a slower one, or a stop."""
        if command == STOP or not (command.speed_m_s or self.body.swings):
            return DriveState.DRIVING, command
        ahead, unseen = steering.ahead(monitor.look_ahead_m(command.speed_m_s)), no_points()
        if command.speed_m_s > 0 and self._recovery.tests_laser(ahead, monitor, now_s):
            return DriveState.DRIVING, monitor.brake(self.command)
        if not monitor.route_is_blocked(ahead):
            for each in (command, slowest_on_arc(command, self.command, self.limits)):
                if (hazard := monitor.check_command(each)) is None:
                    return DriveState.DRIVING, each
                unseen = hazard.unseen
        if len(unseen) and (self.command != STOP or self._recovery.looks(unseen, monitor, now_s)):
            return DriveState.DRIVING, STOP
        if steering.is_near_end and command.speed_m_s != 0:
            steering.end_here()
            return DriveState.DRIVING, STOP
        self.obstacles = np.vstack((monitor.hits, unseen))
        return DriveState.CANNOT_SEE if len(unseen) else DriveState.OBSTACLE, STOP
