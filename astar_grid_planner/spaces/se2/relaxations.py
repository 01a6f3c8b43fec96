"""What to loosen when a vehicle has no path: its gears, its turns, its ends or its body."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ...errors import InputError
from ...geometry.footprint import Footprint
from ...geometry.path import BACKWARDS
from ...geometry.poses import Pose
from ...text import describe_heading, describe_place
from ..relaxation import Cause, Changes, Choices, Plan, Relaxation, another_place, limit_relaxations
from ..result import PlanResult
from .clearance_map import ClearanceMap
from .ends import fits, fitting_places, fitting_yaws, gap_m
from .settings import LEAST_PADDING_M, VehicleSettings

THREE_POINT_CUSPS = 2
SHARES = [share / 20 for share in range(1, 20)]
SPARE_SHARES = (0.5, 0.25, 0)
"""The nearest place where the body fits may be too tight to drive to, so roomier ones are tried."""


class Reversing(Relaxation):
    def place(self, trial: PlanResult) -> Pose:
        return tuple(trial.path[np.argmax(trial.directions == BACKWARDS)].tolist())

    def is_makeshift(self, trial: PlanResult) -> bool:
        return len(trial.cusps) > THREE_POINT_CUSPS  # to and fro, because the turn is too wide


@dataclass(frozen=True)
class AnotherHeading(Choices):
    """Its first step leaves the heading open."""

    role: str = "goal"

    def tightest(self, plan: Plan) -> Changes | None:
        if not (free := plan(self.steps[0])).found:
            return None
        yaw = free.start[2] if self.role == "start" else free.end[2]
        taken = ({f"{self.role}_yaw_rad": each} for each in (round(yaw, 3), yaw))
        return next((step for step in (*self.steps[1:], *taken) if plan(step).found), None)

    def place(self, trial: PlanResult) -> Pose:
        return trial.goal


def vehicle_relaxations(clearance: ClearanceMap, result: PlanResult) -> list[Relaxation]:
    settings, found = clearance.rule, limit_relaxations(result)
    if not settings.reverse:
        finding = "It needs to drive backwards at {place}, and reverse is off."
        found.append(Reversing(Cause.REVERSING, [{"reverse": True}], lambda _: "reverse", finding))
    found += _tighter_turns(settings)
    for role, pose in (("start", result.query.start), ("goal", result.goal)):
        found += _other_ends(clearance, role, pose)
    return [*found, _smaller_body(settings)]


def _tighter_turns(settings: VehicleSettings) -> list[Relaxation]:
    own_m, others = settings.turning_radius_m, dict[str, object]()
    if settings.control_set:  # its file decides the turns, so it must go for them to change
        others = {"control_set": "", "turn_in_place": settings.turn_in_place}
    radii_m = sorted({max(round(share * own_m, 2), 0.01) for share in SHARES} - {own_m})
    found = [
        Relaxation(
            Cause.TURNING_RADIUS,
            [others | {"turning_radius_m": radius_m} for radius_m in radii_m],
            "a turning radius of {turning_radius_m:g} m".format_map,
            f"With a turning radius of {own_m:g} m, it gets no further than {{place}}.",
        )
    ]
    if "turn_in_place" in settings.options and not settings.turn_in_place:
        finding = "It may not turn in place, and gets no further than {place}."
        steps = [others | {"turn_in_place": True}]
        found.append(Relaxation(Cause.TURNING_RADIUS, steps, lambda _: "turn_in_place", finding))
    return found


def _other_ends(clearance: ClearanceMap, role: str, pose: Pose) -> list[Relaxation]:
    """Another heading for any goal, and another heading or place for an end that is refused."""
    if clearance.grid.cell_at(pose) is None:
        return []
    key, body, found = f"{role}_yaw_rad", clearance.body, list[Relaxation]()
    if len(pose) == 2:
        is_refused = next(fitting_yaws(clearance, pose), None) is None
    elif role == "start":
        is_refused = gap_m(clearance, pose) < LEAST_PADDING_M
    else:
        is_refused = not fits(clearance, pose)
    if len(pose) > 2 and (is_refused or role == "goal"):
        nearest = [round(yaw, 3) for yaw in islice(fitting_yaws(clearance, pose), is_refused)]
        found.append(
            AnotherHeading(
                Cause.HEADING,
                [{key: yaw} for yaw in (None, *nearest)],
                lambda changes: f"a heading of {describe_heading(changes[key])} at the {role}",
                f"It can reach {describe_place(pose)}, but not facing {describe_heading(pose[2])}.",
                moves_an_end=True,
                role=role,
            )
        )
    if is_refused:
        spares_m = (share * body.outer_radius_m for share in SPARE_SHARES)
        nearby = (fitting_places(clearance, pose, 2 * body.reach_m, each) for each in spares_m)
        found.append(another_place(role, pose, filter(None, (next(each, None) for each in nearby))))
    return found


def _smaller_body(settings: VehicleSettings) -> Relaxation:
    steps: list[Changes] = []
    for share in SHARES[1:]:
        with suppress(InputError):  # a thin body has no area left
            corners = [list(corner) for corner in settings.body.scaled(share).corners]
            radius_m = max(round(share * settings.radius_m, 3), 0.001)
            steps.append({"footprint": corners} if settings.footprint else {"radius_m": radius_m})

    def phrase(changes: Changes) -> str:
        if settings.footprint:
            return f"a body of {Footprint.read(changes['footprint']).size}"
        return f"a radius of {changes['radius_m']:g} m"

    finding = f"The body, {settings.body.size}, is too large to pass at {{place}}."
    return Relaxation(Cause.BODY, steps, phrase, finding, is_last_resort=True)
