"""What students get: the starter file, and a copy of the assignment with no secrets in it."""

import os
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from ...errors import InputError
from ...maps.catalog import MAP_NAMES
from ..classroom.code_files import is_tools
from .assignment_file import PUBLIC_KEYS, read_fields
from .starter import starter_text
from .tasks import Assignment, OwnMap

USUAL_NAME = "my_astar.py"


class _PlainDumper(yaml.SafeDumper):
    """Every value is text to us, so `true` and `2.5` need no quotes."""

    def resolve(self, kind: Any, *_: Any) -> Any:
        return super().resolve(kind, "", (False, False))


def copy_name(source: Path) -> str:
    return f"{source.stem.removesuffix('-students')}-students.yaml"


def check_command(source: Path, starter: str) -> str:
    return f"astar-grid check {shlex.quote(starter)} --assignment {shlex.quote(copy_name(source))}"


def handout(assignment: Assignment, source: Path, starter: str) -> dict[Path, bytes]:
    """Each file, by its place in the handout's folder."""
    files = [(Path(starter), _starter(assignment, check_command(source, starter)))]
    # It is written anew from its values, since a comment may hold a secret too.
    copy = {k: _plain(v.node) for k, v in read_fields(source).items() if k in PUBLIC_KEYS}
    if not isinstance(copy["tasks"], list):
        copy["tasks"] = [copy["tasks"]]
    for task, fields in zip(assignment.tasks, copy["tasks"], strict=True):
        if task.signature.adapter:
            fields["adapter"] = task.signature.adapter.name
    if assignment.provided:
        copy["provided"] = [each.name for each in assignment.provided]
    files += [pair for each in assignment.own_files for pair in _contents(each, Path(each.name))]
    if maps := [each for each in assignment.tasks[0].maps if each.is_public]:
        copy["public_maps"] = [
            each.name if each.name in MAP_NAMES else _map_place(each) for each in maps
        ]
        files += [pair for each in maps for pair in _map_files(each)]
    text = yaml.dump(
        copy, Dumper=_PlainDumper, sort_keys=False, allow_unicode=True, default_flow_style=None
    )
    files.append((Path(copy_name(source)), text.encode()))
    for place, content in files:
        if dict(files)[place] != content:
            raise InputError(f"two files of the handout are called {place}; rename one")
    return dict(files)


def _starter(assignment: Assignment, command: str) -> bytes:
    if assignment.starter:
        return assignment.starter.read_bytes()
    if any(task.signature.adapter for task in assignment.tasks):
        raise InputError(
            "only you know the shape of a function that has an adapter; "
            "name your own starter file with `starter:` in the assignment"
        )
    return starter_text(assignment, command).encode()


def _plain(node: Any) -> Any:
    if node.id == "mapping":
        return {key.value: _plain(value) for key, value in node.value}
    if node.id == "sequence":
        return list(map(_plain, node.value))
    return node.value


def _contents(path: Path, place: Path) -> Iterator[tuple[Path, bytes]]:
    if not path.is_dir():
        yield place, path.read_bytes()
        return
    for each in sorted(path.iterdir()):
        if not is_tools(each.name):
            yield from _contents(each, place / each.name)


def _map_place(own: OwnMap) -> str:
    return f"maps/{Path(own.name).name}"


def _map_files(own: OwnMap) -> Iterator[tuple[Path, bytes]]:
    if own.name in MAP_NAMES:
        return
    for file in own.files:
        place = Path("maps", os.path.relpath(file, own.files[0].parent))
        if ".." in place.parts:
            raise InputError(f"put {file} beside {own.name}, so that both can be handed out")
        yield place, file.read_bytes()
