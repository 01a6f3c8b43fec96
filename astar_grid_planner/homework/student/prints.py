"""Hide a student's later prints, so that they neither flood the terminal nor take the time."""

import io
import sys
from typing import Any

MOST_LINES, MOST_CHARACTERS = 2000, 200_000


class Prints(io.TextIOWrapper):
    def __init__(self, buffer: Any, are_shown: bool) -> None:
        super().__init__(buffer, "utf-8", "replace", line_buffering=True)
        self.lines_left, self.characters_left = MOST_LINES if are_shown else 0, MOST_CHARACTERS

    @property
    def is_full(self) -> bool:
        return min(self.lines_left, self.characters_left) <= 0

    def write(self, text: str) -> int:
        if not self.is_full:
            shown = text[: self.characters_left]
            self.lines_left -= shown.count("\n")
            self.characters_left -= len(shown)
            super().write(shown)
            if self.is_full:
                super().write("" if shown.endswith("\n") else "\n")
                super().write("(Later prints are hidden.)\n")
        return len(text)


def limited_print(prints: Prints) -> Any:
    """A `print` that does not even turn its values into text, once they would be hidden."""
    real_print = print

    def limited(*values: Any, file: Any = None, **options: Any) -> None:
        if not (prints.is_full and (file or sys.stdout) is prints):
            real_print(*values, file=file, **options)

    return limited
