"""The part of a map that Nav2's planner gets, with its keepout zones, and the ends on it."""

from collections.abc import Callable
from pathlib import Path

from ..geometry.poses import Pose
from ..grid.grid_map import GridMap
from ..grid.keepout import Keepout
from ..maps.nav2.named_files import find_named_file
from ..maps.nav2.parameters import Nav2Parameters
from ..planning.planner import Planner
from ..planning.settings import settings_for
from ..planning.suggested_ends import choose_ends


def mask_file(nav2: Nav2Parameters) -> Path | None:
    """The keepout mask that the parameter files name, if it is found."""
    if nav2.source is None or nav2.source.mask is None:
        return None
    name, place = nav2.source.mask
    return find_named_file(name, place.file)


class PlannerCostmap:
    """A rolling window and a zone that may be left both depend on where the robot stands."""

    def __init__(self, grid: GridMap, nav2: Nav2Parameters, mask: GridMap | None) -> None:
        self._grid, self._nav2, self._mask = grid, nav2, mask
        self._window, self._filter = nav2.window, nav2.keepout_filter
        if mask is not None and self._filter is not None:
            Keepout(mask, self._filter).note_doubts(grid)

    def at(self, robot: Pose | None) -> GridMap:
        """With no robot it is the whole map, unless the window is fixed."""
        grid, window = self._grid, self._window
        if window is not None and (centre := window.corner or robot) is not None:
            grid = window.cut_from(grid, centre)
            grid.attach(self._nav2)
            grid.model = self._nav2.model(window.resolution)
        if self._mask is None:
            return grid
        return Keepout(self._mask, self._filter, robot).apply_to(grid, settings_for(grid))

    def planner_and_ends(
        self, new_planner: Callable[[GridMap], Planner], start: Pose | None, goal: Pose | None
    ) -> tuple[Planner, Pose, Pose]:
        """An end that is not given is chosen so that the goal is in the start's window."""
        start, goal = start or self._grid.start, goal or self._grid.goal
        if start is None:
            planner = new_planner(self.at(goal if self._window else None))
            start, chosen = choose_ends(planner, None, goal)
            if self._window is None:
                return planner, start, chosen
        planner = new_planner(self.at(start))
        return planner, *choose_ends(planner, start, goal)
