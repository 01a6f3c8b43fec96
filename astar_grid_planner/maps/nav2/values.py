"""One parameter's value, as the type that Nav2 declares and within what our settings take."""

from __future__ import annotations

import re
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

from ...errors import InputError, finite_number
from . import declared

LIMITS = {
    "cost_travel_multiplier": (0, 50),
    "cost_penalty": (0, 50),
    "non_straight_penalty": (1, 100),
    "reverse_penalty": (1, 100),
    "minimum_turning_radius": (0.01, 100),
    "footprint_padding": (0, 1),
    "inflation_radius": (0, 20),
    "cost_scaling_factor": (0, 100),
    "lethal_cost_threshold": (1, 100),
}
"""What our settings can take. Nav2 takes any number, so `model` has the nearest of these."""
TRUE, FALSE = ("true", "yes", "on", "y"), ("false", "no", "off", "n")


class BadValue(InputError):
    def __init__(self, name: str, message: str) -> None:
        super().__init__(message)
        self.name = name


def class_in(plugin: str) -> str:
    """The class that is meant, also if one of Nav2's own is misspelt."""
    return _meant_class(plugin) or _written_class(plugin)


def _meant_class(plugin: str) -> str:
    """Empty unless the class is nearly one of Nav2's own."""
    written = _written_class(plugin)
    known = {each.lower(): each for each in (*declared.PLANNERS, *declared.LAYERS)}
    if not plugin.startswith("nav2_") or written in known.values():
        return ""
    return "".join(known[each] for each in get_close_matches(written[:60].lower(), known, 1, 0.9))


def meant_plugin(plugin: str) -> str:
    """Empty unless the name is nearly that of one of Nav2's own plugins."""
    kind = class_in(plugin)
    if (package := declared.PACKAGES.get(kind)) is None:
        return ""
    written = re.split("[/:]", plugin)[0]
    is_nav2s = written == plugin or get_close_matches(written[:60], [package], 1, 0.9)
    is_right = plugin in (f"{package}::{kind}", f"{package}/{kind}")
    return f"{package}::{kind}" if is_nav2s and not is_right else ""


def _written_class(plugin: str) -> str:
    """Humble writes a slash before it, and later distributions `::`."""
    return re.split("[/:]", plugin)[-1]


def nearest(name: str, value: float) -> float:
    low, high = LIMITS[name]
    return type(value)(min(max(value, low), high))


def value_of(values: Mapping[str, Any], name: str, default: Any) -> Any:
    """The value by this name, as the type that the default has."""
    value = values.get(name, default)
    if isinstance(default, bool):
        if str(value).lower() not in (*TRUE, *FALSE):
            raise BadValue(name, f"{name} must be true or false, not {value!r:.60}")
        return str(value).lower() in TRUE
    if not isinstance(default, str):
        try:
            return type(default)(finite_number(value, name))
        except InputError as error:
            raise BadValue(name, str(error)) from None
    if not isinstance(value, str):
        raise BadValue(name, f"{name} must be text in quotes, not {value!r:.60}")
    if value not in (choices := declared.CHOICES.get(name.rpartition(".")[2], [value])):
        raise BadValue(name, f"{name} must be {' or '.join(choices)}, not {value!r:.60}")
    return value


def names_in(values: Mapping[str, Any], name: str, default: list[str]) -> list[str]:
    names = values.get(name) or default
    if not isinstance(names, list) or not all(isinstance(each, str) for each in names):
        raise BadValue(name, f"{name} must be a list of names, not {names!r:.60}")
    return names
