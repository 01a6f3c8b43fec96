"""The PGM file that map savers write: a short header, then a byte for each pixel."""

import re
from typing import IO

import numpy as np
from numpy.typing import NDArray

from ...grid.grid_map import check_size

HEADER = re.compile(rb"P5\n(?:#[^\r\n]*\n)?([1-9]\d{0,4}) ([1-9]\d{0,4})\n255\n")
LONGEST_HEADER = 200


def pgm_bytes(greys: NDArray[np.uint8]) -> bytes:
    """`greys` has the top row first."""
    return b"P5\n%d %d\n255\n" % greys.shape[::-1] + greys.tobytes()


def read_pgm(file: IO[bytes]) -> NDArray[np.uint8] | None:
    """The greys, with the top row first. None for any other file, which Pillow may then read."""
    if (header := HEADER.match(file.read(LONGEST_HEADER))) is None:
        return None
    width, height = map(int, header.groups())
    check_size(width, height)
    file.seek(header.end())
    if len(content := file.read(width * height)) < width * height:
        raise ValueError(f"it has {len(content):,} of its {width * height:,} pixels")
    return np.frombuffer(content, np.uint8).reshape(height, width)
