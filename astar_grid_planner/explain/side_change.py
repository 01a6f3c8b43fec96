"""Why two successive paths to one goal pass an obstacle on different sides."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ..deferred import deferred
from ..geometry.polyline import densified, nearest_on_path, stretch
from ..geometry.poses import Floats, Point, Pose
from ..grid.cell_values import LETHAL, OCCUPIED, Costs
from ..grid.enclosure import between
from ..grid.grid_map import GridMap, Mask
from ..planning.planner import Planner
from ..planning.settings import OPTIONS
from ..spaces.result import PlanResult
from ..spaces.settings import Settings
from ..text import describe_place, format_number, format_setting, rounded
from .sides import Obstacle, obstacle_between, other_side_extra_m

ndimage = deferred("scipy.ndimage")

SAME_JOURNEY_M = 1.0
"""The robot is this near the earlier path, and both paths end this near to each other."""
MOST_TRIALS = 6
CHANGES = {
    "appeared": "An obstacle appeared near {}.",
    "vanished": "An obstacle vanished near {}.",
    "costs": "The cell costs changed near {}.",
    "settings": "The parameters changed: {}.",
}
OTHER_CAUSES = {
    "several": "Several changes in the costmap did it together. The strongest is near {}.",
    "moved": "The robot has moved, and from its new place the new side is cheaper.",
    "unconfirmed": "Our search takes the same side on both costmaps, so they do not explain it.",
}


class Route(NamedTuple):
    planner: Planner
    """On the costmap and with the settings of that time."""
    path: Floats


@dataclass(frozen=True)
class SideChange:
    obstacle: Point
    cause: str
    place: Point | None = None
    extra_before_m: float | None = None
    """What the side that lost on the earlier costmap cost more. None if it was closed."""
    extra_now_m: float | None = None
    has_margins: bool = False
    changed_settings: str = ""

    @property
    def sentences(self) -> list[str]:
        detail = describe_place(self.place) if self.place else self.changed_settings
        cause = (CHANGES | OTHER_CAUSES)[self.cause].format(detail)
        lines = [f"The path changed sides at {describe_place(self.obstacle)}.", cause]
        if self.cause in CHANGES:
            lines.append("That change alone is enough.")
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
        return [*lines, f"Now the other side {now}."]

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
    old: Route, new: Route, ends: tuple[Pose, Pose], names: Mapping[str, str]
) -> SideChange | None:
    """None if the paths take the same sides, or belong to different journeys.

    Both maps are costmaps. Each cause is tested by planning. `names` are Nav2's for our settings.
    """
    grid = new.planner.grid
    if (obstacle := newly_passed(grid, new.path, old.planner.grid, old.path)) is None:
        return None

    def takes_new_side(result: PlanResult) -> bool:
        return result.found and not between(grid, new.path, result.path)[obstacle.cell[::-1]]

    earlier, planner = (_on(each.planner.grid, each.planner.settings) for each in (old, new))
    before, now = earlier.plan(*ends), planner.plan(*ends)
    margins = _extra_m(earlier, before, obstacle), _extra_m(planner, now, obstacle)
    has_margins = now.optimal and earlier.family.guarantees_optimum
    change = SideChange(obstacle.place, "unconfirmed", None, *margins, has_margins)
    if not takes_new_side(now):
        return change
    if takes_new_side(before):
        has_moved = math.dist(old.path[0], new.path[0]) > grid.resolution
        return replace(change, cause="moved") if has_moved else change
    if earlier.settings != planner.settings:
        listed = _differences(earlier.settings, planner.settings, names)
        if takes_new_side((earlier := _on(earlier.grid, planner.settings)).plan(*ends)):
            return replace(change, cause="settings", changed_settings=listed)
    costs, old_costs = np.asarray(grid.raw_costs), np.asarray(earlier.grid.raw_costs)
    changes = _changes_that_count(grid, costs, old_costs, np.vstack((now.path, before.path)))
    for cells in changes:
        alone = earlier.updated(grid.patched((0, 0), np.where(cells, costs, old_costs)))
        if takes_new_side(alone.plan(*ends)):
            cause, place = _describe(grid, cells, costs, old_costs)
            return replace(change, cause=cause, place=place)
    return replace(change, cause="several", place=_describe(grid, changes[0], costs, old_costs)[1])


def _on(grid: GridMap, settings: Settings) -> Planner:
    exact = settings.exact()
    return Planner(grid, exact.changed(smooth=False) if exact else settings)


def _differences(old: Settings, new: Settings, names: Mapping[str, str]) -> str:
    values = (
        (names.get(name, name), *(format_setting(getattr(each, name, "")) for each in (old, new)))
        for name in ("preset", *OPTIONS)
    )
    changed = ((name, was or "none", now or "none") for name, was, now in values if was != now)
    return ", ".join(f"{name} from {was} to {now}" for name, was, now in changed)


def _extra_m(planner: Planner, result: PlanResult, obstacle: Obstacle) -> float | None:
    return other_side_extra_m(planner, result, obstacle) if result.optimal else None


def _changes_that_count(grid: GridMap, costs: Costs, old_costs: Costs, paths: Floats) -> list[Mask]:
    """Connected areas of changed cells, those that changed the paths' cells most first."""
    areas, count = ndimage.label(costs != old_costs, np.ones((3, 3)))
    passed = np.unique(grid.ids_at(densified(paths, grid.resolution)))
    amounts = np.abs(costs.ravel()[passed].astype(int) - old_costs.ravel()[passed])
    effects = np.bincount(areas.ravel()[passed], amounts, count + 1)[1:]
    return [areas == 1 + index for index in np.argsort(-effects, kind="stable")[:MOST_TRIALS]]


def _describe(grid: GridMap, cells: Mask, costs: Costs, old_costs: Costs) -> tuple[str, Point]:
    is_lethal, was_lethal = cells & (costs == LETHAL), cells & (old_costs == LETHAL)
    cause, where = "appeared", is_lethal
    if was_lethal.sum() > is_lethal.sum():
        cause, where = "vanished", was_lethal
    if not where.any():
        cause, where = "costs", cells
    centres = grid.centres(np.flatnonzero(where))
    x, y = centres[np.hypot(*(centres - centres.mean(axis=0)).T).argmin()].tolist()
    return cause, (x, y)
