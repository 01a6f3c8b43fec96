"""Why there is no path: what is at fault, where it is, and what would pass.

The `place` of each cause: for `start`, `goal` and `via`, that point. For `walls`, a wall cell where
the two rooms are nearest. For `keepout` and `unknown`, such a cell that is in the way. For
`narrow`, the narrowest place in the widest gap. For `heading`, the goal, or the wall that the body
overlaps there. For `reversing`, where the path must first go backwards. For `search`, the start.
Otherwise it is the furthest that the search gets, or for `body` the widest gap.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from threading import Event
from typing import Any

import numpy as np

from ..geometry.poses import Point, Pose
from ..grid.grid_map import GridMap
from ..planning.planner import Planner
from ..spaces.relaxation import Cause, Relaxation
from ..spaces.result import PlanResult, Status
from ..text import rounded
from .blockage import IN_UNKNOWN, IN_ZONE, Blockage, find_blockage, nearest_to
from .trials import Remedy, Trials

NO_ZONES = Relaxation(Cause.KEEPOUT, [{"keepout": None}], lambda _: "no keepout zones")
INTO_UNKNOWN = Relaxation(
    Cause.UNKNOWN,
    [{"allow_unknown": True}],
    lambda _: "allow_unknown",
    "Unknown space is in the way, and it gets no further than {place}.",
)
NO_REMEDY = "It gets no further than {place}, and no change that was tried gives a path."


@dataclass(frozen=True, eq=False)
class Obstruction:
    result: PlanResult
    """The one that has no path."""
    cause: Cause
    place: Point
    finding: str = ""
    """As in a Blockage. Empty if the result's own failure says all."""
    remedies: Sequence[Remedy] = ()
    nearest_reachable: Pose | None = None

    @property
    def largest_radius_m(self) -> float | None:
        """To the millimetre below. None if a smaller disc is not enough."""
        changes = (each.changes for each in self.remedies)
        return next((each["radius_m"] for each in changes if each.keys() == {"radius_m"}), None)

    def report(self) -> dict[str, Any]:
        would_pass: dict[str, Any] = {}
        for changes in (each.changes for each in self.remedies):
            would_pass = (changes if len(changes) == 1 else {"together": changes}) | would_pass
        nearest = self.nearest_reachable
        return {
            "cause": self.cause.value,
            "place": list(map(rounded, self.place)),
            "largest_radius_m": self.largest_radius_m,
            "nearest_reachable": nearest and list(map(rounded, nearest[:2])),
            "would_pass": would_pass,
        }


def why_no_path(
    planner: Planner, result: PlanResult, cancel: Event | None = None, places: Sequence[Pose] = ()
) -> Obstruction:
    """Ask the same question of easier models. Raises CancelledError once `cancel` is set.

    If the result is one leg of a path through `places`, each remedy holds for that whole path.
    """
    failure = result.failure
    assert failure is not None
    x, y = failure.place[:2]
    if failure.status in (Status.SEARCH_FAILED, Status.CANCELLED):
        return Obstruction(result, Cause.SEARCH, (x, y))
    trials = Trials(
        planner, places or (result.query.start, result.goal), cancel, result.query.goal_tolerance_m
    )
    relaxations = planner.family.relaxations(result)
    if places:
        relaxations = [each for each in relaxations if not each.moves_an_end]
    if planner.grid.without_keepout is not None:
        relaxations.insert(0, NO_ZONES)
    if not planner.settings.allow_unknown and planner.costmap.unknown.any():
        relaxations.append(INTO_UNKNOWN)
    remedies = trials.remedies(relaxations)
    if not failure.role:
        blockage = _blockage(trials, result, remedies)
    elif failure.role == "goal" and remedies and remedies[0].changes.keys() == {"goal_yaw_rad"}:
        blockage = Blockage(Cause.HEADING, (x, y), "")
    elif failure.role == "goal" and (nearer := _within_tolerance(trials, remedies)):
        blockage = _blockage(trials, nearer, remedies)
    else:
        blockage = Blockage(Cause(failure.role), (x, y), "")
    if blockage.cause is Cause.WALLS:  # a path that stops short ends on the wrong side of them
        remedies = [each for each in remedies if not each.short_by_m]
    return Obstruction(result, *blockage, remedies, _nearest_reachable(trials, result))


def _within_tolerance(trials: Trials, remedies: Sequence[Remedy]) -> PlanResult | None:
    """The failure to reach the place at which the first remedy's path stops short of the goal."""
    if not (trials.tolerance_m and remedies) or any(
        each.moves_an_end for each, _ in remedies[0].parts
    ):
        return None
    trial = trials.plan(remedies[0].changes)
    nearer = trials.between(trials.places[0], trial.goal)
    return nearer if nearer.status is Status.NO_PATH else None


def _blockage(trials: Trials, result: PlanResult, remedies: Sequence[Remedy]) -> Blockage:
    """What stands between two ends that are both in order."""
    planner, family, zones = trials.planner, trials.planner.family, trials.planner.grid.keepout
    disc = planner.disc()
    ends = family.middle(result.start), family.middle(result.goal)
    is_same = disc is planner and len(trials.places) == 2 and not trials.tolerance_m
    on_disc = trials if is_same else Trials(disc, ends, trials.cancel)
    shut = find_blockage(on_disc) if on_disc.plan({}).status is Status.NO_PATH else None
    loosened = {each.cause: each for remedy in remedies[:1] for each, _ in remedy.parts}
    # What stops a disc stops any robot, unless it can jump. Then a trial must show the cause.
    if shut is not None and family.may_jump and shut.cause not in loosened:
        is_shown = shut.cause is Cause.WALLS and not remedies and _passes_with_no_walls(trials)
        shut = shut if is_shown else None
    if shut is not None and (shut.cause in (Cause.WALLS, Cause.KEEPOUT) or not remedies):
        return shut
    if not remedies:
        cause = Cause.LIMIT if result.status is Status.GAVE_UP else Cause.MOVES
        return Blockage(cause, _furthest(trials, result), NO_REMEDY)
    first, trial = remedies[0].parts[0][0], trials.plan(remedies[0].changes)
    if first is NO_ZONES and zones is not None:
        return Blockage(Cause.KEEPOUT, nearest_to(planner.grid, zones, trial.path), IN_ZONE)
    if first is INTO_UNKNOWN and shut is not None and shut.cause is Cause.NARROW:
        place = nearest_to(planner.grid, planner.costmap.unknown, trial.path)
        return Blockage(Cause.UNKNOWN, place, IN_UNKNOWN)
    if shut is not None:
        body = loosened.get(Cause.BODY) if shut.cause is Cause.NARROW else None
        return Blockage(Cause.BODY, shut.place, body.finding) if body else shut
    x, y, *_ = first.place(trial) or _furthest(trials, result)
    return Blockage(first.cause, (x, y), first.finding)


def _passes_with_no_walls(trials: Trials) -> bool:
    grid = trials.planner.grid
    empty = GridMap(np.zeros_like(grid.data), grid.resolution, grid.origin)
    return (
        Trials(Planner(empty, trials.planner.settings), trials.places, trials.cancel).plan({}).found
    )


def _furthest(trials: Trials, result: PlanResult) -> Point:
    trace = result.recording or trials.between(result.start, result.goal, record=True).recording
    pose = trials.planner.family.furthest(trace, result.goal) if trace else result.start
    return pose[0], pose[1]


def _nearest_reachable(trials: Trials, result: PlanResult) -> Pose | None:
    """It has been planned to, as it is printed."""
    planner = trials.variant({})
    for pose in planner.family.nearest_reachable(result.start, result.goal):
        if planner.family.may_jump and planner.grid.cell_at(pose) == planner.grid.cell_at(
            result.goal
        ):
            return None  # it is the goal's heading that fails, and not its place
        if trials.between(result.start, [round(each, 3) for each in pose]).found:
            return pose
    return None
