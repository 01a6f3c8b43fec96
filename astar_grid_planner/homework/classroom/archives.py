"""Unpack a zip file that a student or a course platform has made."""

import shutil
import zipfile
import zlib
from pathlib import Path

from ...errors import InputError
from ...maps.zip_file import METHODS
from .code_files import MOST_BYTES, SUFFIXES, is_tools

MOST_MEMBERS, MOST_UNPACKED_BYTES = 200_000, 4 * 2**30
MOST_DATA_BYTES = 2 * 2**20
"""A larger file that holds no code, such as a video, is left in the zip file."""
OTHER_ARCHIVES = (".rar", ".7z", ".tar", ".gz", ".tgz")


def unpack(path: Path, folder: Path, most_bytes: int = MOST_UNPACKED_BYTES) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            if len(archive.infolist()) > MOST_MEMBERS:
                raise InputError(f"it holds more than {MOST_MEMBERS:,} files")
            members = {member: _parts(member) for member in archive.infolist()}
            members = {
                m: parts for m, parts in members.items() if parts and not any(map(is_tools, parts))
            }
            if sum(member.file_size for member in members if _is_needed(member)) > most_bytes:
                raise InputError(f"it holds more than {most_bytes // 2**20:,} MB")
            for member, parts in members.items():
                _write(archive, member, folder.joinpath(*parts))
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise InputError(f"it cannot be unpacked: {cause}") from None


def _parts(member: zipfile.ZipInfo) -> list[str]:
    """Windows may write backslashes. `..` counts as hidden, so nothing leaves the folder."""
    return [part for part in member.filename.replace("\\", "/").split("/") if part not in ("", ".")]


def _is_needed(member: zipfile.ZipInfo) -> bool:
    name = member.filename.lower()
    most_bytes = MOST_BYTES if name.endswith(SUFFIXES) else MOST_DATA_BYTES
    return member.file_size <= most_bytes or name.endswith(".zip")


def _write(archive: zipfile.ZipFile, member: zipfile.ZipInfo, path: Path) -> None:
    if member.filename.endswith(("/", "\\")):
        path.mkdir(parents=True, exist_ok=True)
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()  # its name may be all that shows that a student has handed something in
    if _is_needed(member):
        if member.compress_type not in METHODS:
            raise InputError("it is packed with an unusual method; pack it again with Deflate")
        with archive.open(member) as source, path.open("wb") as target:
            shutil.copyfileobj(source, target)
