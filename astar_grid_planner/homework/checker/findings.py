"""What the checker finds in a function."""

from collections.abc import Iterable, Set
from dataclasses import dataclass
from typing import Protocol

from ..student.messages import Failure

MOST_ROWS, MOST_COLUMNS = 30, 250


class Example(Protocol):
    """A case on which a function fails."""

    def introduction(self) -> str: ...

    def lines(self) -> list[str]:
        """The case itself, as text."""

    def answers(self) -> list[str]:
        """Sentences that give the function's answer, and a correct one."""


@dataclass(frozen=True)
class Finding:
    failure: Failure
    skills: Set[str]
    """Those that it costs. With none, it is only a note."""
    example: Example | None = None
    wrong_step: str = ""
    unmarked: Set[str] = frozenset()
    """Those of its skills that were not even tested, because the code does not get that far."""

    @classmethod
    def fatal(cls, failure: Failure, skills: Iterable[str]) -> "Finding":
        return cls(failure, set(skills), unmarked=set(skills))

    def report(self) -> list[str]:
        """Paragraphs, and the indented lines of the case."""
        lines = [str(self.failure)]
        if example := self.example:
            drawn = example.lines()
            lines.append(example.introduction())
            lines += [f"  {line[:MOST_COLUMNS]}" for line in drawn[:MOST_ROWS]]
            if len(drawn) > MOST_ROWS or len(drawn[0]) > MOST_COLUMNS:
                lines.append("  ... and more, which --json gives")
            lines += example.answers()
        return list(filter(None, [*lines, self.wrong_step]))


def note(text: str) -> Finding:
    return Finding(Failure("", f"Note: {text}"), frozenset())
