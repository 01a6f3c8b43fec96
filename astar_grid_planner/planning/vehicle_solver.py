"""Answer a query with a search over poses, for a car or a lattice."""

from __future__ import annotations

import copy
import math
from collections.abc import Iterator
from functools import partial
from itertools import islice
from threading import Event

import numpy as np

from ..grid.boxes import Box
from ..grid.errors import InputError
from ..grid.grid_map import Floats, Point, Pose
from ..grid.path import Path
from ..grid.pieces import length_of, poses_along, split
from ..grid.polyline import wrap_angle
from ..search.algorithms import Algorithm
from ..search.grid_space import GridSpace
from ..search.kernels.shortcut_kernel import shortened
from ..search.vehicles.binned_search import BinnedSearch
from ..search.vehicles.car import CarSpace
from ..search.vehicles.floor import Floor
from ..search.vehicles.lattice import LatticeSpace, control_set_for
from ..search.vehicles.rule import LEAST_PADDING_M
from ..search.vehicles.running import readable_search, vehicle_refusal
from ..search.vehicles.space import VehicleSpace
from .attempt import Attempt
from .ends import Refusal
from .result import PlanResult, Status
from .settings import Settings
from .vehicle_ends import (
    VehicleEnds,
    fits,
    fitting_places,
    fitting_yaws,
    gap_m,
    place_ends,
    ring_places,
)

FINER_BINS = (1 / 2, 1 / 4)
OTHER_HEADINGS = 16
RETRY_POPS = 60_000
"""A search that runs out of states is repeated in other ways, for this long in all."""
STAND_IN_ROOM = (0, 0.25, 0.5)
"""The nearest place where the body fits may be too tight to drive into, so roomier ones follow."""
POSE_SPACING_M, POSE_SPACING_RAD = 0.1, 0.05
SHORTCUT_STRIDES = (4, 3)


class VehicleSolver:
    guarantees_optimum = False

    def __init__(self, cells: GridSpace, settings: Settings, algorithm: Algorithm) -> None:
        if refusal := vehicle_refusal(algorithm):
            raise InputError(refusal)
        self._settings, self._algorithm = settings, algorithm
        self._adopt(Floor(cells.costmap, settings))

    def updated(self, cells: GridSpace, changed: list[Box] | None) -> VehicleSolver:
        new = copy.copy(self)
        new.floor = self.floor.updated(cells.costmap, changed)
        if changed is None:
            new._adopt(new.floor)
        return new

    def solve(
        self, result: PlanResult, record: bool, any_order: bool, cancel: Event | None
    ) -> None:
        """Fill in a result that has its start and its goal."""
        floor, ends = self.floor, place_ends(self.floor, result.start, result.goal)
        if isinstance(ends, Refusal):
            result.status, result.message = ends
            return
        is_free, result.start = len(result.start) == 2, ends.start
        if not self._may_connect(ends):
            result.message = "no gap is as wide as the body"
            return
        limit = self._settings.max_expansions
        first = shown = self._search(floor, ends, limit, cancel)
        budget = min(limit - first.pops_in_all, RETRY_POPS) * (first.status is Status.NO_PATH)
        for other_floor, other_ends in self._retries(ends, is_free) if budget else ():
            retry = self._search(other_floor, other_ends, budget, cancel)
            if retry.status in (Status.FOUND, Status.CANCELLED):
                shown, result.start = retry, other_ends.start
            if shown is retry or (budget := budget - retry.pops_in_all) <= 0:
                break
        result.status, result.message, result.is_proven = shown.status, shown.message, False
        result.pops_done, result.pops_from_goal = shown.run.pops, shown.pops_from_goal
        if record and result.status is not Status.CANCELLED:
            result.recording = shown.run.tree()
        if result.status is Status.NO_PATH and not self._settings.reverse:
            result.message += ", driving forwards only"
        if result.found:
            self._take_path(result, shown.space, shown.pieces)

    def stepper(self, start: Pose, goal: Pose) -> BinnedSearch:
        if isinstance(ends := place_ends(self.floor, start, goal), Refusal):
            raise InputError(ends.message)
        return readable_search(self._algorithm, self._space(self.floor, ends))

    def stand_ins(self, start: Pose, goal: Pose, within_m: float) -> Iterator[Point]:
        """Places that may replace a goal, the nearest first. Each may cost a whole search."""
        if self.floor.grid.cell_at(start) is None:
            return
        if len(start) == 2:
            start = (*start, *islice(fitting_yaws(self.floor, start), 1))

        def may_connect(place: Point) -> bool:
            return self._may_connect(VehicleEnds(start, (*place, *goal[2:]), math.inf))

        places = set(ring_places(self.floor, start, goal, within_m))
        for share in STAND_IN_ROOM:
            spare_m = share * min(within_m, self.floor.body.outer_radius_m)
            nearby = fitting_places(self.floor, goal, within_m, spare_m)
            places.update(islice(filter(may_connect, nearby), 1))
        yield from sorted(places, key=lambda place: (math.dist(place, goal[:2]), place))

    def admits(self, poses: Floats) -> bool:
        """Does the body keep its padding along these poses of a path? It may begin too near."""
        floor, first = self.floor, tuple(poses[0].tolist())
        if (room_m := gap_m(floor, first)) < LEAST_PADDING_M:
            return False
        steps = Path.of_poses(poses).steps()
        steps[:, :2] /= floor.grid.resolution * np.sinc(steps[:, 2:] / math.tau)  # chords to arcs
        body = floor.new_body(floor.in_cells(first), room_m)
        return bool(body.can_follow(floor.in_cells(first), steps.tolist()))

    def _adopt(self, floor: Floor) -> None:
        self.floor = floor
        self._control_set = control_set_for(floor) if self._settings.preset == "lattice" else None

    def _may_connect(self, ends: VehicleEnds) -> bool:
        floor, goals = self.floor, iter([ends.goal])
        if len(ends.goal) == 2:
            goals = ((*ends.goal, yaw) for yaw in fitting_yaws(floor, ends.goal))
        return any(floor.connects(floor.in_cells(ends.start), floor.in_cells(g)) for g in goals)

    def _retries(
        self, ends: VehicleEnds, is_start_free: bool
    ) -> Iterator[tuple[Floor, VehicleEnds]]:
        """Other headings for a start that was given none, and then smaller bins."""
        floor = self.floor
        # The opposite heading comes first.
        yaws = list(fitting_yaws(floor, ends.start))[:0:-1] if is_start_free else []
        for yaw in yaws[:: len(yaws) // OTHER_HEADINGS + 1]:
            start = *ends.start[:2], yaw
            yield floor, VehicleEnds(start, ends.goal, gap_m(floor, start))
        for share in FINER_BINS:
            yield floor.with_bins(share), ends

    def _space(self, floor: Floor, ends: VehicleEnds) -> VehicleSpace:
        if self._control_set is None:
            return CarSpace(floor, *ends)
        return LatticeSpace(self._control_set, floor, *ends)

    def _space_from_goal(self, floor: Floor, ends: VehicleEnds) -> VehicleSpace | None:
        """Driving from the goal with the body turned round is driving to it, back in time."""
        if len(ends.goal) == 2 or not fits(floor, ends.start):
            return None
        first, last = ((x, y, wrap_angle(yaw) + math.pi) for x, y, yaw in (ends.goal, ends.start))
        if self._control_set is None:
            return CarSpace(floor.turned_round(), first, last)
        return LatticeSpace(self._control_set.turned_round(), floor.turned_round(), first, last)

    def _search(self, floor: Floor, ends: VehicleEnds, limit: int, cancel: Event | None) -> Attempt:
        attempt = Attempt(self._algorithm, self._space(floor, ends))
        attempt.run_to_end(partial(self._space_from_goal, floor, ends), limit, cancel)
        return attempt

    def _take_path(self, result: PlanResult, space: VehicleSpace, pieces: Floats) -> None:
        grid, start = space.grid, space.in_cells(space.start)
        if self._settings.smooth and not space.is_open_space:
            for stride in SHORTCUT_STRIDES:
                pieces = split(pieces, 1.5 * self.floor.bin_side, 0.5)
                pieces = np.reshape(shortened(space.vehicle, start, pieces, stride), (-1, 3))
        result.cost = space.to_metres(space.vehicle.cost_of(start, pieces))
        result.length = length_of(pieces) * grid.resolution
        result.steered = _as_path(
            pieces * (grid.resolution, grid.resolution, 1),
            result,
            grid.resolution,
            self.floor.body.reach_m,
        )
        result.path = result.grid_path = result.steered.points


def _as_path(pieces_m: Floats, result: PlanResult, cell_m: float, reach_m: float) -> Path:
    # A corner's arc must stay near the straight line between two poses, however far out it is.
    widest_m = reach_m + result.settings.turning_radius_m
    most_turn_rad = min(POSE_SPACING_RAD, math.sqrt(4 * LEAST_PADDING_M / widest_m))
    steps = split(pieces_m, min(cell_m, POSE_SPACING_M), most_turn_rad)
    poses = poses_along((*result.start[:2], wrap_angle(result.start[2])), steps)
    poses[0] = result.start
    poses[1:, 2] = (poses[1:, 2] + math.pi) % math.tau - math.pi
    # A pose within a micrometre of the one before it would only be noise to a follower.
    poses = poses[np.append(True, np.abs(steps).max(axis=1, initial=0) > 1e-6)]
    if len(poses) > 1:
        poses[-1, : len(result.goal)] = result.goal
    return Path.of_poses(poses)
