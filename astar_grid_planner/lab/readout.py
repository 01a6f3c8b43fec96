"""The words and numbers that a learner reads, the same in RViz and in the browser."""

import math
from typing import Any

from ..planning.methods import DIRECT, method_title
from ..search.algorithms import ALGORITHMS
from ..search.order import Order
from ..search.trace import CellFigures
from ..spaces.result import Status
from ..spaces.se2.tree import Tree
from ..text import as_sentence, format_number
from ..viz.counters import journey_readout, route_counters, search_counters
from ..viz.style import NUMBER_CELLS
from ..viz.vehicle_lines import heuristics_note
from .cases import CASES
from .question import Pane
from .session import LabSession

QUEUE_ROWS = 4
LIMITS = (
    "The shortest grid path is not the shortest path in continuous space, nor a trajectory "
    "for a vehicle with size and turning limits. The number of expanded cells is not the "
    "computing time."
)


def settings_on_show(lab: LabSession) -> dict[str, Any]:
    """The value of each control that has one."""
    settings = lab.question.settings
    return {
        "scene": lab.scene,
        "method": lab.method,
        "preset": settings.preset,
        "heuristic": settings.heuristic,
        "weight": settings.weight,
        "corner_cutting": settings.corner_cutting,
        "side_by_side": lab.question.side_by_side,
        "other_method": lab.question.other_method,
        "radius_m": settings.radius_m,
        "cost_weight": settings.cost_weight,
        "footprint": settings.footprint,
        "turning_radius_m": settings.turning_radius_m,
        "reverse": settings.reverse,
        "show_numbers": lab.show_numbers,
        "tool": lab.tool,
        "speed": lab.speed,
        "step": lab.step,
    }


def counters(lab: LabSession, pane: Pane) -> dict[str, str]:
    if not pane.is_route_only:
        return search_counters(pane.result, lab.step)
    return dict.fromkeys(("expanded", "frontier"), "not counted") | route_counters(pane.result)


def state_name(pane: Pane, state: Any) -> str:
    """A vehicle's state is named by its pose: metres, metres and degrees."""
    if not isinstance(tree := pane.result.recording, Tree):
        return str(state)
    if state == tree.space.goal:
        return "the goal"
    x, y, yaw = tree.space.pose(state)
    return f"({x:.2f}, {y:.2f}, {round(math.degrees(yaw))})"


def cell_row(pane: Pane, figures: CellFigures) -> dict[str, str]:
    is_pose = isinstance(pane.result.recording, Tree)
    row = {
        "x, y, degrees" if is_pose else "cell": state_name(pane, figures.cell),
        "g": format_number(figures.g),
        "h": format_number(figures.h),
        "f": format_number(figures.f),
    }
    if is_pose:
        return row | {"gear": {1: "forwards", -1: "backwards", 0: "none"}[figures.cell.gear]}
    return row | {"parent": "none" if figures.parent is None else str(figures.parent)}


def picked_cell(lab: LabSession, pane: Pane) -> dict[str, str] | None:
    recording, step = pane.result.recording, pane.step_at(lab.step)
    if lab.picked is None or recording is None:
        return None
    if isinstance(recording, Tree):
        if (cheapest := recording.cheapest_near(lab.picked, step)) is None:
            return {"cell": str(lab.picked), "state": "no pose discovered"}
        return cell_row(pane, cheapest) | {"state": "its cheapest pose"}
    figures, planner = recording.figures(lab.picked, step), pane.planner
    state = "not discovered" if planner.costmap.is_open(*lab.picked) else "blocked"
    if figures.g is not None:
        waits = planner.grid.id_of(lab.picked) in recording.frontier_ids(step)
        state = "frontier" if waits else "expanded"
    return cell_row(pane, figures) | {"state": state}


def shows_numbers(lab: LabSession, pane: Pane) -> bool:
    fits = pane.planner.grid.data.size <= NUMBER_CELLS and not pane.planner.settings.is_vehicle
    return lab.show_numbers and fits and pane.result.recording is not None


def cell_numbers(lab: LabSession, pane: Pane) -> list[CellFigures]:
    recording = pane.result.recording
    if recording is None or not shows_numbers(lab, pane):
        return []
    return recording.discovered(pane.step_at(lab.step))


def parts_of_f(pane: Pane, figures: CellFigures) -> str:
    """What a cell shows below its f."""
    g, h = format_number(figures.g), format_number(figures.h)
    return f"{g} + {h}" if _adds_g_and_h(pane) else f"g = {g}"


def numbers_key(lab: LabSession) -> str:
    if not shows_numbers(lab, lab.panes[0]):
        return ""
    if _adds_g_and_h(lab.panes[0]):
        return "A cell shows f, with g + h below it. With numbers, the path is green."
    return "A cell shows f, with g below it. Here f is not g + h. With numbers, the path is green."


def _adds_g_and_h(pane: Pane) -> bool:
    return ALGORITHMS[pane.planner.settings.algorithm].adds_g_and_h


def map_hint(lab: LabSession) -> str:
    """How the map's file was read. A capture's notes say whether it is what Nav2 saw."""
    grid = lab.question.grid
    return " ".join(map(as_sentence, grid.notes)) if grid.capture or lab.tool == "inspect" else ""


def case_hint(lab: LabSession) -> str:
    if lab.case is None:
        return ""
    edited = " This map has your edits; Restore map takes them away."
    return CASES[lab.case].hint + edited * lab.editor.is_edited


def model_hint(lab: LabSession) -> str:
    if not lab.is_model_set_aside:
        return ""
    return f"To get your own settings back, choose {lab.scene} under Scene."


def queue_top(lab: LabSession, pane: Pane) -> tuple[list[CellFigures], str]:
    """The best frontier cells, and why the first of them wins."""
    queue, reason = _queue_top(pane, pane.step_at(lab.step))
    return queue, f"{method_title(pane.method)}: {reason}" if len(lab.panes) > 1 else reason


def _queue_top(pane: Pane, step: int) -> tuple[list[CellFigures], str]:
    result = pane.result
    if pane.is_route_only:
        return [], "This search is long, so only its result is shown. Press End or Run to see it."
    if result.recording is None:
        no_search = "Nothing is searched. The goal is the robot's only waypoint."
        return [], no_search if result.found else as_sentence(result.message)
    queue = result.recording.queue(step, QUEUE_ROWS)
    if step == result.pops:
        return queue, _why_it_is_over(pane)
    reason = _why_it_is_next(pane, queue, result.recording.current(step + 1))
    if ALGORITHMS[pane.method].uses_heuristic and (note := heuristics_note(result.recording, step)):
        reason += f" At the {'pose just expanded' if step else 'start'}, {note}"
    return queue, reason


def _why_it_is_over(pane: Pane) -> str:
    result, order = pane.result, ALGORITHMS[pane.method].order
    if result.status is Status.SEARCH_FAILED:
        return "Your search failed here."
    if result.status is Status.GAVE_UP or not (result.found or result.is_proven):
        return as_sentence(result.message.rpartition(": ")[2])
    if (
        result.found
        and isinstance(tree := result.recording, Tree)
        and not len(tree.analytic_expansion)
    ):
        return "A second search, from the goal, found the path first."
    if not result.found:
        return "The frontier is empty, so there is no path."
    if result.pops == 0:
        return "The lab cannot see the steps of this code, so it shows only the path."
    last = "start" if order is Order.SMALLEST_F_THEN_G else "goal"
    return f"The {last} was expanded, so the search is over."


def _why_it_is_next(pane: Pane, queue: list[CellFigures], chosen: Any) -> str:
    first, order = queue[0], ALGORITHMS[pane.method].order
    is_pose = isinstance(pane.result.recording, Tree)
    if order is Order.UNKNOWN:
        best = f"The smallest f is {format_number(first.f)}, at {first.cell}."
        return f"Your code takes {chosen} next. {best}"
    tie, name = (first.g, "g") if order is Order.SMALLEST_F_THEN_G else (first.h, "h")
    if len(queue) == 1:
        reason = f"it is the only {'pose' if is_pose else 'cell'} in the frontier"
    elif not order.uses_f:
        reason = "it has waited longest" if order is Order.OLDEST else "it was added last"
    elif first.f != queue[1].f:
        reason = f"it has the smallest f, {format_number(first.f, decimals=4)}"
    elif first.h != queue[1].h:
        f, value = format_number(first.f), format_number(tie)
        reason = f"f is tied at {f}, and it has the smallest {name}, {value}"
    elif is_pose:
        reason = "f and h are tied, and it was discovered first"
    else:
        reason = f"f and {name} are tied, so the smallest y wins, and then the smallest x"
    return as_sentence(f"{state_name(pane, first.cell)} is next: {reason}")


def guarantee(lab: LabSession, pane: Pane) -> str:
    if pane.method == DIRECT:
        return ""
    settings = pane.planner.settings
    if not settings.is_vehicle:
        return ALGORITHMS[pane.method].guarantee
    return pane.result.guarantee if lab.shows_route(pane) else settings.guarantee(False)


def search_title(pane: Pane) -> str:
    return method_title(pane.method, pane.planner.settings)


def failure_note(lab: LabSession) -> str:
    """What went wrong in a student's search."""
    failed = (pane.result for pane in lab.panes if pane.result.status is Status.SEARCH_FAILED)
    return next((f"{result.message}." for result in failed), "")


def why(lab: LabSession) -> dict[str, str]:
    """Each question that was asked, with its answer."""
    sections = lab.explanation.sections if lab.explanation else {}
    whose = f"{method_title(lab.method)}: " * (len(lab.panes) > 1)
    return {whose + question: " ".join(answer) for question, answer in sections.items()}


def cost_note(lab: LabSession) -> str:
    """What the first path costs where that is not its length, and whether it is a cheapest one."""
    pane = lab.panes[0]
    if pane.result.cost is None or not lab.shows_route(pane):
        return ""
    note = _about_cost(pane, pane.result.cost, lab.optimum_m)
    return f"{method_title(pane.method)}: {note}" if note and len(lab.panes) > 1 else note


def _about_cost(pane: Pane, cost_m: float, optimum_m: float | None) -> str:
    if pane.result.steered is not None:
        return f"With its penalties, this path costs {format_number(cost_m, 'm')}."
    if optimum_m is None:
        if math.isclose(cost_m, pane.result.length or 0, abs_tol=1e-4):
            return ""
        then = " The path is smoothed afterwards." * pane.result.settings.smooth
        return f"The search finds the lowest cost, {format_number(cost_m, 'm')}.{then}"
    above_m, is_students = cost_m - optimum_m, ALGORITHMS[pane.method].order is Order.UNKNOWN
    if above_m < -1e-6:
        return f"This path is {format_number(-above_m, 'm')} cheaper than any grid path."
    if above_m < 1e-6:
        return "This is a cheapest path" + (
            "." if is_students else ", but that was not guaranteed."
        )
    return (
        f"This path costs {format_number(above_m, 'm')} ({100 * above_m / optimum_m:.1f}%) "
        f"more than the cheapest, {format_number(optimum_m, 'm')}."
    ) + " An astar(grid, ...) gets no cell costs and no diagonals." * is_students


def robot_note(lab: LabSession) -> str:
    """Why a robot that was told to go does not move."""
    if not lab.robot_was_sent or lab.robot.ticks or lab.robot.can_move:
        return ""
    if lab.panes[0].result.found:
        return "The robot is at its goal already."
    return "There is no path, so the robot stays where it is."


def motion_readout(lab: LabSession) -> dict[str, str]:
    figures = journey_readout(lab.robot, lab.question.goal) | {
        "length with no walls": format_number(_lower_bound_m(lab), "m"),
        "planned length": format_number(lab.panes[0].result.length, "m"),
    }
    if lab.robot.state == "moving" and not lab.motion_running:
        figures["state"] = "paused"
    if not lab.shows_route(lab.panes[0]):
        hidden = figures.keys() & {"next waypoint", "planned length"}
        figures |= {"state": "waiting"} | dict.fromkeys(hidden, "not yet")
    return figures


def _lower_bound_m(lab: LabSession) -> float | None:
    """The shortest that this model's path could be on an empty map."""
    question = lab.question
    start, goal = question.grid.cell_at(question.start), question.grid.cell_at(question.goal)
    if start is None or goal is None:
        return None
    if (
        isinstance(tree := lab.panes[0].result.recording, Tree)
        and not question.settings.turn_in_place
    ):
        return tree.space.shortest_curve()[0] * question.grid.resolution
    is_free = question.direct or ALGORITHMS[question.settings.algorithm].is_any_angle
    if is_free or question.settings.smooth or question.settings.exact_ends:
        return math.dist(question.start[:2], question.goal[:2])
    return lab.panes[0].planner.space.least_cost_m(start, goal)
