"""The text of a link, after the #: `link=1.` and then a zlib stream in base64url.

The stream holds one line of JSON, and then a byte for each cell if the link brings its own map.
"""

import base64
import json
import re
import zlib
from typing import Any
from urllib.parse import unquote

from ..errors import InputError

FORMAT = 1
MOST_CHARACTERS = 4000
MOST_UNPACKED_BYTES = 500_000

Fields = dict[str, Any]


class DamagedLink(InputError):
    def __init__(self) -> None:
        super().__init__("it is damaged or cut off. Copy the whole link again, up to its end")


def pack(fields: Fields, cells: bytes = b"") -> str:
    line = json.dumps(fields, separators=(",", ":")).encode()
    stream = zlib.compress(line + b"\n" + cells, 9)
    if len(stream) % 3 == 0:
        stream += b"\0"  # the text then never ends in - or _, which some programs cut off a link
    return f"link={FORMAT}.{base64.urlsafe_b64encode(stream).decode().rstrip('=')}"


def unpack(fragment: str) -> tuple[Fields, bytes]:
    """A link that was copied from a slide may have line breaks in it, or a full stop after it."""
    text = "".join(unquote(fragment).split())
    if (parts := re.match(r"#?link=(\d{1,9})\.([\w-]*)", text, re.ASCII)) is None:
        raise DamagedLink
    if (version := int(parts[1])) > FORMAT:
        raise InputError(f"it has link format {version}, which needs a later version of this lab")
    if version != FORMAT or len(parts[0].lstrip("#")) > MOST_CHARACTERS:
        raise DamagedLink
    try:
        unpacker = zlib.decompressobj()
        stream = base64.urlsafe_b64decode(parts[2] + "==")
        content = unpacker.decompress(stream, MOST_UNPACKED_BYTES)
        if len(content) == MOST_UNPACKED_BYTES:
            raise InputError("it holds more data than any link of this lab")
        line, _, cells = content.partition(b"\n")
        fields = json.loads(line)
    except InputError:
        raise
    except (ValueError, RecursionError, zlib.error):
        raise DamagedLink from None
    if not (unpacker.eof and isinstance(fields, dict)):  # at its end, zlib has checked the sum
        raise DamagedLink
    return fields, cells
