"""The lab's work as plain data that JSON can hold. It names no file, and opens none."""

import base64
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from ...errors import InputError, finite_pose
from ...grid.grid_map import GridMap, check_size
from ...maps.nav2.capture import Capture, capture_bytes
from ...maps.uploads import read_uploaded
from ...text import printable
from ..editing import Edits, Ids, MapEditor, no_cells
from ..open_maps import Work

FORMAT = 1
ID_TYPE = np.dtype("<u4")

Plain = dict[str, Any]


class WorkEncoder:
    """Packs each map and each step only once, since the work is kept after every stroke."""

    def __init__(self) -> None:
        self._packed: WeakKeyDictionary[GridMap | Edits, Plain] = WeakKeyDictionary()

    def encode(self, work: Work, kept_at: datetime) -> Plain:
        return {
            "format": FORMAT,
            "kept_at": kept_at.isoformat(timespec="seconds"),
            "scene": work.scene,
            "maps": {name: self._editor(editor) for name, editor in work.editors.items()},
        }

    def _editor(self, editor: MapEditor) -> Plain:
        loaded, history = editor.loaded, editor.history
        if loaded not in self._packed:
            self._packed[loaded] = _plain_map(loaded)
        for before, edits in zip([history[0], *history], history, strict=False):
            if edits not in self._packed:
                self._packed[edits] = _plain_step(before, edits)
        steps = [self._packed[edits] for edits in history]
        return {"loaded": self._packed[loaded], "history": steps, "position": editor.position}


def describe_work(plain: Any) -> str:
    """When the work was kept, and its maps. Raises InputError, as `decode_work` does."""
    with _reading(plain):
        kept_at = datetime.fromisoformat(plain["kept_at"]).astimezone()
        names = ", ".join(each["loaded"]["name"] for each in plain["maps"].values())
        return printable(f"{kept_at:%Y-%m-%d %H:%M}: {names:.60}")


def decode_work(plain: Any) -> Work:
    """Raises InputError if the data is damaged, or in a later format."""
    with _reading(plain):
        editors = {name: _editor(fields) for name, fields in plain["maps"].items()}
        if plain["scene"] not in editors:
            raise ValueError("the scene is not among the maps")
        return Work(editors, plain["scene"])


@contextmanager
def _reading(plain: Any) -> Iterator[None]:
    """Check the format, and turn whatever is missing or of a wrong type into one error."""
    version = plain.get("format") if isinstance(plain, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise InputError(
            f"format {version} of the lab's work needs a later version of this package"
        )
    if version != FORMAT:
        raise InputError("it is not the lab's work")
    try:
        yield
    except KeyError as error:
        raise InputError(f"it is damaged (it lacks the key {error})") from None
    except (TypeError, ValueError, AttributeError, OverflowError, zlib.error) as error:
        raise InputError(f"it is damaged ({error!s:.100})") from None


def _plain_map(grid: GridMap) -> Plain:
    about = {"name": grid.name, "model": grid.model, "notes": grid.notes}
    if (capture := grid.attached(Capture)) is not None:
        return about | {"capture": base64.b64encode(capture_bytes(capture)).decode()}
    return about | {
        "size": [grid.width, grid.height],
        "resolution": grid.resolution,
        "origin": list(grid.origin),
        "cells": _packed(grid.data.tobytes()),
        "unseen": "" if grid.unseen is None else _packed(grid.unseen.tobytes()),
    }


def _plain_step(before: Edits, edits: Edits) -> Plain:
    return {
        "start": list(edits.start),
        "goal": list(edits.goal),
        "model": edits.model,
        "drawn": _packed(np.setxor1d(before.drawn, edits.drawn).astype(ID_TYPE).tobytes()),
        "erased": _packed(np.setxor1d(before.erased, edits.erased).astype(ID_TYPE).tobytes()),
    }


def _editor(fields: Plain) -> MapEditor:
    grid, history = _map(fields["loaded"]), []
    drawn = erased = no_cells()
    for step in fields["history"]:
        drawn, erased = _toggled(drawn, step["drawn"], grid), _toggled(erased, step["erased"], grid)
        start, goal = finite_pose(step["start"], "start"), finite_pose(step["goal"], "goal")
        history.append(Edits(start, goal, drawn, erased, _model(step["model"])))
    if type(position := fields["position"]) is not int or not 0 <= position < len(history):
        raise ValueError("the position is not in the history")
    return MapEditor(grid, history, position)


def _map(fields: Plain) -> GridMap:
    if "capture" in fields:
        grid = read_uploaded({"capture.zip": base64.b64decode(fields["capture"])})
    else:
        width, height = fields["size"]
        check_size(int(width), int(height))
        cells = np.frombuffer(_unpacked(fields["cells"], width * height), np.int8)
        grid = GridMap(cells.reshape(height, width), fields["resolution"], fields["origin"])
        if fields["unseen"]:
            unseen = np.frombuffer(_unpacked(fields["unseen"], cells.size), np.uint8)
            grid.unseen = unseen.reshape(height, width)
    grid.name, grid.model = str(fields["name"]), _model(fields["model"])
    grid.notes = list(map(str, fields["notes"]))
    return grid


def _model(fields: Plain) -> Plain:
    if not all(isinstance(value, str | int | float) for value in fields.values()):
        raise ValueError("a setting is not a number, a switch or text")
    return fields


def _toggled(ids: Ids, packed: str, grid: GridMap) -> Ids:
    changed = np.frombuffer(_unpacked(packed, ID_TYPE.itemsize * grid.data.size), ID_TYPE)
    if (changed >= grid.data.size).any():
        raise ValueError("a cell is outside the map")
    return np.setxor1d(ids, changed.astype(np.intp)) if len(changed) else ids


def _packed(content: bytes) -> str:
    return base64.b64encode(zlib.compress(content)).decode() if content else ""


def _unpacked(text: str, most_bytes: int) -> bytes:
    if text == "":
        return b""
    unpacker = zlib.decompressobj()
    content = unpacker.decompress(base64.b64decode(text), most_bytes + 1)
    if not unpacker.eof:
        raise ValueError("packed cells are cut short, or too long")
    return content
