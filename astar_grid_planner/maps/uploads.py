"""Read a map from the bytes that a page sent. No file of this computer is opened."""

import io
import re
import zipfile
from collections.abc import Mapping

from ..errors import InputError
from ..files import YAML_SUFFIXES
from ..grid.grid_map import GridMap
from .catalog import read_map_file


def read_uploaded(files: Mapping[str, bytes], resolution: float | None = None) -> GridMap:
    """`files` holds the content by file name: one file, or a YAML file and its image."""
    contents = {_own_name(name): content for name, content in files.items()}
    yaml_names = [name for name in contents if name.lower().endswith(YAML_SUFFIXES)]
    if not (len(files) == 1 or (len(files) == len(contents) == 2 and len(yaml_names) == 1)):
        raise InputError("choose one map file, or one YAML file together with its image")
    if yaml_names and len(files) == 1:
        raise InputError(f"{yaml_names[0]}: choose this YAML file together with its image")
    # In an archive, every path that the YAML file names is looked up among these files only.
    with zipfile.ZipFile(io.BytesIO(), "w") as archive:
        archive.filename = ""  # messages put it before each name
        for name, content in contents.items():
            archive.writestr(name, content)
        return read_map_file(zipfile.Path(archive, (yaml_names or list(contents))[0]), resolution)


def _own_name(name: str) -> str:
    own = re.split(r"[/\\]", name)[-1]
    if not own.strip(".") or not re.fullmatch(r"[^\x00-\x1f\ud800-\udfff]{1,255}", own):
        raise InputError(f"{name!r:.60} is not a file name")
    return own
