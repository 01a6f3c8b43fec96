"""From a symptom to the mistake that causes it. Each guess is tested by running the file again."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice, pairwise

from ..student.process import Failure, StudentProcess
from ..student.search_file import swapped
from .cases import Case
from .generation import cases_for, detour_grids
from .steps import first_parents, follows, takes_smallest_f_if_stale
from .trial import Trial

SAMPLE, MOST_SAMPLE_STATES = 120, 200
ADVICE = {
    "goal_at_push": "It tests for the goal when it adds a state to the frontier. A cheaper path to "
    "the goal may still be found. Test for the goal when a state leaves the frontier.",
    "no_relaxation": "It misses a cheaper path to a state that it has already discovered. For such "
    "a path, do all three: store the new g, store the new parent, and push the state again.",
    "overestimate": "Its f gives h too much weight, so h overestimates. Look for a factor "
    "above 1, a square with no root, the h of the wrong state, an h that is stored in g, or a g "
    "that is missing from f.",
    "greedy": "It orders the frontier by h alone, which is greedy search. Use f = g + h.",
    "ignores_costs": "It does not use the cost of each step. A neighbour's g is its parent's g "
    "plus that cost.",
    "unused_heuristic": "It never calls the heuristic. Order the frontier by f = g + h.",
    "swapped_axes": "It mixes up rows and columns. A cell is (row, column), its value is "
    "grid[row][column], there are len(grid) rows, and there are len(grid[0]) columns.",
    "no_path_unhandled": "It fails when there is no path. Stop when the frontier is empty, and "
    "return [].",
    "keeps_state": "It is right on its first call, but it remembers something from earlier calls. "
    "Look for a global variable, or for a default argument such as visited=set().",
}
ONE_STATE = "When the start is the goal, the path is [start]."
LOST_NEIGHBOUR = "Check that every legal neighbour is added to the frontier."
GIVES_NONE = " Check the return too: list.reverse() gives None."
GENERAL = "Check that g adds up the cost of each step, and that the smallest f = g + h is next."


def advice_for(mistake: str, trial: Trial) -> Failure:
    """The symptom, and then its cause."""
    assert trial.symptom is not None
    advice = ADVICE.get(mistake, GENERAL if mistake == "not_cheapest" else "")
    if trial.case.start == trial.case.goal:
        advice = advice or ONE_STATE
    elif mistake == "missed_path":
        advice = LOST_NEIGHBOUR + GIVES_NONE if trial.reply.returned_none else LOST_NEIGHBOUR
    return Failure(mistake, f"{trial.symptom} {advice}".strip())


def cause_of(trial: Trial, process: StudentProcess) -> str:
    """`trial` is the first that failed, so all smaller cases with a path have passed."""
    form, symptom = process.loaded.form, trial.mistake or ""
    if trial.case.solution.cost is None:
        return symptom if symptom == "exit" else "no_path_unhandled"
    if trial.is_runaway or symptom == "exit":
        return symptom
    if form == "astar" and _swaps_axes(trial, process):
        return "swapped_axes"
    if symptom != "not_cheapest":
        return symptom
    trials = [trial, *_until_it_hangs(process, _sample(form))]
    worse = [each for each in trials if each.mistake == "not_cheapest"]
    if form == "search":
        return _cause_on_graphs(trials, worse, process)
    return _cause_on_grids(trials, worse, process)


def _cause_on_graphs(trials: list[Trial], worse: list[Trial], process: StudentProcess) -> str:
    if not any(each.reply.used_heuristic for each in trials):
        return "unused_heuristic"
    if all(map(_expands_by_h, trials)):
        return "greedy"
    if all(map(_stops_at_first_sight, trials)):
        return "goal_at_push"
    blind = (replace(case, estimates=dict.fromkeys(case.steps, 0)) for case in cases_for("search"))
    if _passes(process, blind):
        return "overestimate"
    if all(_ignores_costs(each, process) for each in trials):
        return "ignores_costs"
    is_in_order = all(map(takes_smallest_f_if_stale, worse))
    return (
        "no_relaxation" if is_in_order and all(map(_keeps_first_parents, worse)) else "not_cheapest"
    )


def _cause_on_grids(trials: list[Trial], worse: list[Trial], process: StudentProcess) -> str:
    if any(each.case.size[1] == 0 for each in worse):
        return "not_cheapest"  # neither a high h nor a missed update does harm on an empty map
    # The corridors of a detour have no second path to any cell, so only a bad f can fail there.
    if _passes(process, detour_grids()):
        seen = [each for each in worse if each.expansions]
        return "no_relaxation" if all(map(_keeps_first_parents, seen)) else "not_cheapest"
    are_seen = all(each.expansions is not None for each in trials)
    if are_seen and (
        all(map(_expands_by_straight_line, trials)) or all(map(_expands_by_h, trials))
    ):
        return "greedy"
    return "overestimate"


def _expands_by_h(trial: Trial) -> bool:
    return follows(trial, trial.case.estimates.__getitem__)


def _ignores_costs(trial: Trial, process: StudentProcess) -> bool:
    steps = {state: [(to, 50) for to, _ in out] for state, out in trial.case.steps.items()}
    return Trial.run(process, replace(trial.case, steps=steps)).expansions == trial.expansions


def _expands_by_straight_line(trial: Trial) -> bool:
    return follows(trial, lambda cell: math.dist(cell, trial.case.goal))


def _stops_at_first_sight(trial: Trial) -> bool:
    before_goal = [
        state for state in dict.fromkeys(trial.expansions or []) if state != trial.case.goal
    ]
    return before_goal[-1:] == [first_parents(trial).get(trial.case.goal)]


def _keeps_first_parents(trial: Trial) -> bool:
    parents = first_parents(trial)
    return all(parents.get(state) == before for before, state in pairwise(trial.reply.path))


def _swaps_axes(trial: Trial, process: StudentProcess) -> bool:
    """Is it right if cells are given or read as (column, row), or if the grid is square?"""
    sample = [trial.case, *_sample("astar")]

    def is_right(case: Case, swaps_arguments: bool) -> bool:
        task = case.task("astar")
        if swaps_arguments:
            task = replace(task, start=case.start[::-1], goal=case.goal[::-1])
        reply = process.run(task)
        return not Trial(case, replace(reply, path=swapped(reply.path))).symptom

    def reads_transposed(case: Case) -> bool:
        task = replace(case.task("astar"), grid=list(zip(*case.rows or (), strict=True)))
        return not Trial(case, process.run(task)).symptom

    if any(all(is_right(case, swaps) for case in sample) for swaps in (True, False)):
        return True
    grids = [case for case in cases_for("astar") if case.rows and case.solution.cost]
    squares = [case for case in grids if case.rows and len(case.rows) == len(case.rows[0])]
    if all(reads_transposed(case) for case in squares):
        return True
    failed = [each for each in _until_it_hangs(process, sample) if each.symptom]
    return len(failed) > len(sample) / 10 and _passes(process, squares)


def _sample(form: str) -> list[Case]:
    """Small cases with a path, of every size."""
    cases = [
        case
        for case in cases_for(form)
        if case.solution.cost and case.size[0] <= MOST_SAMPLE_STATES
    ]
    return list(islice(cases, 0, None, len(cases) // SAMPLE))


def _until_it_hangs(process: StudentProcess, cases: Sequence[Case]) -> list[Trial]:
    trials = []
    for case in cases:
        if (trial := Trial.run(process, case)).is_runaway:
            break
        trials.append(trial)
    return trials


def _passes(process: StudentProcess, cases: Iterable[Case]) -> bool:
    return not any(Trial.run(process, case).symptom for case in cases)
