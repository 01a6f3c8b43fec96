"""The symbols of a search, a path, a robot and an explanation, drawn on a Sketch."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from ...explain.explanation import Explanation
from ...geometry.poses import Floats
from ...grid.grid_map import Cell, GridMap, Mask
from ...search.trace import SETTLED, Trace
from ...spaces.se2.tree import Tree
from ...text import format_number
from ...viz.patches import patches
from ...viz.style import EXTRA_COST_BANDS, NUMBER_CELLS, SYMBOL_CELLS, extra_cost_ceiling_m
from ...viz.vehicle_lines import LAYERS, Lines
from .layout import ANSWER_ROW
from .sketch import DIAMOND, DISC, SQUARE, STAR, TRIANGLE, Sketch
from .vehicle_markers import draw_layer

MOST_FRONTIER_DOTS = 1200
CROSS = np.array([(-1, -1), (1, 1), (-1, 1), (1, -1)]) * 0.2
TWO_TRIANGLES = [0, 1, 2, 0, 2, 3]


def draw_area(
    sketch: Sketch, name: str, grid: GridMap, cells: Mask, colour: str, alpha: float
) -> None:
    corners = patches(cells)[0][:, TWO_TRIANGLES].reshape(-1, 2)
    sketch.triangles(name, grid.to_metres(corners), colour, "area", alpha)


def draw_cell_lines(sketch: Sketch, grid: GridMap) -> None:
    """On a small map: the lines between cells, and the numbers of the columns and rows."""
    if grid.data.size > NUMBER_CELLS:
        return
    ends = [(x, y) for x in range(grid.width + 1) for y in (0, grid.height)]
    ends += [(x, y) for y in range(grid.height + 1) for x in (0, grid.width)]
    sketch.segments("cells", grid.to_metres(ends), "unknown", 0.05 * sketch.row_m, "area")
    height_m = min(0.6 * sketch.row_m, 0.6 * grid.resolution)
    outside = -0.7 * height_m / grid.resolution
    labels = [(x, (x + 0.5, outside)) for x in range(grid.width)]
    for number, place in labels + [(y, (outside, y + 0.5)) for y in range(grid.height)]:
        sketch.centred_text("cells", str(number), grid.to_metres(place).tolist(), height_m, "wall")


def draw_rings(sketch: Sketch, name: str, places: ArrayLike, cell_m: float) -> None:
    sketch.outlined(name, places, DISC, 0.3 * cell_m, 0.17 * cell_m, "ink", "area")
    sketch.outlined(name, places, DISC, 0.3 * cell_m, 0.11 * cell_m, "frontier", "cells")


def draw_crosses(sketch: Sketch, name: str, places: ArrayLike, cell_m: float) -> None:
    ends = np.reshape(places, (-1, 1, 2)) + cell_m * CROSS
    sketch.segments(name, ends, "settled", 0.08 * cell_m, "cells")


def draw_search(
    sketch: Sketch, grid: GridMap, recording: Trace[Cell], step: int, tucked: bool = False
) -> None:
    """Of a search over cells. `tucked` leaves room for numbers, with small symbols."""
    if isinstance(recording, Tree):
        return
    frontier, cell_m = recording.frontier_ids(step), grid.resolution
    if grid.data.size <= SYMBOL_CELLS:
        shift, size_m = (np.array((-0.33, 0.32)) * cell_m, cell_m / 3) if tucked else (0.0, cell_m)
        draw_crosses(sketch, "settled", grid.centres(recording.settled_ids(step)) + shift, size_m)
        draw_rings(sketch, "frontier", grid.centres(frontier) + shift, size_m)
    else:
        draw_area(
            sketch,
            "settled",
            grid,
            recording.picture(step, grid.data.shape) == SETTLED,
            "settled_area",
            0.8,
        )
        shown = grid.centres(frontier[:: len(frontier) // MOST_FRONTIER_DOTS + 1])
        sketch.dots("frontier", shown, "frontier", max(cell_m, 0.16 * sketch.row_m), "cells")
    # The faster order can end far from the goal, which would only puzzle on a finished picture.
    is_finished_area = step >= recording.pops and grid.data.size > SYMBOL_CELLS
    if (current := recording.current(step)) is not None and not is_finished_area:
        half_m = max(0.46 * cell_m, 0.25 * sketch.row_m)
        sketch.outlined(
            "current", grid.centre(current), SQUARE, half_m, 0.13 * sketch.row_m, "current", "edge"
        )


def draw_route(sketch: Sketch, path: Floats, name: str = "route") -> None:
    sketch.line(name, path, "ink", 0.24, "casing")
    sketch.dashes(name, path, "route", 0.12, "route")


def draw_end(
    sketch: Sketch, role: str, place: Sequence[float], size_m: float, name: str = ""
) -> None:
    shape, share = (SQUARE, 0.24) if role == "start" else (STAR, 0.44)
    sketch.filled(name or role, place[:2], shape, 1.2 * share * size_m, "route", "edge")
    sketch.filled(name or role, place[:2], shape, share * size_m, role, "ends")


def symbol_size_m(sketch: Sketch, grid: GridMap) -> float:
    return max(grid.resolution, 1.6 * sketch.row_m)


def draw_robot(sketch: Sketch, place: Sequence[float], radius_m: float, trail: ArrayLike) -> None:
    sketch.line("trail", trail, "trail", 0.45, "trail")
    sketch.outlined("robot", place[:2], DISC, radius_m, 0.1 * sketch.row_m, "ink", "text")
    sketch.filled("robot", place[:2], DISC, radius_m - 0.05 * sketch.row_m, "trail", "text")
    for yaw in place[2:]:
        nose = place[0] + 2 * radius_m * math.cos(yaw), place[1] + 2 * radius_m * math.sin(yaw)
        sketch.line("robot", [place[:2], nose], "ink", 0.1, "film")


def _draw_key(sketch: Sketch, name: str, at: Sequence[float]) -> None:
    key = np.add(at, [(-0.6 * sketch.row_m, 0), (0.6 * sketch.row_m, 0)])
    draw_layer(sketch, "legend", name, [key], least_width=2.0)


def draw_legend(
    sketch: Sketch,
    row: float,
    with_symbols: bool,
    with_costs: bool,
    column: float = 0,
    lines: Lines | None = None,
    hidden: Sequence[str] = (),
) -> None:
    """With a vehicle's `lines`, it names those that are drawn now."""
    size_m = sketch.row_m

    def across(at: Sequence[float]) -> Floats:
        return np.add(at, [(-0.6 * size_m, 0), (0.6 * size_m, 0)])

    def patch(colour: str) -> Callable[[Sequence[float]], None]:
        return lambda at: sketch.filled("legend", at, SQUARE, 0.3 * size_m, colour, "cells")

    entries: dict[str, Callable[[Sequence[float]], None]] = {
        "start": lambda at: draw_end(sketch, "start", at, size_m, "legend"),
        "goal": lambda at: draw_end(sketch, "goal", at, size_m, "legend"),
        "path": lambda at: draw_route(sketch, across(at), "legend"),
        "trail": lambda at: sketch.line("legend", across(at), "trail", 0.45, "trail"),
        "frontier": lambda at: draw_rings(sketch, "legend", at, size_m),
        "expanded": lambda at: draw_crosses(sketch, "legend", at, 1.3 * size_m),
        "just expanded": lambda at: sketch.outlined(
            "legend", at, SQUARE, 0.3 * size_m, 0.1 * size_m, "current", "edge"
        ),
        "wall": patch("wall"),
    }
    if with_costs:
        entries |= {"too near": patch("rviz_too_near"), "costs extra": patch("rviz_costly")}
    if not with_symbols:
        entries["unknown"] = patch("rviz_unknown")
        entries |= {"frontier": patch("frontier"), "expanded": patch("settled_area")}
    columns: tuple[float, ...]
    columns = (0, 4.8, 10.2, 17) if column == 0 else (0, 5.2, 12, 16.5, 20.5)  # panel, or stage
    if lines:
        names = ["start", "goal", *["path"] * ("bodies" in lines), *["costs extra"] * with_costs]
        entries = {name: entries[name] for name in names} | {
            layer.label: partial(_draw_key, sketch, name)
            for name, layer in LAYERS.items()
            if layer.label and lines.get(name)
        }
        columns = (0, 7.7, 14) if column == 0 else (0, 7.5, 15, 22.5, 30)
    entries = {label: draw for label, draw in entries.items() if label not in hidden}
    for index, (label, draw) in enumerate(entries.items()):
        line, place = divmod(index, len(columns))
        its_row, its_column = row + 0.9 * line, column + columns[place]
        draw(sketch.layout.at(its_row, its_column + 0.6))
        sketch.text("legend", label, its_row, its_column + 1.5)


def draw_explanation(sketch: Sketch, grid: GridMap, explanation: Explanation) -> None:
    name, others, detour = "explanation", explanation.alternatives, explanation.detour
    size_m, row = 0.5 * sketch.row_m, float(ANSWER_ROW)
    keys: list[tuple[str, Floats, str]] = []
    if others is not None:
        band_m = extra_cost_ceiling_m(others.optimum_m, others.runner_up_extra_m) / len(
            EXTRA_COST_BANDS
        )
        sketch.text(name, "Extra cost of passing through a cell, up to:", row - 4)
        for index, colour in enumerate(EXTRA_COST_BANDS):
            low_m, high_m = index * band_m, (index + 1) * band_m
            draw_area(
                sketch,
                name,
                grid,
                (others.extra_m >= low_m) & (others.extra_m < high_m),
                colour,
                1.0,
            )
            sketch.filled(
                name,
                sketch.layout.at(row - 3, 5 * index + 0.6),
                SQUARE,
                0.6 * size_m,
                colour,
                "cells",
            )
            sketch.text(name, format_number(high_m, "m", 1), row - 3, 5 * index + 1.5)
        sketch.dashes(name, others.runner_up, "runner_up", 0.26, "other path")
        keys += [("runner-up", SQUARE * (1, 0.3), "runner_up")] * bool(len(others.runner_up))
    if detour is not None:
        sketch.line(name, detour.path, "via", 0.12, "other path")
        sketch.filled(name, detour.via[:2], DIAMOND, size_m, "via", "ends")
        keys.append(("via", DIAMOND, "via"))
    if obstruction := explanation.obstruction or (detour and detour.obstruction):
        sketch.outlined(name, obstruction.place, DISC, 2 * size_m, 0.35 * size_m, "current", "ends")
        keys.append(("the cause", DISC, "current"))
        if obstruction.nearest_reachable is not None:
            sketch.filled(name, obstruction.nearest_reachable, TRIANGLE, size_m, "trail", "ends")
            keys.append(("nearest", TRIANGLE, "trail"))
    for index, (label, shape, colour) in enumerate(keys):
        sketch.filled(
            name, sketch.layout.at(row - 1.5, 5 * index + 0.6), shape, 0.7 * size_m, colour, "cells"
        )
        sketch.text(name, label, row - 1.5, 5 * index + 1.5)
    for question, answer in explanation.sections.items():
        row = sketch.paragraphs(name, [question], row, colour="settled")
        row = sketch.paragraphs(name, [" ".join(answer)], row)
