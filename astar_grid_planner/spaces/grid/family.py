"""Answer a query with a search over cells, for a point or a disc."""

from __future__ import annotations

from collections.abc import Iterator
from threading import Event

import numpy as np

from ...errors import InputError
from ...geometry.polyline import segment_lengths, without_repeats
from ...geometry.poses import Floats, Point, Pose
from ...grid.boxes import Box
from ...grid.grid_map import Cell
from ...planning.settings import Settings
from ...search.outcome import Outcome
from ...search.space import Space
from ...search.stepper import Stepper
from ..algorithms import Algorithm
from ..result import PlanResult, Status
from .ends import Refusal, join_ends, nearest_fit, nearest_reachable
from .own_rules import OwnRulesSpace
from .pop_count import PopCount
from .regions import NO_REGION
from .smoothing import Smoother
from .space import GridSpace

NEAR_ENDS_CELLS = 4


class GridSolver:
    """It makes at once what the first query would otherwise have to wait for."""

    def __init__(self, space: GridSpace, settings: Settings, algorithm: Algorithm) -> None:
        self._space, self._settings, self._algorithm = space, settings, algorithm
        self.searched: Space[Cell] = space
        if settings.has_own_rules:
            heuristic = settings.heuristic if callable(settings.heuristic) else None
            self.searched = OwnRulesSpace(space, heuristic, settings.step_cost)
        if refusal := algorithm.refusal(self.searched):
            raise InputError(refusal)
        self.guarantees_optimum = algorithm.is_optimal_on(self.searched)
        self._smoother = Smoother(space.costmap, settings.cost_weight)
        if algorithm.kernel is not None and self.searched is space:
            algorithm.kernel.prepare(space)
        if (settings.allows_any_order and algorithm.fast_kernel) or settings.exact_ends:
            _ = space.regions

    def updated(self, space: GridSpace, changed: list[Box] | None) -> GridSolver:
        return GridSolver(space, self._settings, self._algorithm)

    def solve(
        self, result: PlanResult, record: bool, any_order: bool, cancel: Event | None
    ) -> None:
        """Fill in a result that has its start and its goal."""
        ends = join_ends(self._space, self._settings, result.start, result.goal)
        if isinstance(ends, Refusal):
            result.status, result.message = ends
        else:
            self._search(result, ends, record, any_order, cancel)

    def stepper(self, start: Pose, goal: Pose) -> Stepper[Cell]:
        ends = join_ends(self._space, self._settings, start, goal)
        if isinstance(ends, Refusal):
            raise InputError(ends.message)
        return self._algorithm.stepper(self.searched, *ends)

    def goal_candidates(self, start: Pose, goal: Pose, within_m: float) -> Iterator[Point]:
        """Places that may replace a goal, the nearest first."""
        costmap = self._space.costmap
        if (centre := nearest_reachable(self._space, self._settings, start, goal)) is not None:
            if self._settings.exact_ends and costmap.radius_m > 0:
                yield nearest_fit(costmap, centre, goal)
            yield centre

    def _search(
        self,
        result: PlanResult,
        ends: tuple[Cell, Cell],
        record: bool,
        any_order: bool,
        cancel: Event | None,
    ) -> None:
        outcome, is_cut_off = Outcome(), False
        if any_order:
            first, last = map(self._space.regions.label_at, ends)
            # Regions and landmarks know nothing of a start that is blocked, as Smac's may be.
            any_order = first != NO_REGION
            is_cut_off = any_order and first != last
        if record or not is_cut_off:
            outcome = self._algorithm.run(
                self.searched, *ends, record=record, any_order=any_order, cancel=cancel
            )
        result.pops_done, result.recording = outcome.pops, outcome.trace
        if outcome.was_cancelled:
            result.status = Status.CANCELLED
        elif outcome.failure:
            result.status = Status.SEARCH_FAILED
            result.message = f"{self._algorithm.name} failed. {outcome.failure.removesuffix('.')}"
        elif any_order and (
            is_cut_off or self._algorithm.fast_kernel is not self._algorithm.kernel
        ):
            result.count_pops = PopCount(self._space, self._settings, ends)
        if outcome.cost_m is not None:
            result.status, result.optimal = Status.FOUND, self.guarantees_optimum
            result.cost, result.length = outcome.cost_m, outcome.length_m
            result.path = result.grid_path = outcome.poses
            if self._settings.exact_ends or self._settings.smooth:
                result.path = self._finished_path(result)
                result.length = float(segment_lengths(result.path).sum())

    def _finished_path(self, result: PlanResult) -> Floats:
        path = result.grid_path
        if self._settings.exact_ends:
            path = without_repeats(np.vstack((result.start[:2], path, result.goal[:2])))
            path[-1] = result.goal[:2]
            # Ends that are near each other need no trip to the centres of their cells.
            most_cells = NEAR_ENDS_CELLS if self._settings.smooth else 1
            if len(result.grid_path) <= most_cells and self._smoother.may_go_straight(path):
                return without_repeats(path[[-1, 0]])[::-1]
        return self._smoother.smoothed(path) if self._settings.smooth else path
