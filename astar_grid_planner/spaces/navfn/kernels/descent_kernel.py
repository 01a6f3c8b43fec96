"""The steps of NavFn's descent, in its own float32. Compiled by Cython."""

import cython
from cython.cimports.libc.math import floor, sqrt


def walk_down(
    potential: cython.float[::1],
    width: cython.int,
    start: cython.int,
    goal: cython.int,
    unreached: cython.float,
    points: cython.float[:, ::1],
) -> tuple:
    """Fill `points` from the goal. Gives their number, and whether the last one is the start.

    The place is a cell, and an offset of up to one cell from it. Only reached cells are entered,
    and of the outermost cells only the start can be one, so every cell that is read is on the map.
    """
    cell: cython.int = goal
    dx: cython.float = 0
    dy: cython.float = 0
    count: cython.int
    for count in range(points.shape[0]):
        if cell + _nearest(dx) + width * _nearest(dy) == start:
            points[count, 0], points[count, 1] = start % width, start // width
            return count + 1, True
        points[count, 0], points[count, 1] = cell % width + dx, cell // width + dy
        swings: cython.bint = (
            count >= 2
            and points[count, 0] == points[count - 2, 0]
            and points[count, 1] == points[count - 2, 1]
        )
        if swings or _borders_unreached(potential, width, cell, unreached):
            cell, dx, dy = _lowest_around(potential, width, cell), 0, 0
            continue
        x: cython.float = _downhill(potential, width, cell, dx, dy, 1, unreached)
        y: cython.float = _downhill(potential, width, cell, dx, dy, width, unreached)
        if x == 0 and y == 0:
            return count + 1, False
        scale: cython.float = 0.5 / _length(x, y)
        dx += x * scale
        dy += y * scale
        whole_x: cython.int = (dx > 1) - (dx < -1)
        whole_y: cython.int = (dy > 1) - (dy < -1)
        cell, dx, dy = cell + whole_x + width * whole_y, dx - whole_x, dy - whole_y
    return points.shape[0], False


@cython.cfunc
@cython.exceptval(check=False)
def _downhill(
    potential: cython.float[::1],
    width: cython.int,
    cell: cython.int,
    dx: cython.float,
    dy: cython.float,
    axis: cython.int,
    unreached: cython.float,
) -> cython.float:
    """Along one axis: a blend of four cells' unit gradients. A negative offset extrapolates."""
    here: cython.float = _unit_slope(potential, width, cell, axis, unreached)
    right: cython.float = _unit_slope(potential, width, cell + 1, axis, unreached)
    above: cython.float = _unit_slope(potential, width, cell + width, axis, unreached)
    beyond: cython.float = _unit_slope(potential, width, cell + width + 1, axis, unreached)
    lower: cython.float = (1.0 - dx) * here + dx * right
    upper: cython.float = (1.0 - dx) * above + dx * beyond
    return (1.0 - dy) * lower + dy * upper


@cython.cfunc
@cython.exceptval(check=False)
def _unit_slope(
    potential: cython.float[::1],
    width: cython.int,
    cell: cython.int,
    axis: cython.int,
    unreached: cython.float,
) -> cython.float:
    length: cython.float = _length(
        _slope(potential, cell, 1, unreached), _slope(potential, cell, width, unreached)
    )
    inverse: cython.float = 1.0 / length if length > 0 else 0
    return inverse * _slope(potential, cell, axis, unreached)


@cython.cfunc
@cython.exceptval(check=False)
def _slope(
    potential: cython.float[::1], cell: cython.int, axis: cython.int, unreached: cython.float
) -> cython.float:
    """A central difference that leaves out a side which the wave has not reached."""
    fall: cython.float = 0
    if potential[cell - axis] < unreached:
        fall += potential[cell - axis] - potential[cell]
    if potential[cell + axis] < unreached:
        fall += potential[cell] - potential[cell + axis]
    return fall


@cython.cfunc
@cython.exceptval(check=False)
def _borders_unreached(
    potential: cython.float[::1], width: cython.int, cell: cython.int, unreached: cython.float
) -> cython.bint:
    index: cython.int
    for index in range(9):  # noqa: SIM110
        if potential[_around(width, cell, index)] >= unreached:
            return True
    return False


@cython.cfunc
@cython.exceptval(check=False)
def _lowest_around(potential: cython.float[::1], width: cython.int, cell: cython.int) -> cython.int:
    """NavFn keeps the lowest potential so far as a whole number, so it may miss a lower one."""
    lowest: cython.int = cell
    index: cython.int
    for index in range(9):
        if potential[_around(width, cell, index)] < floor(potential[lowest]):
            lowest = _around(width, cell, index)
    return lowest


@cython.cfunc
@cython.exceptval(check=False)
def _around(width: cython.int, cell: cython.int, index: cython.int) -> cython.int:
    """One of the 3 x 3 cells, row by row."""
    return cell + (index // 3 - 1) * width + index % 3 - 1


@cython.cfunc
@cython.exceptval(check=False)
def _nearest(offset: cython.float) -> cython.int:
    return (offset >= 0.5) - (offset <= -0.5)


@cython.cfunc
@cython.exceptval(check=False)
def _length(x: cython.double, y: cython.double) -> cython.float:
    return sqrt(x * x + y * y)
