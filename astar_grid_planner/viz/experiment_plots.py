"""Pictures of experiments: a heuristic's faults, a benchmark, and a robot that finds its walls."""

import textwrap
from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator

from ..experiments.bench import Row, by_contender, extra_cost_percent, variation
from ..experiments.discovery import Discovery
from ..experiments.heuristics import HeuristicReport
from ..planning.methods import method_title
from ..planning.planner import Planner
from ..search.algorithms import ALGORITHMS
from ..spaces.layers import Kind, Style
from .drawing import MapDrawing, plain_text
from .plots import journey, journey_layers
from .scene import CAUSE, end_layers
from .style import COLOURS, swatch

UNSEEN = Style("unseen", Kind.CELLS, "floor", level="band", alpha=0.75)
AGAIN = Style("again", Kind.MARKS, "ink", "planned again", "edge", 8, shape="diamond")
MARKERS = "osD^vP*X"
MOST_MARKS = 40
WORK_TITLES = {"astar": "A* from scratch", "dstar_lite": "D* Lite"}


def heuristic_figure(planner: Planner, report: HeuristicReport) -> Figure:
    figure = Figure(figsize=(14, 6.4))
    panels = (
        ("Admissible", report.admissible, report.overestimates, report.worst_overestimate),
        ("Consistent", report.consistent, report.drops, report.worst_drop),
    )
    labels, all_axes = ("h is too high", "h falls too fast"), figure.subplots(1, 2)
    for axes, (name, holds, cells, worst), label in zip(all_axes, panels, labels, strict=True):
        drawing = MapDrawing(axes, planner.costmap)
        axes.set_title(f"{name}? {'Yes' if holds else 'No'}")
        drawing.show(end_layers(planner.grid, None, planner.grid.centre(report.goal)))
        if worst is not None:
            ring = CAUSE._replace(label="the worst cell").of(planner.grid.centre(worst.cell))
            drawing.show([Style("faults", Kind.CELLS, "rviz_added", label).of(cells), ring])
        drawing.add_legend()
    text = "\n".join(report.sentences())
    figure.axes[0].text(0, 1.1, text, transform=figure.axes[0].transAxes, size=12)
    return figure


def discovery_figure(found: Discovery, range_m: float) -> Figure:
    figure, run = Figure(figsize=(14, 6), layout="constrained"), found.run
    map_axes, work_axes = figure.subplots(1, 2, gridspec_kw={"width_ratios": (3, 2)})
    drawing, grid = MapDrawing(map_axes, run.planner.costmap), run.planner.grid
    if (run.planner.costmap.walls.mask & ~found.seen).any():
        faint = swatch("wall", "wall, never seen")._replace(alpha=1 - UNSEEN.alpha)
        drawing.keys[faint.label] = faint
    drawing.show([UNSEEN.of(~found.seen), *end_layers(grid, run.result.start, run.result.goal)])
    again = [grid.centre(cell) for cell in found.planned_at[1:]]
    drawing.show([*journey_layers(run), AGAIN.of(again if len(again) < MOST_MARKS else [])])
    heading = f"{grid.name}, {method_title(run.method)}, sensing {range_m:g} m"
    map_axes.set_title(plain_text(f"{heading}\n{journey(run).replace('_', ' ')}"))
    drawing.add_legend()
    for (name, counts), colour in zip(found.expanded.items(), ("start", "settled"), strict=False):
        label = f"{WORK_TITLES[name]}: {counts[0]:,} at first, then {sum(counts[1:]):,}"
        marker = "o" if len(counts) < MOST_MARKS else ""
        work_axes.plot(
            np.cumsum(counts), marker=marker, color=COLOURS[colour], linewidth=2.5, label=label
        )
    work_axes.set(title="The work of both searches on this same drive", ylim=(0, None))
    work_axes.set(xlabel="times planned again", ylabel="cells expanded so far")
    work_axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    work_axes.yaxis.set_major_formatter("{x:,.0f}")
    work_axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.1), frameon=False)
    return figure


def experiment_figure(rows: Sequence[Row], title: str) -> Figure:
    figure = Figure(figsize=(14, 5.2), layout="constrained")
    panels = figure.subplots(1, 3)
    groups = by_contender(rows)
    is_varied = any(variation(own[0]) for own in groups)
    weights = list(dict.fromkeys(row.get("weight") for row in rows))
    kinds = list(dict.fromkeys((row["algorithm"], row.get("heuristic")) for row in rows))
    for number, own in enumerate(groups):
        # Among algorithms alone, each looks the same on every slide.
        index = number if is_varied else list(ALGORITHMS).index(own[0]["algorithm"])
        found = [row for row in own if extra_cost_percent(row) is not None]
        shape = colour = index
        if len(weights) > 1:  # the colour tells the weight, and the shape tells the rest
            shape = kinds.index((own[0]["algorithm"], own[0].get("heuristic")))
            colour = weights.index(own[0].get("weight"))
        marker = f"{MARKERS[shape % len(MARKERS)]}C{colour % 10}"
        measures = [(row["pops"], row["query_ms"], extra_cost_percent(row)) for row in found]
        for axes, values in zip(panels, np.array(measures, float).reshape(-1, 3).T, strict=True):
            axes.plot([row["optimum_m"] for row in found], values, marker, markersize=5, mfc="none")
    panels[0].set(title="Work", ylabel="cells expanded")
    panels[1].set(title="Time", ylabel="time for one query (ms)")
    panels[2].set(title="Path quality", ylabel="cost above the cheapest grid path (%)")
    for axes in panels:
        axes.set_xlabel("cost of the cheapest grid path (m)")
        if axes is not panels[2] and any(row["pops"] and row["cost_m"] for row in rows):
            axes.set_yscale("log")
            axes.yaxis.set_major_formatter("{x:,g}")
            axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
            axes.yaxis.set_minor_formatter("")
    lines = panels[0].get_lines()
    # matplotlib hides a label that begins with _
    labels = [plain_text(f" {method_title(r['algorithm'])}{variation(r)}") for r, *_ in groups]
    panels[2].legend(lines, labels, loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    figure.suptitle(plain_text(textwrap.fill(title, 120)))
    return figure
