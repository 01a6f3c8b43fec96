"""Declare a setting once, for the library, the command line, the lab and ROS."""

import numbers
from collections.abc import Collection
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any

import numpy as np

from .errors import InputError


@dataclass(frozen=True)
class Option:
    """What a setting means, and the values that it may take."""

    description: str
    choices: Collection[Any] = ()
    limits: tuple[float, float] | None = None
    default: Any = None
    label: str = ""
    """The name of its control in the lab. With none, it has no control."""
    nav2: tuple[str, ...] = ()
    """The parameters that say the same in Nav2. A planner of Nav2's has one of them at most."""
    replaces: tuple[str, ...] = ()
    """Settings that no longer hold once this one is laid over them."""
    is_search: bool = False
    """It says how to search. The others say what the world and the robot are like."""

    def checked(self, name: str, value: Any, kind: type | None = None) -> Any:
        """The value as a `kind`, which is that of the default unless it is given."""
        kind, is_flag = kind or type(self.default), isinstance(value, bool | np.bool_)
        if self.choices:
            if not isinstance(value, str | numbers.Integral) or value not in self.choices:
                allowed = ", ".join(map(str, self.choices))
                raise InputError(f"{name} must be one of {allowed}, not {value!r}")
        elif self.limits:
            low, high = self.limits
            is_number = isinstance(value, numbers.Real) and not is_flag
            if not (is_number and low <= value <= high and (kind is float or value == int(value))):
                noun = "a whole number" if kind is int else "a number"
                raise InputError(f"{name} must be {noun} from {low:g} to {high:g}, not {value!r}")
        elif kind is bool and not is_flag:
            raise InputError(f"{name} must be true or false, not {value!r}")
        return kind(value)

    def shown(self, value: Any) -> str:
        """The value in the name of a model."""
        return "own" if callable(value) else str(value)


def setting(default: Any, description: str, kind: type[Option] = Option, **facts: Any) -> Any:
    """A field of a dataclass that a user may set. A subclass fixes it with a plain field."""
    return field(default=default, metadata={Option: kind(description, default=default, **facts)})


def options_of(settings: Any) -> dict[str, Option]:
    """The settings that a dataclass declares, with those of the search first."""
    return dict(_options_of(settings))


@cache
def _options_of(settings: Any) -> dict[str, Option]:
    found = [(each.name, each.metadata[Option]) for each in fields(settings) if each.metadata]
    return dict(sorted(found, key=lambda each: not each[1].is_search))
