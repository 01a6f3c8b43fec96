"""Write rows as a CSV file for a spreadsheet. A file that someone has edited is never replaced."""

import csv
import hashlib
import io
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..text import without_controls


def check_replaceable(path: Path) -> None:
    """Refuse a file that holds anything but what `write_csv` last wrote to it."""
    if not path.is_file() or not (content := path.read_bytes()):
        return
    checksum_file = _checksum_file(path)
    if not checksum_file.is_file() or checksum_file.read_bytes() != _checksum(content):
        raise InputError(
            f"{path} exists and may hold your own changes, so it is left as it is; "
            "give --csv another name"
        )


def write_csv(path: Path, rows: Sequence[Mapping[str, Any]]) -> None:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(rows[0])
    writer.writerows(map(_as_cell, row.values()) for row in rows)
    # Excel needs the byte order mark, or it garbles names that are not English.
    content = text.getvalue().encode("utf-8-sig")
    check_replaceable(path)
    path.write_bytes(content)
    _checksum_file(path).write_bytes(_checksum(content))


def _checksum_file(path: Path) -> Path:
    return path.with_name(f".{path.name}.sha256")


def _checksum(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()


def _as_cell(value: Any) -> Any:
    """Put a quote before text that a spreadsheet would take for a formula, number or date."""
    if not isinstance(value, str):
        return value
    text = without_controls(value)
    return f"'{text}" if re.match(r"\s*[=+@-]|[.,]?\d[\d.,:/eE+ -]*$", text) else text
