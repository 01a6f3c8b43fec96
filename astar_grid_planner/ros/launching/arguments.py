"""A launch argument, and those that several launch files share."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ...errors import InputError, finite_number
from ...files import python_file
from ...options import Option
from ...planning.methods import METHODS
from ...planning.settings import GOAL_TOLERANCE, OPTIONS
from ...spaces.built_in import PRESETS
from ..conversions.places import read_place

BOOLEAN = ("true", "false", "True", "False")


@dataclass(frozen=True)
class Argument:
    """An empty default means "not given", so that `params_file` can set the parameter."""

    name: str
    default: str
    description: str
    choices: tuple[str, ...] = ()
    parameter: str = ""
    """The node's name for it, if that is another."""
    read: Callable[[str, str], Any] = lambda text, _name: text

    def value_of(self, text: str) -> Any:
        return text.lower() == "true" if self.choices == BOOLEAN else self.read(text, self.name)


def for_option(parameter: str, option: Option, kind: type) -> Argument:
    """The argument for a parameter that is declared already. Its name has no unit."""

    def read(text: str, name: str) -> Any:
        return option.checked(name, text if kind is str else finite_number(text, name), kind)

    name, choices = parameter.removesuffix("_m"), BOOLEAN if kind is bool else ()
    return Argument(name, "", option.description, choices, parameter, read)


def whole_number(text: str, name: str) -> int:
    if not re.fullmatch(r"\d{1,10}", text, re.ASCII) or int(text) >= 2**31:
        raise InputError(f"{name} must be a whole number from 0 to {2**31 - 1}, not {text!r}")
    return int(text)


def _file(text: str, _name: str) -> str:
    return str(python_file(text))


def _place(text: str, name: str) -> list[float] | str:
    return list(read_place(text, name) or ()) or ""


METHOD = Argument("method", "", "The search, or direct for none", tuple(METHODS), "algorithm")
PRESET = Argument("preset", "", f"{', '.join(PRESETS)} or your space; default: the map's own")
SEARCH = Argument("search", "", "A Python file with your own search", read=_file)
SPACE = Argument("space", "", "A Python file with your own space, as the preset", read=_file)
ENDS = tuple(
    Argument(role, "", "'x y' or 'x y yaw', in metres and radians", read=_place)
    for role in ("start", "goal")
)
KEEPOUT = Argument("keepout", "", "The YAML file of a keepout mask in Nav2's format")
TOLERANCE = for_option("goal_tolerance_m", GOAL_TOLERANCE, float)
VEHICLE = tuple(
    for_option(name, OPTIONS[name], type(OPTIONS[name].default))
    for name in ("footprint", "turning_radius_m", "reverse", "control_set")
)
RESOLUTION = Argument(
    "resolution", "", "Metres a cell, for a maze, a table or an image", read=finite_number
)
SIM_TIME = Argument("use_sim_time", "", "Follow /clock", BOOLEAN)
COMMON = (
    Argument("rviz", "true", "Open RViz", BOOLEAN),
    Argument("params_file", "", "A ROS parameter file, laid over config/params.yaml"),
    Argument("namespace", "", "The namespace of every node and topic"),
    SIM_TIME,
)
