"""Run one command, and turn its outcome into an exit code."""

import logging
import sys
from collections.abc import Sequence
from importlib import import_module

from ..errors import InputError
from ..text import printable


def main(arguments: Sequence[str] | None = None) -> int:
    logging.basicConfig(format="note: %(message)s")
    try:
        from .arguments import build_parser

        options = build_parser().parse_args(arguments)
        exit_code: int = import_module(f".commands.{options.command}", __package__).main(options)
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
