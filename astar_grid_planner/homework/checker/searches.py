"""Examine a search: run it on each case until every skill has failed, or no case is left."""

import math
from collections.abc import Callable, Iterator, Set
from dataclasses import replace

from ..assignment.grid_rules import GridRules
from ..assignment.tasks import Task
from ..student.messages import Host, Reply
from .advice import advice_for
from .cases import Case
from .diagnosis import cause_of
from .effort import effort_findings
from .examiner import Examiner, is_only_slow
from .findings import Finding, note
from .generation import turned
from .shrinking import shrunk
from .steps import first_wrong_step
from .trial import Trial

U_WALL = ".....", ".###.", ".S.#G", ".###.", "....."
ANY_MOVE = GridRules(neighbours=8, cut_corners="always")
MOST_LINES_AGAIN = 3_000_000
"""A case that took more is shown as it is, and is not made smaller."""
MOST_LINES, ALWAYS_RUN_CELLS = 20_000_000, 100
"""For all generated cases together. A search that needs more is run only on the small ones."""
COMPARES_STATES = (
    "when two entries of the queue tie, it compares their states with <. That is fine for "
    "cells and names, so you need to change nothing here."
)
SLOW = (
    "it needs much time or memory, so we left out the maps of {:,} cells or more. That costs no "
    "points. If it looks through a long list at each step, a heapq or a set would be faster."
)
PRIVATE = "It fails on one of the lecturer's own maps, which is not shown."


class SearchExam:
    def __init__(self, host: Host, task: Task) -> None:
        self._examiner = Examiner(host, task)
        self._examiner.limits_rounds = "expands_once" in task.points
        self._open = {"valid_path", *task.points}
        """The skills that have not failed yet."""
        self._explained: dict[object, Finding] = {}
        self._doubtful: Trial | None = None
        self._is_ordered = True
        """If it is not, it may truly expand fewer states than the search that was asked for."""
        self._repairs = False
        """The form of its paths has been found wrong, so the other skills overlook that."""

    def findings(self) -> Iterator[Finding]:
        examiner, skills = self._examiner, len(self._open)
        most_cells, lines, is_slow = math.inf, 0, False
        for case in examiner.cases:
            if case.size[0] >= most_cells or not _skills_tested(case) & self._open:
                continue
            if (trial := examiner.run_to_a_verdict(case)).mistake == "repeated_expansion":
                yield self._finding(trial, {"expands_once"})
                examiner.limits_rounds = False
                trial = examiner.run(case)
            if not is_only_slow(trial):
                yield from self._judge(trial)
            lines += 0 if case.source else trial.reply.lines
            if case.start != case.goal and (trial.is_runaway or is_only_slow(trial)):
                most_cells, is_slow = case.size[0], is_slow or is_only_slow(trial)
            elif lines > MOST_LINES and case.size[0] > ALWAYS_RUN_CELLS:
                most_cells, is_slow, lines = case.size[0], True, 0
        if self._doubtful and self._is_ordered and "figures" in self._open:
            yield self._finding(self._doubtful, {"figures"})
        yield from effort_findings(examiner, self._open)
        if len(self._open) == skills:
            if is_slow:
                yield note(SLOW.format(most_cells))
            if not examiner.task.takes_grid and _compares_states(examiner):
                yield note(COMPARES_STATES)

    def _judge(self, trial: Trial) -> Iterator[Finding]:
        if trial.case.solution.cost and trial.repaired is not trial:
            if "valid_path" in self._open:
                yield self._finding(trial, {"valid_path"})
            self._repairs = True
        self._is_ordered &= self._seen(trial).mistake != "not_cheapest"
        if self._seen(trial).has_doubtful_count:
            self._doubtful = self._doubtful or trial
        elif lost := _skills_lost(self._seen(trial)) & self._open:
            yield self._finding(trial, lost)

    def _seen(self, trial: Trial) -> Trial:
        return trial.repaired if self._repairs else trial

    def _finding(self, trial: Trial, lost: Set[str]) -> Finding:
        """A fault that has been explained may cost more skills later."""
        key, unmarked = self._seen(trial).fault_key, set[str]()
        finding = self._explained.get(key) or _explained(trial, self._seen, self._examiner)
        if key and trial.case.start != trial.case.goal:
            self._explained[key] = finding
        if "valid_path" in lost and not _finds_its_way(self._examiner):
            unmarked = self._open - lost
        self._open -= lost | unmarked
        return replace(finding, skills=lost | unmarked, unmarked=unmarked)


def _skills_tested(case: Case) -> set[str]:
    if case.start == case.goal:
        return {"start_is_goal"}
    if case.solution.cost is None:
        return {"no_path", "expands_once"}
    return {"valid_path", "cheapest_path", "no_path", "expands_once", "figures"}


def _skills_lost(trial: Trial) -> set[str]:
    if trial.mistake is None:
        return set()
    if trial.case.start == trial.case.goal:
        return {"start_is_goal"}
    if trial.case.solution.cost is None:
        return {"no_path"}
    if trial.has_valid_path:
        return {"figures" if trial.mistake == "wrong_figure" else "cheapest_path"}
    gives_no_path = not (trial.reply.path or trial.reply.failure)
    return {"valid_path", "cheapest_path"} | ({"no_path"} if gives_no_path else set())


def _finds_its_way(examiner: Examiner) -> bool:
    """Is it a search at all? Code that returns [] must earn nothing for saying "no path"."""
    found = []
    for case in turned(examiner.task, U_WALL):
        call = examiner.call(case)
        reply = examiner.host.run(replace(call, limits=replace(call.limits, rounds=None)))
        trial = examiner.trial(case.under(ANY_MOVE), reply)
        if trial.is_runaway:
            return False
        found.append(trial.repaired.has_valid_path)
    return sum(found) >= len(found) / 2


def _explained(trial: Trial, seen: Callable[[Trial], Trial], examiner: Examiner) -> Finding:
    """The cause, and the smallest case that shows it."""
    cause, wrong_step, source = "", "", trial.case.source
    if trial.mistake == "repeated_expansion" and trial.reply.lines > MOST_LINES_AGAIN:
        cause = trial.mistake
    elif not trial.is_runaway:
        examiner.host.restart()
        cause = "" if seen(examiner.run(trial.case)).symptom else "keeps_state"
    if not cause:
        cause = cause_of(seen(trial), examiner)
        trial = examiner.watched(shrunk(trial, lambda each: seen(each).mistake, examiner))
        wrong_step = first_wrong_step(seen(trial), examiner.task)
    failure = advice_for(cause, seen(trial), examiner.task)
    if source is None:
        return Finding(failure, set(), trial, wrong_step)
    if source.is_public:
        text = f"It fails on the map {source.name}. {failure.text}"
        return Finding(failure._replace(text=text), set(), trial, wrong_step)
    # The symptom names cells, and the text of an exception may hold the whole map.
    symptom = seen(trial).symptom or failure
    raised = f" It raises {symptom.exception:.40}." if symptom.exception else ""
    secret = symptom._replace(text=PRIVATE + raised)
    return Finding(advice_for(cause, replace(trial, reply=Reply(secret)), examiner.task), set())


def _compares_states(examiner: Examiner) -> bool:
    """Does it crash on states that are complex numbers, which are hashable but unordered?"""
    ties = examiner.drawn(["S..", "...", "..G"])
    unordered = ties.renamed({cell: complex(*cell) + 1 for cell in ties.steps})
    failure = examiner.run(unordered).reply.failure
    return failure is not None and failure.exception == "TypeError"
