"""Find a map by name or path."""

import logging
import os
from pathlib import Path

from .errors import InputError
from .grid_map import GridMap
from .map_server import read_map_server, read_zipped_map
from .movingai import read_movingai
from .scenes import SCENES

SHIPPED_MAPS = {"building": Path(__file__).parent.parent / "maps" / "building.yaml"}
MAP_NAMES = (*SCENES, *SHIPPED_MAPS)
IMAGE_SUFFIXES = (".pgm", ".png", ".bmp", ".jpg", ".jpeg", ".gif", ".tif", ".tiff")
READERS = {".map": read_movingai, ".zip": read_zipped_map}


def load_map(source: str | os.PathLike[str], resolution: float | None = None) -> GridMap:
    """Load a map_server YAML file or a zip of one, a Moving AI `.map` file, or a shipped map.

    `resolution` is metres a cell, for a file that has no scale of its own.
    What there is to say about the file is logged as a warning, and kept in `grid.notes`.
    """
    grid = read_map(source, resolution)
    for note in grid.notes:
        logging.getLogger(__name__).warning("%s: %s", os.fspath(source), note)
    return grid


def read_map(source: str | os.PathLike[str], resolution: float | None = None) -> GridMap:
    """`load_map` for callers that report the notes themselves."""
    name = os.fspath(source)
    if resolution is not None and not name.lower().endswith(".map"):
        raise InputError(f"{name} has its own scale, so leave out the resolution")
    if name in SCENES:
        return SCENES[name].grid(name)
    path = SHIPPED_MAPS.get(name) or Path(os.path.expanduser(name))
    if not os.path.isfile(path):
        raise InputError(
            f"there is no map file {name!r}, and it is not one of {', '.join(MAP_NAMES)}"
        )
    try:
        if path.suffix.lower() in IMAGE_SUFFIXES:
            raise InputError("this is an image; give the YAML file that names it and its scale")
        grid = READERS.get(path.suffix.lower(), read_map_server)(path)
        if resolution is not None:
            grid.resolution = resolution
        return grid
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
