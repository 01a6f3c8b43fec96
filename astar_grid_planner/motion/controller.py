"""All that a base does between a path and its wheels. The Navigator and the node each have one."""

import math
from dataclasses import replace

from ..geometry.poses import Floats
from ..grid.collision.body import Body
from ..grid.collision.walls import Walls
from ..grid.cost_rule import CostRule
from ..grid.grid_map import GridMap
from ..grid.keepout import Keepout
from ..planning.layered_map import NOTHING_SEEN, Seen
from ..planning.replanning import Change
from .control.driver import Driver, Observation
from .control.driver_settings import Tolerances
from .control.states import BLOCKED, CAUSES, DriveState
from .diff_drive import ORIGIN, BasePose, Command, Limits
from .sensing.beams import Beams
from .sensing.obstacle_layer import ObstacleLayer
from .sensing.scan import Scan
from .sensing.senses import Senses

POSE_UNCERTAINTY_M = 0.005
ASK_AGAIN_S = 1.5


class Controller:
    """Give it the map, poses, scans and paths. It tells the planner `seen` and `pop_changes()`."""

    def __init__(
        self,
        body: Body,
        rules: tuple[Limits, Tolerances],
        keepout: Keepout | None,
        needs_scan: bool,
        now_s: float,
    ) -> None:
        self.body, self._keepout, self._needs_scan = body, keepout, needs_scan
        self.driver, self.senses = Driver(body, *rules, now_s), Senses(body)
        self._layer: ObstacleLayer | None = None
        self._changes: set[Change] = set()
        self._goal_given_s = self._asked_s = -math.inf

    @property
    def pose(self) -> BasePose | None:
        """The corrected pose."""
        return self.senses.tracker.pose

    @property
    def pose_time_s(self) -> float:
        return self.senses.tracker.time_s

    @property
    def seen(self) -> Seen:
        return NOTHING_SEEN if self._layer is None else self._layer.seen

    @property
    def detail(self) -> str:
        """What it knows of the state's cause, or ""."""
        is_stale = self.driver.state is DriveState.SCAN_STALE
        return self.senses.laser_fault if is_stale else self.driver.decision.detail

    @property
    def cause(self) -> str:
        return self.detail or CAUSES.get(self.driver.state, "")

    def pop_changes(self) -> set[Change]:
        changes, self._changes = self._changes, set()
        return changes

    def set_rules(self, rules: tuple[Limits, Tolerances], now_s: float) -> None:
        """Change the limits. It forgets its goal and its map, and keeps what it has seen."""
        self.driver = Driver(self.body, *rules, now_s)

    def set_map(self, grid: GridMap, rule: CostRule, is_slam: bool) -> None:
        """Take in a map. While SLAM builds it, the laser alone says which unknown is floor."""
        self.senses.set_map(grid, rule)
        is_slam &= self._needs_scan
        if self._layer is None:
            self._layer = ObstacleLayer(self.body, grid, rule, is_slam)
        else:
            self._layer.set_map(grid, rule, is_slam)
        zoned = grid if self._keepout is None else self._keepout.apply_to(grid, rule)
        rule = replace(rule, allow_unknown=rule.allow_unknown or is_slam)
        self.driver.set_walls(Walls.of(zoned, rule))

    def set_goal(self, now_s: float) -> None:
        """Wait for the paths of a goal that is given now."""
        self.driver.set_goal(now_s, now_s)
        self._note_goal(now_s, now_s)

    def on_path(
        self, route: Floats, goal_yaw_rad: float | None, goal_given_s: float, now_s: float
    ) -> bool:
        """Follow a path, or wait if it is empty. False if it is for an old goal."""
        self._note_goal(goal_given_s, now_s)
        if len(route):
            return self.driver.set_route(route, goal_yaw_rad, goal_given_s, now_s)
        self.driver.drop_route(goal_given_s)
        return True

    def on_pose(self, time_s: float, believed: BasePose, odometry: BasePose | None) -> None:
        tracker, driver, commanded = self.senses.tracker, self.driver, None
        if driver.has_goal:  # or a joystick may be driving
            lag_s = driver.limits.max_delay_s / 2
            commanded = driver.log.pose_after(ORIGIN, tracker.time_s - lag_s, time_s - lag_s)
        tracker.on_pose(time_s, believed, odometry, commanded)

    def on_scan(self, time_s: float, scan: Scan, axes: Floats | None = None) -> None:
        """Take in a scan, straight after its pose. `axes` are as for `Beams`."""
        view = self.senses.on_scan(time_s, Beams(scan, self.body, axes))
        if view is not None and self._layer is not None:
            lacks_route = self.driver.may_set_off(time_s) and self.driver.following.route is None
            self._note(self._layer.on_view(view, time_s, lacks_route))

    def tick(
        self,
        now_s: float,
        has_pose: bool = True,
        planner_age_s: float = 0.0,
        base_listens: bool = True,
    ) -> Command:
        senses, driver, scan_age_s = self.senses, self.driver, 0.0
        if self._needs_scan or senses.scan_s > -math.inf or senses.laser_fault:
            scan_age_s = math.inf if senses.laser_fault else abs(now_s - senses.scan_s)
        observed = Observation(
            self.pose if has_pose else None,
            abs(now_s - self.pose_time_s),
            planner_age_s,
            scan_age_s,
            base_listens,
            POSE_UNCERTAINTY_M,
            senses.sensed(now_s),
        )
        command = driver.tick(observed, now_s)
        self._ask_for_path(now_s)
        return command

    def _ask_for_path(self, now_s: float) -> None:
        driver, layer, pose = self.driver, self._layer, self.pose
        if layer is None or pose is None:
            return
        if driver.has_goal and driver.state in BLOCKED:
            self._note(layer.on_blocked(now_s, pose, driver.decision.obstacles))
        else:
            layer.on_free_run()
        if not driver.following.wants_new_path:
            self._asked_s = -math.inf
        elif now_s - self._asked_s > ASK_AGAIN_S:
            self._asked_s = now_s
            self._note(Change.BLOCKED)

    def _note_goal(self, given_s: float, now_s: float) -> None:
        if given_s != self._goal_given_s:
            self._goal_given_s = given_s
            if self.senses.local_map is not None:
                self.senses.local_map.trust.forget_blindness()
            if self._layer is not None:
                self._layer.on_goal(now_s)

    def _note(self, change: Change | None) -> None:
        if change is not None:
            self._changes.add(change)
