"""Plan one query again under easier models, to learn what blocks it."""

import bisect
import math
from concurrent.futures import CancelledError
from functools import partial
from threading import Event
from typing import Any

import numpy as np

from ..geometry.poses import Floats, Pose
from ..grid.cell_values import OCCUPIED
from ..grid.collision.walls import Walls
from ..grid.costs import passing_radius_m
from ..grid.grid_map import GridMap, Mask
from ..planning.options import OPTIONS
from ..planning.planner import Planner
from ..spaces.grid.ends import Refusal, join_reach_cells

COSTLIEST = 64
"""The most expensive terrain that is not a wall."""


class Trials:
    """Each trial raises CancelledError once `cancel` is set."""

    def __init__(self, planner: Planner, start: Pose, goal: Pose, cancel: Event | None) -> None:
        self.planner, self.start, self.goal, self._cancel = planner, start, goal, cancel
        # Without corner cutting, straight steps reach all that diagonal ones do. A path of them
        # then holds every cell that the robot needs to be open.
        settings = planner.settings
        cuts = settings.passes_between_corners
        self._moves: dict[str, Any] = {"neighbours": 8 if cuts else 4, "corner_cutting": cuts}

    def variant(self, **changes: Any) -> Planner:
        """Cell costs never decide whether there is a path, so their band is left out."""
        self._stop_if_cancelled()
        settings = self.planner.settings.quickest()
        plain = {"smooth": False, "inflation_radius_m": 0, "neighbours": self._moves["neighbours"]}
        return Planner(self.planner.grid, settings, **plain | changes)

    def route(self, planner: Planner) -> Floats:
        return planner.plan(self.start, self.goal).path

    def largest_radius_m(self, **changes: Any) -> float | None:
        """Below the robot's own, to the millimetre. None if even a point does not pass."""

        def passes(radius_mm: int) -> bool:
            return len(self.route(self.variant(radius_m=radius_mm / 1000, **changes))) > 0

        fails_mm = math.ceil(1000 * self.planner.settings.radius_m)
        for passes_mm in sorted(self._turning_points_mm(fails_mm, changes), reverse=True):
            if passes(passes_mm):
                break
            fails_mm = passes_mm
        else:
            return None
        while fails_mm - passes_mm > 1:
            trial_mm = (passes_mm + fails_mm) // 2
            if passes(trial_mm):
                passes_mm = trial_mm
            else:
                fails_mm = trial_mm
        return passes_mm / 1000

    def squeezed(self, closed: Mask, dear: Mask, joiner: Planner | None = None) -> Floats:
        """A path that keeps out of `closed` and crosses few `dear` cells. It may be empty.

        It runs between the cells that hold the ends, or those that `joiner` joins them to.
        """
        self._stop_if_cancelled()
        grid, ends = self.planner.grid, [self.start, self.goal]
        values = np.where(closed, np.int8(OCCUPIED), dear * np.int8(COSTLIEST))
        if joiner is not None:
            cells = joiner.join_ends(self.start, self.goal)
            assert not isinstance(cells, Refusal)
            values[cells[0][::-1]] = COSTLIEST  # Smac's start may be blocked
            ends = list(map(grid.centre, cells))
        terrain = GridMap(values, grid.resolution, grid.origin)
        highest_weight = max(OPTIONS["cost_weight"].limits or ())
        squeezer = Planner(
            terrain, "octile", cell_values="terrain", cost_weight=highest_weight, **self._moves
        )
        route = squeezer.plan(*ends).path
        return np.vstack((self.start[:2], route, self.goal[:2])) if len(route) else route

    def _turning_points_mm(self, own_mm: int, changes: dict[str, Any]) -> set[int]:
        """The radii from which a robot may pass although a slightly smaller one does not.

        Only a disc may cross a speck of unknown space. And an exact end that a larger robot cannot
        join to its own cell is joined to others, which may be better connected.
        """
        grid, settings, points = self.planner.grid, self.planner.settings, {0, 1}
        cells = grid.cell_at(self.start), grid.cell_at(self.goal)
        if not settings.exact_ends or cells[0] is None or cells[1] is None:
            return {mm for mm in points if mm < own_mm}
        walls = (
            Walls.of(grid, settings.changed(**changes)) if changes else self.planner.costmap.walls
        )

        def leaves_own_cell(end: Pose, centre: Pose, radius_mm: int) -> bool:
            room_m = walls.clearance_m(centre, centre, own_mm / 1000 + grid.resolution)
            is_blocked = passing_radius_m(room_m, grid.resolution, settings) <= radius_mm / 1000
            return bool(is_blocked) or not walls.is_path_valid((end, centre), radius_mm / 1000)

        def reach(radius_mm: int) -> int:
            return join_reach_cells(radius_mm / 1000, grid.resolution)

        for end, cell in zip((self.start, self.goal), (cells[0], cells[1]), strict=True):
            key = partial(leaves_own_cell, end, grid.centre(cell))
            first_mm = bisect.bisect_left(range(own_mm), True, key=key)
            points |= {
                first_mm,
                *(mm for mm in range(first_mm, own_mm) if reach(mm) > reach(mm - 1)),
            }
        return {mm for mm in points if mm < own_mm}

    def _stop_if_cancelled(self) -> None:
        if self._cancel is not None and self._cancel.is_set():
            raise CancelledError
