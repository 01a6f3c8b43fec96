"""Find the files to mark in a folder, when there is no assignment."""

from itertools import groupby
from pathlib import Path

from ..student.messages import ON_GRAPHS, ON_GRIDS
from .code_files import code_files, is_students, without_helpers


def files_in(folder: str) -> list[str]:
    """The code files, and each student's folder that holds none, so that nobody is left out."""
    top, files = Path(folder), []
    for _, own in groupby(code_files(top), lambda file: file.path.relative_to(top).parts[:-1][:1]):
        files += [
            each.path
            for each in without_helpers(list(own), (ON_GRAPHS.function, ON_GRIDS.function))
        ]
    empty = [
        each
        for each in top.iterdir()
        if each.is_dir() and is_students(each) and not any(each in file.parents for file in files)
    ]
    return list(map(str, sorted(files + empty))) if files else []
