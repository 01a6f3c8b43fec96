"""The one error that bad input raises, and the checks that several readers share."""

import math
from typing import Any


class InputError(ValueError):
    """A map, a place or a setting cannot be used. The message names the cause."""


class NeedsResolution(InputError):
    """A map has no scale. Each interface takes one in its own way, and so has its own words."""

    def __init__(self, file: str) -> None:
        self.file = file
        super().__init__(self.in_words("such as --resolution 0.05"))

    def in_words(self, how: str) -> str:
        return f"{self.file}: an image has no scale; give the metres that one pixel covers, {how}"


def finite_number(value: Any, name: str) -> float:
    """Read a number, which may arrive as text."""
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        hint = " (write decimals with a point)" if "," in str(value) else ""
        raise InputError(f"{name} must be a number, not {value!r:.60}{hint}") from None
    if not math.isfinite(number):
        raise InputError(f"{name} must be a finite number, not {value}")
    return number


def finite_pose(value: Any, name: str) -> tuple[float, ...]:
    """Read (x, y) or (x, y, yaw)."""
    if isinstance(value, str | dict) or not hasattr(value, "__len__") or len(value) not in (2, 3):
        raise InputError(f"{name} must be (x, y) or (x, y, yaw), not {value!r:.60}")
    return tuple(map(finite_number, value, (f"{name} x", f"{name} y", f"{name} yaw")))
