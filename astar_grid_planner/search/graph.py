"""The graph that a map and a model make: open cells, legal moves and their costs."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from ..grid.cell_values import LETHAL
from ..grid.costs import build_cost_layer
from ..grid.grid_map import Cell, GridMap, Mask
from ..grid.walls import Walls
from .kernels.ordered_kernel import fill_jump_table
from .moves import DIRECTIONS, move_table, surroundings
from .settings import Settings
from .units import ESTIMATES, STRAIGHT, step_costs

KernelMap = tuple[memoryview, memoryview, memoryview, memoryview, memoryview, int, int]


def label_regions(is_open: Mask, settings: Settings) -> NDArray[np.int32]:
    """Number the groups of open cells that moves connect. Other cells are 0."""
    # Without corner cutting, a diagonal joins nothing that two straight moves do not.
    diagonals = settings.neighbours == 8 and settings.corner_cutting
    labels: NDArray[np.int32] = ndimage.label(is_open, np.ones((3, 3)) if diagonals else None)[0]
    return labels


class Graph:
    """Everything that belongs to the map and not to a query. Each part is made once."""

    def __init__(self, grid: GridMap, settings: Settings) -> None:
        self.grid, self.settings = grid, settings
        self.preparation_s: dict[str, float] = {}
        with self.timed("costs"):
            self.layer = build_cost_layer(grid, settings)
        with self.timed("moves"):
            self._around = surroundings(self.layer, settings.cost_weight)
        self.walls = Walls(grid, self.layer.walls)
        self.steps = step_costs(settings.cost_weight)
        dx, dy = np.array(DIRECTIONS, dtype=np.int32).T
        self._offsets = np.concatenate((dy * np.int32(grid.width) + dx, dx, dy))

    @property
    def has_regions(self) -> bool:
        return "regions" in self.preparation_s

    @contextmanager
    def timed(self, part: str) -> Iterator[None]:
        began_s = time.perf_counter()
        yield
        self.preparation_s[part] = time.perf_counter() - began_s

    @cached_property
    def regions(self) -> NDArray[np.int32]:
        with self.timed("regions"):
            return label_regions(~self.layer.blocked, self.settings)

    @cached_property
    def jump_table(self) -> NDArray[np.uint16]:
        with self.timed("jump table"):
            around, _, _, moves, offsets, *_ = self.kernel_arguments()
            jumps = np.zeros(4 * len(around), dtype=np.uint16)
            fill_jump_table(around, moves, offsets, jumps.data)
        return jumps

    def largest_region(self) -> Mask:
        sizes = np.zeros(int(self.regions.max()) + 2, dtype=np.int64)
        for rows in np.array_split(self.regions, 16):  # bincount widens its input to 64 bits
            sizes += np.bincount(rows.ravel(), minlength=len(sizes))
        region: Mask = self.regions == 1 + sizes[1:].argmax()
        return region

    @cached_property
    def has_graded_costs(self) -> bool:
        """Is any cell but a wall or an unknown one blocked, or dearer than free floor?"""
        return bool(((self.layer.costs > 0) & (self.layer.costs < LETHAL)).any())

    def has_uniform_costs(self) -> bool:
        open_costs = self.layer.costs[~self.layer.blocked]
        return self.settings.cost_weight == 0 or bool((open_costs == open_costs[:1]).all())

    def kernel_arguments(self, prune_slopes: bool = True) -> KernelMap:
        """The map as both search kernels take it."""
        moves = move_table(self.settings.neighbours, self.settings.corner_cutting, prune_slopes)
        around, costs, steps = (
            self._around.data,
            self.layer.costs.ravel().data,
            self.steps.ravel().data,
        )
        shape = self.grid.width, self.settings.neighbours
        return around, costs, steps, moves.data, self._offsets.data, *shape

    def id_of(self, cell: Cell) -> int:
        return cell[1] * self.grid.width + cell[0]

    def cell_of(self, cell_id: Any) -> Cell:
        y, x = divmod(int(cell_id), self.grid.width)
        return x, y

    def to_metres(self, units: Any) -> Any:
        return units / STRAIGHT * self.grid.resolution

    def is_open(self, x: int, y: int) -> bool:
        inside = 0 <= x < self.grid.width and 0 <= y < self.grid.height
        return inside and not self.layer.blocked[y, x]

    def moves(self, cell: Cell) -> Iterator[tuple[Cell, int]]:
        """Each neighbour that can be entered from `cell`, with the cost of that step."""
        x, y = cell
        for dx, dy in DIRECTIONS[: self.settings.neighbours]:
            diagonal = dx != 0 and dy != 0
            cuts_corner = diagonal and not (self.is_open(x + dx, y) and self.is_open(x, y + dy))
            if self.is_open(x + dx, y + dy) and (self.settings.corner_cutting or not cuts_corner):
                cost = self.layer.costs[y + dy, x + dx]
                yield (x + dx, y + dy), int(self.steps[int(diagonal), cost])

    def heuristic(self, goal: Cell) -> Callable[[Cell], int]:
        estimate, weight = ESTIMATES[self.settings.estimate], self.settings.weight
        return lambda cell: int(weight * estimate(abs(cell[0] - goal[0]), abs(cell[1] - goal[1])))
