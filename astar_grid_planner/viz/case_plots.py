"""Draw the case on which a student's function fails: its answer beside a correct one."""

import textwrap
from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..homework.assignment.grid_rules import MOST_CELL_COST, GridRules, Rows
from ..homework.checker.cases import Case
from ..homework.checker.findings import Example, Finding
from ..homework.checker.heuristics import Estimates
from ..homework.checker.inflation import Inflation
from ..homework.checker.trial import Trial
from .drawing import plain_text
from .graph.drawing import Node, draw_graph
from .graph.graph import Graph
from .style import COLOURS, rgb

MOST_NUMBERED_CELLS, MOST_NUMBERED_SIDE = 200, 16
WIDTH_IN = 11


def finding_figure(name: str, finding: Finding) -> Figure:
    """With the checker's words above it."""
    assert finding.example is not None
    figure, key = example_figure(finding.example)
    paragraphs = f"{name}: {finding.failure}", finding.wrong_step, key
    text = "\n".join(textwrap.fill(each, 110) for each in paragraphs if each)
    figure.set_figheight(figure.get_figheight() + 0.22 * text.count("\n") + 0.5)
    figure.suptitle(plain_text(text + "\n"), x=0.03, ha="left")
    return figure


def example_figure(example: Example) -> tuple[Figure, str]:
    """The picture, and the words that explain its marks."""
    if isinstance(example, Inflation):
        return _inflation_figure(example)
    if isinstance(example, Estimates):
        return _estimates_figure(example)
    assert isinstance(example, Trial)
    return _search_figure(example)


def _panels(rows: Rows | None, count: int) -> tuple[Figure, Any]:
    height, width = np.shape(rows) if rows else (4, 5)
    is_wide = width > 3 * height
    panel_in = min(WIDTH_IN / (1 if is_wide else count) * height / width, 1.1 * height, 5) + 1
    figure = Figure(figsize=(WIDTH_IN, panel_in * (count if is_wide else 1)), layout="constrained")
    return figure, figure.subplots(count, 1) if is_wide else figure.subplots(1, count)


def _search_figure(trial: Trial) -> tuple[Figure, str]:
    case, right, has_stopped = trial.case, trial.case.solution, trial.reply.failure is not None
    is_small = case.rows is None or _has_room_for_numbers(case.rows)
    yours = (trial.expansions or []) if is_small else []
    ours = (
        right.trace().expanded(right.pops) if yours and case.search in ("astar", "dijkstra") else []
    )
    answers = (
        ("Your search", trial.reply.path, yours, "trail"),
        ("A correct one", right.route(), ours, "start"),
    )
    figure, panels = _panels(case.rows and case.rules.as_seen(case.rows), 2)
    for axes, (title, path, expansions, colour) in zip(panels, answers, strict=True):
        order = {state: n for n, state in enumerate(dict.fromkeys(expansions), start=1)}
        if case.rows is None:
            _draw_graph(axes, case, path, order, colour)
        else:
            _draw_case(axes, case, {cell: f"#{n}" for cell, n in order.items()})
            _draw_path(axes, case.rules, path, colour)
        outcome = "the thick line is its path" if path else "no path"
        if axes is panels[0] and (has_stopped or trial.reply.wrong_kind):
            outcome = (
                "it gives no answer" if has_stopped else f"it returns {trial.reply.wrong_kind}"
            )
        axes.set_title(plain_text(f"{title}: {outcome}"))
    key = ["#1 was expanded first, #2 second, and so on."] if yours else []
    if case.rows:
        key.insert(0, "S is the start, G is the goal, and dark cells are walls.")
    if case.rows and case.rules.cell_costs:
        key.append("A brown cell costs more to enter, as its number says.")
    return figure, " ".join(key)


def _estimates_figure(table: Estimates) -> tuple[Figure, str]:
    case = table.case
    assert case.rows is not None
    figure, panels = _panels(case.rules.as_seen(case.rows), 2)
    titles = "Your h", "The cost of a cheapest path to G"
    for axes, title, values in zip(panels, titles, (table.given, table.true), strict=True):
        _draw_case(axes, case, {})
        axes.set_title(title)
        is_small = _has_room_for_numbers(case.rows)
        for cell, value in values.items() if is_small else [(case.start, values[case.start])]:
            row, column = case.rules.place(cell)
            axes.text(
                column,
                row + (0.3 if is_small else 1.5),
                f"{value:.3g}",
                ha="center",
                va="center",
                size=12,
            )
    return figure, "G is the goal, and S is the cell that the message names."


def _inflation_figure(example: Inflation) -> tuple[Figure, str]:
    grids = {
        "The map": example.rows,
        "Your answer": example.given,
        "The correct answer": example.right,
    }
    shown = {title: rows for title, rows in grids.items() if rows}
    figure, panels = _panels(example.rows, len(shown))
    for axes, (title, rows) in zip(panels, shown.items(), strict=True):
        _draw_cells(axes, rows, GridRules())
        axes.set_title(title)
        if rows is example.given:
            wrong = np.argwhere(np.not_equal(rows, example.right))
            axes.plot(*wrong.T[::-1], "x", color=COLOURS["goal"], markersize=12, mew=3)
    cross = " A cross marks each wrong cell." if example.given else ""
    return figure, f"The radius is {example.radius:g}, and dark cells are walls.{cross}"


def _has_room_for_numbers(rows: Rows) -> bool:
    return np.size(rows) <= MOST_NUMBERED_CELLS and max(np.shape(rows)) <= MOST_NUMBERED_SIDE


def _draw_cells(axes: Axes, rows: Rows, rules: GridRules) -> None:
    palette = [rgb("wall"), *np.linspace(rgb("floor"), rgb("costly"), MOST_CELL_COST)]
    axes.imshow(np.array(palette, np.uint8)[np.array(rows)], interpolation="nearest")
    across, down = ("x", "y") if rules.cells == "x_y" else ("column", "row")
    axes.set(xlabel=across, ylabel=down)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    if max(np.shape(rows)) <= 60:
        bottom, right = np.subtract(np.shape(rows), 0.5)
        axes.hlines(np.arange(0.5, bottom), -0.5, right, COLOURS["unknown"], linewidth=0.7)
        axes.vlines(np.arange(0.5, right), -0.5, bottom, COLOURS["unknown"], linewidth=0.7)


def _draw_case(axes: Axes, case: Case, badges: Mapping[Any, str]) -> None:
    assert case.rows is not None
    _draw_cells(axes, case.rules.as_seen(case.rows), case.rules)
    is_small = _has_room_for_numbers(case.rows)
    size_pt = min(11, 100 / max(np.shape(case.rows)))
    letters = {case.start: "S", case.goal: "G" if case.goal != case.start else "S, G"}
    for cell, letter in letters.items():
        style: dict[str, Any] = {"ha": "center", "va": "center", "weight": "bold", "zorder": 4}
        axes.text(*case.rules.place(cell)[::-1], letter, size=16 if is_small else 10, **style)
    for cell in case.steps if is_small else ():
        row, column = case.rules.place(cell)
        if cell in badges:
            at = column - 0.45, row - 0.45
            axes.text(*at, badges[cell], va="top", color=COLOURS["current"], size=size_pt)
        if (cost := case.rows[cell[0]][cell[1]]) > 1:
            axes.text(
                column + 0.45, row + 0.45, str(cost), ha="right", va="bottom", size=size_pt + 2
            )


def _draw_path(axes: Axes, rules: GridRules, path: list[Any], colour: str) -> None:
    """One that leaves the grid by a cell or two is shown whole."""
    cells = [cell for cell in path if isinstance(cell, tuple) and len(cell) == 2]
    cells = [cell for cell in cells if all(isinstance(part, int | float) for part in cell)]
    if not cells:
        return
    (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
    points = np.array([rules.place(cell)[::-1] for cell in cells], float)
    points = np.nan_to_num(points).clip(-2, (right + 1.5, bottom + 1.5))
    axes.plot(*points.T, "-o", color=COLOURS[colour], linewidth=6, alpha=0.6)
    left, top = np.minimum(points.min(axis=0) - 0.5, (left, top))
    right, bottom = np.maximum(points.max(axis=0) + 0.5, (right, bottom))
    axes.set(xlim=(left, right), ylim=(bottom, top))


def _draw_graph(
    axes: Axes, case: Case, path: list[Any], order: dict[Any, int], colour: str
) -> None:
    nodes = {
        state: Node(
            str(state),
            small=f"h = {case.estimates[state]:g}" if case.search == "astar" else "",
            badge=f"#{order[state]}" if state in order else "",
            fill="pale_settled" if state in order else "floor",
        )
        for state in case.steps
    }
    draw_graph(axes, Graph.of(case.start, case.goal, case.steps), nodes, path, colour)
