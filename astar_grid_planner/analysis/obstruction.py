"""Why there is no route: what is at fault, where it is, and what would pass."""

import math
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from threading import Event
from typing import Any

import numpy as np
from scipy import ndimage

from ..grid.cell_values import OCCUPIED, UNKNOWN
from ..grid.grid_map import Floats, GridMap, Point, Pose
from ..grid.text import as_sentence, describe_place
from ..planning.ends import Refusal
from ..planning.planner import Planner
from ..planning.result import PlanResult, Status
from ..planning.settings import PRESETS
from ..search.regions import NO_REGION, Regions


@dataclass
class Obstruction:
    cause: str
    """start, goal, narrow, unknown or walls."""
    place: Point
    largest_radius_m: float | None = None
    """To the millimetre below. None if a smaller robot would not help."""
    nearest_reachable: Point | None = None
    sentences: list[str] = field(default_factory=list)


def find_obstruction(
    planner: Planner, result: PlanResult, cancel: Event | None = None
) -> Obstruction:
    """Ask the same question of easier models. Raises CancelledError once `cancel` is set."""
    trials = _Trials(planner, result.start, result.goal, cancel)
    if result.status is Status.NO_PATH:
        found = _between_the_ends(trials)
    else:
        role = result.status.value.split("_")[0]
        x, y = (result.start if role == "start" else result.goal)[:2]
        found = Obstruction(role, (x, y), sentences=[as_sentence(result.message)])
        found.largest_radius_m = trials.largest_radius_m()
    if found.largest_radius_m is not None:
        found.sentences.append(
            f"A robot of radius {found.largest_radius_m:g} m would pass; "
            f"this one has {planner.settings.radius_m:g} m."
        )
    if found.cause == "start":
        if cell := planner.space.regions.nearest(*planner.grid.to_cells(*result.start[:2])):
            start = describe_place(planner.grid.centre(cell))
            found.sentences.append(f"The nearest place to start from is {start}.")
    elif (place := planner.nearest_reachable(result.start, result.goal)) is not None:
        found.nearest_reachable = place
        found.sentences.append(
            f"The nearest point that can be reached is {describe_place(place)}, "
            f"{math.dist(place, result.goal[:2]):.3g} m short."
        )
    return found


class _Trials:
    """One query, to be tried under changed settings."""

    def __init__(self, planner: Planner, start: Pose, goal: Pose, cancel: Event | None) -> None:
        self.planner, self.ends, self.cancel = planner, {"start": start, "goal": goal}, cancel

    def variant(self, **changes: Any) -> Planner:
        if self.cancel is not None and self.cancel.is_set():
            raise CancelledError
        return Planner(self.planner.grid, self.planner.settings.quickest(), smooth=False, **changes)

    def route(self, **changes: Any) -> Floats:
        return self.variant(**changes).plan(*self.ends.values()).grid_path

    def largest_radius_m(self, **changes: Any) -> float | None:
        fails_mm = math.ceil(1000 * self.planner.settings.radius_m)
        if fails_mm == 0 or len(self.route(radius_m=0, **changes)) == 0:
            return None
        passes_mm = 0
        while fails_mm - passes_mm > 1:
            trial_mm = (passes_mm + fails_mm) // 2
            if len(self.route(radius_m=trial_mm / 1000, **changes)):
                passes_mm = trial_mm
            else:
                fails_mm = trial_mm
        return passes_mm / 1000


def _between_the_ends(trials: _Trials) -> Obstruction:
    planner, settings = trials.planner, trials.planner.settings
    unknown_blocks = not settings.allow_unknown and (planner.grid.data == UNKNOWN).any()
    # The highest weight makes the trial route cross as little unknown space as it can.
    with_unknown = {"allow_unknown": True, "cost_weight": 50}
    through_unknown = trials.route(**with_unknown) if unknown_blocks else np.empty((0, 2))
    found = _narrow_place(trials)
    if found is not None:
        if len(through_unknown):
            found.sentences.append("There is also a way through unknown space (allow_unknown).")
        return found
    smaller_m = None
    if unknown_blocks and len(through_unknown) == 0:
        smaller_m = trials.largest_radius_m(**with_unknown)
        if smaller_m is not None:
            through_unknown = trials.route(radius_m=smaller_m, **with_unknown)
    if len(through_unknown):
        place = _crossing(planner, through_unknown)
        text = f"Every way passes unknown space, as at {describe_place(place)}."
        remedy = "Map that part, or set allow_unknown."
        if smaller_m is not None:
            remedy = f"Even with allow_unknown, only a radius of {smaller_m:g} m would pass."
        return Obstruction("unknown", place, sentences=[text, remedy])
    return _walled_in(trials)


def _narrow_place(trials: _Trials) -> Obstruction | None:
    planner, settings = trials.planner, trials.planner.settings
    radius_m, too_wide = None, planner
    if planner.costmap.is_ready_made:
        # Its radius is fixed, so make the inflated cells dear and see where they are crossed.
        values = np.where(planner.costmap.walls.mask, OCCUPIED, 50 * planner.costmap.blocked)
        terrain = GridMap(values, planner.grid.resolution, planner.grid.origin)
        rules = {"neighbours": settings.neighbours, "corner_cutting": settings.corner_cutting}
        squeezer = Planner(
            terrain, PRESETS["octile"], cell_values="terrain", cost_weight=50, **rules
        )
        route = squeezer.plan(*trials.ends.values()).grid_path
    elif (radius_m := trials.largest_radius_m()) is not None:
        route, too_wide = trials.route(radius_m=radius_m), trials.variant(radius_m=radius_m + 0.001)
    else:
        return None
    if len(route) == 0:
        return None
    place = _crossing(too_wide, route)
    text = f"The widest way is too narrow at {describe_place(place)}."
    return Obstruction("narrow", place, radius_m, sentences=[text])


def _crossing(planner: Planner, route: Floats) -> Point:
    """The middle of the gap by which a route leaves the first of the planner's regions for good."""
    cells = planner.grid.points_to_cells(route).astype(int).tolist()
    labels = np.array([planner.space.regions.label_at(cell) for cell in cells])
    is_open = labels != NO_REGION
    leaves = np.flatnonzero(labels == labels[np.argmax(is_open)])[-1]
    enters = leaves + 1 + np.argmax(np.append(is_open[leaves + 1 :], True))
    middle_x, middle_y = route[min((leaves + enters) // 2, len(route) - 1)].tolist()
    return middle_x, middle_y


def _walled_in(trials: _Trials) -> Obstruction:
    planner = trials.planner
    # Leave the robot's size out, so that the place lies in the wall and not in its margin.
    rooms = Regions(planner.costmap.walls.mask, planner.settings)
    ends = planner.join_ends(*trials.ends.values())
    assert not isinstance(ends, Refusal)
    start, goal = (rooms.cells(rooms.label_at(cell)) for cell in ends)
    role = "start" if np.count_nonzero(start) <= np.count_nonzero(goal) else "goal"
    gaps, nearest = ndimage.distance_transform_edt(~goal, return_indices=True)
    y, x = np.unravel_index(np.where(start, gaps, np.inf).argmin(), gaps.shape)
    place = planner.grid.centre(((x + nearest[1, y, x]) / 2, (y + nearest[0, y, x]) / 2))
    text = f"The {role} is walled in. The wall is thinnest at {describe_place(place)}."
    return Obstruction("walls", place, sentences=[text])
