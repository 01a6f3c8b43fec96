"""`plot`: one picture of a map, a search at any step, or a path, for a notebook or a slide."""

import numbers as number_types
import os
import textwrap
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from ..errors import InputError
from ..geometry.polyline import no_points
from ..geometry.poses import Floats, Pose
from ..grid.costmap import Costmap
from ..grid.grid_map import GridMap, number_table
from ..planning.planner import Planner
from ..planning.settings import settings_for
from ..search.algorithms import ALGORITHMS
from ..search.stepper import Stepper
from ..search.trace import Trace
from ..spaces.result import PlanResult
from ..spaces.se2.binned_search import BinnedSearch
from ..spaces.se2.running import segments_through
from .cell_labels import CellLabels
from .counters import summary
from .drawing import MapDrawing, plain_text
from .style import COLOURS, SYMBOL_CELLS
from .vehicle_lines import Lines, heuristics_note, outline, result_lines, tree_lines

FIGURE_INCHES = (8, 6.8)


@dataclass
class Subject:
    """What there is to draw, whatever it was given as."""

    costmap: Costmap
    title: str
    ends: tuple[Pose, Pose] | None = None
    trace: Trace[Any] | None = None
    adds_g_and_h: bool = True
    uses_h: bool = True
    path: Floats | None = None
    outcome: str = ""
    """Said in place of the counters, once the search is over."""
    lines_at: Callable[[int], Lines] | None = None
    """For a vehicle: what to draw after a number of expansions."""


def plot(
    what: Any,
    step: int | None = None,
    numbers: bool = False,
    ax: Axes | None = None,
    *,
    path: ArrayLike | None = None,
    parents: bool = False,
    order: bool = False,
    grid_lines: bool | None = None,
) -> Axes:
    """Draw a map, a Planner, a result, a stepper, a table of walls or a path, and give the axes.

    `step` is the number of expansions to show; the default is all. `numbers` writes g, h and f,
    `parents` draws arrows, and `order` says when each cell was expanded. `path` is a path of your
    own: (x, y) in metres, but (row, column) on a table.
    """
    is_table = not isinstance(what, GridMap | Planner | PlanResult | Stepper)
    if isinstance(what, str | os.PathLike):
        raise InputError(f"load the map first: plot(load_map({os.fspath(what)!r}))")
    if is_table and path is None and ((ax is not None and ax.images) or _is_path(what)):
        return _lone_path(_points(what), ax)
    subject = _table(what) if is_table else _subject(what)
    own_path = no_points() if path is None else _points(path)
    if subject.trace is None and (step is not None or numbers or parents or order):
        raise InputError("step, numbers, parents and order need a search that has run")
    if subject.lines_at is not None and (numbers or parents or order):
        raise InputError(
            "numbers, parents and order are for cells; a vehicle's tree has step alone"
        )
    if step is not None and not (isinstance(step, number_types.Integral) and step >= 0):
        raise InputError(f"step must be a whole number, 0 or more, not {step!r:.60}")
    drawing = MapDrawing(ax or _new_axes(), subject.costmap, None)
    lines = [
        textwrap.fill(subject.title, 80),
        *_show_search(drawing, subject, step, numbers, parents, order),
    ]
    if len(own_path):
        line = drawing.line("trail", linewidth=3, label="your path", zorder=5)
        line.set_data(*own_path.T[::-1] if is_table else own_path.T)
    is_small = drawing.grid.data.size <= SYMBOL_CELLS
    if grid_lines or (grid_lines is None and (is_small or numbers or parents or order)):
        _rule_cells(drawing)
    if is_table:
        drawing.axes.set(xlabel="column", ylabel="row", ylim=drawing.axes.get_ylim()[::-1])
        for axis in (drawing.axes.xaxis, drawing.axes.yaxis):
            axis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    drawing.axes.set_title(plain_text("\n".join(lines)), fontsize=11)
    if drawing.legend_entries()[0]:
        drawing.add_legend()
    return drawing.axes


def slide(what: Any, **detail: Any) -> Figure:
    """`plot` on a figure of its own, which needs no screen."""
    figure = Figure(figsize=FIGURE_INCHES)
    plot(what, ax=figure.add_subplot(), **detail)
    return figure


def _show_search(
    drawing: MapDrawing,
    subject: Subject,
    step: int | None,
    numbers: bool,
    parents: bool,
    order: bool,
) -> list[str]:
    """Gives the lines of the title that describe it."""
    trace, ends, grid = subject.trace, subject.ends, drawing.grid
    last = 0 if trace is None else trace.pops
    step = last if step is None else min(int(step), last)
    lines, path = [subject.outcome], subject.path if step == last else None
    if trace is not None and (step < last or not subject.outcome):
        lines = [
            f"step {step:,}: {step:,} expanded, {len(trace.frontier_ids(step)):,} in the frontier"
        ]
    if subject.lines_at is not None:
        drawing.show_lines(subject.lines_at(step))
        lines.append(heuristics_note(trace, step) if path is None else "")
    if trace is None or ends is None or not (numbers or parents or order):
        drawing.show_search(trace, step)
        drawing.show_route([] if path is None else path)
        if ends is not None:
            drawing.show_ends(*ends)
        return list(filter(None, lines))
    labels = CellLabels(
        drawing, trace, step, trace.current(max(step, 1)) or grid.cell_at(ends[0]) or (0, 0)
    )
    keys = [labels.numbers(subject.adds_g_and_h, subject.uses_h)] if numbers else []
    keys += ([labels.order()] if order else []) + ([labels.parents()] if parents else [])
    keys += ["Only a part of the map is shown."] * labels.is_cropped
    if path is not None and len(path):
        is_on_centres = np.allclose(grid.points_to_cells(path) % 1, 0.5)  # else it grazes walls
        band = drawing.line(
            "pale_route", linewidth=(0.45 if is_on_centres else 0.12) * labels.cell_pt, zorder=1.5
        )
        drawing.line("pale_route", linewidth=8, label="path")
        band.set_data(*path.T)
    start, goal = (tuple(np.add(end[:2], 0.3 * grid.resolution)) for end in ends)
    drawing.show_ends(start, goal, min(labels.cell_pt / 50, 1))
    return [*lines, *filter(None, (keys[0], " ".join(keys[1:])))]


def _subject(what: GridMap | Planner | PlanResult | Stepper[Any]) -> Subject:
    if isinstance(what, PlanResult):
        return _result(what)
    if isinstance(what, Stepper):
        return _stepper(what)
    costmap = what.costmap if isinstance(what, Planner) else Costmap(what, settings_for(what))
    grid = costmap.grid
    return Subject(
        costmap, grid.name, (grid.start, grid.goal) if grid.start and grid.goal else None
    )


def _result(result: PlanResult) -> Subject:
    if result.map_record is None:
        raise InputError("this result has no search to draw")
    grid, settings, trace = result.map_record.grid(), result.settings, result.recording
    if trace is None:
        planner = Planner(grid, settings)
        costmap = planner.costmap
        result = replace(
            result, recording=planner.plan(result.start, result.goal, record=True).recording
        )
        trace = result.recording
    else:
        costmap = Costmap(grid, settings)
    algorithm = ALGORITHMS[settings.algorithm]
    return Subject(
        costmap,
        f"{grid.name}, {settings.brief}",
        (result.start, result.goal),
        trace,
        algorithm.adds_g_and_h,
        algorithm.uses_heuristic,
        result.path,
        summary(result),
        partial(result_lines, result) if settings.is_vehicle else None,
    )


def _stepper(search: Stepper[Any]) -> Subject:
    space = search.space
    if space is None or not isinstance(costmap := getattr(space, "costmap", None), Costmap):
        raise InputError("only a search on a map can be drawn; planner.stepper(...) gives one")
    if isinstance(search, BinnedSearch):
        return _vehicles_stepper(search)
    return Subject(
        costmap,
        costmap.grid.name,
        (space.pose(search.start), space.pose(search.goal)),
        search.trace(),
        search.adds_g_and_h(),
        search.uses_heuristic(),
        np.reshape([space.pose(state) for state in search.route()], (-1, 2)),
    )


def _vehicles_stepper(search: BinnedSearch) -> Subject:
    space, tree, states = search.space, search.trace(), search.route()
    ends = {
        f"{role}_body": outline(space.clearance.body, end)
        for role, end in zip(("start", "goal"), space.ends, strict=True)
    }
    path = space.points_of(space.start, segments_through(space, states)) if states else None
    return Subject(
        space.costmap,
        space.grid.name,
        space.ends,
        tree,
        path=path,
        lines_at=lambda step: tree_lines(tree, step) | ends,
    )


def _table(rows: Any) -> Subject:
    """Its cells' centres lie on whole numbers, so that the axes count rows and columns."""
    grid = GridMap(number_table(rows, "what you plot") != 0, origin=(-0.5, -0.5))
    return Subject(Costmap(grid, settings_for(grid)), "")


def _is_path(what: Any) -> bool:
    table = number_table(what, "what you plot")
    return table.shape[1] == 2 and not np.isin(table, (0, 1)).all()


def _points(path: Any) -> Floats:
    if np.size(np.asarray(path, dtype=object)) == 0:
        return no_points()
    if (points := number_table(path, "a path")).shape[1] != 2:
        raise InputError(f"each point of a path needs two numbers, not {points.shape[1]}")
    return points.astype(np.float64)


def _lone_path(points: Floats, ax: Axes | None) -> Axes:
    ax = ax or _new_axes()
    ax.plot(
        *points.T[::-1] if ax.get_ylabel() == "row" else points.T,
        color=COLOURS["trail"],
        linewidth=3,
        zorder=5,
    )
    ax.set_aspect("equal")
    return ax


def _rule_cells(drawing: MapDrawing) -> None:
    grid = drawing.grid
    lines = [[(x, 0), (x, grid.height)] for x in range(grid.width + 1)]
    lines += [[(0, y), (grid.width, y)] for y in range(grid.height + 1)]
    rules = LineCollection(list(grid.to_metres(lines)), colors="#0004", linewidths=0.6, zorder=1.8)
    drawing.axes.add_collection(rules, autolim=False)


def _new_axes() -> Axes:
    from matplotlib import pyplot  # a notebook shows only the figures that pyplot has made

    return pyplot.subplots(figsize=FIGURE_INCHES)[1]
