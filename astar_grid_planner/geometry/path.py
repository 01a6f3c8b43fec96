"""A path: poses, each with a direction of travel."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .polyline import densified, segment_headings, wrap_angles
from .poses import Floats, Pose

FORWARDS, BACKWARDS = 1, -1
STILL_M = 1e-7
"""A shorter move is rounding."""


class Path:
    points: Floats
    """N x 2, in metres."""
    headings: Floats
    """The body's yaw at each point."""
    directions: NDArray[np.int8]
    """FORWARDS or BACKWARDS, for the move that leaves each point."""

    def __init__(self, points: Floats, headings: Floats, directions: NDArray[np.int8]) -> None:
        self.points, self.headings, self.directions = points, headings, directions

    def __len__(self) -> int:
        return len(self.points)

    @staticmethod
    def through(points: ArrayLike, start: Sequence[float] = (), goal: Sequence[float] = ()) -> Path:
        """Forwards, with each point facing the next. An end that is given with a yaw keeps it.

        >>> Path.through([(0, 0), (1, 0), (2, 0)], goal=(2, 0, 3.0)).headings.tolist()
        [0.0, 0.0, 3.0]
        """
        return Polyline(np.asarray(points, dtype=np.float64).reshape(-1, 2), start, goal)

    @classmethod
    def of_poses(cls, poses: ArrayLike) -> Path:
        """From (x, y, yaw) alone, as in a ROS Path: a move against the heading is backwards.

        >>> Path.of_poses([(0, 0, 0), (1, 0, 0), (0.5, 0, 0)]).directions.tolist()
        [1, -1, -1]
        """
        rows = np.asarray(poses, dtype=np.float64).reshape(-1, 3)
        path = cls(rows[:, :2], rows[:, 2], np.full(len(rows), FORWARDS, dtype=np.int8))
        ahead_m = path.steps()[:, 0]
        # A turn in place keeps the direction that it came with.
        last_move = np.maximum.accumulate((np.abs(ahead_m) > STILL_M) * np.arange(len(ahead_m)))
        path.directions[:-1][ahead_m[last_move] < -STILL_M] = BACKWARDS
        path.directions[-1:] = path.directions[-2:][:1]
        return path

    @property
    def rows(self) -> Floats:
        """N x 3: x, y and yaw."""
        return np.column_stack((self.points, self.headings))

    @property
    def cusps(self) -> NDArray[np.intp]:
        """The indices of the points at which it changes between forwards and backwards."""
        moves = np.flatnonzero(np.abs(self.steps()[:, 0]) > STILL_M)
        return moves[1:][np.diff(self.directions[moves]) != 0]

    def steps(self) -> Floats:
        """From each pose to the next: metres ahead, metres to the left, and the turn."""
        turns = wrap_angles(np.diff(self.headings))
        yaws, (dx, dy) = self.headings[:-1] + turns / 2, np.diff(self.points, axis=0).T
        cos, sin = np.cos(yaws), np.sin(yaws)
        return np.column_stack((dx * cos + dy * sin, dy * cos - dx * sin, turns))

    def end(self, goal: Pose) -> Pose:
        """The goal of this path, with the heading in which it arrives if that matters."""
        return *goal[:2], *(goal[2:] or self.headings[-1:].tolist())

    def spaced(self, longest_m: float) -> Path:
        """With poses added on the arcs between these, so that no turn looks tighter than it is."""
        if len(self) < 2:
            return self
        moves, shares, turns = self._parts(longest_m, np.pi)
        chords = np.diff(self.points, axis=0)[moves] @ (1, 1j)
        shrink = shares * np.sinc(shares * turns / (2 * np.pi)) / np.sinc(turns / (2 * np.pi))
        shifts = chords * shrink * np.exp(0.5j * (shares - 1) * turns)
        return self._with_poses(moves, np.column_stack((shifts.real, shifts.imag, shares * turns)))

    def split(self, longest_m: float, most_turn_rad: float = np.pi) -> Path:
        """With poses added on the straight lines between these, and the heading turning evenly."""
        if len(self) < 2:
            return self
        moves, shares, turns = self._parts(longest_m, most_turn_rad)
        changes = np.column_stack((np.diff(self.points, axis=0)[moves], turns))
        return self._with_poses(moves, shares[:, None] * changes)

    def _parts(
        self, longest_m: float, most_turn_rad: float
    ) -> tuple[NDArray[np.intp], Floats, Floats]:
        """For each new pose: the move that it lies on, how far along that, and the move's turn."""
        ahead_m, left_m, turns = self.steps().T
        needed = np.maximum(np.hypot(ahead_m, left_m) / longest_m, np.abs(turns) / most_turn_rad)
        counts = np.maximum(np.ceil(needed - 1e-6), 1).astype(np.intp)
        moves = np.repeat(np.arange(len(counts)), counts)
        shares = (np.arange(len(moves)) - (np.cumsum(counts) - counts)[moves]) / counts[moves]
        return moves, shares, turns[moves]

    def _with_poses(self, moves: NDArray[np.intp], changes: Floats) -> Path:
        rows = np.vstack((self.rows[moves] + changes, self.rows[-1]))
        return Path(rows[:, :2], rows[:, 2], self.directions[np.append(moves, -1)])

    @classmethod
    def joined(cls, legs: Sequence[Path]) -> Path:
        """One path of legs that each begin where the last ended. That pose is not repeated."""
        return cls(
            np.concatenate([legs[0].points, *(leg.points[1:] for leg in legs[1:])]),
            np.concatenate([legs[0].headings, *(leg.headings[1:] for leg in legs[1:])]),
            np.concatenate([*(leg.directions[:-1] for leg in legs[:-1]), legs[-1].directions]),
        )


class Polyline(Path):
    """A path whose headings follow from its points. They are worked out only when read."""

    def __init__(self, points: Floats, start: Sequence[float], goal: Sequence[float]) -> None:
        self.points, self._start, self._goal = points, start, goal

    def __getattr__(self, name: str) -> Any:
        if name not in ("headings", "directions"):
            raise AttributeError(name)
        headings = np.zeros(len(self))
        if len(self) > 1:
            headings[:-1] = segment_headings(self.points)
            headings[-1] = headings[-2]
        headings[:1] = self._start[2:] or headings[:1]
        headings[-1:] = self._goal[2:] or headings[-1:]
        self.headings, self.directions = headings, np.full(len(self), FORWARDS, dtype=np.int8)
        return getattr(self, name)

    def end(self, goal: Pose) -> Pose:
        return goal

    def spaced(self, longest_m: float) -> Path:
        return Polyline(densified(self.points, longest_m), self._start, self._goal)


NO_PATH = Path.through([])
