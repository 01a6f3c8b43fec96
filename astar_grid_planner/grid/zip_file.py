"""Read a zip file: a map that the lab saved, or a capture. Nothing is unpacked to disk."""

import zipfile
import zlib
from pathlib import Path

from .errors import InputError
from .grid_map import GridMap
from .map_image import MapFile
from .map_server import YAML_SUFFIXES, read_map_server
from .nav2.capture import INDEX, read_capture


def read_zip(path: MapFile) -> GridMap:
    try:
        with path.open("rb") as file, zipfile.ZipFile(file) as archive:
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


def _only_yaml(names: list[str]) -> str:
    names = [name for name in names if name.lower().endswith(YAML_SUFFIXES)]
    if len(names) != 1:
        raise InputError(f"it must hold one map's YAML file, and it holds {len(names)}")
    return names[0]
