"""Find a map by name or path, and choose the reader for its file."""

import logging
import os
from pathlib import Path

from ..deferred import deferred
from ..errors import InputError, finite_number
from ..files import MAX_YAML_BYTES, YAML_SUFFIXES, MapFile, naming_file, read_lines
from ..grid.grid_map import GridMap
from ..grid.movingai import read_movingai
from .scenes import SCENES
from .tables.maze import parse_maze
from .tables.npy_table import read_npy
from .tables.text_table import is_table, parse_table

# These readers need YAML.
bare_image = deferred(".images.bare_image", __package__)
map_server = deferred(".map_server", __package__)
zip_file = deferred(".zip_file", __package__)

SHIPPED_MAPS = {"building": Path(__file__).parent / "building.yaml"}
MAP_NAMES = (*SCENES, *SHIPPED_MAPS)
IMAGE_SUFFIXES = (".pgm", ".pbm", ".ppm", ".png", ".bmp", ".jpg", ".jpeg", ".gif", ".tif", ".tiff")
HAS_OWN_SCALE = "this map has its own scale, so leave out the resolution"


def _read_text(path: MapFile, resolution: float) -> GridMap:
    lines = read_lines(path)
    return (parse_table if is_table(lines) else parse_maze)(lines, resolution)


CELL_READERS = {
    ".map": read_movingai,
    ".npy": read_npy,
    **dict.fromkeys((".txt", ".maze", ".csv", ".tsv"), _read_text),
}
"""For the formats whose cells are 1 m unless a resolution is given."""


def load_map(source: str | os.PathLike[str], resolution: float | None = None) -> GridMap:
    """Load a shipped map, or a file: map_server, Moving AI, a text maze, a table or an image.

    `resolution` is metres a cell, for a file that has no scale of its own. An image needs it.
    What there is to say about the file is logged as a warning, and kept in `grid.notes`.
    """
    grid = read_map(source, resolution)
    for note in grid.notes:
        logging.getLogger(__name__).warning("%s: %s", os.fspath(source), note)
    return grid


def read_map(source: str | os.PathLike[str], resolution: float | None = None) -> GridMap:
    """`load_map` for callers that report the notes themselves."""
    name = os.fspath(source)
    if name in MAP_NAMES and resolution is not None:
        raise InputError(f"{name}: {HAS_OWN_SCALE}")
    if name in SCENES:
        return SCENES[name].grid(name)
    path = SHIPPED_MAPS.get(name) or Path(os.path.expanduser(name))
    if os.path.isfile(path / "metadata.yaml"):
        raise InputError(f"{name} is a bag; `astar-grid bag` makes a capture of one of its plans")
    if not os.path.isfile(path):
        raise InputError(
            f"there is no map file {name!r}, and it is not one of {', '.join(MAP_NAMES)}"
        )
    return read_map_file(path, resolution)


def read_map_file(path: MapFile, resolution: float | None = None) -> GridMap:
    """Read a file that is on disk or in an archive."""
    if resolution is not None:
        resolution = finite_number(resolution, "resolution")
    with naming_file(path):
        suffix = _format_suffix(path)
        if suffix in (*YAML_SUFFIXES, ".zip"):
            if resolution is not None:
                raise InputError(HAS_OWN_SCALE)
            return zip_file.read_zip(path) if suffix == ".zip" else map_server.read_map_server(path)
        if suffix in IMAGE_SUFFIXES:
            grid = bare_image.read_bare_image(path, resolution)
        else:
            grid = CELL_READERS[suffix](path, 1.0 if resolution is None else resolution)
    grid.name, grid.files = Path(path.name).stem, (path,) if isinstance(path, Path) else ()
    return grid


def _format_suffix(path: MapFile) -> str:
    """The file's own suffix if we know it, or else the one that its content calls for."""
    suffix = Path(path.name).suffix.lower()
    if suffix in (*YAML_SUFFIXES, ".zip", *IMAGE_SUFFIXES, *CELL_READERS):
        return suffix
    with path.open("rb") as file:
        head = file.read(MAX_YAML_BYTES)
    if b"\0" in head:
        raise InputError(
            "this kind of file is not a map; save it as .csv, .txt, .npy or .png, "
            "or give a map's YAML file"
        )
    return ".yaml" if b":" in head else ".txt"
