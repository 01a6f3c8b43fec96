"""Draw the lab as markers."""

import numpy as np
from numpy.typing import NDArray
from visualization_msgs.msg import Marker

from ...grid.cell_values import INSCRIBED, LETHAL, MAX_GRADED, NO_INFORMATION, OCCUPIED, UNKNOWN
from ...grid.grid_map import Floats
from ...grid.text import format_number
from ...lab import readout
from ...lab.cases import CASES
from ...lab.session import LabSession, Pane
from ...planning.methods import method_title
from ...viz.counters import search_counters
from ...viz.style import SYMBOL_CELLS, floor_picture
from . import search_markers as draw
from .lab_buttons import Button
from .lab_stage import Placement
from .layout import STAGE_COLUMN
from .sketch import DIAMOND, SQUARE, Sketch

DISPLAY_HEIGHT_M = 0.8
"""Of raised walls, and of the robot. It changes no result."""
LABEL_LIFT = 0.2
"""In rows. In the 3D view, a label that lay on its button would be half sunk in it."""
TABLE_COLUMNS = (0, 5.5, 8.7, 11.9, 15.1)


def floor_greys(pane: Pane) -> NDArray[np.int8]:
    """For RViz's map display, in which 0 is white and 100 is black."""
    greys = np.ceil(np.arange(256) * 35 / MAX_GRADED).astype(np.int8)
    greys[[INSCRIBED, LETHAL, NO_INFORMATION]] = 50, OCCUPIED, UNKNOWN
    return greys[floor_picture(pane.planner.costmap)[0]]


def button_corners(sketch: Sketch, button: Button, share: float = 1.0) -> Floats:
    """Two triangles over the button, or over its left `share`."""
    left, right = button.column, button.column + share * button.width
    box = (0.6, left), (0.6, right), (-0.6, right), (-0.6, left)
    return np.array([sketch.layout.at(button.row + down, column) for down, column in box])[
        draw.TWO_TRIANGLES
    ]


def robot_ball(sketch: Sketch, placement: Placement) -> Marker:
    return sketch.marker(
        "robot", Marker.SPHERE, "trail", 0.3 * draw.symbol_size_m(sketch, placement.drawn)
    )


def draw_lab(
    sketch: Sketch,
    lab: LabSession,
    placements: list[Placement],
    buttons: list[Button],
    message: str,
) -> None:
    for pane, placement in zip(lab.panes, placements, strict=True):
        _draw_pane(sketch, lab, pane, placement, len(placements))
    sketch.line("trail", placements[0].to_stage(lab.robot.trail), "trail", 0.45, "trail")
    for button in buttons:
        sketch.triangles(
            "buttons",
            button_corners(sketch, button),
            "settled" if button.is_on else "route",
            "area",
        )
        if button.name == "seek" and lab.step:
            sketch.triangles(
                "buttons",
                button_corners(sketch, button, lab.step / lab.last_step),
                "frontier",
                "cells",
            )
        middle = sketch.layout.at(button.row, button.column + button.width / 2)
        label = sketch.centred_text(
            "buttons", button.label, middle, 0.8 * sketch.row_m, "route" if button.is_on else "ink"
        )
        label.pose.position.z += LABEL_LIFT * sketch.row_m
    sketch.text("help", "A click will", 31.8, STAGE_COLUMN)
    draw.draw_legend(sketch, 33.1, lab.question.grid.data.size <= SYMBOL_CELLS, False, STAGE_COLUMN)
    if lab.show_numbers:
        sketch.text("help", "A cell shows f, with g + h below it.", 33.1, STAGE_COLUMN + 25.5)
    if lab.panes[0].planner.costmap.has_graded_costs:
        sketch.text("help", "Greyer floor costs more.", 34, STAGE_COLUMN + 25.5)
    _draw_panel(sketch, lab, message)


def _draw_pane(
    sketch: Sketch, lab: LabSession, pane: Pane, placement: Placement, panes: int
) -> None:
    grid, result, step = placement.drawn, pane.result, pane.step_at(lab.step)
    numbers, cell_m = readout.cell_numbers(lab, pane), grid.resolution
    draw.draw_cell_lines(sketch, grid)
    if result.recording is not None:
        draw.draw_search(sketch, grid, result.recording, step, tucked=bool(numbers))
    for figures in numbers:
        (x, y), row = grid.centre(figures.cell), readout.cell_row(figures)
        sketch.centred_text("numbers", row["f"], (x, y + 0.05 * cell_m), 0.36 * cell_m)
        sum_text = f"{row['g']}+{row['h']}"
        sketch.centred_text(
            "numbers", sum_text, (x, y - 0.3 * cell_m), min(0.26, 1.9 / len(sum_text)) * cell_m
        )
    if lab.shows_route(pane):
        draw.draw_route(sketch, placement.to_stage(result.path))
    for role, pose in (("start", result.start), ("goal", result.goal)):
        place, size_m = placement.to_stage(pose[:2])[0], draw.symbol_size_m(sketch, grid)
        if numbers:
            place, size_m = place + 0.32 * cell_m, size_m / 2.2
        draw.draw_end(sketch, role, place.tolist(), size_m)
    if lab.picked is not None:
        here, half_m = grid.centre(lab.picked), max(cell_m / 2, 0.35 * sketch.row_m)
        sketch.outlined("picked", here, SQUARE, half_m, 0.12 * sketch.row_m, "ink", "ends")
        if result.recording and (parent := result.recording.figures(lab.picked, step).parent):
            border = np.add(here, grid.centre(parent)) / 2
            sketch.filled("picked", border, DIAMOND, 0.25 * half_m, "current", "ends")
    counters = "   ".join(
        f"{name} {value}" for name, value in search_counters(result, step).items()
    )
    column = STAGE_COLUMN + 19.3 * lab.panes.index(pane)
    sketch.text(
        "counters",
        method_title(pane.method),
        3 if panes > 1 else 3.2,
        column,
        "settled",
        1.2,
    )
    sketch.text("counters", counters, *((4, column) if panes > 1 else (3.2, column + 12)))


def _draw_panel(sketch: Sketch, lab: LabSession, message: str) -> None:
    queue, reason = readout.queue_top(lab, lab.panes[0])
    sketch.text("panel", "Search", 0, colour="settled", size=1.4)
    sketch.text("panel", f"{format_number(lab.speed)} pops a second", 4.5, 9)
    sketch.paragraphs("panel", [reason], 6, colour="current")
    if queue:
        rows = [readout.cell_row(figures).values() for figures in queue]
        sketch.table(
            "queue", [("top of queue", "g", "h", "f", "parent"), *rows], 8.3, TABLE_COLUMNS
        )
    picked = [cell for pane in lab.panes if (cell := readout.picked_cell(lab, pane))]
    title = "Picked cell: " + ", ".join(cell.pop("state") for cell in picked)
    sketch.text(
        "picked",
        title if picked else "Inspect a cell to see its g, h, f and parent.",
        13.5,
        colour="settled",
    )
    sketch.table("picked", [cell.values() for cell in picked], 14.5, TABLE_COLUMNS)
    sketch.paragraphs("panel", [readout.cost_note(lab)], 16.5, colour="current")
    sketch.text("panel", "Robot", 18.6, colour="settled", size=1.4)
    sketch.readout("motion", readout.motion_readout(lab), 21.5)
    if message:
        sketch.paragraphs("message", [message], 29.7, colour="goal")
    elif lab.case is not None:
        sketch.paragraphs(
            "message", [CASES[lab.case].question, CASES[lab.case].hint], 29.7, colour="settled"
        )
    else:
        sketch.paragraphs("message", [readout.LIMITS], 29.7, colour="wall")
