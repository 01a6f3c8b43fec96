"""Draw the lab as markers."""

import numpy as np
from numpy.typing import NDArray

from ...geometry.poses import Floats
from ...grid.cell_values import INSCRIBED, LETHAL, MAX_GRADED, NO_INFORMATION, OCCUPIED, UNKNOWN
from ...grid.grid_map import GridMap
from ...lab import readout
from ...lab.cases import CASES
from ...lab.controls import idle_controls
from ...lab.picture import pane_layers
from ...lab.question import Pane
from ...lab.session import LabSession
from ...spaces.layers import legend
from ...text import format_number
from ...viz.scene import ruled, view_of
from ...viz.style import floor_picture, swatch
from .lab_buttons import Button
from .layer_markers import draw_layers, draw_legend
from .layout import STAGE_COLUMN
from .sketch import TEXT_LEVEL, Sketch, triangles_of

LABEL_LIFT = 0.2
"""In rows. In the 3D view, a label that lay on its button would be half sunk in it."""
PANE_WIDTH = 19.3
TABLE_COLUMNS = (0, 7.5, 10.3, 13.1, 15.9)


def floor_greys(pane: Pane) -> NDArray[np.int8]:
    """For RViz's map display, in which 0 is white and 100 is black."""
    greys = np.ceil(np.arange(256) * 35 / MAX_GRADED).astype(np.int8)
    greys[[INSCRIBED, LETHAL, NO_INFORMATION]] = 50, OCCUPIED, UNKNOWN
    return greys[floor_picture(pane.planner.costmap)[0]]


def button_corners(sketch: Sketch, button: Button, share: float = 1.0) -> Floats:
    """Two triangles over the button, or over its left `share`."""
    left, right = button.column, button.column + share * button.width
    box = (0.6, left), (0.6, right), (-0.6, right), (-0.6, left)
    return triangles_of([[sketch.layout.at(button.row + down, column) for down, column in box]])


def draw_lab(
    sketch: Sketch, lab: LabSession, copies: list[GridMap], buttons: list[Button], message: str
) -> None:
    grid, idle = lab.question.grid, idle_controls(lab)
    all_layers = [pane_layers(lab, pane) for pane in lab.panes]
    for pane, drawn, layers in zip(lab.panes, copies, all_layers, strict=True):
        draw_layers(sketch, layers + ruled(grid), grid, drawn)
        _draw_heading(sketch, lab, pane)
    keys = [*legend(all_layers[0]), swatch("wall", "wall")]
    costmap = lab.panes[0].planner.costmap
    if costmap.has_graded_costs and view_of(lab.panes[0].result).too_near_cost(costmap):
        keys.append(swatch("unknown", "greyer floor costs more"))
    row = draw_legend(sketch, keys, 33.1, STAGE_COLUMN, -STAGE_COLUMN)
    for index, pane in enumerate(lab.panes):
        sketch.text("help", readout.numbers_key(lab, pane), row, STAGE_COLUMN + PANE_WIDTH * index)
    for button in buttons:
        fill, colour = ("settled", "route") if button.is_on else ("route", "ink")
        sketch.triangles("buttons", button_corners(sketch, button), fill, TEXT_LEVEL - 1)
        if button.name == "seek" and lab.step:
            done = button_corners(sketch, button, lab.step / lab.last_step)
            sketch.triangles("buttons", done, "frontier", TEXT_LEVEL - 0.5)
        middle = sketch.layout.at(button.row, button.column + button.width / 2)
        colour = "unknown" if button.control in idle else colour
        label = sketch.centred_text("buttons", button.label, middle, 0.8 * sketch.row_m, colour)
        label.pose.position.z += LABEL_LIFT * sketch.row_m
    _draw_panel(sketch, lab, message)


def _draw_heading(sketch: Sketch, lab: LabSession, pane: Pane) -> None:
    figures, is_paired = readout.counters(lab, pane), len(lab.panes) > 1
    cost = f"cost {figures.pop('cost')}" if "cost" in figures else ""
    counters = "   ".join(f"{name} {value}" for name, value in figures.items())
    column = STAGE_COLUMN + PANE_WIDTH * lab.panes.index(pane)
    row, indent = (3, 0) if is_paired else (3.2, 9)
    sketch.text("counters", readout.title(pane), row, column, "settled", 1.2)
    sketch.text("counters", counters, row + is_paired, column + indent)
    sketch.text("counters", cost, row, column + (10 if is_paired else 31))


def _draw_panel(sketch: Sketch, lab: LabSession, message: str) -> None:
    sketch.text("panel", "Search", 0, colour="settled", size=1.4)
    sketch.text("panel", f"{format_number(lab.speed)} steps a second", 4.5, 9)
    row = 5.8
    for pane in lab.panes:
        queue, reason = readout.queue_top(lab, pane)
        below = sketch.paragraphs("panel", [reason], row, colour="current")
        rows = [list(each.values()) for each in queue]
        rows.insert(0, ["frontier", *list(queue[0])[1:]] if queue else [])
        # Two searches share the room of one, and the first one's heading.
        rows = rows if len(lab.panes) == 1 else rows[lab.panes.index(pane) : 3]
        row = sketch.table("queue", rows, max(row + 1.9, below), TABLE_COLUMNS)
    picked = [cell for pane in lab.panes if (cell := readout.picked_cell(lab, pane))]
    title = "Picked cell: " + ", ".join(cell.pop("state") for cell in picked)
    title = title if picked else "Inspect a cell to see its numbers."
    sketch.text("picked", title, 14.7, colour="settled")
    sketch.table("picked", [cell.values() for cell in picked], 15.6, TABLE_COLUMNS)
    sketch.paragraphs("panel", [readout.cost_note(lab)], 17.6, colour="current")
    sketch.text("panel", "Robot", 19.7, colour="settled", size=1.4)
    sketch.readout("motion", readout.motion_readout(lab), 22.5)
    hint, first = readout.case_hint(lab), lab.panes[0]
    if message := message or readout.failure_note(lab) or readout.robot_note(lab):
        texts, colour = [message], "goal"
    elif hint:
        texts, colour = [CASES[lab.case].question if lab.case else "", hint], "settled"
    else:
        texts, colour = [f"{readout.guarantee(lab, first)} {view_of(first.result).limits}"], "wall"
    sketch.paragraphs("message", map(str.strip, texts), 30.4, colour=colour)
