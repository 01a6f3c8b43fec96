"""A picture with a palette as a PNG address. The site has no Pillow, so this writes it."""

import base64
import struct
import zlib

import numpy as np
from numpy.typing import NDArray


def png_address(indices: NDArray[np.uint8], palette: NDArray[np.uint8]) -> str:
    """`palette` has a row of RGB or RGBA for each index. Row 0 of the picture stays first."""
    (height, width), bits = indices.shape, 1 if len(palette) == 2 else 8
    rows = np.packbits(indices, axis=1) if bits == 1 else indices
    chunks = {
        b"IHDR": struct.pack(">IIBBBBB", width, height, bits, 3, 0, 0, 0),
        b"PLTE": palette[:, :3].tobytes(),
        **({b"tRNS": palette[:, 3].tobytes()} if palette.shape[1] == 4 else {}),
        b"IDAT": zlib.compress(np.pad(rows, ((0, 0), (1, 0))).tobytes(), 1),  # filter 0 in each row
        b"IEND": b"",
    }
    content = b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        for name, data in chunks.items()
    )
    return "data:image/png;base64," + base64.b64encode(content).decode()
