"""What a student can write in the page: our own two assignments, or a lecturer's."""

import re
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ...grid.grid_map import Mask
from ..checker.marking import OUR_TASKS
from ..student.messages import ON_GRAPHS, ON_GRIDS, Grid
from ..student.search_file import OUR_GRID, GridForm
from .assignment_file import read_assignment
from .handout import USUAL_NAME
from .starter import in_docstring, starter_text
from .tasks import SEARCHES, Assignment, Task

OUR_FORMS = {"graph": ON_GRAPHS, "grid": ON_GRIDS}


class Exercise(NamedTuple):
    title: str
    assignment: Assignment
    starter: str

    @property
    def file(self) -> str:
        return self.assignment.file or USUAL_NAME

    @property
    def search_task(self) -> Task | None:
        """The one that is shown beside our A*."""
        searches = [task for task in self.assignment.tasks if task.kind in SEARCHES]
        return min(searches, key=lambda task: task.kind != "astar", default=None)


def our_starter(form: str, file: str) -> str:
    starter = files("astar_grid_planner.homework.checker") / "starters" / f"{form}.txt"
    return Template(starter.read_text("utf-8")).substitute(file=in_docstring(file))


def our_exercises() -> dict[str, Exercise]:
    return {
        form: Exercise(
            f"A* on {'any graph' if form == 'graph' else 'a grid'}",
            Assignment((OUR_TASKS[signature],)),
            _without_commands(our_starter(form, USUAL_NAME)),
        )
        for form, signature in OUR_FORMS.items()
    }


def lecturers_exercise(folder: Path) -> Exercise:
    """From the files that `astar-grid exercise --assignment` has written."""
    if (
        len(found := [f for f in folder.rglob("*-students.yaml") if not f.name.startswith(".")])
        != 1
    ):
        raise InputError("Choose all files of one handout. One of them ends in -students.yaml.")
    assignment = read_assignment(found[0])
    own = {*assignment.own_files}
    starters = [file for file in sorted(found[0].parent.glob("*.py")) if file not in own]
    starters.sort(key=lambda file: file.name != assignment.file)
    starter = (
        starters[0].read_text("utf-8-sig", "replace") if starters else starter_text(assignment, "")
    )
    title = assignment.title or found[0].name.removesuffix("-students.yaml")
    return Exercise(title, assignment, _without_commands(starter))


def _without_commands(starter: str) -> str:
    """The page has buttons for them."""
    return re.sub(r'\n\n((?:Mark|Watch) it: .*\n)+"""', '"""', starter)


def grid_form(task: Task) -> GridForm:
    """The lab's map in the values that the task names."""

    def grid(blocked: Mask) -> Grid:
        free = 1 if task.rules.cell_costs else task.values.free
        return Grid(np.where(blocked, task.values.wall, free).tolist(), task.values.is_numpy)

    if task is OUR_TASKS[ON_GRIDS]:
        return OUR_GRID
    remark = "Your function gets the walls, but not the costs of this map's cells."
    return GridForm(grid, task.rules.cells == "row_column", task.rules.cost_across, remark)
