"""Whole pictures for reports and slides: a run, a comparison, an explanation and a film."""

import textwrap
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from ..experiments.ladder import Rung
from ..experiments.runs import Run
from ..explain.explanation import Explanation
from ..explain.obstruction import Obstruction
from ..geometry.polyline import distances_along, stretch
from ..grid.grid_map import GridMap
from ..motion.teaching.follower import TICK_S
from ..planning.planner import Planner
from ..text import format_number
from .counters import summary
from .drawing import MapDrawing, plain_text
from .progress import Progress
from .style import COLOURS, extra_cost_ceiling_m
from .vehicle_lines import outline

CLOSE_UP_M = 0.5
FILM_FRAMES = 40
"""For the search, and as many again for the motion."""


def reference_figure(runs: list[Run]) -> Figure:
    figure = Figure(figsize=(12, 11), layout="constrained")
    for axes, run in zip(figure.subplots(3, 3).ravel(), runs, strict=True):
        drawing = MapDrawing(axes, run.planner.costmap, run.result, scale=0.65)
        drawing.show_result(run.result)
        drawing.show_trail(run.trail)
        axes.set(
            title=f"{run.planner.grid.name}, {run.method}\n{journey(run)}", xlabel="", ylabel=""
        )
        if run is runs[3]:  # the run that shows every symbol
            drawing.add_legend(below=figure.axes[-2])
    return figure


def run_figure(run: Run) -> Figure:
    planner, result, driven = run.planner, run.result, bool(run.commands)
    figure = Figure(figsize=(8, 9.5 if driven else 6.8), layout="constrained")
    rows = figure.add_gridspec(3, 1, height_ratios=(5, 1, 1)) if driven else figure.add_gridspec()
    drawing = MapDrawing(figure.add_subplot(rows[0]), planner.costmap, result)
    drawing.show_result(replace(result, recording=None) if run.believed_trail else result)
    if planner.settings.is_vehicle and run.poses:
        drawing.show_body(outline(planner.settings.body, run.poses[-1]))
    title = summary(result) if result.length is not None or not result.found else "no search"
    drawing.show_trail(run.trail)
    title += f"\n{journey(run)}"
    if driven:
        times_s = TICK_S * np.arange(1, run.ticks + 1)
        speed_axes, error_axes = figure.add_subplot(rows[1]), figure.add_subplot(rows[2])
        speed_axes.plot(times_s, [command.speed_m_s for command in run.commands])
        speed_axes.set(ylabel="speed (m/s)")
        if run.believed_trail:
            _show_pose_errors(drawing, error_axes, run)
        else:
            error_axes.plot(times_s, 1000 * np.array(run.errors_m))
            error_axes.set(xlabel="time (s)", ylabel="tracking\nerror (mm)")
    heading = textwrap.fill(f"{planner.grid.name}, {result.settings.brief}", 80)
    drawing.axes.set_title(plain_text(f"{heading}\n{title}"))
    drawing.add_legend(below=figure.axes[-1])
    return figure


def _show_pose_errors(drawing: MapDrawing, error_axes: Axes, run: Run) -> None:
    """Centimetres are lost on a whole map, so the place of the worst error is shown close up."""
    errors_m = run.position_errors_m()
    for name, colour, height in (("believed", "believed", 0.7), ("corrected", "start", 0.3)):
        style: dict[str, Any] = {"color": COLOURS[colour]}
        error_axes.plot(TICK_S * np.arange(run.ticks), 1000 * errors_m[name], **style)
        error_axes.text(1.02, height, f"{name} pose", transform=error_axes.transAxes, **style)
    error_axes.set(xlabel="time (s)", ylabel="position\nerror (mm)")
    close_up = MapDrawing(
        drawing.axes.inset_axes((1.04, 0.25, 0.5, 0.5)), run.planner.costmap, None
    )
    close_up.show_route(run.result.path)
    for each in (drawing, close_up):
        each.show_trail(run.trail, label="true trail")
        believed = each.line("believed", linewidth=1, label="believed trail", zorder=5)
        believed.set_data(*np.transpose(run.believed_trail))
    x, y = run.trail[errors_m["believed"].argmax()]
    close_up.axes.set(xlim=(x - CLOSE_UP_M, x + CLOSE_UP_M), ylim=(y - CLOSE_UP_M, y + CLOSE_UP_M))
    close_up.axes.set(
        title=f"{2 * CLOSE_UP_M:g} m around the\nworst error",
        xlabel="",
        ylabel="",
        xticks=[],
        yticks=[],
        anchor="W",
    )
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
        drawing = MapDrawing(self._panels.pop(0), rung.planner.costmap, rung.result, scale=0.65)
        drawing.show_result(rung.result)
        drawing.axes.set(title=f"{rung.name}\n{summary(rung.result)}", xlabel="", ylabel="")
        handles, labels = drawing.legend_entries()
        self._entries |= dict(zip(labels, handles, strict=True)) | self._entries
        style: dict[str, Any] = {"loc": "center", "frameon": False, "title": "Axes in metres"}
        self._spare.legend(self._entries.values(), self._entries, **style)


def explanation_figure(planner: Planner, explanation: Explanation) -> Figure:
    figure = Figure(figsize=(9, 7.8), layout="constrained")
    result, others, detour = explanation.result, explanation.alternatives, explanation.detour
    drawing = MapDrawing(figure.add_subplot(), planner.costmap, result)
    if others is not None:
        ceiling_m = extra_cost_ceiling_m(others.optimum_m, others.runner_up_extra_m)
        shown = np.ma.masked_greater(drawing.thinned(others.extra_m), ceiling_m)
        shading = drawing.image(shown, cmap="YlGnBu_r", vmin=0, vmax=ceiling_m, alpha=0.8)
        figure.colorbar(shading, label="extra cost of passing through the cell (m)", shrink=0.6)
        if len(others.runner_up):
            runner_up = drawing.line(
                "runner_up", linewidth=5, linestyle=(0, (1, 1)), label="runner-up"
            )
            runner_up.set_data(*others.runner_up.T)
        drawing.show_route(result.path)
    if result.settings.is_vehicle:
        drawing.show_result(result)
    if (capture := planner.grid.capture) is not None and len(capture.query.answer.smoothed):
        captured = drawing.line("smac_smooth", linewidth=1.5, label="Nav2's path", zorder=7)
        captured.set_data(*capture.query.answer.smoothed.T)
    if detour is not None:
        drawing.line("via", linewidth=2).set_data(*detour.path.T)
        drawing.mark(detour.via, "D", "via", 9, mec="white", label="via")
    obstruction = explanation.obstruction or (detour and detour.obstruction)
    if obstruction:
        drawing.show_search(result.recording if explanation.obstruction else None)
        _mark_obstruction(drawing, obstruction)
    text = [
        textwrap.fill(" ".join([question, *answer]), 100)
        for question, answer in explanation.sections.items()
    ]
    figure.suptitle(plain_text("\n".join(text)), x=0.03, ha="left", fontsize=11)
    drawing.add_legend()
    return figure


def save_figure(figure: Figure, path: Path) -> None:
    """A map keeps its shape, which the layout does not allow for. So cut round what was drawn."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # a name in a script that the font lacks
        figure.savefig(path, dpi=120, bbox_inches="tight")


def save_film(planner: Planner, run: Run, path: Path, progress: Progress) -> None:
    """A GIF of the search and then the motion, which rests on the last frame of each."""
    figure = Figure(figsize=(8, 6.8), dpi=90)
    figure.subplots_adjust(0.09, 0.2, 0.97, 0.91)  # fixed, or the map would shift between frames
    canvas = FigureCanvasAgg(figure)
    drawing = MapDrawing(figure.add_subplot(), planner.costmap, run.result)
    recording, frames, durations_ms = run.result.recording, [], []

    def add_frame(title: str, duration_ms: int) -> None:
        drawing.axes.set_title(plain_text(f"{planner.grid.name}, {run.method}\n{title}"))
        canvas.draw()
        frames.append(Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB").quantize())
        durations_ms.append(duration_ms)

    drawing.show_result(run.result, min(1, run.result.pops_done))  # so that the legend has all
    drawing.show_result(run.result)
    drawing.show_trail(run.trail[:1])
    drawing.add_legend()
    if recording is not None:
        for step in progress.each(_spread(recording.pops), "filming the search"):
            drawing.show_result(run.result, step)
            add_frame(f"expanded {step:,}, frontier {len(recording.frontier_ids(step)):,}", 140)
        add_frame(summary(run.result), 1200)
    trail = np.array(run.trail)
    done_m = distances_along(trail)[-1]
    for tick in progress.each(_spread(run.ticks), "filming the motion"):
        so_far_m = min(tick * TICK_S, done_m)
        if planner.settings.is_vehicle and run.poses:
            poses = np.array(run.poses[: tick + 1])
            so_far_m = distances_along(poses[:, :2])[-1]
            drawing.show_body(outline(planner.settings.body, tuple(poses[-1])))
        drawing.show_trail(trail[: tick + 1] if run.commands else stretch(trail, 0, so_far_m))
        add_frame(f"motion time {tick * TICK_S:.1f} s", 100)
    add_frame(journey(run), 2500)
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=durations_ms, loop=0)


def _spread(last: int) -> list[int]:
    return sorted(set(np.linspace(0, last, FILM_FRAMES).round().astype(int).tolist()))


def journey(run: Run) -> str:
    return (
        f"{run.outcome} after {format_number(run.travelled_m, 'm')} in {run.ticks * TICK_S:.1f} s"
    )


def _mark_obstruction(drawing: MapDrawing, obstruction: Obstruction) -> None:
    drawing.mark(obstruction.place, "o", "current", 20, mfc="none", mew=3, label="the cause")
    if (nearest := obstruction.nearest_reachable) is not None:
        drawing.mark(nearest, "^", "trail", 11, mec=COLOURS["ink"], label="nearest reachable")
