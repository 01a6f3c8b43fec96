"""Read the `.map` files of the Moving AI grid benchmarks."""

import numpy as np

from ..errors import InputError
from ..files import MapFile
from .cell_values import FREE, OCCUPIED
from .grid_map import GridMap, check_size

PASSABLE, IMPASSABLE = ".GS", "@OTW"
MAX_HEADER_LINES = 32


def read_movingai(path: MapFile, resolution: float = 1.0) -> GridMap:
    """Read the map. The file's last row is y = 0."""
    with path.open("r", encoding="utf-8-sig", errors="replace") as file:
        header: dict[str, str] = {}
        for _ in range(MAX_HEADER_LINES):
            name, *values = file.readline(200).lower().split() or [""]
            if name == "map":
                break
            header[name] = " ".join(values)
        else:
            raise InputError("a Moving AI map begins with the lines type, height, width and map")
        width, height = _side(header, "width"), _side(header, "height")
        check_size(width, height)
        # Leave room for line ends and stray blanks, but never read a file without end.
        rows = file.read(2 * (width + 8) * height + 4096).split()
    if len(rows) != height:
        raise InputError(f"the header says height {height}, but there are {len(rows)} rows")
    for number, row in enumerate(rows, start=1):
        if len(row) != width:
            raise InputError(f"the header says width {width}, but row {number} has {len(row)}")
    letters = np.frombuffer("".join(rows).encode("ascii", "replace"), np.uint8)
    table = np.full(256, -1, dtype=np.int8)
    table[list(PASSABLE.encode())] = FREE
    table[list(IMPASSABLE.encode())] = OCCUPIED
    data = table[letters].reshape(height, width)
    if data.min() < 0:
        y, x = np.argwhere(data < 0)[0]
        raise InputError(
            f"row {y + 1}, column {x + 1} holds {rows[y][x]!r}; "
            f"use one of {PASSABLE} for free cells and one of {IMPASSABLE} for walls"
        )
    grid = GridMap(data[::-1], resolution)
    grid.model = {"preset": "octile"}
    return grid


def _side(header: dict[str, str], name: str) -> int:
    try:
        return int(header[name])
    except (KeyError, ValueError):
        raise InputError(f"the header needs a line with a whole number: `{name} 64`") from None
