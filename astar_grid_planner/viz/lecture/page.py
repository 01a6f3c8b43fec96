"""One page of 16:9: a heading, a picture, a table and a sentence beside it, and a legend."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import Rectangle
from matplotlib.textpath import TextToPath

from ...spaces.layers import Style
from ..drawing import handles, plain_text
from ..style import COLOURS

WIDTH_PT, HEIGHT_PT, MARGIN_PT = 960, 540, 18
PICTURE_PT = (MARGIN_PT, 62, 582, 425)
"""Left, bottom, width and height."""
PANEL_LEFT_PT, PANEL_WIDTH_PT = 618, 324
HEADING_PT, TABLE_PT, SENTENCE_PT, KEY_PT = 27, 24, 20, 14
LEAST_TABLE_PT = 19
"""Below this size, a table does without its last columns."""
TABLE_ROWS, ROW_PT, GAP_EM = 7, 33, 0.8


class Words(NamedTuple):
    """What a page says."""

    heading: str
    caption: str
    """Over the table."""
    rows: Sequence[dict[str, str]] = ()
    marked_row: int | None = None
    bold_rows: Sequence[int] = ()
    under_table: str = ""
    sentence: str = ""


class Page:
    """`show` changes its words, and its owner changes the picture on `axes`."""

    def __init__(self) -> None:
        self.figure = Figure(figsize=(WIDTH_PT / 72, HEIGHT_PT / 72), dpi=96)
        self.figure.suppressComposite = True  # joined into one image, a tint fades in a PDF
        self.axes = self.figure.add_subplot()
        self.place_picture(ticks_pt=0)
        self._paper = self.figure.add_axes((0, 0, 1, 1))
        self._paper.set(xlim=(0, WIDTH_PT), ylim=(0, HEIGHT_PT))
        self._paper.axis("off")
        self._words: list[Artist] = []
        self._key: list[Artist] = []
        self._column_ends_pt: dict[str, float] = {}
        self._table_pt = float(TABLE_PT)

    def place_picture(self, ticks_pt: float) -> None:
        """With this much room for ticks, on its left and under it."""
        box = np.add(PICTURE_PT, ticks_pt * np.array((1, 1, -1, -1)))
        self.axes.set_position(tuple(box / ((WIDTH_PT, HEIGHT_PT) * 2)))

    def set_key(self, keys: Iterable[Style], footer: str) -> None:
        """The legend, and a line under it."""
        _remove(self._key)
        entries, room_pt = handles(keys, pixel_pt=1.1), WIDTH_PT - 2 * MARGIN_PT
        width_em = sum(_width_em(str(each.get_label()), "normal") + 2.8 for each in entries)
        lines = 1 if KEY_PT * width_em < room_pt else 2
        style: dict[str, Any] = {"frameon": False, "handlelength": 1.3, "handletextpad": 0.6}
        style |= {"columnspacing": 0.9, "borderpad": 0, "borderaxespad": 0, "labelspacing": 0.2}
        style |= {
            "fontsize": min(KEY_PT, 0.8 * 2 * room_pt / width_em),
            "ncol": -(-len(entries) // lines),
        }
        corner = MARGIN_PT / WIDTH_PT, 43 / HEIGHT_PT
        legend = self._paper.legend(
            handles=entries, loc="center left", bbox_to_anchor=corner, **style
        )
        self._key = [legend, self._line(MARGIN_PT, 15, footer, KEY_PT, room_pt, "body")]

    def fit_table(self, rows: Sequence[dict[str, str]], least_columns: int = 4) -> None:
        """Make room for all these rows, so that no column moves from page to page."""
        names = list(rows[0]) if rows else []
        widths_em = [max(map(_width_em, {name, *(row[name] for row in rows)})) for name in names]
        ends_em = np.cumsum(np.add(widths_em, GAP_EM)) - GAP_EM
        count = max(least_columns, np.count_nonzero(ends_em * LEAST_TABLE_PT <= PANEL_WIDTH_PT))
        ends_em = ends_em[:count]
        whole_em = ends_em.max(initial=1)
        self._table_pt = min(TABLE_PT, PANEL_WIDTH_PT / whole_em)
        ends_pt = PANEL_LEFT_PT + PANEL_WIDTH_PT * ends_em / whole_em
        self._column_ends_pt = dict(zip(names, ends_pt, strict=False))

    def show(self, words: Words) -> None:
        _remove(self._words)
        left, width, y = PANEL_LEFT_PT, PANEL_WIDTH_PT, HEIGHT_PT - 28
        self._words = [
            self._line(MARGIN_PT, y, words.heading, HEADING_PT, PICTURE_PT[2], weight="bold"),
            self._line(left, y, words.caption, SENTENCE_PT, width, weight="bold"),
        ]
        header = {name: name for name in self._column_ends_pt}
        for index, row in enumerate([header, *words.rows] if words.rows else [], start=-1):
            y -= ROW_PT
            if index in (-1, words.marked_row):
                self._band(y, "pale_settled" if index < 0 else "pale_frontier", index < 0)
            self._row(y, row, "bold" if index in words.bold_rows else "normal")
        self._words.append(self._line(left, y - 29, words.under_table, KEY_PT + 2, width, "body"))
        self._paragraph(words.sentence)

    def _row(self, y: float, row: dict[str, str], weight: str) -> None:
        for column, (name, end_pt) in enumerate(self._column_ends_pt.items()):
            x, side = (end_pt, "right") if column else (PANEL_LEFT_PT, "left")
            style: dict[str, Any] = {"ha": side, "weight": weight}
            self._words.append(self._line(x, y, row[name], self._table_pt, np.inf, **style))

    def _band(self, y: float, colour: str, is_rule: bool) -> None:
        corner, height = (PANEL_LEFT_PT - 6, y - ROW_PT / 2), 1.5 if is_rule else ROW_PT
        band = Rectangle(corner, PANEL_WIDTH_PT + 12, height, color=COLOURS[colour], linewidth=0)
        self._words.append(self._paper.add_patch(band))

    def _paragraph(self, text: str) -> None:
        """Under the longest table. A long text shrinks."""
        top_pt = HEIGHT_PT - 28 - ROW_PT * (TABLE_ROWS + 1) - 52
        text = re.sub(
            r"(?<=\d) (?=[ms]\b)|(?<=\d,) (?=-?\d)", "\N{NO-BREAK SPACE}", text
        )  # 15 m, (4, 5)
        for size in range(SENTENCE_PT, 7, -1):
            lines = textwrap.wrap(text, int(PANEL_WIDTH_PT / (0.53 * size)))
            if 1.25 * size * len(lines) <= top_pt - PICTURE_PT[1]:
                break
        for number, line in enumerate(lines):
            y = top_pt - 1.25 * size * (number + 0.5)
            self._words.append(self._line(PANEL_LEFT_PT, y, line, size, PANEL_WIDTH_PT + 25))

    def _line(
        self,
        x: float,
        y: float,
        text: str,
        size_pt: float,
        room_pt: float,
        colour: str = "ink",
        **style: Any,
    ) -> Artist:
        """It shrinks to fit its room. `y` is the middle of its digits."""
        size_pt = min(size_pt, room_pt / max(_width_em(text, style.get("weight", "normal")), 1))
        style |= {"size": size_pt, "color": COLOURS[colour]}
        return self._paper.text(x, y - 0.36 * size_pt, plain_text(text), **style)


@lru_cache(maxsize=4096)
def _width_em(text: str, weight: str = "bold") -> float:
    font = FontProperties(size=100, weight=weight)
    return float(TextToPath().get_text_width_height_descent(text, font, False)[0] / 100)


def _remove(artists: list[Artist]) -> None:
    for artist in artists:
        artist.remove()
