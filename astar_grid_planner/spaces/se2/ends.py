"""Place a vehicle's body at its start and its goal, or say why it does not fit."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...geometry.footprint import placed
from ...geometry.polyline import wrap_angle
from ...geometry.poses import Point, Pose
from ...geometry.segments import poses_along
from ...grid.boxes import Box
from ...grid.collision.body_contact import NearbyWalls
from ...text import describe_place, describe_pose
from ..refusals import kind_of, off_map
from ..result import Failure, Query, Status
from .clearance_map import FINEST_M, ClearanceMap
from .settings import LEAST_PADDING_M

HEADINGS = 72
NO_ROOM = "has no room for the body, with any heading"
MOST_STEPS = 60
"""Each way, in the search for a place where the body fits."""
DETOUR_FACTOR = 2
"""A curve is a detour if it is over this many times as long as the straight distance."""


class VehicleEnds(NamedTuple):
    start: Pose
    goal: Pose
    start_gap_m: float


def place_ends(clearance: ClearanceMap, start: Pose, goal: Pose) -> VehicleEnds | Failure:
    """Check that the body fits at both ends. A start with no yaw is given one."""
    for role, pose in (("start", start), ("goal", goal)):
        if clearance.grid.cell_at(pose) is None:
            return off_map(clearance.costmap, pose, role)
    if len(start) == 2:
        if next(fitting_yaws(clearance, start), None) is None:
            return Failure.of_end("start", "blocked", start, NO_ROOM)
        start = (*start, _heading_to_leave(clearance, start, goal))
    # The vehicle is at the start already, so it may stand nearer to a wall than its padding.
    if (start_gap_m := gap_m(clearance, start)) < LEAST_PADDING_M:
        return _overlap(clearance, "start", start, start_gap_m)
    if len(goal) == 2 and next(fitting_yaws(clearance, goal), None) is None:
        return Failure.of_end("goal", "blocked", goal, NO_ROOM)
    if len(goal) == 3 and not fits(clearance, goal):
        return _overlap(clearance, "goal", goal, gap_m(clearance, goal))
    return VehicleEnds(start, goal, start_gap_m)


def gap_m(clearance: ClearanceMap, pose: Pose) -> float:
    """The clearance round the body. It is infinite if that is well above the padding."""
    reach_m = 2 * (clearance.rule.padding_m + FINEST_M)
    if clearance.new_body().is_far_from_walls(
        *clearance.in_cells(pose), reach_m / clearance.grid.resolution
    ):
        return math.inf
    body_gap_m = float(_walls_near(clearance, pose, reach_m).gaps_m(clearance.body, pose)[0])
    return body_gap_m if body_gap_m < reach_m else math.inf


def fits(clearance: ClearanceMap, pose: Pose) -> bool:
    body = clearance.new_body()
    return (
        body.outline_fits(*clearance.in_cells(pose))
        and gap_m(clearance, pose) > clearance.rule.padding_m
    )


def nearest_wall(clearance: ClearanceMap, pose: Pose) -> Point:
    """The nearest point of a wall, for a pose at which the body does not fit."""
    return _walls_near(clearance, pose, 2 * clearance.rule.padding_m).nearest(clearance.body, pose)


def fitting_yaws(clearance: ClearanceMap, place: Pose) -> Iterator[float]:
    """The yaws at which the body fits there, the nearest to the place's own first."""
    yaws = [
        wrap_angle(clearance.grid.origin[2] + turn * math.tau / HEADINGS)
        for turn in range(HEADINGS)
    ]
    if len(place) > 2:
        yaws.sort(key=lambda yaw: abs(wrap_angle(yaw - place[2])))
    return (yaw for yaw in yaws if fits(clearance, (*place[:2], yaw)))


def fitting_places(
    clearance: ClearanceMap,
    pose: Pose,
    within_m: float,
    spare_m: float = 0.0,
    start: Pose | None = None,
) -> Iterator[Point]:
    """Where the body fits with this heading, the nearest first.

    `spare_m` adds to the padding. With a `start`, its disc must have a path from there.
    """
    grid = clearance.grid
    within_m = min(within_m, math.hypot(grid.width, grid.height) * grid.resolution)
    step_m = max(min(grid.resolution, clearance.body.inner_radius_m) / 2, within_m / MOST_STEPS)
    count = int(within_m / step_m)
    offsets = step_m * np.mgrid[-count : count + 1, -count : count + 1].reshape(2, -1).T
    distances_m = np.hypot(*offsets.T)
    order = np.argsort(distances_m, kind="stable")[1 : np.count_nonzero(distances_m <= within_m)]
    angles = np.linspace(0, math.tau, 8 * count, endpoint=False)
    rim = (within_m - 1e-9) * np.column_stack((np.cos(angles), np.sin(angles)))
    yaws = pose[2:] or [grid.origin[2] + turn * math.tau / 16 for turn in range(16)]
    places = np.vstack((offsets[order], rim)) + pose[:2]
    poses = np.column_stack((places.repeat(len(yaws), axis=0), np.tile(yaws, len(places))))
    body, spare = clearance.new_body(), spare_m / grid.resolution
    for x, y, yaw in poses if start is None else poses[clearance.connects(start, poses)]:
        each = float(x), float(y), float(yaw)
        has_room = grid.cell_at(each) and body.outline_fits(*clearance.in_cells(each), spare)
        if has_room and fits(clearance, each):
            yield each[:2]


def without_detour(clearance: ClearanceMap, query: Query, ends: VehicleEnds) -> VehicleEnds:
    """These ends, unless the start is within the goal tolerance and their goal needs a detour.

    The vehicle then only turns to the goal's heading, if that leaves it within the tolerance.
    """
    start, goal, rule, cell_m = ends.start, ends.goal, clearance.rule, clearance.grid.resolution
    if not math.dist(start[:2], query.goal[:2]) < query.goal_tolerance_m:
        return ends
    length, _ = clearance.new_curves().between(*map(clearance.in_cells, (start, goal)))
    if len(query.start) == 2 and len(goal) > 2 and fits(clearance, (*query.start, goal[2])):
        start = (*query.start, goal[2])
    turn = wrap_angle(goal[2] - start[2]) if len(goal) > 2 else 0.0
    arc_m = 0.0 if rule.turn_in_place else rule.turning_radius_m * abs(turn)
    if length * cell_m <= arc_m + DETOUR_FACTOR * math.dist(start[:2], goal[:2]) + FINEST_M:
        return ends
    for ahead_m in (arc_m, -arc_m) if rule.reverse else (arc_m,):
        x, y, yaw = poses_along(start, [(ahead_m, 0, turn)])[-1].tolist()
        if (
            math.dist((x, y), query.goal[:2]) <= query.goal_tolerance_m
            and fits(clearance, (x, y, yaw))
            and clearance.new_body().can_follow(
                clearance.in_cells(start), [(ahead_m / cell_m, 0, turn)]
            )
        ):
            return VehicleEnds(start, (x, y, *goal[2:]), gap_m(clearance, start))
    return ends


def _walls_near(clearance: ClearanceMap, pose: Pose, reach_m: float) -> NearbyWalls:
    return NearbyWalls(
        clearance.grid, clearance.costmap.walls.mask, clearance.body.at(pose), reach_m
    )


def _heading_to_leave(clearance: ClearanceMap, start: Pose, goal: Pose) -> float:
    """The heading that best faces the way to the goal, of those at which the body fits."""
    ends = clearance.in_cells(start), clearance.in_cells(goal)
    distances, grid = clearance.new_distances(*ends), clearance.grid
    ahead_m = min(clearance.body.outer_radius_m, math.dist(start, goal[:2]))
    ahead = [(max(ahead_m, grid.resolution), 0)]

    def way_left(yaw: float) -> tuple[float, float]:
        x, y = placed(ahead, (*start, yaw))[0].tolist()
        return distances.cost(*grid.to_cells(x, y)), math.dist((x, y), goal[:2])

    bearing = math.atan2(goal[1] - start[1], goal[0] - start[0])
    straight = [(math.dist(start, goal[:2]) / grid.resolution, 0.0, 0.0)]
    if fits(clearance, (*start, bearing)) and clearance.new_body().can_follow(
        (*ends[0][:2], bearing - grid.origin[2]), straight
    ):
        return bearing
    return min(fitting_yaws(clearance, start), key=way_left)


def _overlap(clearance: ClearanceMap, role: str, pose: Pose, body_gap_m: float) -> Failure:
    place, grid = nearest_wall(clearance, pose), clearance.grid
    x, y = grid.to_cells(*place)
    near = Box.of_cell(math.floor(x), math.floor(y)).grown(1, grid.data.shape)
    walls = clearance.costmap.walls.mask[near]
    is_inside = 1e-6 < x < grid.width - 1e-6 and 1e-6 < y < grid.height - 1e-6
    kind = (
        kind_of(clearance.costmap, near, walls) if is_inside and walls.any() else "the map's edge"
    )
    cause = f"overlaps {kind} at {describe_place(place)}"
    if body_gap_m > 0:
        cause = (
            f"is {body_gap_m:.2g} m from {kind} at {describe_place(place)}, "
            f"and its padding is {clearance.rule.padding_m:g} m"
        )
    reason = f"at {{}} {describe_pose(pose)}, the body {cause}"
    return Failure(Status(f"{role}_blocked"), place, reason, role)
