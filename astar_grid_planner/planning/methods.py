"""A method is an algorithm, or `direct`: going straight for the goal with no search."""

from collections import ChainMap
from collections.abc import Collection
from threading import Event
from typing import Any

from ..errors import InputError
from ..geometry.path import Path
from ..geometry.poses import Pose
from ..search.algorithms import ALGORITHMS
from ..spaces.result import Failure, PlanResult
from ..spaces.settings import Settings
from .planner import Planner

DIRECT = "direct"
METHODS: Collection[str] = ChainMap[str, Any]({DIRECT: None}, ALGORITHMS).keys()
"""It grows when an algorithm is registered."""


def method_title(method: str, settings: Settings | None = None) -> str:
    if method == DIRECT:
        return "Direct, with no search"
    return ALGORITHMS[method].title if settings is None else settings.title


def with_method(settings: Settings, method: str) -> Settings:
    if not isinstance(method, str) or method not in METHODS:
        raise InputError(f"method must be one of {', '.join(METHODS)}, not {method!r}")
    return settings if method == DIRECT else settings.changed(algorithm=method)


def find_route(
    planner: Planner,
    start: Pose,
    goal: Pose,
    *,
    direct: bool = False,
    goal_tolerance_m: float | None = None,
    record: bool = False,
    cancel: Event | None = None,
) -> PlanResult:
    """Plan, or with `direct` skip the search and make the goal the only waypoint."""
    if not direct:
        return planner.plan(
            start, goal, goal_tolerance_m=goal_tolerance_m, record=record, cancel=cancel
        )
    query = planner.query(start, goal)
    if isinstance(ends := planner.disc().family.ends(start, goal), Failure):
        return PlanResult(query, start, goal, ends)
    return PlanResult(query, start, goal, route=Path.through([start[:2], goal[:2]], start, goal))
