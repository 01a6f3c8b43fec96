"""The space of Hybrid-A*. A move is a short line or arc, and may end anywhere in a cell."""

import math
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from ...geometry.poses import Pose
from ..kernels.layout import LEVELS
from .primitives.primitive_set import Primitive, PrimitiveSet
from .space import VehicleSpace

STEP_BINS = 1.5
"""A straight move is longer than a bin's diagonal, so that it always leaves its bin."""
GENTLE_RADII = 8
"""Beside a wall, the tightest turn would swing the tail into it. There a wide arc is tried too."""
FEWEST_HEADINGS, MOST_HEADINGS = 16, 72
"""In open space. Each level has twice as many."""


class Steering(NamedTuple):
    """What decides the moves. Lengths are in cells."""

    radius: float
    bin_side: float
    reverses: bool
    turns_in_place: bool


class CarSpace(VehicleSpace):
    def make_primitive_set(self) -> PrimitiveSet:
        return _primitive_set(self._steering)

    def make_first_moves(self) -> list[tuple[Primitive, ...]]:
        heading, yaw = self.start.heading, self.yaws[-1]
        return [car_moves(heading, yaw, level, self._steering) for level in range(LEVELS)]

    def turned_round(self, start: Pose, goal: Pose) -> VehicleSpace:
        return CarSpace(self.clearance.turned_round(), start, goal)

    @property
    def _steering(self) -> Steering:
        rule = self.rule
        return Steering(self.radius, self.clearance.bin_side, rule.reverse, rule.turn_in_place)


def car_moves(heading: int, yaw: float, level: int, steering: Steering) -> tuple[Primitive, ...]:
    """A line, and turns to the left and right. A turn ends on a bin's heading."""
    radius, bin_side, reverses, turns_in_place = steering
    step = STEP_BINS * bin_side / 2**level
    moves = [Primitive(step * math.cos(yaw), step * math.sin(yaw), heading, ((step, 0.0, 0.0),))]
    count = _heading_count(radius, bin_side) * 2**level
    radii = [radius, GENTLE_RADII * radius] if level else [radius]
    if turns_in_place:
        radii.append(0.0)
    for arc_radius, steer in product(radii, (1, -1)):
        sector = round(yaw / math.tau * count) + steer
        new_yaw = sector * math.tau / count
        dx = steer * arc_radius * (math.sin(new_yaw) - math.sin(yaw))
        dy = steer * arc_radius * (math.cos(yaw) - math.cos(new_yaw))
        arc = arc_radius * abs(new_yaw - yaw), 0.0, new_yaw - yaw
        moves.append(Primitive(dx, dy, sector % count * 2 ** (LEVELS - 1 - level), (arc,)))
    return (*moves, *(move.backwards() for move in moves if reverses and (move.dx or move.dy)))


def _heading_count(radius: float, bin_side: float) -> int:
    """So many that an arc is about as long as a bin. They include the axes and diagonals."""
    return min(max(8 * round(math.tau * radius / bin_side / 8), FEWEST_HEADINGS), MOST_HEADINGS)


@lru_cache(maxsize=16)
def _primitive_set(steering: Steering) -> PrimitiveSet:
    count = _heading_count(steering.radius, steering.bin_side) * 2 ** (LEVELS - 1)
    yaws = tuple(heading * math.tau / count for heading in range(count))
    return PrimitiveSet(
        yaws,
        tuple(
            car_moves(heading, yaw, level, steering)
            for heading, yaw in enumerate(yaws)
            for level in range(LEVELS)
        ),
        tuple(steering.bin_side / 2**level for level in range(LEVELS)),
        tuple(2 ** (LEVELS - 1 - level) for level in range(LEVELS)),
    )
