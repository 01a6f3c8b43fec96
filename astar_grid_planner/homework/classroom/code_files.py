"""The files with Python code in a student's folder, and what each of them defines and imports."""

import contextlib
import os
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ..student.notebook import code_cells

SUFFIXES = (".py", ".py.txt", ".ipynb")
MOST_BYTES = 50 * 2**20
"""A notebook with its pictures may have tens of megabytes."""


def is_tools(name: str) -> bool:
    """Is it a tool's file or folder, such as the hidden twins that macOS adds?"""
    is_hidden = name.startswith((".", "__")) and name != "__init__.py"
    return is_hidden or name in ("site-packages", "node_modules")


def is_students(path: Path) -> bool:
    return not is_tools(path.name) and not os.path.exists(path / "pyvenv.cfg")


@dataclass(frozen=True)
class CodeFile:
    path: Path

    @cached_property
    def _code(self) -> str:
        with contextlib.suppress(OSError, ValueError):
            if self.path.is_file():
                with self.path.open("rb") as file:
                    content = file.read(MOST_BYTES)
                if self.path.suffix.lower() == ".ipynb":
                    return "\n".join(code_cells(content).values())
                return content.decode("utf-8-sig", "replace")
        return ""

    @property
    def module(self) -> str:
        return self.path.name.partition(".")[0]

    @cached_property
    def imports(self) -> set[str]:
        """Each name on a line that imports."""
        lines = re.findall(r"(?m)^[ \t]*(?:from|import)[ \t]+([^#\r\n]*)", self._code)
        return {name for line in lines for name in re.findall(r"\w+", line)}

    def defines(self, names: Collection[str]) -> bool:
        name = "|".join(map(re.escape, names))
        return bool(
            re.search(rf"(?m)^(?:(?:def|class)[ \t]+(?:{name})\b|(?:{name}) *=)", self._code)
        )

    @property
    def is_test(self) -> bool:
        has_name = re.search(r"(?i)^(conf)?tests?(?![a-z])|_tests?$", self.module)
        return bool(has_name or {"pytest", "unittest"} & self.imports)


def code_files(top: Path) -> Iterator[CodeFile]:
    """In this file or folder, in the order of their names."""
    if top.is_dir():
        for folder, below, names in os.walk(top):
            below[:] = sorted(name for name in below if is_students(Path(folder, name)))
            yield from (CodeFile(Path(folder, name)) for name in sorted(names) if _is_code(name))
    elif _is_code(top.name):
        yield CodeFile(top)


def _is_code(name: str) -> bool:
    return name.lower().endswith(SUFFIXES) and not is_tools(name)


def without_helpers(files: list[CodeFile], functions: Collection[str]) -> list[CodeFile]:
    """Leave out the tests, and the modules that another of these files imports."""

    def is_extra(file: CodeFile) -> bool:
        names = {file.module, file.path.parent.name}
        is_imported = any(names & other.imports for other in files if other != file)
        uses_solution = any(other.module in file.imports for other in solutions)
        is_empty_package = file.module == "__init__"
        return (
            is_imported or uses_solution or is_empty_package or (file.is_test and bool(solutions))
        )

    solutions = [file for file in files if file.defines(functions)]
    return [file for file in files if file in solutions or not is_extra(file)]
