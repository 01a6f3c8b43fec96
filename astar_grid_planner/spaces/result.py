"""What a query gives back."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..geometry.path import Path
from ..geometry.polyline import densified, no_points
from ..geometry.poses import Floats, Pose
from ..grid.map_record import MapRecord
from ..planning.settings import Settings
from ..search.trace import Trace


class Status(str, Enum):
    FOUND = found = "found"
    NO_PATH = no_path = "no_path"
    START_BLOCKED = start_blocked = "start_blocked"
    GOAL_BLOCKED = goal_blocked = "goal_blocked"
    START_OUTSIDE = start_outside = "start_outside"
    GOAL_OUTSIDE = goal_outside = "goal_outside"
    GAVE_UP = gave_up = "gave_up"
    CANCELLED = cancelled = "cancelled"
    SEARCH_FAILED = search_failed = "search_failed"

    def __str__(self) -> str:
        return str(self.value)


@dataclass(eq=False, slots=True)
class PlanResult:
    status: Status
    settings: Settings = field(repr=False)
    start: Pose
    goal: Pose
    message: str = ""
    """Why there is no path, in words. Empty when there is one."""
    path: Floats = field(default_factory=no_points, repr=False)
    """N x 2, metres."""
    grid_path: Floats = field(default_factory=no_points, repr=False)
    """The centres of the cells that the search chose, before exact ends and smoothing."""
    length: float | None = None
    """Of `path`, in metres."""
    cost: float | None = None
    """What the search minimised, in metres: the cost of `grid_path`."""
    short_by_m: float = 0.0
    """From `goal` to the goal that was asked for, if a goal tolerance let this one replace it."""
    optimal: bool = False
    """Is `cost` guaranteed to be the least that any path on the grid has?"""
    pops_done: int = 0
    """The pops of the search that really ran. In the faster order, they are not `pops`."""
    query_s: float = 0.0
    """The time that this query took. Work for the whole map is in `Planner.preparation_s`."""
    recording: Trace[Any] | None = field(default=None, repr=False)
    map_record: MapRecord | None = field(default=None, repr=False)
    """The map as it was, so that the result can be drawn."""
    count_pops: Callable[[], int] | None = field(default=None, repr=False)
    """Runs the search in the documented order. None if it ran in that order."""
    steered: Path | None = field(default=None, repr=False)
    """The path of a car or a lattice, whose headings do not follow from its points."""
    pops_from_goal: int = 0
    """Those of the second search that a vehicle runs from the goal, if the first is long."""
    is_proven: bool = True
    """With `no_path`: False if a vehicle's search ran out of states, which a finer one may not."""

    @property
    def pops(self) -> int:
        """In the documented order. After a search in the faster one, the first read counts them."""
        return self.pops_done if self.count_pops is None else self.count_pops()

    @property
    def known_pops(self) -> int | None:
        """None for a path from a student's code whose steps could not be seen."""
        return None if self.cost is not None and self.pops_done == 0 else self.pops

    @property
    def took_documented_order(self) -> bool:
        return self.count_pops is None

    @property
    def found(self) -> bool:
        return self.status is Status.FOUND

    @property
    def model(self) -> str:
        return self.settings.model

    @property
    def headings(self) -> Floats:
        """The body's yaw at each point of `path`."""
        return self.poses().headings

    @property
    def directions(self) -> NDArray[np.int8]:
        """At each point of `path`: 1 if the robot drives on forwards, and -1 if backwards."""
        return self.poses().directions

    @property
    def cusps(self) -> Floats:
        """N x 2: the places where the path changes between forwards and backwards."""
        return self.path[self.poses().cusps]

    @property
    def end(self) -> Pose:
        """`goal`, with the heading in which a vehicle arrives if that was left open."""
        return self.goal if self.steered is None else tuple(self.steered.rows[-1].tolist())

    @property
    def guarantee(self) -> str:
        """What holds for this answer and what does not, in sentences."""
        if self.status is Status.NO_PATH and self.is_proven:
            return "No path exists under this model."
        if self.status in (Status.NO_PATH, Status.GAVE_UP):
            return "It is not guaranteed that no path exists."
        if not self.found:
            return ""
        if self.steered is not None:
            return vehicle_guarantee(self.settings)
        return (
            f"It is {'' if self.optimal else 'not '}guaranteed to be a cheapest path on the grid."
        )

    def poses(self, spacing_m: float | None = None) -> Path:
        """`path`, `headings` and `directions` together, with poses added to keep `spacing_m`."""
        if self.steered is not None:
            return self.steered if spacing_m is None else self.steered.split(spacing_m)
        points = self.path if spacing_m is None else densified(self.path, spacing_m)
        return Path.through(points, self.start, self.goal)


def vehicle_guarantee(settings: Settings) -> str:
    in_place = ", except where it turns in place" * settings.turn_in_place
    return (
        "The whole body stays clear of the walls, and no turn is tighter than "
        f"{settings.turning_radius_m:g} m{in_place}. "
        "The path is not guaranteed to be a cheapest one."
    )
