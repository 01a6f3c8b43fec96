"""Keep one Planner up to date with a changing map, and give it landmarks once they will pay."""

import threading

from ..grid.grid_map import GridMap
from ..spaces.grid.landmarks import landmark_count
from ..spaces.result import PlanResult
from ..spaces.settings import Settings
from .planner import Planner

LONG_SEARCH_POPS = 20_000
"""Landmarks make each pop more expensive, and save a shorter search nothing."""
FLOODS_BEFORE_LANDMARKS = 4.0
"""Once long searches add up to this many floods of the map, more of them are likely to follow."""
FLOODS_FOR_A_BASE = 0.25
"""A base plans a long path again many times, and stands still while it waits."""


class PlannerCache:
    """One Planner, which threads may share. A map that it was given must not be changed."""

    def __init__(self, drives_base: bool = False) -> None:
        self._floods_due = FLOODS_FOR_A_BASE if drives_base else FLOODS_BEFORE_LANDMARKS
        self._lock = threading.Lock()
        self._planner: Planner | None = None
        self._grid: GridMap | None = None
        self._long_pops = 0
        self._is_building = False

    def get(self, grid: GridMap, settings: Settings) -> Planner:
        with self._lock:
            if self._planner is None or self._planner.settings != settings:
                self._planner = None  # free it before the next one is built
                self._planner, self._long_pops = Planner(grid, settings), 0
            elif self._grid is not grid:
                self._planner = self._planner.updated(grid)
            self._grid = grid
            return self._planner

    def landmarks_fall_due(self, planner: Planner, result: PlanResult) -> bool:
        """Count one search. After True, call `build_landmarks` on a thread that nothing awaits."""
        could_gain = planner.family.lacks_landmarks() and result.recording is None
        if self._is_building or not could_gain or result.pops_done < LONG_SEARCH_POPS:
            return False
        self._long_pops += result.pops_done
        self._is_building = self._long_pops >= self._floods_due * planner.grid.data.size
        return self._is_building

    def build_landmarks(self, planner: Planner, bare_map: GridMap) -> bool:
        """True if later answers have them.

        `bare_map` leaves out obstacles that come and go, or the first to go would spoil them.
        """
        try:
            prepared = planner.updated(bare_map)
            prepared.prepare()
            # The lock is held only for the swap, so no answer waits. The map may change meanwhile.
            while (old := self._planner) is not None and old.settings == planner.settings:
                new = prepared.updated(old.grid)
                if new.family.lacks_landmarks():
                    break
                with self._lock:
                    if self._planner is old:
                        self._planner = new
                        return True
            return False
        finally:
            # If they are needed again, the map is still opening up. Then wait longer each time.
            self._floods_due = min(4 * self._floods_due, landmark_count(bare_map.data.size))
            self._long_pops, self._is_building = 0, False
