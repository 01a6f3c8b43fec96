"""Why this path, why not that way, and why no path: as numbers and as sentences."""

from __future__ import annotations

from concurrent.futures import CancelledError
from dataclasses import dataclass, field, replace
from threading import Event
from typing import Any

import numpy as np

from ..geometry.polyline import densified, nearest_on_path, no_points, segment_lengths
from ..geometry.poses import Floats, Pose
from ..planning.planner import Planner
from ..spaces.grid.alternatives import SAME_COST_M, Alternatives, find_alternatives
from ..spaces.result import PlanResult, Status
from ..text import describe_place, format_number, rounded
from .obstruction import Obstruction, find_obstruction
from .vehicle_obstruction import find_vehicle_obstruction

MOST_NAMED_CUSPS = 3


@dataclass(eq=False)
class Detour:
    """The best path through a chosen place, or what blocks it."""

    via: Pose
    path: Floats = field(default_factory=no_points)
    cost_m: float | None = None
    obstruction: Obstruction | None = None
    is_on_path: bool = False


@dataclass(eq=False)
class Explanation:
    result: PlanResult
    distance_m: float | None = None
    penalty_m: float | None = None
    alternatives: Alternatives | None = None
    detour: Detour | None = None
    obstruction: Obstruction | None = None

    @property
    def sections(self) -> dict[str, list[str]]:
        """Sentences under the question that they answer."""
        if self.obstruction is not None:
            return {"Why no path?": self.obstruction.sentences}
        about = self._about_the_route if self.result.steered is None else self._about_the_drive
        sections = {"Why this path?": about()}
        if self.detour is not None:
            question = f"Why not through {describe_place(self.detour.via)}?"
            sections[question] = self._about_the_detour(self.detour)
        return sections

    def report(self) -> dict[str, Any]:
        others, detour = self.alternatives, self.detour
        return {
            "status": self.result.status.value,
            "model": self.result.model,
            "cost_m": rounded(self.result.cost),
            "distance_m": rounded(self.distance_m),
            "penalty_m": rounded(self.penalty_m),
            "optimum_m": others and rounded(others.optimum_m),
            "runner_up_extra_m": others and rounded(others.runner_up_extra_m),
            "via": detour
            and {
                "cost_m": rounded(detour.cost_m),
                "extra_m": rounded(self._extra_m(detour)),
                "blocked_by": _obstruction_report(detour.obstruction),
            },
            "no_route": _obstruction_report(self.obstruction),
            "text": [line for lines in self.sections.values() for line in lines],
        }

    def _extra_m(self, detour: Detour) -> float | None:
        return None if detour.cost_m is None else detour.cost_m - (self.result.cost or 0)

    def _about_the_route(self) -> list[str]:
        assert self.alternatives is not None and self.result.cost is not None
        lines = [
            f"It costs {format_number(self.result.cost, 'm')}: "
            f"{format_number(self.distance_m, 'm')} of distance "
            f"and {format_number(self.penalty_m, 'm')} of penalty for the cells that it enters."
        ]
        above_m = self.result.cost - self.alternatives.optimum_m
        if above_m > SAME_COST_M:
            saving = format_number(above_m, "m")
            lines.append(f"It is not a cheapest path: that costs {saving} less.")
        elif above_m < -SAME_COST_M:
            saving = format_number(-above_m, "m")
            lines.append(
                f"Its straight lines save {saving} on the cheapest path from cell to cell."
            )
        else:
            lines.append("No path on the grid costs less.")
        if self.result.settings.smooth and self.result.length:
            lines.append(f"Smoothing then makes it {format_number(self.result.length, 'm')} long.")
        extra_m = self.alternatives.runner_up_extra_m
        if extra_m is None:
            lines.append("There is no runner-up: no obstacle can be passed on its other side.")
        else:
            gap = "the same" if extra_m < SAME_COST_M else f"{format_number(extra_m, 'm', 3)} more"
            than = " as the cheapest" if extra_m < SAME_COST_M else " than the cheapest"
            than += " from cell to cell" * (above_m < -SAME_COST_M)
            lines.append(f"The runner-up, on the other side of an obstacle, costs {gap}{than}.")
        return lines

    def _about_the_drive(self) -> list[str]:
        result, path = self.result, self.result.poses()
        ahead_m = path.steps()[:, 0]
        lines = [
            f"It costs {format_number(result.cost, 'm')}: {format_number(self.distance_m, 'm')} "
            f"of distance and {format_number(self.penalty_m, 'm')} of penalties, for turning, "
            "reversing and the cells that it enters."
        ]
        if (back_m := -ahead_m[ahead_m < 0].sum()) > 1e-6:
            places = " and at ".join(map(describe_place, result.cusps[:MOST_NAMED_CUSPS].tolist()))
            more = f", and {len(result.cusps) - MOST_NAMED_CUSPS} more times"
            lines.append(
                f"It drives {format_number(back_m, 'm')} backwards"
                + f", and changes direction at {places}" * bool(places)
                + f"{more * (len(result.cusps) > MOST_NAMED_CUSPS)}."
            )
        return [*lines, result.guarantee]

    def _about_the_detour(self, detour: Detour) -> list[str]:
        if detour.obstruction is not None:
            return detour.obstruction.sentences
        if detour.is_on_path:
            return ["The path already goes through that cell."]
        extra_m = self._extra_m(detour) or 0.0
        if abs(extra_m) < SAME_COST_M:
            return ["That path costs the same, so only the order of the search chose between them."]
        cost = format_number(detour.cost_m, "m")
        gap = f"{format_number(abs(extra_m), 'm', 3)} {'more' if extra_m > 0 else 'less'}"
        if self.result.steered is not None:
            return [f"The path that the search finds through it costs {cost}, which is {gap}."]
        return [f"The cheapest path through it costs {cost}, which is {gap}."]


def explain(
    planner: Planner, result: PlanResult, via: Pose | None = None, cancel: Event | None = None
) -> Explanation:
    """Explain a result of this planner. Raises CancelledError if `cancel` stops the work."""
    if result.cost is None:
        return Explanation(result, obstruction=why_no_path(planner, result, cancel))
    if result.steered is not None and result.length is not None:
        detour = None if via is None else _vehicles_detour(planner, result, via, cancel)
        return Explanation(result, result.length, max(result.cost - result.length, 0), None, detour)
    distance_m = float(segment_lengths(result.grid_path).sum())
    return Explanation(
        result,
        distance_m,
        max(result.cost - distance_m, 0.0),
        find_alternatives(planner.space, result.grid_path, result.cost),
        None if via is None else _detour(planner, result, via, cancel),
    )


def why_no_path(planner: Planner, result: PlanResult, cancel: Event | None = None) -> Obstruction:
    find = find_vehicle_obstruction if planner.settings.is_vehicle else find_obstruction
    return find(planner, result, cancel)


def exact_planner(planner: Planner) -> Planner:
    """This planner if it guarantees the optimum, and otherwise one for the same model that does."""
    if planner.guarantees_optimum:
        return planner
    return Planner(planner.grid, planner.settings.quickest())


def _detour(planner: Planner, result: PlanResult, via: Pose, cancel: Event | None) -> Detour:
    planner = exact_planner(planner)
    out, home = planner.plan(result.start, via), planner.plan(via, result.goal)
    if out.cost is not None and home.cost is not None:
        grid, path = planner.grid, np.vstack((out.grid_path, home.grid_path))
        passed = grid.ids_at(densified(result.path, grid.resolution / 2))
        is_on_path = grid.ids_at(np.array([via[:2]]))[0] in passed
        return Detour(via, path, out.cost + home.cost, is_on_path=is_on_path)
    return _blocked_detour(planner, via, out, home, cancel)


def _vehicles_detour(
    planner: Planner, result: PlanResult, via: Pose, cancel: Event | None
) -> Detour:
    out = planner.plan(result.start, via, cancel=cancel)
    home = planner.plan(out.end, result.goal, cancel=cancel) if out.found else out
    if home.status is Status.CANCELLED:
        raise CancelledError
    if out.cost is None or home.cost is None:
        return _blocked_detour(planner, via, out, home, cancel)
    is_on_path = nearest_on_path(result.path, np.array(via[:2]))[0] < planner.grid.resolution
    path = np.vstack((out.path, home.path))
    return Detour(via, path, out.cost + home.cost, is_on_path=is_on_path and len(via) == 2)


def _blocked_detour(
    planner: Planner, via: Pose, out: PlanResult, home: PlanResult, cancel: Event | None
) -> Detour:
    leg, role = (home, "start") if out.found else (out, "goal")
    blocked = why_no_path(planner, leg, cancel)
    sentences = [
        line.replace(f"The {role}", "That place").replace(f"the {role}", "that place")
        for line in blocked.sentences
    ]
    cause = "via" if blocked.cause == role else blocked.cause
    return Detour(via, obstruction=replace(blocked, cause=cause, sentences=sentences))


def _obstruction_report(obstruction: Obstruction | None) -> dict[str, Any] | None:
    if obstruction is None:
        return None
    nearest = obstruction.nearest_reachable
    return {
        "cause": obstruction.cause,
        "place": list(map(rounded, obstruction.place)),
        "largest_radius_m": obstruction.largest_radius_m,
        "nearest_reachable": nearest and list(map(rounded, nearest)),
        "would_pass": obstruction.would_pass,
    }
