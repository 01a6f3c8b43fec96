"""With no assignment, each file passes or fails."""

import os
from argparse import Namespace

from ...errors import InputError
from ...homework.checker.marking import mark
from ...homework.classroom.folders import files_in
from ...text import printable
from ..csv_file import write_csv
from ..tables import print_json
from .jobs import INTERRUPTED, mark_all
from .reports import draw_cases, first_with_example, print_indented


def check_files(options: Namespace) -> int:
    names = [file for given in options.files for file in _python_files(given)]
    marks = mark_all(mark, names)
    cases = [(each.file, first_with_example([each])) for each in marks]
    if options.json:
        print_json([each.row() for each in marks])
    else:
        for each in marks:
            verdict = "passed" if each.passed else f"failed ({each.row()['mistake']})"
            print(printable(f"{each.file}: {verdict}"))
            print_indented(each.notes if each.passed else each.faults[0].report())
            print()
        print(f"{sum(each.passed for each in marks)} of {len(marks)} passed.")
        if not options.plot and any(finding for _, finding in cases):
            print("Add --plot why.png to see each case as a picture.")
    if options.csv:
        write_csv(options.csv, [each.row() for each in marks])
    if len(marks) < len(names):
        return INTERRUPTED
    if options.plot:
        draw_cases(cases, options.plot, says_where=not options.json)
    if any(each.row()["mistake"] == "no_file" for each in marks):
        return 2
    return int(not all(each.passed for each in marks))


def _python_files(given: str) -> list[str]:
    if not os.path.isdir(given):
        return [given]
    if not (found := files_in(given)):
        raise InputError(f"the folder {given} holds no .py file")
    return found
