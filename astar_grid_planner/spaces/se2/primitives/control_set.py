"""A lattice's control set: for each heading, moves that lead from a cell's centre to another."""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass
from functools import lru_cache

from ....geometry.polyline import wrap_angle
from ....geometry.segments import Segment
from .primitive_set import Primitive

_QUARTER = ((1, 0), (2, 1), (1, 1), (1, 2))
DIRECTIONS = tuple(step for x, y in _QUARTER for step in ((x, y), (-y, x), (-x, -y), (y, -x)))
"""A straight line in each of these 16 directions meets a cell's centre again soon."""


@dataclass(frozen=True)
class ControlSet:
    """Lengths are in cells."""

    yaws: tuple[float, ...]
    moves: tuple[tuple[Primitive, ...], ...]
    """From each heading."""

    def turned_round(self) -> ControlSet:
        """Each move from its end to its start, for a body with its back to the front."""
        moves: list[list[Primitive]] = [[] for _ in self.yaws]
        for heading, choice in enumerate(self.moves):
            for move in choice:
                segments = tuple((ahead, left, -turn) for ahead, left, turn in move.segments[::-1])
                moves[move.heading].append(Primitive(-move.dx, -move.dy, heading, segments))
        return ControlSet(tuple(yaw + math.pi for yaw in self.yaws), tuple(map(tuple, moves)))


def segments_to(dx: float, dy: float, yaw: float, turn: float) -> tuple[Segment, ...] | None:
    """The one line and one arc that lead there, turning by `turn`. None if there are none."""
    ahead, left = dx * math.cos(yaw) + dy * math.sin(yaw), dy * math.cos(yaw) - dx * math.sin(yaw)
    if abs(turn) < 1e-9 or dx == dy == 0:
        return ((ahead, left if abs(left) > 1e-9 else 0.0, turn),)
    if abs(math.sin(turn)) < 1e-9:
        return None
    # The lines along the two headings cross. The arc rounds that corner.
    after = left / math.sin(turn)
    before = ahead - after * math.cos(turn)
    if (tangent := min(before, after)) < 1e-9:
        return None
    arc = tangent / math.tan(turn / 2) * turn, 0.0, turn
    segments = (before - tangent, 0.0, 0.0), arc, (after - tangent, 0.0, 0.0)
    return tuple(each for each in segments if each is arc or each[0] > 1e-9)


def tightest_radius(segments: tuple[Segment, ...]) -> float:
    return min(
        (abs(ahead / turn) for ahead, _, turn in segments if ahead and turn), default=math.inf
    )


@lru_cache(maxsize=16)
def generate_control_set(radius: float, step: float, turns_in_place: bool) -> ControlSet:
    """A line of about `step`, and the shortest turn to the two next headings on each side."""
    directions = sorted(DIRECTIONS, key=lambda each: math.atan2(each[1], each[0]) % math.tau)
    yaws = tuple(math.atan2(y, x) % math.tau for x, y in directions)
    all_moves = []
    for heading, (yaw, (x, y)) in enumerate(zip(yaws, directions, strict=True)):
        times = math.ceil(step / max(abs(x), abs(y)) - 1e-3)
        moves = [Primitive(times * x, times * y, heading, ((times * math.hypot(x, y), 0.0, 0.0),))]
        for change in (1, -1, 2, -2):
            other = (heading + change) % len(yaws)
            turn = wrap_angle(yaws[other] - yaw)
            moves += filter(None, [_shortest_turn(yaw, turn, other, radius)])
            if turns_in_place and abs(change) == 1:
                moves.append(Primitive(0, 0, other, ((0.0, 0.0, turn),)))
        all_moves.append(tuple(moves))
    return ControlSet(yaws, tuple(all_moves))


def _shortest_turn(yaw: float, turn: float, heading: int, radius: float) -> Primitive | None:
    """The shortest move with this turn that ends on a cell's centre."""
    chord = 2 * radius * math.sin(abs(turn) / 2)
    x, y = round(chord * math.cos(yaw + turn / 2)), round(chord * math.sin(yaw + turn / 2))
    moves = [
        Primitive(dx, dy, heading, segments)
        for dx, dy in itertools.product(range(x - 5, x + 6), range(y - 5, y + 6))
        if (dx or dy)
        and (segments := segments_to(dx, dy, yaw, turn))
        and tightest_radius(segments) >= radius
    ]
    return min(moves, key=lambda move: math.hypot(move.dx, move.dy), default=None)
