"""What one run of an algorithm gives back."""

from dataclasses import dataclass, field
from typing import Any

from ..grid.grid_map import Floats
from ..grid.polyline import no_points
from .trace import Trace


@dataclass(eq=False, slots=True)
class Outcome:
    pops: int = 0
    poses: Floats = field(default_factory=no_points, repr=False)
    """A row for each state of the path: x, y and perhaps a yaw. Empty if there is no path."""
    length_m: float | None = None
    cost_m: float | None = None
    was_cancelled: bool = False
    failure: str = ""
    """What went wrong in a student's search, in sentences."""
    trace: Trace[Any] | None = field(default=None, repr=False)
