"""The subcommand check: mark students' work."""

from argparse import Namespace

from ...errors import InputError
from ..kept_files import check_replaceable
from ..marking.files import check_files
from ..marking.students import check_students


def main(options: Namespace) -> int:
    for flag in ("feedback", "gradescope"):
        if getattr(options, flag) and not options.assignment:
            raise InputError(f"--{flag} needs --assignment FILE")
    if options.csv:
        check_replaceable(options.csv)
    return check_students(options) if options.assignment else check_files(options)
