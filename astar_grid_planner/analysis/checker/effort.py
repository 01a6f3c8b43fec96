"""Does the heuristic save any work? A search that ignores it still returns cheapest paths.

The start lies in a corridor, with the goal ahead and a dead end behind. A* leaves the dead end
alone, and Dijkstra's algorithm walks into it. Work is counted in lines of the student's file that
run, so it does not matter how the file stores its grid or its queue.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...search.student.process import Failure, StudentProcess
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
    "Its heuristic leads away from the goal in some directions. Look for a missing abs(), or for "
    "rows and columns that are swapped. h must be 0 at the goal, and never negative.",
)


class Work(NamedTuple):
    ahead: int
    """To go from the start to the goal."""
    behind: int
    """In the dead end."""
    behind_at_once: int
    """In the dead end, when the goal is next to the start."""


def wasted_work(process: StudentProcess) -> tuple[Failure, Trial] | None:
    """The mistake, and a small case that shows it."""
    works = list(_work_in_each_direction(process))
    behind, ahead = [work.behind for work in works], max(work.ahead for work in works)
    if all(work.behind_at_once > 2 * BEHIND * work.ahead for work in works):
        mistake = NEVER_STOPS
    elif all(work.behind - work.behind_at_once > AS_DIJKSTRA * work.ahead for work in works):
        mistake = UNUSED
    elif max(behind) - min(behind) > BEHIND / 2 * ahead:
        mistake = MISLEADING
    else:
        return None
    return mistake, Trial.run(process, _corridor("....S..G", behind.index(max(behind))))


def _work_in_each_direction(process: StudentProcess) -> Iterator[Work]:
    def lines(door: str, distance: int, quarters: int) -> int:
        ahead = "G".rjust(distance, ".").ljust(AHEAD_CELLS, ".")
        case = _corridor("." * BEHIND * AHEAD_CELLS + f"{door}.S{ahead}", quarters)
        task = case.task(process.loaded.form)
        return process.run(replace(task, counts_lines=True, cpu_s=10 * task.cpu_s)).lines

    for quarters in range(4):
        shut_near, shut_far, open_near, open_far = (
            lines(door, distance, quarters) for door in "#." for distance in (1, AHEAD_CELLS)
        )
        yield Work(shut_far - shut_near, open_far - shut_far, open_near - shut_near)


def _corridor(line: str, quarters: int) -> Case:
    return Case.drawn(["".join(row) for row in np.rot90(np.array([list(line)]), quarters)])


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
