"""The space of Hybrid-A*. A move is a short line or arc, and may end anywhere in a cell."""

import math
from functools import lru_cache
from itertools import product

from ..kernels.layout import LEVELS
from .primitives.primitive_set import Primitive, PrimitiveSet
from .space import VehicleSpace

STEP_BINS = 1.5
"""A straight move is longer than a bin's diagonal, so that it always leaves its bin."""
GENTLE_RADII = 8
"""Beside a wall, the tightest turn would swing the tail into it. There a wide arc is tried too."""
FEWEST_HEADINGS, MOST_HEADINGS = 16, 72
"""In open space. Each level has twice as many."""


class CarSpace(VehicleSpace):
    def make_primitive_set(self) -> PrimitiveSet:
        return _primitive_set(self.radius, self.clearance.bin_side, self.rule.reverse)

    def make_first_moves(self) -> list[tuple[Primitive, ...]]:
        start, sizes = (self.start.heading, self.yaws[-1]), (self.radius, self.clearance.bin_side)
        return [car_moves(*start, level, *sizes, self.rule.reverse) for level in range(LEVELS)]


def car_moves(
    heading: int, yaw: float, level: int, radius: float, bin_side: float, reverses: bool
) -> tuple[Primitive, ...]:
    """Straight on, and left and right at the turning radius. An arc ends on a bin's heading."""
    step = STEP_BINS * bin_side / 2**level
    moves = [Primitive(step * math.cos(yaw), step * math.sin(yaw), heading, ((step, 0.0, 0.0),))]
    count = _heading_count(radius, bin_side) * 2**level
    radii = (radius, GENTLE_RADII * radius)[: 2 if level else 1]
    for arc_radius, steer in product(radii, (1, -1)):
        sector = round(yaw / math.tau * count) + steer
        new_yaw = sector * math.tau / count
        dx = steer * arc_radius * (math.sin(new_yaw) - math.sin(yaw))
        dy = steer * arc_radius * (math.cos(yaw) - math.cos(new_yaw))
        arc = arc_radius * abs(new_yaw - yaw), 0.0, new_yaw - yaw
        moves.append(Primitive(dx, dy, sector % count * 2 ** (LEVELS - 1 - level), (arc,)))
    return (*moves, *(move.backwards() for move in moves if reverses))


def _heading_count(radius: float, bin_side: float) -> int:
    """An arc is then about as long as a bin. The map's axes and diagonals are among them."""
    return min(max(8 * round(math.tau * radius / bin_side / 8), FEWEST_HEADINGS), MOST_HEADINGS)


@lru_cache(maxsize=16)
def _primitive_set(radius: float, bin_side: float, reverses: bool) -> PrimitiveSet:
    count = _heading_count(radius, bin_side) * 2 ** (LEVELS - 1)
    yaws = tuple(heading * math.tau / count for heading in range(count))
    return PrimitiveSet(
        yaws,
        tuple(
            car_moves(heading, yaw, level, radius, bin_side, reverses)
            for heading, yaw in enumerate(yaws)
            for level in range(LEVELS)
        ),
        tuple(bin_side / 2**level for level in range(LEVELS)),
        tuple(2 ** (LEVELS - 1 - level) for level in range(LEVELS)),
    )
