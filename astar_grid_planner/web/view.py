"""The lab as JSON and pictures for the page. Places are in metres."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from ..grid.grid_map import GridMap
from ..lab import readout
from ..lab.brush import brush_cells
from ..lab.cases import CASES
from ..lab.controls import LABELS, LabWords, idle_controls
from ..lab.picture import pane_layers
from ..lab.question import Pane
from ..lab.session import LabSession
from ..lab.terms import TERMS, how_to_read
from ..lab.titles import title_of, titled
from ..motion.teaching.follower import TICK_S, TICKS_PER_S
from ..planning.compilation import COULD_BE_FASTER, NOT_COMPILED
from ..planning.methods import METHODS
from ..planning.settings import OPTIONS
from ..spaces.built_in import PRESETS
from ..spaces.layers import LEVELS, SHAPES, Kind, Layer
from ..text import as_sentence, describe_place, format_number
from ..viz.scene import legends, ruled, rules, view_of
from ..viz.style import COLOURS, floor_legend, floor_picture, has_costs, rgb, veil_palette
from .png import png_address

MOST_MARKS = 5000
MOST_PLOT_POINTS = 400
MOST_PLOT_MARKS = 20
MOST_LISTED_WAYPOINTS = 300


def options_view() -> dict[str, Any]:
    return {
        "colours": COLOURS,
        "shapes": {name: corners.tolist() for name, corners in SHAPES.items()},
        "levels": LEVELS,
        "terms": TERMS,
        "cases": {name: case.question for name, case in CASES.items()},
        "settings": sorted(map(_control, LABELS), key=lambda control: not control["choices"]),
    }


def _control(name: str) -> dict[str, Any]:
    """With the attributes of its `<input>`, unless it is a list of choices."""
    option, is_length = OPTIONS[name], name.endswith("_m")
    field: dict[str, Any] = {"type": "checkbox" if isinstance(option.default, bool) else "text"}
    if option.limits:
        step = 0.05 if is_length else 1 if isinstance(option.default, int) else 0.5
        low, high = option.limits
        field = {"type": "number", "min": int(low), "max": high, "step": step}
    label = f"{LABELS[name]} (m)" if is_length else LABELS[name]
    return {"name": name, "label": label, "choices": _titled(name, option.choices), "field": field}


def _titled(control: str, values: Iterable[str]) -> list[tuple[str, str]]:
    return [(value, title_of(control, value)) for value in values]


def answer_view(lab: LabSession) -> dict[str, Any]:
    """What changes only when the path is planned again."""
    grid, first = lab.question.grid, lab.panes[0]
    corner, along_x, along_y = grid.to_metres([(0, 0), (1, 0), (0, 1)])
    choices = {
        "method": METHODS,
        "other_method": OPTIONS["algorithm"].choices,
        "preset": PRESETS,
    }
    indices, palette = floor_picture(first.planner.costmap)
    return {
        "name": grid.name,
        "scenes": _titled("scene", lab.scenes),
        "choices": {name: _titled(name, values) for name, values in choices.items()},
        "model": lab.question.settings.model,
        "notes": [as_sentence(note) for note in grid.notes],
        "speed_note": as_sentence(NOT_COMPILED) if COULD_BE_FASTER else "",
        "ends": {"start": lab.question.start[:2], "goal": lab.question.goal[:2]},
        "brush_m": (2 * brush_cells(grid) + 1) * grid.resolution,
        "frame": [*(along_x - corner), *(along_y - corner), *corner],
        "bounds": grid.bounds(),
        "floor": png_address(indices, palette),
        "veil": png_address(indices, veil_palette()) if has_costs(indices) else None,
        "legend": [key._asdict() for key in floor_legend(indices)],
        "close_up": [_layer_view(grid, each) for each in ruled(grid) or [rules(grid)]],
        "takes_headings": lab.question.settings.takes_headings,
        "limits": view_of(first.result).limits,
    }


def moment_view(lab: LabSession) -> dict[str, Any]:
    """What changes with each step and tick."""
    grid, robot = lab.question.grid, lab.robot
    stride = len(lab.goal_distances_m) // MOST_PLOT_POINTS + 1
    ticks = [*range(0, robot.ticks, stride), robot.ticks]
    layers = [pane_layers(lab, pane) for pane in lab.panes]
    keys, why_keys = legends(layers[0], with_empty=True)
    return {
        "answer_id": lab.answer_id,
        "values": readout.settings_on_show(lab) | _other_weight(lab),
        "case": lab.case,
        "last_step": lab.last_step,
        "search_running": lab.search_running,
        "motion_running": lab.motion_running,
        "idle": idle_controls(lab),
        "hint": readout.case_hint(lab, title_of("scene", lab.scene)),
        "how_to_read": how_to_read(lab.panes),
        "is_model_set_aside": lab.is_model_set_aside,
        "failure": readout.failure_note(lab),
        "why": readout.why(lab, LabWords()),
        "legend": [key._asdict() for key in keys],
        "why_legend": [key._asdict() for key in why_keys],
        "robot_note": readout.robot_note(lab),
        "picked": lab.picked and grid.centre(lab.picked),
        "panes": [_pane_view(lab, *each) for each in zip(lab.panes, layers, strict=True)],
        "cost_note": readout.cost_note(lab),
        "motion": titled(readout.motion_readout(lab)),
        "goal_distances": [(tick * TICK_S, lab.goal_distances_m[tick]) for tick in ticks],
        "plot_marks": _plot_marks(lab),
        "waypoints": _waypoints_view(lab),
    }


def _other_weight(lab: LabSession) -> dict[str, Any]:
    """The page hides a control that has no value."""
    question = lab.question
    if not (question.side_by_side and "weight" in question.settings.options):
        return {}
    return {"other_weight": "" if question.other_weight is None else question.other_weight}


def _pane_view(lab: LabSession, pane: Pane, layers: list[Layer]) -> dict[str, Any]:
    queue, reason = readout.queue_top(lab, pane)
    return {
        "title": readout.title(pane) + readout.weight_suffix(lab, pane),
        "name": readout.name_among(lab, pane),
        "guarantee": readout.guarantee(lab, pane),
        "numbers_key": readout.numbers_key(lab, pane),
        "counters": readout.counters(lab, pane),
        "queue": queue,
        "unit": view_of(pane.result).unit,
        "reason": reason,
        "picked": readout.picked_cell(lab, pane),
        "layers": [_layer_view(lab.question.grid, each) for each in layers if len(each.data)],
    }


def _layer_view(grid: GridMap, layer: Layer) -> dict[str, Any]:
    style, data, texts = layer
    decimals = 2 - math.floor(math.log10(grid.resolution))
    if style.kind is Kind.CELLS:
        palette = np.array([(*rgb(style.colour), alpha) for alpha in (0, 255)], dtype=np.uint8)
        data = png_address(data.view(np.uint8), palette)
    elif isinstance(data, np.ndarray):
        stride = len(data) // MOST_MARKS + 1 if style.kind is Kind.MARKS else 1
        data = data[::stride].round(decimals).tolist()
    else:
        data = [np.round(each, decimals).tolist() for each in data]
    return {"style": style._asdict(), "data": data, "texts": texts}


def _plot_marks(lab: LabSession) -> list[dict[str, Any]]:
    """The distance at each whole second, or at fewer on a long run, for reading off the plot."""
    seconds = lab.robot.ticks // TICKS_PER_S
    return [
        {"time_s": second, "distance_m": distance_m, "text": format_number(distance_m, "m")}
        for second in range(0, seconds + 1, seconds // MOST_PLOT_MARKS + 1)
        for distance_m in [lab.goal_distances_m[second * TICKS_PER_S]]
    ]


def _waypoints_view(lab: LabSession) -> dict[str, Any]:
    """A long list is sent as the page of it that holds the next waypoint."""
    follower = lab.robot.follower
    if follower is None or not lab.shows_route(lab.panes[0]):
        return {"total": 0, "first": 0, "next": 0, "places": []}
    upcoming = min(follower.next_index, len(follower.waypoints) - 1)
    first = upcoming - upcoming % MOST_LISTED_WAYPOINTS
    places = map(describe_place, follower.waypoints[first : first + MOST_LISTED_WAYPOINTS])
    total = len(follower.waypoints)
    return {"total": total, "first": first, "next": follower.next_index, "places": list(places)}
