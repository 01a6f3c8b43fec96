"""Numbers, places and messages as people read them."""

import math
import re
from collections.abc import Sequence


def format_number(value: float | None, unit: str = "", decimals: int = 2) -> str:
    """
    >>> format_number(7.0711, "m"), format_number(None, "m"), format_number(1200345)
    ('7.07 m', 'none', '1,200,345')
    """
    if value is None:
        return "none"
    digits = f"{round(value, decimals) + 0.0:,.{decimals}f}"
    return f"{digits.rstrip('0').rstrip('.') if decimals else digits} {unit}".strip()


def out_of(points: float, most: float) -> str:
    return f"{format_number(points)} of {format_number(most)}"


def describe_place(point: Sequence[float]) -> str:
    return f"({round(point[0], 3) + 0.0:.10g}, {round(point[1], 3) + 0.0:.10g}) m"


def describe_pose(pose: Sequence[float]) -> str:
    """
    >>> describe_pose((1, 2.5, 1.5708))
    '(1, 2.5) m with heading 1.571 rad (90 deg)'
    """
    return describe_place(pose) + "".join(
        f" with heading {describe_heading(yaw)}" for yaw in pose[2:]
    )


def describe_heading(yaw_rad: float) -> str:
    """In the radians that a user types, and in degrees."""
    radians = format_number(math.remainder(yaw_rad, math.tau), "rad", 3)
    return f"{radians} ({describe_yaw(yaw_rad)})"


def describe_yaw(yaw_rad: float) -> str:
    return format_number(math.degrees(math.remainder(yaw_rad, math.tau)), "deg", 0)


def as_sentence(message: str) -> str:
    is_name = "_" in message.partition(" ")[0]
    return f"{message[:1] if is_name else message[:1].upper()}{message[1:]}."


def rounded(metres: float | None) -> float | None:
    """To a micrometre, which hides the noise of adding floats."""
    return None if metres is None else round(metres, 6)


def format_setting(value: object) -> str:
    """As it is written in a parameter file.

    >>> format_setting(True), format_setting(0.30000000001), format_setting("astar")
    ('true', '0.3', 'astar')
    """
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, tuple):
        return " ".join(repr(float(each)).removesuffix(".0") for each in value)  # a pose
    return f"{value:g}" if isinstance(value, int | float) else str(value)


def printable(text: str) -> str:
    """Someone else's text must not be able to steer the terminal."""
    return "".join(each if each.isprintable() else "?" for each in text)


def without_controls(text: str) -> str:
    r"""Replace what a CSV or SVG file cannot hold. Line ends and every script's spaces stay.

    >>> without_controls("a\x1b[2J\0\nb")
    'a?[2J?\nb'
    """
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", "?", text)
