"""What the letters in a maze or a table mean, and the map that they give."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from ...grid.cell_values import FREE, OCCUPIED, Occupancy
from ...grid.grid_map import GridMap

MUD = 60
MUD_SETTINGS = {"cell_values": "terrain", "cost_weight": 2.0}
MARKS = {"start": "SsAaPp", "goal": "GgBbEe"}
"""CS50's mazes have A and B, Berkeley's have P for Pacman, and many puzzles have S and E."""
LETTER_VALUES = {
    **dict.fromkeys("#%\N{FULL BLOCK}", OCCUPIED),
    **dict.fromkeys(". " + "".join(MARKS.values()), FREE),
    "~": MUD,
}
LEGEND = "# for a wall, . for a free cell, ~ for mud, S for the start and G for the goal"

Letters = NDArray[np.str_]
PlaceName = Callable[[int, int], str]
"""Says where a row and a column of the map are in its file."""


def lettered_map(
    values: Occupancy, letters: Letters, place: PlaceName, resolution: float
) -> GridMap:
    """Both arrays have the top row first."""
    grid = GridMap(values[::-1], resolution)
    for role, marks in MARKS.items():
        found = np.argwhere(np.isin(letters, list(marks)))[:2].tolist()
        if len(found) > 1:
            both = " and ".join(f"{letters[y, x]} at {place(y, x)}" for y, x in found)
            raise InputError(f"there is more than one {role}: {both}; keep one")
        for row, column in found:
            setattr(grid, role, grid.centre((column, grid.height - 1 - row)))
    if (letters == "~").any():
        grid.model |= MUD_SETTINGS
    return grid
