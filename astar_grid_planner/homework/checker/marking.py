"""Mark one file. It passes if each path is a cheapest one, and its heuristic saves work."""

import os
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any

from ..student.process import Failure, StudentProcess
from .cases import Case
from .diagnosis import advice_for, cause_of
from .effort import first_wasted_step, wasted_work
from .generation import cases_for
from .shrinking import shrunk
from .steps import first_wrong_step
from .trial import Trial

COMPARES_STATES = (
    "Note: when two entries of the queue tie, it compares their states with <. That is fine for "
    "cells and names, but some other kinds of state cannot be compared."
)


@dataclass(frozen=True)
class Mark:
    file: str
    failure: Failure | None = None
    trial: Trial | None = None
    """The smallest case found that shows the failure."""
    wrong_step: str = ""
    note: str = ""
    """Advice for a file that has passed."""

    @property
    def passed(self) -> bool:
        return self.failure is None

    @property
    def message(self) -> str:
        return self.note if self.failure is None else str(self.failure)

    def row(self) -> dict[str, Any]:
        return {
            "file": self.file,
            "passed": self.passed,
            "mistake": self.failure and self.failure.mistake,
            "message": self.message,
            "wrong_step": self.wrong_step,
            "case": "\n".join(self.trial.case.lines()) if self.trial else "",
        }


def mark(file: str, cancel: Event | None = None) -> Mark:
    """Raises CancelledError once `cancel` is set."""
    if os.path.isdir(file):
        return Mark(file, Failure("no_file", "This folder holds no Python file."))
    if not (os.path.isfile(file) and os.access(file, os.R_OK)):
        return Mark(file, Failure("no_file", "There is no such file, or it cannot be read."))
    if file.lower().endswith(".ipynb"):
        return Mark(file, Failure("no_function", "This is a notebook. Export it as a .py file."))
    with StudentProcess(Path(file), shows_prints=False, cancel=cancel) as process:
        if process.loaded.failure:
            return Mark(file, process.loaded.failure)
        form = process.loaded.form
        for case in cases_for(form):
            if (trial := Trial.run(process, case)).symptom:
                return _failed(file, trial, process)
        if waste := wasted_work(process):
            return Mark(file, *waste, first_wasted_step(waste[1]))
        compares = form == "search" and _compares_states(process)
        return Mark(file, note=COMPARES_STATES if compares else "")


def _failed(file: str, trial: Trial, process: StudentProcess) -> Mark:
    form = process.loaded.form
    if not trial.is_runaway:
        process.restart()
        if not Trial.run(process, trial.case).symptom:
            return Mark(file, advice_for("keeps_state", trial), trial)
    cause = cause_of(trial, process)
    trial = shrunk(trial, partial(Trial.run, process))
    return Mark(file, advice_for(cause, trial), trial, first_wrong_step(trial, form))


def _compares_states(process: StudentProcess) -> bool:
    """Complex numbers are hashable, and have no order."""
    ties = Case.drawn(["S..", "...", "..G"])
    unordered = ties.renamed({cell: complex(*cell) + 1 for cell in ties.steps})
    return Trial.run(process, unordered).mistake == "crash"
