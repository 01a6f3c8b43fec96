"""One student's marks for an assignment, and the forms in which a gradebook takes them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from threading import Event
from typing import Any

from ..assignment.tasks import KINDS, SKILLS, Assignment, Task
from ..checker.findings import Finding, note
from ..checker.marking import Mark, mark_task
from ..student.messages import Failure, Program
from .code_files import CodeFile
from .students import Student

MOST_FILES_TRIED = 5


@dataclass(frozen=True)
class Result:
    student: Student
    marks: Sequence[Mark]

    @property
    def score(self) -> float:
        return round(sum(mark.score for mark in self.marks), 2)

    @property
    def max_score(self) -> float:
        return round(sum(mark.max_score for mark in self.marks), 2)

    @property
    def passed(self) -> bool:
        return all(mark.passed for mark in self.marks)

    def row(self) -> dict[str, Any]:
        return {
            "student": self.student.name,
            "moodle_id": int(self.student.moodle_id) if self.student.moodle_id else None,
            "score": self.score,
            "max_score": self.max_score,
            "tasks": list(map(_task_row, self.marks)),
        }

    def gradebook_row(self) -> dict[str, Any]:
        row = self.row()
        for number, task in enumerate(row.pop("tasks"), start=1):
            mistakes = dict.fromkeys(each["mistake"] for each in task["skills"].values())
            row[f"task {number}: {task['function']}"] = task["score"]
            row[f"file {number}"] = task["file"]
            row[f"mistakes {number}"] = " ".join(filter(None, mistakes))
        return row

    def for_gradescope(self) -> dict[str, Any]:
        tests = [
            {
                "name": f"{mark.task.signature.function}: {SKILLS[skill]}",
                "score": mark.earned[skill],
                "max_score": points,
                "output": "\n".join(each.report()) if (each := mark.fault_in(skill)) else "",
            }
            for mark in self.marks
            for skill, points in mark.task.points.items()
        ]
        notes = dict.fromkeys(text for mark in self.marks for text in mark.notes)
        return {"score": self.score, "output": "\n".join(notes), "tests": tests}


def heading(mark: Mark) -> str:
    return f"{mark.task.signature.function}, {KINDS[mark.task.kind]}"


def _task_row(mark: Mark) -> dict[str, Any]:
    def skill_row(skill: str) -> dict[str, Any]:
        fault = mark.fault_in(skill)
        return {
            "score": mark.earned[skill],
            "max_score": mark.task.points[skill],
            "mistake": fault and fault.failure.mistake,
            "message": str(fault.failure) if fault else "",
        }

    scores = {"score": mark.score, "max_score": mark.max_score}
    skills = {skill: skill_row(skill) for skill in mark.task.points}
    return {"function": mark.task.signature.function, **scores, **mark.row(), "skills": skills}


def mark_student(student: Student, assignment: Assignment, cancel: Event | None = None) -> Result:
    """Raises CancelledError once `cancel` is set."""
    return Result(student, [_best(student, task, assignment, cancel) for task in assignment.tasks])


def _best(student: Student, task: Task, assignment: Assignment, cancel: Event | None) -> Mark:
    """The file that was asked for counts if it earns anything. Otherwise the best one does, since
    a starter file or an old version often lies beside the solution.
    """
    marks: list[Mark] = []
    for file in (files := _candidates(student, task, assignment.file)[:MOST_FILES_TRIED]):
        top = student.files[file]
        folders = tuple(each for each in file.path.parents[1:] if each.is_relative_to(top))
        program = Program(file.path, (task.signature,), folders, assignment.provided)
        marks.append(mark_task(str(file.path.relative_to(top)), program, task, cancel))
        if marks[-1].passed or (marks[-1].score and file.path.name == assignment.file):
            break
    if not marks:
        text = " ".join(["No Python file or notebook was found.", *student.problems])
        return Mark.zero("", task, Failure("no_file", text))
    best = max(marks, key=lambda mark: mark.score)
    notes: list[Finding] = [note(problem) for problem in student.problems]
    if sum(file.defines([task.signature.function]) for file in files) > 1:
        names = ", ".join(str(file.path.relative_to(student.files[file])) for file in files)
        notes.append(note(f"several files have this function: {names}. We marked {best.file}."))
    return replace(best, findings=[*best.findings, *notes])


def _candidates(student: Student, task: Task, wanted_name: str) -> list[CodeFile]:
    """The files that may hold the task's function, with the likeliest first."""
    files = sorted(student.files, key=lambda f: (f.is_test, len(f.path.parts), f.path.name))
    files.sort(key=lambda file: file.path.name.lower() != wanted_name.lower())
    function = task.signature.function
    has_it = [
        f for f in files if f.defines([function]) or (function in f.imports and not f.is_test)
    ]
    return has_it or files
