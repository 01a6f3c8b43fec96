"""Write into the cells of a search: g, h and f, the order of expansion, and the parents."""

from typing import Any

import numpy as np
from matplotlib.patches import Polygon

from ..grid.grid_map import Cell
from ..search.trace import CellFigures, Trace
from ..text import format_number
from .drawing import MapDrawing
from .style import COLOURS

WINDOW_CELLS = (10, 7)
"""The part of a large map that is shown, so that its numbers can be read."""
MOST_SIDE_CELLS = 30
LONGEST_LINE = 8


class CellLabels:
    """Cells are tinted, since a ring or a cross would cover the numbers."""

    def __init__(self, drawing: MapDrawing, trace: Trace[Cell], step: int, around: Cell) -> None:
        self._drawing, self._grid, self._trace, self._step = drawing, drawing.grid, trace, step
        columns, rows = self._window(around)
        corners = self._grid.to_metres(
            [(x, y) for x in (columns.start, columns.stop) for y in (rows.start, rows.stop)]
        )
        (left, bottom), (right, top) = corners.min(axis=0), corners.max(axis=0)
        axes = drawing.axes
        axes.set(xlim=(left, right), ylim=(bottom, top))
        axes.apply_aspect()
        self.cell_pt = (
            72 * axes.bbox.width / axes.figure.dpi * self._grid.resolution / (right - left)
        )
        self.is_cropped = len(columns) * len(rows) < self._grid.data.size
        known = (trace.figures((x, y), step) for x in columns for y in rows)
        self._known = [each for each in known if each.g is not None]
        self._tint()

    def numbers(self, adds_g_and_h: bool, uses_h: bool) -> str:
        """Gives the sentence that says what they are."""
        for each in self._known:
            g, h = self._short(each.g), self._short(each.h)
            f = self._short(each.f if uses_h else each.g)
            below = (f"{g} + {h}" if adds_g_and_h else f"g = {g}") * uses_h
            if len(below) > LONGEST_LINE:
                below = below.replace(" + ", "\n+ ")
            self._write(each, 0, 0.12 if "\n" in below else 0.03, f, 0.3, weight="bold")
            if below:
                self._write(each, 0, -0.26, below, 0.2, linespacing=0.95)
        if not uses_h:
            return "A cell shows g, in metres."
        return f"A cell shows f, with {'g + h' if adds_g_and_h else 'g'} below it, in metres."

    def order(self) -> str:
        numbers = {cell: n for n, cell in enumerate(self._trace.expanded(self._step), start=1)}
        for each in self._known:
            if each.cell in numbers:
                self._write(each, -0.43, 0.33, f"#{numbers[each.cell]}", 0.18, "current", ha="left")
        return "#1 was expanded first, #2 second, and so on."

    def parents(self) -> str:
        for each in (each for each in self._known if each.parent is not None):
            here = np.add(each.cell, 0.5)
            towards = np.subtract(each.parent, each.cell) / 1.0
            along = towards / np.hypot(*towards)
            border, across = here + 0.5 * towards / abs(towards).max(), along[::-1] * (1, -1)
            arrow = border + np.array(
                [0.11 * along, 0.08 * (across - along), -0.08 * (across + along)]
            )
            style: dict[str, Any] = {"color": COLOURS["settled"], "linewidth": 0, "zorder": 4}
            self._drawing.axes.add_patch(Polygon(self._grid.to_metres(arrow), **style))
        return "An arrow points to the parent."

    def _window(self, around: Cell) -> list[range]:
        sizes = self._grid.width, self._grid.height
        if max(sizes) <= MOST_SIDE_CELLS:
            return [range(size) for size in sizes]
        firsts = [
            max(min(middle - span // 2, size - span), 0)
            for middle, span, size in zip(around, WINDOW_CELLS, sizes, strict=True)
        ]
        return [
            range(first, min(first + span, size))
            for first, span, size in zip(firsts, WINDOW_CELLS, sizes, strict=True)
        ]

    def _tint(self) -> None:
        waiting, current = self._trace.frontier(self._step), self._trace.current(self._step)
        for each in self._known:
            square = self._grid.to_metres(np.add(each.cell, [(0, 0), (1, 0), (1, 1), (0, 1)]))
            colour = COLOURS["pale_frontier" if each.cell in waiting else "pale_settled"]
            self._drawing.axes.add_patch(Polygon(square, facecolor=colour, linewidth=0))
            if each.cell == current:
                edge: dict[str, Any] = {
                    "edgecolor": COLOURS["current"],
                    "linewidth": 2.5,
                    "zorder": 3,
                }
                self._drawing.axes.add_patch(Polygon(square, fill=False, **edge))
        self._drawing.marks("s", "pale_settled", 11, mec=COLOURS["wall"], label="expanded")
        self._drawing.marks("s", "pale_frontier", 11, mec=COLOURS["wall"], label="frontier")
        if current is not None:
            self._drawing.marks("s", "current", 11, mfc="none", mew=2, label="just expanded")

    def _short(self, metres: float | None) -> str:
        return format_number(metres, decimals=1 if self._grid.resolution >= 1 else 2)

    def _write(
        self,
        of: CellFigures,
        dx: float,
        dy: float,
        text: str,
        cells: float,
        colour: str = "ink",
        **style: Any,
    ) -> None:
        """`cells` is the height of the letters. A long text shrinks to fit its cell."""
        x, y = np.add(self._grid.centre(of.cell), np.multiply((dx, dy), self._grid.resolution))
        size_pt = self.cell_pt * min(cells, 1.35 / max(map(len, text.splitlines())))
        style = {"ha": "center", "va": "center", "clip_on": True, "zorder": 8, **style}
        self._drawing.axes.text(x, y, text, fontsize=size_pt, color=COLOURS[colour], **style)
