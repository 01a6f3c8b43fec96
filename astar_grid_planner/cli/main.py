"""Run one command, and turn its outcome into an exit code."""

import logging
import sys
from collections.abc import Sequence

from ..errors import InputError
from ..text import printable


def main(arguments: Sequence[str] | None = None) -> int:
    logging.basicConfig(format="note: %(message)s")
    try:
        from . import bag, bench, commands, explain, homework, params, run
        from .arguments import build_parser

        options = build_parser().parse_args(arguments)
        name = f"{options.command}_command"
        modules = bag, bench, commands, explain, homework, params, run
        exit_code: int = next(vars(each)[name] for each in modules if name in vars(each))(options)
    except BrokenPipeError:
        return 141
    except (InputError, OSError) as error:
        print(printable(f"error: {error}"), file=sys.stderr)
        return 2
    except MemoryError:
        print("error: there is not enough memory for a map of this size", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return exit_code
