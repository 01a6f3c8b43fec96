"""Whole pictures for reports and slides: a run, a comparison and an explanation."""

import textwrap
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..experiments.ladder import Rung
from ..experiments.runs import Run
from ..explain.explanation import Explanation
from ..explain.sentences import Flags, sections
from ..grid.grid_map import GridMap
from ..motion.teaching.follower import TICK_S
from ..planning.planner import Planner
from ..spaces.layers import Kind, Layer, Style
from ..spaces.view import TRAIL, robot_layers
from ..text import format_number
from .counters import summary
from .drawing import MapDrawing, allowing_any_script, plain_text
from .scene import layers_of
from .style import COLOURS

BELIEVED = Style("believed", Kind.LINES, "believed", "believed trail", "edge", 1.5)
CLOSE_UP_M = 0.5


def reference_figure(runs: list[Run]) -> Figure:
    figure = Figure(figsize=(12, 12.5), layout="constrained")
    for axes, run in zip(figure.subplots(3, 3).ravel(), runs, strict=True):
        drawing = MapDrawing(axes, run.planner.costmap, scale=0.65)
        drawing.show(layers_of(run.result) + journey_layers(run))
        title = f"{run.planner.grid.name}, {run.method}\n{journey(run)}"
        axes.set(title=title, xlabel="", ylabel="")
        if run is runs[3]:  # the run that shows every symbol
            drawing.add_legend(below=figure.axes[-2])
    return figure


def run_figure(run: Run) -> Figure:
    planner, result, driven = run.planner, run.result, bool(run.commands)
    figure = Figure(figsize=(8, 9.5 if driven else 6.8), layout="constrained")
    rows = figure.add_gridspec(3, 1, height_ratios=(5, 1, 1)) if driven else figure.add_gridspec()
    drawing = MapDrawing(figure.add_subplot(rows[0]), planner.costmap)
    layers = layers_of(replace(result, recording=None) if run.believed_trail else result)
    layers += journey_layers(run)
    drawing.show(layers)
    title = summary(result) if result.length is not None or not result.found else "no search"
    title += f"\n{journey(run)}"
    if driven:
        times_s = TICK_S * np.arange(1, run.ticks + 1)
        speed_axes, error_axes = figure.add_subplot(rows[1]), figure.add_subplot(rows[2])
        speed_axes.plot(times_s, [command.speed_m_s for command in run.commands])
        speed_axes.set(ylabel="speed (m/s)")
        if run.believed_trail:
            _show_pose_errors(drawing, error_axes, run, layers)
        else:
            error_axes.plot(times_s, 1000 * np.array(run.errors_m))
            error_axes.set(xlabel="time (s)", ylabel="tracking\nerror (mm)")
    heading = textwrap.fill(f"{planner.grid.name}, {result.settings.brief}", 80)
    drawing.axes.set_title(plain_text(f"{heading}\n{title}"))
    drawing.add_legend(below=figure.axes[-1])
    return figure


def _show_pose_errors(drawing: MapDrawing, error_axes: Axes, run: Run, layers: list[Layer]) -> None:
    """Centimetres are lost on a whole map, so the place of the worst error is shown close up."""
    errors_m = run.position_errors_m()
    for name, colour, height in (("believed", "believed", 0.7), ("corrected", "start", 0.3)):
        style: dict[str, Any] = {"color": COLOURS[colour]}
        error_axes.plot(TICK_S * np.arange(run.ticks), 1000 * errors_m[name], **style)
        error_axes.text(1.02, height, f"{name} pose", transform=error_axes.transAxes, **style)
    error_axes.set(xlabel="time (s)", ylabel="position\nerror (mm)")
    close_up = MapDrawing(drawing.axes.inset_axes((1.04, 0.25, 0.5, 0.5)), run.planner.costmap)
    close_up.show(each for each in layers if each.style.kind is Kind.LINES)
    x, y = run.trail[errors_m["believed"].argmax()]
    close_up.axes.set(xlim=(x - CLOSE_UP_M, x + CLOSE_UP_M), ylim=(y - CLOSE_UP_M, y + CLOSE_UP_M))
    close_up.axes.set_title(f"{2 * CLOSE_UP_M:g} m around the\nworst error")
    close_up.axes.set(xlabel="", ylabel="", xticks=[], yticks=[], anchor="W")
    drawing.axes.indicate_inset_zoom(close_up.axes, edgecolor=COLOURS["ink"], zorder=8)


class LadderFigure:
    """It takes the rungs one at a time, and keeps only their pictures."""

    def __init__(self, grid: GridMap) -> None:
        left, bottom, right, top = grid.bounds()
        panel_height = 4 * float(np.clip((top - bottom) / (right - left), 0.5, 1.5))
        self.figure = Figure(figsize=(20, 2 * panel_height + 1.6), layout="constrained")
        *self._panels, self._spare = self.figure.subplots(2, 5).ravel()
        self._spare.axis("off")
        self._entries: dict[str, Any] = {}

    def add(self, rung: Rung) -> None:
        drawing = MapDrawing(self._panels.pop(0), rung.planner.costmap, scale=0.65)
        drawing.show(layers_of(rung.result))
        drawing.axes.set(title=f"{rung.name}\n{summary(rung.result)}", xlabel="", ylabel="")
        self._entries |= dict(zip(drawing.keys, drawing.handles(), strict=True)) | self._entries
        style: dict[str, Any] = {"loc": "center", "frameon": False, "title": "Axes in metres"}
        self._spare.legend(self._entries.values(), self._entries, **style)


def explanation_figure(planner: Planner, explanation: Explanation) -> Figure:
    figure = Figure(figsize=(9, 7.8), layout="constrained")
    drawing = MapDrawing(figure.add_subplot(), planner.costmap)
    drawing.show(layers_of(explanation))
    text = [
        textwrap.fill(" ".join([question, *answer]), 100)
        for question, answer in sections(explanation, Flags()).items()
    ]
    figure.suptitle(plain_text("\n".join(text)), x=0.03, ha="left", fontsize=11)
    drawing.add_legend()
    return figure


def save_figure(figure: Figure, path: Path) -> None:
    """A map keeps its shape, which the layout does not allow for. So cut round what was drawn."""
    figure.suppressComposite = True  # joined into one image, a tint fades in a PDF
    with allowing_any_script():
        figure.savefig(path, dpi=120, bbox_inches="tight")


def journey(run: Run) -> str:
    travelled = format_number(run.travelled_m, "m")
    return f"{run.outcome} after {travelled} in {run.ticks * TICK_S:.1f} s"


def journey_layers(run: Run) -> list[Layer]:
    pose, body = (run.poses or run.trail)[-1], run.planner.settings.body
    trail, *robot = robot_layers(run.planner.grid, run.trail, pose, body)
    if not run.believed_trail:
        return [trail, *robot]
    true = TRAIL._replace(label="true trail").of(trail.data)
    return [true, BELIEVED.of([np.array(run.believed_trail)]), *robot]
