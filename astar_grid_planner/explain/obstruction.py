"""Why there is no path: what is at fault, where it is, and what would pass."""

import math
from dataclasses import dataclass, field
from threading import Event
from typing import Any

import numpy as np
from scipy.spatial import cKDTree

from ..geometry.polyline import densified
from ..geometry.poses import Floats, Point
from ..grid.grid_map import GridMap, Mask
from ..planning.planner import Planner
from ..spaces.grid.ends import entrances
from ..spaces.grid.moves import neighbour_views
from ..spaces.grid.regions import NO_REGION, Regions
from ..spaces.result import PlanResult, Status
from ..text import as_sentence, describe_place
from .trials import Trials


@dataclass
class Obstruction:
    cause: str
    """start, goal, narrow, unknown, walls, or search for a student's code that failed.

    A vehicle may also have body, turning_radius, reversing, heading or limit.
    """
    place: Point
    largest_radius_m: float | None = None
    """To the millimetre below. None if a smaller robot would not help."""
    nearest_reachable: Point | None = None
    sentences: list[str] = field(default_factory=list)
    would_pass: dict[str, Any] = field(default_factory=dict)
    """For a vehicle: changes, each of which gives a path by itself."""


def find_obstruction(
    planner: Planner, result: PlanResult, cancel: Event | None = None
) -> Obstruction:
    """Ask the same question of easier models. Raises CancelledError once `cancel` is set."""
    if result.status is Status.SEARCH_FAILED:
        x, y = result.start[:2]
        return Obstruction("search", (x, y), sentences=[f"{result.message}."])
    trials = Trials(planner, result.start, result.goal, cancel)
    if result.status is Status.NO_PATH:
        found = between_the_ends(trials)
    else:
        role = result.status.value.split("_")[0]
        x, y = (result.start if role == "start" else result.goal)[:2]
        found = Obstruction(role, (x, y), sentences=[as_sentence(result.message)])
        found.largest_radius_m = trials.largest_radius_m()
    if result.status is Status.NO_PATH and planner.grid.keepout is not None:
        found.sentences.append("The keepout zones count as walls.")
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
            f"The nearest place that can be reached is {describe_place(place)}, "
            f"{math.dist(place, result.goal[:2]):.3g} m short."
        )
    return found


def between_the_ends(trials: Trials) -> Obstruction:
    planner = trials.planner
    unknown = planner.costmap.unknown & planner.costmap.walls.mask
    walls = planner.costmap.walls.mask & ~unknown
    # Neither the robot's size nor unknown space counts here, so only walls can part two rooms.
    rooms = Regions(walls, planner.settings)
    start, goal = (
        rooms.label_at(planner.grid.cell_at(end) or ()) for end in (trials.start, trials.goal)
    )
    if start != goal:
        return _walled_in(planner, rooms.cells(start), rooms.cells(goal), walls)
    narrow = _narrow_place(trials)
    if narrow is not None and not unknown.any():
        return narrow
    daring = trials.variant(allow_unknown=True)
    if len(trials.route(daring)) == 0:
        if narrow is not None:
            return narrow
        route = trials.squeezed(walls, unknown)
        radius_m = trials.largest_radius_m(allow_unknown=True)
        remedy = "Even with allow_unknown, the gap is too narrow."
        if radius_m is not None:
            remedy = f"Even with allow_unknown, only a radius of {radius_m:g} m would pass."
        return _in_unknown(_first_run(planner.grid, route, unknown), remedy)
    remedy = "Map that part, or set allow_unknown."
    route = trials.squeezed(daring.costmap.blocked, planner.costmap.blocked, daring)
    if narrow is None:
        return _in_unknown(_first_run(planner.grid, route, unknown), remedy)
    # Unknown space is the true cause if it is what makes the narrow place narrow.
    passing = min(_gap(planner, route), key=lambda place: math.dist(place, narrow.place))
    beside = _nearest(planner.grid, unknown, passing)
    reach_m = planner.settings.radius_m + planner.grid.resolution
    if max(math.dist(beside, passing), math.dist(beside, narrow.place)) <= reach_m:
        return _in_unknown(beside, remedy, narrow.largest_radius_m)
    narrow.sentences.append("There is also a path through unknown space (allow_unknown).")
    return narrow


def _in_unknown(place: Point, remedy: str, largest_radius_m: float | None = None) -> Obstruction:
    text = f"Every path crosses unknown space, as at {describe_place(place)}."
    return Obstruction("unknown", place, largest_radius_m, sentences=[text, remedy])


def _narrow_place(trials: Trials) -> Obstruction | None:
    planner, radius_m = trials.planner, None
    costmap, too_wide = planner.costmap, planner
    if costmap.is_ready_made and planner.grid.inflated_for is None:
        # Its radius is fixed, so see where the inflated cells have to be crossed.
        route = trials.squeezed(costmap.walls.mask, costmap.blocked)
    elif (radius_m := trials.largest_radius_m()) is not None:
        route = trials.route(trials.variant(radius_m=radius_m))
        too_wide = trials.variant(radius_m=min(radius_m + 0.001, planner.settings.radius_m))
    else:
        return None
    if len(route) == 0:
        return None
    places = _gap(too_wide, route)
    reach_m = planner.settings.radius_m + 2 * planner.grid.resolution
    room_m = np.array([costmap.walls.clearance_m(place, place, reach_m) for place in places])
    tightest = np.flatnonzero(room_m <= room_m.min() + 1e-9)
    place = places[tightest[(len(tightest) - 1) // 2]]
    text = f"The widest gap is too narrow at {describe_place(place)}."
    return Obstruction("narrow", place, radius_m, sentences=[text])


def _gap(planner: Planner, route: Floats) -> list[Point]:
    """The places at which a path leaves, for good, the floor that this planner can reach."""
    grid, regions = planner.grid, planner.space.regions
    reached = list(entrances(planner.space, planner.settings, tuple(route[0]), "start"))
    labels = np.array([regions.label_at(cell) for cell in grid.points_to_cells(route).astype(int)])
    leaves = np.flatnonzero(np.append(True, np.isin(labels[1:-1], reached)))[-1]
    enters = leaves + 1 + np.argmax(np.append(labels[leaves + 1 : -1] != NO_REGION, True))
    # With no blocked cell between, the gap is on the straight move that joins an end to the grid.
    shut = route[leaves + 1 : enters]
    places = shut if len(shut) else densified(route[leaves : enters + 1], grid.resolution / 8)
    return [(x, y) for x, y in places.tolist()]


def _first_run(grid: GridMap, route: Floats, cells: Mask) -> Point:
    """The middle of the first stretch of these cells that the path crosses."""
    passed = grid.points_to_cells(densified(route, grid.resolution / 8)).astype(int)
    is_inside = cells[passed[:, 1], passed[:, 0]]
    first = is_inside.argmax()
    length = np.append(is_inside[first:], False).argmin()
    return grid.centre(passed[first + length // 2])


def _nearest(grid: GridMap, cells: Mask, place: Point) -> Point:
    centres = grid.centres(np.flatnonzero(_rim(cells)))
    x, y = centres[np.hypot(*(centres - place).T).argmin()].tolist()
    return x, y


def _rim(cells: Mask) -> Mask:
    at = neighbour_views(np.pad(cells, 1))
    rim: Mask = cells & ~(at(1, 0) & at(-1, 0) & at(0, 1) & at(0, -1))
    return rim


def _walled_in(planner: Planner, start: Mask, goal: Mask, walls: Mask) -> Obstruction:
    """`start` and `goal` are the two rooms."""
    role = "start" if np.count_nonzero(start) <= np.count_nonzero(goal) else "goal"
    here, there = (np.argwhere(_rim(room)) for room in (start, goal))
    gaps, nearest = cKDTree(there).query(here)
    pair = np.array([here[gaps.argmin()], there[nearest[gaps.argmin()]]])
    corner, (top, right) = pair.min(axis=0), pair.max(axis=0) + 1
    between = np.argwhere(walls[corner[0] : top, corner[1] : right]) + corner
    y, x = between[np.hypot(*(between - pair.mean(axis=0)).T).argmin()]
    place = planner.grid.centre((x, y))
    rows, columns = densified(pair + 0.5, 1.0)[1:-1].astype(int).T
    is_floor = ~(planner.costmap.walls.mask | start | goal)[rows, columns]
    where = "The two rooms are nearest at the wall" if is_floor.any() else "The wall is thinnest"
    text = f"The {role} is walled in. {where} at {describe_place(place)}."
    return Obstruction("walls", place, sentences=[text])
