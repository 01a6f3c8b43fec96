"""Which moves are legal from a cell, and which of them a shortest path can need.

Each cell gets a number that sums up its surroundings: one bit for each open neighbour, plus
how much the costs around it vary. A table then lists the moves to try, given those
surroundings and the direction of arrival.

A move is pruned if the previous cell has a cheaper path to the same neighbour, or one that costs
the same and ends in a straight step. One to three moves remain where cell costs are equal, and
three where they change slowly.

Pruning never loses the optimal cost. Take a cell n, and a cell x just before n on an optimal path.
If x skips n, then an equally cheap path ends in a straight step from some cell y to n. So y is also
just before n on an optimal path. A straight step is skipped only when it is strictly more
expensive, so y does not skip n. With 4 neighbours, replace "straight" with "horizontal".
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...grid.boxes import Box
from ...grid.cell_values import Costs
from ...grid.grid_map import Mask
from ...options import setting
from ..kernels import layout
from ..kernels.layout import DIRECTIONS, FROM_NOWHERE, GENTLE, LEVEL

GENTLE_SPREAD = 200
"""Below this weighted spread of costs, a metre costs under 1.8 times as much in any neighbour."""

Move = tuple[int, int]
_PATTERNS = np.arange(layout.OPEN_MASK + 1)


@dataclass(frozen=True)
class MoveRule:
    neighbours: int = setting(4, "Moves to the 4 sides, or to the diagonals too", choices=(4, 8))
    corner_cutting: bool = False

    @property
    def moves(self) -> tuple[Move, ...]:
        return DIRECTIONS[: self.neighbours]

    def allows(self, move: Move, is_open: Callable[[int, int], Any]) -> Any:
        """`is_open(dx, dy)` tells of the cell that far away. It may give an array of answers."""
        dx, dy = move
        if dx and dy and not self.corner_cutting:
            return is_open(dx, dy) & is_open(dx, 0) & is_open(0, dy)
        return is_open(dx, dy)

    @property
    def passes_between_corners(self) -> bool:
        """Can a move go between two blocked cells that touch at a corner?"""
        return (1, 1) in self.moves and self.allows((1, 1), lambda dx, dy: dx == dy)


def neighbour_views(padded: NDArray[Any]) -> Callable[[int, int], NDArray[Any]]:
    """From an array with a border of one cell: for each inner cell, the value (dx, dy) away."""
    height, width = padded.shape
    return lambda dx, dy: padded[1 + dy : height - 1 + dy, 1 + dx : width - 1 + dx]


def fill_surroundings(
    surroundings: NDArray[np.uint16], box: Box, blocked: Mask, cell_costs: Costs, cost_weight: float
) -> None:
    """Sum up the surroundings of each cell in the box, as kernels/layout.py draws them."""
    seen = box.grown(1, surroundings.shape)
    height, width = surroundings[box].shape
    border = Box(*(slice(part.start - 1, part.stop + 1) for part in box))
    is_open, costs = np.zeros((2, height + 2, width + 2), dtype=np.uint8)
    is_open[seen.within(border)] = ~blocked[seen]
    costs[seen.within(border)] = cell_costs[seen]
    # numpy is quickest on one long row. A cell's neighbours are then a fixed way along it.
    is_open, costs, row = is_open.ravel(), costs.ravel(), width + 2
    count = height * row - 2
    found = np.zeros((2, height, row), dtype=np.uint8)
    pattern, slope = found.reshape(2, -1)[:, :count]
    for dx, dy in reversed(DIRECTIONS):
        pattern += pattern  # shifts left, and numpy adds bytes faster than it shifts them
        pattern |= is_open[(1 + dy) * row + 1 + dx :][:count]
    surroundings[box] = found[0, :, :width]
    if cost_weight > 0 and (open_costs := costs * is_open).any():
        lowest = ~_highest_around(~costs * is_open, row)
        spread = (_highest_around(open_costs, row) - lowest) * is_open[row + 1 :][:count]
        is_steep = spread > min(int(GENTLE_SPREAD / cost_weight), 255)
        np.add((spread > 0).view(np.uint8), is_steep.view(np.uint8), out=slope)
        surroundings[box] |= found[1, :, :width] * np.uint16(1 << layout.SLOPE_SHIFT)


def _highest_around(padded: NDArray[np.uint8], row: int) -> NDArray[np.uint8]:
    # ndimage.maximum_filter takes longer for this than all the other preparation together.
    rows = np.maximum(np.maximum(padded[: -2 * row], padded[row:-row]), padded[2 * row :])
    highest: NDArray[np.uint8] = np.maximum(np.maximum(rows[:-2], rows[1:-1]), rows[2:])
    return highest


@cache
def move_table(rule: MoveRule, prune_slopes: bool) -> NDArray[np.uint32]:
    """A move list for all surroundings and arrivals, as kernels/layout.py draws it.

    `prune_slopes` holds only where a step is charged for the cell that it enters.
    """
    table = np.zeros((layout.SLOPE_COUNT, len(_PATTERNS), 1 << layout.ARRIVAL_BITS), np.uint32)
    for slope in range(layout.SLOPE_COUNT):
        prunes = slope == LEVEL or (slope == GENTLE and prune_slopes and rule.neighbours == 8)
        for arrival in (*range(rule.neighbours), FROM_NOWHERE):
            lists = table[slope, :, arrival]
            for direction, move in enumerate(rule.moves):
                wanted = rule.allows(move, _is_open)
                if prunes and arrival != FROM_NOWHERE:
                    came = DIRECTIONS[arrival]
                    if slope == LEVEL or _dot(came, move) <= 0:
                        wanted &= _is_needed(came, move, rule)
                lists[wanted] = lists[wanted] << layout.MOVE_BITS | layout.IS_MOVE | direction
    return table.ravel()


def _dot(first: Move, second: Move) -> int:
    return first[0] * second[0] + first[1] * second[1]


def _is_open(dx: int, dy: int) -> Mask:
    is_open: Mask = _PATTERNS & (1 << DIRECTIONS.index((dx, dy))) != 0
    return is_open


def _is_needed(came: Move, move: Move, rule: MoveRule) -> Mask | bool:
    """On level ground, is there no way as good to this neighbour that skips the present cell?"""
    (came_x, came_y), (dx, dy) = came, move
    ahead = _dot(came, move)
    if move == came or ahead < 0:
        return move == came
    if came_x and came_y:
        if ahead == 0 and rule.corner_cutting:
            return ~_is_open((dx - came_x) // 2, (dy - came_y) // 2)
        return ahead > 0
    if rule.neighbours == 4 and came_y:
        return True
    side_x, side_y = dx - ahead * came_x, dy - ahead * came_y
    if rule.passes_between_corners:
        return ~_is_open(side_x, side_y) if ahead else False
    return ~_is_open(side_x - came_x, side_y - came_y)
