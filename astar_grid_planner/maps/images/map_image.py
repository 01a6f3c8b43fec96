"""Turn a map image into occupancy values, as Nav2's map_server does from Jazzy on."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...deferred import deferred
from ...errors import InputError
from ...files import MapFile
from ...grid.cell_values import FREE, OCCUPIED, UNKNOWN
from ...grid.grid_map import Mask
from .pgm import read_pgm

image_file = deferred(".image_file", __package__)  # it needs Pillow
ndimage = deferred("scipy.ndimage")

UNKNOWN_GREY, FLOOR_GREY = 205, 254
"""What map savers write."""
JPEG_NOISE = 24
"""Half of the way between those two greys."""


@dataclass(frozen=True)
class PixelRule:
    """The fields of a map's YAML file that give a grey level its meaning."""

    mode: str
    negate: bool
    free_thresh: float
    occupied_thresh: float

    def table(self) -> NDArray[np.int8]:
        """The cell value of each grey level from 0 to 255."""
        greys = np.arange(256)
        if self.mode == "raw":
            return np.where(greys <= OCCUPIED, greys, UNKNOWN).astype(np.int8)
        # float32, as in map_server, or greys right on a threshold would fall on the other side.
        brightness = greys.astype(np.float32) / np.float32(255)
        occupancy = brightness if self.negate else np.float32(1) - brightness
        free, occupied = np.float32(self.free_thresh), np.float32(self.occupied_thresh)
        values = np.full(256, UNKNOWN, dtype=np.int8)
        if self.mode == "scale" and occupied > free:
            span = np.float32(self.occupied_thresh - self.free_thresh)
            percent = (occupancy - free) / span * np.float32(100)
            values[:] = np.floor(percent.clip(0, 100).astype(np.float64) + 0.5)
        values[occupancy >= occupied] = OCCUPIED
        values[occupancy <= free] = FREE
        return values


class Pixels(NamedTuple):
    """Both arrays have the top row first."""

    greys: NDArray[np.uint8]
    see_through: Mask | None
    """The pixels that are not fully opaque."""
    is_lossy: bool


def is_more_than_stray(pixels: Mask) -> bool:
    return bool(np.count_nonzero(pixels) > min(100, pixels.size / 50))


def without_jpeg_noise(greys: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Give a saved map its two light greys back. One level too bright makes unknown space free."""
    is_light = greys >= UNKNOWN_GREY - JPEG_NOISE
    may_be_unknown = is_light & (greys <= UNKNOWN_GREY + JPEG_NOISE)
    commonest = np.bincount(greys[may_be_unknown], minlength=1).argmax()
    if abs(commonest - UNKNOWN_GREY) > 2 or not is_more_than_stray(may_be_unknown):
        return greys
    # Noise is strongest beside a wall, so the light pixels round each one help to judge it.
    excess = np.where(is_light, greys - np.float32(UNKNOWN_GREY + JPEG_NOISE + 1), np.float32(0))
    is_floor = excess + 2 * ndimage.uniform_filter(excess, 3) >= 0
    return np.where(is_light, np.where(is_floor, FLOOR_GREY, UNKNOWN_GREY).astype(np.uint8), greys)


def read_pixels(path: MapFile) -> Pixels:
    try:
        with path.open("rb") as file:
            if (greys := read_pgm(file)) is not None:
                return Pixels(greys, None, is_lossy=False)
        with path.open("rb") as file:
            return Pixels(*image_file.read_image(file, str(path)))
    except InputError:
        raise
    except (OSError, ValueError, SyntaxError) as error:
        raise InputError(f"the image {path} is damaged or cut short: {error}") from None
