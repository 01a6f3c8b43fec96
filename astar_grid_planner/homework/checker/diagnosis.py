"""From a symptom to the mistake that causes it. Each guess is tested by running the file again."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise, product

from ..assignment.grid_rules import WALLS_BESIDE, GridRules
from ..student.cell_paths import swapped
from ..student.messages import Grid
from .cases import Case, is_above
from .examiner import Examiner
from .generation import detour_grids
from .steps import first_parents, follows, follows_if_stale, replayed, takes_smallest_f_if_stale
from .trial import Trial

SAMPLE, MOST_SAMPLE_STATES = 120, 200


def cause_of(trial: Trial, examiner: Examiner) -> str:
    """`trial` is the first that shows its symptom."""
    symptom, task = trial.mistake or "", examiner.task
    if symptom in ("exit", "repeated_expansion", "wrong_figure"):
        return symptom
    if trial.case.solution.cost is None:
        return symptom if trial.takes_illegal_step else "no_path_unhandled"
    if trial.is_runaway or trial.case.start == trial.case.goal:
        return symptom
    if task.takes_grid and _needs_other_grid(trial, examiner):
        return "wrong_grid_type"
    if task.takes_grid and trial.repaired is trial and _swaps_axes(trial, examiner):
        return "swapped_axes"
    if symptom not in ("not_cheapest", "missed_path"):
        return symptom
    trials = [trial, *(each.repaired for each in examiner.until_it_hangs(_sample(examiner)))]
    wrong = sum(not each.is_right for each in trials)
    for rules, mistake, least_wrong in _other_rules(task.rules) if task.takes_grid else ():
        if wrong >= least_wrong and all(_is_right_under(rules, each) for each in trials):
            return mistake
    if symptom == "missed_path" or task.kind == "bfs":
        return symptom
    trials = [examiner.watched(each) for each in trials if each.has_valid_path]
    worse = [each for each in trials if each.mistake == "not_cheapest"]
    if all(map(_expands_in_order_of_states, trials)):
        return "ordered_by_state"
    return (_cause_on_grids if task.takes_grid else _cause_on_graphs)(trials, worse, examiner)


def _cause_on_graphs(trials: list[Trial], worse: list[Trial], examiner: Examiner) -> str:
    is_astar, are_seen = examiner.task.kind == "astar", all(each.expansions for each in trials)
    if is_astar and not any(each.reply.used_heuristic for each in trials):
        return "unused_heuristic"
    if is_astar and all(map(_expands_by_h, trials)):
        return "greedy"
    if are_seen and all(map(_stops_at_first_sight, trials)):
        return "goal_at_push"
    blind = (replace(case, estimates=dict.fromkeys(case.steps, 0)) for case in _all(examiner))
    if is_astar and examiner.passes(blind):
        return "overestimate"
    if all(_ignores_costs(each, examiner) for each in trials):
        return "ignores_costs"
    if (
        are_seen
        and all(map(takes_smallest_f_if_stale, worse))
        and all(map(_keeps_first_parents, worse))
    ):
        return "no_relaxation"
    return "not_cheapest"


def _cause_on_grids(trials: list[Trial], worse: list[Trial], examiner: Examiner) -> str:
    rules, is_astar = examiner.task.rules, examiner.task.kind == "astar"
    if rules.has_equal_steps and any(each.case.size[1] == 0 for each in worse):
        return "not_cheapest"  # neither a high h nor a missed update does harm on an empty map
    if is_astar and any(
        map(_takes_the_detour, examiner.until_it_hangs(detour_grids(examiner.task)))
    ):
        is_greedy = all(map(_expands_by_straight_line, trials)) or all(map(_expands_by_h, trials))
        return "greedy" if is_greedy else "overestimate"
    if rules.has_equal_steps:
        seen = [each for each in worse if each.expansions]
        return (
            "no_relaxation" if is_astar and all(map(_keeps_first_parents, seen)) else "not_cheapest"
        )
    if not all(each.expansions for each in trials):
        return "not_cheapest"
    if all(map(_keeps_first_parents, trials)) and _has_the_order_of_astar(trials):
        return "no_relaxation"
    if is_astar and rules.cost_across < 2 and all(map(_expands_by_manhattan, trials)):
        return "overestimate"
    is_hasty = all(map(_is_wrong_only_at_the_goal, worse)) and all(
        map(_stops_at_first_sight, trials)
    )
    return "goal_at_push" if is_hasty else "not_cheapest"


def _other_rules(rules: GridRules) -> Iterator[tuple[GridRules, str, int]]:
    """Those under which a careless search may be right, each with its mistake.

    The number is how many wrong paths it must explain. One or two may fit it by chance.
    """
    if rules.cell_costs:
        yield replace(rules, cell_costs=False), "ignores_costs", 3
    if rules.neighbours == 8:
        yield replace(rules, neighbours=4), "wrong_moves", 3
        yield replace(rules, diagonal_cost=round(rules.diagonal_cost, 1)), "wrong_moves", 1
        for corners, cost in product(WALLS_BESIDE, (1, 2**0.5)):
            yield replace(rules, cut_corners=corners, diagonal_cost=cost), "wrong_moves", 3


def _is_right_under(rules: GridRules, trial: Trial) -> bool:
    return Trial(trial.case.under(rules), replace(trial.reply, parts=1)).is_right


def _takes_the_detour(trial: Trial) -> bool:
    """Its corridors have no second path to any cell, but for a corner that may be cut."""
    trial, least = trial.repaired, trial.case.solution.cost or 0
    may_cut = trial.case.rules.cut_corners != "never"
    return trial.mistake == "not_cheapest" and trial.cost > least + (2 if may_cut else 0)


def _expands_by_h(trial: Trial) -> bool:
    return follows(trial, lambda state, _: trial.case.estimates[state])


def _expands_by_straight_line(trial: Trial) -> bool:
    return follows(trial, lambda cell, _: math.dist(cell, trial.case.goal))


def _expands_by_manhattan(trial: Trial) -> bool:
    return follows(trial, lambda cell, g: g + GridRules().distance(cell, trial.case.goal))


def _has_the_order_of_astar(trials: list[Trial]) -> bool:
    """With one of the usual heuristics, and with values of g that are never updated."""
    rules = trials[0].case.rules
    usual: list[Callable[..., float]] = [
        rules.distance,
        lambda *_: 0,
        GridRules(8, diagonal_cost=1).distance,
    ]
    usual += [math.dist] if rules.cost_across >= 2**0.5 else []
    return any(all(follows_if_stale(trial, h) for trial in trials) for h in usual)


def _expands_in_order_of_states(trial: Trial) -> bool:
    return trial.expansions is not None and all(
        state in (trial.case.goal, min(known.frontier)) for known, state in replayed(trial)
    )


def _ignores_costs(trial: Trial, examiner: Examiner) -> bool:
    steps = {state: [(to, 50) for to, _ in out] for state, out in trial.case.steps.items()}
    again = examiner.run(replace(trial.case, steps=steps)).repaired
    return (again.expansions, again.reply.path) == (trial.expansions, trial.reply.path)


def _stops_at_first_sight(trial: Trial) -> bool:
    before_goal = [
        state for state in dict.fromkeys(trial.expansions or []) if state != trial.case.goal
    ]
    return before_goal[-1:] == [first_parents(trial).get(trial.case.goal)]


def _is_wrong_only_at_the_goal(trial: Trial) -> bool:
    case, before = trial.case, trial.reply.path[-2]
    return not is_above(trial.cost, case.least_costs[before] + dict(case.steps[before])[case.goal])


def _keeps_first_parents(trial: Trial) -> bool:
    parents = first_parents(trial)
    return all(parents.get(state) == before for before, state in pairwise(trial.reply.path))


def _needs_other_grid(trial: Trial, examiner: Examiner) -> bool:
    """Does its crash go away if lists become a numpy array, or the other way round?"""
    call = examiner.call(trial.case)
    if trial.mistake != "crash" or call.grid is None:
        return False
    other = Grid(call.grid.rows, not call.grid.is_numpy)
    reply = examiner.host.run(replace(call, grid=other))
    return examiner.trial(trial.case, reply).repaired.has_valid_path


def _swaps_axes(trial: Trial, examiner: Examiner) -> bool:
    """Is it right if cells are given or read as (column, row), or if the grid is square?"""
    sample, run = [trial.case, *_sample(examiner)], examiner.host.run

    def is_right(case: Case, swaps_arguments: bool) -> bool:
        call = examiner.call(case)
        if swaps_arguments:
            call = replace(call, start=case.start[::-1], goal=case.goal[::-1])
        reply = run(call)
        return examiner.trial(case, replace(reply, path=swapped(reply.path))).is_right

    def reads_transposed(case: Case) -> bool:
        grid = examiner.task.grid(tuple(zip(*case.rows or (), strict=True)))
        return examiner.trial(case, run(replace(examiner.call(case), grid=grid))).is_right

    if any(all(is_right(case, swaps) for case in sample) for swaps in (True, False)):
        return True
    squares = [case for case in _all(examiner) if case.rows and len(case.rows) == len(case.rows[0])]
    if all(reads_transposed(case) for case in squares):
        return True
    failed = [each for each in examiner.until_it_hangs(sample) if not each.is_right]
    return len(failed) > len(sample) / 10 and examiner.passes(squares)


def _all(examiner: Examiner) -> list[Case]:
    """The generated cases that have a path, and that a slow search can solve too."""
    return [
        case
        for case in examiner.cases
        if case.solution.cost and case.source is None and len(case.steps) <= 3 * MOST_SAMPLE_STATES
    ]


def _sample(examiner: Examiner) -> list[Case]:
    """Small cases with a path, of every size."""
    cases = [case for case in _all(examiner) if case.size[0] <= MOST_SAMPLE_STATES]
    return cases[:: len(cases) // SAMPLE]
