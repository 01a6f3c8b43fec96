"""Why two successive paths to one goal pass an obstacle on different sides."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import ndimage

from ..grid.cell_values import LETHAL, OCCUPIED, Costs
from ..grid.grid_map import Floats, GridMap, Mask, Point, Pose
from ..grid.polyline import densified, nearest_on_path, stretch
from ..grid.text import describe_place, format_number, rounded
from ..planning.planner import Planner
from ..planning.result import PlanResult
from .sides import Obstacle, between, obstacle_between, other_side_extra_m

SAME_JOURNEY_M = 1.0
"""The robot is this near the earlier path, and both paths end this near to each other."""
MOST_TRIALS = 6
CHANGES = {
    "appeared": "An obstacle appeared near {}.",
    "vanished": "An obstacle vanished near {}.",
    "costs": "The cell costs changed near {}.",
}
OTHER_CAUSES = {
    "several": "Several changes in the costmap did it together. The strongest is near {}.",
    "moved": "The costmap did not do it. From where the robot is now, the new side won before too.",
    "unconfirmed": "Our search keeps to the old side, so the costmap does not explain it.",
}


@dataclass(frozen=True)
class SideChange:
    obstacle: Point
    cause: str
    place: Point | None = None
    extra_before_m: float | None = None
    """What the side that lost on the earlier costmap cost more. None if it was closed."""
    extra_now_m: float | None = None
    has_margins: bool = False

    @property
    def sentences(self) -> list[str]:
        cause = (CHANGES | OTHER_CAUSES)[self.cause].format(describe_place(self.place or (0, 0)))
        lines = [f"The path changed sides at {describe_place(self.obstacle)}.", cause]
        lines += ["That change alone is enough."] * (self.cause in CHANGES)
        if not self.has_margins:
            return lines
        before, now = (
            closed if extra_m is None else f"{verb} {format_number(extra_m, 'm', 3)} more"
            for extra_m, verb, closed in (
                (self.extra_before_m, "cost", "was closed"),
                (self.extra_now_m, "costs", "is closed"),
            )
        )
        if self.cause in (*CHANGES, "several"):
            return [*lines, f"Before, the new side {before}. Now the old side {now}."]
        return [*lines, f"Now the {'old' if self.cause == 'moved' else 'new'} side {now}."]

    def report(self) -> dict[str, Any]:
        return {
            "obstacle": list(map(rounded, self.obstacle)),
            "cause": self.cause,
            "place": self.place and list(map(rounded, self.place)),
            "extra_before_m": rounded(self.extra_before_m),
            "extra_now_m": rounded(self.extra_now_m),
        }


def newly_passed(
    grid: GridMap, path: Floats, old_map: GridMap, old_path: Floats
) -> Obstacle | None:
    """An obstacle of both maps that two paths of one journey pass on different sides."""
    places = ((each.data.shape, each.resolution, each.origin) for each in (grid, old_map))
    if len(set(places)) > 1 or min(len(path), len(old_path)) < 2:
        return None
    gap_m, along_m = nearest_on_path(old_path, path[0])
    if max(gap_m, math.dist(path[-1], old_path[-1])) > SAME_JOURNEY_M:
        return None
    lasting = (grid.data == OCCUPIED) & (old_map.data == OCCUPIED)
    return obstacle_between(grid, lasting, path, stretch(old_path, along_m))


def find_side_change(
    planner: Planner, path: Floats, old_map: GridMap, old_path: Floats, ends: tuple[Pose, Pose]
) -> SideChange | None:
    """None if the paths take the same sides, or belong to different journeys.

    Both maps are costmaps, and `planner` is on the newer one. Each cause is tested by planning.
    """
    grid = planner.grid
    if (obstacle := newly_passed(grid, path, old_map, old_path)) is None:
        return None
    costs, old_costs = np.asarray(grid.raw_costs), np.asarray(old_map.raw_costs)
    if not planner.settings.is_vehicle:
        planner = Planner(grid, planner.settings.quickest(), smooth=False)

    def takes_new_side(result: PlanResult) -> bool:
        return result.found and not between(grid, path, result.path)[obstacle.cell[::-1]]

    earlier = planner.updated(grid.patched((0, 0), old_costs))
    now, before = planner.plan(*ends), earlier.plan(*ends)
    margins = _extra_m(earlier, before, obstacle), _extra_m(planner, now, obstacle)
    has_margins = not planner.settings.is_vehicle and now.found
    if not takes_new_side(now) or takes_new_side(before):
        cause = "moved" if takes_new_side(now) else "unconfirmed"
        return SideChange(obstacle.place, cause, None, *margins, has_margins)
    changes = _changes_that_count(grid, costs, old_costs, np.vstack((now.path, before.path)))
    for cells in changes:
        alone = earlier.updated(grid.patched((0, 0), np.where(cells, costs, old_costs)))
        if takes_new_side(alone.plan(*ends)):
            cause, place = _describe(grid, cells, costs, old_costs)
            return SideChange(obstacle.place, cause, place, *margins, has_margins)
    place = _describe(grid, changes[0], costs, old_costs)[1]
    return SideChange(obstacle.place, "several", place, *margins, has_margins)


def _extra_m(planner: Planner, result: PlanResult, obstacle: Obstacle) -> float | None:
    is_exact = result.found and not planner.settings.is_vehicle
    return other_side_extra_m(planner, result, obstacle) if is_exact else None


def _changes_that_count(grid: GridMap, costs: Costs, old_costs: Costs, paths: Floats) -> list[Mask]:
    """Connected areas of changed cells, those that changed the paths' cells most first."""
    areas, count = ndimage.label(costs != old_costs, np.ones((3, 3)))
    passed = np.unique(grid.ids_at(densified(paths, grid.resolution)))
    amounts = np.abs(costs.ravel()[passed].astype(int) - old_costs.ravel()[passed])
    effects = np.bincount(areas.ravel()[passed], amounts, count + 1)[1:]
    return [areas == 1 + index for index in np.argsort(-effects, kind="stable")[:MOST_TRIALS]]


def _describe(grid: GridMap, cells: Mask, costs: Costs, old_costs: Costs) -> tuple[str, Point]:
    is_lethal, was_lethal = cells & (costs == LETHAL), cells & (old_costs == LETHAL)
    cause, where = (
        ("appeared", is_lethal)
        if is_lethal.sum() >= was_lethal.sum()
        else (
            "vanished",
            was_lethal,
        )
    )
    if not where.any():
        cause, where = "costs", cells
    centres = grid.centres(np.flatnonzero(where))
    x, y = centres[np.hypot(*(centres - centres.mean(axis=0)).T).argmin()].tolist()
    return cause, (x, y)
