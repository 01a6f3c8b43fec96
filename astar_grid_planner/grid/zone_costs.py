"""What a keepout mask adds to a map's cell costs, once the walls have been inflated."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .boxes import Box
from .cell_values import INSCRIBED, MAX_GRADED, NO_INFORMATION, Costs


class KeepoutFilter(NamedTuple):
    """How Nav2's filter lays a mask over its costmap."""

    is_inflated: bool = False
    """An inflation layer runs after it."""
    leaving_cost: int | None = None
    """What every zone costs while the robot stands in one. With None, zones are always walls."""


@dataclass(frozen=True, eq=False)
class ZoneCosts:
    """It is attached to a map. The zones that are walls are in the map's own cells instead."""

    costs: Costs
    """NO_INFORMATION where the mask says nothing."""
    nav2: KeepoutFilter | None = None
    is_leaving: bool = False

    @property
    def is_uninflated(self) -> bool:
        return self.nav2 is not None and not self.nav2.is_inflated

    def laid_over(self, old: Costs, box: Box, follows_nav2: bool) -> Costs:
        """Only Nav2's rule may open a cell: its filter replaces unknown space, even by white."""
        own = self.costs[box]
        replaces = (own > old) & (old < INSCRIBED)
        if follows_nav2 and self.nav2 is not None:
            replaces = (own > old) | (old == NO_INFORMATION)
        new = np.minimum(own, MAX_GRADED)
        if self.is_leaving and self.nav2 is not None and self.nav2.leaving_cost is not None:
            new = np.full_like(own, self.nav2.leaving_cost)
        return np.where(replaces & (own != NO_INFORMATION), new, old)
