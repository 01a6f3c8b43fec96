"""The editor's part of what the page may ask. Only the site has it, so no server runs sent code."""

import tempfile
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..homework.assignment.exercises import Exercise, grid_form, lecturers_exercise, our_exercises
from ..homework.assignment.tasks import SKILLS, Task
from ..homework.checker.findings import Finding
from ..homework.checker.marking import Mark, mark_task
from ..homework.classroom.archives import unpack
from ..homework.classroom.results import heading
from ..homework.student.messages import Program
from ..homework.student.search_file import register_program
from ..lab.refusals import refusal_sentences
from ..lab.session import LabSession
from ..lab.ties import differ_by_ties
from ..spaces.result import Status
from ..text import as_sentence, out_of
from ..viz.case_panels import panels_of
from .case_svg import svg_address
from .routes import Order, Routes

HINT = "Press Run to run it again."
SHOWN = "Your search is shown first, and our A* second. Step through them, or drive the robot."
TIES = (
    "On this map, both always take a cell with the smallest f. If several have it, ours takes the "
    "smallest h, so the counts differ. Only Check tells whether yours is right on other maps."
)
PRESET_FOR = {4: "teaching", 8: "octile"}
MOST_HANDOUT_BYTES = 50 * 2**20


class WritingRoutes:
    """`handout` is the folder of the assignment that came with the site. It may be missing."""

    def __init__(self, lab: LabSession, handout: Path) -> None:
        self._lab, self._folder = lab, Path(tempfile.mkdtemp())
        self._exercises = our_exercises()
        if handout.is_dir():
            self._add(lecturers_exercise(handout))

    def routes(self) -> Routes:
        return {
            "exercises": self._list,
            "handout": self._open,
            "run": self._run,
            "check": self._check,
        }

    def _add(self, exercise: Exercise) -> None:
        """It comes first. Its key is its title, so the student's work is found again."""
        key = f"assignment: {exercise.title}"
        self._exercises = {key: exercise} | self._exercises | {key: exercise}

    def _list(self, _: Order) -> dict[str, Any]:
        return {
            key: {
                "title": e.title,
                "file": e.file,
                "starter": e.starter,
                "runs": bool(e.search_task),
            }
            for key, e in self._exercises.items()
        }

    def _open(self, order: Order) -> dict[str, Any]:
        """Takes the `files` of a handout, or its zip file. Opening runs none of its code."""
        folder = Path(tempfile.mkdtemp())
        try:
            for name, content in order["files"].items():
                (file := folder / Path(name).name).write_bytes(content)
                if file.suffix.lower() == ".zip":
                    unpack(file, folder, MOST_HANDOUT_BYTES)
            self._add(lecturers_exercise(folder))
        except InputError as error:
            text = str(error).replace(f"{folder}/", "").removesuffix(".")
            raise InputError(f"The assignment cannot be opened. {as_sentence(text)}") from None
        return self._list(order)

    def _run(self, order: Order) -> dict[str, Any]:
        exercise = self._exercise(order)
        if (task := exercise.search_task) is None:
            raise InputError("This assignment has no search to show. Press Check.")
        register_program(exercise.file, self._program(order, task), HINT, grid_form(task))
        try:
            moves = self._take_moves_of(task)
            self._lab.show_own_search(exercise.file)
        except InputError as error:
            raise InputError(refusal_sentences(self._lab, "method", error)) from None
        yours, ours = (pane.result for pane in self._lab.panes)
        if yours.failure and yours.failure.status is Status.SEARCH_FAILED:
            return {"text": f"{yours.failure.reason}.", "failed": True, "line": yours.failure.line}
        ties = TIES if differ_by_ties(yours, ours) else ""
        return {"text": " ".join(filter(None, (SHOWN, moves, ties))), "failed": False}

    def _take_moves_of(self, task: Task) -> str:
        """A function that gets a grid makes its own moves, so the lab must allow just those."""
        lab, rules, before = self._lab, task.rules, self._lab.question.settings
        if not task.takes_grid or before.preset not in PRESET_FOR.values():
            return ""
        if before.preset != PRESET_FOR[rules.neighbours]:
            lab.set_preset(PRESET_FOR[rules.neighbours])
        if rules.neighbours == 8:
            lab.set_setting("corner_cutting", rules.cut_corners != "never")
        is_same = lab.question.settings == before
        return (
            "" if is_same else f"The lab now has the {rules.neighbours} moves of this assignment."
        )

    def _check(self, order: Order) -> dict[str, Any]:
        exercise = self._exercise(order)
        tasks = exercise.assignment.tasks
        marks = [
            mark_task(exercise.file, self._program(order, task, "checked"), task) for task in tasks
        ]
        points = out_of(sum(each.score for each in marks), sum(each.max_score for each in marks))
        passed = all(mark.passed for mark in marks)
        verdict = f"{'Passed' if passed else 'Not yet'}: {points} points."
        return {"passed": passed, "verdict": verdict, "tasks": list(map(_task_view, marks))}

    def _exercise(self, order: Order) -> Exercise:
        if order["exercise"] not in self._exercises:
            raise InputError("Open the files of this assignment again.")
        return self._exercises[order["exercise"]]

    def _program(self, order: Order, task: Task, folder: str = "shown") -> Program:
        """The lab goes on with the code that was last run, while other code is checked."""
        exercise = self._exercise(order)
        (path := self._folder / folder / exercise.file).parent.mkdir(exist_ok=True)
        path.write_text(order["code"], "utf-8", "replace")
        return Program(path, (task.signature,), provided=exercise.assignment.provided)


def _task_view(mark: Mark) -> dict[str, Any]:
    return {
        "title": f"{heading(mark)}: {out_of(mark.score, mark.max_score)}",
        "skills": [(SKILLS[skill], mark.verdict(skill)) for skill in mark.task.points],
        "faults": list(map(_fault_view, mark.faults)),
        "notes": mark.notes,
    }


def _fault_view(fault: Finding) -> dict[str, Any]:
    panels, key = panels_of(fault.example) if fault.example else ([], "")
    return {
        "mistake": fault.failure.mistake,
        "line": fault.failure.own_line,
        "texts": list(filter(None, (str(fault.failure), fault.wrong_step))),
        "pictures": [(panel.title, svg_address(panel)) for panel in panels],
        "key": key,
        "answers": fault.example.answers() if fault.example else [],
        "case": "\n".join([fault.example.introduction(), *fault.example.lines()])
        if fault.example
        else "",
    }
