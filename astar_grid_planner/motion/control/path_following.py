"""Follow the paths to one goal: steer, check each command, and recover where that fails."""

import math
from typing import NamedTuple

from ...geometry.polyline import no_points
from ...geometry.poses import Floats
from ...grid.collision.body import Body, PolygonBody
from ..diff_drive import STOP, BasePose, Command, Limits
from .collision_monitor import CollisionMonitor
from .driver_settings import Tolerances
from .progress import ProgressChecker
from .pursuit import Pursuit
from .recovery import Recovery
from .states import BLOCKED, DriveState
from .steering import Steering, braking_on_arc, slowest_on_arc
from .tracking import Tracking

MOST_MISSES = 3
RECENT_S = 20.0
NO_SIGHT = "the robot gets no further, because its laser cannot show that the way is free"
CLEAR_FOR_S = 1.0
"""Beside a wall, noise makes the odd scan look clear. A base that stopped there waits for more."""


class Decision(NamedTuple):
    state: DriveState
    command: Command = STOP
    detail: str = ""
    """More about the state, where there is more to say."""
    obstacles: Floats = no_points()
    """If it is blocked: the hits round it, also the remembered ones."""


PAUSE = Decision(DriveState.DRIVING)


class Moment(NamedTuple):
    now_s: float
    monitor: CollisionMonitor
    likely: BasePose
    """Where the base will be when the next command acts."""
    last: Command
    limits: Limits
    top_speed_m_s: float
    must_give_way: bool


class PathFollowing:
    def __init__(self, body: Body, limits: Limits, tolerances: Tolerances) -> None:
        self._body, self._tolerances = body, tolerances
        self.progress, self._recovery = ProgressChecker(limits, tolerances), Recovery()
        self.route: Floats | None = None
        self.steering: Steering | None = None
        self.wants_new_path = False
        """Its path no longer begins where it is, or has ended beside the goal."""
        self._goal_yaw_rad: float | None = None
        self._misses = 0
        self._stopped_near_s = self._unseen_s = -math.inf

    @property
    def may_move(self) -> bool:
        """True with a path, and also if it was blocked, since it may then try to get clear."""
        return self.route is not None or self._recovery.is_stuck

    def follow(self, route: Floats | None, goal_yaw_rad: float | None) -> None:
        self.route, self._goal_yaw_rad = route, goal_yaw_rad
        self.steering, self.wants_new_path = None, False

    def decide(self, moment: Moment) -> Decision:
        recovery, monitor = self._recovery, moment.monitor
        is_under_way = self.route is not None or recovery.behaviour is not None
        if is_under_way and self.progress.has_stalled(monitor.pose, moment.now_s):
            is_for_sight = moment.now_s - self._unseen_s < RECENT_S
            return Decision(DriveState.NO_PROGRESS, STOP, NO_SIGHT if is_for_sight else "")
        if recovery.behaviour is not None:
            return self._recover(moment)
        if self.wants_new_path:
            return PAUSE
        decision = Decision(DriveState.NO_PATH)
        if self.route is not None:
            steering = self.steering = self.steering or self._steering_for(self.route, moment)
            steering.limits = moment.limits
            command = steering.command(
                moment.likely, moment.last, monitor.hits, moment.top_speed_m_s
            )
            if ending := self._ending(steering, monitor.pose):
                return ending
            if command == STOP or not (command.speed_m_s or self._body.swings):
                return Decision(DriveState.DRIVING, command)
            if moment.must_give_way:
                return Decision(DriveState.OBSTACLE)
            decision = self._check(command, steering, moment)
        if decision.state in (*BLOCKED, DriveState.NO_PATH):
            recovery.on_blocked(monitor, moment.now_s)
            self.progress.on_blocked(monitor.pose)
        elif decision.command != STOP:
            recovery.on_free_run()
        return decision

    def _steering_for(self, route: Floats, moment: Moment) -> Steering:
        body, walls, rules = self._body, moment.monitor.walls, (moment.limits, self._tolerances)
        if isinstance(body, PolygonBody):
            return Tracking(route, self._goal_yaw_rad, walls, body, *rules)
        return Pursuit(route[:, :2], self._goal_yaw_rad, walls, body.reach_m, *rules)

    def _recover(self, moment: Moment) -> Decision:
        behaviour = self._recovery.behaviour
        assert behaviour is not None
        if moment.must_give_way:
            return Decision(DriveState.OBSTACLE)
        command = behaviour.command(moment.monitor, moment.likely, moment.last, moment.limits)
        if command is None:
            # A path that came in the meantime begins with a heading that the body has left.
            is_outdated = self._body.swings and self.steering is None
            self._recovery.end_behaviour()
            self.wants_new_path = behaviour.needs_new_path or is_outdated
        return Decision(DriveState.DRIVING, command or STOP, behaviour.activity)

    def _ending(self, steering: Steering, pose: BasePose) -> Decision | None:
        """None while the path can simply be followed on."""
        if steering.refusal:
            return Decision(DriveState.CANNOT_DRIVE, STOP, steering.refusal)
        if steering.error_m > self._tolerances.max_route_error_m:
            return Decision(DriveState.OFF_ROUTE)
        if not steering.has_ended:
            return None
        if steering.is_near_end:
            return Decision(DriveState.ARRIVED)
        if (route := steering.route_to_end(pose)) is not None:
            self.follow(route, self._goal_yaw_rad)
        else:
            self._misses, self.wants_new_path = self._misses + 1, True
        return Decision(DriveState.NO_PROGRESS) if self._misses > MOST_MISSES else PAUSE

    def _check(self, command: Command, steering: Steering, moment: Moment) -> Decision:
        """The command, a slower one, or a stop."""
        monitor, last, limits = moment.monitor, moment.last, moment.limits
        ahead, unseen = steering.ahead(monitor.look_ahead_m(command.speed_m_s)), no_points()
        may_look, speed_m_s = self._recovery.may_look(monitor.pose), command.speed_m_s
        # A polygon must look early, while it still has room to turn.
        is_checked = speed_m_s < 0 or (speed_m_s > 0 and may_look)
        if is_checked and (doubt := monitor.check_beams(ahead, is_reversing=speed_m_s < 0)):
            if last.speed_m_s == 0:
                return self._look_at(doubt.unseen, moment)
            command = braking_on_arc(command, last, limits)
        if not monitor.route_is_blocked(ahead):
            safe = monitor.first_safe(command, slowest_on_arc(command, last, limits))
            if not isinstance(safe, Command):
                unseen = safe.unseen
                if monitor.is_too_near and len(unseen) == 0:
                    self._stopped_near_s = moment.now_s
            elif moment.now_s - self._stopped_near_s > CLEAR_FOR_S:
                return Decision(DriveState.DRIVING, safe)
        if len(unseen) and may_look:
            return self._look_at(unseen, moment) if last == STOP else PAUSE
        if steering.is_near_end and speed_m_s:
            steering.end_here()
            return PAUSE
        if len(unseen):
            return self._look_at(unseen, moment)
        return Decision(DriveState.OBSTACLE, obstacles=monitor.hits)

    def _look_at(self, unseen: Floats, moment: Moment) -> Decision:
        monitor, self._unseen_s = moment.monitor, moment.now_s
        if not self._recovery.may_look(monitor.pose):
            return Decision(DriveState.CANNOT_SEE, obstacles=monitor.hits)
        self._recovery.begin_look(unseen, monitor)
        return PAUSE
