"""Ask a captured query again, and say whether that reproduces Nav2's answer."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ..explain.side_change import Route, SideChange, find_side_change
from ..geometry.poses import Pose
from ..grid.cell_values import OCCUPIED
from ..maps.nav2.answer import FOUND
from ..maps.nav2.capture import GAPS, Capture
from ..maps.nav2.parameters import SMAC_2D
from ..planning.planner import Planner
from ..planning.settings import OPTIONS
from ..text import as_sentence, format_number, rounded
from .smac_comparison import TERMS, Comparison, PathOffMap, compare_with_smac

ASSUMPTIONS = ("no_parameters", "several_planners")
"""These gaps are told even if the costs agree."""
DIFFERS = "The replay does not reproduce Nav2's answer."
SEARCH_FAILURES = ("no valid path", "maximum iterations", "occupied", "lethal", "bounds", "empty")


@dataclass(frozen=True)
class Replay:
    cause: str | None
    """Why Nav2's answer is not reproduced. None if it is."""
    sentences: list[str]
    nav2_cost_m: float | None = None
    our_cost_m: float | None = None

    @property
    def reproduces(self) -> bool:
        return self.cause is None

    def report(self) -> dict[str, Any]:
        return {
            "reproduces": self.reproduces,
            "cause": self.cause,
            "nav2_cost_m": rounded(self.nav2_cost_m),
            "our_cost_m": rounded(self.our_cost_m),
        }


def replay(capture: Capture) -> Replay:
    """Ask the query again under the captured parameters, whatever else the user has given."""
    parameters, answer = capture.parameters, capture.query.answer
    if parameters.downsamples:
        return _cannot("downsampled", "Smac searched a downsampled costmap, with larger cells.")
    if parameters.is_vehicle:
        text = f"Neither {parameters.kind} nor our search is exact, and their moves differ."
        return _cannot("vehicle", text, *_nav2s_failure(capture))
    if parameters.kind != SMAC_2D:
        text = "Nav2's planner is not Smac 2D, so it has other costs than ours."
        return _cannot("other_planner", text, *_nav2s_failure(capture))
    if answer.outcome != FOUND:
        return _replay_failure(capture)
    if len(answer.raw) == 0:
        text = "It has no raw path. `unsmoothed_plan` was not recorded, or Smac did not plan it."
        return _cannot("no_raw_path", text)
    try:
        return _judge_path(capture, _compared(capture))
    except PathOffMap as error:
        return _cannot("costmap_changed", as_sentence(str(error)))


def table_of(capture: Capture) -> list[list[str]]:
    """Nav2's path beside ours, as in the live comparison. Empty if it has none to measure."""
    answer, terms = capture.query.answer, TERMS.get(capture.parameters.kind)
    if terms is not None and len(answer.raw if terms.is_exact else answer.smoothed):
        with suppress(PathOffMap):
            return _compared(capture).table()
    return []


def side_change_of(capture: Capture) -> SideChange | None:
    """How Nav2's path passes an obstacle on another side than its previous one, if it does."""
    old, answer = capture.previous, capture.query.answer
    if old is None or answer.outcome != FOUND:
        return None
    planner, start, goal = _asked_again(capture)
    routes = Route(Planner(old.as_map()), old.query.answer.points), Route(planner, answer.points)
    return find_side_change(*routes, (start, goal), capture.parameters.names(OPTIONS))


def _asked_again(capture: Capture) -> tuple[Planner, Pose, Pose]:
    grid = capture.as_map()
    assert grid.start is not None and grid.goal is not None
    return Planner(grid), grid.start, grid.goal


def _compared(capture: Capture) -> Comparison:
    terms = TERMS[capture.parameters.kind]
    return compare_with_smac(*_asked_again(capture), capture.query.answer, terms)


def _judge_path(capture: Capture, comparison: Comparison) -> Replay:
    check = comparison.check
    assert check is not None
    costs_m = check.raw_m, check.optimum_m
    theirs, ours = (format_number(each, "m", 3) for each in costs_m)
    grid = capture.query.costmap
    first = grid.data.ravel()[grid.ids_at(comparison.smac.raw[:1])]
    if check.optimum_m is None and first == OCCUPIED:
        text = "Its path starts in an obstacle, which Smac does not check and we refuse."
        return _cannot("start_in_obstacle", text)
    if check.agrees and "rounded_costs" not in capture.gaps:
        text = f"The replay reproduces Nav2's cost, {theirs}."
        assumed = [GAPS[gap] for gap in ASSUMPTIONS if gap in capture.gaps]
        return Replay(None, [text, *assumed], *costs_m)
    text = f"On this costmap its raw path costs {theirs}, and a cheapest path costs {ours}."
    if check.crosses_blocked:
        text = "On this costmap its raw path crosses a blocked cell."
    cause, why = _gap_to_blame(capture)
    return Replay(cause, [DIFFERS, text, why], *costs_m)


def _replay_failure(capture: Capture) -> Replay:
    parameters = capture.parameters
    (said,), message = _nav2s_failure(capture), capture.query.answer.outcome.lower()
    if not any(words in message for words in SEARCH_FAILURES):
        return _cannot("not_the_search", said, "That happened before its search began.")
    tolerance_m = max(parameters.of_planner("tolerance"), 0)
    planner, start, goal = _asked_again(capture)
    ours = planner.plan(start, goal, goal_tolerance_m=tolerance_m)
    # Smac must come strictly within its tolerance, which it measures from a cell's corner.
    if not ours.found or ours.short_by_m > max(tolerance_m - planner.grid.resolution, 0):
        why = "We find no path either." if not ours.found else "We cannot reach the goal either."
        return Replay(None, ["The replay reproduces Nav2's failure.", said, why])
    cause, why = _gap_to_blame(capture)
    if "maximum iterations" in message:
        cause = "max_iterations"
        why = f"Raise max_iterations, which is {parameters.of_planner(cause):,.0f}."
    elif "no valid path" in message:
        limit_s = parameters.of_planner("max_planning_time")
        text = f"Smac gives this message when its max_planning_time, {limit_s:g} s, runs out."
        cause, why = ("max_planning_time", text) if cause == "unknown" else (cause, f"{why} {text}")
    elif cause == "unknown":
        cause, why = "rounded_ends", "Nav2's log rounds the ends, so they may be in other cells."
    exists = f"A path exists, and costs {format_number(ours.cost, 'm', 3)}."
    return Replay(cause, [DIFFERS, said, exists, why], None, ours.cost)


def _gap_to_blame(capture: Capture) -> tuple[str, str]:
    known = ((gap, text) for gap, text in GAPS.items() if gap in capture.gaps)
    return next(known, ("unknown", "The capture shows no cause for the difference."))


def _nav2s_failure(capture: Capture) -> list[str]:
    outcome = capture.query.answer.outcome
    return [] if outcome == FOUND else [f'Nav2 failed with "{outcome}".']


def _cannot(cause: str, *why: str) -> Replay:
    return Replay(cause, [DIFFERS, *why])
