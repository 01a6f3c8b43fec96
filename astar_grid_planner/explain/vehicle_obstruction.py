"""Why a vehicle has no path: its body, its turning radius, its gears or the goal's heading.

Every remedy that it names has been planned with, and gave a path.
"""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from itertools import takewhile
from threading import Event
from typing import Any

import numpy as np

from ..errors import InputError
from ..geometry.path import BACKWARDS
from ..geometry.poses import Floats, Point, Pose
from ..planning.planner import Planner
from ..planning.settings import Settings
from ..spaces.result import PlanResult, Status
from ..spaces.se2.ends import fitting_places, fitting_yaws, nearest_wall
from ..spaces.se2.tree import Tree
from ..text import as_sentence, describe_heading, describe_place, format_number
from .obstruction import Obstruction, between_the_ends
from .trials import Trials

TRIAL_POPS = 60_000
THREE_POINT_CUSPS = 2
BODY_SHARES = [share / 20 for share in range(2, 20)]
RADIUS_SHARES = [share / 20 for share in range(1, 20)]


class VehicleTrials:
    """One query, planned again with one thing changed. It raises CancelledError on a cancel."""

    def __init__(self, planner: Planner, result: PlanResult, cancel: Event | None) -> None:
        self.planner, self.result, self.cancel = planner, result, cancel

    def plan(self, goal: Pose | None = None, record: bool = False, **changes: Any) -> PlanResult:
        search: dict[str, Any] = {
            "algorithm": "astar",
            "smooth": False,
            "max_expansions": TRIAL_POPS,
        }
        planner = Planner(self.planner.grid, self.planner.settings, **search | changes)
        start, goal = self.result.start, goal or self.result.goal
        result = planner.plan(start, goal, record=record, cancel=self.cancel)
        if result.status is Status.CANCELLED:
            raise CancelledError
        return result

    def largest(
        self, values: Sequence[Any], changes: Callable[[Any], dict[str, Any]]
    ) -> tuple[dict[str, Any], PlanResult] | None:
        """By halving: a late one of these rising values that gives a path, if the first does."""
        best, low, high, trial = None, -1, len(values), 0
        while low + 1 < high:
            if (result := self.plan(**changes(values[trial]))).found:
                best, low = (changes(values[trial]), result), trial
            else:
                high = trial
            trial = (low + high) // 2
        return best

    def furthest(self) -> Point:
        """Where the search gets nearest to the goal."""
        limit = min(self.planner.settings.max_expansions, TRIAL_POPS)
        tree = self.result.recording or self.plan(record=True, max_expansions=limit).recording
        pose = tree.space.pose(tree.furthest()) if isinstance(tree, Tree) else self.result.goal
        return pose[0], pose[1]


def find_vehicle_obstruction(
    planner: Planner, result: PlanResult, cancel: Event | None = None
) -> Obstruction:
    trials = VehicleTrials(planner, result, cancel)
    if result.status not in (Status.NO_PATH, Status.GAVE_UP):
        return _at_an_end(trials)
    if result.status is Status.NO_PATH and result.is_proven:
        return _shut_for_a_disc(trials) or _the_body(trials)
    found = _the_limit(trials) or _the_steering(trials) or _the_body(trials)
    if result.status is Status.GAVE_UP:
        found.sentences.insert(0, as_sentence(result.message))
    elif found.cause != "limit":
        found.sentences.append("The search tries only some poses, so this is not a proof.")
    return found


def _at_an_end(trials: VehicleTrials) -> Obstruction:
    result, vehicle = trials.result, trials.planner.vehicle
    role, kind = result.status.value.split("_")
    pose = result.start if role == "start" else result.goal
    found = Obstruction(role, (pose[0], pose[1]), sentences=[as_sentence(result.message)])
    if kind == "outside" or vehicle is None:
        return found
    clearance = vehicle.clearance
    if len(pose) > 2:
        found.place = nearest_wall(clearance, pose)
        if (yaw := next(fitting_yaws(clearance, pose), None)) is not None:
            found.cause = "heading" if role == "goal" else role
            found.sentences.append(f"It would fit there with a heading of {describe_heading(yaw)}.")
    if (
        place := next(fitting_places(clearance, pose, 2 * clearance.body.reach_m), None)
    ) is not None:
        away = format_number(math.dist(place, pose[:2]), "m")
        same = " with the same heading" * (len(pose) > 2)
        found.sentences.append(f"It would fit{same} at {describe_place(place)}, {away} away.")
    return found


def _shut_for_a_disc(trials: VehicleTrials) -> Obstruction | None:
    """Walls all round, or unknown space, stop a body of any shape."""
    settings, result = trials.planner.settings, trials.result
    reading = ("occupied_threshold", "allow_unknown", "cell_values", "radius_m")
    disc = Planner(trials.planner.grid, "robot", **{n: getattr(settings, n) for n in reading})
    start, goal = (
        tuple(settings.body.middle_at(end)) if len(end) > 2 else end
        for end in (result.start, result.goal)
    )
    if disc.plan(start, goal).status is not Status.NO_PATH:
        return None
    found = between_the_ends(Trials(disc, start, goal, trials.cancel))
    return None if found.cause == "narrow" else found


def _the_limit(trials: VehicleTrials) -> Obstruction | None:
    result, settings = trials.result, trials.planner.settings
    is_usual = settings.max_expansions >= Settings.max_expansions and settings.algorithm == "astar"
    if result.status is not Status.GAVE_UP or is_usual:
        return None
    if not (longer := trials.plan(max_expansions=Settings.max_expansions)).found:
        return None
    text = f"A path exists. A* finds it after {longer.pops + longer.pops_from_goal:,} expansions."
    remedy: dict[str, Any] = {"max_expansions": Settings.max_expansions}
    if settings.algorithm != "astar":
        remedy = {"together": remedy | {"algorithm": "astar"}}
    return Obstruction("limit", trials.furthest(), sentences=[text], would_pass=remedy)


def _the_steering(trials: VehicleTrials) -> Obstruction | None:
    """Each single change that gives a path is named. The first of them is the cause."""
    settings = trials.planner.settings
    reversed_path = None if settings.reverse else trials.plan(reverse=True)
    remedies = [_reversing(reversed_path), _tighter_turns(trials), _another_heading(trials)]
    if reversed_path is not None and len(reversed_path.cusps) > THREE_POINT_CUSPS:
        remedies[:2] = remedies[1::-1]  # to and fro many times only makes up for a wide turn
    if settings.preset == "lattice" and not settings.turn_in_place:
        remedies.append(_turning_in_place(trials))
    if first := next(filter(None, remedies), None):
        for other in filter(None, remedies):
            if other is not first:
                first.sentences.append(other.sentences[-1].replace("would", "would also", 1))
                first.would_pass |= other.would_pass
        return first
    if settings.reverse:
        return None
    if both := _tighter_turns(trials, reverse=True) or _another_heading(trials, reverse=True):
        both.sentences[-1] = both.sentences[-1].replace("with a", "with reverse and a")
        changes = both.would_pass.get("together", both.would_pass)
        both.would_pass = {"together": changes | {"reverse": True}}
    return both


def _reversing(result: PlanResult | None) -> Obstruction | None:
    if result is None or BACKWARDS not in result.directions:
        return None
    x, y = result.path[np.argmax(result.directions == BACKWARDS)].tolist()
    sentences = [
        f"It needs to drive backwards at {describe_place((x, y))}, and reverse is off.",
        "It would pass with reverse.",
    ]
    return Obstruction("reversing", (x, y), sentences=sentences, would_pass={"reverse": True})


def _tighter_turns(trials: VehicleTrials, **others: Any) -> Obstruction | None:
    settings = trials.planner.settings
    own_m = settings.turning_radius_m
    radii_m = sorted({max(round(share * own_m, 2), 0.01) for share in RADIUS_SHARES} - {own_m})
    others |= {"control_set": ""} if settings.control_set else {}
    if not (
        best := trials.largest(radii_m, lambda radius_m: {"turning_radius_m": radius_m} | others)
    ):
        return None
    place, radius_m = trials.furthest(), best[0]["turning_radius_m"]
    sentences = [
        f"With a turning radius of {own_m:g} m, it gets no further than {describe_place(place)}.",
        f"It would pass with a turning radius of {radius_m:g} m.",
    ]
    remedy = _with_own_moves(settings, turning_radius_m=radius_m)
    return Obstruction("turning_radius", place, sentences=sentences, would_pass=remedy)


def _another_heading(trials: VehicleTrials, **others: Any) -> Obstruction | None:
    goal = trials.result.goal
    if len(goal) == 2 or not (free := trials.plan(goal[:2], **others)).found:
        return None
    yaw = round(free.end[2], 3)
    if not trials.plan((*goal[:2], yaw), **others).found:
        yaw = free.end[2]
    sentences = [
        f"It can reach {describe_place(goal)}, but not facing {describe_heading(goal[2])}.",
        f"It would pass with a heading of {describe_heading(yaw)} at the goal.",
    ]
    place = goal[0], goal[1]
    return Obstruction("heading", place, sentences=sentences, would_pass={"goal_yaw_rad": yaw})


def _turning_in_place(trials: VehicleTrials) -> Obstruction | None:
    if not trials.plan(turn_in_place=True, control_set="").found:
        return None
    place = trials.furthest()
    sentences = [
        f"It may not turn in place, and gets no further than {describe_place(place)}.",
        "It would pass with turn_in_place.",
    ]
    remedy = _with_own_moves(trials.planner.settings, turn_in_place=True)
    return Obstruction("turning_radius", place, sentences=sentences, would_pass=remedy)


def _with_own_moves(settings: Settings, **change: Any) -> dict[str, Any]:
    """A control set's file decides the turns, so it must go for them to change."""
    return {"together": change | {"control_set": ""}} if settings.control_set else change


def _the_body(trials: VehicleTrials) -> Obstruction:
    body, bodies = trials.planner.settings.body, []
    for share in BODY_SHARES:
        try:
            bodies.append(body.scaled(share))
        except InputError:
            continue  # a thin body has no area left
    if not (best := trials.largest(bodies, lambda smaller: {"footprint": smaller})):
        place = trials.furthest()
        text = (
            f"It gets no further than {describe_place(place)}, and a smaller body would not help."
        )
        return Obstruction("body", place, sentences=[text])
    smaller, result = best[0]["footprint"], trials.result
    x, y = _widest_gap(trials, best[1].poses().rows) if result.is_proven else trials.furthest()
    sentences = [
        f"The body, {body.size}, is too large to pass at {describe_place((x, y))}.",
        f"It would pass with a body of {smaller.size}.",
    ]
    remedy = {"footprint": [list(corner) for corner in smaller.corners]}
    return Obstruction("body", (x, y), sentences=sentences, would_pass=remedy)


def _widest_gap(trials: VehicleTrials, poses: Floats) -> Point:
    """Where a smaller body's path leaves, for good, the floor that the real one can reach."""
    assert trials.planner.vehicle is not None
    clearance = trials.planner.vehicle.clearance
    cells = [clearance.in_cells(pose) for pose in map(tuple, poses.tolist())]
    last = max(index for index, pose in enumerate(cells) if clearance.connects(cells[0], pose))
    shut = list(takewhile(lambda pose: not clearance.connects(pose, pose), cells[last + 1 :]))
    x, y = clearance.body.middle_at(poses[last + len(shut) // 2]).tolist()
    return x, y
