"""Cover a set of cells with few rectangles, so that a display's cost does not grow with the map."""

import numpy as np

from ..geometry.poses import Floats
from ..grid.grid_map import Mask

MOST_PATCHES = 900


def patches(cells: Mask, most: int = MOST_PATCHES) -> tuple[Floats, int]:
    """Rectangles as N x 4 corners x 2, in cell coordinates, and the block size that they have.

    They are exact where `most` allows. Otherwise cells are merged into blocks of 2, 4, 8 and
    so on, and a block is covered if any of its cells is.

    >>> patches(np.array([[True, True, False], [True, True, False]]))[0].tolist()
    [[[0.0, 0.0], [2.0, 0.0], [2.0, 2.0], [0.0, 2.0]]]
    """
    height, width = cells.shape
    block = 1
    while True:
        edges = np.flatnonzero(np.diff(cells, axis=1, prepend=False, append=False))
        if len(edges) <= 16 * most:
            rows, lefts = np.divmod(edges[::2], cells.shape[1] + 1)
            rights = edges[1::2] % (cells.shape[1] + 1)
            order = np.lexsort((rows, rights, lefts))
            rows, lefts, rights = rows[order], lefts[order], rights[order]
            # A run that has the same span as the one below it joins that one's rectangle.
            joins = (np.diff(rows) == 1) & (np.diff(lefts) == 0) & (np.diff(rights) == 0)
            firsts = np.flatnonzero(np.append(True, ~joins)[: len(rows)])
            if len(firsts) <= most:
                break
        cells = np.pad(cells, [(0, side % 2) for side in cells.shape])
        cells = cells[::2] | cells[1::2]
        cells, block = cells[:, ::2] | cells[:, 1::2], 2 * block
    lasts = np.append(firsts, len(rows))[1:] - 1
    left, right, bottom, top = lefts[firsts], rights[firsts], rows[firsts], rows[lasts] + 1
    corners = np.stack((left, bottom, right, bottom, right, top, left, top), axis=1)
    return np.minimum(corners.reshape(-1, 4, 2) * float(block), (width, height)), block
