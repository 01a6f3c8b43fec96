"""Does the heuristic save any work? A search that ignores it still returns cheapest paths.

The start lies in a corridor, with the goal ahead and a dead end behind. A* leaves the dead end
alone, and Dijkstra's algorithm walks into it. Work is counted in lines of the student's file that
run, so it does not matter how the file stores its grid or its queue.
"""

from dataclasses import replace
from typing import NamedTuple

from ..student.process import Failure, StudentProcess
from .cases import Case
from .trial import Trial

AHEAD_CELLS, BEHIND = 30, 4
"""The dead end is BEHIND times as long as the corridor ahead."""
AS_DIJKSTRA = 0.6
"""Dijkstra's algorithm works as much behind as ahead, and half of a perfect h a third as much."""
UNUSED = Failure(
    "unused_heuristic",
    "The heuristic does not guide this search: it works as hard behind the start as ahead of it. "
    "That is Dijkstra's algorithm. Order the frontier by f = g + h, with h of the new state.",
)
NEVER_STOPS = Failure(
    "never_stops", "It searches the whole map. Stop as soon as the goal leaves the frontier."
)
MISLEADING = Failure(
    "misleading_heuristic",
    "Its heuristic leads away from the goal. Look for g - h instead of g + h, a missing abs(), "
    "or rows and columns that are swapped in h.",
)


class Work(NamedTuple):
    ahead: int
    """To go from the start to the goal."""
    behind: int
    """In the dead end."""
    behind_at_once: int
    """In the dead end, when the goal is next to the start."""
    pulled_behind: int
    """The part of that which it saves if the goal is next to the start on the dead end's side."""


def wasted_work(process: StudentProcess) -> tuple[Failure, Trial] | None:
    """The mistake, and a small case that shows it. A search may also run from the goal."""
    for ends in ("SG", "GS"):
        works = [_work(process, ends, quarters) for quarters in range(4)]
        if mistake := _mistake(works):
            worst = max(range(4), key=lambda quarters: works[quarters].behind)
            return mistake, Trial.run(process, Case.drawn(["....{}..{}".format(*ends)], worst))
    return None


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


def _work(process: StudentProcess, ends: str, quarters: int) -> Work:
    def lines(door: str, goal_at: int) -> int:
        cells = list(f"{'.' * BEHIND * AHEAD_CELLS}{door}.{ends[0]}{'.' * AHEAD_CELLS}")
        cells[cells.index(ends[0]) + goal_at] = ends[1]
        task = Case.drawn([cells], quarters).task(process.loaded.form)
        return process.run(replace(task, counts_lines=True, cpu_s=10 * task.cpu_s)).lines

    back, near, far = ({door: lines(door, at) for door in "#."} for at in (-1, 1, AHEAD_CELLS))
    at_once = near["."] - near["#"]
    return Work(far["#"] - near["#"], far["."] - far["#"], at_once, at_once - back["."] + back["#"])


def first_wasted_step(trial: Trial) -> str:
    case = trial.case
    for number, state in enumerate(dict.fromkeys(trial.expansions or []), start=1):
        if state in case.least_costs:
            g, h, least = case.least_costs[state], case.estimates[state], case.solution.cost or 0
            if g + h > least:
                return (
                    f"At step {number} it expands {state!r}, which has f = {g:g} + {h:g} = "
                    f"{g + h:g} by the Manhattan distance. The goal has f = {least:g}, so A* "
                    "would have finished first."
                )
    return ""
