"""Turn a map image into occupancy values, as Nav2's map_server does from Jazzy on."""

import warnings
from dataclasses import dataclass
from typing import IO, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ...deferred import deferred
from ...errors import InputError
from ...files import MapFile
from ...grid.cell_values import FREE, OCCUPIED, UNKNOWN
from ...grid.grid_map import MAX_CELLS, Mask, check_size
from .image_file import LimitedImageFile

ndimage = deferred("scipy.ndimage")

IMAGE_FORMATS = ("PPM", "PNG", "BMP", "JPEG", "TIFF", "GIF")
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
        with warnings.catch_warnings(), path.open("rb") as file:
            # Pillow warns a little below our own limit.
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)
            limited = LimitedImageFile(file, str(path))
            with Image.open(cast(IO[bytes], limited), formats=IMAGE_FORMATS) as image:
                check_size(*image.size)
                limited.allow_pixels(image)
                return Pixels(*_grey_and_see_through(image), image.format in ("JPEG", "MPO"))
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise InputError(
            f"the image {path} is over the limit of {MAX_CELLS // 10**6} million cells"
        ) from None
    except Image.UnidentifiedImageError:
        raise InputError(f"the image {path} is not a PGM, PNG or BMP picture") from None
    except (OSError, ValueError, SyntaxError) as error:
        raise InputError(f"the image {path} is damaged or cut short: {error}") from None


def _grey_and_see_through(image: Image.Image) -> tuple[NDArray[np.uint8], Mask | None]:
    if image.mode == "F" or (image.mode, image.format) == ("I", "TIFF"):
        return _scaled_to_white(np.asarray(image)), None
    if image.mode.startswith("I"):
        # Pillow's own conversion clips 16 bits where it should scale them.
        deep = np.asarray(image)
        key = image.info.get("transparency")
        return (deep // 257).astype(np.uint8), None if key is None else deep == key
    if "A" in image.mode or "transparency" in image.info:
        image = image.convert("RGBA")
        return np.asarray(image.convert("L")), np.asarray(image.getchannel("A")) < 255
    return np.asarray(image.convert("L")), None


def _scaled_to_white(values: NDArray[np.float32 | np.int32]) -> NDArray[np.uint8]:
    """Scale to 8 bits by the brightest pixel, since floats and 32 bits have no fixed white."""
    brightest = values.max()
    for white in (1, 255, 65535):
        if 0.75 * white <= brightest <= white and values.min() >= 0:
            return (values * np.float32(255 / white)).round().astype(np.uint8)
    raise InputError(
        f"the image has 32-bit or floating-point pixels from {values.min():g} to {brightest:g}, "
        "so it is not clear which value is white; save it with 8 bits"
    )
