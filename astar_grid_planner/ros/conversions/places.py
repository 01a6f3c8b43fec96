"""Read a place from a parameter or a launch argument."""

import re
from typing import Any

from ...errors import finite_pose
from ...geometry.poses import Pose


def read_place(value: Any, name: str) -> Pose | None:
    """A list, or text such as `1.5 2`, `1.5, 2, 3.14` or `[1.5, 2]`. Empty text is no place."""
    if not isinstance(value, str):
        return finite_pose(value, name)
    text = value.strip(" []()")
    return finite_pose(re.split("," if "," in text else r"\s+", text), name) if text else None
