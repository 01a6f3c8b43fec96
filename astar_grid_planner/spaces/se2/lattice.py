"""The space of a state lattice. Its states are cell centres, each with one of a few headings."""

import math
from functools import lru_cache

from ...errors import InputError
from ...geometry.polyline import wrap_angle
from ...geometry.poses import Pose
from ..kernels.layout import LEVELS
from .clearance_map import ClearanceMap
from .primitives.control_set import ControlSet, generate_control_set
from .primitives.nav2_control_set import read_control_set
from .primitives.primitive_set import Primitive, PrimitiveSet
from .space import VehicleSpace

MOST_JOIN_STRETCH = 1.25
"""A curve from the start onto the lattice is at most this many times the straight distance."""
MOST_JOIN_STEPS = 12


def control_set_for(clearance: ClearanceMap) -> ControlSet:
    rule, cell_m = clearance.rule, clearance.grid.resolution
    if not rule.control_set:
        radius = rule.turning_radius_m / cell_m
        return generate_control_set(radius, clearance.bin_side, rule.turn_in_place)
    file = read_control_set(rule.control_set)
    if not math.isclose(file.resolution, cell_m, rel_tol=1e-4):
        raise InputError(
            f"the control set is for a resolution of {file.resolution:g} m, and the map's is "
            f"{cell_m:g} m. On this map its turning radius would be "
            f"{file.turning_radius_m * cell_m / file.resolution:.3g} m, not "
            f"{file.turning_radius_m:g} m. Leave out control_set, and one is made for the map"
        )
    return file.control_set


class LatticeSpace(VehicleSpace):
    def __init__(
        self,
        control_set: ControlSet,
        clearance: ClearanceMap,
        start: Pose,
        goal: Pose,
        start_gap_m: float = math.inf,
    ) -> None:
        self.control_set = control_set
        super().__init__(clearance, start, goal, start_gap_m)

    def make_primitive_set(self) -> PrimitiveSet:
        return _primitive_set(self.control_set, self.clearance.bin_side, self.rule.reverse)

    def make_first_moves(self) -> list[tuple[Primitive, ...]]:
        """Short curves from the start, which is not on the lattice, to states that lie ahead."""
        yaws, joins = self.primitive_set.yaws, []
        nearest = sorted(
            range(len(yaws)), key=lambda each: abs(wrap_angle(yaws[each] - self.yaws[-1]))
        )
        for rank, heading in enumerate(nearest if self.rule.turn_in_place else nearest[:2]):
            for move in self.primitive_set.choices[heading * LEVELS]:
                if (move.dx or move.dy) and (rank < 2 or move.heading == heading):
                    joins += self._join(move)
        return [tuple(joins)] * LEVELS

    def turned_round(self, start: Pose, goal: Pose) -> VehicleSpace:
        control_set, clearance = self.control_set.turned_round(), self.clearance.turned_round()
        return LatticeSpace(control_set, clearance, start, goal)

    def _join(self, move: Primitive) -> list[Primitive]:
        """A curve to where this move ends from the start's cell, or further on to avoid a loop."""
        start = self.in_cells(self.start)
        x, y = math.floor(start[0]) + 0.5 + move.dx, math.floor(start[1]) + 0.5 + move.dy
        lines = [
            each
            for each in self.primitive_set.choices[move.heading * LEVELS]
            if each.heading == move.heading and each.dx * move.dx + each.dy * move.dy > 0
        ]
        for _ in range(MOST_JOIN_STEPS):
            dx, dy = x - start[0], y - start[1]
            longest = MOST_JOIN_STRETCH * math.hypot(dx, dy)
            if segments := self.vehicle.clear_curve(
                start, (x, y, self.yaws[move.heading]), longest
            ):
                return [Primitive(dx, dy, move.heading, tuple(segments))]
            if not lines:
                break
            x, y = x + lines[0].dx, y + lines[0].dy
        return []


@lru_cache(maxsize=16)
def _primitive_set(control_set: ControlSet, bin_side: float, reverses: bool) -> PrimitiveSet:
    """The control set with its bins. Near walls a bin is one cell, so no state is lost."""
    choices = [
        (*moves, *(move.backwards() for move in moves if reverses and (move.dx or move.dy)))
        for moves in control_set.moves
    ]
    lines = [
        max(abs(move.dx), abs(move.dy))
        for heading, moves in enumerate(choices)
        for move in moves
        if move.heading == heading
    ]
    side = max(min([int(bin_side + 1e-3), *lines]), 1)
    return PrimitiveSet(
        control_set.yaws,
        tuple(choice for choice in choices for _ in range(LEVELS)),
        (*(max(side // 2**level, 1.0) for level in range(LEVELS - 1)), 1.0),
        (1,) * LEVELS,
    )
