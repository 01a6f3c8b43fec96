"""Read an assignment file. docs/assignments.md describes its format."""

import os
from dataclasses import replace
from pathlib import Path

from ...errors import InputError
from ...files import naming_file, read_lines
from ...maps.yaml_tree import compose_yaml
from .fields import Value
from .own_maps import read_own_map
from .task_fields import file_beside, read_task
from .tasks import Assignment, OwnMap

FORMAT = 1
PUBLIC_KEYS = "format", "title", "file", "provided", "public_maps", "tasks"
"""What the students' copy keeps."""
KEYS = *PUBLIC_KEYS, "seed", "maps", "starter"
MOST_TASKS, MOST_MAPS = 50, 50


def read_fields(path: Path) -> dict[str, Value]:
    if (root := compose_yaml("\n".join(read_lines(path)))) is None:
        raise InputError("it is empty")
    top = Value("the file", root)
    formats = [node for key, node in root.value if key.value == "format"] if top.is_mapping else []
    if not formats:
        raise InputError(f"an assignment must begin with the line `format: {FORMAT}`")
    if (number := Value("format", formats[0]).number(1, 1e9)) != FORMAT:
        raise InputError(f"it has format {number}, and this release reads format {FORMAT}")
    return top.fields(KEYS, "an assignment")


def read_assignment(path: Path) -> Assignment:
    with naming_file(path):
        fields, folder = read_fields(path), path.parent
        if "tasks" not in fields or not 1 <= len(fields["tasks"].items()) <= MOST_TASKS:
            raise InputError(f"an assignment needs `tasks:`, with 1 to {MOST_TASKS} tasks")
        tasks = [read_task(each, folder) for each in fields["tasks"].items()]
        seed = _seed(fields["seed"]) if "seed" in fields else 0
        maps = (*_maps(fields, "public_maps", folder), *_maps(fields, "maps", folder))
        provided = fields["provided"].items() if "provided" in fields else []
        assignment = Assignment(
            tuple(replace(task, seed=seed, maps=maps) for task in tasks),
            title=fields["title"].text() if "title" in fields else "",
            file=_file_name(fields["file"]) if "file" in fields else "",
            provided=tuple(_provided(each, path) for each in provided),
            starter=file_beside(fields["starter"], folder) if "starter" in fields else None,
        )
        for file in (file for own in maps if not own.is_public for file in own.files):
            if any(file.resolve().is_relative_to(each.resolve()) for each in assignment.provided):
                raise InputError(f"students get what is provided, so move the private map {file}")
        names = [each.name for each in assignment.own_files]
        if twice := [name for name in names if [*names, assignment.file].count(name) > 1]:
            raise InputError(f"two of its files are called {twice[0]}; each needs its own name")
        return assignment


def _seed(value: Value) -> int:
    if not (text := value.text()).isdecimal() or len(text) > 100:
        raise value.error(f"seed must be a whole number, 0 or more, not {text!r:.60}")
    return int(text)


def _file_name(value: Value) -> str:
    if Path(name := value.text()).name != name or not name.endswith(".py"):
        raise value.error(f"file must be a name that ends in .py, with no folder, not {name!r:.60}")
    return name


def _provided(value: Value, assignment: Path) -> Path:
    path = Path(os.path.abspath(file_beside(value, assignment.parent)))
    if assignment.resolve().is_relative_to(path.resolve()):
        raise value.error("students get what is provided, so it must not hold the assignment file")
    return path


def _maps(fields: dict[str, Value], key: str, folder: Path) -> list[OwnMap]:
    values, maps = fields[key].items() if key in fields else [], []
    if len(values) > MOST_MAPS:
        raise fields[key].error(f"{key} may name {MOST_MAPS} maps at most")
    for value in values:
        name = value.text()
        try:
            maps.append(read_own_map(name, folder, is_public=key == "public_maps"))
        except InputError as error:
            raise value.error(str(error)) from None
    return maps
