"""NavFn's path: walk down the potential from the goal until the start is the nearest cell."""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from ...geometry.poses import Floats
from ...grid.grid_map import Cell
from .kernels.descent_kernel import walk_down
from .space import UNREACHED, Potentials, WaveSpace

LOOP_STEPS = 40
"""A descent that stays within a few cells for its last so many steps is caught in a loop."""


class Ending(Enum):
    ARRIVED = auto()
    TOO_LONG = auto()
    LOOP = auto()
    FLAT = auto()


class Descent(NamedTuple):
    points: Floats
    """N x 2, from the goal, in cells. NavFn puts cell (i, j) at (i, j), which is its corner."""
    ending: Ending

    @property
    def arrives(self) -> bool:
        return self.ending is Ending.ARRIVED


def descend(space: WaveSpace, potential: Potentials, start: Cell, goal: Cell) -> Descent:
    """`goal` must have a potential."""
    points = np.empty((space.most_descent_steps, 2), dtype=np.float32)
    ends = space.grid.id_of(start), space.grid.id_of(goal)
    count, arrives = walk_down(potential.ravel().data, space.grid.width, *ends, UNREACHED, points)
    walked = points[:count].astype(np.float64)
    if arrives or count < len(points):
        return Descent(walked, Ending.ARRIVED if arrives else Ending.FLAT)
    is_caught = np.ptp(walked[-LOOP_STEPS:], axis=0).max() <= 2
    return Descent(walked, Ending.LOOP if is_caught else Ending.TOO_LONG)
