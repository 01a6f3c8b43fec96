"""Tell who has handed in what, from the folders and zip files that a course platform makes."""

import os
import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...errors import InputError
from ...files import naming_file
from ..assignment.tasks import Assignment
from .archives import OTHER_ARCHIVES, unpack
from .code_files import CodeFile, code_files, is_students, without_helpers

MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
"""The name of a student's folder, or of each file if Moodle was told to make no folders."""
MOST_STUDENT_BYTES, MOST_ZIP_FILES = 200 * 2**20, 10
MOST_STUDENTS = 5000


@dataclass
class Student:
    name: str
    moodle_id: str = ""
    files: dict[CodeFile, Path] = field(default_factory=dict)
    """Each code file, with the student's top folder that holds it."""
    problems: list[str] = field(default_factory=list)
    """Why something that was handed in could not be opened."""


class Roll:
    """`scratch` is an empty folder for what is unpacked. The folder `output` is no student's."""

    def __init__(self, assignment: Assignment, scratch: Path, output: Path | None = None) -> None:
        self._assignment, self._scratch = assignment, scratch
        self._output = output and Path(os.path.abspath(output))
        self._functions = {task.signature.function for task in assignment.tasks}

    def students(self, given: Sequence[str]) -> list[Student]:
        found = [student for path in _existing(given) for student in self._students_in(path)]
        if not found:
            raise InputError(f"there is no student's work in {', '.join(given)}")
        counts, seen = Counter(each.name for each in found), Counter[str]()
        for number, student in enumerate(found):
            if counts[student.name] > 1:
                seen[student.name] += 1
                suffix = student.moodle_id or seen[student.name]
                found[number] = replace(student, name=f"{student.name} ({suffix})")
        return found

    def one_student(self, given: Sequence[str]) -> Student:
        paths = _existing(given)
        return self._student(_name_of(paths[0]), paths)

    def _students_in(self, path: Path) -> Iterator[Student]:
        folder = path
        if _is_zip(path) and not MOODLE.fullmatch(path.name):
            try:
                unpack(path, folder := self._new_folder())
            except InputError as error:
                yield Student(_name_of(path), problems=[f"{path.name}: {error}."])
                return
            if len(entries := _entries(folder)) == 1 and not MOODLE.fullmatch(entries[0].name):
                folder = entries[0] if entries[0].is_dir() else folder
        if match := MOODLE.fullmatch(path.name):
            yield self._student(match["name"], [path], match["id"] or "")
            return
        if folder.is_dir() and not self._is_one_students(folder):
            students = self._class(folder)
            if folder == path or len(students) != 1 or students[0].moodle_id:
                yield from students
                return
        yield self._student(_name_of(path), [folder])  # a zip file with one solution is one student

    def _is_one_students(self, folder: Path) -> bool:
        """It is a repository, or has the file that is asked for, and holds only one solution.

        With both signs, the files beside that one are the same student's.
        """
        signs = sum(
            bool(n) and os.path.lexists(folder / n) for n in (".git", self._assignment.file)
        )
        entries = [each for each in _entries(folder) if signs < 2 or each.is_dir()]
        return signs > 0 and sum(map(self._may_be_solution, entries)) <= 1

    def _may_be_solution(self, path: Path) -> bool:
        is_packed = _is_zip(path) or bool(MOODLE.fullmatch(path.name))
        return is_packed or any(file.defines(self._functions) for file in code_files(path))

    def _class(self, folder: Path) -> list[Student]:
        entries = [each for each in _entries(folder) if each != self._output]
        if len(entries) > MOST_STUDENTS:
            raise InputError(f"{folder.name} holds more than {MOST_STUDENTS:,} files and folders")
        if len(entries) == 1 and entries[0].is_dir():
            inner = [each for each in _entries(entries[0]) if each.is_dir() or _is_zip(each)]
            if sum(map(self._may_be_solution, inner)) > 1 and not (entries[0] / ".git").exists():
                return self._class(entries[0])  # the folder that a download tool has made
        on_moodle: dict[tuple[str, str], list[Path]] = {}
        for entry in entries:
            if match := MOODLE.fullmatch(entry.name):
                on_moodle.setdefault((match["name"], match["id"] or ""), []).append(entry)
        students = [self._student(name, own, number) for (name, number), own in on_moodle.items()]
        lecturers = {each.name for each in self._assignment.own_files}
        others = [e for e in entries if not MOODLE.fullmatch(e.name) and e.name not in lecturers]
        loose = [file for each in others if not each.is_dir() for file in code_files(each)]
        kept = {file.path for file in without_helpers(loose, self._functions)}
        for entry in others:
            if entry in kept or entry.is_dir() or _is_zip(entry) or _is_other_archive(entry):
                students.append(self._student(_name_of(entry), [entry]))
        return sorted(students, key=lambda student: (student.name.casefold(), student.moodle_id))

    def _student(self, name: str, paths: Sequence[Path], moodle_id: str = "") -> Student:
        student, renamed = Student(name, moodle_id), None
        tops = []
        for path in paths:
            if (match := MOODLE.fullmatch(path.name)) and match["file"] and path.is_file():
                # With their own names again, the files can import each other.
                if renamed is None:
                    tops.append(renamed := self._new_folder())
                shutil.copyfile(path, renamed / match["file"])
            else:
                tops.append(path)
        for top in tops:  # a zip file adds to the list, and the loop then goes on
            lecturers = [each.name for each in self._assignment.own_files]
            for file in code_files(top):
                if not top.is_dir() or not set(file.path.relative_to(top).parts) & set(lecturers):
                    student.files[file] = top if top.is_dir() else top.parent
            if not top.is_dir() and not student.files and not _is_packed(top):
                student.files[CodeFile(top)] = top.parent  # it was named, whatever its suffix
            for archive in _archives(top)[: max(MOST_ZIP_FILES - len(tops), 0)]:
                try:
                    with naming_file(Path(archive.name)):
                        if _is_other_archive(archive):
                            raise InputError("only a zip file can be unpacked")
                        unpack(archive, folder := self._new_folder(), MOST_STUDENT_BYTES)
                    tops.append(folder)
                except InputError as error:
                    student.problems.append(f"{error}.")
        return student

    def _new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._scratch))


def _existing(given: Sequence[str]) -> list[Path]:
    for name in given:
        if not os.path.exists(name):
            raise InputError(f"there is no file or folder {name}")
    return list(dict.fromkeys(Path(os.path.abspath(name)) for name in given))


def _entries(folder: Path) -> list[Path]:
    return sorted(filter(is_students, folder.iterdir()))


def _name_of(path: Path) -> str:
    return path.name if path.is_dir() else re.sub(r"(?i)(\.py|\.tar)?\.\w+$", "", path.name)


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def _is_other_archive(path: Path) -> bool:
    return path.suffix.lower() in OTHER_ARCHIVES and path.is_file()


def _is_packed(path: Path) -> bool:
    return _is_zip(path) or _is_other_archive(path)


def _archives(top: Path) -> list[Path]:
    return [each for each in (_entries(top) if top.is_dir() else [top]) if _is_packed(each)]
