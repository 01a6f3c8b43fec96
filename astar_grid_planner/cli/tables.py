"""Give reports as tables or JSON."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from ..deferred import deferred
from ..text import format_number, printable

box, rich_console, rich_table = (deferred(f"rich.{name}") for name in ("box", "console", "table"))

UNITS = ("m", "s", "ms", "deg", "mm", "%")
LABELS = {
    "optimal": "guaranteed_cheapest",
    "pops": "expanded",
    "mean_pops": "mean_expanded",
    "rung": "change",
}
"""What people read in place of a key of the JSON."""


def _console() -> Any:
    # Map names are users' text, and must not be read as markup. A pipe is never wrapped.
    plain = rich_console.Console(markup=False, emoji=False, highlight=False)
    if not plain.is_terminal:
        plain.width = 160
    return plain


def print_json(report: Any) -> None:
    print(json.dumps(report, allow_nan=False))


def print_rows(rows: Sequence[Mapping[str, Any]]) -> None:
    table = rich_table.Table(
        box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True
    )
    for key, value in rows[0].items():
        side = "left" if isinstance(value, str) else "right"
        table.add_column(_label(key), justify=side, overflow="fold")
    for row in rows:
        table.add_row(*map(_text, row.values()))
    _console().print(table)


def print_fields(report: Mapping[str, Any]) -> None:
    width = max(len(_label(key)) for key in report)
    for key, value in report.items():
        print(f"{_label(key):{width}}  {printable(_text(value))}")


def _label(key: str) -> str:
    *words, last = LABELS.get(key, key).replace("percent", "%").split("_")
    return " ".join([*words, f"({last})" if last in UNITS else last])


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    return value if isinstance(value, str) else format_number(value, decimals=3)
