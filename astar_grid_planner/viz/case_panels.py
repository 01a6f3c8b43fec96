"""What to draw for the case on which a student's function fails. Plots and the page draw these."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..homework.assignment.grid_rules import MOST_CELL_COST, Rows
from ..homework.checker.cases import Case
from ..homework.checker.findings import Example
from ..homework.checker.heuristics import Estimates
from ..homework.checker.inflation import Inflation
from ..homework.checker.trial import Trial
from .graph.graph import Graph
from .style import rgb

MOST_NUMBERED_CELLS, MOST_NUMBERED_SIDE, MOST_RULED_SIDE = 200, 16, 60
TIMES = "\N{MULTIPLICATION SIGN}"
Place = tuple[float, float]
"""A row and a column, as the student sees the grid."""


class Label(NamedTuple):
    place: Place
    text: str
    cells: float
    """Its height."""
    colour: str = "ink"
    is_bold: bool = False


class GridPanel(NamedTuple):
    title: str
    rows: Rows
    labels: Sequence[Label] = ()
    path: Sequence[Place] = ()
    colour: str = "trail"
    axis_names: tuple[str, str] = ("column", "row")

    def pixels(self) -> NDArray[np.uint8]:
        palette = [rgb("wall"), *np.linspace(rgb("floor"), rgb("costly"), MOST_CELL_COST)]
        return np.array(palette, np.uint8)[np.array(self.rows)]

    @property
    def is_ruled(self) -> bool:
        return max(np.shape(self.rows)) <= MOST_RULED_SIDE

    def bounds(self) -> tuple[float, float, float, float]:
        """Left, top, right and bottom. They hold a path that leaves the grid."""
        places = np.array([(0, 0), np.subtract(np.shape(self.rows), 1), *self.path])
        (top, left), (bottom, right) = places.min(axis=0) - 0.5, places.max(axis=0) + 0.5
        return left, top, right, bottom


class GraphPanel(NamedTuple):
    title: str
    graph: Graph
    estimates: Mapping[Any, str]
    badges: Mapping[Any, str]
    path: Sequence[Any]
    colour: str


Panel = GridPanel | GraphPanel


def panels_of(example: Example) -> tuple[list[Panel], str]:
    """With the words that explain their marks."""
    if isinstance(example, Inflation):
        cross = " A cross marks each wrong cell." if example.given else ""
        key = f"The radius is {example.radius:g}, and dark cells are walls.{cross}"
        return list(_inflation(example)), key
    if isinstance(example, Estimates):
        return list(_estimates(example)), "G is the goal, and S is the cell that the message names."
    assert isinstance(example, Trial)
    return _search(example)


def _search(trial: Trial) -> tuple[list[Panel], str]:
    case, reply, right = trial.case, trial.reply, trial.case.solution
    yours = (trial.expansions or []) if case.rows is None or _has_room(case.rows) else []
    is_ours = bool(yours) and case.search in ("astar", "dijkstra")
    ours = right.trace().expanded(right.pops) if is_ours else []
    outcome = f"it returns {reply.wrong_kind}" if reply.wrong_kind else ""
    badges = [{s: f"#{n}" for n, s in enumerate(dict.fromkeys(each), 1)} for each in (yours, ours)]
    about_badges = "#1 was expanded first, #2 second, and so on."
    if trial.mistake == "repeated_expansion":
        badges = [{s: f"{n}{TIMES}" for s, n in Counter(each).items()} for each in (yours, ours)]
        about_badges = f"3{TIMES} means that it was expanded at least 3 times."
    if reply.failure:
        outcome = "we stopped it" if trial.mistake == "repeated_expansion" else "it gives no answer"
    panels = [
        _answer(case, "Your search", reply.path, badges[0], "trail", outcome),
        _answer(case, "A correct one", right.route(), badges[1], "start", ""),
    ]
    key = ["S is the start, G is the goal, and dark cells are walls."] if case.rows else []
    if yours:
        key.append(about_badges)
    if case.rows and case.rules.cell_costs:
        key.append("A brown cell costs more to enter, as its number says.")
    return panels, " ".join(key)


def _answer(
    case: Case, name: str, path: list[Any], badges: dict[Any, str], colour: str, outcome: str
) -> Panel:
    title = f"{name}: {outcome or ('the thick line is its path' if path else 'no path')}"
    if case.rows is None:
        estimates = {s: f"h = {h:g}" for s, h in case.estimates.items() if case.search == "astar"}
        graph = Graph.of(case.start, case.goal, case.steps)
        return GraphPanel(title, graph, estimates, badges, path, colour)
    seen = [(cell, text) for cell, text in badges.items() if cell in case.steps]
    labels = [_label(case, cell, (-0.3, -0.22), text, 0.28, "current") for cell, text in seen]
    panel = _grid(case, title, labels)
    cells = [cell for cell in path if isinstance(cell, tuple) and len(cell) == 2]
    places = [case.rules.place(c) for c in cells if all(isinstance(p, int | float) for p in c)]
    near = np.nan_to_num(np.reshape(places, (-1, 2)).astype(float))
    near = near.clip(-2, np.add(np.shape(panel.rows), 1))
    return panel._replace(path=list(map(tuple, near.tolist())), colour=colour)


def _estimates(table: Estimates) -> Iterator[Panel]:
    case = table.case
    for title, values in (
        ("Your h", table.given),
        ("The cost of a cheapest path to G", table.true),
    ):
        if _has_room(case.rows or ()):
            labels = [_label(case, c, (0.3, 0), f"{h:.3g}", 0.26) for c, h in values.items()]
        else:
            labels = [_label(case, case.start, (1.5, 0), f"{values[case.start]:.3g}", 1.2)]
        yield _grid(case, title, labels)


def _inflation(example: Inflation) -> Iterator[Panel]:
    yield GridPanel("The map", example.rows)
    if example.given:
        wrong = np.argwhere(np.not_equal(example.given, example.right)).tolist()
        crosses = [Label((r, c), TIMES, 0.8, "goal", True) for r, c in wrong]
        yield GridPanel("Your answer", example.given, crosses)
    yield GridPanel("The correct answer", example.right)


def _grid(case: Case, title: str, labels: list[Label]) -> GridPanel:
    assert case.rows is not None
    has_room = _has_room(case.rows)
    size = 0.4 if has_room else max(np.shape(case.rows)) / 20
    letters = {case.start: "S", case.goal: "G" if case.goal != case.start else "S, G"}
    ends = [
        _label(case, c, (0, 0), text, size)._replace(is_bold=True) for c, text in letters.items()
    ]
    costs = {(a, b): case.rows[a][b] for a, b in case.steps} if has_room else {}
    digits = [_label(case, c, (0.3, 0.3), str(cost), 0.3) for c, cost in costs.items() if cost > 1]
    names = ("x", "y") if case.rules.cells == "x_y" else ("column", "row")
    return GridPanel(
        title, case.rules.as_seen(case.rows), [*ends, *digits, *labels], axis_names=names
    )


def _label(
    case: Case, cell: Any, offset: Place, text: str, cells: float, colour: str = "ink"
) -> Label:
    row, column = case.rules.place(cell)
    return Label((row + offset[0], column + offset[1]), text, cells, colour)


def _has_room(rows: Rows) -> bool:
    return np.size(rows) <= MOST_NUMBERED_CELLS and max(np.shape(rows)) <= MOST_NUMBERED_SIDE
