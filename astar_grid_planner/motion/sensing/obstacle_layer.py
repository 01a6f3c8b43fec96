"""The map that a base plans on: the given one, its keepout zones, and what the laser shows."""

import math

import numpy as np

from ...grid.cost_rule import CostRule
from ...grid.grid_map import Floats, GridMap
from ...grid.keepout import Keepout
from ...grid.obstacles import with_obstacles
from ...planning.replanning import Change
from ..diff_drive import BasePose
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


class Surroundings:
    """The methods that take in news give the change, if any, that the Replanner must hear of."""

    def __init__(
        self, grid: GridMap, rule: CostRule, radius_m: float, keepout: Keepout | None
    ) -> None:
        self._keepout = keepout
        self._marks = Marks()
        self._view: View | None = None
        self._floor = SeenFloor(grid, rule)
        self._map, self._rule, self._radius_m = grid, rule, radius_m
        self._marked = np.empty(0, np.int64)
        self._grid: GridMap | None = None
        self._unmarked: GridMap | None = None
        self._floor_s = self._rethought_s = self._looked_s = -math.inf
        self._has_opened = False
        self._second_looks = 0
        self._blocked_due_s: float | None = None
        self._blocked_at: BasePose | None = None

    @property
    def grid(self) -> GridMap:
        if self._grid is None:
            grid = self._floor.opened()
            grid = grid if self._keepout is None else self._keepout.laid_on(grid, self._rule)
            self._unmarked = grid if len(self._marked) else None
            self._grid = (
                with_obstacles(grid, self._marked, self._rule) if len(self._marked) else grid
            )
        return self._grid

    @property
    def unmarked(self) -> GridMap | None:
        """`grid` without its marks, or None if it has none."""
        _ = self.grid
        return self._unmarked

    @property
    def marks(self) -> Floats:
        return self._marks.points

    def take_map(self, grid: GridMap, rule: CostRule, radius_m: float) -> None:
        self._map, self._rule, self._radius_m = grid, rule, radius_m
        self._floor, self._grid = SeenFloor(grid, rule, self._floor), None
        self._count_marks()

    def take_goal(self, time_s: float) -> None:
        self._second_looks, self._blocked_at = 0, None
        self._marks.forget_before(time_s - OLD_AT_NEW_GOAL_S)
        self._count_marks()

    def take_view(self, view: View, time_s: float, lacks_route: bool) -> Change | None:
        self._view, marks = view, self._marks
        marks.forget_before(view.trusted_from_s)
        marks.clear(view, time_s, self._radius_m)
        ranges_m, hits = view.beams.ranges_m, view.hits
        new = view.is_unmapped & (
            ranges_m < (MARK_WITHIN_M if view.is_steady else MARK_IN_A_TURN_M)
        )
        if new.any():
            marks.add(
                hits[new][~self._floor.hides(hits[new], view.errors_m[new])], time_s, self._map
            )
        if lacks_route:
            self._look_again(time_s)
        if view.is_steady and abs(time_s - self._floor_s) > FLOOR_EVERY_S:
            self._floor_s = time_s
            if self._floor.look(view):
                self._grid, self._has_opened = None, self._has_opened or lacks_route
        has_more = self._count_marks()
        if self._has_opened and (lacks_route or abs(time_s - self._rethought_s) > RETHINK_EVERY_S):
            self._has_opened, self._rethought_s = False, time_s
            return Change.CLEARED
        return Change.MAP if has_more else None

    def take_drivers_word(self, is_blocked: bool, time_s: float) -> Change | None:
        """A driver that stays blocked gets a new path from where it is.

        If that did not help, what it stops for may be too near a wall to have been marked.
        """
        if not is_blocked:
            self._blocked_due_s = None
        elif self._blocked_due_s is None:
            self._blocked_due_s = time_s + BLOCKED_S
        elif time_s >= self._blocked_due_s:
            self._blocked_due_s = time_s + BLOCKED_AGAIN_S
            if (view := self._view) is not None:
                last, self._blocked_at = self._blocked_at, view.pose
                if last and math.dist(last[:2], view.pose[:2]) < SAME_PLACE_M:
                    is_close = np.hypot(*view.beams.hits.T) < self._radius_m + CLOSE_LOOK_M
                    self._marks.add(view.hits[is_close], time_s, self._map)
                    self._count_marks()
            return Change.BLOCKED
        return None

    def _look_again(self, time_s: float) -> None:
        """Whatever shut the way may have left while it was out of sight, so forget it."""
        # Marks of different ages go one after another, and that counts as one look.
        is_new, before = time_s - self._looked_s > OUT_OF_SIGHT_S, len(self._marks.points)
        if self._second_looks + is_new <= MOST_SECOND_LOOKS:
            self._marks.forget_before(time_s - OUT_OF_SIGHT_S)
            if is_new and len(self._marks.points) < before:
                self._second_looks, self._looked_s = self._second_looks + 1, time_s

    def _count_marks(self) -> bool:
        """Bring the marked cells up to date. True if there are new ones."""
        before, points = self._marked, self._marks.points
        if len(before) == len(points) == 0:
            return False
        ids = np.unique(self._map.ids_at(points))
        self._marked = ids[ids >= 0]
        kept = len(np.intersect1d(before, self._marked, assume_unique=True))
        self._has_opened |= kept < len(before)
        if kept < max(len(before), len(self._marked)):
            self._grid = None
        return kept < len(self._marked)
