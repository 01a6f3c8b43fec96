"""Write rows as a CSV file for a spreadsheet. A file that someone has edited is never replaced."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..text import without_controls
from .kept_files import write_unless_edited


def write_csv(path: Path, rows: Sequence[Mapping[str, Any]]) -> None:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(rows[0])
    writer.writerows(map(_as_cell, row.values()) for row in rows)
    # Excel needs the byte order mark, or it garbles names that are not English.
    write_unless_edited(path, text.getvalue().encode("utf-8-sig"), "--csv")


def _as_cell(value: Any) -> Any:
    """Put a quote before text that a spreadsheet would take for a formula, number or date."""
    if not isinstance(value, str):
        return value
    text = without_controls(value)
    return f"'{text}" if re.match(r"\s*[=+@-]|[.,]?\d[\d.,:/eE+ -]*$", text) else text
