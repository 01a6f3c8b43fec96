"""Plan under other settings on a large map, and prepare only the part that a query needs."""

import math
from collections.abc import Callable, Sequence
from threading import Event

from ..geometry.poses import Floats, Pose
from ..grid.boxes import Box
from ..grid.cost_rule import MOST_SPECK_CELLS
from ..grid.crop import box_around, box_for_paths, cropped_map, joined, worth_cropping
from ..grid.grid_map import GridMap
from ..planning.legs import plan_legs
from ..planning.planner import Planner
from ..spaces.result import PlanResult, Query, Status
from ..spaces.settings import Settings

SPARE_SHARE = 0.5
"""A part is this much wider on each side than its places, so that it seldom has to grow."""


class NearbyPlanner:
    """For a search that never looks at a cell whose way costs more than the path that it finds.

    No path costs less than its length. So once the part holds every path as long as the answer
    costs, the rest of the map could not have changed that answer.
    """

    part: Planner
    box: Box
    """Where `part` lies on the map."""

    def __init__(self, grid: GridMap, settings: Settings, places: Floats) -> None:
        self._grid, self._settings = grid, settings
        # The wall along a cut changes costs for one reach, and an end is joined over two more.
        reach_m = max(
            max(each["radius_m"] + 2 * each["footprint_padding_m"], each["inflation_radius_m"])
            for each in (vars(settings), grid.inflated_for or vars(settings))
        )
        self._margin_cells = math.ceil(3 * reach_m / grid.resolution) + MOST_SPECK_CELLS + 2
        box = box_around(grid, places)
        spare_cells = int(SPARE_SHARE * max(grid.data[box].shape))
        self._prepare(box.grown(self._margin_cells + spare_cells, grid.data.shape))

    def plan(self, query: Query, record: bool = False) -> PlanResult:
        def answer() -> list[PlanResult]:
            start, goal, tolerance_m = query.start, query.goal, query.goal_tolerance_m
            return [self.part.plan(start, goal, goal_tolerance_m=tolerance_m, record=record)]

        return self._on_enough_map(answer)[0]

    def plan_legs(
        self, places: Sequence[Pose], tolerance_m: float = 0.0, cancel: Event | None = None
    ) -> list[PlanResult]:
        return self._on_enough_map(lambda: plan_legs(self.part, places, tolerance_m, cancel))

    def _on_enough_map(self, answer: Callable[[], list[PlanResult]]) -> list[PlanResult]:
        while True:
            results = answer()
            if (box := joined(self.box, *map(self._needed_for, results))) == self.box:
                return results
            self._prepare(box)

    def _needed_for(self, result: PlanResult) -> Box:
        shape = self._grid.data.shape
        is_refused = result.status in (Status.START_BLOCKED, Status.GOAL_BLOCKED)
        if result.status is Status.CANCELLED or (is_refused and not result.query.goal_tolerance_m):
            return self.box
        if result.cost is None or result.short_by_m:
            return Box.whole(shape)  # there may be a way round, outside the part
        box = box_for_paths(self._grid, result.grid_path[0], result.grid_path[-1], result.cost)
        return box.grown(self._margin_cells, shape)

    def _prepare(self, box: Box) -> None:
        self.box = worth_cropping(self._grid, box)
        self.part = Planner(cropped_map(self._grid, self.box), self._settings)
