"""The two scales that a cell is on: occupancy from -1 to 100, and Nav2's costs from 0 to 255."""

import numpy as np
from numpy.typing import NDArray

FREE, OCCUPIED, UNKNOWN = 0, 100, -1
MAX_GRADED, INSCRIBED, LETHAL, NO_INFORMATION = 252, 253, 254, 255
PUBLISHED_INSCRIBED = 99

Costs = NDArray[np.uint8]
Occupancy = NDArray[np.int8]


def as_occupancy(costs: Costs) -> Occupancy:
    """Costs as Nav2 publishes them in an OccupancyGrid."""
    graded = [1 + 97 * (cost - 1) // 251 for cost in range(1, INSCRIBED)]
    published = [FREE, *graded, PUBLISHED_INSCRIBED, OCCUPIED, UNKNOWN]
    # Several times quicker than indexing a table with numpy.
    translated = bytearray(costs.tobytes()).translate(np.array(published, np.int8).tobytes())
    return np.frombuffer(translated, dtype=np.int8).reshape(costs.shape)


def as_costs(published: Occupancy) -> Costs:
    """The least cost that Nav2 publishes as each value. A value out of range is a wall."""
    values = np.arange(256)
    costs = np.where(values, 1 - (-(values - 1) * 251 // 97), 0)
    costs[PUBLISHED_INSCRIBED], costs[OCCUPIED:], costs[UNKNOWN] = INSCRIBED, LETHAL, NO_INFORMATION
    return costs.astype(np.uint8)[published.view(np.uint8)]


def is_inflated(cells: Occupancy) -> bool:
    """Does a band of 99 part each wall from the floor, as in a costmap that Nav2 publishes?"""
    if not (cells == PUBLISHED_INSCRIBED).any():
        return False
    is_wall, is_floor = cells == OCCUPIED, cells.view(np.uint8) < PUBLISHED_INSCRIBED
    return bool(is_wall.any() and not (is_wall & rim(~is_floor)).any())


def rim(cells: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Those of the cells that share a side with a cell that is not one of them."""
    around = np.pad(cells, 1, constant_values=True)
    is_inside = around[:-2, 1:-1] & around[2:, 1:-1] & around[1:-1, :-2] & around[1:-1, 2:]
    return cells & ~is_inside
