"""A path: poses, each with a direction of travel."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .grid_map import Floats
from .polyline import segment_headings

FORWARDS, BACKWARDS = 1, -1


@dataclass(frozen=True, eq=False)
class Path:
    points: Floats
    """N x 2, in metres."""
    headings: Floats
    """The body's yaw at each point."""
    directions: NDArray[np.int8]
    """FORWARDS or BACKWARDS, for the move that leaves each point."""

    def __len__(self) -> int:
        return len(self.points)

    @classmethod
    def through(
        cls, points: ArrayLike, start: Sequence[float] = (), goal: Sequence[float] = ()
    ) -> Path:
        """Forwards, with each point facing the next. An end that is given with a yaw keeps it.

        >>> Path.through([(0, 0), (1, 0), (2, 0)], goal=(2, 0, 3.0)).headings.tolist()
        [0.0, 0.0, 3.0]
        """
        places = np.asarray(points, dtype=np.float64).reshape(-1, 2)
        headings = np.zeros(len(places))
        if len(places) > 1:
            headings[:-1] = segment_headings(places)
            headings[-1] = headings[-2]
        headings[:1] = start[2:] or headings[:1]
        headings[-1:] = goal[2:] or headings[-1:]
        return cls(places, headings, np.full(len(places), FORWARDS, dtype=np.int8))

    @classmethod
    def joined(cls, legs: Sequence[Path]) -> Path:
        """Each leg begins where the last one ended, and that pose is not repeated."""
        return cls(
            np.concatenate([legs[0].points, *(leg.points[1:] for leg in legs[1:])]),
            np.concatenate([legs[0].headings, *(leg.headings[1:] for leg in legs[1:])]),
            np.concatenate([*(leg.directions[:-1] for leg in legs[:-1]), legs[-1].directions]),
        )


NO_PATH = Path.through([])
