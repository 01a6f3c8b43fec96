"""Read a table from a spreadsheet, pandas or `numpy.savetxt`. The first row is the top row."""

import csv
import re
import string
from collections.abc import Sequence
from itertools import chain

import numpy as np

from ...errors import InputError
from ...files import MAX_TEXT_LINES
from ...grid.cell_values import FREE
from ...grid.grid_map import GridMap, check_size
from .legend import LETTER_VALUES
from .table_values import table_map

DELIMITERS = ";\t,"
"""The comma is last, because it is the decimal sign where cells are parted by the others."""
TRUTH_VALUES = {"false": 0.0, "true": 1.0}
NOT_A_ROW = re.compile(r"sep=|```|#+ (?!true|false)[a-z]{2}", re.IGNORECASE)
"""Excel's hint, a Markdown fence or a comment. A row may begin with # too, but no word follows."""
MOST_TITLE_ROWS = 5

Rows = dict[int, list[str]]
"""The cells of each row, by its line in the file."""


def is_table(lines: Sequence[str]) -> bool:
    """Are most lines rows of a table? A maze with a number in its title is still a maze."""
    rows = [line.strip() for line in lines if line.strip() and not NOT_A_ROW.match(line)]
    return 2 * sum(bool(re.search(r"[\d,;\t]|(?i:true|false)", row)) for row in rows) > len(rows)


def parse_table(lines: Sequence[str], resolution: float = 1.0) -> GridMap:
    notes: list[str] = []
    rows, first_column = _without_labels(_split(lines), notes)
    cells, line_numbers = list(rows.values()), list(rows)
    width = len(cells[0])
    if width <= 1:
        raise InputError("it has only one column; write each row of the map on one line")

    def place(row: int, column: int) -> str:
        return f"line {line_numbers[row]}, column {first_column + column + 1}"

    texts = dict.fromkeys(chain.from_iterable(cells))
    numbers = {text: 0.0 if text in LETTER_VALUES else _number(text) for text in texts}
    if "" in texts and "." not in texts and FREE not in map(_number, texts):
        numbers[""] = FREE  # only the walls were typed in
    for text, number in numbers.items():
        if number is None:
            row = next(row for row, each in enumerate(cells) if text in each)
            raise InputError(
                f"{place(row, cells[row].index(text))} "
                f"{f'holds {text!r:.40}' if text else 'is empty'}; write 0 for a free cell, "
                "1 or # for a wall, S for the start and G for the goal, "
                "and delete any line that is not a row of the map"
            )
    code_of = {text: code for code, text in enumerate(texts)}
    codes = np.fromiter(map(code_of.get, chain.from_iterable(cells)), np.int32).reshape(-1, width)
    letters = np.array([text if text in LETTER_VALUES else "" for text in texts])
    grid = table_map(np.array(list(numbers.values()))[codes], letters[codes], place, resolution)
    grid.notes += notes
    return grid


def _split(lines: Sequence[str]) -> Rows:
    # Without its brackets, a list of lists that Python printed is a table too.
    lines = re.sub(r"\],? *\[", "\n", "\n".join(lines), count=MAX_TEXT_LINES).split("\n")
    kept = {
        number: re.sub(r"\[|\],?", "", line)
        for number, line in enumerate(lines, start=1)
        if not NOT_A_ROW.match(line)
    }
    counts = {sign: sum(sign in line.strip() for line in kept.values()) for sign in DELIMITERS}
    delimiter = max(counts, key=counts.__getitem__)
    if not counts[delimiter]:
        return _split_at_spaces(kept)
    rows = {}
    for number, line in kept.items():
        try:
            if line.strip(" "):
                row = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
                rows[number] = list(map(str.strip, row))
        except csv.Error as error:
            raise InputError(f"line {number} cannot be read: {error}") from None
    return rows


def _split_at_spaces(lines: dict[int, str]) -> Rows:
    rows = {number: line.split() for number, line in lines.items() if line.strip()}
    if not rows:
        return rows
    if all(len(row) == 1 and not re.search(r"0\.|\.0", row[0]) for row in rows.values()):
        rows = {number: list(row[0]) for number, row in rows.items()}  # such as 00100
    shortest, longest = (pick(rows, key=lambda number: len(rows[number])) for pick in (min, max))
    if len(rows[shortest]) != len(rows[longest]):
        raise InputError(
            f"line {shortest} has {len(rows[shortest])} cells and line {longest} has "
            f"{len(rows[longest])}; give every row the same number of cells, "
            "and delete any line that is not a row of the map"
        )
    return rows


def _without_labels(written: Rows, notes: list[str]) -> tuple[Rows, int]:
    """Cut off titles, a header and an index. Also give the number of columns cut on the left."""
    rows, left = _trimmed(written)
    if any(len(row) > len(rows.get(line, ())) for line, row in written.items()):
        notes.append("empty rows and columns around the table are not cells; write 0 if they are")
    header: list[str] = []
    for _ in range(MOST_TITLE_ROWS):
        line, top = next(iter(rows.items()))
        if not (words := [text for text in top if text]):
            break
        has_corner = _number(top[0]) is None and top[0] not in LETTER_VALUES
        if len(rows) == 1 or not (_are_labels(words, 3) or (has_corner and _counts(top[1:], 2))):
            break
        if {"x", "y"} <= (names := {word.lower() for word in words}) and "w" not in names:
            raise InputError(f"line {line} begins a list of places; write one value for each cell")
        notes.append(f"line {line} is read as a heading, and not as a row of the map")
        header = rows.pop(line)
        if len(words) == 1:  # a title, unlike a header, says nothing about the table's edges
            rows, cut = _trimmed(rows)
            left += cut
    index = [row[0] for row in rows.values()]
    if len(index) > 1 and _are_labels(index, 2 if header[:1] == [""] else 3):
        notes.append(f"column {left + 1} is read as the names of the rows, and not as cells")
        rows, left = {line: row[1:] for line, row in rows.items()}, left + 1
    return rows, left


def _trimmed(rows: Rows) -> tuple[Rows, int]:
    """Equal rows with no empty margin, and the width of the margin on the left."""
    filled = {line: row for line, row in rows.items() if any(row)}
    if not filled:
        raise InputError("the table has no cells")
    left = min(row.index(next(filter(None, row))) for row in filled.values())
    right = max(
        len(row) - row[::-1].index(next(filter(None, row[::-1]))) for row in filled.values()
    )
    check_size(right - left, len(rows))
    top, bottom = min(filled), max(filled)
    return {
        line: row[left:right] + [""] * (right - max(len(row), left))
        for line, row in rows.items()
        if top <= line <= bottom
    }, left


def _are_labels(texts: list[str], least_count: int) -> bool:
    if len(set(texts)) < len(texts):
        return False
    are_words = all(
        len(text) > 1 and text[0] not in "#-" and _number(text) is None for text in texts
    )
    return are_words or _counts(texts, least_count) or sorted(map(str.lower, texts)) == ["x", "y"]


def _counts(texts: list[str], least_count: int) -> bool:
    """Is this 0, 1, 2 or 1, 2, 3 or A, B, C, and so on?"""
    count, numbers = len(texts), list(map(_number, texts))
    return count >= least_count and (
        numbers in (list(range(count)), list(range(1, count + 1)))
        or (count > 2 and list(map(str.upper, texts[:26])) == list(string.ascii_uppercase[:count]))
    )


def _number(text: str) -> float | None:
    try:
        return float(text.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return TRUTH_VALUES.get(text.lower())
