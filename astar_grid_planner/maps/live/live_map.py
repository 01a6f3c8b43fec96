"""The newest state of a map that arrives as whole maps and as patches."""

from collections import deque
from contextlib import suppress
from typing import NamedTuple

from ...errors import InputError
from ...grid.cell_values import Costs, Occupancy
from ...grid.grid_map import Cell, GridMap

KEPT_PATCHES = 1000
OVERTAKING_NS = 5_000_000_000
"""Stamps that are further apart than this may be from different clocks, and give no order."""
OVERTAKING_S = 5.0
"""Nor do those of messages that arrive further apart: the clock may have started again."""


class Patch(NamedTuple):
    corner: Cell
    cells: Occupancy | Costs
    frame: str = ""
    stamp_ns: int = 0
    """0 if the sender gave none."""


class LiveMap:
    """Puts maps and patches in the order of their stamps, since they can overtake each other.

    `heard_s` is when a message arrived, by a clock that never jumps.
    """

    def __init__(self) -> None:
        self.grid: GridMap | None = None
        self.frame = "map"
        self._stamp_ns, self._heard_s = 0, 0.0
        self._patches: deque[tuple[Patch, float]] = deque(maxlen=KEPT_PATCHES)
        self._heard_once: tuple[GridMap, str, object] | None = None

    def on_map(
        self, grid: GridMap, frame: str, stamp_ns: int, channel: object = None, heard_s: float = 0.0
    ) -> bool:
        """True if anything changed. One map may be heard on two channels, and then counts once."""
        first, self._heard_once = self._heard_once, None
        if first and first[2] != channel and first[1] == frame and grid.same_as(first[0]):
            return False
        self._heard_once = grid, frame, channel
        if stamp_ns < self._stamp_ns:  # the clock was reset
            self._patches.clear()
        self._stamp_ns, self._heard_s = stamp_ns, heard_s
        for patch, patch_heard_s in self._patches:
            came_early = self.grid is None and patch.stamp_ns > stamp_ns
            is_recent = heard_s - patch_heard_s < OVERTAKING_S
            is_newer = came_early or (is_recent and _is_just_after(patch.stamp_ns, stamp_ns))
            if is_newer and patch.frame in ("", frame):
                with suppress(InputError):  # it was meant for a map of another size
                    grid = grid.patched(patch.corner, patch.cells)
        return self._become(grid, frame)

    def on_patch(self, patch: Patch, heard_s: float = 0.0) -> bool:
        """True if anything changed. Raises InputError if the patch does not fit the map."""
        is_recent = heard_s - self._heard_s < OVERTAKING_S
        if is_recent and _is_just_after(self._stamp_ns, patch.stamp_ns):
            return False
        while self._patches and abs(patch.stamp_ns - self._patches[0][0].stamp_ns) > OVERTAKING_NS:
            self._patches.popleft()
        if patch.stamp_ns:  # a map that it has overtaken may still come
            self._patches.append((patch, heard_s))
        if self.grid is None:
            return False
        if patch.frame not in ("", self.frame):
            raise InputError(f"its frame is '{patch.frame}', and the map's is '{self.frame}'")
        return self._become(self.grid.patched(patch.corner, patch.cells), self.frame)

    def _become(self, grid: GridMap, frame: str) -> bool:
        if frame == self.frame and grid.same_as(self.grid):
            return False
        self.grid, self.frame = grid, frame
        return True


def _is_just_after(later_ns: int, earlier_ns: int) -> bool:
    return 0 < earlier_ns < later_ns < earlier_ns + OVERTAKING_NS
