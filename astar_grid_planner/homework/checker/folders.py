"""Find the submissions in the folder that a lecturer has downloaded."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

SUFFIXES = (".py", ".py.txt", ".ipynb")


def submissions_in(folder: str) -> list[str]:
    """The code files, and each student's folder that holds none, so that nobody is left out."""
    files = list(_code_files(Path(folder)))
    empty = [
        each
        for each in Path(folder).iterdir()
        if each.is_dir() and _is_students(each) and not any(each in file.parents for file in files)
    ]
    return list(map(str, sorted(files + empty))) if files else []


def _code_files(top: Path) -> Iterator[Path]:
    for folder, below, names in os.walk(top):
        below[:] = [name for name in below if _is_students(Path(folder, name))]
        files = [Path(folder, name) for name in names if name.lower().endswith(SUFFIXES)]
        sources = {file: _beginning(file) for file in files if _is_students(file)}
        imported = {
            name.decode()
            for source in sources.values()
            for name in re.findall(rb"(?m)^\s*(?:from|import)\s+(\w+)", source)
        }
        for file, source in sources.items():
            is_helper = file.stem in imported and not re.search(rb"def (search|astar)\b", source)
            if not is_helper:
                yield file


def _is_students(path: Path) -> bool:
    """Not a tool's, such as a virtual environment or the hidden twins that macOS adds."""
    return not path.name.startswith((".", "__")) and not os.path.exists(path / "pyvenv.cfg")


def _beginning(file: Path) -> bytes:
    if not (os.path.isfile(file) and os.access(file, os.R_OK)):
        return b""
    with file.open("rb") as opened:
        return opened.read(2**20)
