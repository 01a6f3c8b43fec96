"""Why this path, why not that way, and why no path. Each figure comes from planning."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from threading import Event
from typing import Any

import numpy as np

from ..geometry.polyline import densified, nearest_on_path, no_points, segment_lengths
from ..geometry.poses import Floats, Pose
from ..planning.legs import plan_legs
from ..planning.planner import Planner
from ..spaces.family import Alternatives
from ..spaces.relaxation import Cause
from ..spaces.result import PlanResult, Status
from ..text import rounded
from .obstruction import Obstruction, why_no_path
from .trials import not_cancelled


class Passage(Enum):
    """How the path that was found meets a place."""

    NONE = auto()
    THROUGH = auto()
    BEFORE_SMOOTHING = auto()
    BESIDE = auto()


@dataclass(frozen=True, eq=False)
class Detour:
    """The path through a chosen place, or what blocks it."""

    via: Pose
    path: Floats
    cost_m: float | None = None
    is_cheapest: bool = False
    """False if it is only the one that the result's own search finds."""
    passage: Passage = Passage.NONE
    obstruction: Obstruction | None = None
    role: str = ""
    """With an obstruction: which end the place is, of the leg that has no path."""


@dataclass(frozen=True, eq=False)
class Explanation:
    result: PlanResult
    detour: Detour | None = None
    obstruction: Obstruction | None = None
    distance_m: float | None = None
    penalties: str = ""
    """As the family names them."""
    optimum_m: float | None = None
    alternatives: Alternatives | None = None

    @property
    def penalty_m(self) -> float | None:
        if self.result.cost is None or self.distance_m is None:
            return None
        penalty_m = self.result.cost - self.distance_m
        return max(penalty_m, 0.0) if self.penalties else penalty_m

    @property
    def extra_m(self) -> float | None:
        """What the detour costs more than the path."""
        if self.detour is None or self.detour.cost_m is None or self.result.cost is None:
            return None
        return self.detour.cost_m - self.result.cost

    def report(self) -> dict[str, Any]:
        others, detour = self.alternatives, self.detour
        return {
            "status": self.result.status.value,
            "model": self.result.model,
            "cost_m": rounded(self.result.cost),
            "distance_m": rounded(self.distance_m),
            "penalty_m": rounded(self.penalty_m),
            "optimum_m": rounded(self.optimum_m),
            "runner_up_extra_m": others and rounded(others.runner_up_extra_m),
            "via": detour
            and {
                "cost_m": rounded(detour.cost_m),
                "extra_m": rounded(self.extra_m),
                "blocked_by": detour.obstruction and detour.obstruction.report(),
            },
            "no_route": self.obstruction and self.obstruction.report(),
        }


def explain(
    planner: Planner, result: PlanResult, via: Pose | None = None, cancel: Event | None = None
) -> Explanation:
    """Explain a result of this planner. Raises CancelledError if `cancel` stops the work."""
    if result.cost is None:
        detour = None if via is None else _detour(planner, result, via, False, cancel)
        return Explanation(result, detour, why_no_path(planner, result, cancel))
    others = planner.family.alternatives(result)
    is_finished, is_exact = (
        result.searched is not None,
        bool(others and others.optimum_m is not None),
    )
    return Explanation(
        result,
        None if via is None else _detour(planner, result, via, is_exact, cancel),
        None,
        float(segment_lengths(result.grid_path).sum()) if is_finished else result.length,
        planner.family.penalties,
        optimum_m(planner, result, cancel) if others is None else others.optimum_m,
        others,
    )


def optimum_m(planner: Planner, result: PlanResult, cancel: Event | None = None) -> float | None:
    """The least cost between a result's ends, or None if no search of its family is sure of it."""
    if result.optimal or (exact := planner.settings.exact()) is None:
        return result.cost if result.optimal else None
    best = Planner(planner.grid, exact).plan(result.start, result.goal, cancel=cancel)
    return not_cancelled(best).cost


def _detour(
    planner: Planner, result: PlanResult, via: Pose, seeks_cheapest: bool, cancel: Event | None
) -> Detour:
    # Straight lines are cheaper than any steps, so only the same search compares like with like.
    is_cheapest = seeks_cheapest and not planner.family.algorithm.is_any_angle
    asked = planner
    if (is_cheapest or result.status is Status.SEARCH_FAILED) and not result.optimal:
        asked = Planner(planner.grid, planner.settings.exact() or planner.settings)
    passage = _passage(planner, result, via)
    if passage is not Passage.NONE and not is_cheapest:
        return Detour(via, result.grid_path, result.cost, passage=passage)
    ways = [
        (result.start, each, result.goal) for each in asked.family.ways_through(result.start, via)
    ]
    tries = ((plan_legs(asked, places, cancel=cancel), places) for places in ways)
    legs, places = min(tries, key=lambda each: _cost_m(each[0]))
    if legs[-1].found:
        path = np.vstack([leg.grid_path for leg in legs])
        return Detour(via, path, _cost_m(legs), is_cheapest, passage)
    blocked, role = why_no_path(planner, legs[-1], cancel, places), "start" if legs[1:] else "goal"
    if blocked.cause == role:
        blocked = replace(blocked, cause=Cause.VIA)
    return Detour(via, no_points(), passage=passage, obstruction=blocked, role=role)


def _cost_m(legs: list[PlanResult]) -> float:
    return sum(leg.cost or 0 for leg in legs) if not_cancelled(legs[-1]).found else np.inf


def _passage(planner: Planner, result: PlanResult, via: Pose) -> Passage:
    grid, cell_id = planner.grid, planner.grid.ids_at(np.array([via[:2]]))[0]
    if len(via) == 2 or not planner.settings.takes_headings:
        for path, passage in (
            (result.path, Passage.THROUGH),
            (result.grid_path, Passage.BEFORE_SMOOTHING),
        ):
            # Each point is inside a stretch, since a diagonal step only touches two other cells.
            points = densified(path, grid.resolution / 2)
            between = (
                no_points() if planner.family.may_jump else 0.63 * points[1:] + 0.37 * points[:-1]
            )
            if cell_id in grid.ids_at(np.vstack((path, between))):
                return passage
    slack_m = planner.family.slack_cells * grid.resolution if result.found else 0
    is_beside = slack_m and nearest_on_path(result.path, np.array(via[:2]))[0] <= slack_m
    return Passage.BESIDE if is_beside else Passage.NONE
