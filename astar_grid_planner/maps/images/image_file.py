"""Limit how much of an image file Pillow reads. It would follow a comment of any length."""

from typing import IO

from PIL import ImageFile

from ...errors import InputError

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
