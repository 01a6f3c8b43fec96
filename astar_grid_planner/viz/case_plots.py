"""Draw the case on which a student's file fails: its answer beside a correct one."""

import textwrap
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch

from ..homework.checker.cases import Case
from ..homework.checker.marking import Mark
from .drawing import plain_text
from .slides import plot
from .style import COLOURS

MOST_NUMBERED_CELLS = 200
BEND = 0.15
"""Two edges in opposite directions bend apart."""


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
        (_draw_graph if case.rows is None else _draw_grid)(axes, case, path, order, COLOURS[colour])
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
    axes.plot(*np.reshape(cells, (-1, 2)).T[::-1], color=colour, linewidth=6, alpha=0.6)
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
    places, taken = _round_a_circle(case), set(pairwise(path))
    for state, to, cost in case.edges():
        tail, head, is_taken = places[state], places[to], (state, to) in taken
        bend = BEND * (state in dict(case.steps[to]))
        style: dict[str, Any] = {
            "color": colour if is_taken else COLOURS["wall"],
            "lw": 5 if is_taken else 1.5,
        }
        style |= {"arrowstyle": "-|>", "mutation_scale": 25, "shrinkA": 28, "shrinkB": 30}
        axes.add_patch(FancyArrowPatch(tail, head, connectionstyle=f"arc3,rad={bend}", **style))
        # Short of the middle, where two edges may cross.
        x, y = 0.58 * tail + 0.42 * head + bend / 2 * (head - tail)[::-1] * (1, -1)
        box = {"facecolor": "white", "edgecolor": "none", "pad": 2}
        axes.text(x, y, f"{cost:g}", ha="center", va="center", size=15, bbox=box)
    for state, (x, y) in places.items():
        fill = COLOURS["pale_settled" if state in order else "floor"]
        edge: dict[str, Any] = (
            {"mec": colour, "mew": 5} if state in path else {"mec": COLOURS["ink"]}
        )
        axes.plot(x, y, "o", markersize=52, color=fill, **edge)
        axes.text(
            x, y, f"{state}\nh = {case.estimates[state]:g}", ha="center", va="center", size=11
        )
        notes = [role for role in ("start", "goal") if getattr(case, role) == state]
        notes += [f"#{order[state]}"] if state in order else []
        where: dict[str, Any] = {
            "xytext": (0, 36 if y > 0.1 else -44),
            "textcoords": "offset points",
        }
        axes.annotate(
            ", ".join(notes), (x, y), ha="center", color=COLOURS["current"], size=13, **where
        )
    heights = [y for _, y in places.values()]
    axes.set(xlim=(-1.3, 1.3), ylim=(min(heights) - 0.45, max(heights) + 0.45), aspect="equal")
    axes.axis("off")


def _round_a_circle(case: Case) -> dict[Any, Any]:
    """The start on the left, the goal on the right, and the others above and below."""
    between = [state for state in case.states_in_order() if state not in (case.start, case.goal)]
    angles = {case.goal: 0.0, case.start: np.pi}
    for side, states in ((1, between[::2]), (-1, between[1::2])):
        angles |= zip(states, side * np.linspace(np.pi, 0, len(states) + 2)[1:-1], strict=True)
    return {state: np.array((np.cos(angle), np.sin(angle))) for state, angle in angles.items()}
