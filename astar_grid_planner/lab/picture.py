"""The layers of a pane of the lab: its search, the explanation, the robot and the picked cell."""

import numpy as np

from ..spaces.layers import NUMBER_CELLS, Detail, Kind, Layer, Style
from ..spaces.view import TRAIL, robot_layers
from ..viz.scene import layers_of, view_of
from .question import Pane
from .session import LabSession

PALE_TRAIL = TRAIL._replace(colour="pale_trail", level="area", cells=0.3)
PICKED = Style("picked", Kind.MARKS, "ink", "", "ends", 6, 0.5, "square", 0.12, is_dashed=True)
TO_PARENT = Style("picked", Kind.LINES, "current", level="text", px=3)
PARENT = Style("picked", Kind.MARKS, "current", level="text", px=4, shape="disc", edge="route")


def fits_numbers(pane: Pane) -> bool:
    return view_of(pane.result).writes_in_cells and pane.planner.grid.data.size <= NUMBER_CELLS


def detail_of(lab: LabSession, pane: Pane) -> Detail:
    numbers = lab.show_numbers and fits_numbers(pane) and pane.result.recording is not None
    return Detail(numbers, early_path=lab.shows_route(pane), extra_costs=False)


def pane_layers(lab: LabSession, pane: Pane) -> list[Layer]:
    """The explanation and the robot belong to the first pane."""
    grid, trace, detail = lab.question.grid, pane.result.recording, detail_of(lab, pane)
    is_first, step = pane is lab.panes[0], pane.step_at(lab.step)
    explanation = lab.explanation if is_first else None
    layers = layers_of(explanation or pane.result, step, detail)
    if is_first:
        pose = *lab.robot.position, lab.robot.heading_rad
        trail, *robot = robot_layers(grid, lab.robot.trail, pose, pane.result.settings.body)
        layers.append(PALE_TRAIL.of(trail.data) if detail.numbers else trail)
        layers += robot if lab.robot.ticks or not detail.numbers else []
    if lab.picked is not None:
        layers.append(PICKED.of(grid.centre(lab.picked)))
        found = trace and view_of(pane.result).pick(trace, lab.picked, step)[0]
        if trace and found and found.parent is not None:
            line = [trace.pose(state)[:2] for state in (found.cell, found.parent)]
            on_border = [PARENT.of(np.mean(line, axis=0))]  # a line would cross the numbers
            layers += on_border if detail.numbers else [TO_PARENT.of([line]), PARENT.of(line[1])]
    return layers
