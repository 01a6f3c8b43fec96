"""Where the map stops a disc: at walls, a keepout zone, unknown space or a narrow gap."""

import math
from typing import NamedTuple

import numpy as np

from ..geometry.nearest import nearest_pair
from ..geometry.polyline import densified
from ..geometry.poses import Floats, Point
from ..grid.cell_values import OCCUPIED
from ..grid.cost_rule import with_unseen_unknown
from ..grid.grid_map import GridMap, Mask
from ..grid.regions import NO_REGION, Regions
from ..grid.window import Window
from ..planning.planner import Planner
from ..spaces.grid.ends import entrances
from ..spaces.grid.moves import neighbour_views
from ..spaces.grid.relaxations import SMALLER_DISC
from ..spaces.relaxation import Cause
from .trials import Trials

COSTLIEST, HIGHEST_WEIGHT = 64, 50
"""The most expensive terrain that is not a wall, and the weight that makes the most of it."""
BUILDING_SHARE = 0.1
"""Walls round the start are a building if they enclose more than this share of the other floor."""
IN_ZONE = "A keepout zone is in the way at {place}."
IN_UNKNOWN = "Every path crosses unknown space, as at {place}."


class Blockage(NamedTuple):
    cause: Cause
    place: Point
    finding: str
    """A sentence, with `{place}`, `{start}` and `{goal}` to be filled in."""


def find_blockage(disc: Trials) -> Blockage:
    """For a planner over cells that has no path between two open places."""
    planner, grid = disc.planner, disc.planner.grid
    unknown = planner.costmap.unknown & planner.costmap.walls.mask
    barriers = planner.costmap.walls.mask & ~unknown
    zones = barriers & (False if grid.keepout is None else grid.keepout)
    # Neither the robot's size nor unknown space counts here, so only walls can part two rooms.
    if rooms := _separate_rooms(disc, walls := barriers & ~zones):
        return _walled_in(planner, *rooms, walls)
    if zones.any() and _separate_rooms(disc, barriers):
        place = _first_run(grid, _squeezed(disc, walls, zones), zones)
        return Blockage(Cause.KEEPOUT, place, IN_ZONE)
    narrow = _narrow_place(disc)
    if narrow is not None and not unknown.any():
        return narrow
    daring = disc.variant({"allow_unknown": True})
    if not daring.plan(*disc.places, goal_tolerance_m=0).found:
        place = _first_run(grid, _squeezed(disc, barriers, unknown), unknown)
        return narrow or Blockage(Cause.UNKNOWN, place, IN_UNKNOWN)
    route = _squeezed(disc, daring.costmap.blocked, planner.costmap.blocked, daring)
    if narrow is None:
        return Blockage(Cause.UNKNOWN, _first_run(grid, route, unknown), IN_UNKNOWN)
    # Unknown space is the true cause if it is what makes the narrow place narrow.
    passing = min(_gap(planner, route), key=lambda place: math.dist(place, narrow.place))
    beside = nearest_to(grid, unknown, np.array([passing]))
    reach_m = planner.settings.radius_m + grid.resolution
    if max(math.dist(beside, passing), math.dist(beside, narrow.place)) <= reach_m:
        return Blockage(Cause.UNKNOWN, beside, IN_UNKNOWN)
    return narrow


def nearest_to(grid: GridMap, cells: Mask, path: Floats) -> Point:
    """The centre of the cell, on the rim of these, that is nearest to a path."""
    centres = grid.centres(np.flatnonzero(_rim(cells)))
    x, y = centres[nearest_pair(centres, densified(path, grid.resolution))[0]].tolist()
    return x, y


def _separate_rooms(disc: Trials, walls: Mask) -> tuple[Mask, Mask] | None:
    """The rooms of the start and of the goal, unless they are one."""
    rooms = Regions(walls, diagonally=disc.planner.space.rule.passes_between_corners)
    start, goal = (rooms.label_at(disc.planner.grid.cell_at(end) or ()) for end in disc.places)
    return None if start == goal else (rooms.cells(start), rooms.cells(goal))


def _squeezed(disc: Trials, closed: Mask, dear: Mask, joiner: Planner | None = None) -> Floats:
    """A path that keeps out of `closed` and crosses few `dear` cells. It may be empty.

    It runs between the cells that hold the ends, or those that `joiner` joins them to.
    """
    grid, (start, goal), ends = disc.planner.grid, disc.places, list(disc.places)
    values = np.where(closed, np.int8(OCCUPIED), dear * np.int8(COSTLIEST))
    if joiner is not None:
        cells = joiner.family.ends(start, goal)
        values[cells[0][::-1]] = COSTLIEST  # Smac's start may be blocked
        ends = list(map(grid.centre, cells))
    cuts = disc.planner.space.rule.passes_between_corners
    squeezer = Planner(
        GridMap(values, grid.resolution, grid.origin),
        "octile",
        cell_values="terrain",
        cost_weight=HIGHEST_WEIGHT,
        neighbours=8 if cuts else 4,
        corner_cutting=cuts,
    )
    route = squeezer.plan(*ends).path
    return np.vstack((start[:2], route, goal[:2])) if len(route) else route


def _narrow_place(disc: Trials) -> Blockage | None:
    planner = too_wide = disc.planner
    costmap, own_m = planner.costmap, planner.settings.radius_m
    if costmap.is_ready_made and planner.grid.inflated_for is None:
        # Its radius is fixed, so see where the inflated cells have to be crossed.
        route = _squeezed(disc, costmap.walls.mask, costmap.blocked)
    elif (smaller := SMALLER_DISC.tightest(disc.plan)) is not None:
        route = disc.plan(smaller).path
        too_wide = disc.variant({"radius_m": min(smaller["radius_m"] + 0.001, own_m)})
    else:
        return None
    if len(route) == 0:
        return None
    places = _gap(too_wide, route)
    reach_m = planner.settings.radius_m + 2 * planner.grid.resolution
    room_m = np.array([costmap.walls.clearance_m(place, place, reach_m) for place in places])
    tightest = np.flatnonzero(room_m <= room_m.min() + 1e-9)
    place = places[tightest[(len(tightest) - 1) // 2]]
    return Blockage(Cause.NARROW, place, "The widest gap is too narrow at {place}.")


def _gap(planner: Planner, route: Floats) -> list[Point]:
    """The places at which a path leaves, for good, the floor that this planner can reach."""
    grid, regions = planner.grid, planner.space.regions
    reached = list(entrances(planner.space, tuple(route[0]), "start"))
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


def _rim(cells: Mask) -> Mask:
    at = neighbour_views(np.pad(cells, 1))
    rim: Mask = cells & ~(at(1, 0) & at(-1, 0) & at(0, 1) & at(0, -1))
    return rim


def _walled_in(planner: Planner, start: Mask, goal: Mask, walls: Mask) -> Blockage:
    """`start` and `goal` are the two rooms."""
    here, there = (np.argwhere(_rim(room)) for room in (start, goal))
    first, second = nearest_pair(here.astype(float), there.astype(float))
    pair = np.array([here[first], there[second]])
    corner, (top, right) = pair.min(axis=0), pair.max(axis=0) + 1
    between = np.argwhere(walls[corner[0] : top, corner[1] : right]) + corner
    y, x = between[np.hypot(*(between - pair.mean(axis=0)).T).argmin()]
    place = planner.grid.centre((x, y))
    rows, columns = densified(pair + 0.5, 1.0)[1:-1].astype(int).T
    is_floor = ~(planner.costmap.walls.mask | start | goal)[rows, columns]
    where = "The two rooms are nearest at the wall" if is_floor.any() else "The wall is thinnest"
    finding = f"{_who_is_shut(planner.grid, start, goal)} {where} at {{place}}."
    if (window := planner.grid.attached(Window)) is not None:
        finding = (
            f"Inside Nav2's {window}, the wall at {{place}} parts {{start}} from {{goal}}. "
            "If a way round it lies outside, raise the costmap's width and height."
        )
    return Blockage(Cause.WALLS, place, finding)


def _who_is_shut(grid: GridMap, start: Mask, goal: Mask) -> str:
    """Blame the end that is outside a building, and else the one in the smaller room."""
    rooms, is_floor = {"{start}": start, "{goal}": goal}, with_unseen_unknown(grid) >= 0
    inner, outer = sorted(rooms, key=lambda end: _touches_edge(rooms[end]))
    if _touches_edge(rooms[outer]) and not _touches_edge(rooms[inner]):
        inside, outside = (np.count_nonzero(rooms[end] & is_floor) for end in (inner, outer))
        if inside > outside * (BUILDING_SHARE if outer == "{goal}" else 1):
            return f"{outer} is outside the walls that enclose {inner}."
    return f"{min(rooms, key=lambda end: np.count_nonzero(rooms[end]))} is walled in."


def _touches_edge(room: Mask) -> bool:
    return bool(room[[0, -1]].any() or room[:, [0, -1]].any())
