"""A student's file as an algorithm. It is read again for every query."""

import math
import os
from concurrent.futures import CancelledError
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from threading import Event
from typing import Any

from ...errors import InputError
from ...files import python_file
from ...grid.grid_map import Cell
from ...search.algorithms import ALGORITHMS, Algorithm, register
from ...search.outcome import Outcome
from ...search.space import Space
from ...spaces.grid.space import GridSpace
from .following import GuidedSearch, expansions_of, path_cost, path_fault
from .process import Reply, StudentProcess, Task

LEAST_CPU_S, CPU_S_PER_CELL, MOST_CPU_S = 2.0, 2e-4, 60.0


def register_file(path: str | os.PathLike[str]) -> str:
    """Make a student's file an algorithm, and give its name.

    That is the name of the file, with as many of its folders as tell it from another file.
    """
    file = python_file(path, "; astar-grid exercise writes one")
    names = (str(Path(*file.parts[-count:])) for count in range(1, len(file.parts) + 1))
    name = next(
        n for n in names if n not in ALGORITHMS or getattr(ALGORITHMS[n], "path", 0) == file
    )
    guarantee = (
        "Your code chooses the cells, but g, h and f are ours. Save the file to run it again."
    )
    register(SearchFile(name, name, GuidedSearch, refusal=_refusal, guarantee=guarantee, path=file))
    return name


def _refusal(space: Space[Any]) -> str:
    on_cells = isinstance(space, GridSpace)
    return "" if on_cells else "your search runs only on a grid; choose the preset teaching"


@dataclass(frozen=True)
class SearchFile(Algorithm):
    path: Path = Path()

    def stepper(self, space: Space[Any], start: Any, goal: Any) -> Any:
        raise InputError(f"{self.name} cannot pause; use plan(..., record=True)")

    def run(
        self,
        space: Space[Any],
        start: Any,
        goal: Any,
        *,
        record: bool = False,
        any_order: bool = False,
        cancel: Event | None = None,
        most_pops: float = math.inf,
    ) -> Outcome:
        """Run the file, and use its path only if each step is legal."""
        if not isinstance(space, GridSpace):
            raise InputError(_refusal(space))
        try:
            reply, form = self._ask(space, start, goal, cancel)
        except CancelledError:
            return Outcome(was_cancelled=True)
        neighbours = space.neighbours
        failure = str(reply.failure or "") or path_fault(
            reply, start, goal, neighbours, lambda cell: why_no_step(space.costmap.blocked, cell)
        )
        guided = GuidedSearch.over(space, start, goal)
        assert isinstance(guided, GuidedSearch)
        guided.follow(reply.expansions if failure else expansions_of(reply, start, goal) or [])
        if not failure and not guided.settled >= set(reply.path):
            guided = GuidedSearch.over(space, start, goal)  # a part of the steps would mislead
        outcome = Outcome(guided.pops, failure=failure, trace=guided.trace() if record else None)
        if outcome.failure and form == "astar" and reply.path:
            outcome.failure += " These cells are (x, y), which is (column, row)."
        elif not outcome.failure and reply.path:
            outcome.set_path(reply.path, space)
            outcome.cost_m = space.rounded(path_cost(reply.path, neighbours))
            if form == "astar" and not space.has_equal_steps():
                outcome.remark = "An astar(grid, ...) gets no cell costs and no diagonals."
        elif not outcome.failure and ALGORITHMS["astar"].run(space, start, goal).cost_m is not None:
            outcome.failure = "It returns no path, but there is one."
        return outcome

    def _ask(
        self, space: GridSpace, start: Cell, goal: Cell, cancel: Event | None
    ) -> tuple[Reply, str]:
        size, known = space.costmap.blocked.size, {start, goal}
        cpu_s = min(LEAST_CPU_S + CPU_S_PER_CELL * size, MOST_CPU_S)
        task = Task(start, goal, cpu_s, most_states=10 * size, stops_stalls=True)
        estimate = cache(lambda cell: space.heuristic(cell, goal))

        def answer(cell: Cell) -> dict[str, Any]:
            if cell not in known:
                return {}
            steps = list(space.neighbours(cell))
            known.update(near := [cell, *dict(steps)])
            return {"steps": {cell: steps}, "estimates": {each: estimate(each) for each in near}}

        with StudentProcess(self.path, shows_prints=True, cancel=cancel) as process:
            if (form := process.loaded.form) != "astar":
                return process.run(task, answer), form
            rows = [row.tobytes() for row in space.costmap.blocked]
            reply = process.run(replace(task, start=start[::-1], goal=goal[::-1], grid=rows))
        reply.path, reply.expansions = swapped(reply.path), swapped(reply.expansions)
        return reply, form


def swapped(cells: list[Any]) -> list[Any]:
    """Between (x, y) and (row, column). Whatever is not a cell stays as it is."""
    return [cell[::-1] if _is_cell(cell) else cell for cell in cells]


def why_no_step(walls: Any, cell: Any) -> str:
    """`cell` indexes `walls` backwards, as (x, y) does."""
    if not _is_cell(cell):
        return "that is not a cell"
    if not (0 <= cell[1] < len(walls) and 0 <= cell[0] < len(walls[0])):
        return "that is outside the map"
    return "that cell is blocked" if walls[cell[1]][cell[0]] else "that is not one legal step"


def _is_cell(value: Any) -> bool:
    return isinstance(value, tuple) and [type(part) for part in value] == [int, int]
