"""Read a text file within limits, and name a file in the messages about it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import Path as ZipPath

from .errors import InputError, NeedsResolution

MAX_TEXT_CHARACTERS = 32_000_000
MAX_TEXT_LINES = 100_000
MAX_YAML_BYTES = 16_384
YAML_SUFFIXES = (".yaml", ".yml")

MapFile = Path | ZipPath


def read_lines(path: MapFile) -> list[str]:
    try:
        with path.open("r", encoding="utf-8-sig") as file:
            text = file.read(MAX_TEXT_CHARACTERS + 1)
    except UnicodeDecodeError:
        raise InputError("it is not UTF-8 text; save it again with the encoding UTF-8") from None
    if len(text) > MAX_TEXT_CHARACTERS or text.count("\n") > MAX_TEXT_LINES:
        raise InputError(
            f"a text file may have {MAX_TEXT_CHARACTERS // 10**6} million characters and "
            f"{MAX_TEXT_LINES} lines; save a larger map as a .npy file or an image"
        )
    # Text that is pasted from a web page has no-break spaces.
    return text.replace("\N{NO-BREAK SPACE}", " ").split("\n")


@contextmanager
def naming_file(path: MapFile) -> Iterator[None]:
    """Begin every message with the file that it is about."""
    try:
        yield
    except NeedsResolution:
        raise  # it names the file itself
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from None


def python_file(path: str | os.PathLike[str], hint: str = "") -> Path:
    file = Path(os.path.abspath(os.path.expanduser(path)))
    if not os.path.isfile(file) or file.suffix.lower() != ".py":
        raise InputError(f"there is no Python file {os.fspath(path)!r}{hint}")
    return file
