"""Layers: what there is to draw on a map, and how. matplotlib, RViz and the page only draw them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from enum import Enum
from typing import Any, NamedTuple

import numpy as np

from ..geometry.poses import Floats

LEVELS = ("floor", "band", "area", "cells", "trail", "route", "edge", "ends", "text")
"""From the bottom up."""
EDGE_PX = 1.4
SYMBOL_CELLS = 2500
"""Up to this many cells, each is large enough to hold a ring or a cross."""
NUMBER_CELLS = 400


def _polygon(corners: int, radii: Sequence[float] = (1.0,), turn_rad: float = 0.0) -> Floats:
    angles = turn_rad + np.arange(corners) * math.tau / corners
    return np.column_stack((np.sin(angles), np.cos(angles))) * np.resize(radii, corners)[:, None]


_ARM = np.array([(0, 0.26), (0.74, 1), (1, 0.74)])
SHAPES = {
    "dot": _polygon(8),
    "disc": _polygon(20),
    "square": _polygon(4, (2**0.5,), math.pi / 4),
    "diamond": _polygon(4),
    "triangle": _polygon(3),
    "star": _polygon(10, (1.0, 0.43)),
    "cross": np.vstack([_ARM @ np.linalg.matrix_power([(0, -1), (1, 0)], n) for n in range(4)]),
}
"""Each has its corners clockwise, and reaches 1 from its middle along an axis."""


class Kind(str, Enum):
    """What a layer's data is. Places are in metres."""

    CELLS = "cells"  # a mask, [y, x]
    LINES = "lines"  # each is N x 2
    POLYGONS = "polygons"  # each is N x 2, and convex
    MARKS = "marks"  # N x 2
    LABELS = "labels"  # N x 2, with a text for each


class Style(NamedTuple):
    name: str
    """Its namespace in RViz, where people can switch it off."""
    kind: Kind
    colour: str
    """A name in `viz.style.COLOURS`, as `edge` is."""
    label: str = ""
    """Its entry in the legend."""
    level: str = "cells"
    px: float = 0.0
    cells: float = 0.0
    """A line's width, a mark's radius or a text's height is the larger of these two."""
    shape: str = ""
    """Of a mark. Cells hold it where a viewer has zoomed in far enough."""
    hollow: float = 0.0
    """A mark's line as a share of its radius. At 0 the mark is filled."""
    edge: str = ""
    is_dashed: bool = False
    is_bold: bool = False
    alpha: float = 1.0

    def of(self, data: Any, texts: Sequence[str] = ()) -> Layer:
        if self.kind in (Kind.MARKS, Kind.LABELS):
            data = np.reshape(data, (-1, 2))
        return Layer(self, data, texts)

    def size_px(self, cell_px: float) -> float:
        return max(self.px, self.cells * cell_px)

    @property
    def key(self) -> Style:
        """The line or the mark that stands for it in a legend."""
        if self.kind is Kind.LINES:
            return self._replace(px=9 if self.cells else min(max(self.px, 2), 9), cells=0)
        shape = "square" if self.kind is Kind.CELLS else self.shape or "triangle"
        px = {"star": 9, "triangle": 8, "diamond": 8, "dot": 4}.get(shape, 6)
        hollow = self.hollow and max(self.hollow, 0.35)
        return self._replace(kind=Kind.MARKS, shape=shape, px=px, cells=0, hollow=hollow)


class Layer(NamedTuple):
    """It may be empty for now, so that a legend can stay the same while a search plays."""

    style: Style
    data: Any
    texts: Sequence[str] = ()


class Detail(NamedTuple):
    """What to show beyond the plain picture."""

    numbers: bool = False
    parents: bool = False
    order: bool = False
    window: tuple[range, range] | None = None
    """The columns and the rows that those three are for. None is the whole map."""
    early_path: bool = False
    """Show the path though the search has not found it yet."""
    extra_costs: bool = True
    """Let an explanation's extra cost of each cell take the place of the search."""

    @property
    def writes(self) -> bool:
        """Must the middle of each cell be left clear?"""
        return self.numbers or self.parents or self.order


def legend(layers: Iterable[Layer], with_empty: bool = False) -> list[Style]:
    """One key for each label. Of layers that share a label, the last gives the key."""
    styles = (each.style for each in layers if with_empty or len(each.data))
    return list({style.label: style.key for style in styles if style.label}.values())
