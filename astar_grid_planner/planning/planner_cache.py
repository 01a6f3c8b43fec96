"""Keep one Planner up to date with a changing map, and prepare it once that will pay."""

import threading
from collections.abc import Callable

import numpy as np

from ..geometry.poses import Pose
from ..grid.grid_map import GridMap
from ..spaces.grid.landmarks import landmark_count
from ..spaces.result import PlanResult
from ..spaces.settings import Settings
from .planner import Planner

LONG_SEARCH_POPS = 20_000
"""Preparation makes each pop more expensive, and saves a shorter search nothing."""
FLOODS_BEFORE_LANDMARKS = 4.0
"""Once long searches add up to this many floods of the map, more of them are likely to follow."""
FLOODS_BEFORE_GOAL = 0.01
"""Searches to one goal that add up to less than this are not worth a flood of the whole map."""

Job = Callable[[], bool]
"""Work for a thread that no answer waits for. It gives True if later answers will gain."""


class PlannerCache:
    """One Planner, which threads may share. A map that it was given must not be changed.

    Tell `goal_job` and `landmark_job` of each search. Their `bare_map` leaves out obstacles that
    come and go, or the first to go would spoil the work. A job that was handed out must be run.
    """

    def __init__(self, drives_base: bool = False) -> None:
        self._lock = threading.Lock()
        self._planner: Planner | None = None
        self._grid: GridMap | None = None
        self._is_building = False
        self._floods_due, self._long_pops = FLOODS_BEFORE_LANDMARKS, 0
        # A base will plan to its goal again. Anyone else must first show that.
        self._first_searches_due = 1 if drives_base else 2
        self._goal: _Goal | None = None

    def get(self, grid: GridMap, settings: Settings) -> Planner:
        with self._lock:
            if self._planner is None or self._planner.settings != settings:
                self._planner = None  # free it before the next one is built
                self._planner, self._long_pops, self._goal = Planner(grid, settings), 0, None
            elif self._grid is not grid:
                self._planner = self._planner.updated(grid)
            self._grid = grid
            return self._planner

    def goal_job(self, planner: Planner, result: PlanResult, bare_map: GridMap) -> Job | None:
        """Measures the distances to a goal that is asked for again and again."""
        place = result.goal[:2]
        if not (result.found and self._is_long(result) and planner.family.lacks_distances(place)):
            return None
        if (goal := self._goal) is None or goal.place != place:
            goal = self._goal = _Goal(place, self._first_searches_due)
        goal.searches, goal.pops = goal.searches + 1, goal.pops + result.pops_done
        if goal.searches < goal.searches_due or goal.pops < FLOODS_BEFORE_GOAL * bare_map.data.size:
            return None
        # If they are needed again, costs still fall. Then wait longer each time.
        goal.searches, goal.searches_due = 0, goal.searches_due + 1
        self._is_building = True
        return lambda: self._build(planner, goal.cheapest_with(bare_map), place)

    def landmark_job(self, planner: Planner, result: PlanResult, bare_map: GridMap) -> Job | None:
        if not (self._is_long(result) and planner.family.lacks_distances(None)):
            return None
        self._long_pops += result.pops_done
        if self._long_pops < self._floods_due * bare_map.data.size:
            return None
        # If they are needed again, the map is still opening up. Then wait longer each time.
        self._floods_due = min(4 * self._floods_due, landmark_count(bare_map.data.size))
        self._long_pops, self._is_building = 0, True
        return lambda: self._build(planner, bare_map, None)

    def _is_long(self, result: PlanResult) -> bool:
        is_quickest = result.recording is None
        return is_quickest and not self._is_building and result.pops_done >= LONG_SEARCH_POPS

    def _build(self, planner: Planner, bare_map: GridMap, goal: Pose | None) -> bool:
        try:
            newest = self._planner  # it may have gained from another job since
            is_alike = newest is not None and newest.settings == planner.settings
            prepared = (newest if newest and is_alike else planner).updated(bare_map)
            prepared.prepare(goal=goal)
            # The lock is held only for the swap, so no answer waits. The map may change meanwhile.
            while (old := self._planner) is not None and old.settings == planner.settings:
                new = prepared.updated(old.grid)
                if new.family.lacks_distances(goal):
                    break
                with self._lock:
                    if self._planner is old:
                        self._planner = new
                        return True
            return False
        finally:
            self._is_building = False


class _Goal:
    """The long searches to one place since its distances were last measured."""

    def __init__(self, place: Pose, searches_due: int) -> None:
        self.place, self.searches_due, self.searches, self.pops = place, searches_due, 0, 0
        self._measured_on: GridMap | None = None

    def cheapest_with(self, grid: GridMap) -> GridMap:
        """A ready costmap has no bare map. The least cost that each cell has had stands in."""
        old, costs = self._measured_on, grid.raw_costs
        old_costs = None if old is None or old.origin != grid.origin else old.raw_costs
        if costs is not None and old_costs is not None and costs.shape == old_costs.shape:
            grid = grid.patched((0, 0), np.minimum(costs, old_costs))
        self._measured_on = grid
        return grid
