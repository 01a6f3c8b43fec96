"""With an assignment, each student gets points."""

import json
import re
import tempfile
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from ...errors import InputError
from ...homework.assignment.assignment_file import read_assignment
from ...homework.assignment.tasks import SKILLS
from ...homework.classroom.results import Result, heading, mark_student
from ...homework.classroom.students import Roll, Student
from ...text import out_of, printable
from ...viz.progress import Progress
from ..csv_file import write_csv
from ..kept_files import check_replaceable, write_unless_edited
from ..shared import pictures
from ..tables import print_json, print_rows
from .jobs import INTERRUPTED, mark_all
from .reports import draw_cases, first_with_example, print_indented


def check_students(options: Namespace) -> int:
    assignment = read_assignment(options.assignment.expanduser())
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        roll = Roll(assignment, Path(scratch), options.feedback)
        is_one = options.gradescope is not None
        students = [roll.one_student(options.files)] if is_one else roll.students(options.files)
        pages = _page_paths(students, options.feedback) if options.feedback else {}
        results = mark_all(lambda each, cancel: mark_student(each, assignment, cancel), students)
    if options.json:
        print_json([each.row() for each in results])
    elif len(students) == 1:
        _print_student(results[0])
    else:
        _print_class(results, suggests_pages=not pages)
    if options.csv:
        write_csv(options.csv, [each.gradebook_row() for each in results])
    if options.gradescope:
        options.gradescope.write_text(json.dumps(results[0].for_gradescope(), indent=2))
    if pages:
        with Progress() as progress:
            for each in progress.each(results, "writing feedback"):
                page = pictures("feedback_page").feedback_page(each, assignment.title)
                write_unless_edited(pages[each.student.name], page.encode(), "--feedback")
    if len(results) < len(students):
        return INTERRUPTED
    if options.plot:
        cases = [(each.student.name, first_with_example(each.marks)) for each in results]
        draw_cases(cases, options.plot, says_where=not options.json)
    return int(not all(each.passed for each in results))


def _page_paths(students: Sequence[Student], folder: Path) -> dict[str, Path]:
    """Names that differ only in their case would be one file on Windows and macOS."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"--feedback needs a folder, and {folder} is a file")
    paths: dict[str, Path] = {}
    taken = set[str]()
    for student in students:
        stem = re.sub(r"[^\w-]+", "_", student.name).strip("_")[:60] or "student"
        while stem.casefold() in taken:
            stem += "_"
        taken.add(stem.casefold())
        paths[student.name] = folder / f"{stem}.html"
        check_replaceable(paths[student.name], "--feedback")
    folder.mkdir(parents=True, exist_ok=True)
    return paths


def _print_student(result: Result) -> None:
    for mark in result.marks:
        place = f", in {mark.file}" if mark.file else ""
        print(printable(f"{heading(mark)}{place}: {out_of(mark.score, mark.max_score)}"))
        for skill, points in mark.task.points.items():
            earned = out_of(mark.earned[skill], points)
            print(f"  {mark.verdict(skill):10}  {SKILLS[skill]}: {earned}")
        for fault in mark.faults:
            print(f"\n  {fault.failure.mistake}:")
            print_indented(fault.report())
        print_indented(mark.notes)
        print()
    print(printable(f"{result.student.name}: {out_of(result.score, result.max_score)} points."))


def _print_class(results: Sequence[Result], suggests_pages: bool) -> None:
    rows = []
    for each in results:
        mistakes = dict.fromkeys(f.failure.mistake for mark in each.marks for f in mark.faults)
        scores = {"score": each.score, "out_of": each.max_score, "mistakes": ", ".join(mistakes)}
        rows.append({"student": printable(each.student.name), **scores})
    print_rows(rows)
    full = sum(each.passed for each in results)
    print(f"\n{full} of {len(results)} students have all points.")
    if suggests_pages:
        print("Add --feedback FOLDER to write a page for each student, with the failing cases.")
