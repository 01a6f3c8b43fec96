"""Which moves are legal from each cell, and which of them a shortest route can need.

Each cell gets a number that sums up its surroundings: one bit for each open neighbour, plus
how much the costs around it vary. A table then lists the moves to try, given those
surroundings and the direction of arrival. docs/speed.md shows why the pruning is exact.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from ..grid.costs import CostLayer
from ..grid.grid_map import Mask

DIRECTIONS = ((1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1))
FROM_NOWHERE = 8
"""The direction of arrival at the start, from which every legal move is tried."""
LEVEL, GENTLE, STEEP = 0, 1, 2
GENTLE_SPREAD = 200
"""Below this weighted spread of costs, a metre costs under 1.8 times as much in any neighbour."""

_PATTERNS = np.arange(256)


def surroundings(layer: CostLayer, cost_weight: float) -> NDArray[np.uint16]:
    """For each cell: a bit for each open neighbour, plus 256 x (LEVEL, GENTLE or STEEP)."""
    is_open = ~layer.blocked
    pattern = np.zeros(is_open.shape, dtype=np.uint8)
    padded = np.pad(is_open, 1).view(np.uint8)
    height, width = is_open.shape
    for bit, (dx, dy) in enumerate(DIRECTIONS):
        pattern |= padded[1 + dy : 1 + dy + height, 1 + dx : 1 + dx + width] * np.uint8(1 << bit)
    summary = pattern.astype(np.uint16)
    open_costs = layer.costs * is_open
    if cost_weight > 0 and open_costs.any():
        highest = _highest_around(open_costs)
        lowest = ~_highest_around(~layer.costs * is_open)
        spread = (highest - lowest) * is_open
        steep = spread > min(int(GENTLE_SPREAD / cost_weight), 255)
        summary += ((spread > 0).view(np.uint8) + steep).astype(np.uint16) * np.uint16(256)
    return summary.ravel()


def _highest_around(values: NDArray[np.uint8]) -> NDArray[np.uint8]:
    padded = np.pad(values, 1)
    rows = np.maximum(np.maximum(padded[:-2], padded[1:-1]), padded[2:])
    highest: NDArray[np.uint8] = np.maximum(np.maximum(rows[:, :-2], rows[:, 1:-1]), rows[:, 2:])
    return highest


@cache
def move_table(neighbours: int, corner_cutting: bool, prune_slopes: bool) -> NDArray[np.uint32]:
    """Moves to try, at `surroundings * 16 + arrival`. Each move is 4 bits: 8 + its direction.

    `prune_slopes` holds only where a step is charged for the cell that it enters.
    """
    table = np.zeros((3, 256, 16), dtype=np.uint32)
    for variation in (LEVEL, GENTLE, STEEP):
        prunes = variation == LEVEL or (variation == GENTLE and prune_slopes and neighbours == 8)
        for arrival in (*range(neighbours), FROM_NOWHERE):
            packed = table[variation, :, arrival]
            for index, move in enumerate(DIRECTIONS[:neighbours]):
                wanted = _is_legal(move, corner_cutting)
                if prunes and arrival != FROM_NOWHERE:
                    came = DIRECTIONS[arrival]
                    if variation == LEVEL or _dot(came, move) <= 0:
                        wanted &= _is_needed(came, move, neighbours, corner_cutting)
                packed[wanted] = packed[wanted] * 16 + 8 + index
    return table.ravel()


def _dot(first: tuple[int, int], second: tuple[int, int]) -> int:
    return first[0] * second[0] + first[1] * second[1]


def _is_open(dx: int, dy: int) -> Mask:
    is_open: Mask = _PATTERNS & (1 << DIRECTIONS.index((dx, dy))) != 0
    return is_open


def _is_legal(move: tuple[int, int], corner_cutting: bool) -> Mask:
    dx, dy = move
    if dx and dy and not corner_cutting:
        return _is_open(dx, dy) & _is_open(dx, 0) & _is_open(0, dy)
    return _is_open(dx, dy)


def _is_needed(
    came: tuple[int, int], move: tuple[int, int], neighbours: int, corner_cutting: bool
) -> Mask | bool:
    """On level ground, is there no way as good to this neighbour that skips the present cell?"""
    (came_x, came_y), (dx, dy) = came, move
    ahead = _dot(came, move)
    if move == came or ahead < 0:
        return move == came
    if came_x and came_y:
        if ahead == 0 and corner_cutting:
            return ~_is_open((dx - came_x) // 2, (dy - came_y) // 2)
        return ahead > 0
    if neighbours == 4 and came_y:
        return True
    side_x, side_y = dx - ahead * came_x, dy - ahead * came_y
    if neighbours == 8 and corner_cutting:
        return ~_is_open(side_x, side_y) if ahead else False
    return ~_is_open(side_x - came_x, side_y - came_y)
