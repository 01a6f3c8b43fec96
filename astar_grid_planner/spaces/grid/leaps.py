"""How far a line of sight can leap over open ground of one cost, without looking at its cells.

Theta*'s lines grow with the map. With leaps, a long one takes little longer than a short one.
"""

import numpy as np
from numpy.typing import NDArray

from ...grid.costmap import Costmap
from ...grid.grid_map import Mask
from .coarse_map import block_minima

MOST_BLOCKS = 255


class Leaps:
    """A block is level if its cells, and those beside them, are all open and cost the same."""

    def __init__(self, costmap: Costmap) -> None:
        self.costs = block_minima(costmap.costs, 1)
        """Of each level block. They stay in the processor's cache, unlike those of the cells."""
        is_level = self.costs == ~block_minima(~costmap.costs, 1)
        is_level &= block_minima(~costmap.blocked, 1)
        self.sides = np.empty((2, 2, *is_level.shape), dtype=np.uint8)
        """In blocks: the largest level square that begins at each, `[is_south, is_west, y, x]`."""
        for is_south, is_west in np.ndindex(2, 2):
            turned = np.s_[:: 1 if is_south else -1, :: 1 if is_west else -1]
            self.sides[is_south, is_west][turned] = _squares_ending_at(is_level[turned])


def _squares_ending_at(is_level: Mask) -> NDArray[np.int32]:
    """A square may reach off the map, where no line goes."""
    columns = np.arange(is_level.shape[1], dtype=np.int32)
    last_uneven = np.maximum.accumulate(np.where(is_level, -MOST_BLOCKS, columns), axis=1)
    sides = np.minimum(columns - last_uneven, MOST_BLOCKS)
    for row in range(1, len(sides)):
        np.minimum(sides[row], sides[row - 1] + 1, out=sides[row])
        np.minimum(sides[row, 1:], sides[row - 1, :-1] + 1, out=sides[row, 1:])
    return sides
