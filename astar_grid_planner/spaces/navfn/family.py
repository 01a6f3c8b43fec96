"""The family that answers as Nav2's NavFn does."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from threading import Event

import numpy as np

from ...geometry.path import Polyline
from ...geometry.polyline import segment_lengths
from ...geometry.poses import Floats, Pose
from ...grid.cell_values import LETHAL
from ...grid.costmap import Costmap
from ...grid.grid_map import Cell
from ..family import CANCELLED, Alternatives, Family
from ..refusals import not_open, off_map
from ..relaxation import Relaxation
from ..result import Failure, PlanResult, Query, Status
from .alternatives import other_side
from .compiled import CompiledWaves, Spread
from .descent import Descent, descend
from .failures import descent_failure, navfn_relaxations, wave_failure
from .settings import NavFnSettings
from .space import BLOCKED, UNREACHED, WaveSpace
from .tolerance import about_stopping_short, nearest_sample
from .trace import WaveTrace
from .view import WaveView
from .wave import Wave

NOWHERE = (-1, -1)
SAME_PLACE_M = 0.001


class NavFnFamily(Family):
    settings: NavFnSettings
    space: WaveSpace
    view = WaveView
    slack_cells = 1.0
    penalties = "penalty for the cells that it crosses"

    def __init__(self, costmap: Costmap, settings: NavFnSettings) -> None:
        super().__init__(costmap, settings)
        self.space = WaveSpace(costmap, settings.use_astar)
        self._waves = CompiledWaves(self.space)

    def ends(self, start: Pose, goal: Pose) -> tuple[Cell, Cell] | Failure:
        """NavFn takes the start for free, whatever is there."""
        for role, pose in (("start", start), ("goal", goal)):
            if self.grid.cell_at(pose) is None:
                return off_map(self.costmap, pose, role)
        first, last = map(self.space.nearest_cell, (start, goal))
        if not self.space.has(first):
            problem = "is so near the map's edge that NavFn rounds it to a cell beyond that"
            return Failure.of_end("start", "outside", start, problem)
        return first, last

    def answer(
        self, query: Query, record: bool, any_order: bool, cancel: Event | None
    ) -> PlanResult:
        return self.solve(query, query.goal, record, any_order, cancel)  # it has its own tolerance

    def solve(
        self, query: Query, goal: Pose, record: bool, any_order: bool, cancel: Event | None
    ) -> PlanResult:
        start, tolerance_m = query.start, query.goal_tolerance_m
        if isinstance(ends := self.ends(start, goal), Failure):
            return PlanResult(query, start, goal, ends)
        if tolerance_m == 0 and self.costmap.costs.flat[self.grid.ids_at(_row(goal))[0]] == LETHAL:
            return PlanResult(query, start, goal, not_open(self.costmap, goal, "goal"))
        if start[:2] == goal[:2]:
            route = Polyline(_row(goal), start, goal)
            return PlanResult(query, start, goal, None, route, 0.0, 0.0)
        with self._waves.spread(*ends, record, cancel) as spread:
            if spread.was_cancelled:
                return PlanResult(query, start, goal, Failure(Status.CANCELLED, goal, CANCELLED))
            end, descent = self._descent(spread, ends, goal, tolerance_m)
        trace = spread.log and WaveTrace(spread.log, self.space, ends[1], descent)
        result = PlanResult(query, start, goal, pops_done=spread.pops, recording=trace)
        if descent is None:
            failure = wave_failure(self.space, query._replace(goal=goal), spread.ran_out_of_sweeps)
            return replace(result, failure=failure)
        if not descent.arrives:
            return replace(result, failure=descent_failure(self.space, descent))
        path = _ending_at(self.grid.to_metres(descent.points[::-1]), end)
        return replace(
            result,
            goal=end,
            route=Polyline(path, start, end),
            length=float(segment_lengths(path).sum()),
            cost=self.space.cost_m(self.grid.points_to_cells(path[::-1])),
            remark="" if end == goal else about_stopping_short(self.space, end, goal),
        )

    def nearest_reachable(self, start: Pose, goal: Pose) -> Iterator[Pose]:
        if isinstance(ends := self.ends(start, start), Failure):
            return
        with self._waves.spread(ends[0], NOWHERE) as spread:
            cell = self.space.nearest_of(spread.potential < UNREACHED, goal)
        if not spread.ran_out_of_sweeps and cell != self.space.nearest_cell(goal):
            yield *self.space.place_in(cell), *goal[2:]

    def is_path_valid(self, rows: Floats) -> bool:
        """As NavFn sees it, which tests no body and no start."""
        ids = self.space.ids_at(rows[:, :2])
        return bool(
            (ids >= 0).all() and (self.space.costs.flat[ids[ids != ids[0]]] < BLOCKED).all()
        )

    def alternatives(self, result: PlanResult) -> Alternatives:
        def plan(start: Pose, goal: Pose) -> PlanResult:
            query = result.query._replace(start=start, goal=goal, goal_tolerance_m=0.0)
            return self.solve(query, goal, False, True, None)

        return other_side(self.space, result, plan)

    def relaxations(self, result: PlanResult) -> list[Relaxation]:
        return navfn_relaxations(self.space, result)

    def furthest(self, trace: WaveTrace, goal: Pose) -> Pose:  # type: ignore[override]
        return self.space.pose(self.space.nearest_of(trace.potential(trace.pops) < UNREACHED, goal))

    def middle(self, pose: Pose) -> Pose:
        """A wave leaves a blocked start, and its tolerance stands in for a blocked goal."""
        return self.space.pose(self.space.nearest_of(~self.space.blocked, pose))

    def _stepper(self, ends: tuple[Cell, Cell]) -> Wave:
        return Wave(self.space, *ends)

    def _descent(
        self, spread: Spread, ends: tuple[Cell, Cell], goal: Pose, tolerance_m: float
    ) -> tuple[Pose, Descent | None]:
        """From the goal, or else from the place that the tolerance chooses, if there is one."""
        (first, last), potential = ends, spread.potential
        if not spread.has_reached_goal:
            place = nearest_sample(self.space, potential, UNREACHED, goal, tolerance_m)
            if place is None:
                return goal, None
            goal, last = (*place, *goal[2:]), self.space.nearest_cell(place)
        return goal, descend(self.space, potential, first, last)


def _row(pose: Pose) -> Floats:
    return np.array([pose[:2]])


def _ending_at(walked: Floats, end: Pose) -> Floats:
    """The exact end follows the last point. It replaces that point if the path would turn back."""
    if len(walked) > 1:
        before, last = walked[-2:]
        turns_back = math.dist(before, last) > math.dist(before, end[:2])
        if turns_back or math.dist(last, end[:2]) < SAME_PLACE_M:
            walked = walked[:-1]
    return np.vstack((walked, end[:2]))
