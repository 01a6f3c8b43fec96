"""The lab's controls by name. The page, RViz, services and parameters all go through here."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ..browser import IS_IN_BROWSER
from ..errors import InputError
from ..explain.sentences import Flags, Words, flag_of
from ..options import Option
from ..planning.settings import OPTIONS
from ..search.algorithms import ALGORITHMS
from ..spaces.relaxation import Changes
from ..text import describe_pose, format_setting
from .picture import fits_numbers
from .session import TOOLS, LabSession
from .titles import title_of

SEARCH_CONTROLS = ("search_reset", "search_back", "search_step", "search_run", "search_end")
LABELS = {name: option.label for name, option in OPTIONS.items() if option.label}
"""The settings that have a control on the page."""
OTHER_WEIGHT = "Its weight"
MENUS = {"algorithm": "Method", "preset": "Preset"}
SETTINGS = [
    name
    for name, option in OPTIONS.items()
    if name != "algorithm" and (option.label or option.choices or option.default != "")
]
"""Those that can be changed at all. Other free text may name a file, which no request may do."""


class LabWords(Words):
    """For the page: the name of a control, or else how to start the lab with a flag."""

    def name(self, setting: str) -> str:
        return LABELS.get(setting) or flag_of(setting)

    def order(self, values: Changes) -> str:
        orders, flags = [], {}
        for name, value in values.items():
            if name in TOOLS:
                orders.append(f"use {TOOLS[name]} to put it at {describe_pose(value)}")
            elif name in MENUS:
                orders.append(f"set {MENUS[name]} to {title_of(name, value)}")
            elif name == "other_weight":
                orders.append(f"set {OTHER_WEIGHT} to {format_setting(value)}")
            elif name not in LABELS:
                flags[name] = value
            elif isinstance(value, bool):
                orders.append(f"{'tick' if value else 'untick'} {LABELS[name]}")
            else:
                orders.append(f"set {LABELS[name]} to {title_of(name, format_setting(value))}")
        start = "install the lab, start it" if IS_IN_BROWSER else "start the lab again"
        restart = [f"{start} on this map, and {Flags().order(flags)}"] if flags else []
        return ", then ".join(restart + orders)


def use_control(lab: LabSession, name: str, value: Any = None) -> None:
    if name in SEARCH_CONTROLS:
        lab.record_search()
    if name in ACTIONS:
        ACTIONS[name](lab)
    elif name in SETTERS:
        SETTERS[name](lab, value)
    else:
        raise InputError(f"there is no control {name!r:.40}")


def idle_controls(lab: LabSession) -> dict[str, str]:
    """The controls that would have no effect now, each with the reason."""
    question, editor, robot = lab.question, lab.editor, lab.robot
    settings, idle = question.settings, {}

    def note(is_idle: bool, reason: str, *names: str) -> None:
        idle.update(dict.fromkeys(names, reason) if is_idle else {})

    first, second = ALGORITHMS[settings.algorithm], ALGORITHMS[question.other_method]
    uses_h = first.uses_heuristic or (question.side_by_side and second.uses_heuristic)
    is_zero = vars(settings).get("heuristic") == "zero"
    note(is_zero, "The heuristic is zero.", "weight", "other_weight")
    note(not uses_h, f"{first.title} uses no heuristic. A* does.", "heuristic", "weight")
    second_lacks_h = question.side_by_side and not second.uses_heuristic
    note(second_lacks_h, f"{second.title} uses no heuristic. A* does.", "other_weight")
    is_level = not lab.panes[0].planner.costmap.has_graded_costs and not settings.allow_unknown
    note(is_level, "No cell of this map costs extra.", "cost_weight")
    note(lab.picked is None, "Pick a cell with Inspect first.", "explain_picked")
    note(question.direct, "Nothing is searched.", "explain", "explain_picked", "cost_weight")
    has_no_diagonals = vars(settings).get("neighbours") == 4
    note(has_no_diagonals, "This preset has no diagonal moves.", "corner_cutting")
    note(not fits_numbers(lab.panes[0]), "There is no room for numbers.", "show_numbers")
    for name, option in settings.options.items():
        is_named = option.default == "" and bool(getattr(settings, name))
        note(is_named, f"The {name.replace('_', ' ')} decides it.", *option.replaces)
    unused = [name for name in SETTINGS if name not in settings.options]
    note(True, f"The preset {settings.preset} has no use for it.", *unused)
    if lab.panes[0].is_route_only:
        note(True, "The search is not recorded yet.", "step", "speed")
    else:
        note(lab.step == 0, "The search is at its start.", "search_reset", "search_back")
        note(lab.step == lab.last_step, "The search is over.", "search_step", "search_end")
        note(lab.last_step == 0, "Nothing is searched.", *SEARCH_CONTROLS, "step", "speed")
    note(lab.last_step == 0, "Nothing is searched.", "show_numbers")
    note(question.direct, "Nothing is searched.", "heuristic", "weight", "corner_cutting")
    note(not lab.robot_was_sent, "The robot is at the start.", "motion_reset")
    note(lab.robot_was_sent and not robot.can_move, "The robot has stopped.", "motion_tick")
    note(editor.position == 0, "There is nothing to undo.", "undo")
    note(editor.position == len(editor.history) - 1, "There is nothing to redo.", "redo")
    note(not editor.is_edited, "The map is as it was loaded.", "restore_map")
    # These go along to every search, and some refuse them. So they can always be put back.
    changed = settings.overrides.keys() & {"heuristic", "weight"}
    changed |= set() if question.other_weight is None else {"other_weight"}
    return {name: reason for name, reason in idle.items() if name not in changed}


def _set_checked(name: str, option: Option, kind: type) -> Callable[[LabSession, Any], None]:
    return lambda lab, value: setattr(lab, name, option.checked(name, value, kind))


def _set_setting(name: str, lab: LabSession, value: Any) -> None:
    lab.set_setting(name, value)


ACTIONS: dict[str, Callable[[LabSession], None]] = {
    "search_step": lambda lab: lab.seek(lab.step + 1),
    "search_back": lambda lab: lab.seek(lab.step - 1),
    "search_run": LabSession.run_search,
    "search_pause": lambda lab: lab.seek(lab.step),
    "search_reset": lambda lab: lab.seek(0),
    "search_end": lambda lab: lab.seek(lab.last_step),
    "click_picked": LabSession.click_picked,
    "motion_tick": LabSession.tick_motion,
    "motion_run": LabSession.run_motion,
    "motion_pause": LabSession.pause_motion,
    "motion_reset": LabSession.reset_motion,
    "explain": lambda lab: lab.explain(through_picked=False),
    "explain_picked": lambda lab: lab.explain(through_picked=True),
    "undo": LabSession.undo,
    "redo": LabSession.redo,
    "restore_map": LabSession.restore_map,
}
SETTERS: dict[str, Callable[[LabSession, Any], None]] = {
    "step": LabSession.seek,
    "speed": LabSession.set_speed,
    "scene": LabSession.set_scene,
    "case": LabSession.set_case,
    "method": LabSession.set_method,
    "preset": LabSession.set_preset,
    **{name: partial(_set_setting, name) for name in SETTINGS},
    "other_method": LabSession.set_other_method,
    "other_weight": LabSession.set_other_weight,
    "side_by_side": LabSession.set_side_by_side,
    "show_numbers": _set_checked("show_numbers", Option(""), bool),
    "tool": _set_checked("tool", Option("", tuple(TOOLS)), str),
    "click": LabSession.click,
    "start": lambda lab, place: lab.move_end("start", place),
    "goal": lambda lab, place: lab.move_end("goal", place),
    "stroke": LabSession.begin_stroke,
    "drag": LabSession.continue_stroke,
    "nudge": LabSession.nudge,
}
