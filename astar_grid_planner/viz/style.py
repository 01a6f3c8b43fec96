"""The colours that RViz, the browser and the plots share, and the map as a picture."""

import numpy as np
from numpy.typing import NDArray

from ..grid.cell_values import INSCRIBED, LETHAL, MAX_GRADED, NO_INFORMATION
from ..grid.costmap import Costmap
from ..spaces.layers import Kind, Style
from .scene import view_on

COLOURS = {
    "start": "#12873f",
    "goal": "#d21f26",
    "frontier": "#f5c400",
    "settled": "#14286e",
    "settled_area": "#5568b0",
    "current": "#c2188f",
    "route": "#ffffff",
    "ink": "#16181d",
    "trail": "#f07800",
    "pale_route": "#bfe8c8",
    "thin_route": "#5fce82",
    "pale_settled": "#d5dcf5",
    "pale_frontier": "#fdeaa0",
    "pale_trail": "#ffd3a3",
    "runner_up": "#ff4f9a",
    "via": "#8e24aa",
    "floor": "#fbfaf6",
    "wall": "#63676e",
    "wall_side": "#3f4247",
    "unknown": "#c3c9cc",
    "keepout": "#c2188f",
    "believed": "#8e24aa",
    "too_near": "#b9dfe6",
    "costly": "#d9a066",
    "nearly_best": "#2c7fb8",
    "close": "#5fb6c8",
    "dear": "#a8ddb9",
    "dearest": "#eef6c2",
    "potential_0": "#35608d",
    "potential_1": "#2a8a9e",
    "potential_2": "#2fb39a",
    "potential_3": "#6fcf7f",
    "potential_4": "#b5e06a",
    "potential_5": "#e8efa6",
    "rviz_too_near": "#8ff7f9",
    "rviz_costly": "#d093cc",
    "rviz_added": "#f98ff9",
    "rviz_unknown": "#9babab",
    "frontier_arc": "#e0a800",
    "body": "#4d5360",
    "round_walls": "#00897b",
    "free_curve": "#8e24aa",
    "final_curve": "#8fd9a0",
    "backwards": "#f0508c",
    "smac_raw": "#2e9fe6",
    "smac_smooth": "#e65100",
}
MOST_VEIL = 0.65
"""A cell cost's colour lies over the search's colours as a veil, which is at most this opaque."""
COST_SHARES = np.linspace(0, 1, MAX_GRADED + 1)


def rgb(name: str) -> tuple[int, int, int]:
    red, green, blue = bytes.fromhex(COLOURS[name][1:])
    return red, green, blue


def swatch(colour: str, label: str) -> Style:
    """The key to a colour of the map itself."""
    return Style("legend", Kind.CELLS, colour, label).key


def floor_picture(costmap: Costmap) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """An index for each cell, `[y, x]`, and the 256 x 3 palette that colours it under the veil."""
    under = (COST_SHARES[:, None] - MOST_VEIL).clip(0) / (1 - MOST_VEIL)
    palette = rgb("floor") + under * np.subtract(rgb("costly"), rgb("floor"))
    palette = np.vstack((palette, rgb("too_near"), rgb("wall"), rgb("unknown")))
    indices = costmap.costs.copy()
    indices[costmap.blocked] = view_on(costmap.grid, costmap.rule).too_near_cost(costmap)
    indices[costmap.walls.mask] = LETHAL
    indices[costmap.unknown] = NO_INFORMATION
    return indices, palette.astype(np.uint8)


def veil_palette() -> NDArray[np.uint8]:
    """256 x 4, for the same indices. It is clear where a cell costs nothing extra."""
    palette = np.tile(np.array((*rgb("costly"), 0), np.uint8), (256, 1))
    palette[: MAX_GRADED + 1, 3] = (255 * COST_SHARES.clip(max=MOST_VEIL)).round()
    return palette


def has_costs(indices: NDArray[np.uint8]) -> bool:
    return bool(((indices > 0) & (indices < INSCRIBED)).any())


def floor_legend(indices: NDArray[np.uint8]) -> list[Style]:
    """The keys to those colours that a floor picture has."""
    entries = (
        ("wall", "wall", (indices == LETHAL).any()),
        ("unknown", "unknown", (indices == NO_INFORMATION).any()),
        ("too_near", "too near", (indices == INSCRIBED).any()),
        ("costly", "costs extra", has_costs(indices)),
    )
    return [swatch(colour, label) for colour, label, is_there in entries if is_there]
