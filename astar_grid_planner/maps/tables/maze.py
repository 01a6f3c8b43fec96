"""Read a maze that is drawn with one character a cell. The first line is the top row."""

import re
from collections.abc import Sequence

import numpy as np

from ...errors import InputError
from ...grid.cell_values import OCCUPIED, UNKNOWN
from ...grid.grid_map import GridMap, check_size
from .legend import LEGEND, LETTER_VALUES, Letters, lettered_map


def parse_maze(lines: Sequence[str], resolution: float = 1.0) -> GridMap:
    drawn = [index for index, line in enumerate(lines) if line.strip()]
    if not drawn:
        raise InputError(f"it is empty; draw a maze with {LEGEND}")
    first_line, notes = drawn[0] + 1, list[str]()
    has_margin = any(line.isspace() for line in (*lines[: drawn[0]], *lines[drawn[-1] :]))
    lines = lines[drawn[0] : drawn[-1] + 1]
    rows, indents, step = _rows(lines, first_line)
    width = max(map(len, rows))
    check_size(width, len(rows))
    letters = np.array([row.ljust(width) for row in rows]).view("U1").reshape(len(rows), width)

    def place(row: int, column: int) -> str:
        return f"line {first_line + row}, column {indents[row] + step * column + 1}"

    if (letters == "%").any() and (letters == "P").any():
        _translate_pacman(letters, notes)
    values = np.full(letters.shape, UNKNOWN, np.int8)
    for letter, value in LETTER_VALUES.items():
        values[letters == letter] = value
    if not (values == OCCUPIED).any() and any("+-" in row for row in rows):
        values[np.isin(letters, list("+-|"))] = OCCUPIED  # as maze generators draw walls
    if values.min() == UNKNOWN:
        row, column = divmod(int(values.argmin()), width)
        raise InputError(
            f"{place(row, column)} holds {rows[row][column]!r}; write {LEGEND}, "
            "and delete any line that is not a row of the maze"
        )
    _check_widths(rows, first_line, notes)
    if step > 1 and not any("." in row for row in rows):
        notes.append("every second column is empty, so it is read as a gap between the cells")
    has_margin |= any(indents) or any(len(line) > step * width for line in lines)
    if has_margin and any((edge == " ").any() for edge in (letters[[0, -1]], letters[:, [0, -1]])):
        notes.append("spaces around the maze are not cells; write . for a free cell at its edge")
    grid = lettered_map(values, letters, place, resolution)
    grid.notes = notes
    return grid


def _rows(lines: Sequence[str], first_line: int) -> tuple[list[str], list[int], int]:
    """The cells of each line, the column of its first cell, and the columns from cell to cell."""
    indents = [len(line) - len(line.lstrip()) for line in lines]
    if not _is_dotted([line.strip() for line in lines]):
        least = min(indent for indent, line in zip(indents, lines, strict=True) if line.strip())
        indents = [least] * len(lines)
    rows = [line[indent:].rstrip() for indent, line in zip(indents, lines, strict=True)]
    if "" in lines:
        raise InputError(
            f"line {first_line + lines.index('')} is empty; "
            "delete it, or fill it with . if it is a row of free cells"
        )
    unspaced = [index for index, row in enumerate(rows) if row[1::2].strip()]
    if not unspaced and any("# #" in row or ". " in row or " ." in row for row in rows):
        return [row[::2] for row in rows], indents, 2
    if unspaced and all(re.fullmatch(r"\S( \S){2,}", rows[edge]) for edge in (0, -1)):
        raise InputError(
            f"line {first_line + unspaced[0]} is not spaced as line {first_line} is; "
            "put one space between all cells, or none, and write . for a free cell"
        )
    return rows, indents, 1


def _is_dotted(rows: Sequence[str]) -> bool:
    """Is every free cell a dot? Then a space at either side of a line is not a cell."""
    return any("." in row for row in rows) and not any(" " in row for row in rows)


def _check_widths(rows: Sequence[str], first_line: int, notes: list[str]) -> None:
    widths = [len(row) for row in rows]
    shortest, longest = widths.index(min(widths)), widths.index(max(widths))
    if shortest == longest:
        return
    cause = (
        f"line {first_line + shortest} has {min(widths)} cells "
        f"and line {first_line + longest} has {max(widths)}"
    )
    if _is_dotted(rows):
        raise InputError(f"{cause}; give every line the same number of cells")
    notes.append(f"{cause}, so short lines are filled with free cells")


def _translate_pacman(letters: Letters, notes: list[str]) -> None:
    """Rewrite a Berkeley layout: a dot is food, `o` a capsule, and `G` or a digit a ghost."""
    food, ghosts = letters == ".", letters == "G"
    letters[np.isin(letters, list("o1234"))] = " "
    if food.sum() == 1 or ghosts.sum() > 1:
        letters[ghosts] = " "
        if ghosts.any():
            notes.append("G is a ghost in a Pacman layout, so it is read as a free cell")
    if food.sum() == 1:
        letters[food] = "G"
    elif food.any():
        goal = "G is the goal" if ghosts.sum() == 1 else "it has no goal of its own"
        notes.append(f"this Pacman layout has {food.sum()} dots and not one, so {goal}")
