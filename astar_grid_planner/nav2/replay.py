"""Ask a captured query again, and say whether that reproduces Nav2's answer."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from ..explain.side_change import Route, SideChange, find_side_change
from ..geometry.poses import Pose
from ..grid.cell_values import OCCUPIED
from ..maps.nav2.capture import GAPS, Capture
from ..maps.nav2.parameters import NAVFN, SMAC_2D
from ..planning.planner import Planner
from ..planning.settings import OPTIONS
from ..text import as_sentence, format_number, rounded
from .comparing.checks import Check, CostCheck, PathCheck, PathOffMap, SidesCheck
from .comparing.comparison import compare
from .comparing.terms import terms_of
from .comparing.two_paths import Parting
from .navfn_paths import could_be_navfns

ASSUMPTIONS = ("no_parameters", "several_planners", "goal_guessed")
"""These gaps are told even if the answers agree."""
DIFFERS = "The replay does not reproduce Nav2's answer."
SEARCH_FAILURES = (
    *("no valid path", "failed to create plan", "maximum iterations"),
    *("occupied", "lethal", "bounds", "empty"),
)

AnyCheck = TypeVar("AnyCheck", bound=Check)


@dataclass(frozen=True)
class Replay:
    cause: str | None
    """Why Nav2's answer is not reproduced. None if it is."""
    sentences: list[str]
    nav2_cost_m: float | None = None
    our_cost_m: float | None = None
    apart_m: float | None = None
    """How far Nav2's path is from ours, where the paths themselves are compared."""
    parting: Parting | None = None

    @property
    def reproduces(self) -> bool:
        return self.cause is None

    @property
    def caveat(self) -> str:
        """What to say before explaining our own answer on the captured costmap."""
        return "" if self.reproduces else "The rest is about our own search, not about Nav2's."

    def report(self) -> dict[str, Any]:
        return {
            "reproduces": self.reproduces,
            "cause": self.cause,
            "nav2_cost_m": rounded(self.nav2_cost_m),
            "our_cost_m": rounded(self.our_cost_m),
            "apart_m": rounded(self.apart_m),
            "other_side_of": self.parting and list(map(rounded, self.parting.obstacle)),
        }


def replay(capture: Capture) -> Replay:
    """Ask the query again under the captured parameters, whatever else the user has given."""
    parameters = capture.parameters
    if parameters.downsamples:
        return _cannot("downsampled", "Smac searched a downsampled costmap, with larger cells.")
    if parameters.is_vehicle:
        text = f"Neither {parameters.kind} nor our search is exact, and their moves differ."
        return _cannot("vehicle", text, *_nav2s_failure(capture))
    own_replay = {SMAC_2D: _replay_smac_2d, NAVFN: _replay_navfn}.get(parameters.kind)
    if own_replay is None:
        check = _checked(capture, SidesCheck)
        text = f"We cannot reproduce {check.name}, so our path comes from another search."
        return _beside(check, _cannot("other_planner", text, *_nav2s_failure(capture)))
    answer = capture.query.answer
    if not (answer.found or any(words in answer.outcome.lower() for words in SEARCH_FAILURES)):
        text = "That happened before its search began."
        if capture.query.start[:2] == (0, 0):
            text += " Nav2 logs the start as (0, 0) if it has not yet looked it up."
        return _cannot("not_the_search", *_nav2s_failure(capture), text)
    return own_replay(capture)


def table_of(capture: Capture) -> list[list[str]]:
    """Nav2's path beside ours, as in the live comparison. Empty if it has none to measure."""
    answer, terms = capture.query.answer, terms_of(capture.parameters.kind)
    if len(answer.raw if terms.check is CostCheck else answer.path):
        tolerance_m = terms.our_tolerance_m(capture.parameters)
        with suppress(PathOffMap):
            return compare(*_asked_again(capture), answer, terms, tolerance_m).table()
    return []


def side_change_of(capture: Capture) -> SideChange | None:
    """How Nav2's path passes an obstacle on another side than its previous one, if it does."""
    old, answer = capture.previous, capture.query.answer
    if old is None or not answer.found:
        return None
    planner, start, goal = _asked_again(capture)
    routes = Route(Planner(old.as_map()), old.query.answer.points), Route(planner, answer.points)
    end = tuple(answer.points[-1].tolist())  # a tolerance may have put it short of the goal
    ends = start, (*end, *goal[2:]) if terms_of(capture.parameters.kind).shares_tolerance else goal
    return find_side_change(*routes, ends, capture.parameters.names(OPTIONS))


def _asked_again(capture: Capture) -> tuple[Planner, Pose, Pose]:
    grid = capture.as_map()
    assert grid.start is not None and grid.goal is not None
    return Planner(grid), grid.start, grid.goal


def _checked(capture: Capture, kind: type[AnyCheck]) -> AnyCheck:
    terms, (planner, start, goal) = terms_of(capture.parameters.kind), _asked_again(capture)
    ours = planner.plan(start, goal, goal_tolerance_m=terms.our_tolerance_m(capture.parameters))
    return kind(terms.name, planner, ours, capture.query.answer)


def _replay_navfn(capture: Capture) -> Replay:
    answer, check = capture.query.answer, _checked(capture, PathCheck)
    said = _nav2s_failure(capture)
    if answer.found and not could_be_navfns(capture.query.costmap, answer.path, answer.headings):
        text = "The path lacks the form of NavFn's, so another planner published it."
        return _beside(check, _cannot("other_planner", text))
    if check.agrees:
        lines = ["The replay reproduces NavFn's failure.", *said]
        if answer.found:
            lines = [f"The replay reproduces NavFn's path: the two are at most {check.gap} apart."]
        return Replay(None, [*lines, *_assumptions(capture)], apart_m=check.apart_m)
    cause, why = _gap_to_blame(capture)
    if not check.both_found:
        said.append(f"On this costmap our NavFn {'fails' if answer.found else 'finds a path'}.")
    others = (text for gap, text in GAPS.items() if gap in capture.gaps and gap != cause)
    return _beside(check, _cannot(cause, *said, why, *others))


def _replay_smac_2d(capture: Capture) -> Replay:
    answer = capture.query.answer
    if not answer.found:
        return _replay_smacs_failure(capture)
    if len(answer.raw) == 0:
        text = "It has no raw path. `unsmoothed_plan` was not recorded, or Smac did not plan it."
        return _beside(_checked(capture, SidesCheck), _cannot("no_raw_path", text))
    try:
        return _judge_cost(capture, _checked(capture, CostCheck))
    except PathOffMap as error:
        return _cannot("costmap_changed", as_sentence(str(error)))


def _judge_cost(capture: Capture, check: CostCheck) -> Replay:
    costs_m = check.raw_m, check.optimum_m
    theirs, ours = (format_number(each, "m", 3) for each in costs_m)
    grid = capture.query.costmap
    first = grid.data.ravel()[grid.ids_at(check.answer.raw[:1])]
    if check.optimum_m is None and first == OCCUPIED:
        text = "Its path starts in an obstacle, which Smac does not check and we refuse."
        return _cannot("start_in_obstacle", text)
    if check.agrees and "rounded_costs" not in capture.gaps:
        text = f"The replay reproduces Nav2's cost, {theirs}."
        return Replay(None, [text, *_assumptions(capture)], *costs_m)
    text = f"On this costmap its raw path costs {theirs}, and a cheapest path costs {ours}."
    if check.crosses_blocked:
        text = "On this costmap its raw path crosses a blocked cell."
    cause, why = _gap_to_blame(capture)
    verdict = _beside(check, Replay(cause, [DIFFERS, text, why], *costs_m))
    return replace(verdict, apart_m=None)  # paths of the same cost may lie far apart


def _replay_smacs_failure(capture: Capture) -> Replay:
    parameters = capture.parameters
    (said,), message = _nav2s_failure(capture), capture.query.answer.outcome.lower()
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


def _beside(check: Check, verdict: Replay) -> Replay:
    """Add how Nav2's path lies to ours."""
    sentences = [*verdict.sentences, *check.about_sides()]
    return replace(verdict, sentences=sentences, apart_m=check.apart_m, parting=check.parting)


def _assumptions(capture: Capture) -> list[str]:
    return [GAPS[gap] for gap in ASSUMPTIONS if gap in capture.gaps]


def _gap_to_blame(capture: Capture) -> tuple[str, str]:
    known = ((gap, text) for gap, text in GAPS.items() if gap in capture.gaps)
    return next(known, ("unknown", "The capture shows no cause for the difference."))


def _nav2s_failure(capture: Capture) -> list[str]:
    answer = capture.query.answer
    return [] if answer.found else [f'Nav2 failed with "{answer.outcome}".']


def _cannot(cause: str, *why: str) -> Replay:
    return Replay(cause, [DIFFERS, *why])
