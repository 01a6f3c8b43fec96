"""Draw the case on which a student's function fails, with matplotlib."""

import textwrap

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..homework.checker.findings import Example, Finding
from .case_panels import GraphPanel, GridPanel, panels_of
from .drawing import plain_text
from .graph.drawing import Node, draw_graph
from .style import COLOURS

WIDTH_IN, MOST_HEIGHT_IN, MOST_CELL_IN = 11, 5, 1.1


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
    panels, key = panels_of(example)
    height, width = np.shape(panels[0].rows) if isinstance(panels[0], GridPanel) else (4, 5)
    down, across = (len(panels), 1) if width > 3 * height else (1, len(panels))
    cell_in = min((WIDTH_IN / across - 0.7) / width, MOST_HEIGHT_IN / height, MOST_CELL_IN)
    figure = Figure(figsize=(WIDTH_IN, down * (cell_in * height + 1)), layout="constrained")
    for axes, panel in zip(figure.subplots(down, across), panels, strict=True):
        if isinstance(panel, GridPanel):
            _draw_grid(axes, panel, 72 * cell_in)
        else:
            _draw_graph(axes, panel)
        axes.set_title(plain_text(panel.title))
    return figure, key


def _draw_grid(axes: Axes, panel: GridPanel, cell_pt: float) -> None:
    axes.imshow(panel.pixels(), interpolation="nearest")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    if panel.is_ruled:
        bottom, right = np.subtract(np.shape(panel.rows), 0.5)
        axes.hlines(np.arange(0.5, bottom), -0.5, right, COLOURS["unknown"], linewidth=0.7)
        axes.vlines(np.arange(0.5, right), -0.5, bottom, COLOURS["unknown"], linewidth=0.7)
    points = np.reshape(panel.path, (-1, 2)).T[::-1]
    axes.plot(*points, "-o", color=COLOURS[panel.colour], linewidth=6, alpha=0.6)
    for (row, column), text, cells, colour, is_bold in panel.labels:
        size_pt, weight = min(cells * cell_pt, 22), "bold" if is_bold else "normal"
        axes.text(
            column,
            row,
            text,
            ha="center",
            va="center",
            size=size_pt,
            weight=weight,
            color=COLOURS[colour],
        )
    left, top, right, bottom = panel.bounds()
    across, down = panel.axis_names
    axes.set(xlim=(left, right), ylim=(bottom, top), xlabel=across, ylabel=down)


def _draw_graph(axes: Axes, panel: GraphPanel) -> None:
    nodes = {
        state: Node(
            str(state),
            small=panel.estimates.get(state, ""),
            badge=panel.badges.get(state, ""),
            fill="pale_settled" if state in panel.badges else "floor",
        )
        for state in panel.graph.nodes
    }
    draw_graph(axes, panel.graph, nodes, panel.path, panel.colour)
