"""In a table of 0 and 1, we take 1 for a wall. The start and the goal can show that to be wrong."""

import numpy as np

from ...errors import InputError
from ...geometry.poses import Pose
from ...grid.cell_values import OCCUPIED
from ...grid.grid_map import GridMap, Mask
from ...grid.regions import Regions
from ...text import describe_place

SWAP = "swap the 0s and 1s"
NOTE = f"1 is read as a wall and 0 as a free cell; if 1 is the floor in this table, {SWAP}"


def check_marked_ends(grid: GridMap, ones: Mask) -> None:
    """Refuse a table whose S or G is shut in by 1s, if a path over the 1s joins the two."""
    cells = [grid.cell_at(end) for end in (grid.start, grid.goal) if end]
    ends = [(y, x) for x, y in filter(None, cells)]
    if len(ends) < 2:
        return
    floor_if_swapped = ones.copy()
    floor_if_swapped[ends[0]] = floor_if_swapped[ends[1]] = True
    for role, (y, x) in zip(("start", "goal"), ends, strict=True):
        sides = np.append(grid.data[y, max(x - 1, 0) : x + 2], grid.data[max(y - 1, 0) : y + 2, x])
        is_shut_in = np.count_nonzero(sides != OCCUPIED) == 2  # the end itself is there twice
        if is_shut_in and _joins(floor_if_swapped, *ends):
            raise InputError(
                f"1 is read as a wall, but the {role} is shut in by 1s, and a line of 1s joins "
                f"the start to the goal. If 1 is the floor, {SWAP}. If it is a wall, write # for it"
            )


def check_given_ends(grid: GridMap, start: Pose | None, goal: Pose | None) -> None:
    """Refuse a table in which each end that was given lies on a 1."""
    given = {role: end for role, end in (("start", start), ("goal", goal)) if end is not None}
    cells = [grid.cell_at(end) for end in given.values()]
    if not (grid.walls_are_guessed and cells):
        return
    if all(cell and grid.data[cell[::-1]] == OCCUPIED for cell in cells):
        places = " and ".join(f"the {role} {describe_place(end)}" for role, end in given.items())
        raise InputError(
            f"{grid.name}: 1 is read as a wall, but the table has a 1 at {places}. "
            f"If 1 is the floor, {SWAP}. If it is a wall, give a place that has a 0"
        )


def _joins(floor: Mask, first: tuple[int, int], second: tuple[int, int]) -> bool:
    regions = Regions(~floor, diagonally=False)
    return regions.label_at(first[::-1]) == regions.label_at(second[::-1])
