"""What a compiled search did: an entry for each offer of a way to a cell. Compiled by Cython."""

import cython
import numpy as np

if cython.compiled:
    from cython.cimports import kernel_layout as layout
else:
    from ...kernels import layout

FIRST_CAPACITY = 1 << 12
HIGHEST_BASE = 1 << 30


class Log:
    """`newest[cell] - base` is the cell's newest entry, or below 0 if it has none.

    Each search raises `base` above all older entries, so `newest` is not cleared.
    `offer` needs `size < capacity`, and `pop` needs a cell that has an entry.
    """

    def __init__(self, cell_count: int) -> None:
        self.newest = np.zeros(cell_count, dtype=np.int32).data
        self.base, self.size, self.pops = 1, 0, 0
        self._resize(FIRST_CAPACITY)

    def begin(self) -> None:
        self.base += self.size
        if self.base > HIGHEST_BASE:
            np.asarray(self.newest).fill(0)
            self.base = 1
        self.size = self.pops = 0

    def make_room(self, count: cython.int) -> None:
        if self.size + count > self.capacity:
            self._resize(min(4 * int(self.capacity), HIGHEST_BASE))
            if self.size + count > self.capacity:
                raise MemoryError("the search is too long to record")

    def offer(self, cell: cython.int, g: cython.longlong, parent: cython.int) -> cython.int:
        """Note a better way to `cell`, from the entry `parent`. Gives the new entry."""
        older: cython.int = self.newest[cell] - self.base
        if older >= 0 and self.links[older, layout.LINK_END] == layout.WAITING:
            self.links[older, layout.LINK_END] = -self.pops
        entry: cython.int = self.size
        self.size += 1
        self.newest[cell] = self.base + entry
        self.g[entry] = g
        self.links[entry, layout.LINK_CELL] = cell
        self.links[entry, layout.LINK_PARENT] = parent
        self.links[entry, layout.LINK_END] = layout.WAITING
        return entry

    def pop(self, cell: cython.int) -> cython.int:
        """Note that `cell` was expanded. Gives its entry."""
        entry: cython.int = self.newest[cell] - self.base
        self.pops += 1
        self.links[entry, layout.LINK_END] = self.pops
        return entry

    def take(self) -> tuple:
        """Hand over the entries as (g, links), and start again with none."""
        entries = np.asarray(self.g)[: self.size], np.asarray(self.links)[: self.size]
        self.begin()
        self._resize(FIRST_CAPACITY)
        return entries

    def _resize(self, capacity: int) -> None:
        g = np.empty(capacity, dtype=np.int64)
        links = np.empty((capacity, layout.LINK_COUNT), dtype=np.int32)
        if self.size:
            g[: self.size] = np.asarray(self.g)[: self.size]
            links[: self.size] = np.asarray(self.links)[: self.size]
        self.g, self.links, self.capacity = g.data, links.data, capacity
