"""The cost from any place to the goal, round the walls, for a disc. Compiled by Cython.

It is A* from the goal towards the start, on square blocks of cells. It runs only until the
block that was asked for is expanded, and goes on from there for the next question.
"""

import math

import cython
import numpy as np

if cython.compiled:
    from cython.cimports import kernel_layout as layout
else:
    from ...kernels import layout

NONE = cython.declare(cython.double, math.inf)
STRAIGHT = cython.declare(cython.int, 29)
DIAGONAL = cython.declare(cython.int, 41)
"""Small whole numbers in the ratio sqrt 2, so that each f can have a bucket of its own."""


def block_steps(cell_weights: np.ndarray) -> np.ndarray:
    """The cost of a straight and of a diagonal step into a block of each cost."""
    return np.rint(np.outer((STRAIGHT, DIAGONAL), cell_weights)).astype(np.int32)


class GoalDistances:
    """`known` is 0 for a block that is not discovered, -1 - g in the frontier, and then 1 + g.

    Each bucket is a list through `links`, in both directions. Block 0 ends a list.
    """

    def __init__(
        self, costs: np.ndarray, side: int, steps: np.ndarray, start: tuple, goal: tuple
    ) -> None:
        """`costs` has a border of closed blocks."""
        if steps.shape != (2, layout.COST_COUNT) or min(costs.shape) < 3:
            raise ValueError("the arrays do not fit each other")
        self.height, self.width = costs.shape
        self.costs, self.side, self.steps = costs.ravel().data, side, steps.data
        # The system gives memory only to those parts of these two that are written.
        self.known = np.zeros(costs.size, dtype=np.int64).data
        self.links = np.empty((costs.size, 2), dtype=np.int32).data
        self.ring = (1 << (int(steps.max()) + DIAGONAL).bit_length()) - 1
        self.buckets = np.zeros(self.ring + 1, dtype=np.int32).data
        self.start_y, self.start_x = divmod(self._block(start[0], start[1]), self.width)
        block = self._block(goal[0], goal[1])
        y, x = divmod(block, self.width)
        self.waiting, self.f = 0, _octile(x - self.start_x, y - self.start_y)
        if self.costs[block] != layout.CLOSED_BLOCK:
            self._offer(block, 0, x, y)

    def cost(self, x: float, y: float) -> float:
        return self.at(x, y)

    def way(self, x: float, y: float) -> tuple:
        """The cost from this place, and the centres of the blocks that lead to the goal."""
        cost, centres = self.at(x, y), []
        block: cython.int = self._block(x, y)
        offset: cython.int
        is_diagonal: cython.int
        while cost < NONE:
            row, column = divmod(block, self.width)
            centres.append(((column - 0.5) * self.side, (row - 0.5) * self.side))
            if self.known[block] == 1:
                break
            steps = [(dx + dy * self.width, dx * dy != 0) for dx in (-1, 0, 1) for dy in (-1, 0, 1)]
            onward = block
            for offset, is_diagonal in steps:
                g = self.known[block + offset]
                if g > 0 and g + self.steps[is_diagonal, self.costs[block]] == self.known[block]:
                    onward = block + offset
            block = onward
        return cost, centres

    def at(self, x: cython.double, y: cython.double) -> cython.double:
        """In cells. Infinite if there is no way."""
        block: cython.int = self._block(x, y)
        if self.costs[block] == layout.CLOSED_BLOCK:
            return NONE
        while self.known[block] <= 0:
            if self.waiting == 0:
                return NONE
            self._expand_next()
        return (self.known[block] - 1.0) * self.side / STRAIGHT

    def _block(self, x: cython.double, y: cython.double) -> cython.int:
        x, y = x / self.side + 1, y / self.side + 1
        if not (1 <= x < self.width - 1 and 1 <= y < self.height - 1):
            return 0
        return cython.cast(cython.int, y) * self.width + cython.cast(cython.int, x)

    def _expand_next(self) -> cython.void:
        while self.buckets[self.f & self.ring] == 0:
            self.f += 1
        block: cython.int = self.buckets[self.f & self.ring]
        self._unlink(block, self.f & self.ring)
        self.known[block] = -self.known[block]
        g: cython.longlong = self.known[block] - 1
        y: cython.int = block // self.width
        x: cython.int = block - y * self.width
        dx: cython.int
        dy: cython.int
        for dy in range(-1, 2):
            for dx in range(-1, 2):
                other: cython.int = block + dy * self.width + dx
                if self.known[other] <= 0 and self.costs[other] != layout.CLOSED_BLOCK:
                    self._offer(
                        other, g + self.steps[dx & dy & 1, self.costs[other]], x + dx, y + dy
                    )

    def _offer(
        self, block: cython.int, g: cython.longlong, x: cython.int, y: cython.int
    ) -> cython.void:
        old: cython.longlong = -1 - self.known[block]
        if 0 <= old <= g:
            return
        h: cython.int = _octile(x - self.start_x, y - self.start_y)
        if old >= 0:
            self._unlink(block, (old + h) & self.ring)
        self.known[block] = -1 - g
        bucket: cython.int = (g + h) & self.ring
        following: cython.int = self.buckets[bucket]
        self.links[block, 0], self.links[block, 1] = 0, following
        self.links[following, 0] = block
        self.buckets[bucket] = block
        self.waiting += 1

    def _unlink(self, block: cython.int, bucket: cython.int) -> cython.void:
        previous: cython.int = self.links[block, 0]
        following: cython.int = self.links[block, 1]
        self.links[following, 0] = previous
        if previous:
            self.links[previous, 1] = following
        else:
            self.buckets[bucket] = following
        self.waiting -= 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _octile(dx: cython.int, dy: cython.int) -> cython.int:
    dx, dy = max(dx, -dx), max(dy, -dy)
    return STRAIGHT * max(dx, dy) + (DIAGONAL - STRAIGHT) * min(dx, dy)
