"""How NavFn is shown: the potential as it grows, and then the descent."""

import math
from typing import Any

import numpy as np

from ...geometry.footprint import placed
from ...geometry.path import Path
from ...geometry.polyline import segment_headings
from ...geometry.poses import Pose
from ...grid.grid_map import Cell
from ...search.trace import CellFigures
from ...text import format_number
from ..grid.view import CURRENT, DOTS, NUMBERS, RANK, RINGS, CellView
from ..layers import SYMBOL_CELLS, Detail, Kind, Layer, Style
from ..result import PlanResult
from ..view import ROUTE
from .space import FREE_COST, NEIGHBOURS
from .trace import WaveTrace

BANDS = 6
ARROWS = 7
DESCENT = Style("descent", Kind.POLYGONS, "via", "descent", "edge", edge="route")
LOST = Style("descent", Kind.LINES, "via", level="route", px=2.5)
UNDER_NUMBERS = Style("route", Kind.LINES, "trail", "path", "trail", 3)
EDGE = Style("edge", Kind.CELLS, "unknown", "never entered", "floor", alpha=0.6)
ARROWHEAD = np.array([(0.6, 0), (-0.4, 0.4), (-0.4, -0.4)])


class WaveView(CellView):
    verb = "updated"
    unit = "NavFn's units"
    limits = (
        "NavFn takes a cell's lower left corner for its place, and never tests the robot's body. "
        "So on a coarse map its path touches walls."
    )

    def search(self, trace: Any, step: int, is_over: bool, detail: Detail) -> list[Layer]:
        grid, potential, current = self.grid, trace.potential(step), trace.current(step)
        layers = _bands(potential, trace.highest, 0.45 if detail.writes else 0.7)
        if grid.data.size <= SYMBOL_CELLS:
            layers.append(EDGE.of(trace.space.blocked & ~trace.space.costmap.blocked))
        frontier = grid.centres(trace.frontier_ids(step))
        if detail.writes:
            corners = frontier + grid.resolution * np.array((-0.33, 0.32))
            layers.append(RINGS._replace(cells=RINGS.cells / 3).of(corners))
            layers += self._numbers(trace, step, detail)
        else:
            layers.append((DOTS if grid.data.size > SYMBOL_CELLS else RINGS).of(frontier))
        is_shown = current and not is_over
        layers.append(
            CURRENT._replace(label="just updated").of((is_shown and grid.centre(current)) or [])
        )
        return layers + self._descent(trace, is_over)

    def path(self, route: Path, detail: Detail) -> list[Layer]:
        return [
            (UNDER_NUMBERS if detail.writes else ROUTE).of([route.points] if len(route) else [])
        ]

    def answer_of(self, search: Any) -> tuple[Pose, Pose, Path]:
        descent = search.descent
        cells = descent.points[::-1] if descent and descent.arrives else np.empty((0, 2))
        start, goal = (
            tuple(self.grid.to_metres(end).tolist()) for end in (search.start, search.goal)
        )
        return start, goal, Path.through(self.grid.to_metres(cells))

    def key(self, trace: Any, detail: Detail) -> list[str]:
        sentences = (
            (detail.numbers, f"A cell shows its potential. A free cell costs {FREE_COST}."),
            (detail.order, "#1 was updated first, #2 second, and so on."),
            (detail.parents, "A wave keeps no parents."),
        )
        return [sentence for is_shown, sentence in sentences if is_shown]

    def row(self, trace: Any, figures: CellFigures) -> dict[str, str]:
        row = {"cell": str(figures.cell), "cost": str(trace.space.cost_of(figures.cell))}
        row["potential"] = format_number(figures.g, decimals=0)
        return row | (
            {"h": format_number(figures.h, decimals=0)} if self.settings.use_astar else {}
        )

    def pick(self, trace: Any, cell: Cell, step: int) -> tuple[CellFigures, str]:
        figures = trace.figures(cell, step)
        if self.grid.id_of(cell) in trace.frontier_ids(step):
            return figures, "frontier"
        if figures.g is not None:
            return figures, "updated"
        return figures, "blocked" if trace.space.blocked[cell[::-1]] else "not reached"

    def why_next(self, trace: Any, step: int, queue: list[CellFigures]) -> str:
        (x, y), cost = (cell := queue[0].cell), trace.space.cost_of(queue[0].cell)
        if step == 0:
            return f"{cell} is the start, so it gets the potential 0."
        lead = f"{cell} is next: it is first in the list, and a wave sorts nothing."
        around = [trace.figures((x + dx, y + dy), step).g for dx, dy in NEIGHBOURS]
        axes = ([each for each in pair if each is not None] for pair in (around[:2], around[2:]))
        lowest = " and ".join(format_number(min(each), decimals=0) for each in axes if each)
        if (new := trace.figures(cell, step + 1).g) == queue[0].g:
            return f"{lead} Its neighbours give it no lower potential."
        return f"{lead} From {lowest} beside it and its cost of {cost}, it gets {new:,.0f}."

    def ending(self, trace: Any) -> str:
        if trace.figures(trace.goal, trace.pops).g is None:
            return "The wave is over, and has not reached the goal. The descent begins near it."
        return "The goal has a potential, so the wave is over. The path is the descent from there."

    def guarantee(self) -> str:
        return f"{self.settings.guarantee(False)} It lies half a cell down and to the left."

    def least_length_m(self, result: PlanResult, family: Any) -> float:
        return math.dist(result.start[:2], result.goal[:2])

    def _numbers(self, trace: WaveTrace, step: int, detail: Detail) -> list[Layer]:
        shape = self.grid.data.shape
        window = detail.window and np.ravel_multi_index(np.ix_(*detail.window[::-1]), shape)
        known, layers = trace.discovered(step, window), []
        places = self.grid.to_metres(np.reshape([each.cell for each in known], (-1, 2)) + 0.5)
        if detail.numbers:
            texts = [f"{each.g:.0f}" for each in known]
            height = min(0.33, 1.2 / max([1, *map(len, texts)]))
            layers.append(NUMBERS._replace(cells=height, is_bold=True).of(places, texts))
        if detail.order:
            ranks = {cell: f"#{n}" for n, cell in enumerate(trace.expanded(step), start=1)}
            below = places - (0, 0.32 * self.grid.resolution)
            layers.append(RANK.of(below, [ranks[each.cell] for each in known]))
        return layers

    def _descent(self, trace: WaveTrace, is_over: bool) -> list[Layer]:
        """Arrowheads show that it runs from the goal. One that fails has no path to lie on."""
        descent, grid = trace.descent, self.grid
        if descent is None or not is_over or len(descent.points) < 2:
            return [LOST.of([]), DESCENT.of([])]
        points = grid.to_metres(descent.points)
        count = min(ARROWS, len(points) // 4 + 1)
        chosen = ((np.arange(count) + 0.5) / count * (len(points) - 1)).astype(int)
        poses = np.column_stack((points[chosen], segment_headings(points)[chosen]))
        size_m = grid.resolution * max(0.3, np.ptp(descent.points, axis=0).max() / 30)
        return [
            LOST.of([] if descent.arrives else [points]),
            DESCENT.of(placed(size_m * ARROWHEAD, poses)),
        ]


def _bands(potential: Any, highest: float, alpha: float) -> list[Layer]:
    """Each is one colour. Their limits come from the whole wave, so they never move."""
    bands = np.floor(potential / np.float32(1.001 * (highest + 1) / BANDS))
    labels = {0: "low potential", BANDS - 1: "high potential"}
    style = Style("potential", Kind.CELLS, "", level="floor", alpha=alpha)
    return [
        style._replace(colour=f"potential_{band}", label=labels.get(band, "")).of(bands == band)
        for band in range(BANDS)
    ]
