"""The subcommand exercise: write a starter file, or the handout of an assignment."""

import os
import shlex
from argparse import Namespace
from pathlib import Path

from ...errors import InputError
from ...homework.assignment.assignment_file import read_assignment
from ...homework.assignment.exercises import our_starter
from ...homework.assignment.handout import USUAL_NAME, check_command, handout
from ...text import printable

USUAL_FOLDER = "handout"


def main(options: Namespace) -> int:
    file = options.file and options.file.expanduser()
    if file and file.suffix.lower() != ".py":
        raise InputError(f"{file} must end in .py")
    if options.assignment:
        _write_handout(options.assignment.expanduser(), file)
    else:
        _write_starter(options.form, file or Path(USUAL_NAME))
    return 0


def _write_starter(form: str, file: Path) -> None:
    name = shlex.quote(str(file))
    text = our_starter(form, name)
    if not file.parent.is_dir():
        raise InputError(f"the folder {file.parent} does not exist")
    _write_new({file: text.encode()})
    print(f"Wrote {name}. Fill in each TODO, and then run: astar-grid check {name}")


def _write_handout(source: Path, file: Path | None) -> None:
    assignment = read_assignment(source)
    file = file or Path(USUAL_FOLDER, assignment.file or USUAL_NAME)
    contents = handout(assignment, source, file.name)
    contents = {file.parent / place: content for place, content in contents.items()}
    _write_new({p: c for p, c in contents.items() if not (p.is_file() and p.read_bytes() == c)})
    print("These files are for your students:")
    print("\n".join(printable(f"  {path}") for path in contents))
    print(printable(f"They mark their work with: {check_command(source, file.name)}"))


def _write_new(contents: dict[Path, bytes]) -> None:
    for path in filter(os.path.lexists, contents):
        name = shlex.quote(str(path))
        raise InputError(
            f"{name} exists already, and is left as it is; move it, or give another name"
        )
    for path, content in contents.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(content)
