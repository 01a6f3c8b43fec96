"""The one rule that Hybrid-A* adds to A*: each bin keeps only its cheapest state.

A vehicle's moves may end anywhere, so A* alone would never meet a state twice, and never stop.
"""

from collections.abc import Hashable
from functools import cache, cached_property
from typing import Any

import numpy as np

from ...search.best_first import Search
from .space import VehicleSpace, VehicleState
from .tree import Tree


class BinnedSearch(Search[VehicleState]):
    space: VehicleSpace

    @cached_property
    def holders(self) -> dict[Hashable, VehicleState]:
        """The state that each bin keeps."""
        return {self.space.bin_of(self.start): self.start}

    def relax(self, state: VehicleState, neighbour: VehicleState, cost: float) -> None:
        its_bin = self.space.bin_of(neighbour)
        if (rival := self.holders.get(its_bin)) is not None:
            if rival in self.settled or self.rounded(self.g[state] + cost) >= self.g[rival]:
                return
            self.withdraw(rival)
        self.holders[its_bin] = neighbour
        self.set_parent(neighbour, state, cost)

    def trace(self) -> Tree:
        offers = self._relaxations()
        states = np.array([self._numbering.state_of(each) for each in offers.ids.tolist()])
        return Tree(offers, states, self.space, self.rank)


@cache
def with_bins(search: type[Search[Any]]) -> type[BinnedSearch]:
    """A*, Dijkstra or another order of expansion, with that rule added."""
    return BinnedSearch if search is Search else type(search.__name__, (BinnedSearch, search), {})
