"""Why NavFn has no path, and what to change. Each change is one that Nav2 can make too."""

import math
from dataclasses import dataclass, field
from typing import Any

from ...geometry.polyline import segment_lengths
from ...geometry.poses import Pose
from ...grid.grid_map import Cell
from ...grid.regions import Regions
from ...text import describe_place, format_number
from ..grid.relaxations import SMALLER_DISC
from ..refusals import not_open
from ..relaxation import Cause, Changes, Choices, Relaxation, another_place
from ..result import Failure, PlanResult, Query, Status
from .descent import Descent, Ending
from .space import BLOCKED, WaveSpace
from .tolerance import nearest_sample

DESCENT_ENDINGS = {
    Ending.TOO_LONG: (
        "ran out of steps after {length}, at {place}. It may take only {steps:,} steps of about "
        "half a cell, which is 4 for each cell of the costmap's longer side"
    ),
    Ending.LOOP: "was caught in a loop at {place}, until its {steps:,} steps ran out",
    Ending.FLAT: "found no slope at {place}",
}
CAN_BE_REACHED = "A path to {goal} exists."
CAN_BE_NEARED = "A path to a place within the tolerance of {goal} exists."
ONLY_ALONG_EDGE = (
    "NavFn never enters the outermost cells of the costmap, and every path does, as at {place}."
)
MOST_TOLERANCE_M = 2.0


def wave_failure(space: WaveSpace, query: Query, ran_out_of_sweeps: bool) -> Failure:
    """For a wave that has reached neither the goal nor a place within its tolerance."""
    start, goal = query.start, query.goal
    if not any(space.neighbours(space.nearest_cell(start))):
        return _blocked(space, start, "start", "is so shut in that NavFn's wave cannot leave it")
    is_blocked = space.cost_of(space.nearest_cell(goal)) == BLOCKED
    if is_blocked and not nearest_sample(space, space.costs, BLOCKED, goal, query.goal_tolerance_m):
        return _blocked(space, goal, "goal", "is rounded by NavFn into a cell that is blocked")
    if ran_out_of_sweeps:
        reason = f"NavFn stopped its wave at its limit of {space.most_sweeps:,} sweeps"
        return Failure(Status.GAVE_UP, goal, reason, is_proven=False)
    return Failure(Status.NO_PATH, goal)


def descent_failure(space: WaveSpace, descent: Descent) -> Failure:
    points = space.grid.to_metres(descent.points)
    place = tuple(points[-1].round(3).tolist())
    length = format_number(float(segment_lengths(points).sum()), "m", 1)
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
    if failure.status is Status.GAVE_UP:
        flip = {"use_astar": not space.use_astar}
        phrase = "use_astar" if flip["use_astar"] else "use_astar off"
        is_exact = _are_joined(space, query.start, space.grid.cell_at(query.goal))
        finding = CAN_BE_REACHED if is_exact else CAN_BE_NEARED
        return [
            _another_planner(query, is_exact, finding, at=failure.place),
            Choices(Cause.LIMIT, [flip], lambda _: phrase),
        ]
    found: list[Relaxation] = [SMALLER_DISC] if result.settings.radius_m > 0 else []
    if failure.status is Status.GOAL_BLOCKED:
        found.insert(0, _more_tolerance(space, query.goal_tolerance_m))
    elif failure.status is Status.START_BLOCKED:
        if space.costmap.walls.mask[(space.grid.cell_at(query.start) or ())[::-1]]:
            found = []  # a tiny robot could leave it, but none stands in a wall
        found.insert(0, another_place("start", query.start, _other_starts(space, query)))
    elif failure.status is Status.NO_PATH:
        nearest = space.nearest_of(~space.blocked, query.goal)
        if _are_joined(space, query.start, nearest):
            is_exact = _are_joined(space, query.start, space.grid.cell_at(query.goal))
            found.insert(0, _another_planner(query, is_exact, ONLY_ALONG_EDGE, space=space))
    return found


def _another_planner(query: Query, is_exact: bool, finding: str, **where: Any) -> Relaxation:
    """The preset smac2d has no tolerance, so it gets NavFn's if the goal itself is out of reach."""
    step: Changes = {"preset": "smac2d"}
    if not is_exact:
        step["goal_tolerance_m"] = query.goal_tolerance_m
    if query.settings.given.get("use_astar"):  # that preset would refuse it
        step["use_astar"] = False
    return AnotherPlanner(
        Cause.LIMIT, [step], lambda _: "Smac 2D in place of NavFn", finding, **where
    )


def _other_starts(space: WaveSpace, query: Query) -> list[Pose]:
    """The nearest open cell may lie in a pocket, so the goal's own region is tried too."""
    if not (is_open := ~space.blocked).any():
        return []
    regions = Regions(space.blocked, diagonally=False)
    goals = regions.cells(regions.label_at(space.nearest_of(is_open, query.goal)))
    return [space.place_in(space.nearest_of(each, query.start)) for each in (goals, is_open)]


def _more_tolerance(space: WaveSpace, own_m: float) -> Relaxation:
    step_m = round(space.grid.resolution, 3) or 0.001
    most = max(math.ceil(MOST_TOLERANCE_M / step_m), 3)
    values = (round(count * step_m, 3) for count in range(most, 0, -1))
    steps = [{"goal_tolerance_m": each} for each in values if each > own_m]
    phrase = "a tolerance of {goal_tolerance_m:g} m"
    return Relaxation(Cause.GOAL, steps, phrase.format_map, moves_an_end=True)


def _are_joined(space: WaveSpace, start: Pose, cell: Cell | None) -> bool:
    """Would a wave with no limit reach this cell, if it could enter the outermost ones too?"""
    blocked, first = space.costmap.blocked.copy(), space.nearest_cell(start)
    blocked[first[::-1]] = False
    regions = Regions(blocked, diagonally=False)
    return cell is not None and regions.label_at(first) == regions.label_at(cell)
