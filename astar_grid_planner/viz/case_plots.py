"""Draw the case on which a student's file fails: its answer beside a correct one."""

import textwrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..homework.checker.cases import Case
from ..homework.checker.marking import Mark
from .drawing import plain_text
from .graph.drawing import Node, draw_graph
from .graph.graph import Graph
from .slides import plot
from .style import COLOURS

MOST_NUMBERED_CELLS = 200


def mark_figure(mark: Mark) -> Figure:
    assert mark.trial is not None
    trial, case = mark.trial, mark.trial.case
    figure = Figure(figsize=(12, 6.4), layout="constrained")
    right = case.solution
    answers = (
        ("Your search", trial.reply.path, trial.expansions or [], "trail"),
        ("A correct A*", right.route(), right.trace().expanded(right.pops), "start"),
    )
    is_wide = case.rows is not None and len(case.rows[0]) > 3 * len(case.rows)
    panels = figure.subplots(2, 1) if is_wide else figure.subplots(1, 2)
    for axes, (title, path, expansions, colour) in zip(panels, answers, strict=True):
        order = {state: n for n, state in enumerate(dict.fromkeys(expansions), start=1)}
        (_draw_graph if case.rows is None else _draw_grid)(axes, case, path, order, colour)
        outcome = "the thick line is its path" if path else "no path"
        has_stopped = axes is panels[0] and trial.reply.failure is not None
        axes.set_title(f"{title}: {'it gives no answer' if has_stopped else outcome}")
    paragraphs = [f"{mark.file}: {mark.message}", mark.wrong_step]
    if case.size[0] <= MOST_NUMBERED_CELLS:
        unseen = "" if trial.expansions else " The steps of your search could not be seen."
        paragraphs.append(f"#1 was expanded first, #2 second, and so on.{unseen}")
    text = "\n".join(textwrap.fill(each, 120) for each in paragraphs if each)
    figure.suptitle(plain_text(text + "\n"), x=0.03, ha="left")
    return figure


def _draw_grid(axes: Axes, case: Case, path: list[Any], order: dict[Any, int], colour: str) -> None:
    plot(case.rows, ax=axes, path=[])
    if legend := axes.get_legend():
        legend.remove()
    cells = [cell for cell in path if np.shape(np.array(cell, dtype=object)) == (2,)]
    cells = [cell for cell in cells if all(isinstance(part, int | float) for part in cell)]
    axes.plot(*np.reshape(cells, (-1, 2)).T[::-1], color=COLOURS[colour], linewidth=6, alpha=0.6)
    assert case.rows is not None
    # A path that leaves the grid by a cell or two is shown whole.
    corners = np.clip(
        [(0, 0), np.subtract(np.shape(case.rows), 1), *cells], -2, np.add(np.shape(case.rows), 1)
    )
    (top, left), (bottom, right) = corners.min(axis=0) - 0.5, corners.max(axis=0) + 0.5
    axes.set(xlim=(left, right), ylim=(bottom, top))
    size_pt = 16 if case.size[0] <= MOST_NUMBERED_CELLS else 9
    letters = {case.start: "S", case.goal: "G" if case.goal != case.start else "S, G"}
    for (row, column), letter in letters.items():
        axes.text(column, row, letter, ha="center", va="center", weight="bold", size=size_pt)
    for cell, number in order.items() if case.size[0] <= MOST_NUMBERED_CELLS else ():
        if cell in case.steps:
            at = cell[1] - 0.45, cell[0] - 0.45
            axes.text(*at, f"#{number}", va="top", color=COLOURS["current"], size=10)


def _draw_graph(
    axes: Axes, case: Case, path: list[Any], order: dict[Any, int], colour: str
) -> None:
    nodes = {
        state: Node(
            str(state),
            small=f"h = {case.estimates[state]:g}",
            badge=f"#{order[state]}" if state in order else "",
            fill="pale_settled" if state in order else "floor",
        )
        for state in case.steps
    }
    draw_graph(axes, Graph.of(case.start, case.goal, case.steps), nodes, path, colour)
