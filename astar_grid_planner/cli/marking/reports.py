"""Show what the checker has found: in the terminal, and as pictures."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from pathlib import Path

from ...homework.checker.findings import Finding
from ...homework.checker.marking import Mark
from ...text import printable
from ...viz.progress import Progress
from ..shared import pictures


def print_indented(paragraphs: Iterable[str]) -> None:
    """One that is indented already is a line of a case, and is not wrapped."""
    for text in paragraphs:
        for line in [text] if text.startswith(" ") else textwrap.wrap(text, 94):
            print(printable(f"  {line}"))


def first_with_example(marks: Iterable[Mark]) -> Finding | None:
    return next((each for mark in marks for each in mark.faults if each.example), None)


def draw_cases(named: Sequence[tuple[str, Finding | None]], output: Path, says_where: bool) -> None:
    """Draw each failing case. With several files, each picture has its file's number and name."""
    failed = [(number, *each) for number, each in enumerate(named, start=1) if each[1]]
    written = []
    with Progress() as progress:
        for number, name, finding in progress.each(failed, "drawing"):
            stem = re.sub(r"[^\w-]+", "_", re.sub(r"\.\w+$", "", name))[-40:]
            path = output.with_stem(f"{output.stem}-{number}-{stem}") if named[1:] else output
            figure = pictures("case_plots").finding_figure(name, finding)
            pictures("plots").save_figure(figure, path)
            written.append(f"Drew {path}")
    if says_where:
        print("\n".join(written) or "There is no failing case to draw.")
