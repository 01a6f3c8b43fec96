"""Draw a map, and layers over it, on one set of matplotlib axes."""

import math
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.patheffects import Normal, Stroke
from matplotlib.transforms import Affine2D, ScaledTranslation
from numpy.typing import NDArray

from ..grid.cell_values import LETHAL, NO_INFORMATION
from ..grid.costmap import Costmap
from ..grid.grid_map import Mask
from ..spaces.layers import EDGE_PX, LEVELS, SHAPES, SYMBOL_CELLS, Kind, Layer, Style, legend
from ..text import without_controls
from .style import COLOURS, floor_legend, floor_picture, has_costs, rgb, veil_palette

MOST_PIXELS = 1200
"""Along each side. A figure shows no more, and matplotlib would need gigabytes for more."""
PIXEL_PT = 0.7
KEEPOUT = Style("keepout", Kind.CELLS, "keepout", "keepout zone", "floor")
SOLID = {"dash_offset": 0, "dash_list": None}


def plain_text(text: str) -> str:
    """Make a user's text safe to draw. matplotlib would read `$` as mathematics."""
    return without_controls(text).replace("$", r"\$")


@contextmanager
def allowing_any_script() -> Iterator[None]:
    """A user's name may be in a script that the font lacks. That needs no warning."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        yield


class MapDrawing:
    """`scale` makes lines and symbols smaller, for a small panel."""

    def __init__(self, axes: Axes, costmap: Costmap, scale: float = 1) -> None:
        self.axes, self.grid, self._pixel_pt = axes, costmap.grid, PIXEL_PT * scale
        self._block = math.ceil(max(self.grid.data.shape) / MOST_PIXELS)
        indices, palette = floor_picture(costmap)
        self._frame_known_space(indices != NO_INFORMATION)
        sampled = indices[:: self._block, :: self._block]
        indices = np.where(self._thinned(indices == LETHAL), LETHAL, sampled)
        self._image(palette[indices])
        if has_costs(indices):
            self._image(veil_palette()[indices], zorder=_zorder("band"))
        self.keys = {key.label: key for key in floor_legend(indices)}
        """The legend so far."""
        if self.grid.keepout is not None:
            self.show([KEEPOUT.of(self.grid.keepout)])

    def show(self, layers: Iterable[Layer]) -> list[Artist]:
        """Gives what it has drawn, which a film removes again for its next frame."""
        layers = [each for each in layers if len(each.data)]
        self.keys |= {key.label: key for key in legend(layers)}
        self.axes.apply_aspect()
        metre_pt = 72 * self.axes.bbox.width / self.axes.figure.dpi / np.ptp(self.axes.get_xlim())
        cell_px = metre_pt * self.grid.resolution / self._pixel_pt
        return [artist for layer in layers for artist in self._draw(layer, cell_px)]

    def handles(self) -> list[Line2D]:
        return handles(self.keys.values(), self._pixel_pt)

    def add_legend(self, below: Axes | None = None) -> None:
        """Under the map, or under other axes, clear of their labels."""
        add_legend(below or self.axes, self.handles())

    def _draw(self, layer: Layer, cell_px: float) -> list[Artist]:
        style, data, texts = layer
        common: dict[str, Any] = {"zorder": _zorder(style.level), "alpha": style.alpha}
        if style.kind is Kind.CELLS:
            colour = np.array((*rgb(style.colour), 255), np.uint8)
            return [self._image(self._thinned(data)[..., None] * colour, **common)]
        common["color"] = COLOURS[style.colour]
        if style.kind is Kind.POLYGONS:
            polygons = PolyCollection(data, linewidths=0, **common)
            polygons.set_path_effects(_edge(style, 0, self._pixel_pt))
            return [self.axes.add_collection(polygons, autolim=False)]
        if style.kind is Kind.LABELS:
            common |= {"ha": "center", "va": "center", "clip_on": True}
            common["size"] = style.size_px(cell_px) * self._pixel_pt
            common["weight"] = "bold" if style.is_bold else "normal"
            labels = zip(data.tolist(), texts, strict=True)
            return [self.axes.text(x, y, text, **common) for (x, y), text in labels if text]
        if style.kind is Kind.LINES:
            data = np.vstack([part for line in data for part in (line, [np.nan] * 2)][:-1])
        return [self.axes.add_line(_line(style, cell_px, data, self._pixel_pt))]

    def _thinned(self, cells: Mask) -> Mask:
        """On a large map, blocks of cells. A thin wall must not fall between those drawn."""
        for axis in (1, 0):  # numpy is slow along axis 0, so that comes when fewer cells are left
            cells = np.logical_or.reduceat(
                cells, np.arange(0, cells.shape[axis], self._block), axis
            )
        return cells

    def _image(self, pixels: NDArray[Any], **style: Any) -> Artist:
        """Lay an array of any size over the whole map, turned as the map is."""
        origin, along_x, _, along_y = self.grid.corners()
        frame = Affine2D.from_values(*(along_x - origin), *(along_y - origin), *origin)
        return self.axes.imshow(
            pixels,
            origin="lower",
            extent=(0, 1, 0, 1),
            transform=frame + self.axes.transData,
            interpolation="nearest" if self.grid.data.size <= SYMBOL_CELLS else "antialiased",
            **style,
        )

    def _frame_known_space(self, known: Mask) -> None:
        """Maps from SLAM are often a small building in a wide unknown margin."""
        columns, rows = (np.flatnonzero(known.any(axis) | ~known.any()) for axis in (0, 1))
        self.frame(range(columns[0], columns[-1] + 1), range(rows[0], rows[-1] + 1))
        self.axes.set(xlabel="x (m)", ylabel="y (m)")

    def frame(self, columns: range, rows: range) -> None:
        """Show only these cells."""
        box = [(x, y) for x in (columns.start, columns.stop) for y in (rows.start, rows.stop)]
        corners = self.grid.to_metres(box)
        (left, bottom), (right, top) = corners.min(axis=0), corners.max(axis=0)
        self.axes.set(xlim=(left, right), ylim=(bottom, top), aspect="equal")


def handles(keys: Iterable[Style], pixel_pt: float = PIXEL_PT) -> list[Line2D]:
    """What a legend shows for these keys."""
    return [_line(key, 0, [(0, 0)], pixel_pt) for key in keys]


def add_legend(axes: Axes, entries: list[Line2D], gap_in: float = 0.47) -> None:
    """Under the axes. The usual gap leaves room for their labels."""
    under_labels = axes.transAxes + ScaledTranslation(0, -gap_in, axes.figure.dpi_scale_trans)
    style: dict[str, Any] = {"frameon": False, "labelspacing": 0.9, "handles": entries}
    place: dict[str, Any] = {"loc": "upper center", "bbox_to_anchor": (0.5, 0)}
    width_in = axes.get_position(original=True).width * axes.figure.bbox.width / axes.figure.dpi
    if entries:
        letters = max(len(str(each.get_label())) for each in entries)
        columns = int(np.clip(width_in / (0.65 + 0.055 * letters), 2, 5))
        axes.legend(bbox_transform=under_labels, ncol=columns, **place, **style)


def _line(style: Style, cell_px: float, points: Any, pixel_pt: float) -> Line2D:
    """Lines, or marks."""
    width_pt = size_pt = style.size_px(cell_px) * pixel_pt
    line = Line2D(*np.transpose(points), color=COLOURS[style.colour], label=style.label)
    if style.kind is Kind.MARKS:
        width_pt = style.hollow and max(style.hollow * size_pt, pixel_pt)
        shape = Path([*SHAPES[style.shape], (0, 0)], closed=True)
        line.set(linestyle="", marker=shape, markersize=2 * size_pt, markeredgewidth=width_pt)
        line.set_markerfacecolor("none" if style.hollow else COLOURS[style.colour])
    elif style.is_dashed:
        line.set_linestyle((0, (2.2, 1.6)))
    line.set(linewidth=width_pt, alpha=style.alpha, zorder=_zorder(style.level))
    line.set_path_effects(_edge(style, width_pt, pixel_pt))
    return line


def _edge(style: Style, width_pt: float, pixel_pt: float) -> list[Any]:
    if not style.edge:
        return []
    width_pt += 2 * EDGE_PX * pixel_pt
    return [Stroke(linewidth=width_pt, foreground=COLOURS[style.edge], dashes=SOLID), Normal()]


def _zorder(level: str) -> float:
    """Above the map, and below the axes' frame."""
    return 1 + LEVELS.index(level) / 10
