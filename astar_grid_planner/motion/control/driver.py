"""Decide each tick whether a base may move, and say why when it may not."""

import math
from dataclasses import dataclass, field, replace

from ...geometry.poses import Floats
from ...grid.collision.body import Body
from ...grid.collision.walls import Walls
from ..diff_drive import STOP, BasePose, Command, CommandLog, Limits
from ..sensing.senses import Sensed
from .collision_monitor import CollisionMonitor
from .driver_settings import Tolerances
from .path_following import Decision, Moment, PathFollowing
from .people import top_speed_m_s
from .period import Period
from .states import FINAL, DriveState
from .steering import Steering

PLANNING_S = 5.0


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
        self.decision, self.log = Decision(DriveState.IDLE), CommandLog()
        self._goals_after_s = self._last_driving_s = now_s
        self._goal_given_s: float | None = None
        self._refused_goal_s = -math.inf
        self._start_afresh()

    @property
    def state(self) -> DriveState:
        return self.decision.state

    @property
    def command(self) -> Command:
        return self.decision.command

    @property
    def steering(self) -> Steering | None:
        return self.following.steering

    @property
    def has_goal(self) -> bool:
        return self._goal_given_s is not None

    def may_set_off(self, now_s: float) -> bool:
        """Could the robot move again with no new goal?"""
        return self.has_goal or self._is_recent(self._refused_goal_s, now_s)

    def set_goal(self, given_s: float, now_s: float) -> None:
        """Wait for a path to this goal, whatever its age."""
        self._goal_given_s, self._last_driving_s = given_s, now_s
        self._start_afresh()

    def set_route(
        self, route: Floats, goal_yaw_rad: float | None, goal_given_s: float, now_s: float
    ) -> bool:
        """False, and nothing changes, if the path is for an old goal."""
        if goal_given_s != self._goal_given_s:
            if not self._is_recent(goal_given_s, now_s):
                return False
            self.set_goal(goal_given_s, now_s)
        self.following.follow(route, goal_yaw_rad)
        return True

    def drop_route(self, goal_given_s: float) -> None:
        """Stop, and wait for another path to the same goal."""
        if goal_given_s != self._goal_given_s:
            self._start_afresh()
        self.following.follow(None, None)
        self._refused_goal_s = goal_given_s
        # A goal that was given after the stop may yet set the robot off, and the state must say so.
        if self.state is not DriveState.STOPPED_BY_USER or goal_given_s > self._goals_after_s:
            self.decision = Decision(DriveState.NO_PATH)

    def set_walls(self, walls: Walls) -> None:
        self.walls = walls
        if self.steering is not None:
            self.steering.set_walls(walls)

    def give_up(self, state: DriveState, now_s: float, detail: str = "") -> None:
        """Stop, and stay stopped until a new goal is given."""
        # After an arrival, a goal that was clicked a moment ago is still wanted.
        given_s = -math.inf if self._goal_given_s is None else self._goal_given_s
        self._goals_after_s = given_s if state is DriveState.ARRIVED else max(given_s, now_s)
        self.decision, self._goal_given_s = Decision(state, STOP, detail), None
        self._start_afresh()

    def tick(self, observed: Observation, now_s: float) -> Command:
        if self.has_goal:
            self._advance(observed, now_s)
        self.log.add(now_s, self.command)
        return self.command

    def _is_recent(self, given_s: float, now_s: float) -> bool:
        # A goal that had no path at first must not set the robot off much later.
        oldest_s = now_s - max(self.tolerances.give_up_after_s, PLANNING_S)
        return given_s > max(self._goals_after_s, oldest_s)

    def _start_afresh(self) -> None:
        self.following = PathFollowing(self.body, self.limits, self.tolerances)
        self._period = Period()

    def _advance(self, observed: Observation, now_s: float) -> None:
        self._period.on_tick(now_s)
        self.decision = self._decide(observed, now_s)
        if self.state is DriveState.DRIVING:
            self._last_driving_s = now_s
            return
        self.following.progress.pause()
        if self.state in FINAL or now_s - self._last_driving_s > self.tolerances.give_up_after_s:
            self.give_up(self.state, now_s, self.decision.detail)

    def _decide(self, observed: Observation, now_s: float) -> Decision:
        tolerances, pose = self.tolerances, observed.pose
        if observed.planner_age_s > tolerances.planner_timeout_s:
            return Decision(DriveState.PLANNER_LOST)
        has_pose = pose is not None and observed.pose_age_s <= tolerances.pose_timeout_s
        if not self.following.may_move:
            return Decision(DriveState.NO_PATH if has_pose else DriveState.POSE_STALE)
        if self.walls is None:
            return Decision(DriveState.NO_MAP)
        if not observed.base_listens:
            return Decision(DriveState.NO_BASE)
        if self._period.refusal:
            return Decision(DriveState.STEP_LATE, STOP, self._period.refusal)
        if pose is None or not has_pose:
            return Decision(DriveState.POSE_STALE)
        if observed.scan_age_s > tolerances.scan_timeout_s:
            return Decision(DriveState.SCAN_STALE)
        return self.following.decide(self._moment(self.walls, pose, observed, now_s))

    def _moment(self, walls: Walls, pose: BasePose, observed: Observation, now_s: float) -> Moment:
        limits, sensed = replace(self.limits, period_s=self._period.usual_s), observed.sensed
        # The real delay is unknown. Steering expects half of the most, and the monitor all of it.
        likely, late = (
            self.log.pose_after(
                pose, now_s - observed.pose_age_s - share * limits.max_delay_s, now_s
            )
            for share in (0.5, 1)
        )
        slowest = replace(limits, period_s=self._period.longest_s)
        monitor = CollisionMonitor(
            self.body, walls, sensed, slowest, (pose, late), observed.pose_uncertainty_m
        )
        direction = 1 if self.steering is None else self.steering.direction
        speed_m_s, age_s = abs(self.command.speed_m_s), observed.scan_age_s
        top_m_s = top_speed_m_s(self.body, pose, direction, speed_m_s, sensed, age_s, limits)
        must_give_way = sensed.must_give_way and top_m_s < limits.min_speed_m_s + 1e-9
        return Moment(now_s, monitor, likely, self.command, limits, top_m_s, must_give_way)
