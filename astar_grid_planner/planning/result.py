"""What a query gives back."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum
from typing import TYPE_CHECKING

import numpy as np

from ..grid.grid_map import Floats, Pose
from ..grid.polyline import no_points, segment_headings
from ..search.settings import Settings

if TYPE_CHECKING:
    from ..search.trace import Recording


class Status(str, Enum):
    FOUND = found = "found"
    NO_PATH = no_path = "no_path"
    START_BLOCKED = start_blocked = "start_blocked"
    GOAL_BLOCKED = goal_blocked = "goal_blocked"
    START_OUTSIDE = start_outside = "start_outside"
    GOAL_OUTSIDE = goal_outside = "goal_outside"
    CANCELLED = cancelled = "cancelled"

    def __str__(self) -> str:
        return str(self.value)


@dataclass(eq=False, slots=True)
class PlanResult:
    status: Status
    settings: Settings = field(repr=False)
    start: Pose
    goal: Pose
    message: str = ""
    """Why there is no route, in words. Empty when there is one."""
    path: Floats = field(default_factory=no_points, repr=False)
    """N x 2, metres."""
    grid_path: Floats = field(default_factory=no_points, repr=False)
    """The centres of the cells that the search chose, before exact ends and smoothing."""
    length: float | None = None
    """Of `path`, in metres."""
    cost: float | None = None
    """What the search minimised, in metres: the cost of `grid_path`."""
    pops: int = 0
    query_s: float = 0.0
    """The time that this query took. Work for the whole map is in `Planner.preparation_s`."""
    recording: Recording | None = field(default=None, repr=False)

    @property
    def found(self) -> bool:
        return self.status is Status.FOUND

    @property
    def model(self) -> str:
        return self.settings.model

    @property
    def optimal(self) -> bool:
        """Is `cost` guaranteed to be the least that any route on the grid has?"""
        return self.found and self.settings.guarantees_optimum

    @property
    def headings(self) -> Floats:
        """The yaw at each point of `path`."""
        return path_headings(self.path, self.start, self.goal)


def path_headings(path: Floats, start: Pose, goal: Pose) -> Floats:
    """Each point faces the next. The ends keep the yaw that they were given, if any."""
    headings = np.zeros(len(path))
    if len(path) > 1:
        headings[:-1] = segment_headings(path)
        headings[-1] = headings[-2]
    headings[:1] = start[2:] or headings[:1]
    headings[-1:] = goal[2:] or headings[-1:]
    return headings
