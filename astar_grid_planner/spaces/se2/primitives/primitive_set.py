"""The moves of a vehicle from each heading, and the bins that it sorts its states into."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ....geometry.segments import Segment, as_rows
from ...kernels.layout import LEFT, LEVELS


class Primitive(NamedTuple):
    """Lengths are in cells. `heading` is the index of the yaw in which it ends."""

    dx: float
    dy: float
    heading: int
    segments: tuple[Segment, ...]

    def backwards(self) -> Primitive:
        """The same steering in the other gear."""
        segments = tuple((-ahead, -left, turn) for ahead, left, turn in self.segments)
        return Primitive(-self.dx, -self.dy, self.heading, segments)


class PrimitiveTable(NamedTuple):
    """Moves as arrays, for the kernel. `firsts[heading * LEVELS + level]` is a row of `moves`."""

    yaws: np.ndarray
    firsts: np.ndarray
    moves: np.ndarray
    shifts: np.ndarray
    segments: np.ndarray

    @classmethod
    def of(cls, yaws: Sequence[float], choices: Sequence[Sequence[Primitive]]) -> PrimitiveTable:
        moves = [move for choice in choices for move in choice]
        ends = list(accumulate(len(move.segments) for move in moves))
        rows = [(end - len(m.segments), end, m.heading) for m, end in zip(moves, ends, strict=True)]
        return cls(
            np.array(yaws, dtype=np.float64),
            np.array([0, *accumulate(map(len, choices))], dtype=np.int32),
            np.array(rows, dtype=np.int32).reshape(-1, 3),
            np.array([move[:2] for move in moves], dtype=np.float64).reshape(-1, 2),
            as_rows([segment for move in moves for segment in move.segments]),
        )

    def followed_by(self, other: PrimitiveTable) -> PrimitiveTable:
        count = len(self.segments)
        other = other._replace(
            firsts=other.firsts[1:] + np.int32(len(self.moves)),
            moves=other.moves + np.array((count, count, 0), dtype=np.int32),
        )
        return PrimitiveTable(*map(np.concatenate, zip(self, other, strict=True)))


@dataclass(frozen=True, eq=False)
class PrimitiveSet:
    yaws: tuple[float, ...]
    choices: tuple[tuple[Primitive, ...], ...]
    """The moves from a state are at `heading * LEVELS + level`."""
    bin_sides: tuple[float, ...]
    headings_in_bin: tuple[int, ...]
    """Both for each level."""

    @cached_property
    def table(self) -> PrimitiveTable:
        return PrimitiveTable.of(self.yaws, self.choices)

    @cached_property
    def slides(self) -> bool:
        """Does any move go sideways?"""
        return bool(self.table.segments[:, LEFT].any())

    @cached_property
    def sectors(self) -> np.ndarray:
        """`[level, heading]`: headings with the same number share bins. The last is the start's."""
        count, widths = len(self.yaws), np.array(self.headings_in_bin)[:, None]
        shared = (np.arange(count) + widths // 2) % count // widths
        return np.column_stack((shared, [count] * LEVELS)).astype(np.int32)
