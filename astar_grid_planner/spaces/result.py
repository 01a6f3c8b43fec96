"""A query, and what it gives back."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..geometry.path import NO_PATH, Path
from ..geometry.poses import Floats, Pose
from ..grid.grid_map import read_only
from ..grid.map_record import MapRecord
from ..search.outcome import RefusedPath
from ..search.trace import Trace
from ..text import describe_place, describe_pose
from .settings import Settings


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


class Query(NamedTuple):
    map_record: MapRecord
    """The map as it was, so that the query can be drawn and asked again."""
    settings: Settings
    start: Pose
    goal: Pose
    goal_tolerance_m: float = 0.0
    asked_s: float = 0.0


class Failure(NamedTuple):
    """Why a query has no path. `explain` finds the deeper cause."""

    status: Status
    place: Pose
    reason: str = ""
    """For a start or a goal that is refused, `{}` stands for its name."""
    role: str = ""
    """`start` or `goal`, if that end is refused."""
    is_proven: bool = True
    """With `no_path`: False if the search tries only some states, and may have missed a path."""
    is_from_marks: bool = False
    """There would be a path without what a laser has seen."""
    refused: RefusedPath | None = None
    line: int | None = None
    """With `search_failed`: what it returned, and where in its file it failed."""

    @classmethod
    def of_end(cls, role: str, kind: str, pose: Pose, problem: str) -> Failure:
        return cls(Status(f"{role}_{kind}"), pose, f"{{}} {describe_place(pose)} {problem}", role)

    def describe(self, name: str = "") -> str:
        """The reason in words. A refused end may be called by another name."""
        return self.reason.format(name or f"the {self.role}") if self.role else self.reason


@dataclass(frozen=True, eq=False, slots=True)
class PlanResult:
    """It has a path or a failure, and never changes."""

    query: Query = field(repr=False)
    start: Pose
    """The query's, with the heading that was chosen if it had none and needs one."""
    goal: Pose
    """The query's, or the one that its goal tolerance let replace it."""
    failure: Failure | None = None
    route: Path = field(default=NO_PATH, repr=False)
    length: float | None = None
    """Of `path`, in metres."""
    cost: float | None = None
    """What the search minimised, in metres: the cost of `grid_path`."""
    optimal: bool = False
    """Is `cost` guaranteed to be the least that any path in the space has?"""
    pops_done: int = 0
    """The pops of the search that really ran. In the faster order, they are not `pops`."""
    recording: Trace[Any] | None = field(default=None, repr=False)
    searched: Floats | None = field(default=None, repr=False)
    """`grid_path`, where that is not `path`."""
    count_pops: Callable[[], int] | None = field(default=None, repr=False)
    """Runs the search in the documented order. None if it ran in that order."""
    pops_from_goal: int = 0
    """Those of the second search that a vehicle runs from the goal, if the first is long."""
    remark: str = field(default="", repr=False)
    """What else to know about the path, in sentences."""
    answered_s: float = field(default_factory=perf_counter, repr=False)

    @property
    def status(self) -> Status:
        return Status.FOUND if self.failure is None else self.failure.status

    @property
    def found(self) -> bool:
        return self.failure is None

    @property
    def is_proven(self) -> bool:
        return self.failure is None or self.failure.is_proven

    @property
    def message(self) -> str:
        """Why there is no path, in words. Empty when there is one."""
        if (failure := self.failure) is None:
            return ""
        text = failure.describe()
        if failure.status is Status.NO_PATH:
            name = describe_pose if self.settings.takes_headings else describe_place
            ends = f"{name(self.goal)} cannot be reached from {name(self.start)}"
            text = f"{ends}: {text}" if text else ends
        if failure.is_from_marks:
            text += ", because of something that the laser has seen"
        return text

    @property
    def settings(self) -> Settings:
        return self.query.settings

    @property
    def model(self) -> str:
        return self.settings.model

    @property
    def query_s(self) -> float:
        """The time that this query took. Work for the whole map is in `Planner.preparation_s`."""
        return self.answered_s - self.query.asked_s

    @property
    def short_by_m(self) -> float:
        return math.dist(self.goal[:2], self.query.goal[:2])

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
    def path(self) -> Floats:
        """N x 2, in metres."""
        return read_only(self.route.points)

    @property
    def grid_path(self) -> Floats:
        """The points that the search chose, before exact ends and smoothing."""
        return self.path if self.searched is None else read_only(self.searched)

    @property
    def headings(self) -> Floats:
        """The body's yaw at each point of `path`."""
        return read_only(self.route.headings)

    @property
    def directions(self) -> NDArray[np.int8]:
        """At each point of `path`: 1 if the robot drives on forwards, and -1 if backwards."""
        return read_only(self.route.directions)

    @property
    def cusps(self) -> Floats:
        """N x 2: the places where the path changes between forwards and backwards."""
        return self.path[self.route.cusps]

    @property
    def end(self) -> Pose:
        """`goal`, with the heading in which the path arrives if that was left open."""
        return self.route.end(self.goal)

    @property
    def guarantee(self) -> str:
        """What holds for this answer and what does not, in sentences."""
        if self.status is Status.NO_PATH and self.is_proven:
            return "No path exists under this model."
        if self.status in (Status.NO_PATH, Status.GAVE_UP):
            return "It is not guaranteed that no path exists."
        return self.settings.guarantee(self.optimal) if self.found else ""
