"""Draw the lab as markers."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from visualization_msgs.msg import Marker

from ...geometry.poses import Floats
from ...grid.cell_values import INSCRIBED, LETHAL, MAX_GRADED, NO_INFORMATION, OCCUPIED, UNKNOWN
from ...lab import readout
from ...lab.cases import CASES
from ...lab.controls import idle_controls
from ...lab.question import Pane
from ...lab.session import LabSession
from ...text import format_number
from ...viz.style import SYMBOL_CELLS, floor_picture
from ...viz.vehicle_lines import robot_outline
from . import search_markers as draw
from .lab_buttons import Button
from .lab_stage import Placement
from .layout import STAGE_COLUMN
from .sketch import DIAMOND, SQUARE, Sketch
from .vehicle_markers import draw_body, draw_lines

DISPLAY_HEIGHT_M = 0.8
"""Of raised walls, and of the robot. It changes no result."""
LABEL_LIFT = 0.2
"""In rows. In the 3D view, a label that lay on its button would be half sunk in it."""
TABLE_COLUMNS = (0, 5.5, 8.7, 11.9, 15.1)
POSE_COLUMNS = (0, 7.5, 10.3, 13.1, 15.9)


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
    lines = [lab.lines(pane) for pane in lab.panes]
    for pane, placement, own in zip(lab.panes, placements, lines, strict=True):
        draw_lines(
            sketch, {name: list(map(placement.to_stage, each)) for name, each in own.items()}
        )
        _draw_pane(sketch, lab, pane, placement, len(placements))
    trail, idle = placements[0].to_stage(lab.robot.trail), idle_controls(lab)
    colour = "pale_trail" if readout.shows_numbers(lab, lab.panes[0]) else "trail"
    sketch.line("trail", trail, colour, 0.33 if lines[0] else 0.45, "trail")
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
        colour = "unknown" if button.control in idle else "route" if button.is_on else "ink"
        label = sketch.centred_text("buttons", button.label, middle, 0.8 * sketch.row_m, colour)
        label.pose.position.z += LABEL_LIFT * sketch.row_m
    draw_body(sketch, list(map(placements[0].to_stage, robot_outline(lab.robot))))
    is_small = lab.question.grid.data.size <= SYMBOL_CELLS
    draw.draw_legend(sketch, 33.1, is_small, False, STAGE_COLUMN, lines[0])
    has_costs = lab.panes[0].planner.costmap.has_graded_costs and not lines[0]
    help_text = f"{readout.numbers_key(lab)} {'Greyer floor costs more.' * has_costs}".strip()
    sketch.paragraphs("help", [help_text], 32.9, STAGE_COLUMN + 25, width=40)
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
        x, y = grid.centre(figures.cell)
        sketch.centred_text(
            "numbers", format_number(figures.f), (x, y + 0.05 * cell_m), 0.36 * cell_m
        )
        sum_text = readout.parts_of_f(pane, figures).replace(" ", "")
        sketch.centred_text(
            "numbers", sum_text, (x, y - 0.3 * cell_m), min(0.26, 1.9 / len(sum_text)) * cell_m
        )
    if lab.shows_route(pane) and numbers:
        route, width_rows = placement.to_stage(result.path), 0.8 * cell_m / sketch.row_m
        sketch.line("route", route, "pale_route", width_rows, "floor")
    elif lab.shows_route(pane):
        draw.draw_route(sketch, placement.to_stage(result.path))
    for role, pose in (("start", result.start), ("goal", result.goal)):
        place, size_m = placement.to_stage(pose[:2])[0], draw.symbol_size_m(sketch, grid)
        if numbers:
            place, size_m = place + 0.32 * cell_m, size_m / 2.2
        draw.draw_end(sketch, role, place.tolist(), size_m)
    if lab.picked is not None:
        here, half_m = grid.centre(lab.picked), max(cell_m / 2, 0.35 * sketch.row_m)
        sketch.outlined("picked", here, SQUARE, half_m, 0.12 * sketch.row_m, "ink", "ends")
        recording = None if result.settings.is_vehicle else result.recording
        if recording and (parent := recording.figures(lab.picked, step).parent):
            border = np.add(here, grid.centre(parent)) / 2
            sketch.filled("picked", border, DIAMOND, 0.25 * half_m, "current", "ends")
    figures_shown = readout.counters(lab, pane)
    cost = f"cost {figures_shown.pop('cost')}" if "cost" in figures_shown else ""
    counters = "   ".join(f"{name} {value}" for name, value in figures_shown.items())
    column = STAGE_COLUMN + 19.3 * lab.panes.index(pane)
    row, indent = (3, 0) if panes > 1 else (3.2, 9)
    sketch.text("counters", readout.search_title(pane), row, column, "settled", 1.2)
    sketch.text("counters", counters, row + (panes > 1), column + indent)
    sketch.text("counters", cost, row, column + (10 if panes > 1 else 31))


def _draw_panel(sketch: Sketch, lab: LabSession, message: str) -> None:
    sketch.text("panel", "Search", 0, colour="settled", size=1.4)
    sketch.text("panel", f"{format_number(lab.speed)} steps a second", 4.5, 9)
    row, is_vehicle = 5.8, lab.question.settings.is_vehicle
    columns = POSE_COLUMNS if is_vehicle else TABLE_COLUMNS
    for pane in lab.panes:
        queue, reason = readout.queue_top(lab, pane)
        below = sketch.paragraphs("panel", [reason], row, colour="current")
        rows: list[Iterable[str]] = [readout.cell_row(pane, figures).values() for figures in queue]
        rows.insert(0, ("frontier", "g", "h", "f", "gear" if is_vehicle else "parent"))
        # Two searches share the room of one, and the first one's heading.
        rows = rows if len(lab.panes) == 1 else rows[lab.panes.index(pane) : 3]
        row = sketch.table("queue", rows if queue else [], max(row + 1.9, below), columns)
    picked = [cell for pane in lab.panes if (cell := readout.picked_cell(lab, pane))]
    title = "Picked cell: " + ", ".join(cell.pop("state") for cell in picked)
    sketch.text(
        "picked",
        title if picked else "Inspect a cell to see its g, h, f and parent.",
        14.7,
        colour="settled",
    )
    sketch.table("picked", [cell.values() for cell in picked], 15.6, columns)
    sketch.paragraphs("panel", [readout.cost_note(lab)], 17.6, colour="current")
    sketch.text("panel", "Robot", 19.7, colour="settled", size=1.4)
    sketch.readout("motion", readout.motion_readout(lab), 22.5)
    if message := message or readout.failure_note(lab) or readout.robot_note(lab):
        sketch.paragraphs("message", [message], 30.4, colour="goal")
    elif lab.case is not None:
        hint = f"{readout.case_hint(lab)} {readout.model_hint(lab)}".strip()
        sketch.paragraphs("message", [CASES[lab.case].question, hint], 30.4, colour="settled")
    elif lab.is_model_set_aside:
        sketch.paragraphs("message", [readout.model_hint(lab)], 30.4, colour="settled")
    else:
        sketch.paragraphs(
            "message",
            [f"{readout.guarantee(lab, lab.panes[0])} {readout.LIMITS * (not is_vehicle)}".strip()],
            30.4,
            colour="wall",
        )
