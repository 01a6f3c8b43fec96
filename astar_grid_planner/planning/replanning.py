"""When to plan again, from where, and when an old path is still good."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import Enum
from threading import Event
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..geometry.footprint import Footprint
from ..geometry.polyline import corners_only, nearest_on_path, segment_lengths, stretch, wrap_angles
from ..geometry.poses import Floats, Pose
from ..grid.costs import TOUCH_M
from ..grid.grid_map import GridMap
from ..spaces.result import PlanResult, Status
from ..spaces.settings import Settings
from .methods import find_route
from .planner import Planner
from .planner_cache import PlannerCache
from .suggested_ends import choose_ends

SETTLE_S = 0.25
"""A pose from this soon after the robot was put on a new start may show its old place."""
STALE_POSE_S = 2.0
CORRECTED_S = 0.5
CLOCKS_HINT = "the clocks must agree, and a simulator needs use_sim_time:=true"
START_TOLERANCE_M = 0.15
"""A base that stands beside a wall may seem to be in it, since no map and no pose is exact."""
HEADING_WEIGHT_M = 0.5
WORTH_A_CHANGE_M = 0.5
"""A good path gives way only to one that is this much shorter, so that a base never dithers."""


class Change(Enum):
    MAP = "map"
    START = "start"
    GOAL = "goal"
    SETTINGS = "settings"
    CLEARED = "cleared"
    """The map has changed, and an obstacle has gone, so there may be a shorter way."""
    BLOCKED = "blocked"
    """A base cannot follow its path from where it stands."""

    @property
    def is_users(self) -> bool:
        return self in (Change.START, Change.GOAL, Change.SETTINGS)


class TimedPose(NamedTuple):
    pose: Pose
    time_s: float


@dataclass(frozen=True, eq=False)
class Request:
    grid: GridMap
    settings: Settings
    start: Pose | None
    goal: Pose | None
    direct: bool = False
    chooses_ends: bool = False
    """Pick whichever end is missing."""
    is_watched: bool = False
    """Record the search in the documented order, and take the path from it."""
    old_route: Floats | None = None
    """A path to keep if it is still good. See `route_of`."""
    seeks_shorter: bool = False
    """Even then, see if there is a much shorter one."""
    goal_tolerance_m: float = 0.0
    stops_near_goal: bool = False
    """A robot that is about as near to a blocked goal as it can get stays where it is."""
    start_tolerance_m: float = 0.0
    """If a vehicle overlaps a wall at its start, its path may begin this far from there."""
    unmarked: GridMap | None = None
    """The map without the obstacles that a laser has added, if it has added any."""
    cancel: Event = field(default_factory=Event)


class Answer(NamedTuple):
    planner: Planner
    start: Pose | None
    goal: Pose | None
    result: PlanResult | None = None
    """None if an end is missing, or if the old path is kept."""


class Replanner:
    """Hands out one request at a time. Tell it of each change, each answer and each path sent."""

    def __init__(self, drives_base: bool) -> None:
        self.drives_base = drives_base
        self.route: Floats | None = None
        """The last one that was sent."""
        self.user_is_waiting = True
        """False while only the map has changed since that path."""
        self._running: Request | None = None
        self._changes: set[Change] = set()
        self._has_chosen_ends = False

    @property
    def lacks_route(self) -> bool:
        return self.route is not None and len(self.route) == 0

    def note(self, change: Change) -> None:
        self._changes.add(change)
        # A new map does not cancel a search, or maps that come fast would starve every answer.
        if change.is_users:
            self.user_is_waiting = True
            if self._running is not None:
                self._running.cancel.set()

    def next_request(self, read_inputs: Callable[[], Request]) -> Request | None:
        """None if there is nothing to do now. Raises InputError if the user must be refused."""
        if self._running is not None or not self._changes:
            return None
        changes, self._changes = self._changes, set()
        try:
            request = read_inputs()
        except InputError:
            if self.user_is_waiting:
                raise
            # A base has stopped for want of a pose. Look at the new map once it is back.
            self._changes |= changes
            return None
        if self.drives_base:
            # It never waits for a recording, and is never sent to a place that nobody chose.
            old_route = None if self.user_is_waiting or Change.BLOCKED in changes else self.route
            request = replace(
                request,
                is_watched=False,
                chooses_ends=False,
                old_route=old_route,
                stops_near_goal=True,
                start_tolerance_m=START_TOLERANCE_M,
                seeks_shorter=Change.CLEARED in changes,
            )
        self._running = replace(request, chooses_ends=False) if self._has_chosen_ends else request
        return self._running

    def finish(self, request: Request, was_answered: bool) -> bool:
        """True if what came of the request is still wanted."""
        self._running = None
        is_wanted = not request.cancel.is_set()
        self._has_chosen_ends |= is_wanted and was_answered and request.chooses_ends
        return is_wanted

    def sent(self, route: Floats) -> None:
        self.route, self.user_is_waiting = route, False

    def start_from(
        self, given: TimedPose | None, locate: Callable[[], TimedPose], now_s: float
    ) -> Pose | None:
        """Where a base is. For any other robot, the given start until the robot has left it."""
        try:
            robot = locate()
        except InputError as error:
            if self.drives_base:
                raise InputError(f"the robot's pose is not known: {error}") from None
            return given and given.pose
        if self.drives_base and (age_s := abs(now_s - robot.time_s)) > STALE_POSE_S:
            raise InputError(f"the robot's pose is {age_s:.1f} s old; {CLOCKS_HINT}")
        if self.drives_base or given is None:
            return robot.pose
        is_elsewhere = math.dist(robot.pose[:2], given.pose[:2]) > 1e-6
        return robot.pose if is_elsewhere and robot.time_s > given.time_s + SETTLE_S else given.pose


def corrected_or(corrected: TimedPose | None, believed: TimedPose) -> TimedPose:
    """The driver's corrected pose while it is recent, and else the localiser's."""
    is_recent = corrected is not None and abs(corrected.time_s - believed.time_s) < CORRECTED_S
    return corrected if corrected and is_recent else believed


def check_has_body(settings: Settings) -> None:
    if settings.radius_m == 0:
        raise InputError("radius_m is 0, but a real base has a body; use the preset robot")


def answer(request: Request, planners: PlannerCache) -> Answer:
    """The slow part, which may run on another thread."""
    planner, start, goal = planners.get(request.grid, request.settings), request.start, request.goal
    if request.chooses_ends:
        start, goal = choose_ends(planner, start, goal)
    if start is None or goal is None:
        return Answer(planner, start, goal)
    old = request.old_route
    old = old if old is not None and route_is_still_good(planner, old, start) else None
    if old is not None and not request.seeks_shorter:
        return Answer(planner, start, goal)
    result = find_route(
        planner,
        planner.family.start_that_fits(start, request.start_tolerance_m)
        if request.start_tolerance_m
        else start,
        goal,
        direct=request.direct,
        goal_tolerance_m=request.goal_tolerance_m,
        record=request.is_watched,
        cancel=request.cancel,
    )
    if request.unmarked is not None and (result.short_by_m or not result.found):
        result = _with_marks_blamed(planner, request.unmarked, result, goal)
    if request.stops_near_goal and result.short_by_m:
        result = _ended_here(planner, result, goal, request.goal_tolerance_m) or result
    if old is not None and not _is_much_better(result, old, goal):
        return Answer(planner, start, goal)
    return Answer(planner, start, goal, result)


def _ended_here(
    planner: Planner, result: PlanResult, goal: Pose, tolerance_m: float
) -> PlanResult | None:
    """Stay here if that is near enough. A base would circle an obstacle on its goal."""
    short_m = math.dist(result.start[:2], goal[:2])
    if short_m > min(tolerance_m, result.short_by_m + WORTH_A_CHANGE_M):
        return None
    here = planner.plan(result.start, (*result.start[:2], *goal[2:]), goal_tolerance_m=0)
    return replace(here, query=result.query) if here.found and here.length == 0 else None


def _with_marks_blamed(
    planner: Planner, unmarked: GridMap, result: PlanResult, goal: Pose
) -> PlanResult:
    """Fail if only marks close the way, so that a base waits for someone in a door."""
    exact = planner.plan(result.start, goal, goal_tolerance_m=0)
    if exact.failure is None:
        return result
    if not planner.updated(unmarked).plan(result.start, goal, goal_tolerance_m=0).found:
        return result
    if result.found and exact.status not in (Status.NO_PATH, Status.GAVE_UP):
        return result
    return replace(exact, failure=exact.failure._replace(is_from_marks=True))


def _is_much_better(result: PlanResult, old_route: Floats, goal: Pose) -> bool:
    if result.length is None:
        return False
    old_ends_short = result.settings.exact_ends and math.dist(old_route[-1, :2], goal[:2]) > TOUCH_M
    left_m = float(segment_lengths(_ahead_of(result.start, old_route)).sum())
    return (old_ends_short and result.short_by_m == 0) or result.length < left_m - WORTH_A_CHANGE_M


def route_of(result: PlanResult) -> Floats:
    """The path as a base drives it: N x 2 corners, or for a polygon N x 3 poses."""
    if isinstance(result.settings.body, Footprint):
        return result.route.rows
    return corners_only(result.path)


def _ahead_of(robot: Pose, route: Floats) -> Floats:
    if route.shape[1] == 3:
        # A path that reverses passes a place twice, but with two headings.
        off = route - robot
        off[:, 2] = HEADING_WEIGHT_M * wrap_angles(off[:, 2])
        return route[np.linalg.norm(off, axis=1).argmin() :]
    return stretch(route, nearest_on_path(route, np.array(robot[:2]))[1])


def route_is_still_good(planner: Planner, route: Floats, robot: Pose) -> bool:
    """True if what lies ahead of the robot is on the map and keeps its body off the walls."""
    return len(route) > 0 and planner.family.is_path_valid(_ahead_of(robot, route))
