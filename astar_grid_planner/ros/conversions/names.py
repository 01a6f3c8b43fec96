"""The words that nodes and launch files share, and which one a misspelt name means."""

import difflib
import re
from collections.abc import Collection

FROM_PRESET = "preset"
"""As a parameter's value, it asks for nothing."""
WALL_SETTINGS = ("occupied_threshold", "allow_unknown", "cell_values")
UNIT = re.compile(r"(_per|_m|_rad|_s|_s2)+$")
LEAST_LIKENESS = 0.85
LEAST_LETTERS = 6
"""Shorter names, such as seed and speed, are alike by chance."""


def meant_name(given: str, names: Collection[str]) -> str | None:
    """The name that `given` lacks only its unit of, or is a slip of the keys away from."""
    for name in names:
        if UNIT.sub("", name) == UNIT.sub("", given):
            return name
    if len(given) < LEAST_LETTERS:
        return None
    # Nav2 has many names that are ours with a word added, such as base_frame_id.
    others = [name for name in names if not re.search(rf"(^|_){name}(_|$)", given)]
    return next(iter(difflib.get_close_matches(given, others, 1, LEAST_LIKENESS)), None)
