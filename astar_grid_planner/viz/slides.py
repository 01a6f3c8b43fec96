"""`plot`: one picture of a map, a graph, a search or a path, for a notebook or a slide."""

import numbers as number_types
import os
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from ..errors import InputError
from ..geometry.polyline import no_points
from ..geometry.poses import Floats
from ..grid.costmap import Costmap
from ..grid.grid_map import Cell, GridMap, number_table
from ..planning.planner import Planner
from ..planning.settings import settings_for
from ..search.best_first import Search
from ..search.stepper import Stepper
from ..search.trace import Trace
from ..spaces.layers import SYMBOL_CELLS, Detail, Kind, Style
from ..spaces.result import PlanResult
from .counters import step_counts, summary
from .drawing import MapDrawing, add_legend, handles, plain_text
from .graph.search import GraphSearch
from .scene import end_layers, layers_of, rules, view_of
from .style import COLOURS

FIGURE_INCHES, GRAPH_INCHES = (8, 6.8), (11, 7.5)
WINDOW_CELLS = (10, 7)
"""The part of a large map that is shown, so that its numbers can be read."""
MOST_SIDE_CELLS = 30
OWN_PATH = Style("own", Kind.LINES, "trail", "your path", "ends", 4)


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
    positions: Mapping[Any, Sequence[float]] | None = None,
) -> Axes:
    """Draw a map, a Planner, a result, a stepper, a table of walls or a path, and give the axes.

    `step` is the number of expansions to show; the default is all. `numbers` writes g, h and f,
    `parents` draws arrows, and `order` says when each cell was expanded. `path` is a path of your
    own: (x, y) in metres, but (row, column) on a table. A `Search` with no map is drawn as nodes
    and edges, and `positions` may give the (x, y) of each node.
    """
    if step is not None and not (isinstance(step, number_types.Integral) and step >= 0):
        raise InputError(f"step must be a whole number, 0 or more, not {step!r:.60}")
    if is_on_graph(what):
        if path is not None or grid_lines is not None:
            raise InputError("path and grid_lines are for a map, and this search is on a graph")
        return _graph(what, step, Detail(numbers, parents, order), positions, ax)
    if positions is not None:
        raise InputError("positions are for a Search on a graph")
    is_table = not isinstance(what, GridMap | Planner | PlanResult | Stepper)
    if isinstance(what, str | os.PathLike):
        raise InputError(f"load the map first: plot(load_map({os.fspath(what)!r}))")
    if is_table and path is None and ((ax is not None and ax.images) or _is_path(what)):
        return _lone_path(_points(what), ax)
    (costmap, what), detail = with_costmap(what), Detail(numbers, parents, order)
    own_path, grid = no_points() if path is None else _points(path), costmap.grid
    has_trace = isinstance(what, Stepper) or getattr(what, "recording", None) is not None
    if not has_trace and (step is not None or detail.writes):
        raise InputError("step, numbers, parents and order need a search that has run")
    check_detail(what, detail)
    drawing, lines = MapDrawing(ax or _new_axes(), costmap), ["" if is_table else grid.name]
    if isinstance(what, PlanResult | Stepper):
        lines = _show_search(drawing, what, step, detail)
    else:
        drawing.show(end_layers(grid, grid.start, grid.goal))
    if len(own_path):
        drawing.show([OWN_PATH.of([own_path[:, ::-1] if is_table else own_path])])
    if grid_lines or (grid_lines is None and (grid.data.size <= SYMBOL_CELLS or detail.writes)):
        drawing.show([rules(grid)])
    if is_table:
        drawing.axes.set(xlabel="column", ylabel="row", ylim=drawing.axes.get_ylim()[::-1])
        for axis in (drawing.axes.xaxis, drawing.axes.yaxis):
            axis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    _set_title(drawing.axes, lines)
    drawing.add_legend()
    return drawing.axes


def slide(what: Any, **detail: Any) -> Figure:
    """`plot` on a figure of its own, which needs no screen."""
    figure = Figure(figsize=FIGURE_INCHES)
    plot(what, ax=figure.add_subplot(), **detail)
    return figure


def check_detail(what: Any, detail: Detail) -> None:
    if detail.writes and not view_of(what).writes_in_cells:
        raise InputError("numbers, parents and order are for cells; this search has step alone")


def is_on_graph(what: Any) -> bool:
    return isinstance(what, Search) and not hasattr(what.family or what.space, "costmap")


def _graph(
    search: Search[Any], step: int | None, detail: Detail, positions: Any, ax: Axes | None
) -> Axes:
    shown = GraphSearch(search, step or 0, detail, positions)
    step = shown.trace.pops if step is None else min(int(step), shown.trace.pops)
    ax = ax or _new_axes(GRAPH_INCHES)
    shown.show(shown.drawing_on(ax), step)
    outcome = shown.outcome() if step == shown.trace.pops else ""
    _set_title(ax, [outcome or step_counts(shown.trace, step), *shown.key()])
    add_legend(ax, handles(shown.keys()), gap_in=0)
    return ax


def _set_title(axes: Axes, lines: list[str]) -> None:
    title = "\n".join(textwrap.fill(line, 80) for line in lines if line)
    axes.set_title(plain_text(title), fontsize=11)


def _show_search(
    drawing: MapDrawing, what: PlanResult | Stepper[Any], step: int | None, detail: Detail
) -> list[str]:
    """Gives the lines of the title."""
    view, grid = view_of(what), drawing.grid
    if isinstance(what, PlanResult):
        trace, title, outcome = what.recording, f"{grid.name}, {what.settings.brief}", summary(what)
    else:
        trace, title, outcome = what.trace(), grid.name, ""
    if trace is None:
        drawing.show(layers_of(what))
        return [title, outcome]
    step = trace.pops if step is None else min(int(step), trace.pops)
    keys, lines = view.key(trace, detail), [title, outcome]
    if step < trace.pops or not outcome:
        lines = [title, step_counts(trace, step), view.note(trace, step)]
    if detail.writes and max(grid.data.shape) > MOST_SIDE_CELLS:
        window = window_around(grid, trace, step)
        drawing.frame(*window)
        detail, keys = detail._replace(window=window), [*keys, "Only a part of the map is shown."]
    drawing.show(layers_of(what, step, detail))
    return [*lines, *keys[:1], " ".join(keys[1:])]


def window_around(grid: GridMap, trace: Trace[Cell], step: int) -> tuple[range, range]:
    """The columns and the rows near the last expansion."""
    around = trace.current(step) or trace.queue(0, 1)[0].cell
    sizes = np.array((grid.width, grid.height))
    firsts = np.minimum(around - np.array(WINDOW_CELLS) // 2, sizes - WINDOW_CELLS).clip(0)
    columns, rows = map(range, firsts, np.minimum(firsts + WINDOW_CELLS, sizes))
    return columns, rows


def with_costmap(what: Any) -> tuple[Costmap, Any]:
    """The map to draw it on. A result comes back with its search recorded."""
    if isinstance(what, PlanResult):
        grid = what.query.map_record.grid()
        if what.recording is not None:
            return Costmap(grid, what.settings), what
        planner = Planner(grid, what.settings)
        again = planner.family.answer(what.query, record=True, any_order=False, cancel=None)
        return planner.costmap, replace(what, recording=again.recording, pops_done=again.pops_done)
    if isinstance(what, Stepper):
        if not isinstance(costmap := getattr(what.family or what.space, "costmap", None), Costmap):
            raise InputError(
                "this search has no map to be drawn on; planner.stepper(...) gives one"
            )
        return costmap, what
    if isinstance(what, Planner):
        return what.costmap, what
    if not isinstance(what, GridMap):
        # A table's cells have their centres on whole numbers, so the axes count rows and columns.
        what = GridMap(number_table(what, "what you plot") != 0, origin=(-0.5, -0.5))
    return Costmap(what, settings_for(what)), what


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
    x, y = points.T[::-1] if ax.get_ylabel() == "row" else points.T
    ax.plot(x, y, color=COLOURS["trail"], linewidth=3, zorder=5)
    ax.set_aspect("equal")
    return ax


def _new_axes(inches: tuple[float, float] = FIGURE_INCHES) -> Axes:
    from matplotlib import pyplot  # a notebook shows only the figures that pyplot has made

    return pyplot.subplots(figsize=inches)[1]
