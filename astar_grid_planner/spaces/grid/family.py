"""The family of cells, for a point or a disc."""

from __future__ import annotations

from collections.abc import Iterator
from threading import Event

import numpy as np

from ...geometry.polyline import segment_lengths, without_repeats
from ...geometry.poses import Floats, Pose
from ...grid.boxes import Box
from ...grid.costmap import Costmap
from ...grid.grid_map import Cell
from ...grid.regions import NO_REGION
from ...search.outcome import Outcome
from ...search.refusal import SearchRefused
from ..family import Alternatives, Family
from ..refusals import is_beyond_nav2
from ..relaxation import Relaxation
from ..result import Failure, PlanResult, Query
from .alternatives import find_alternatives
from .compiled import Buckets
from .ends import as_smac_places_it, goal_cell, join_ends, nearest_fit, nearest_reachable
from .goal_distances import GoalDistances
from .landmarks import Landmarks
from .own_rules import OwnCostsSpace, OwnHeuristicSpace
from .pop_count import PopCount
from .relaxations import grid_relaxations
from .settings import GridSettings
from .smoothing import Smoother
from .space import GridSpace
from .view import CellView

NEAR_ENDS_CELLS = 4


class GridFamily(Family):
    """It makes at once what the first query would otherwise have to wait for."""

    settings: GridSettings
    space: GridSpace
    view = CellView

    def __init__(
        self, costmap: Costmap, settings: GridSettings, space: GridSpace | None = None
    ) -> None:
        super().__init__(costmap, settings)
        kind = OwnHeuristicSpace if callable(settings.heuristic) else GridSpace
        self.space = space or (OwnCostsSpace if settings.step_cost else kind)(costmap, settings)
        if refusal := self.algorithm.refusal(self.space):
            raise SearchRefused(refusal)
        self.penalties = "" if settings.step_cost else "penalty for the cells that it enters"
        self.guarantees_optimum = self.algorithm.is_optimal_on(self.space)
        self._any_order = settings.allows_any_order and self.algorithm.fast_kernel is not None
        self._smoother = Smoother(costmap, settings.cost_weight)
        if (kernel := self.algorithm.kernel) is not None and kernel.fits(self.space):
            kernel.prepare(self.space)
        # An updated map may well be replaced before any long search needs this.
        if space is None and self._any_order and self.algorithm.fast_kernel is not None:
            self.algorithm.fast_kernel.prepare(self.space)
        if self._any_order or settings.exact_ends:
            _ = self.space.regions

    def updated(self, costmap: Costmap, changed: list[Box] | None) -> GridFamily:
        return GridFamily(costmap, self.settings, self.space.updated(costmap, changed))

    def lacks_distances(self, goal: Pose | None) -> bool:
        if not (self._any_order and isinstance(self.algorithm.fast_kernel, Buckets)):
            return False
        if goal is None:
            return self.space.landmarks is None
        cell, known = goal_cell(self.space, goal), self.space.goal_distances
        return cell is not None and not (known and known.goal == cell)

    def prepare(self, goal: Pose | None) -> None:
        space = self.space
        if goal is not None:
            if (cell := goal_cell(space, goal)) is not None:
                space.goal_distances = GoalDistances.measure(space.costmap, space.tables, cell)
        elif (largest := space.regions.largest()) != NO_REGION:
            region = space.regions.cells(largest)
            space.landmarks = Landmarks.measure(space.costmap, space.tables, region)

    def placed(self, pose: Pose) -> Pose:
        return as_smac_places_it(self.grid, pose) if self.settings.rounds_as_smac else pose

    def ends(self, start: Pose, goal: Pose) -> tuple[Cell, Cell] | Failure:
        return join_ends(self.space, start, goal)

    def solve(
        self, query: Query, goal: Pose, record: bool, any_order: bool, cancel: Event | None
    ) -> PlanResult:
        if isinstance(ends := join_ends(self.space, query.start, goal), Failure):
            return PlanResult(query, query.start, goal, ends)
        algorithm, is_cut_off = self.algorithm, False
        if any_order := any_order and self._any_order:
            first, last = map(self.space.regions.label_at, ends)
            # Regions and landmarks know nothing of a start that is blocked, as Smac's may be.
            any_order = first != NO_REGION
            is_cut_off = any_order and first != last
        if is_cut_off and not record:
            outcome = Outcome()
        else:
            outcome = algorithm.run(
                self.space, *ends, record=record, any_order=any_order, cancel=cancel
            )
        is_other_order = any_order and (is_cut_off or algorithm.fast_kernel is not algorithm.kernel)
        count = PopCount(self.space, ends) if is_other_order and not outcome.was_cancelled else None
        searched = None
        if outcome.cost_m is not None and (self.settings.exact_ends or self.settings.smooth):
            searched = outcome.poses
            outcome.poses = self._finished(query.start, searched, goal)
            outcome.length_m = float(segment_lengths(outcome.poses).sum())
        return self._result(query, goal, outcome, searched, count)

    def goal_candidates(self, start: Pose, goal: Pose, within_m: float) -> Iterator[Pose]:
        if is_beyond_nav2(self.grid, goal):
            return
        for centre in self.nearest_reachable(start, goal):
            if self.settings.exact_ends and self.costmap.radius_m > 0:
                yield *nearest_fit(self.costmap, centre[:2], goal), *goal[2:]
            yield centre

    def nearest_reachable(self, start: Pose, goal: Pose) -> Iterator[Pose]:
        if (centre := nearest_reachable(self.space, start, goal)) is not None:
            yield *centre, *goal[2:]

    def alternatives(self, result: PlanResult) -> Alternatives:
        assert result.cost is not None
        return find_alternatives(self.space, result.grid_path, result.cost)

    def relaxations(self, result: PlanResult) -> list[Relaxation]:
        return grid_relaxations(self.space, result)

    def _finished(self, start: Pose, centres: Floats, goal: Pose) -> Floats:
        path = centres
        if self.settings.exact_ends:
            path = without_repeats(np.vstack((start[:2], path, goal[:2])))
            path[-1] = goal[:2]
            # Ends that are near each other need no trip to the centres of their cells.
            most_cells = NEAR_ENDS_CELLS if self.settings.smooth else 1
            if len(centres) <= most_cells and self._smoother.may_go_straight(path):
                return without_repeats(path[[-1, 0]])[::-1]
        return self._smoother.smoothed(path) if self.settings.smooth else path
