"""What one run of an algorithm gives back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ..geometry.polyline import no_points, segment_lengths
from ..geometry.poses import Floats
from .space import Space, State
from .trace import Trace


class RefusedPath(NamedTuple):
    """What a student's search returned, to be drawn. No robot follows it."""

    points: tuple[tuple[float, ...], ...]
    bad_step: tuple[tuple[float, ...], ...]
    """The two ends of its first illegal step. Empty if only an end of the path is wrong."""


@dataclass(eq=False, slots=True)
class Outcome:
    pops: int = 0
    poses: Floats = field(default_factory=no_points, repr=False)
    """A row for each state of the path: x, y and perhaps a yaw. Empty if there is no path."""
    length_m: float | None = None
    cost_m: float | None = None
    was_cancelled: bool = False
    gave_up: bool = False
    failure: str = ""
    """What went wrong in a student's search, in sentences."""
    failed_line: int | None = None
    refused: RefusedPath | None = None
    remark: str = ""
    """What to know about a path that it found, in sentences."""
    trace: Trace[Any] | None = field(default=None, repr=False)

    def set_path(self, states: Sequence[State], space: Space[State]) -> None:
        self.poses = np.array([space.pose(state) for state in states], dtype=np.float64)
        self.length_m = float(segment_lengths(self.poses).sum())
