"""Decide what the numbers in a table mean, and refuse those that could mean several things."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from ...grid.cell_values import FREE, OCCUPIED, UNKNOWN
from ...grid.cost_rule import CostRule
from ...grid.grid_map import GridMap
from .legend import LETTER_VALUES, MUD_SETTINGS, Letters, PlaceName, lettered_map
from .wall_guess import NOTE, check_marked_ends

LARGEST_CODE = 20
"""A table with nothing larger holds step costs, or codes such as 2 for the start."""
LEAST_WALL = CostRule.occupied_threshold


def table_map(
    numbers: NDArray[Any], letters: Letters, place: PlaceName, resolution: float
) -> GridMap:
    """The top row is first. A cell with a letter has the number 0, and `letters` may be empty."""
    _check_numbers(numbers, place)
    values = numbers.astype(np.int8)
    ones = values == 1
    if is_binary := values.max() == 1:
        values[ones] = OCCUPIED
    has_graded = ((values > FREE) & (values < LEAST_WALL)).any()
    has_only_graded = has_graded and values.max() < LEAST_WALL
    for letter, value in LETTER_VALUES.items():
        if value != FREE and letters.size:
            values[letters == letter] = value
    grid = lettered_map(values, letters, place, resolution)
    if is_binary:
        check_marked_ends(grid, ones[::-1])
        grid.walls_are_guessed = np.array_equal(values == OCCUPIED, ones)
        grid.notes.append(NOTE)
    elif has_only_graded:
        grid.model |= MUD_SETTINGS
        grid.notes.append(f"no number is a wall ({LEAST_WALL} or more), so they are read as mud")
    elif has_graded and "cell_values" not in grid.model:
        grid.notes.append(
            f"the numbers are read as occupancy, so 1 to {LEAST_WALL - 1} are free cells; "
            "with --cell-values terrain they cost extra"
        )
    return grid


def _check_numbers(numbers: NDArray[Any], place: PlaceName) -> None:
    largest = numbers.max()
    wrong = (numbers < UNKNOWN) | (numbers > OCCUPIED)
    if numbers.dtype.kind == "f":
        wrong |= numbers != np.round(numbers)
    fix = "write 0 for a free cell and 1 for a wall, or whole numbers from 0 to 100 and -1"
    if largest in (254, 255):
        fix = (
            f"{largest:g} is free in an image and a wall in a costmap, "
            "so write 0 for a free cell and 1 for a wall"
        )
    elif numbers.min() >= 0 and largest <= 1:
        fix = "if these are probabilities, multiply them by 100 and round them"
    elif 1 < largest <= LARGEST_CODE and not wrong.any():
        wrong = numbers > 1
        fix = (
            f"numbers up to {largest:g} may be costs or codes. For walls, write only 0 and 1, "
            "with S and G for the start and the goal. For costs, scale them from 0 (free) "
            f"to {LEAST_WALL - 1} (deep mud), with 100 for a wall"
        )
    if wrong.any():
        row, column = divmod(int(wrong.argmax()), numbers.shape[1])
        raise InputError(f"{place(row, column)} holds {numbers[row, column].item():.12g}; {fix}")
