"""A restriction that may be loosened when there is no path, and how far it must be."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any

from ..geometry.poses import Pose
from ..text import describe_place, format_number
from .result import PlanResult, Status
from .settings import LimitedSettings

Changes = dict[str, Any]
"""New values of settings. The query itself changes by `start` and `goal`, each an (x, y), by
`start_yaw_rad` and `goal_yaw_rad`, and by `keepout`, which can only be None."""
Plan = Callable[[Changes], PlanResult]


class Cause(str, Enum):
    START = "start"
    GOAL = "goal"
    VIA = "via"
    WALLS = "walls"
    KEEPOUT = "keepout"
    UNKNOWN = "unknown"
    NARROW = "narrow"
    BODY = "body"
    TURNING_RADIUS = "turning_radius"
    REVERSING = "reversing"
    HEADING = "heading"
    STEP_COST = "step_cost"
    MOVES = "moves"
    LIMIT = "limit"
    SEARCH = "search"


def moved(pose: Pose, role: str, changes: Changes) -> Pose:
    """A start or a goal with these changes. A yaw of None leaves the heading open."""
    yaw = changes.get(f"{role}_yaw_rad", (*pose, None)[2])
    return (*changes.get(role, pose[:2]), *([] if yaw is None else [yaw]))


@dataclass(frozen=True)
class Relaxation:
    cause: Cause
    steps: Sequence[Changes]
    """The loosest first. Their values are as a user would type them."""
    phrase: Callable[[Changes], str]
    """What follows "It would pass with"."""
    finding: str = "It gets no further than {place}."
    """What is at fault, if loosening this gives a path."""
    is_last_resort: bool = False
    moves_an_end: bool = False

    def tightest(self, plan: Plan) -> Changes | None:
        """By halving: a late step that gives a path, if the first does."""
        low, high, trial = -1, len(self.steps), 0
        while low + 1 < high:
            low, high = (trial, high) if plan(self.steps[trial]).found else (low, trial)
            trial = (low + high) // 2
        return self.steps[low] if low >= 0 else None

    def place(self, trial: PlanResult) -> Pose | None:
        """Where the restriction is felt, if the path without it shows that."""
        return None

    def is_makeshift(self, trial: PlanResult) -> bool:
        """Does the path without it only make up for another restriction?"""
        return False


class Choices(Relaxation):
    """Its steps are in no order of strength, so each is tried, from the last."""

    def tightest(self, plan: Plan) -> Changes | None:
        return next((step for step in reversed(self.steps) if plan(step).found), None)


def another_place(role: str, end: Pose, places: Iterable[Pose]) -> Relaxation:
    """Move a start or a goal that is refused. The furthest of the places comes first."""

    def phrase(changes: Changes) -> str:
        away = format_number(math.dist(changes[role], end[:2]), "m")
        return f"the {role} at {describe_place(changes[role])}, {away} away"

    steps = [{role: [round(x, 3), round(y, 3)]} for x, y, *_ in places]
    return Choices(Cause(role), steps, phrase, moves_an_end=True)


USUAL_SEARCH = Relaxation(Cause.LIMIT, [{"algorithm": "astar"}], lambda _: "A*")


def limit_relaxations(result: PlanResult) -> list[Relaxation]:
    """For a search that gave up: the usual limit if its own is lower, and the usual search."""
    if result.status is not Status.GAVE_UP:
        return []
    usual, phrase = LimitedSettings.max_expansions, "a limit of {max_expansions:,} expansions"
    steps = (
        [{"max_expansions": usual}]
        if result.settings.given.get("max_expansions", usual) < usual
        else []
    )
    limit = Relaxation(Cause.LIMIT, steps, phrase.format_map)
    return [limit] if result.settings.algorithm == "astar" else [limit, USUAL_SEARCH]
