"""Why NavFn has no path, and what to change. Each change is one that Nav2 can make too."""

import math
from dataclasses import dataclass, field, replace

import numpy as np
from scipy import ndimage

from ...geometry.poses import Pose
from ...text import describe_place, format_number
from ..grid.relaxations import SMALLER_DISC
from ..refusals import not_open
from ..relaxation import Cause, Changes, Choices, Relaxation
from ..result import Failure, PlanResult, Status
from .descent import Descent, Ending
from .space import BLOCKED, WaveSpace

DESCENT_ENDINGS = {
    Ending.TOO_LONG: (
        "ran out of steps at {place}. It may take {steps:,} steps, which is 4 for each cell of the "
        "costmap's longer side, and they ended after {length}"
    ),
    Ending.LOOP: "was caught in a loop at {place}, until its {steps:,} steps ran out",
    Ending.FLAT: "found no slope at {place}",
}
CAN_BE_REACHED = "A path to {goal} exists, and another planner finds it."
ONLY_ALONG_EDGE = (
    "NavFn never enters the outermost cells of the costmap, and every path does, as at {place}."
)
MOST_TOLERANCE_M = 2.0


def wave_failure(space: WaveSpace, start: Pose, goal: Pose, ran_out_of_sweeps: bool) -> Failure:
    """For a wave that has reached neither the goal nor a place within its tolerance."""
    if not any(space.neighbours(space.nearest_cell(start))):
        return _blocked(space, start, "start", "is so shut in that NavFn's wave cannot leave it")
    if space.cost_of(space.nearest_cell(goal)) == BLOCKED:
        return _blocked(space, goal, "goal", "is rounded by NavFn into a cell that is blocked")
    if ran_out_of_sweeps:
        reason = f"NavFn stopped its wave at its limit of {space.most_sweeps:,} sweeps"
        return Failure(Status.GAVE_UP, goal, reason, is_proven=False)
    return Failure(Status.NO_PATH, goal)


def descent_failure(space: WaveSpace, descent: Descent) -> Failure:
    points = space.grid.to_metres(descent.points)
    place = tuple(points[-1].round(3).tolist())
    length = format_number(float(np.hypot(*np.diff(points, axis=0).T).sum()), "m", 1)
    ending = DESCENT_ENDINGS[descent.ending].format(
        place=describe_place(place), steps=space.most_descent_steps, length=length
    )
    reason = f"NavFn's wave arrived, but its descent to the start {ending}"
    return Failure(Status.GAVE_UP, place, reason, is_proven=False)


def _blocked(space: WaveSpace, pose: Pose, role: str, otherwise: str) -> Failure:
    if not space.costmap.is_open(*(space.grid.cell_at(pose) or ())):
        return not_open(space.costmap, pose, role)
    x, y = space.nearest_cell(pose)
    if role == "goal" and not (0 < x < space.grid.width - 1 and 0 < y < space.grid.height - 1):
        otherwise = "is at the edge of the costmap, whose outermost cells NavFn never enters"
    return Failure.of_end(role, "blocked", pose, otherwise)


@dataclass(frozen=True)
class AnotherPlanner(Choices):
    at: Pose | None = None
    """Where NavFn stopped. With none, it is where the other planner's path meets the edge."""
    space: WaveSpace | None = field(default=None, repr=False)

    def place(self, trial: PlanResult) -> Pose | None:
        if self.at is not None or self.space is None:
            return self.at
        on_edge = self.space.blocked.flat[self.space.grid.ids_at(trial.path)]
        return tuple(trial.path[on_edge.argmax()].tolist())


def navfn_relaxations(space: WaveSpace, result: PlanResult) -> list[Relaxation]:
    failure, query = result.failure, result.query
    assert failure is not None
    # Smac 2D has no tolerance of its own here, so it is given NavFn's only if it needs that.
    smac: list[Changes] = [{"preset": "smac2d", "goal_tolerance_m": query.goal_tolerance_m}]
    smac.append({"preset": "smac2d", "goal_tolerance_m": 0.0})
    other = AnotherPlanner(Cause.LIMIT, smac, lambda _: "Smac 2D, a search with no such limit")
    if failure.status is Status.GAVE_UP:
        flip = {"use_astar": not space.use_astar}
        phrase = "use_astar" if flip["use_astar"] else "use_astar off"
        return [
            replace(other, finding=CAN_BE_REACHED, at=failure.place),
            Choices(Cause.LIMIT, [flip], lambda _: phrase),
        ]
    found: list[Relaxation] = [SMALLER_DISC] if result.settings.radius_m > 0 else []
    if failure.status is Status.GOAL_BLOCKED:
        found.insert(0, _more_tolerance(space, query.goal_tolerance_m))
    elif failure.status is Status.NO_PATH and _joined_by_the_edge(space, result):
        found.insert(0, replace(other, finding=ONLY_ALONG_EDGE, space=space))
    return found


def _more_tolerance(space: WaveSpace, own_m: float) -> Relaxation:
    step_m = round(space.grid.resolution, 3) or 0.001
    most = max(math.ceil(MOST_TOLERANCE_M / step_m), 3)
    values = (round(count * step_m, 3) for count in range(most, 0, -1))
    steps = [{"goal_tolerance_m": each} for each in values if each > own_m]
    phrase = "a tolerance of {goal_tolerance_m:g} m, which ends the path short of the goal"
    return Relaxation(Cause.GOAL, steps, phrase.format_map, moves_an_end=True)


def _joined_by_the_edge(space: WaveSpace, result: PlanResult) -> bool:
    """Would the wave reach the goal if it could enter the outermost cells?"""
    (x, y), (goal_x, goal_y) = map(space.nearest_cell, (result.start, result.goal))
    is_open = ~space.costmap.blocked
    is_open[y, x] = True
    regions = ndimage.label(is_open)[0]
    return bool(regions[y, x] == regions[goal_y, goal_x])
