"""Tell the student's code from Python's, the lecturer's and ours, and name a place in it."""

import os
import traceback
from collections.abc import Iterable
from types import FrameType

from .messages import Failure, Program

OUR_PACKAGE = __name__.partition(".")[0]
PACKAGE = "submitted"
"""The student's top folder is a package of this name."""
CELL = "<cell "
"""A notebook's cell is compiled under a name such as `<cell 3>`."""


class OwnCode:
    def __init__(self, program: Program) -> None:
        self._path = str(program.path)
        self.folders = [str(each) for each in (program.path.parent, *program.folders)]
        self._known: dict[str, bool] = {self._path: True}

    def has(self, frame: FrameType) -> bool:
        """A helper module counts if it was imported from one of the student's folders."""
        file = frame.f_code.co_filename
        if file not in self._known:
            package = str(frame.f_globals.get("__name__")).partition(".")[0]
            homes = [os.path.join(folder, package) for folder in self.folders]
            is_helper = any(
                file == f"{home}.py" or file.startswith(home + os.sep) for home in homes
            )
            self._known[file] = (
                file.startswith(CELL)
                or package == PACKAGE
                or (is_helper and package != OUR_PACKAGE)
            )
        return self._known[file]

    def is_calling(self, frame: FrameType) -> bool:
        return any(self.has(each) for each, _ in traceback.walk_stack(frame))

    def at(self, failure: Failure, file: str, line: int | None) -> Failure:
        name = "" if file == self._path else os.path.basename(file).lstrip("<").rstrip(">")
        return failure._replace(line=line, file=name)

    def at_last(self, failure: Failure, frames: Iterable[tuple[FrameType, int]]) -> Failure:
        """At the student's last line among these frames, which run from caller to called."""
        places = [(frame.f_code.co_filename, line) for frame, line in frames if self.has(frame)]
        return self.at(failure, *places[-1]) if places else failure
