"""What the planner must know of the scans: marks, and under SLAM the floor that is in sight."""

import math

import numpy as np

from ...geometry.poses import Floats
from ...grid.collision.body import Body
from ...grid.cost_rule import CostRule
from ...grid.grid_map import GridMap
from ...planning.layered_map import NOTHING_SEEN, Seen
from ...planning.replanning import Change
from ..diff_drive import BasePose, into_frame
from .marks import Marks
from .seen_floor import SeenFloor
from .senses import View

MARK_WITHIN_M = 3.0
"""Further off, a small error in the robot's heading puts a hit in the wrong place."""
MARK_IN_A_TURN_M = 1.0
FLOOR_EVERY_S = 0.9
RETHINK_EVERY_S = 1.0
OLD_AT_NEW_GOAL_S = 10.0
OUT_OF_SIGHT_S = 2.0
MOST_SECOND_LOOKS = 3
"""For one goal. Without a limit, a robot would go to and fro between two shut doors for ever."""
BLOCKED_S = 0.5
BLOCKED_AGAIN_S = 1.5
SAME_PLACE_M = 0.15
CLOSE_LOOK_M = 0.3


class ObstacleLayer:
    """The methods that take in news give the change, if any, that the Replanner must hear of."""

    def __init__(self, body: Body, grid: GridMap, rule: CostRule, is_slam: bool) -> None:
        self.seen = NOTHING_SEEN
        """It is a new object after each change."""
        self._body, self._map, self._floor = body, grid, SeenFloor(grid, rule, is_slam)
        self._marks, self._close_marks = Marks(), Marks()
        """The second are from a close look at what has stopped the robot."""
        self._marked = np.empty(0, np.int64)
        self._pose: BasePose | None = None
        self._floor_s = self._rethought_s = self._looked_s = -math.inf
        self._has_opened = False
        self._second_looks = 0
        self._blocked_due_s: float | None = None
        self._blocked_at: BasePose | None = None

    def set_map(self, grid: GridMap, rule: CostRule, is_slam: bool) -> None:
        self._map, self._floor = grid, SeenFloor(grid, rule, is_slam, self._floor)
        self._update()

    def on_goal(self, time_s: float) -> None:
        self._second_looks, self._blocked_at, self._close_marks = 0, None, Marks()
        self._marks.forget_before(time_s - OLD_AT_NEW_GOAL_S)
        self._update()

    def on_view(self, view: View, time_s: float, lacks_route: bool) -> Change | None:
        self._pose = view.pose
        for marks in (self._marks, self._close_marks):
            marks.forget_before(view.trusted_from_s)
            marks.clear(view, time_s)
        within_m = MARK_WITHIN_M if view.is_steady else MARK_IN_A_TURN_M
        if (is_new := view.is_unmapped & (view.beams.ranges_m < within_m)).any():
            new = view.hits[is_new]
            self._marks.add(new[~self._floor.hides(new, view.errors_m[is_new])], time_s, self._map)
        if lacks_route:
            self._look_again(time_s)
        if view.is_steady and abs(time_s - self._floor_s) > FLOOR_EVERY_S:
            self._floor_s = time_s
            self._has_opened |= self._floor.look(view) and lacks_route
        self._update()
        every_s = RETHINK_EVERY_S / (2 if lacks_route else 1)
        if self._has_opened and abs(time_s - self._rethought_s) > every_s:
            self._has_opened, self._rethought_s = False, time_s
            return Change.CLEARED
        return None

    def on_free_run(self) -> None:
        self._blocked_due_s = None

    def on_blocked(self, time_s: float, pose: BasePose, obstacles: Floats) -> Change | None:
        """Ask for a new path from where the driver is, if it stays blocked.

        If that did not help, what it stops for may be too near a wall to have been marked.
        """
        if self._blocked_due_s is None:
            self._blocked_due_s = time_s + BLOCKED_S
        if time_s < self._blocked_due_s:
            return None
        last, self._blocked_at = self._blocked_at, pose
        self._blocked_due_s, self._pose = time_s + BLOCKED_AGAIN_S, pose
        if self._body.swings or (last and math.dist(last[:2], pose[:2]) < SAME_PLACE_M):
            is_close = np.hypot(*(obstacles - pose[:2]).T) < self._body.reach_m + CLOSE_LOOK_M
            self._close_marks.add(obstacles[is_close], time_s, self._map)
            self._update()
        return Change.BLOCKED

    def _look_again(self, time_s: float) -> None:
        """Forget the marks that are out of sight, since whatever shut the way may have left."""
        # Marks of different ages go one after another, and that counts as one look.
        is_new, before = time_s - self._looked_s > OUT_OF_SIGHT_S, self._count()
        if self._second_looks + is_new <= MOST_SECOND_LOOKS:
            for marks in (self._marks, self._close_marks):
                marks.forget_before(time_s - OUT_OF_SIGHT_S)
            if is_new and self._count() < before:
                self._second_looks, self._looked_s = self._second_looks + 1, time_s

    def _count(self) -> int:
        return len(self._marks.points) + len(self._close_marks.points)

    def _update(self) -> None:
        points, before = self._marks_to_plan_with(), self._marked
        self._marked, first = np.unique(self._map.ids_at(points), return_index=True)
        self._has_opened |= not np.isin(before, self._marked, assume_unique=True).all()
        if self._floor.places is not self.seen.floor or not np.array_equal(before, self._marked):
            self.seen = Seen(points[first], self._floor.places)

    def _marks_to_plan_with(self) -> Floats:
        """Leave out marks at the body: a cell is larger than its hit, and would bar the start."""
        body, pose = self._body, self._pose
        if pose is None or self._count() == 0:
            return NOTHING_SEEN.marks
        for marks in (self._marks, self._close_marks):
            marks.keep(body.beyond_m(into_frame(marks.points, pose)) > 0)
        far, close = self._marks.points, self._close_marks.points
        if body.swings:
            # It cannot turn away from a mark beside it. So it tries, until the monitor stops it.
            diagonal_m = 1.5 * self._map.resolution
            far = far[np.hypot(*(far - pose[:2]).T) > body.reach_m + diagonal_m]
            centres = self._map.centres(self._map.ids_at(close))
            close = close[body.beyond_m(into_frame(centres, pose)) > diagonal_m / 2 + 0.005]
        return np.vstack((far, close))
