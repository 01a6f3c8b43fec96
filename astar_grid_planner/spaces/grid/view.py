"""How a search over cells is shown."""

import math
from typing import Any, NamedTuple

import numpy as np

from ...geometry.path import Path
from ...geometry.poses import Pose
from ...grid.grid_map import Cell
from ...search.trace import FRONTIER, SETTLED, CellFigures, Trace
from ..layers import SHAPES, SYMBOL_CELLS, Detail, Kind, Layer, Style
from ..result import PlanResult
from ..rows import Rows, below_f, written
from ..view import TINT, View

LONGEST_LINE = 8
CROSSES = Style("settled", Kind.MARKS, "settled", "expanded", cells=0.22, shape="cross")
RINGS = Style("frontier", Kind.MARKS, "frontier", "frontier", "cells", 0, 0.3, "disc", 0.38, "ink")
DOTS = RINGS._replace(px=1.7, shape="dot", hollow=0)
AREA = TINT._replace(alpha=0.6, shape="cross")
WAITING = TINT._replace(name="frontier", colour="frontier", label="", alpha=0.25)
CURRENT = Style("current", Kind.MARKS, "current", "just expanded", "edge", 5, 0.46, "square", 0.13)
BAND = Style("route", Kind.LINES, "pale_route", "path", "band", cells=0.6, alpha=0.8)
THIN_BAND = BAND._replace(colour="thin_route", cells=0.15)
NUMBERS = Style("numbers", Kind.LABELS, "ink", level="text", cells=0.23)
BOLD, SMALL = NUMBERS._replace(cells=0.33, is_bold=True), NUMBERS._replace(cells=0.2)
RANK = NUMBERS._replace(colour="current", cells=0.18)
PARENTS = Style("parents", Kind.POLYGONS, "settled", level="edge")


class Label(NamedTuple):
    """A text in a cell. It stands so many cells from the middle."""

    style: Style
    right: float
    up: float
    text: str


class CellView(View):
    noun = "cell"
    tie_rule = "so the smallest y wins, and then the smallest x"
    writes_in_cells = True
    limits = (
        "The shortest grid path is not the shortest path in continuous space, nor a trajectory "
        "for a vehicle with size and turning limits. The number of expanded cells is not the "
        "computing time."
    )

    def search(self, trace: Trace[Cell], step: int, is_over: bool, detail: Detail) -> list[Layer]:
        grid, current = self.grid, trace.current(step)
        picture, is_large = trace.picture(step, grid.data.shape), grid.data.size > SYMBOL_CELLS
        frontier = grid.centres(trace.frontier_ids(step))
        if detail.writes:
            layers = self._written(trace, step, picture, detail)
        elif is_large:
            layers = [AREA.of(picture == SETTLED), DOTS.of(frontier)]
            # The faster order can end far from the goal, which would only puzzle.
            current = None if is_over else current
        else:
            layers = [TINT.of(picture == SETTLED), WAITING.of(picture == FRONTIER)]
            layers += [CROSSES.of(grid.centres(trace.settled_ids(step))), RINGS.of(frontier)]
        return [*layers, CURRENT.of(grid.centre(current) if current else [])]

    def path(self, route: Path, detail: Detail) -> list[Layer]:
        (line,) = super().path(route, detail)
        if not detail.writes:
            return [line]
        is_on_centres = np.allclose(self.grid.points_to_cells(route.points) % 1, 0.5)
        return [(BAND if is_on_centres else THIN_BAND).of(line.data)]

    def end(self, style: Style, pose: Pose, detail: Detail) -> list[Layer]:
        if not detail.writes:
            return [style.of(pose[:2])]
        corner = np.add(pose[:2], 0.32 * self.grid.resolution)
        return [style._replace(px=0, cells=0.42 * style.cells).of(corner)]

    def key(self, trace: Trace[Cell], detail: Detail) -> list[str]:
        below = below_f(trace)
        numbers = f"A cell shows f, with {below} below it" if below else "A cell shows g"
        sentences = (
            (detail.numbers, f"{numbers}, in metres."),
            (detail.order, "#1 was expanded first, #2 second, and so on."),
            (detail.parents, "An arrow points to the parent."),
        )
        return [sentence for is_shown, sentence in sentences if is_shown]

    def name(self, trace: Trace[Cell], state: Cell) -> str:
        return str(state)

    def columns(self, trace: Trace[Cell], figures: CellFigures) -> dict[str, str]:
        return Rows.columns(self, trace, figures)

    def pick(self, trace: Any, cell: Cell, step: int) -> tuple[CellFigures, str]:
        figures = trace.figures(cell, step)
        if figures.g is None:
            return figures, "not discovered" if trace.space.costmap.is_open(*cell) else "blocked"
        waits = self.grid.id_of(cell) in trace.frontier_ids(step)
        return figures, "frontier" if waits else "expanded"

    def least_length_m(self, result: PlanResult, family: Any) -> float:
        if family.algorithm.is_any_angle or result.settings.smooth or result.settings.exact_ends:
            return math.dist(result.start[:2], result.goal[:2])
        return float(
            family.space.least_cost_m(*map(self.grid.cell_at, (result.start, result.goal)))
        )

    def _written(self, trace: Trace[Cell], step: int, picture: Any, detail: Detail) -> list[Layer]:
        """The symbols move into a corner, and a tint makes up for their size."""
        grid, layers = self.grid, []
        window = detail.window and np.ravel_multi_index(np.ix_(*detail.window[::-1]), picture.shape)
        known = trace.discovered(step, window)
        cells = np.reshape([each.cell for each in known], (-1, 2)).astype(int)
        for tint, symbol, value in ((TINT, CROSSES, SETTLED), (WAITING, RINGS, FRONTIER)):
            middles = cells[picture[cells[:, 1], cells[:, 0]] == value] + 0.5
            squares = grid.to_metres(middles[:, None] + SHAPES["square"] / 2)
            layers.append(tint._replace(kind=Kind.POLYGONS, shape="square").of(squares))
            if not (detail.order and symbol is CROSSES):
                corners = grid.to_metres(middles) + grid.resolution * np.array((-0.33, 0.32))
                layers.append(symbol._replace(cells=symbol.cells / 3).of(corners))
        labels: list[tuple[Cell, Label]] = []
        if detail.numbers:
            below = below_f(trace)
            labels += [(each.cell, label) for each in known for label in _numbers(each, below)]
        if detail.order:
            ranks = {cell: f"#{n}" for n, cell in enumerate(trace.expanded(step), start=1)}
            ranked = (each.cell for each in known if each.cell in ranks)
            labels += [(cell, Label(RANK, -0.27, 0.34, ranks[cell])) for cell in ranked]
        layers += self._label_layers(labels)
        if detail.parents:
            layers.append(PARENTS.of([grid.to_metres(_arrow(e)) for e in known if e.parent]))
        return layers

    def _label_layers(self, labels: list[tuple[Cell, Label]]) -> list[Layer]:
        """A long text shrinks to fit its cell, so there is a layer for each size."""
        groups: dict[Style, list[tuple[Any, ...]]] = {}
        for cell, (style, right, up, text) in labels:
            height = min(style.cells, (1.2 if style.is_bold else 1.5) / len(text))
            groups.setdefault(style._replace(cells=height), []).append((cell, (right, up), text))
        layers = []
        for style, group in groups.items():
            cells, offsets, texts = zip(*group, strict=True)
            middles = self.grid.to_metres(np.add(cells, 0.5))
            layers.append(style.of(middles + self.grid.resolution * np.array(offsets), list(texts)))
        return layers


def _numbers(figures: CellFigures, below: str) -> list[Label]:
    """f, and what it is made of. A long sum takes two lines."""
    g, h, f = written(figures).values()
    parts = {"g + h": f"{g} + {h}", "g": f"g = {g}", "": ""}[below]
    if below == "g + h" and len(parts) > LONGEST_LINE:
        return [
            Label(BOLD, 0, 0.06, f),
            Label(SMALL, 0, -0.18, g),
            Label(SMALL, 0, -0.37, f"+ {h}"),
        ]
    return [Label(BOLD, 0, 0.04, f), *([Label(NUMBERS, 0, -0.28, parts)] if parts else [])]


def _arrow(figures: CellFigures) -> Any:
    """A triangle on the cell's border that points to its parent, in cell coordinates."""
    towards = np.subtract(figures.parent, figures.cell) / 1.0
    along = towards / np.hypot(*towards)
    border, across = 0.5 * (1 + towards / abs(towards).max()) + figures.cell, along[::-1] * (1, -1)
    return border + np.array([0.11 * along, 0.08 * (across - along), -0.08 * (across + along)])
