"""Read an image file with Pillow, within limits. It would follow a comment of any length."""

import warnings
from typing import IO, cast

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFile

from ...errors import InputError
from ...grid.grid_map import MAX_CELLS, Mask, check_size

IMAGE_FORMATS = ("PPM", "PNG", "BMP", "JPEG", "TIFF", "GIF")
MOST_EXTRA_BYTES = 2 * 2**20
MOST_EXTRA_READS = 100_000
"""Pillow reads some comments and padding one byte at a time."""
BYTES_A_PIXEL = 24
"""Enough for three 16-bit colours that are written as text."""
READS_A_PIXEL = 4
MOST_COMMENTS = 10_000
"""Among pixels that are written as text. Pillow copies a megabyte for each."""


class LimitedImageFile:
    """A binary file that gives only a header's worth of bytes, until `allow_pixels` is called."""

    def __init__(self, file: IO[bytes], name: str) -> None:
        self._file, self._name = file, name
        self._bytes_left, self._reads_left = MOST_EXTRA_BYTES, MOST_EXTRA_READS
        self._is_text, self._comments = False, 0
        self.seek, self.tell = file.seek, file.tell

    def allow_pixels(self, image: ImageFile.ImageFile) -> None:
        self._bytes_left += BYTES_A_PIXEL * image.width * image.height
        self._reads_left += READS_A_PIXEL * image.width * image.height
        self._is_text = any(tile[0] == "ppm_plain" for tile in image.tile)

    def read(self, size: int = -1) -> bytes:
        content = self._file.read(size if 0 <= size <= self._bytes_left else self._bytes_left + 1)
        self._bytes_left -= len(content)
        self._reads_left -= 1
        if self._is_text:
            self._comments += content.count(b"#")
        if self._bytes_left < 0 or self._reads_left < 0 or self._comments > MOST_COMMENTS:
            raise InputError(
                f"the image {self._name} holds too much that is not pixels, such as a very long "
                "comment; save it again without that"
            )
        return content


def read_image(file: IO[bytes], name: str) -> tuple[NDArray[np.uint8], Mask | None, bool]:
    """The greys, the pixels that are not fully opaque, and whether the format is lossy."""
    try:
        with warnings.catch_warnings():
            # Pillow warns a little below our own limit.
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)
            limited = LimitedImageFile(file, name)
            with Image.open(cast(IO[bytes], limited), formats=IMAGE_FORMATS) as image:
                check_size(*image.size)
                limited.allow_pixels(image)
                return *_grey_and_see_through(image), image.format in ("JPEG", "MPO")
    except Image.DecompressionBombError:
        raise InputError(
            f"the image {name} is over the limit of {MAX_CELLS // 10**6} million cells"
        ) from None
    except Image.UnidentifiedImageError:
        raise InputError(f"the image {name} is not a PGM, PNG or BMP picture") from None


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
