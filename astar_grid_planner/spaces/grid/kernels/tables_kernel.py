"""A map as the search kernels take it. Compiled by Cython.

The kernels do not check their indices, so everything that could lead one astray is checked here.
"""

import cython
import numpy as np

from ....grid.boxes import Box
from ...kernels.layout import DIRECTIONS

if cython.compiled:
    from cython.cimports import kernel_layout as layout
else:
    from ...kernels import layout


class GridTables:
    """`moves` is for steps that are charged for the cell that they enter. It prunes more.

    Outside the boxes in `changed`, the surroundings must be those of earlier tables.
    """

    def __init__(
        self,
        surroundings: np.ndarray,
        costs: np.ndarray,
        steps: np.ndarray,
        moves: np.ndarray,
        moves_on_any_charge: np.ndarray,
        neighbours: int,
        changed: object = None,
    ) -> None:
        pattern_count = layout.SLOPE_COUNT << layout.SLOPE_SHIFT
        if surroundings.ndim != 2 or surroundings.shape != costs.shape:
            raise ValueError("the surroundings and the costs must be tables of one shape")
        kinds = surroundings.dtype, costs.dtype, steps.dtype, moves.dtype, moves_on_any_charge.dtype
        if kinds != (np.uint16, np.uint8, np.int64, np.uint32, np.uint32):
            raise ValueError(f"the tables have the wrong types: {kinds}")
        for box in [Box.whole(costs.shape)] if changed is None else changed:
            if surroundings[box].max() >= pattern_count or _leads_off_the_map(surroundings, box):
                raise ValueError("the surroundings name a slope or a cell that does not exist")
        if not moves.shape == moves_on_any_charge.shape == (pattern_count << layout.ARRIVAL_BITS,):
            raise ValueError("a move table needs a list for all surroundings and arrivals")
        if steps.shape != (layout.DIRECTION_COUNT, layout.COST_COUNT) or steps.min() <= 0:
            raise ValueError("every step needs a cost above 0")
        self.width, self.cell_count, self.neighbours = costs.shape[1], costs.size, neighbours
        self.surroundings, self.costs = surroundings.ravel().data, costs.ravel().data
        self.steps = steps.ravel().data
        self.moves, self.moves_on_any_charge = moves.data, moves_on_any_charge.data
        step_x, step_y = np.array(DIRECTIONS, dtype=np.int32).T.copy()
        self.step_x, self.step_y = step_x.data, step_y.data
        self.offsets = (step_y * np.int32(self.width) + step_x).data
        self.straight, self.diagonal = steps[[layout.EAST, layout.NORTH_EAST], 0].tolist()
        self.dearest = int(steps.max())

    def check_cell(self, cell: cython.int) -> None:
        if not 0 <= cell < self.cell_count:
            raise ValueError(f"there is no cell {cell} on a map of {self.cell_count} cells")


def _leads_off_the_map(surroundings: np.ndarray, box: object) -> bool:
    (height, width), (rows, columns) = surroundings.shape, box
    for is_in_box, edge, axis, outwards in (
        (columns.start == 0, surroundings[rows, 0], 0, -1),
        (columns.stop == width, surroundings[rows, width - 1], 0, 1),
        (rows.start == 0, surroundings[0, columns], 1, -1),
        (rows.stop == height, surroundings[height - 1, columns], 1, 1),
    ):
        bits = sum([1 << bit for bit, move in enumerate(DIRECTIONS) if move[axis] == outwards])
        if is_in_box and (edge & bits).any():
            return True
    return False
