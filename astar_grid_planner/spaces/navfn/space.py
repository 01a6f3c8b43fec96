"""The cells as NavFn sees them, and the numbers that it is built on."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ...geometry.polyline import segment_lengths
from ...geometry.poses import Floats, Point, Pose
from ...grid.cell_values import INSCRIBED, NO_INFORMATION
from ...grid.costmap import Costmap
from ...grid.grid_map import Cell, Mask, read_only
from ...search.space import Numbering, Space
from ..grid.space import CellNumbering

Potentials = NDArray[np.float32]
"""One for each cell, `[y, x]`."""
FREE_COST, COST_FACTOR, BLOCKED = 50, 0.8, 254
"""A cell costs FREE_COST + COST_FACTOR x its cost in the costmap. The wave never enters BLOCKED."""
UNREACHED = 1e10
"""The potential of a cell that the wave has not reached."""
THRESHOLD_STEP = 2 * FREE_COST
HALF_DIAGONAL = 0.707106781
"""A neighbour is listed only if it is higher by more than this share of its own cost."""
LIST_LENGTH = 10_000
"""A list that is full drops all other cells."""
NEIGHBOURS = ((-1, 0), (1, 0), (0, -1), (0, 1))
STARTS_NEIGHBOURS = ((1, 0), (-1, 0), (0, -1), (0, 1))
"""Both are in the order in which NavFn lists them."""


class WaveSpace(Space[Cell]):
    def __init__(self, costmap: Costmap, use_astar: bool) -> None:
        self.costmap, self.grid, self.use_astar = costmap, costmap.grid, use_astar
        table = np.full(256, BLOCKED, dtype=np.uint8)
        table[:INSCRIBED] = FREE_COST + COST_FACTOR * np.arange(INSCRIBED)
        table[NO_INFORMATION] = BLOCKED - costmap.rule.allow_unknown
        translated = bytearray(costmap.costs.data).translate(table.data)  # quicker than indexing
        costs = np.frombuffer(translated, np.uint8).reshape(costmap.costs.shape)
        costs[[0, -1]] = costs[:, [0, -1]] = BLOCKED
        self.buffer = translated
        """`costs` for the kernel, since Cython 3.0 takes no read-only array."""
        self.costs = read_only(costs)
        """NavFn's own, `[y, x]`. It blocks the outermost cells, to stay on the map."""
        height, width = costmap.costs.shape
        self.most_sweeps = max(width * height // 20, width + height)
        self.most_descent_steps = 4 * max(width, height)

    @property
    def blocked(self) -> Mask:
        return self.costs == BLOCKED

    def neighbours(self, state: Cell) -> Iterator[tuple[Cell, float]]:
        for dx, dy in NEIGHBOURS:
            if (cost := self.cost_of(cell := (state[0] + dx, state[1] + dy))) < BLOCKED:
                yield cell, self.to_metres(cost)

    def pose(self, state: Cell) -> Point:
        return self.grid.centre(state)

    def heuristic(self, state: Cell, goal: Cell) -> float:
        """In NavFn's units. It only decides which list a cell joins."""
        return FREE_COST * math.dist(state, goal) if self.use_astar else 0.0

    def numbering(self) -> Numbering[Cell]:
        return CellNumbering(self.grid)

    def has(self, cell: Cell) -> bool:
        height, width = self.costs.shape
        return 0 <= cell[0] < width and 0 <= cell[1] < height

    def cost_of(self, cell: Cell) -> int:
        return int(self.costs.item(cell[::-1])) if self.has(cell) else BLOCKED

    def ids_at(self, points: Floats) -> NDArray[np.intp]:
        """NavFn's cells for these places, or -1. It rounds, where the costmap rounds down."""
        at = self.grid.points_to_cells(points)
        x, y = np.floor(at + 0.5).T
        is_on_map = (at >= 0).all(axis=1) & (x < self.grid.width) & (y < self.grid.height)
        return np.where(is_on_map, y * self.grid.width + x, -1).astype(np.intp)

    def nearest_cell(self, place: Pose) -> Cell:
        """The same for one place that is on the map. This cell may be just beyond its edge."""
        x, y = self.grid.to_cells(place[0], place[1])
        return math.floor(x + 0.5), math.floor(y + 0.5)

    def place_in(self, cell: Cell) -> Point:
        """A place for which the costmap and NavFn both take this cell."""
        x, y = self.grid.to_metres(np.add(cell, 0.2)).tolist()
        return x, y

    def nearest_of(self, cells: Mask, place: Pose) -> Cell:
        """There must be one."""
        found = np.argwhere(cells)[:, ::-1]
        x, y = found[np.hypot(*(found - self.grid.to_cells(*place[:2])).T).argmin()].tolist()
        return x, y

    def cost_m(self, descent: Floats) -> float:
        """What a descent costs, if each step is charged for the cell where it begins."""
        x, y = np.floor(descent[:-1] + 0.5).astype(np.intp).T
        return self.to_metres(segment_lengths(descent) @ self.costs[y, x])

    def to_metres(self, potential: float) -> float:
        """The length of free floor that costs as much."""
        return float(potential) / FREE_COST * self.grid.resolution
