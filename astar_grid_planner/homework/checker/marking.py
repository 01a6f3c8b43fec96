"""Mark one function in one file."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from threading import Event
from typing import Any

from ..assignment.tasks import Task, shared_points
from ..student.hosts import host_for
from ..student.messages import ON_GRAPHS, ON_GRIDS, Failure, Host, Program
from .findings import Finding, note
from .heuristics import heuristic_findings
from .inflation import inflation_findings
from .searches import SearchExam

NOT_MARKED = "not marked"
WHY_NOT_MARKED = "A skill that is not marked earns points only when the function does its main job."
WENT_ON = "we left out the code that failed, and marked the function by itself."
OUR_TASKS = {
    each: Task(each, "astar", shared_points(10, "astar", each)) for each in (ON_GRAPHS, ON_GRIDS)
}
"""With no assignment, a file is marked on the one whose function it has."""


@dataclass(frozen=True)
class Mark:
    file: str
    task: Task
    findings: Sequence[Finding]

    @classmethod
    def zero(cls, file: str, task: Task, failure: Failure) -> "Mark":
        return cls(file, task, [Finding.fatal(failure, task.points)])

    @property
    def faults(self) -> list[Finding]:
        return [each for each in self.findings if each.skills & self.task.points.keys()]

    @property
    def notes(self) -> list[str]:
        notes = [str(each.failure) for each in self.findings if each not in self.faults]
        is_blocked = any(self.verdict(skill) == NOT_MARKED for skill in self.task.points)
        return [*notes, WHY_NOT_MARKED] if is_blocked else notes

    @property
    def passed(self) -> bool:
        return not self.faults

    def fault_in(self, skill: str) -> Finding | None:
        """A file that can be imported, and no more than that, earns nothing for it."""
        fault = next((each for each in self.findings if skill in each.skills), None)
        others = [other for other in self.task.points if other != "imports"]
        if skill == "imports" and others and all(map(self.fault_in, others)):
            return fault or self.fault_in(others[0])
        return fault

    def verdict(self, skill: str) -> str:
        if (fault := self.fault_in(skill)) is None:
            return "yes"
        return "no" if skill in fault.skills - fault.unmarked else NOT_MARKED

    @property
    def earned(self) -> dict[str, float]:
        return {s: 0 if self.fault_in(s) else points for s, points in self.task.points.items()}

    @property
    def score(self) -> float:
        return round(sum(self.earned.values()), 2)

    @property
    def max_score(self) -> float:
        return round(sum(self.task.points.values()), 2)

    def row(self) -> dict[str, Any]:
        first = next(iter(self.faults), None)
        return {
            "file": self.file,
            "passed": self.passed,
            "mistake": first and first.failure.mistake,
            "message": str(first.failure) if first else " ".join(self.notes),
            "wrong_step": first.wrong_step if first else "",
            "case": "\n".join(first.example.lines()) if first and first.example else "",
        }


def mark(file: str, cancel: Event | None = None) -> Mark:
    """With no assignment, up to its first fault. Raises CancelledError once `cancel` is set."""
    task = OUR_TASKS[ON_GRAPHS]
    if os.path.isdir(file):
        return Mark.zero(file, task, Failure("no_file", "This folder holds no Python file."))
    if not (os.path.isfile(file) and os.access(file, os.R_OK)):
        return Mark.zero(
            file, task, Failure("no_file", "There is no such file, or it cannot be read.")
        )
    program, findings = Program(Path(os.path.abspath(file))), []
    with host_for(program, shows_prints=False, cancel=cancel) as host:
        task = OUR_TASKS[host.loaded.signature or ON_GRAPHS]
        for finding in _findings(host, task):
            findings.append(finding)
            if finding.skills:
                break
    return Mark(file, task, findings)


def mark_task(name: str, program: Program, task: Task, cancel: Event | None = None) -> Mark:
    """On each of its skills. `name` is the file as the student knows it."""
    with host_for(program, shows_prints=False, cancel=cancel) as host:
        return Mark(name, task, _merged(_findings(host, task)))


def _merged(findings: Iterator[Finding]) -> list[Finding]:
    """One fault may cost several skills, and is shown once."""
    merged: dict[Failure, Finding] = {}
    for each in findings:
        first = merged.setdefault(each.failure, each)
        skills, unmarked = first.skills | each.skills, first.unmarked | each.unmarked
        merged[each.failure] = replace(first, skills=skills, unmarked=unmarked)
    return list(merged.values())


def _findings(host: Host, task: Task) -> Iterator[Finding]:
    if host.loaded.failure:
        return iter([Finding.fatal(host.loaded.failure, task.points)])
    on_import = []
    if failure := host.loaded.import_failure:
        is_notebook = host.program.path.suffix.lower() == ".ipynb"
        skipped = f"a part of the notebook was skipped. {failure}"
        on_import = (
            [note(skipped)] if is_notebook else [Finding(failure, {"imports"}), note(WENT_ON)]
        )
    return chain(on_import, _exam(host, task))


def _exam(host: Host, task: Task) -> Iterator[Finding]:
    if task.kind == "heuristic":
        yield from heuristic_findings(host, task)
    elif task.kind == "inflation":
        yield from inflation_findings(host, task)
    else:
        yield from SearchExam(host, task).findings()
