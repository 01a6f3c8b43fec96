"""Plan through several places in order, and make one Path of the legs."""

from collections.abc import Sequence
from threading import Event

from ..geometry.path import Path
from ..geometry.poses import Pose
from ..spaces.result import PlanResult
from .planner import Planner

POSE_SPACING_CELLS = 1.5
"""Nav2's controllers expect a pose about every cell, and a diagonal step is this short."""


def plan_legs(
    planner: Planner, places: Sequence[Pose], tolerance_m: float = 0.0, cancel: Event | None = None
) -> list[PlanResult]:
    """A result for each leg, up to the first that fails. The tolerance holds for each goal."""
    legs: list[PlanResult] = []
    start = places[0]
    for goal in places[1:]:
        leg = planner.plan(start, goal, goal_tolerance_m=tolerance_m, cancel=cancel)
        legs.append(leg)
        if not leg.found:
            break
        start = leg.end
    return legs


def path_to_send(legs: Sequence[PlanResult], resolution: float) -> Path:
    spacing_m = POSE_SPACING_CELLS * resolution
    return Path.joined(
        [leg.route.spaced(spacing_m) if leg.settings.smooth else leg.route for leg in legs]
    )
