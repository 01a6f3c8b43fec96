"""What a deck shows: a search on a map, or one on a graph."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.ticker import MaxNLocator

from ...errors import InputError
from ...grid.costmap import Costmap
from ...search.best_first import Search
from ...search.trace import Trace
from ...spaces.layers import SYMBOL_CELLS, Detail, Style, legend
from ...spaces.result import PlanResult
from ...spaces.rows import Rows
from ...text import format_number
from ..drawing import MapDrawing
from ..graph.search import GraphSearch
from ..reasons import NO_PATH, why_it_is_over
from ..scene import layers_of, rules, view_of
from ..slides import check_detail, window_around
from .page import KEY_PT, Page

MOST_NUMBERED_CELLS = (16, 12)
"""The columns and the rows of a map whose numbers can still be read on a page."""
MOST_GRAPH_STEPS = 10_000


class Subject(ABC):
    """It draws its picture on its page."""

    page: Page
    trace: Trace[Any]
    rows: Rows
    keys: list[Style]
    footer: str
    ending: str
    """The sentences of the last page."""

    @abstractmethod
    def show(self, step: int) -> list[Artist]:
        """Gives what it has drawn."""


class OnGraph(Subject):
    def __init__(self, search: Search[Any], detail: Detail, positions: Any) -> None:
        self.rows = self._shown = shown = GraphSearch(search, MOST_GRAPH_STEPS, detail, positions)
        if not shown.search.is_over:
            raise InputError(f"this search has not ended after {MOST_GRAPH_STEPS:,} steps")
        self.page, self.trace, self.keys = Page(), shown.trace, shown.keys()
        self.footer, self._drawing = " ".join(shown.key()), shown.drawing_on(self.page.axes)
        self.ending = NO_PATH
        if (cost := shown.search.cost) is not None:
            total = format_number(cost, decimals=shown.decimals)
            self.ending = f"{shown.ending(self.trace)} The path costs {total}."

    def show(self, step: int) -> list[Artist]:
        return self._shown.show(self._drawing, step)


class OnMap(Subject):
    def __init__(self, result: PlanResult, costmap: Costmap, detail: Detail) -> None:
        if result.recording is None:
            raise InputError(f"there is no search to show: {result.message or 'none was run'}")
        check_detail(result, detail)
        self.page, self._result, self._detail = Page(), result, detail
        self.trace, view = result.recording, view_of(result)
        self.rows, self._names_cells = view, view.writes_in_cells
        self.drawing = map_on(self.page, costmap, self._names_cells)
        self._is_cut = detail.writes and not _is_small(result)
        first, last = (self._layers(step) for step in (1, self.trace.pops))
        self.keys = list((self.drawing.keys | {k.label: k for k in legend(first + last)}).values())
        cut = ["Only a part of the map is shown."] if self._is_cut else []
        axes = f"The axes are in {'cells' if self._names_cells else 'metres'}."
        name = f"{costmap.grid.name:.40}, {result.settings.title}.".removeprefix(", ")
        if (weight := vars(result.settings).get("weight", 1)) != 1:
            name += f" h includes the weight {weight:g}."
        self.footer = " ".join([name, *(view.key(self.trace, detail) or [axes]), *cut])
        self.ending = f"{why_it_is_over(result, self.trace)} {_about_path(result)}"

    def show(self, step: int) -> list[Artist]:
        if window := self._window(step):
            self.drawing.frame(*window)
            _number_cells(self.drawing)
        return self.drawing.show(self._layers(step))

    def _window(self, step: int) -> tuple[range, range] | None:
        if not self._is_cut:
            return None
        return window_around(self.drawing.grid, self.trace, step)

    def _layers(self, step: int) -> list[Any]:
        grid, detail = self.drawing.grid, self._detail._replace(window=self._window(step))
        has_rules = grid.data.size <= SYMBOL_CELLS or detail.writes
        return layers_of(self._result, step, detail) + ([rules(grid)] if has_rules else [])


def fits_numbers(result: PlanResult) -> bool:
    return view_of(result).writes_in_cells and _is_small(result)


def map_on(page: Page, costmap: Costmap, names_cells: bool) -> MapDrawing:
    """Its axes count cells if the open list names cells, and else metres."""
    page.place_picture(ticks_pt=20)
    drawing = MapDrawing(page.axes, costmap, scale=1.3)
    page.axes.set(xlabel="", ylabel="")
    page.axes.tick_params(labelsize=KEY_PT, length=2, pad=2)
    if names_cells:
        _number_cells(drawing)
    return drawing


def _number_cells(drawing: MapDrawing) -> None:
    axes, grid = drawing.axes, drawing.grid
    if grid.origin[2]:  # the columns and the rows of a turned map follow no axis
        axes.set(xticks=[], yticks=[])
        return
    axes.apply_aspect()
    limits, lengths_pt = (
        (axes.get_xlim(), axes.get_ylim()),
        np.array(axes.bbox.size) * 72 / axes.figure.dpi,
    )
    for axis, limits_m, length_pt, origin_m in zip(
        (axes.xaxis, axes.yaxis), limits, lengths_pt, grid.origin, strict=False
    ):
        low, high = np.round((np.array(limits_m) - origin_m) / grid.resolution)
        count = max(2, int(length_pt / (KEY_PT * (0.65 * len(str(int(high))) + 0.6))))
        ticks = MaxNLocator(count, steps=[1, 2, 5, 10], integer=True).tick_values(low, high - 1)
        cells = sorted({round(each) for each in ticks if low <= each < high})
        axis.set_ticks([origin_m + grid.resolution * (cell + 0.5) for cell in cells])
        axis.set_ticklabels(map(str, cells))


def _is_small(result: PlanResult) -> bool:
    grid = result.query.map_record.base
    return grid.width <= MOST_NUMBERED_CELLS[0] and grid.height <= MOST_NUMBERED_CELLS[1]


def _about_path(result: PlanResult) -> str:
    if not result.found:
        return ""
    length, cost = format_number(result.length, "m"), format_number(result.cost, "m")
    return f"The path is {length} long{'' if cost == length else f', and costs {cost}'}."
