"""The lab's controls by name. The page, RViz, services and parameters all go through here."""

from collections.abc import Callable
from typing import Any

from ..grid.errors import InputError
from ..planning.settings import Option
from .session import TOOLS, LabSession


def use_control(lab: LabSession, name: str, value: Any = None) -> None:
    if name in ACTIONS:
        ACTIONS[name](lab)
    elif name in SETTERS:
        SETTERS[name](lab, value)
    else:
        raise InputError(f"there is no control {name!r:.40}")


def _set_checked(name: str, option: Option, kind: type) -> Callable[[LabSession, Any], None]:
    return lambda lab, value: setattr(lab, name, option.checked(name, value, kind))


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
    "motion_pause": lambda lab: lab.run_motion(False),
    "motion_reset": LabSession.reset_motion,
}
SETTERS: dict[str, Callable[[LabSession, Any], None]] = {
    "step": LabSession.seek,
    "speed": LabSession.set_speed,
    "scene": LabSession.set_scene,
    "case": LabSession.set_case,
    "method": LabSession.set_method,
    "preset": LabSession.set_preset,
    "heuristic": lambda lab, value: lab.set_setting("heuristic", value),
    "weight": lambda lab, value: lab.set_setting("weight", value),
    "corner_cutting": lambda lab, value: lab.set_setting("corner_cutting", value),
    "side_by_side": LabSession.set_side_by_side,
    "show_numbers": _set_checked("show_numbers", Option(""), bool),
    "tool": _set_checked("tool", Option("", TOOLS), str),
    "click": LabSession.click,
    "start": lambda lab, place: lab.move_end("start", place),
    "goal": lambda lab, place: lab.move_end("goal", place),
    "drag": LabSession.drag,
    "nudge": LabSession.nudge,
}
