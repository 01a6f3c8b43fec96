"""The subcommand check: mark students' files."""

import os
import re
import textwrap
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event
from typing import Any

from ...errors import InputError
from ...homework.checker.folders import submissions_in
from ...homework.checker.marking import Mark, mark
from ...text import printable
from ...viz.progress import Progress
from ..csv_file import check_replaceable, write_csv
from ..shared import pictures
from ..tables import print_json

MOST_AT_ONCE = 4
"""Each may take a gigabyte."""
MOST_CASE_LINES = 30


def main(options: Namespace) -> int:
    if options.csv:
        check_replaceable(options.csv)
    marks = _mark_all([file for given in options.files for file in _python_files(given)])
    if options.json:
        print_json([each.row() for each in marks])
    else:
        for each in marks:
            print("\n".join(map(printable, _report(each))), end="\n\n")
        print(f"{sum(each.passed for each in marks)} of {len(marks)} passed.")
        if not options.plot and any(each.trial for each in marks):
            print("Add --plot why.png to see each case as a picture.")
    if options.csv:
        write_csv(options.csv, [each.row() for each in marks])
    if options.plot:
        _draw_cases(marks, options.plot, says_where=not options.json)
    if any(each.failure and each.failure.mistake == "no_file" for each in marks):
        return 2
    return int(not all(each.passed for each in marks))


def _python_files(given: str) -> list[str]:
    if not os.path.isdir(given):
        return [given]
    if not (found := submissions_in(given)):
        raise InputError(f"the folder {given} holds no .py file")
    return found


def _mark_all(names: list[str]) -> list[Mark]:
    cancel = Event()
    with Progress() as progress, ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_AT_ONCE)) as pool:
        try:
            jobs = [pool.submit(mark, name, cancel) for name in names]
            return [job.result() for job in progress.each(jobs, "checking")]
        finally:
            cancel.set()  # on Ctrl-C, every student's process must end
            pool.shutdown(cancel_futures=True)


def _report(each: Mark) -> list[str]:
    def paragraph(text: str) -> list[str]:
        return textwrap.wrap(text, 96, initial_indent="  ", subsequent_indent="  ")

    if each.failure is None:
        return [f"{each.file}: passed", *paragraph(each.note)]
    lines = [f"{each.file}: failed ({each.failure.mistake})", *paragraph(each.message)]
    if (trial := each.trial) is not None:
        case, drawn = trial.case, trial.case.lines()
        about = f"The smallest case found has the start {case.start!r} and the goal {case.goal!r}"
        lines += paragraph(about + (". A cell is (row, column):" if case.rows else ":"))
        lines += [f"    {line}" for line in drawn[:MOST_CASE_LINES]]
        if len(drawn) > MOST_CASE_LINES:
            lines.append("    ... and more rows, which --json gives")
        if not (trial.reply.failure or trial.reply.not_a_list):
            returned = None if trial.reply.returned_none else _short(trial.reply.path)
            lines += paragraph(f"It returns {returned}.")
        lines += paragraph(f"A correct answer is {_short(case.solution.route())}.")
    return lines + paragraph(each.wrong_step)


def _short(path: list[Any]) -> str:
    return str(path) if len(path) <= 20 else f"{str(path[:8])[:-1]}, ..., {str(path[-8:])[1:]}"


def _draw_cases(marks: list[Mark], output: Path, says_where: bool) -> None:
    """Draw each failing case. With several files, each picture has its file's number and name."""
    failed = [(number, each) for number, each in enumerate(marks, start=1) if each.trial]
    written = []
    with Progress() as progress:
        for number, each in progress.each(failed, "drawing"):
            name = re.sub(r"[^\w-]+", "_", os.path.splitext(each.file)[0])[-40:]
            path = output.with_stem(f"{output.stem}-{number}-{name}") if marks[1:] else output
            pictures("plots").save_figure(pictures("case_plots").mark_figure(each), path)
            written.append(f"Drew {path}")
    if says_where:
        print("\n".join(written) or "There is no failing case to draw.")
