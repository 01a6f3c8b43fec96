"""Keep one Planner up to date with a changing map, and give it landmarks once they will pay."""

import threading

from ..grid.grid_map import GridMap
from .planner import Planner
from .result import PlanResult
from .settings import Settings

LONG_SEARCH_POPS = 20_000
"""Landmarks make each pop dearer, and save a shorter search nothing."""
POPS_PER_CELL = 4
"""Once long searches have popped the map this often, more of them are likely to follow."""


class PlannerCache:
    """Threads may share it. A map that it has been given must not be changed afterwards."""

    def __init__(self) -> None:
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
        could_gain = planner.lacks_landmarks and result.recording is None
        if self._is_building or not could_gain or result.pops < LONG_SEARCH_POPS:
            return False
        self._long_pops += result.pops
        self._is_building = self._long_pops >= POPS_PER_CELL * planner.grid.data.size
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
                if new.lacks_landmarks:
                    break
                with self._lock:
                    if self._planner is old:
                        self._planner = new
                        return True
            return False
        finally:
            self._long_pops, self._is_building = 0, False
