"""A student's file as an algorithm. It is read again for every query."""

import math
import os
from collections.abc import Callable
from concurrent.futures import CancelledError
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from threading import Event
from typing import Any, NamedTuple

import numpy as np

from ...errors import InputError
from ...files import python_file
from ...grid.grid_map import Cell, Mask
from ...search.algorithms import ALGORITHMS, Algorithm, register
from ...search.outcome import Outcome
from ...search.space import Space
from ...spaces.grid.space import GridSpace
from .cell_paths import refused_path, swapped, why_no_step
from .following import GuidedSearch, answer_fault, expansions_of, path_cost, path_fault
from .hosts import host_for
from .messages import ON_GRAPHS, OUT_OF_TIME, Grid, Limits, Program, Reply, SearchCall, Signature

LEAST_CPU_S, CPU_S_PER_CELL, MOST_CPU_S = 2.0, 2e-4, 60.0
MOST_REPEATS = 8
"""A correct search expands a cell at most once for each of its neighbours."""


def _rows_of_bytes(blocked: Mask) -> Grid:
    return Grid([row.tobytes() for row in blocked])


class GridForm(NamedTuple):
    """How a function that takes a grid gets the map."""

    grid: Callable[[Mask], Grid] = _rows_of_bytes
    has_row_first: bool = True
    diagonal_cost: float = 2.0
    remark: str = "An astar(grid, ...) gets no cell costs and no diagonals."


OUR_GRID = GridForm()


def register_file(path: str | os.PathLike[str]) -> str:
    """Make a student's file an algorithm, and give its name.

    That is the name of the file, with as many of its folders as tell it from another file.
    """
    file = python_file(path, "; astar-grid exercise writes one")
    names = (str(Path(*file.parts[-count:])) for count in range(1, len(file.parts) + 1))
    name = next(n for n in names if n not in ALGORITHMS or _path_of(ALGORITHMS[n]) == file)
    register_program(name, Program(file), "Save the file to run it again.")
    return name


def register_program(name: str, program: Program, hint: str, form: GridForm = OUR_GRID) -> None:
    guarantee = f"Your code chooses the cells, but g, h and f are ours. {hint}"
    own: dict[str, Any] = {"program": program, "form": form}
    register(SearchFile(name, name, GuidedSearch, refusal=_refusal, guarantee=guarantee, **own))


def _path_of(algorithm: Algorithm) -> Path | None:
    return algorithm.program.path if isinstance(algorithm, SearchFile) else None


def _refusal(space: Space[Any]) -> str:
    on_cells = isinstance(space, GridSpace)
    return "" if on_cells else "your search runs only on a grid; choose the preset teaching"


@dataclass(frozen=True)
class SearchFile(Algorithm):
    program: Program = field(default_factory=lambda: Program(Path()))
    form: GridForm = OUR_GRID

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
            reply, signature = self._ask(space, start, goal, cancel)
        except CancelledError:
            return Outcome(was_cancelled=True)
        neighbours, is_on_grid = space.neighbours, "grid" in signature.takes
        why_not = partial(why_no_step, space.costmap.blocked)
        failure = (
            _why_it_failed(reply)
            or answer_fault(reply, signature.returns)
            or path_fault(reply.path, start, goal, neighbours, why_not)
        )
        guided = GuidedSearch.over(space, start, goal)
        assert isinstance(guided, GuidedSearch)
        guided.follow(reply.expansions if failure else expansions_of(reply, start, goal) or [])
        if not failure and not guided.settled >= set(reply.path):
            guided = GuidedSearch.over(space, start, goal)  # a part of the steps would mislead
        outcome = Outcome(guided.pops, failure=failure, trace=guided.trace() if record else None)
        outcome.failed_line = reply.failure.own_line if reply.failure else None
        if outcome.failure and reply.path:
            outcome.refused = refused_path(reply.path, space)
            if is_on_grid and self.form.has_row_first:
                outcome.failure += " These cells are (x, y), which is (column, row)."
        elif not outcome.failure and reply.path:
            outcome.set_path(reply.path, space)
            outcome.cost_m = space.rounded(path_cost(reply.path, neighbours))
            if is_on_grid and not space.has_equal_steps():
                outcome.remark = self.form.remark
        elif not outcome.failure and ALGORITHMS["astar"].run(space, start, goal).cost_m is not None:
            outcome.failure = "It returns no path, but there is one."
        return outcome

    def _ask(
        self, space: GridSpace, start: Cell, goal: Cell, cancel: Event | None
    ) -> tuple[Reply, Signature]:
        size, known = space.costmap.blocked.size, {start, goal}
        cpu_s = min(LEAST_CPU_S + CPU_S_PER_CELL * size, MOST_CPU_S)
        call = SearchCall(Limits(cpu_s, stops_stalls=True), start, goal, most_states=10 * size)
        estimate = cache(lambda cell: space.heuristic(cell, goal))

        def answer(cell: Cell) -> dict[str, Any]:
            if cell not in known:
                return {}
            steps = list(space.neighbours(cell))
            known.update(near := [cell, *dict(steps)])
            return {"steps": {cell: steps}, "estimates": {each: estimate(each) for each in near}}

        with host_for(self.program, shows_prints=True, cancel=cancel) as host:
            signature = host.loaded.signature or ON_GRAPHS
            if failure := host.loaded.failure or host.loaded.import_failure:
                return Reply(failure), signature
            if "graph" in signature.takes:
                whole = [(x, y) for y, x in np.argwhere(~space.costmap.blocked).tolist()]
                call.steps.update({cell: list(space.neighbours(cell)) for cell in whole})
                known.update(whole)
            if "grid" not in signature.takes:
                return host.run(call, answer), signature
            form, turn = self.form, swapped if self.form.has_row_first else list
            start, goal = turn([start, goal])
            grid = form.grid(space.costmap.blocked)
            reply = host.run(
                replace(call, start=start, goal=goal, grid=grid, diagonal_cost=form.diagonal_cost)
            )
        reply.path, reply.expansions = turn(reply.path), turn(reply.expansions)
        return reply, signature


def _why_it_failed(reply: Reply) -> str:
    """A search that runs out of time may be slow, or repeat its work, or be stuck."""
    if reply.failure is None or reply.failure.mistake != "hang":
        return str(reply.failure or "")
    count, cells = len(reply.expansions), len(set(reply.expansions))
    if count > MOST_REPEATS * cells:
        return (
            f"It expands the same cells again and again: {count:,} expansions of {cells:,} cells, "
            "until it was stopped. Skip a cell that has already been expanded."
        )
    if not reply.failure.is_out_of_time:
        return str(reply.failure)
    if reply.was_advancing:
        return (
            f"It is too slow for this map: it was still at work after {cells:,} cells, when its "
            "time was up. Keep the frontier in a heapq, and the expanded cells in a set."
        )
    text = f"{OUT_OF_TIME.text} A loop never ends, or it is too slow; the checker tells which."
    return str(reply.failure._replace(text=text))
