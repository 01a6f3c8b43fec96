"""A method is an algorithm, or `direct`: going straight for the goal with no search."""

from collections import ChainMap
from collections.abc import Collection
from threading import Event
from typing import Any

import numpy as np

from ..errors import InputError
from ..geometry.poses import Pose
from ..spaces.algorithms import ALGORITHMS
from ..spaces.grid.ends import Refusal
from ..spaces.result import PlanResult, Status
from .planner import Planner
from .settings import Settings

DIRECT = "direct"
METHODS: Collection[str] = ChainMap[str, Any]({DIRECT: None}, ALGORITHMS).keys()
"""It grows when an algorithm is registered."""


def method_title(method: str, settings: Settings | None = None) -> str:
    if method == DIRECT:
        return "Direct, with no search"
    forms = {"car": "Hybrid-{}", "lattice": "{} on a state lattice"}
    return forms.get(settings.preset if settings else "", "{}").format(ALGORITHMS[method].title)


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
    goal_tolerance_m: float = 0.0,
    record: bool = False,
    cancel: Event | None = None,
) -> PlanResult:
    """Plan, or with `direct` skip the search and make the goal the only waypoint."""
    if not direct:
        return planner.plan(
            start, goal, goal_tolerance_m=goal_tolerance_m, record=record, cancel=cancel
        )
    if isinstance(ends := planner.join_ends(start, goal), Refusal):
        return PlanResult(ends.status, planner.settings, start, goal, ends.message)
    path = np.array([start[:2], goal[:2]], dtype=np.float64)
    return PlanResult(Status.FOUND, planner.settings, start, goal, path=path, grid_path=path)
