"""Answer a query with a search over poses, for a car or a lattice."""

from __future__ import annotations

import copy
import math
from collections.abc import Iterator
from functools import partial
from itertools import islice
from threading import Event

import numpy as np

from ...errors import InputError
from ...geometry.path import Path
from ...geometry.polyline import wrap_angle
from ...geometry.poses import Floats, Point, Pose
from ...geometry.segments import length_of, poses_along, split
from ...grid.boxes import Box
from ...planning.settings import Settings
from ..algorithms import Algorithm
from ..grid.ends import Refusal
from ..grid.space import GridSpace
from ..result import PlanResult, Status
from .bidirectional import BidirectionalSearch
from .binned_search import BinnedSearch
from .car import CarSpace
from .clearance_map import ClearanceMap
from .ends import VehicleEnds, fits, fitting_places, fitting_yaws, gap_m, place_ends, ring_places
from .kernels.shortcut_kernel import shortened
from .lattice import LatticeSpace, control_set_for
from .running import readable_search, vehicle_refusal
from .settings import LEAST_PADDING_M
from .space import VehicleSpace

FINER_BINS = (1 / 2, 1 / 4)
OTHER_HEADINGS = 16
RETRY_POPS = 60_000
"""A search that runs out of states is repeated in other ways, for this long in all."""
CANDIDATE_CLEARANCES = (0, 0.25, 0.5)
"""The nearest place where the body fits may be too tight to drive into, so roomier ones follow."""
POSE_SPACING_M, POSE_SPACING_RAD = 0.1, 0.05
SHORTCUT_STRIDES = (4, 3)


class VehicleSolver:
    guarantees_optimum = False

    def __init__(self, cells: GridSpace, settings: Settings, algorithm: Algorithm) -> None:
        if refusal := vehicle_refusal(algorithm):
            raise InputError(refusal)
        self._settings, self._algorithm = settings, algorithm
        self._adopt(ClearanceMap(cells.costmap, settings))

    def updated(self, cells: GridSpace, changed: list[Box] | None) -> VehicleSolver:
        new = copy.copy(self)
        new.clearance = self.clearance.updated(cells.costmap, changed)
        if changed is None:
            new._adopt(new.clearance)
        return new

    def solve(
        self, result: PlanResult, record: bool, any_order: bool, cancel: Event | None
    ) -> None:
        """Fill in a result that has its start and its goal."""
        clearance, ends = self.clearance, place_ends(self.clearance, result.start, result.goal)
        if isinstance(ends, Refusal):
            result.status, result.message = ends
            return
        is_free, result.start = len(result.start) == 2, ends.start
        if not self._may_connect(ends):
            result.message = "no gap is as wide as the body"
            return
        limit = self._settings.max_expansions
        first = shown = self._search(clearance, ends, limit, cancel)
        budget = min(limit - first.pops_in_all, RETRY_POPS) * (first.status is Status.NO_PATH)
        for other_clearance, other_ends in self._retries(ends, is_free) if budget else ():
            retry = self._search(other_clearance, other_ends, budget, cancel)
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
            self._on_path(result, shown.space, shown.segments)

    def stepper(self, start: Pose, goal: Pose) -> BinnedSearch:
        if isinstance(ends := place_ends(self.clearance, start, goal), Refusal):
            raise InputError(ends.message)
        return readable_search(self._algorithm, self._space(self.clearance, ends))

    def goal_candidates(self, start: Pose, goal: Pose, within_m: float) -> Iterator[Point]:
        """Places that may replace a goal, the nearest first. Each may cost a whole search."""
        if self.clearance.grid.cell_at(start) is None:
            return
        if len(start) == 2:
            start = (*start, *islice(fitting_yaws(self.clearance, start), 1))

        def may_connect(place: Point) -> bool:
            return self._may_connect(VehicleEnds(start, (*place, *goal[2:]), math.inf))

        places = set(ring_places(self.clearance, start, goal, within_m))
        for share in CANDIDATE_CLEARANCES:
            spare_m = share * min(within_m, self.clearance.body.outer_radius_m)
            nearby = fitting_places(self.clearance, goal, within_m, spare_m)
            places.update(islice(filter(may_connect, nearby), 1))
        yield from sorted(places, key=lambda place: (math.dist(place, goal[:2]), place))

    def is_path_valid(self, poses: Floats) -> bool:
        """Does the body keep its padding along these poses of a path? It may begin too near."""
        clearance, first = self.clearance, tuple(poses[0].tolist())
        if (room_m := gap_m(clearance, first)) < LEAST_PADDING_M:
            return False
        steps = Path.of_poses(poses).steps()
        steps[:, :2] /= clearance.grid.resolution * np.sinc(
            steps[:, 2:] / math.tau
        )  # chords to arcs
        body = clearance.new_body(clearance.in_cells(first), room_m)
        return bool(body.can_follow(clearance.in_cells(first), steps.tolist()))

    def _adopt(self, clearance: ClearanceMap) -> None:
        self.clearance = clearance
        self._control_set = (
            control_set_for(clearance) if self._settings.preset == "lattice" else None
        )

    def _may_connect(self, ends: VehicleEnds) -> bool:
        clearance, goals = self.clearance, iter([ends.goal])
        if len(ends.goal) == 2:
            goals = ((*ends.goal, yaw) for yaw in fitting_yaws(clearance, ends.goal))
        return any(
            clearance.connects(clearance.in_cells(ends.start), clearance.in_cells(g)) for g in goals
        )

    def _retries(
        self, ends: VehicleEnds, is_start_free: bool
    ) -> Iterator[tuple[ClearanceMap, VehicleEnds]]:
        """Other headings for a start that was given none, and then smaller bins."""
        clearance = self.clearance
        # The opposite heading comes first.
        yaws = list(fitting_yaws(clearance, ends.start))[:0:-1] if is_start_free else []
        for yaw in yaws[:: len(yaws) // OTHER_HEADINGS + 1]:
            start = *ends.start[:2], yaw
            yield clearance, VehicleEnds(start, ends.goal, gap_m(clearance, start))
        for share in FINER_BINS:
            yield clearance.with_bins(share), ends

    def _space(self, clearance: ClearanceMap, ends: VehicleEnds) -> VehicleSpace:
        if self._control_set is None:
            return CarSpace(clearance, *ends)
        return LatticeSpace(self._control_set, clearance, *ends)

    def _space_from_goal(self, clearance: ClearanceMap, ends: VehicleEnds) -> VehicleSpace | None:
        """Driving from the goal with the body turned round is driving to it, back in time."""
        if len(ends.goal) == 2 or not fits(clearance, ends.start):
            return None
        first, last = ((x, y, wrap_angle(yaw) + math.pi) for x, y, yaw in (ends.goal, ends.start))
        if self._control_set is None:
            return CarSpace(clearance.turned_round(), first, last)
        return LatticeSpace(self._control_set.turned_round(), clearance.turned_round(), first, last)

    def _search(
        self, clearance: ClearanceMap, ends: VehicleEnds, limit: int, cancel: Event | None
    ) -> BidirectionalSearch:
        attempt = BidirectionalSearch(self._algorithm, self._space(clearance, ends))
        attempt.run_to_end(partial(self._space_from_goal, clearance, ends), limit, cancel)
        return attempt

    def _on_path(self, result: PlanResult, space: VehicleSpace, segments: Floats) -> None:
        grid, start = space.grid, space.in_cells(space.start)
        if self._settings.smooth:
            for stride in SHORTCUT_STRIDES:
                segments = split(segments, 1.5 * self.clearance.bin_side, 0.5)
                segments = np.reshape(shortened(space.vehicle, start, segments, stride), (-1, 3))
        result.cost = space.to_metres(space.vehicle.cost_of(start, segments))
        result.length = length_of(segments) * grid.resolution
        result.steered = _as_path(
            segments * (grid.resolution, grid.resolution, 1),
            result,
            grid.resolution,
            self.clearance.body.reach_m,
        )
        result.path = result.grid_path = result.steered.points


def _as_path(segments_m: Floats, result: PlanResult, cell_m: float, reach_m: float) -> Path:
    # A corner's arc must stay near the straight line between two poses, however far out it is.
    widest_m = reach_m + result.settings.turning_radius_m
    most_turn_rad = min(POSE_SPACING_RAD, math.sqrt(4 * LEAST_PADDING_M / widest_m))
    steps = split(segments_m, min(cell_m, POSE_SPACING_M), most_turn_rad)
    poses = poses_along((*result.start[:2], wrap_angle(result.start[2])), steps)
    poses[0] = result.start
    poses[1:, 2] = (poses[1:, 2] + math.pi) % math.tau - math.pi
    # A pose within a micrometre of the one before it would only be noise to a follower.
    poses = poses[np.append(True, np.abs(steps).max(axis=1, initial=0) > 1e-6)]
    if len(poses) > 1:
        poses[-1, : len(result.goal)] = result.goal
    return Path.of_poses(poses)
