"""Draw a map, a search, a path and a trail on one set of matplotlib axes."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke
from matplotlib.transforms import Affine2D, ScaledTranslation
from numpy.typing import ArrayLike, NDArray
from scipy import ndimage

from ..geometry.poses import Floats, Pose
from ..grid.cell_values import INSCRIBED, LETHAL, NO_INFORMATION
from ..grid.costmap import Costmap
from ..grid.grid_map import Cell, Mask
from ..search.trace import FRONTIER, SETTLED, Trace
from ..spaces.result import PlanResult
from ..spaces.se2.tree import Tree
from ..text import without_controls
from .style import COLOURS, SYMBOL_CELLS, floor_picture, rgb
from .vehicle_lines import LAYERS, Lines, result_lines

MOST_PIXELS = 1200
"""Along each side. A figure shows no more, and matplotlib would need gigabytes for more."""
SEARCH_TINTS = np.zeros((3, 4), dtype=np.uint8)
SEARCH_TINTS[SETTLED] = (*rgb("settled"), 110)


def plain_text(text: str) -> str:
    """Make a user's text safe to draw. matplotlib would read `$` as mathematics."""
    return without_controls(text).replace("$", r"\$")


class MapDrawing:
    """The `show_` methods can be called again, to make the frames of an animation."""

    def __init__(
        self, axes: Axes, costmap: Costmap, ends: PlanResult | None, scale: float = 1
    ) -> None:
        self.axes, self.grid = axes, costmap.grid
        self._symbols = self.grid.data.size <= SYMBOL_CELLS
        self._block = math.ceil(max(self.grid.data.shape) / MOST_PIXELS)
        indices, palette = floor_picture(costmap)
        self._frame_known_space(indices != NO_INFORMATION)
        is_wall = self.thinned_mask(indices == LETHAL)
        indices = np.where(is_wall, LETHAL, self.thinned(indices))
        self.image(palette[indices])
        self._legend_floor(indices)
        if (zones := self.grid.keepout) is not None:
            self.image(self.thinned(zones)[..., None] * np.array((*rgb("keepout"), 255), np.uint8))
            self.marks("s", "keepout", 9, label="keepout zone")
        self._settled_area = self.image(np.zeros((1, 1, 4)))
        cell_pt = scale * 170 / max(self.grid.width, self.grid.height)
        self._settled = self.marks(
            "x" if self._symbols else "s", "settled", cell_pt * 0.8, mew=2 * scale
        )
        ring = {"mec": COLOURS["frontier"], "mfc": "none", "mew": 2.5 * scale}
        outline = [withStroke(linewidth=4 * scale, foreground=COLOURS["ink"])]
        self._frontier = (
            self.marks("o", "frontier", cell_pt, path_effects=outline, **ring)
            if self._symbols
            else self.marks("o", "frontier", 1.5)
        )
        self._trail = self.line("trail", linewidth=7 * scale**2 if self._symbols else 5)
        self._casing = self.line("ink", linewidth=3.4 * scale)
        self._route = self.line("route", linewidth=1.7 * scale, linestyle=(0, (2.5, 2)))
        self._robot = self.marks("o", "trail", 10 * scale, mec=COLOURS["ink"], zorder=6)
        self._scale, self._layers = scale, dict[str, LineCollection]()
        self._body = self.line("trail", linewidth=3 * scale, zorder=6)
        if ends is not None:
            self.show_ends(ends.start, ends.goal, scale)

    def show_ends(self, start: Pose, goal: Pose, scale: float = 1) -> None:
        self.mark(start, "s", "start", scale * 11, mec="white", label="start")
        self.mark(goal, "*", "goal", scale * 19, mec="white", label="goal")

    def thinned(self, cells: NDArray[Any]) -> NDArray[Any]:
        """On a large map, the middle one of each block of cells."""
        rows, columns = (
            np.minimum(np.arange(0, size, self._block) + self._block // 2, size - 1)
            for size in cells.shape
        )
        return cells[np.ix_(rows, columns)]

    def thinned_mask(self, cells: Mask) -> Mask:
        """A thin line of marked cells, such as a wall, must not fall between those drawn."""
        return self.thinned(ndimage.maximum_filter(cells, self._block))

    def image(self, pixels: ArrayLike, **style: Any) -> AxesImage:
        """Lay an array of any size over the whole map, turned as the map is."""
        origin, along_x, _, along_y = self.grid.corners()
        frame = Affine2D.from_values(*(along_x - origin), *(along_y - origin), *origin)
        return self.axes.imshow(
            np.asarray(pixels),
            origin="lower",
            extent=(0, 1, 0, 1),
            transform=frame + self.axes.transData,
            interpolation="nearest" if self._symbols else "antialiased",
            **style,
        )

    def marks(self, shape: str, colour: str, size_pt: float, **style: Any) -> Line2D:
        return self.line(colour, linestyle="", marker=shape, markersize=size_pt, **style)

    def mark(self, place: Pose, shape: str, colour: str, size_pt: float, **style: Any) -> None:
        self.marks(shape, colour, size_pt, zorder=7, **style).set_data([place[0]], [place[1]])

    def line(self, colour: str, **style: Any) -> Line2D:
        return self.axes.plot([], [], color=COLOURS[colour], **style)[0]

    def show_result(self, result: PlanResult, step: int | None = None) -> None:
        """The search after `step` expansions, and at its end the path."""
        self.show_search(result.recording, step)
        self.show_lines(result_lines(result, step))
        self.show_route(result.path if step is None or step >= result.pops_done else [])

    def show_lines(self, lines: Lines) -> None:
        """A vehicle's search. A layer that is left out is hidden."""
        for rank, (name, layer) in enumerate(LAYERS.items()):
            if lines.get(name) and name not in self._layers:
                self._layers[name] = LineCollection(
                    [],
                    colors=COLOURS[layer.colour],
                    linewidths=0.8 * layer.width * self._scale,
                    linestyles="dashed" if layer.is_dashed else "solid",
                    label=layer.label,
                    zorder=1.5 + rank / 100 + layer.covers_path,
                )
                self.axes.add_collection(self._layers[name], autolim=False)
            if name in self._layers:
                self._layers[name].set_segments(lines.get(name, []))

    def show_body(self, lines: list[Floats]) -> None:
        gap = np.full((1, 2), np.nan)
        self._body.set_data(*np.vstack([part for line in lines for part in (line, gap)]).T)

    def show_search(self, recording: Trace[Cell] | None, step: int | None = None) -> None:
        """Of a search over cells."""
        if recording is None or isinstance(recording, Tree):
            return
        step = recording.pops if step is None else step
        self._settled.set_label("expanded")
        self._frontier.set_label("frontier")
        self._frontier.set_data(*self.grid.centres(recording.frontier_ids(step)).T)
        if self._symbols:
            self._settled.set_data(*self.grid.centres(recording.settled_ids(step)).T)
        else:
            self._settled.set(markersize=8, alpha=0.45, markeredgewidth=0)
            picture = self.thinned(recording.picture(step, self.grid.data.shape))
            self._settled_area.set_data(SEARCH_TINTS[picture % FRONTIER])

    def show_route(self, path: ArrayLike) -> None:
        for line in (self._casing, self._route):
            line.set_data(*np.reshape(path, (-1, 2)).T)

    def show_trail(self, trail: ArrayLike, label: str = "trail") -> None:
        points = np.reshape(trail, (-1, 2))
        self._trail.set_data(*points.T)
        self._trail.set_label(label)
        self._robot.set_data(*points[-1:].T)

    def legend_entries(self) -> tuple[list[Any], list[str]]:
        handles, labels = self.axes.get_legend_handles_labels()
        if np.size(self._route.get_xdata()):
            return [*handles, (self._casing, self._route)], [*labels, "path"]
        return list(handles), labels

    def add_legend(self, below: Axes | None = None) -> None:
        """Under the map, or under other axes, clear of their labels."""
        axes = below or self.axes
        under_labels = axes.transAxes + ScaledTranslation(0, -0.47, axes.figure.dpi_scale_trans)
        style: dict[str, Any] = {"frameon": False, "markerscale": 0.9, "labelspacing": 0.9}
        place: dict[str, Any] = {"loc": "upper center", "bbox_to_anchor": (0.5, 0)}
        handles, labels = self.legend_entries()
        width_in = axes.get_position(original=True).width * axes.figure.bbox.width / axes.figure.dpi
        columns = int(np.clip(width_in / (0.65 + 0.055 * max(map(len, labels), default=0)), 2, 5))
        axes.legend(handles, labels, bbox_transform=under_labels, ncol=columns, **place, **style)

    def _legend_floor(self, indices: np.ndarray) -> None:
        present = np.bincount(indices.ravel(), minlength=256) > 0
        for colour, label, is_present in (
            ("wall", "wall", present[LETHAL]),
            ("unknown", "unknown", present[NO_INFORMATION]),
            ("too_near", "too near a wall", present[INSCRIBED]),
            ("costly", "costs extra", present[1:INSCRIBED].any()),
        ):
            if is_present:
                self.marks("s", colour, 9, label=label)

    def _frame_known_space(self, known: Mask) -> None:
        """Maps from SLAM are often a small building in a wide unknown margin."""
        columns, rows = (np.flatnonzero(known.any(axis) | ~known.any()) for axis in (0, 1))
        box = [(x, y) for x in (columns[0], columns[-1] + 1) for y in (rows[0], rows[-1] + 1)]
        corners = self.grid.to_metres(box)
        (left, bottom), (right, top) = corners.min(axis=0), corners.max(axis=0)
        self.axes.set(xlim=(left, right), ylim=(bottom, top), aspect="equal")
        self.axes.set(xlabel="x (m)", ylabel="y (m)")
