"""Turn a map image into occupancy values, as Nav2's map_server does from Jazzy on."""

import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .cell_values import FREE, OCCUPIED, UNKNOWN
from .errors import InputError
from .grid_map import MAX_CELLS, Mask, check_size

IMAGE_FORMATS = ("PPM", "PNG", "BMP", "JPEG", "TIFF", "GIF")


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


def read_pixels(path: Path) -> tuple[NDArray[np.uint8], Mask | None]:
    """Grey levels, top row first, and which pixels are not fully opaque."""
    try:
        with warnings.catch_warnings():
            # Pillow warns a little below our own limit.
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)
            with Image.open(path, formats=IMAGE_FORMATS) as image:
                check_size(*image.size)
                return _grey_and_see_through(image)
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
    if image.mode.startswith("I"):
        # Pillow's own conversion clips 16 bits where it should scale them.
        deep = np.asarray(image)
        key = image.info.get("transparency")
        return (deep // 257).astype(np.uint8), None if key is None else deep == key
    if "A" in image.mode or "transparency" in image.info:
        image = image.convert("RGBA")
        return np.asarray(image.convert("L")), np.asarray(image.getchannel("A")) < 255
    return np.asarray(image.convert("L")), None
