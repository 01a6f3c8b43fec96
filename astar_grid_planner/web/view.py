"""The lab as JSON and pictures for the page. Places are in metres."""

import base64
import io
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..geometry.polyline import corners_only
from ..geometry.poses import Floats
from ..grid.grid_map import Cell, GridMap
from ..lab import readout
from ..lab.brush import brush_cells
from ..lab.cases import CASES
from ..lab.controls import idle_controls
from ..lab.question import Pane
from ..lab.session import LabSession
from ..motion.teaching.follower import TICK_S, TICKS_PER_S
from ..planning.compilation import COMPILED, NOT_COMPILED
from ..planning.methods import METHODS
from ..planning.settings import OPTIONS
from ..spaces.built_in import PRESETS
from ..spaces.se2.tree import Tree
from ..text import as_sentence, describe_place, format_number
from ..viz.style import COLOURS, NUMBER_CELLS, floor_picture, rgb
from ..viz.vehicle_lines import LAYERS, robot_outline

MOST_FRONTIER_RINGS = 1500
MOST_PLOT_POINTS = 400
MOST_PLOT_MARKS = 20
MOST_LISTED_WAYPOINTS = 300
SEARCH_PALETTE = np.array([(0, 0, 0), rgb("settled"), rgb("frontier")], dtype=np.uint8)
SEARCH_OPACITY = bytes([0, 110, 255])


def options_view(lab: LabSession) -> dict[str, Any]:
    return {
        "colours": COLOURS,
        "cases": {name: case.question for name, case in CASES.items()},
        "choices": {
            "other_method": list(OPTIONS["algorithm"].choices),
            "method": list(METHODS),
            "preset": list(PRESETS),
            "heuristic": OPTIONS["heuristic"].choices,
        },
        "limits": readout.LIMITS,
        "layers": {name: layer._asdict() for name, layer in LAYERS.items()},
    }


def answer_view(lab: LabSession) -> dict[str, Any]:
    """What changes only when the path is planned again."""
    grid, first = lab.question.grid, lab.panes[0]
    corner, along_x, along_y = grid.to_metres([(0, 0), (1, 0), (0, 1)])
    return {
        "name": grid.name,
        "scenes": lab.scenes,
        "model": lab.question.settings.model,
        "notes": [as_sentence(note) for note in grid.notes + [NOT_COMPILED] * (not COMPILED)],
        "brush_m": (2 * brush_cells(grid) + 1) * grid.resolution,
        "size": [grid.width, grid.height],
        "frame": [*(along_x - corner), *(along_y - corner), *corner],
        "bounds": grid.bounds(),
        "floor": _png(*floor_picture(first.planner.costmap)),
        "start": lab.question.start[:2],
        "goal": lab.question.goal[:2],
        "radius_m": lab.question.settings.radius_m,
        "is_vehicle": lab.question.settings.is_vehicle,
        "fits_numbers": grid.data.size <= NUMBER_CELLS,
        "routes": [corners_only(pane.result.path).tolist() for pane in lab.panes],
    }


def moment_view(lab: LabSession) -> dict[str, Any]:
    """What changes with each step and tick."""
    grid, robot = lab.question.grid, lab.robot
    stride = len(lab.goal_distances_m) // MOST_PLOT_POINTS + 1
    ticks = [*range(0, robot.ticks, stride), robot.ticks]
    hint = readout.case_hint(lab) or readout.map_hint(lab)
    return {
        "answer_id": lab.answer_id,
        "values": readout.settings_on_show(lab),
        "case": lab.case,
        "last_step": lab.last_step,
        "search_running": lab.search_running,
        "motion_running": lab.motion_running,
        "idle": idle_controls(lab),
        "hint": " ".join(filter(None, (hint, readout.model_hint(lab), readout.numbers_key(lab)))),
        "is_model_set_aside": lab.is_model_set_aside,
        "failure": readout.failure_note(lab),
        "why": readout.why(lab),
        "why_marks": _why_marks(lab),
        "robot_note": readout.robot_note(lab),
        "picked": _centre(grid, lab.picked),
        "panes": [_pane_view(lab, pane) for pane in lab.panes],
        "cost_note": readout.cost_note(lab),
        "motion": readout.motion_readout(lab),
        "trail": corners_only(np.array(robot.trail)).tolist(),
        "body": _rounded(robot_outline(robot)),
        "goal_distances": [(tick * TICK_S, lab.goal_distances_m[tick]) for tick in ticks],
        "plot_marks": _plot_marks(lab),
        "waypoints": _waypoints_view(lab),
    }


def _pane_view(lab: LabSession, pane: Pane) -> dict[str, Any]:
    grid, recording, step = lab.question.grid, pane.result.recording, pane.step_at(lab.step)
    queue, reason = readout.queue_top(lab, pane)
    view: dict[str, Any] = {
        "title": readout.search_title(pane),
        "guarantee": readout.guarantee(lab, pane),
        "counters": readout.counters(lab, pane),
        "shows_route": lab.shows_route(pane),
        "queue": [readout.cell_row(pane, figures) for figures in queue],
        "reason": reason,
        "picked": readout.picked_cell(lab, pane),
        "numbers": [
            {
                "at": grid.centre(figures.cell),
                "f": format_number(figures.f),
                "parts": readout.parts_of_f(pane, figures),
            }
            for figures in readout.cell_numbers(lab, pane)
        ],
    }
    view["lines"] = {name: _rounded(lines) for name, lines in lab.lines(pane).items()}
    if recording is not None and not isinstance(recording, Tree):
        frontier = recording.frontier_ids(step)
        view["frontier"] = grid.centres(
            frontier[:: len(frontier) // MOST_FRONTIER_RINGS + 1]
        ).tolist()
        view["search"] = _png(
            recording.picture(step, grid.data.shape), SEARCH_PALETTE, transparency=SEARCH_OPACITY
        )
        view["current"] = _centre(grid, recording.current(step))
        view["parent"] = _centre(grid, lab.picked and recording.figures(lab.picked, step).parent)
    return view


def _why_marks(lab: LabSession) -> dict[str, Any]:
    """What an explanation speaks of, to be drawn on the first map."""
    if (explanation := lab.explanation) is None:
        return {}
    others, detour = explanation.alternatives, explanation.detour
    blocked = explanation.obstruction or (detour and detour.obstruction)
    marks = {
        "runner_up": others and not detour and corners_only(others.runner_up).tolist(),
        "via": detour and corners_only(detour.path).tolist(),
        "cause": blocked and blocked.place,
        "nearest": blocked and blocked.nearest_reachable,
    }
    return {name: mark for name, mark in marks.items() if mark}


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


def _rounded(lines: list[Floats]) -> list[Any]:
    return [line.round(3).tolist() for line in lines]


def _centre(grid: GridMap, cell: Cell | None) -> tuple[float, float] | None:
    return cell and grid.centre(cell)


def _png(indices: NDArray[np.uint8], palette: NDArray[np.uint8], **options: Any) -> str:
    """Row 0 stays first: the page draws the picture through the map's frame."""
    image, file = Image.fromarray(indices), io.BytesIO()
    image.putpalette(palette.tobytes())
    image.save(file, "PNG", compress_level=1, bits=8, **options)
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()
