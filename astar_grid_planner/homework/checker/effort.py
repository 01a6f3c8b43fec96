"""Where does a search spend its work? One that ignores its heuristic still returns cheapest paths.

The start lies in a corridor, with the goal ahead and a dead end behind. A* leaves the dead end
alone, Dijkstra's algorithm walks into it, and depth-first search goes to its end or not at all.
Work is counted in lines of the student's code that run, so it does not matter how that code stores
its grid or its queue.
"""

from collections.abc import Iterator, Set
from dataclasses import replace
from typing import NamedTuple

from ...search.trace import CellFigures
from ..student.messages import Failure
from .cases import is_above
from .examiner import Examiner
from .findings import Finding
from .steps import sum_of
from .trial import Trial

AHEAD_CELLS, BEHIND = 30, 4
"""The dead end is BEHIND times as long as the corridor ahead."""
MOST_LINES = 5_000_000
AS_DIJKSTRA = 0.6
"""Dijkstra's algorithm works as much behind as ahead, and half of a perfect h a third as much."""
UNUSED = Failure(
    "unused_heuristic",
    "The heuristic does not guide this search: it works as hard behind the start as ahead of it. "
    "That is Dijkstra's algorithm. Order the frontier by f = g + h, with h of the new state, "
    "and in the same unit as the cost of a step.",
)
NEVER_STOPS = Failure(
    "never_stops", "It searches the whole map. Stop as soon as the goal leaves the frontier."
)
MISLEADING = Failure(
    "misleading_heuristic",
    "Its heuristic leads away from the goal. Look for g - h instead of g + h, a missing abs(), "
    "or rows and columns that are swapped in h.",
)
NOT_DEPTH_FIRST = Failure(
    "not_depth_first",
    "It does not search depth first. At a fork, it must follow one branch to its end before it "
    "tries the next. Take the newest state out of the frontier, as a stack does.",
)


class Unmeasured(Exception):
    """It finds no path in a corridor. The argument is that trial."""


class Work(NamedTuple):
    ahead: int
    """To go from the start to the goal."""
    behind: int
    """In the dead end."""
    behind_at_once: int
    """In the dead end, when the goal is next to the start."""
    pulled_behind: int
    """The part of that which it saves if the goal is next to the start on the dead end's side."""


def effort_findings(examiner: Examiner, skills: Set[str]) -> Iterator[Finding]:
    try:
        if "saves_work" in skills:
            yield from _wasted_work(examiner)
        if "depth_first" in skills:
            yield from _breadth(examiner)
    except Unmeasured as error:
        (trial,) = error.args
        text = f"Its work cannot be measured, as it fails in a corridor. {trial.symptom.text}"
        lost = skills & {"saves_work", "depth_first"}
        yield Finding(trial.symptom._replace(text=text), lost, trial, unmarked=lost)


def _wasted_work(examiner: Examiner) -> Iterator[Finding]:
    """A search may also run from the goal."""
    for ends in ("SG", "GS"):
        works = [_work(examiner, ends, quarters) for quarters in range(4)]
        if mistake := _mistake(works):
            worst = max(range(4), key=lambda quarters: works[quarters].behind)
            trial = examiner.watched(
                examiner.run(examiner.drawn(["....{}..{}".format(*ends)], worst))
            )
            yield Finding(mistake, {"saves_work"}, trial, _first_wasted_step(trial))
            return


def _breadth(examiner: Examiner) -> Iterator[Finding]:
    """With a fixed order of neighbours, it takes the dead end first in some of the directions."""
    works = [_work(examiner, "SG", quarters) for quarters in range(4)]
    shares = [work.behind / max(work.ahead, 1) for work in works]
    if max(shares) - min(shares) < BEHIND / 4 and any(work.ahead for work in works):
        yield Finding(NOT_DEPTH_FIRST, {"depth_first"})


def _mistake(works: list[Work]) -> Failure | None:
    """Name the waste. Work that is the same for every goal may be a harmless list of states."""
    behind, ahead = [work.behind for work in works], max(work.ahead for work in works)
    if max(max(behind) - min(behind), *(work.pulled_behind for work in works)) > BEHIND / 2 * ahead:
        return MISLEADING
    if all(work.behind_at_once > 2 * BEHIND * work.ahead for work in works):
        return NEVER_STOPS
    if all(work.behind - work.behind_at_once > AS_DIJKSTRA * work.ahead for work in works):
        return UNUSED
    return None


def _work(examiner: Examiner, ends: str, quarters: int) -> Work:
    def lines(door: str, goal_at: int) -> int:
        cells = list(f"{'.' * BEHIND * AHEAD_CELLS}{door}.{ends[0]}{'.' * AHEAD_CELLS}")
        cells[cells.index(ends[0]) + goal_at] = ends[1]
        call = examiner.call(case := examiner.drawn([cells], quarters))
        call = replace(call, limits=replace(call.limits, lines=MOST_LINES, rounds=None))
        if not (trial := examiner.trial(case, examiner.host.run(call))).repaired.has_valid_path:
            raise Unmeasured(trial)
        return trial.reply.lines

    back, near, far = ({door: lines(door, at) for door in "#."} for at in (-1, 1, AHEAD_CELLS))
    at_once = near["."] - near["#"]
    return Work(far["#"] - near["#"], far["."] - far["#"], at_once, at_once - back["."] + back["#"])


def _first_wasted_step(trial: Trial) -> str:
    case = trial.case
    for number, state in enumerate(dict.fromkeys(trial.expansions or []), start=1):
        if state in case.least_costs:
            g, h, least = case.least_costs[state], case.estimates[state], case.solution.cost or 0
            if is_above(g + h, least):
                figures = sum_of(CellFigures(state, g, h, g + h, None))
                return (
                    f"At step {number} it expands {state!r}, which has {figures} by the distance "
                    f"on open floor. The goal has f = {round(least, 4):g}, so A* would have "
                    "finished first."
                )
    return ""
