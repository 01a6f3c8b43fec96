"""The subcommand exercise: write a starter file."""

import re
import shlex
from argparse import Namespace
from importlib.resources import files
from string import Template

from ...errors import InputError
from ...text import printable


def main(options: Namespace) -> int:
    starter = files("astar_grid_planner.homework.checker") / "starters" / f"{options.form}.txt"
    name = shlex.quote(str(options.file))
    # The name goes into a docstring, which a quote or a backslash must not end.
    text = Template(starter.read_text("utf-8")).substitute(
        file=re.sub(r'["\\]', "?", printable(name))
    )
    try:
        with options.file.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise InputError(
            f"{name} exists already, and is left as it is; give another name"
        ) from None
    print(f"Wrote {name}. Fill in each TODO, and then run: astar-grid check {name}")
    return 0
