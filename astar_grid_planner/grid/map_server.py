"""Read and write map_server maps: a YAML file and the image that it names."""

import io
import os
import re
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
import yaml
from PIL import Image

from .cell_values import FREE, OCCUPIED, UNKNOWN
from .errors import InputError, finite_number, finite_pose
from .grid_map import GridMap
from .map_image import PixelRule, read_pixels

MAX_YAML_BYTES = 16_384
REQUIRED_FIELDS = ("image", "resolution", "origin", "negate", "occupied_thresh", "free_thresh")
UNKNOWN_GREY = 205
OUR_FIELD = "astar_grid_planner"
"""Holds a saved start and goal. map_server ignores fields that it does not know."""
OUR_FORMAT = 1


def read_map_server(path: Path) -> GridMap:
    fields = _read_fields(path)
    rule = _pixel_rule(fields)
    if not isinstance(fields["origin"], list) or len(fields["origin"]) != 3:
        raise InputError(f"origin must be three numbers, [x, y, yaw], not {fields['origin']!r:.60}")
    origin = finite_pose(fields["origin"], "origin")
    resolution = finite_number(fields["resolution"], "resolution")
    notes: list[str] = []
    image_path = _find_image(path, fields["image"], notes)
    greys, see_through = read_pixels(image_path)
    table = rule.table()
    data = table[greys]
    if see_through is not None and rule.mode != "raw":
        data[see_through] = UNKNOWN
    if rule.mode == "trinary" and table[UNKNOWN_GREY] == FREE and (greys == UNKNOWN_GREY).any():
        notes.append(
            f"grey {UNKNOWN_GREY}, which usually marks unknown space, counts as free because "
            f"free_thresh is {rule.free_thresh:g}; free_thresh: 0.196 keeps it unknown"
        )
    if rule.mode != "raw" and rule.free_thresh > rule.occupied_thresh:
        notes.append("free_thresh is above occupied_thresh, so greys between them count as free")
    grid = GridMap(data[::-1], resolution, origin, name=path.stem)
    grid.notes, grid.image_path = notes, image_path
    _read_saved_ends(fields.get(OUR_FIELD), grid)
    return grid


def saved_stem(grid: GridMap) -> str:
    """A name for an edited copy that is safe in any file system, header or YAML file."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", grid.name)[:100] + "_edited"


def map_server_files(grid: GridMap, stem: str) -> dict[str, bytes]:
    """The YAML file and the image, by file name, that load as exactly this map."""
    values = grid.data[::-1]
    graded = not np.isin(values, (FREE, OCCUPIED, UNKNOWN)).all()
    # Only raw mode gives graded values back unchanged.
    greys = np.minimum(values.view(np.uint8), OCCUPIED) if graded else np.where(values, 0, 254)
    greys[values == UNKNOWN] = 255 if graded else UNKNOWN_GREY
    image = io.BytesIO()
    Image.fromarray(greys.astype(np.uint8)).save(image, "PPM")
    ends = {"start": grid.start, "goal": grid.goal}
    fields = {
        "image": f"{stem}.pgm",
        "mode": "raw" if graded else "trinary",
        "resolution": float(str(np.float32(grid.resolution))),
        "origin": list(grid.origin),
        "negate": 0,
        "occupied_thresh": 0.65,
        "free_thresh": 0.196,
        OUR_FIELD: {"format": OUR_FORMAT} | {end: list(at) for end, at in ends.items() if at},
    }
    text = yaml.safe_dump(fields, sort_keys=False, default_flow_style=None, allow_unicode=True)
    return {f"{stem}.yaml": text.encode(), f"{stem}.pgm": image.getvalue()}


def _read_fields(path: Path) -> dict[str, Any]:
    if path.stat().st_size > MAX_YAML_BYTES:
        raise InputError(f"it is over {MAX_YAML_BYTES} bytes; a map's YAML file has a few lines")
    content = path.read_bytes()
    try:
        # The base loader leaves every value as text: YAML 1.1 would misread 5e-2 and 010.
        fields = yaml.load(content, Loader=yaml.CBaseLoader)
        tree = yaml.compose(content, Loader=yaml.CBaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        cause = " ".join(str(error).replace('in "<byte string>",', "at").split())
        if "\N{NO-BREAK SPACE}".encode() in content:
            cause += ". It holds a no-break space, as pasted text often does; retype that line"
        raise InputError(f"it is not valid YAML: {cause}") from None
    if tree is None or not isinstance(fields, dict):
        raise InputError("it must hold lines such as `image: map.pgm` and `resolution: 0.05`")
    names = [key.value for key, _ in tree.value]
    for name in (*REQUIRED_FIELDS, "mode"):
        if names.count(name) > 1:
            raise InputError(f"the field {name} is given twice; keep one")
    missing = [name for name in REQUIRED_FIELDS if name not in fields]
    if missing:
        raise InputError(f"it lacks the field{'s' * (len(missing) > 1)} {', '.join(missing)}")
    return fields


def _pixel_rule(fields: dict[str, Any]) -> PixelRule:
    mode = str(fields.get("mode", "trinary")).lower()
    if mode not in ("trinary", "scale", "raw"):
        raise InputError(f"mode must be trinary, scale or raw, not {fields['mode']!r:.60}")
    thresholds = []
    for name in ("free_thresh", "occupied_thresh"):
        value = finite_number(fields[name], name)
        if mode != "raw" and not 0 <= value <= 1:
            raise InputError(f"{name} must be from 0 to 1, not {value:g}")
        thresholds.append(value)
    return PixelRule(mode, _negate(str(fields["negate"]).lower()), *thresholds)


def _negate(text: str) -> bool:
    if text in ("true", "yes", "y", "on", "false", "no", "n", "off"):
        return text in ("true", "yes", "y", "on")
    try:
        return int(text) != 0
    except ValueError:
        raise InputError(f"negate must be 0, 1, true or false, not {text!r:.60}") from None


def _find_image(yaml_path: Path, image: Any, notes: list[str]) -> Path:
    if not isinstance(image, str) or not image:
        raise InputError(f"image must be a file name, not {image!r:.60}")
    named = yaml_path.parent / image
    if os.path.isfile(named):
        return named
    # Maps are often saved with a full path from another computer, which may run Windows.
    beside = yaml_path.parent / PureWindowsPath(image).name
    if os.path.isfile(beside):
        notes.append(f"the image {image} does not exist; using {beside.name} beside the YAML file")
        return beside
    raise InputError(f"the image {named} does not exist")


def _read_saved_ends(saved: Any, grid: GridMap) -> None:
    if saved is None:
        return
    if not isinstance(saved, dict) or saved.get("format") != str(OUR_FORMAT):
        raise InputError(f"the field {OUR_FIELD} must have `format: {OUR_FORMAT}`")
    if "start" in saved:
        grid.start = finite_pose(saved["start"], "start")
    if "goal" in saved:
        grid.goal = finite_pose(saved["goal"], "goal")
