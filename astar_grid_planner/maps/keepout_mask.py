"""Read a keepout mask, which is a map in Nav2's format."""

import os

from ..errors import InputError
from ..grid.grid_map import GridMap
from .catalog import CELL_READERS, IMAGE_SUFFIXES, read_map

KeepoutSource = GridMap | str | os.PathLike[str]


def read_mask(source: KeepoutSource) -> GridMap:
    if not isinstance(source, GridMap | str | os.PathLike):
        raise InputError(f"keepout must be a file or a GridMap, not {type(source).__name__}")
    if isinstance(source, GridMap):
        return source
    if not os.path.isfile(os.path.expanduser(source)):
        raise InputError(f"keepout: there is no file {os.fspath(source)!r}")
    if os.path.splitext(source)[1].lower() in (*IMAGE_SUFFIXES, *CELL_READERS):
        raise InputError("keepout: this file has no scale and no origin; give a mask's YAML file")
    try:
        return read_map(source)
    except InputError as error:
        raise InputError(f"keepout: {error}") from None
