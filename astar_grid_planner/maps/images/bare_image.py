"""Read an image that has no YAML file, with map_server's usual thresholds."""

from pathlib import Path
from typing import cast

import numpy as np

from ...deferred import deferred
from ...errors import InputError, NeedsResolution
from ...files import YAML_SUFFIXES, MapFile
from ...grid.cell_values import OCCUPIED, UNKNOWN, Occupancy
from ...grid.grid_map import GridMap
from ..map_server import image_cells, is_file
from .map_image import JPEG_NOISE, UNKNOWN_GREY, PixelRule, Pixels, is_more_than_stray, read_pixels

ndimage = deferred("scipy.ndimage")

USUAL_RULE = PixelRule("trinary", negate=False, free_thresh=0.196, occupied_thresh=0.65)
ROBOT_WIDTH_M = 0.44
"""That of the preset `robot`. A cell of this size is a square of a board, as in a maze."""


def read_bare_image(path: MapFile, resolution: float | None) -> GridMap:
    if resolution is None:
        raise _no_scale(path)
    notes: list[str] = []
    pixels = read_pixels(path)
    data, _ = image_cells(pixels, USUAL_RULE, notes)
    _harden_soft_edges(data, pixels, notes)
    grid = GridMap(data[::-1], resolution)
    grid.notes = notes
    if resolution < ROBOT_WIDTH_M:
        grid.model = {"preset": "robot"}
    return grid


def _no_scale(path: MapFile) -> InputError:
    for suffix in YAML_SUFFIXES:
        if is_file(beside := cast(MapFile, path.parent) / (Path(path.name).stem + suffix)):
            return InputError(f"an image has no scale; give the YAML file beside it, {beside}")
    return NeedsResolution(str(path))


def _harden_soft_edges(data: Occupancy, pixels: Pixels, notes: list[str]) -> None:
    """Make thin grey a wall. A paint program blurs edges, and draws a thin wall all in grey."""
    is_grey = data == UNKNOWN
    if pixels.see_through is not None:
        is_grey &= ~pixels.see_through
    greys = pixels.greys[is_grey]
    is_unseen = greys >= UNKNOWN_GREY - JPEG_NOISE * pixels.is_lossy
    if 2 * np.count_nonzero(is_unseen) >= len(greys):
        return  # a robot made this map, so even thin grey is space that it has not seen
    is_area = ndimage.binary_opening(is_grey, np.ones((3, 3)))
    data[is_grey & ~is_area] = OCCUPIED
    if is_more_than_stray(is_area):
        notes.append("grey or coloured areas are unknown space; paint walls black, the floor white")
