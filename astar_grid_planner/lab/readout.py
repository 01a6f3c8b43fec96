"""The words and numbers that a learner reads, the same in RViz and in the browser."""

import math
from typing import Any

from ..explain.sentences import Words, sections
from ..planning.methods import DIRECT, method_title
from ..search.algorithms import ALGORITHMS
from ..search.order import Order
from ..spaces.result import PlanResult, Status
from ..text import as_sentence, format_number
from ..viz.counters import journey_readout, route_counters, search_counters
from ..viz.reasons import MOST_RIVALS, ROUNDING_M, why_it_is_next, why_it_is_over
from ..viz.scene import view_of
from .cases import CASES
from .controls import SETTINGS
from .picture import detail_of
from .question import Pane
from .session import LabSession

QUEUE_ROWS = 4


def settings_on_show(lab: LabSession) -> dict[str, Any]:
    """The value of each control that has one."""
    settings = lab.question.settings
    return {
        "scene": lab.scene,
        "method": lab.method,
        "preset": settings.preset,
        **{name: getattr(settings, name) for name in SETTINGS if name in settings.options},
        "side_by_side": lab.question.side_by_side,
        "other_method": lab.question.other_method,
        "show_numbers": lab.show_numbers,
        "tool": lab.tool,
        "speed": lab.speed,
        "step": lab.step,
    }


def counters(lab: LabSession, pane: Pane) -> dict[str, str]:
    if not pane.is_route_only:
        return search_counters(pane.result, lab.step)
    return dict.fromkeys(("expanded", "frontier"), "not counted") | route_counters(pane.result)


def picked_cell(lab: LabSession, pane: Pane) -> dict[str, str] | None:
    view, trace = view_of(pane.result), pane.result.recording
    if lab.picked is None or trace is None:
        return None
    figures, state = view.pick(trace, lab.picked, pane.step_at(lab.step))
    return (view.row(trace, figures) if figures else {"cell": str(lab.picked)}) | {"state": state}


def numbers_key(lab: LabSession, pane: Pane) -> str:
    trace, detail = pane.result.recording, detail_of(lab, pane)
    return " ".join(view_of(pane.result).key(trace, detail)) if trace and detail.numbers else ""


def case_hint(lab: LabSession, scene_title: str = "") -> str:
    """What to do in a question, and what it has put aside of the user's own work."""
    hints = [CASES[lab.case].hint] if lab.case else []
    if lab.case and lab.editor.is_edited:
        hints.append("This map has your edits; Restore map takes them away.")
    if lab.is_model_set_aside:
        scene = scene_title or lab.scene
        hints.append(f"To get your own settings back, choose {scene} under Scene.")
    if lab.case and lab.own_search:
        own = method_title(lab.own_search)
        hints.append(f"Your search is put aside. To get it back, choose {own} under Method.")
    return " ".join(hints)


def queue_top(lab: LabSession, pane: Pane) -> tuple[list[dict[str, str]], str]:
    """The best states of the frontier as rows of a table, and why the first of them wins."""
    result, trace, step = pane.result, pane.result.recording, pane.step_at(lab.step)
    view, rows = view_of(result), []
    if pane.is_route_only:
        reason = "This search is long, so only its result is shown. Press End or Run to see it."
    elif trace is None:
        no_search = "Nothing is searched. The goal is the robot's only waypoint."
        reason = no_search if result.found else as_sentence(result.message)
    else:
        queue = trace.queue(step, MOST_RIVALS)
        rows = [view.row(trace, figures) for figures in queue[:QUEUE_ROWS]]
        is_over = step == trace.pops
        reason = (
            why_it_is_over(result, trace) if is_over else why_it_is_next(view, trace, step, queue)
        )
    return rows, _whose(lab, pane) + reason


def _whose(lab: LabSession, pane: Pane) -> str:
    return f"{name_among(lab, pane)}: " if len(lab.panes) > 1 else ""


def name_among(lab: LabSession, pane: Pane) -> str:
    """A short name that tells a search from the one beside it."""
    return method_title(pane.method) + weight_suffix(lab, pane)


def weight_suffix(lab: LabSession, pane: Pane) -> str:
    """Empty unless two weights are compared."""
    searches = (each.result.settings for each in lab.panes)
    weights = {each.weight for each in searches if ALGORITHMS[each.algorithm].uses_heuristic}
    return f", weight {pane.result.settings.weight:g}" if len(weights) > 1 else ""


def guarantee(lab: LabSession, pane: Pane) -> str:
    if pane.method == DIRECT:
        return ""
    is_open = lab.shows_route(pane) and not pane.result.is_proven
    return pane.result.guarantee if is_open else view_of(pane.result).guarantee()


def title(pane: Pane) -> str:
    return method_title(pane.method, pane.planner.settings)


def failure_note(lab: LabSession) -> str:
    """What went wrong in a student's search."""
    failed = (pane.result for pane in lab.panes if pane.result.status is Status.SEARCH_FAILED)
    return next((f"{result.message}." for result in failed), "")


def why(lab: LabSession, words: Words) -> dict[str, str]:
    """Each question that was asked, with its answer."""
    answers = sections(lab.explanation, words) if lab.explanation else {}
    return {_whose(lab, lab.panes[0]) + asked: " ".join(lines) for asked, lines in answers.items()}


def cost_note(lab: LabSession) -> str:
    """What the first path costs where that is not its length, and whether it is a cheapest one."""
    pane = lab.panes[0]
    if pane.result.cost is None or not lab.shows_route(pane):
        return ""
    note = _about_cost(pane.result, pane.result.cost, lab.optimum_m)
    return note and _whose(lab, pane) + note


def _about_cost(result: PlanResult, cost_m: float, optimum_m: float | None) -> str:
    if result.optimal:
        if math.isclose(cost_m, result.length or 0, abs_tol=1e-4):
            return ""
        then = " The path is smoothed afterwards." if result.settings.smooth else ""
        return f"The search finds the lowest cost, {format_number(cost_m, 'm')}.{then}"
    if optimum_m is None:
        cost = format_number(cost_m, "m")
        return f"With its penalties, this path costs {cost}. {result.remark}".strip()
    if (above_m := cost_m - optimum_m) < -ROUNDING_M:
        return f"This path is {format_number(-above_m, 'm')} cheaper than any grid path."
    if above_m < ROUNDING_M:
        is_students = ALGORITHMS[result.settings.algorithm].order is Order.UNKNOWN
        return f"This is a cheapest path{'' if is_students else ', but that was not guaranteed'}."
    return (
        f"This path costs {format_number(above_m, 'm')} ({100 * above_m / optimum_m:.1f}%) "
        f"more than the cheapest, {format_number(optimum_m, 'm')}. {result.remark}"
    ).strip()


def robot_note(lab: LabSession) -> str:
    """Why a robot that was told to go does not move."""
    if not lab.robot_was_sent or lab.robot.ticks or lab.robot.can_move:
        return ""
    if lab.panes[0].result.found:
        return "The robot is at its goal already."
    return "There is no path, so the robot stays where it is."


def motion_readout(lab: LabSession) -> dict[str, str]:
    figures = journey_readout(lab.robot, lab.question.goal, lab.question.settings.takes_headings)
    if (least_m := _lower_bound_m(lab)) is not None:
        figures["length with no walls"] = format_number(least_m, "m")
    figures["planned length"] = format_number(lab.panes[0].result.length, "m")
    if lab.robot.state == "moving" and not lab.motion_running:
        figures["state"] = "paused"
    if not lab.shows_route(lab.panes[0]):
        hidden = figures.keys() & {"next waypoint", "planned length"}
        figures |= {"state": "waiting"} | dict.fromkeys(hidden, "not yet")
    return figures


def _lower_bound_m(lab: LabSession) -> float | None:
    """The shortest that this model's path could be on an empty map."""
    question, pane = lab.question, lab.panes[0]
    if not (question.grid.cell_at(question.start) and question.grid.cell_at(question.goal)):
        return None
    if question.direct:
        return math.dist(question.start[:2], question.goal[:2])
    return view_of(pane.result).least_length_m(pane.result, pane.planner.family)
