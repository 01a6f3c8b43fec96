"""What the Planner asks of a family of spaces. The defaults serve any small Space."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import takewhile
from threading import Event
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError
from ..geometry.path import Path, Polyline
from ..geometry.poses import Floats, Point, Pose
from ..grid.boxes import Box
from ..grid.costmap import Costmap
from ..search.algorithms import ALGORITHMS
from ..search.outcome import Outcome
from ..search.space import Space
from ..search.stepper import Stepper
from ..search.trace import Trace
from .relaxation import Relaxation
from .result import Failure, PlanResult, Query, Status
from .settings import Settings
from .view import View

GAVE_UP = "the search gave up at its limit of {:,} expanded states, so a path may still exist"
CANCELLED = "the search was cancelled"
MOST_GOAL_CANDIDATES = 12
NOT_ABOUT_THE_GOAL = (Status.FOUND, Status.CANCELLED, Status.SEARCH_FAILED)


class Alternatives(NamedTuple):
    """What the paths that were not chosen would have cost."""

    optimum_m: float | None
    """None if the family has no exact search. The runner-up is then measured from its own path."""
    extra_m: Floats | None
    """How much more than the optimum the best path through each cell costs, `[y, x]`.

    On a large map it is inf beyond what a picture shows.
    """
    runner_up: Floats
    """The cheapest path that passes some obstacle on its other side. Empty if there is none."""
    runner_up_extra_m: float | None


class Family:
    """One model on one costmap. It never changes, so threads may share it."""

    space: Space[Any]
    view: type[View] = View
    most_pops: float = math.inf
    penalties = ""
    """What a path costs beyond its length, in words. Empty if the costs are a user's own."""
    guarantees_optimum = False
    slack_cells = 0.0
    """A path that was planned through a place may miss it by this much."""
    may_jump = False
    """Can a move pass over a wall? Then a path is only in the cells where its states are."""

    def __init__(self, costmap: Costmap, settings: Settings) -> None:
        self.costmap, self.settings, self.grid = costmap, settings, costmap.grid
        self.algorithm = ALGORITHMS[settings.algorithm]

    def updated(self, costmap: Costmap, changed: list[Box] | None) -> Family:
        """The family on a costmap that differs only inside these boxes, or else anywhere."""
        return type(self)(costmap, self.settings)

    def lacks_distances(self, goal: Pose | None) -> bool:
        """Would `prepare` measure any?"""
        return False

    def prepare(self, goal: Pose | None) -> None:
        """Spend time now to make later queries quicker: those to this goal, or else all."""

    def placed(self, pose: Pose) -> Pose:
        """A start or a goal as this family reads it."""
        return pose

    def ends(self, start: Pose, goal: Pose) -> Any:
        """The states where a search begins and ends, or the Failure of one of them."""
        raise NotImplementedError

    def stepper(self, start: Pose, goal: Pose) -> Stepper[Any]:
        if isinstance(ends := self.ends(start, goal), Failure):
            raise InputError(ends.describe())
        search = self._stepper(ends)
        search.family = self
        return search

    def answer(
        self, query: Query, record: bool, any_order: bool, cancel: Event | None
    ) -> PlanResult:
        """Plan to the query's goal, or else to the nearest candidate within its tolerance."""
        result = self.solve(query, query.goal, record, any_order, cancel)
        if query.goal_tolerance_m == 0 or result.status in NOT_ABOUT_THE_GOAL:
            return result
        for pose in self.goal_candidates(result.start, query.goal, query.goal_tolerance_m):
            if math.dist(pose[:2], query.goal[:2]) <= query.goal_tolerance_m:
                nearer = self.solve(query, pose, record, any_order, cancel)
                if nearer.status in NOT_ABOUT_THE_GOAL:
                    return nearer
        return result

    def solve(
        self, query: Query, goal: Pose, record: bool, any_order: bool, cancel: Event | None
    ) -> PlanResult:
        """Plan to `goal`, which is the query's own or a candidate for it."""
        if isinstance(ends := self.ends(query.start, goal), Failure):
            return PlanResult(query, query.start, goal, ends)
        outcome = self.algorithm.run(
            self.space, *ends, record=record, cancel=cancel, most_pops=self.most_pops
        )
        result = self._result(query, goal, outcome)
        if outcome.poses.shape[1] == 3:
            return replace(result, route=Path.of_poses(outcome.poses))
        return result

    def goal_candidates(self, start: Pose, goal: Pose, within_m: float) -> Iterator[Pose]:
        """Poses that may replace a goal that cannot be reached, the nearest first."""
        poses = dict.fromkeys((*p[:2], *(goal[2:] or p[2:])) for p in self._reachable(start))
        yield from sorted(poses, key=lambda p: math.dist(p[:2], goal[:2]))[:MOST_GOAL_CANDIDATES]

    def ways_through(self, start: Pose, place: Pose) -> list[Pose]:
        """The poses that a path through this place may have there."""
        return [place]

    def nearest_reachable(self, start: Pose, goal: Pose) -> Iterator[Pose]:
        """Candidates for the nearest place that has a path, however far off it is."""
        return self.goal_candidates(start, goal, math.inf)

    def start_that_fits(self, start: Pose, within_m: float) -> Pose:
        """The start itself, unless the body overlaps a wall there and fits nearby."""
        return start

    def random_end(self, place: Point, random: np.random.Generator) -> Pose | None:
        """A start or a goal for a benchmark at this open place, or None if it does not suit."""
        return place

    def is_path_valid(self, rows: Floats) -> bool:
        """Is a robot that follows these waypoints on the map, and clear of the walls?"""
        points = rows[:, :2].tolist()
        is_on_map = all(self.grid.cell_at(point) for point in points)
        return is_on_map and self.costmap.walls.is_path_valid(points, self.settings.radius_m)

    def alternatives(self, result: PlanResult) -> Alternatives | None:
        """None if this family cannot price all other paths."""
        return None

    def relaxations(self, result: PlanResult) -> list[Relaxation]:
        """Its own restrictions that may be why this result has no path, the likeliest first."""
        return []

    def furthest(self, trace: Trace[Any], goal: Pose) -> Pose:
        """Where a search got nearest to its goal."""
        poses = map(self.space.pose, trace.expanded(trace.pops))
        return min(poses, key=lambda pose: math.dist(pose[:2], goal[:2]))

    def middle(self, pose: Pose) -> Pose:
        """The centre of the widest disc inside the body."""
        return pose[:2]

    def _reachable(self, start: Pose) -> list[Pose]:
        """The pose of each state that has a path. Empty if there are too many to list them all."""
        if isinstance(ends := self.ends(start, start), Failure):
            return []
        flood = ALGORITHMS["dijkstra"].stepper(self.space, ends[0], object())
        poses = [
            self.space.pose(each.cell)
            for each in takewhile(lambda _: flood.pops <= self.most_pops, flood)
        ]
        return poses if flood.is_over else []

    def _stepper(self, ends: Any) -> Stepper[Any]:
        return self.algorithm.stepper(self.space, *ends)

    def _result(
        self,
        query: Query,
        goal: Pose,
        outcome: Outcome,
        searched: Floats | None = None,
        count_pops: Callable[[], int] | None = None,
    ) -> PlanResult:
        failure = None
        if outcome.was_cancelled:
            failure = Failure(Status.CANCELLED, goal, CANCELLED)
        elif outcome.failure:
            reason = f"{self.algorithm.name} failed. {outcome.failure.removesuffix('.')}"
            failure = Failure(Status.SEARCH_FAILED, query.start, reason)
            failure = failure._replace(refused=outcome.refused, line=outcome.failed_line)
        elif outcome.gave_up:
            failure = Failure(Status.GAVE_UP, goal, GAVE_UP.format(outcome.pops), is_proven=False)
        elif outcome.cost_m is None:
            failure = Failure(Status.NO_PATH, goal)
        return PlanResult(
            query,
            query.start,
            goal,
            failure,
            Polyline(outcome.poses[:, :2], query.start, goal),
            outcome.length_m,
            outcome.cost_m,
            failure is None and self.guarantees_optimum,
            outcome.pops,
            outcome.trace,
            searched,
            count_pops,
            remark=outcome.remark,
        )
