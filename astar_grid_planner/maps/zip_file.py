"""Read a zip file: a map that the lab saved, or a capture. Nothing is unpacked to disk."""

import zipfile
import zlib
from pathlib import Path

from ..errors import InputError
from ..files import YAML_SUFFIXES, MapFile
from ..grid.grid_map import GridMap
from .map_server import read_map_server
from .nav2.capture import INDEX, read_capture

METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
"""zipfile unpacks the others with no limit, so a kilobyte of them can fill the memory."""
MOST_MEMBERS = 1000
LONGEST_NAME = 500


def read_zip(path: MapFile) -> GridMap:
    try:
        with path.open("rb") as file, zipfile.ZipFile(file) as archive:
            _check_members(archive)
            # macOS adds a hidden twin of each file.
            names = [name for name in archive.namelist() if not Path(name).name.startswith(".")]
            if index := next((name for name in names if Path(name).name == INDEX), None):
                grid = read_capture(archive, index.removesuffix(INDEX)).as_map()
                grid.name = Path(path.name).stem
            else:
                grid = read_map_server(zipfile.Path(archive, _only_yaml(names)))
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise InputError(f"it cannot be unpacked: {error}") from None
    grid.files = (path,) if isinstance(path, Path) else ()
    return grid


def _check_members(archive: zipfile.ZipFile) -> None:
    members = archive.infolist()
    if len(members) > MOST_MEMBERS or any(len(each.filename) > LONGEST_NAME for each in members):
        raise InputError(
            f"it may hold {MOST_MEMBERS:,} files, with names of up to {LONGEST_NAME} characters"
        )
    for member in members:
        if member.compress_type not in METHODS:
            raise InputError(
                f"{member.filename!r:.60} is packed with an unusual method, such as bzip2 or LZMA; "
                "unpack the zip file, and pack it again with the usual method, Deflate"
            )


def _only_yaml(names: list[str]) -> str:
    names = [name for name in names if name.lower().endswith(YAML_SUFFIXES)]
    if len(names) != 1:
        raise InputError(f"it must hold one map's YAML file, and it holds {len(names)}")
    return names[0]
