"""The families of poses: a car, and a lattice."""

from __future__ import annotations

import copy
import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from threading import Event
from time import perf_counter
from typing import Any

import numpy as np

from ...geometry.path import Path
from ...geometry.polyline import wrap_angle, wrap_angles
from ...geometry.poses import Floats, Point, Pose
from ...geometry.segments import length_of, poses_along, split
from ...grid.boxes import Box
from ...grid.costmap import Costmap
from ...search.refusal import SearchRefused
from ...search.stepper import Stepper
from ...search.trace import Trace
from ..family import CANCELLED, NOT_ABOUT_THE_GOAL, Family
from ..refusals import is_beyond_nav2
from ..relaxation import Relaxation
from ..result import Failure, PlanResult, Query, Status
from .bidirectional import run_in_turns
from .binned_search import BinnedSearch
from .car import CarSpace
from .clearance_map import ClearanceMap
from .ends import VehicleEnds, fitting_places, fitting_yaws, gap_m, place_ends, without_detour
from .kernels.shortcut_kernel import shortened
from .lattice import LatticeSpace, control_set_for
from .relaxations import vehicle_relaxations
from .running import readable_search, vehicle_refusal
from .settings import LEAST_PADDING_M, VehicleSettings
from .space import VehicleSpace
from .tree import Tree
from .view import VehicleView

FINER_BINS = (1 / 2, 1 / 4)
OTHER_HEADINGS = 16
RETRY_POPS = 60_000
"""A search that runs out of states is repeated in other ways, for this long in all."""
POSE_SPACING_M, POSE_SPACING_RAD = 0.1, 0.05
SHORTCUT_STRIDES = (4, 3)
Spaces = Callable[[ClearanceMap, VehicleEnds], Iterator[VehicleSpace]]


class VehicleFamily(Family):
    settings: VehicleSettings
    view = VehicleView
    penalties = "penalties, for turning, reversing and the cells that it enters"

    def __init__(self, costmap: Costmap, settings: VehicleSettings) -> None:
        super().__init__(costmap, settings)
        if refusal := vehicle_refusal(self.algorithm):
            raise SearchRefused(refusal)
        self.clearance = ClearanceMap(costmap, settings)

    def updated(self, costmap: Costmap, changed: list[Box] | None) -> Family:
        if changed is None:
            return super().updated(costmap, changed)
        new = copy.copy(self)
        new.costmap, new.grid = costmap, costmap.grid
        new.clearance = self.clearance.updated(costmap, changed)
        return new

    def ends(self, start: Pose, goal: Pose) -> VehicleEnds | Failure:
        return place_ends(self.clearance, start, goal)

    def answer(
        self, query: Query, record: bool, any_order: bool, cancel: Event | None
    ) -> PlanResult:
        """The best of the answers for each heading that the goal may have."""
        results = []
        for goal in self._goals(query.goal):
            results.append(self._answer(query._replace(goal=goal), record, any_order, cancel))
            if results[-1].status is Status.CANCELLED:
                return replace(results[-1], query=query)
        found = (each for each in results if each.found)
        best = min(found, key=lambda each: (each.short_by_m, each.cost), default=results[0])
        return replace(best, query=query, answered_s=perf_counter())

    def stepper(self, start: Pose, goal: Pose) -> Stepper[Any]:
        return super().stepper(start, self._goals(goal)[0])

    def _goals(self, goal: Pose) -> list[Pose]:
        mode = self.settings.goal_heading_mode
        if mode == "BIDIRECTIONAL" and len(goal) > 2:
            return [goal, (*goal[:2], wrap_angle(goal[2] + math.pi))]
        return [goal[:2] if mode == "ALL_DIRECTION" else goal]

    def _answer(
        self, query: Query, record: bool, any_order: bool, cancel: Event | None
    ) -> PlanResult:
        """If neither the goal nor its candidate is reached, search for the whole goal region."""
        result, within_m = super().answer(query, record, any_order, cancel), query.goal_tolerance_m
        if within_m == 0 or result.status in NOT_ABOUT_THE_GOAL:
            return result
        aim = self._nearest_pose(result.start, query.goal, within_m)
        if aim is None or isinstance(ends := self.ends(query.start, aim), Failure):
            return result

        def to_region(clearance: ClearanceMap, ends: VehicleEnds) -> Iterator[VehicleSpace]:
            yield CarSpace(clearance, *ends).with_region(query.goal, within_m)

        nearer = self._search(query, ends, to_region, record, cancel)
        return nearer if nearer.status in NOT_ABOUT_THE_GOAL else result

    def solve(
        self, query: Query, goal: Pose, record: bool, any_order: bool, cancel: Event | None
    ) -> PlanResult:
        if isinstance(ends := self.ends(query.start, goal), Failure):
            return PlanResult(query, query.start, goal, ends)
        if not self._may_connect(ends.start, goal):
            failure = Failure(Status.NO_PATH, goal, "no gap is as wide as the body")
            return PlanResult(query, ends.start, goal, failure)
        ends = without_detour(self.clearance, query, ends)
        return self._search(query, ends, self._spaces, record, cancel)

    def nearest_reachable(self, start: Pose, goal: Pose) -> Iterator[Pose]:
        return iter(())  # only a search of every pose could tell

    def start_that_fits(self, start: Pose, within_m: float) -> Pose:
        if not self.grid.cell_at(start) or gap_m(self.clearance, start) >= LEAST_PADDING_M:
            return start
        return *next(fitting_places(self.clearance, start, within_m), start[:2]), *start[2:]

    def random_end(self, place: Point, random: np.random.Generator) -> Pose | None:
        """A pose with any heading, if the body has the clearance to turn round there."""
        pose = *place, random.uniform(-math.pi, math.pi)
        spare = 0.9 * self.clearance.body.outer_radius_m / self.grid.resolution
        is_roomy = self.clearance.new_body().is_far_from_walls(
            *self.clearance.in_cells(pose), spare
        )
        return pose if is_roomy else None

    def relaxations(self, result: PlanResult) -> list[Relaxation]:
        return vehicle_relaxations(self.clearance, result)

    def furthest(self, trace: Trace[Any], goal: Pose) -> Pose:
        assert isinstance(trace, Tree)
        return trace.space.pose(trace.furthest())

    def middle(self, pose: Pose) -> Pose:
        return tuple(self.clearance.body.middle_at(pose).tolist()) if len(pose) > 2 else pose

    def goal_candidates(self, start: Pose, goal: Pose, within_m: float) -> Iterator[Pose]:
        """The nearest pose at which the body fits, unless that is the goal itself."""
        if (pose := self._nearest_pose(start, goal, within_m)) and pose != goal:
            yield pose

    def is_path_valid(self, poses: Floats) -> bool:
        """Does the body keep its padding along these poses of a path? It may begin too near."""
        clearance, first = self.clearance, tuple(poses[0].tolist())
        if (start_gap_m := gap_m(clearance, first)) < LEAST_PADDING_M:
            return False
        steps = Path.of_poses(poses).steps()
        steps[:, :2] /= clearance.grid.resolution * np.sinc(
            steps[:, 2:] / math.tau
        )  # chords to arcs
        body = clearance.new_body(clearance.in_cells(first), start_gap_m)
        return bool(body.can_follow(clearance.in_cells(first), steps.tolist()))

    def _stepper(self, ends: VehicleEnds) -> BinnedSearch:
        return readable_search(self.algorithm, next(self._spaces(self.clearance, ends)))

    def _may_connect(self, start: Pose, goal: Pose) -> bool:
        """Has the disc inside the body a path? A goal with no yaw may have any that fits."""
        yaws = goal[2:] or fitting_yaws(self.clearance, goal)
        return any(self.clearance.connects(start, (*goal[:2], yaw))[0] for yaw in yaws)

    def _nearest_pose(self, start: Pose, goal: Pose, within_m: float) -> Pose | None:
        """The nearest to the goal at which the body fits, and to which its disc has a path."""
        if isinstance(ends := self.ends(start, goal), Failure):
            if ends.role == "start" or is_beyond_nav2(self.grid, goal):
                return None
        elif self._may_connect(ends.start, goal):
            return goal
        if len(start) == 2:
            start = (*start, next(fitting_yaws(self.clearance, start), 0.0))
        place = next(fitting_places(self.clearance, goal, within_m, start=start), None)
        return place and (*place, *goal[2:])

    def _search(
        self, query: Query, ends: VehicleEnds, spaces: Spaces, record: bool, cancel: Event | None
    ) -> PlanResult:
        limit = self.settings.max_expansions
        shown, pops = run_in_turns(self.algorithm, spaces(self.clearance, ends), limit, cancel)
        budget = min(limit - pops, RETRY_POPS) if shown.status is Status.NO_PATH else 0
        for other in self._retries(ends, len(query.start) == 2) if budget else ():
            retry, pops = run_in_turns(self.algorithm, spaces(*other), budget, cancel)
            if retry.status in (Status.FOUND, Status.CANCELLED):
                shown = retry
            if shown is retry or (budget := budget - pops) <= 0:
                break
        start, goal = shown.space.ends
        if shown.status is Status.CANCELLED:
            failure = Failure(Status.CANCELLED, goal, CANCELLED)
            return PlanResult(query, start, goal, failure, pops_done=shown.run.pops)
        result = PlanResult(
            query,
            start,
            shown.space.end_of(shown.segments) if shown.space.vehicle.region_radius else goal,
            pops_done=shown.run.pops,
            recording=shown.run.tree() if record else None,
            pops_from_goal=shown.pops_from_goal,
        )
        if shown.status is Status.FOUND:
            return self._with_path(result, shown.space, shown.segments)
        reason = shown.message
        if shown.status is Status.NO_PATH and not self.settings.reverse:
            reason += ", driving forwards only"
        return replace(result, failure=Failure(shown.status, goal, reason, is_proven=False))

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

    def _spaces(self, clearance: ClearanceMap, ends: VehicleEnds) -> Iterator[VehicleSpace]:
        """The spaces whose searches take turns. Each is made only when it is needed."""
        yield CarSpace(clearance, *ends)

    def _with_path(self, result: PlanResult, space: VehicleSpace, segments: Floats) -> PlanResult:
        grid, start = space.grid, space.in_cells(space.start)
        if self.settings.smooth:
            for stride in SHORTCUT_STRIDES:
                segments = split(segments, 1.5 * self.clearance.bin_side, 0.5)
                segments = np.reshape(shortened(space.vehicle, start, segments, stride), (-1, 3))
        cell_m, body = grid.resolution, self.clearance.body
        return replace(
            result,
            route=_as_path(
                segments * (cell_m, cell_m, 1),
                result,
                cell_m,
                body.reach_m + space.rule.turning_radius_m,
            ),
            length=length_of(segments) * cell_m,
            cost=space.to_metres(space.vehicle.cost_of(start, segments)),
            answered_s=perf_counter(),
        )


class LatticeFamily(VehicleFamily):
    def __init__(self, costmap: Costmap, settings: VehicleSettings) -> None:
        super().__init__(costmap, settings)
        self._control_set = control_set_for(self.clearance)

    def _spaces(self, clearance: ClearanceMap, ends: VehicleEnds) -> Iterator[VehicleSpace]:
        yield LatticeSpace(self._control_set, clearance, *ends)
        yield from super()._spaces(clearance, ends)


def _as_path(segments_m: Floats, result: PlanResult, cell_m: float, widest_m: float) -> Path:
    # A corner's arc must stay near the straight line between two poses, however far out it is.
    most_turn_rad = min(POSE_SPACING_RAD, math.sqrt(4 * LEAST_PADDING_M / widest_m))
    steps = split(segments_m, min(cell_m, POSE_SPACING_M), most_turn_rad)
    poses = poses_along((*result.start[:2], wrap_angle(result.start[2])), steps)
    poses[0] = result.start
    poses[1:, 2] = wrap_angles(poses[1:, 2])
    # A pose within a micrometre of the one before it would only be noise to a follower.
    poses = poses[np.append(True, np.abs(steps).max(axis=1, initial=0) > 1e-6)]
    if len(poses) > 1:
        poses[-1, : len(result.goal)] = result.goal
    return Path.of_poses(poses)
