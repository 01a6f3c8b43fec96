"""Write a result again only while nobody has edited it. A hidden file holds its checksum."""

import hashlib
from pathlib import Path

from ..errors import InputError


def check_replaceable(path: Path, flag: str = "--csv") -> None:
    """Refuse a file that holds anything but what `write_unless_edited` last wrote to it."""
    if not path.is_file() or not (content := path.read_bytes()):
        return
    checksum_file = _checksum_file(path)
    if not checksum_file.is_file() or checksum_file.read_bytes() != _checksum(content):
        raise InputError(
            f"{path} exists and may hold your own changes, so it is left as it is; "
            f"give {flag} another name"
        )


def write_unless_edited(path: Path, content: bytes, flag: str) -> None:
    check_replaceable(path, flag)
    path.write_bytes(content)
    _checksum_file(path).write_bytes(_checksum(content))


def _checksum_file(path: Path) -> Path:
    return path.with_name(f".{path.name}.sha256")


def _checksum(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()
