"""Jump points: where a straight line ends, because a shortest path could turn there.

Compiled by Cython.
"""

import cython
import numpy as np

if cython.compiled:
    from cython.cimports import kernel_layout as layout
else:
    from ...kernels import layout
    from .tables_kernel import GridTables

LONGEST_SWEEP = cython.declare(cython.int, 32)
"""A sweep is queued again after this many cells, so a short query stays cheap on a big map."""


class JumpPoints:
    """The length of the straight run from each cell in each straight direction."""

    def __init__(self, grid: GridTables, earlier: object = None, changed: object = ()) -> None:
        """With `earlier`, only the rows and columns of the `changed` boxes are measured again."""
        self.grid = grid
        width: cython.int = grid.width
        height: cython.int = grid.cell_count // width
        if earlier is None:
            self.runs = np.zeros(layout.STRAIGHT_COUNT * int(grid.cell_count), np.uint16).data
            changed = [(slice(None), slice(None))]
        else:
            other: JumpPoints = cython.cast(JumpPoints, earlier, typecheck=True)
            if (other.grid.width, other.grid.cell_count) != (width, grid.cell_count):
                raise ValueError("the earlier jump points are for a map of another size")
            self.runs = np.array(other.runs).data
        for rows, columns in changed:
            bottom: cython.int = rows.indices(height)[0]
            top: cython.int = rows.indices(height)[1]
            left: cython.int = columns.indices(width)[0]
            right: cython.int = columns.indices(width)[1]
            with cython.nogil:
                self._measure(layout.EAST, bottom, top, 0, width)
                self._measure(layout.WEST, bottom, top, 0, width)
                self._measure(layout.NORTH, 0, height, left, right)
                self._measure(layout.SOUTH, 0, height, left, right)

    def _measure(
        self,
        direction: cython.int,
        first_row: cython.int,
        end_row: cython.int,
        first_column: cython.int,
        end_column: cython.int,
    ) -> cython.void:
        """A cell's run is one longer than that of the cell ahead, so that one is measured first."""
        offset: cython.int = self.grid.offsets[direction]
        from_the_end: cython.bint = direction == layout.EAST or direction == layout.NORTH
        i: cython.int
        j: cython.int
        for i in range(end_row - first_row):
            row: cython.int = end_row - 1 - i if from_the_end else first_row + i
            for j in range(end_column - first_column):
                column: cython.int = end_column - 1 - j if from_the_end else first_column + j
                cell: cython.Py_ssize_t = row * self.grid.width + column
                run: cython.int = 0
                if self.grid.surroundings[cell] >> direction & 1:
                    onward: cython.longlong = self.moves_after(cell + offset, direction)
                    run = self.runs[(cell + offset) * layout.STRAIGHT_COUNT + direction] + 1
                    turns: cython.bint = onward != 0 and onward != layout.IS_MOVE | direction
                    if turns or run & layout.RUN_LENGTH_MASK == 0:
                        run = layout.TURNS_HERE | 1
                self.runs[cell * layout.STRAIGHT_COUNT + direction] = run

    def moves_after(self, cell: cython.int, arrival: cython.int) -> cython.uint:
        pattern: cython.int = self.grid.surroundings[cell] & layout.OPEN_MASK
        return self.grid.moves[pattern << layout.ARRIVAL_BITS | arrival]

    def jump(self, cell: cython.int, direction: cython.int, goal: cython.int) -> cython.int:
        """Cells to the goal or to the next jump point in this direction; 0 for a dead end.

        Diagonals sweep, looking down a ray to each side. With 4 neighbours, verticals do.
        """
        is_horizontal: cython.bint = direction == layout.EAST or direction == layout.WEST
        if is_horizontal or (direction < layout.STRAIGHT_COUNT < self.grid.neighbours):
            return self._ray(cell, direction, goal)
        length: cython.int
        for length in range(1, LONGEST_SWEEP):
            cell += self.grid.offsets[direction]
            if cell == goal:
                return length
            goes_on: cython.bint = False
            moves: cython.uint = self.moves_after(cell, direction)
            while moves:
                branch: cython.int = moves & layout.DIRECTION_MASK
                moves >>= layout.MOVE_BITS
                if branch == direction:
                    goes_on = True
                elif branch >= layout.STRAIGHT_COUNT or self._ray(cell, branch, goal):
                    return length
            if not goes_on:
                return 0
        return LONGEST_SWEEP

    def _ray(self, cell: cython.int, direction: cython.int, goal: cython.int) -> cython.int:
        first: cython.Py_ssize_t = cython.cast(cython.Py_ssize_t, cell) * layout.STRAIGHT_COUNT
        run: cython.int = self.runs[first + direction]
        length: cython.int = run & layout.RUN_LENGTH_MASK
        offset: cython.int = self.grid.offsets[direction]
        beyond: cython.int = goal - cell if offset > 0 else cell - goal
        if 0 < beyond <= length * abs(offset) and beyond % abs(offset) == 0:
            return beyond // abs(offset)
        return length if run & layout.TURNS_HERE else 0
