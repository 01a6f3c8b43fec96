"""Plan, sense, plan again and drive, as one object that any simulator can call."""

import math
from collections.abc import Sequence
from threading import Thread
from typing import Any

import numpy as np

from ..errors import InputError, finite_number, finite_pose
from ..geometry.polyline import no_points
from ..geometry.poses import Floats, Pose
from ..grid.collision.body import body_of
from ..grid.grid_map import GridMap
from ..grid.keepout import Keepout
from ..maps.keepout_mask import KeepoutSource, read_mask
from ..options import Option
from ..planning.layered_map import LayeredMap
from ..planning.margins import BASE_GOAL_TOLERANCE_M, MARGIN_M, body_and_settings
from ..planning.planner import check_is_map
from ..planning.planner_cache import PlannerCache
from ..planning.replanning import Change, Replanner, Request, answer, route_of
from ..planning.settings import OPTIONS
from ..text import format_number
from .control.driver_settings import DRIVER_OPTIONS, RADIUS_OPTION, driver_settings
from .control.states import DriveState
from .controller import Controller
from .diff_drive import ORIGIN, PERIOD_S, BasePose, Command, pose_after
from .sensing.scan import Scan

NO_SCAN_YET = "no scan has come; only a robot with no laser needs needs_scan=False"
FLAG = Option("True or false")


class Navigator:
    """Drives a differential-drive base to a goal, with the same objects as the ROS nodes.

    The keywords are the driver's parameters, such as `max_speed_m_s`, and the planner's settings.
    The body is a disc of `radius_m`, by default 0.22 m. With a `footprint`, it is that polygon,
    and its paths come from the preset `lattice`.

    >>> navigator = Navigator(GridMap(np.zeros((40, 80)), 0.05), needs_scan=False)
    >>> navigator.set_goal((3.0, 1.0, 0.0))
    >>> navigator.step(0.0, (1.0, 1.0, 0.0)).speed_m_s, navigator.state == "driving"
    (0.05, True)
    """

    def __init__(
        self,
        grid: GridMap,
        radius_m: float | None = None,
        *,
        margin_m: float = MARGIN_M,
        goal_tolerance_m: float = BASE_GOAL_TOLERANCE_M,
        keepout: KeepoutSource | None = None,
        needs_scan: bool = True,
        slam: bool = False,
        **settings: Any,
    ) -> None:
        check_is_map(grid, "Navigator")
        known = (*DRIVER_OPTIONS, "preset", *OPTIONS)
        for name in settings.keys() - known:
            raise InputError(f"there is no setting {name!r}; there are {', '.join(known)}")
        self._rules = driver_settings(settings)
        model = {name: value for name, value in settings.items() if name not in DRIVER_OPTIONS}
        model["goal_tolerance_m"] = goal_tolerance_m
        if radius_m is not None:
            model["radius_m"] = RADIUS_OPTION.checked("radius_m", radius_m, float)
        self.body, self._settings = body_and_settings(
            grid, model, finite_number(margin_m, "margin_m")
        )
        """The body is a Footprint, or the radius of a disc."""
        self.radius_m = body_of(self.body).reach_m
        """Of the disc round the base that holds the body."""
        self._keepout = None if keepout is None else Keepout(read_mask(keepout))
        self._planners, self._map = PlannerCache(drives_base=True), grid.snapshot()
        self._preparing: Thread | None = None
        self._goal: Pose | None = None
        self._needs_scan = FLAG.checked("needs_scan", needs_scan, bool)
        self._is_slam = FLAG.checked("slam", slam, bool)
        if self._is_slam and not self._needs_scan:
            raise InputError("slam needs a laser, so it cannot go with needs_scan=False")
        self._goal_is_new, self._why_no_route = False, ""
        self.short_by_m = 0.0
        """How far the path ends from the goal, where the goal tolerance was needed."""
        self.plans = 0
        """How many searches have been made for this goal."""
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._time_s = self._ticked_s = self._goal_given_s = -math.inf
        self._controller = Controller(
            body_of(self.body), self._rules, self._keepout, self._needs_scan, -math.inf
        )
        self._driver, self._replanner = self._controller.driver, Replanner(drives_base=True)
        self._last_scan: Scan | None = None
        self._integrated = ORIGIN
        self.set_map(self._map)

    @property
    def state(self) -> DriveState:
        """It equals its name as text: `navigator.state == "arrived"`."""
        return DriveState.DRIVING if self._goal_is_new else self._driver.state

    @property
    def has_goal(self) -> bool:
        """False once the robot has arrived or has given up. True while it only waits."""
        return self._goal_is_new or self._driver.has_goal

    @property
    def message(self) -> str:
        """Why the robot stands still or leaves its path, or how far short it has arrived."""
        if self.state is DriveState.ARRIVED and self.short_by_m:
            return f"it ended {format_number(self.short_by_m, 'm')} short of the goal"
        if self.state is DriveState.NO_PATH and self._why_no_route:
            return self._why_no_route
        if self.state is DriveState.SCAN_STALE and self._last_scan is None:
            return NO_SCAN_YET
        return "" if self._goal_is_new else self._controller.cause

    @property
    def pose(self) -> BasePose | None:
        """The given pose, corrected by odometry and by laying the scans over the map."""
        return self._controller.pose

    @property
    def route(self) -> Floats:
        """N x 2, metres."""
        return no_points() if self._replanner.route is None else self._replanner.route[:, :2].copy()

    @property
    def marks(self) -> Floats:
        """Where the laser has found obstacles that the map lacks. N x 2, metres."""
        return self._controller.seen.marks.copy()

    @property
    def route_error_m(self) -> float | None:
        """How far `pose` is from the path."""
        return None if self._driver.steering is None else self._driver.steering.error_m

    def set_goal(self, goal: Sequence[float]) -> None:
        """(x, y, yaw), or (x, y) for any heading. A refused goal also cancels the old one."""
        try:
            self._goal = finite_pose(goal, "goal")
        except InputError:
            self.stop()
            raise
        self._goal_is_new, self.plans, self.short_by_m = True, 0, 0.0

    def set_map(self, grid: GridMap) -> None:
        """A changed map, as from SLAM. Its size and origin may differ."""
        check_is_map(grid, "set_map")
        self._map = grid.snapshot()
        self._controller.set_map(self._map, self._settings, self._is_slam)
        self._layers = LayeredMap(self._map, self._settings, self._keepout, self._controller.seen)
        self._replanner.note(Change.CLEARED)

    def stop(self) -> None:
        """Drop the goal. Every step gives zero until there is a new one."""
        self._goal_is_new = False
        self._driver.give_up(DriveState.STOPPED_BY_USER, self._time_s)

    def step(
        self,
        time_s: float,
        pose: Sequence[float] | None,
        scan: Scan | None = None,
        odometry: Sequence[float] | None = None,
    ) -> Command:
        """Call it every 0.1 s, and at least every 0.5 s. Gives (speed in m/s, turn rate in rad/s).

        `pose` is (x, y, yaw) on the map. `scan` is a new scan, or None. `odometry` is (x, y, yaw)
        in any frame that never jumps, or the measured (speed, turn rate), or None.
        """
        time_s = finite_number(time_s, "time_s")
        believed, measured = _reading(pose, "pose", (3,)), _reading(odometry, "odometry", (2, 3))
        if scan is not None and not isinstance(scan, Scan):
            raise InputError(f"scan must be a Scan or None, not {type(scan).__name__}")
        if time_s < self._time_s:
            self._start_afresh()  # the simulator was reset, so nothing from before still holds
        self._sense(time_s, believed, scan, self._odometry_pose(measured, time_s))
        self._time_s = time_s
        if time_s - self._ticked_s < 0.9 * PERIOD_S:
            return self._driver.command
        self._ticked_s = time_s
        if self._goal_is_new:
            self._goal_is_new, self._goal_given_s = False, time_s
            self._controller.set_goal(time_s)
            self._replanner.note(Change.GOAL)
        pose_age_s = time_s - self._controller.pose_time_s
        if self._driver.has_goal and pose_age_s <= self._driver.tolerances.pose_timeout_s:
            self._plan_if_due()
        return self._controller.tick(time_s)

    def _odometry_pose(self, measured: tuple[float, ...] | None, time_s: float) -> Any:
        if measured is None or len(measured) == 3:
            return measured
        elapsed_s = min(time_s - self._time_s, 1.0)
        self._integrated = pose_after(self._integrated, Command(*measured), elapsed_s)
        return self._integrated

    def _sense(self, time_s: float, believed: Any, scan: Scan | None, odometry: Any) -> None:
        if believed is not None:
            self._controller.on_pose(time_s, believed, odometry)
            # The same object again is the old scan, which was taken somewhere else.
            if scan is not None and scan is not self._last_scan:
                self._last_scan = scan
                self._controller.on_scan(time_s, scan)

    def _plan_if_due(self) -> None:
        if (seen := self._controller.seen) is not self._layers.seen:
            before, self._layers = self._layers, self._layers.with_seen(seen)
            if self._layers.has_more_marks_than(before) and not self._replanner.lacks_route:
                self._replanner.note(Change.MAP)
        for change in self._controller.pop_changes():
            self._replanner.note(change)
        if (request := self._replanner.next_request(self._request)) is None:
            return
        if self._preparing is not None:
            self._preparing.join()  # so that a drive never depends on how fast that thread was
        try:
            planner, *_, result = answer(request, self._planners)
        finally:
            self._replanner.finish(request, was_answered=True)
        if result is not None:
            self.plans += 1
            if job := self._planners.goal_job(planner, result, request.unmarked or request.grid):
                self._preparing = Thread(target=job, daemon=True)
                self._preparing.start()
            self._why_no_route, self.short_by_m = result.message, result.short_by_m
            self._replanner.sent(route := route_of(result))
            goal_yaw_rad = (*result.goal, None)[2]
            self._controller.on_path(route, goal_yaw_rad, self._goal_given_s, self._time_s)

    def _request(self) -> Request:
        return Request(
            self._layers.grid,
            self._settings,
            self.pose,
            self._goal,
            goal_tolerance_m=self._settings.goal_tolerance_m,
            unmarked=self._layers.unmarked,
        )


def _reading(values: Any, name: str, lengths: tuple[int, ...]) -> tuple[float, ...] | None:
    """None also for NaN, which is how a sensor says that it does not know."""
    if values is None:
        return None
    try:
        numbers = np.array(values, dtype=np.float64).ravel()
    except (TypeError, ValueError):
        numbers = np.empty(0)
    if len(numbers) not in lengths:
        forms = "(x, y, yaw) or (speed, turn rate)" if 2 in lengths else "(x, y, yaw)"
        raise InputError(f"{name} must be {forms}, not {values!r:.60}")
    return tuple(numbers.tolist()) if (np.abs(numbers) < 1e9).all() else None
