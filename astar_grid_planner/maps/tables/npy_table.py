"""Read a table that `numpy.save` wrote. The first row is the top row, as `imshow` draws it."""

import io
from tokenize import TokenError

import numpy as np
from numpy.lib import format as npy

from ...errors import InputError
from ...files import MapFile
from ...grid.grid_map import GridMap, check_size
from .table_values import table_map

MAX_HEADER_BYTES = 1024


def read_npy(path: MapFile, resolution: float) -> GridMap:
    with path.open("rb") as file:
        try:
            _check_header(io.BytesIO(file.read(MAX_HEADER_BYTES)))
            file.seek(0)
            numbers = npy.read_array(file, allow_pickle=False)
        except InputError:
            raise
        except (ValueError, TypeError, IndexError, SyntaxError, TokenError):
            raise InputError("it is damaged, or numpy.save did not write it") from None
    no_letters = np.empty((0, 0), np.str_)
    return table_map(numbers, no_letters, lambda y, x: f"the element [{y}, {x}]", resolution)


def _check_header(header: io.BytesIO) -> None:
    is_first_version = npy.read_magic(header) == (1, 0)
    read = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
    shape, _, dtype = read(header)
    if len(shape) != 2 or dtype.kind not in "biuf":
        raise InputError(
            f"it holds {dtype.name} of shape {shape}; save numbers of shape (rows, columns)"
        )
    check_size(shape[1], shape[0])
