"""Read map_server maps: a YAML file and the image that it names."""

import json
import os
from pathlib import Path, PureWindowsPath
from typing import Any, cast

import yaml

from ..errors import InputError, finite_number, finite_pose
from ..files import MAX_YAML_BYTES, MapFile
from ..files import YAML_SUFFIXES as YAML_SUFFIXES
from ..grid.cell_values import FREE, OCCUPIED, UNKNOWN, Occupancy
from ..grid.grid_map import GridMap, Mask
from .images.map_image import (
    UNKNOWN_GREY,
    PixelRule,
    Pixels,
    is_more_than_stray,
    read_pixels,
    without_jpeg_noise,
)
from .saved_map import OUR_FIELD, read_our_field
from .yaml_tree import compose_yaml

REQUIRED_FIELDS = ("image", "resolution", "origin", "negate", "occupied_thresh", "free_thresh")


def read_map_server(path: MapFile) -> GridMap:
    fields = _read_fields(path)
    rule = _pixel_rule(fields)
    if not isinstance(fields["origin"], list) or len(fields["origin"]) != 3:
        raise InputError(f"origin must be three numbers, [x, y, yaw], not {fields['origin']!r:.60}")
    origin = finite_pose(fields["origin"], "origin")
    resolution = finite_number(fields["resolution"], "resolution")
    notes: list[str] = []
    image_path = _find_image(path, fields["image"], notes)
    data, unseen = image_cells(read_pixels(image_path), rule, notes)
    if rule.mode != "raw" and rule.free_thresh > rule.occupied_thresh:
        notes.append("free_thresh is above occupied_thresh, so greys between them count as free")
    grid = GridMap(data[::-1], resolution, origin, name=Path(path.name).stem)
    grid.unseen = None if unseen is None else unseen[::-1]
    grid.notes, grid.model = notes, {"preset": "robot"}
    grid.files = tuple(each for each in (path, image_path) if isinstance(each, Path))
    for name, saved in fields.items():
        if name.replace("-", "_") == OUR_FIELD:
            read_our_field(saved, grid)
    return grid


def image_cells(pixels: Pixels, rule: PixelRule, notes: list[str]) -> tuple[Occupancy, Mask | None]:
    """What map_server makes of the image, and where that hides unknown space."""
    greys, table = pixels.greys, rule.table()
    if rule.negate:
        greys, table = ~greys, table[::-1]  # the same cells, with the floor light as usual
    if pixels.is_lossy and rule.mode == "trinary":
        greys = without_jpeg_noise(greys)
    data = table[greys]
    if pixels.see_through is not None and rule.mode != "raw":
        data[pixels.see_through] = UNKNOWN
        if pixels.see_through.any() and not is_more_than_stray(data == FREE):
            notes.append(
                "the image's floor is transparent, and transparent pixels are unknown space; "
                "save it on a white background"
            )
    if rule.mode == "raw" or table[UNKNOWN_GREY] != FREE:
        return data, None
    if ((data > FREE) & (data < OCCUPIED)).any():
        return data, None  # in a graded image, that grey is one level among many
    unseen = (greys == UNKNOWN_GREY) & (data == FREE)
    if not unseen.any() or not is_more_than_stray((greys > UNKNOWN_GREY) & (data == FREE)):
        return data, None  # with nothing brighter, that grey is the floor itself
    if is_more_than_stray(unseen):
        notes.append(
            f"grey {UNKNOWN_GREY} is free for map_server and under the presets smac2d and navfn, "
            "but unknown space under our other presets; "
            "free_thresh: 0.196 in trinary mode makes it unknown to all"
        )
    return data, unseen


def _read_fields(path: MapFile) -> dict[str, Any]:
    with path.open("rb") as file:
        content = file.read(MAX_YAML_BYTES + 1)
    if len(content) > MAX_YAML_BYTES:
        raise InputError(f"it is over {MAX_YAML_BYTES} bytes; a map's YAML file has a few lines")
    # YAML and JSON allow the same encodings. A comment in any other one does no harm.
    text = content.decode(json.detect_encoding(content), "replace")
    tree = compose_yaml(text)
    if not isinstance(tree, yaml.MappingNode):
        raise InputError("it must hold lines such as `image: map.pgm` and `resolution: 0.05`")
    try:
        fields: dict[str, Any] = yaml.constructor.BaseConstructor().construct_document(tree)
    except yaml.YAMLError:
        raise InputError("the name of a field must be text, and not a list or a mapping") from None
    names = [key.value for key, _ in tree.value]
    for name in (*REQUIRED_FIELDS, "mode"):
        if names.count(name) > 1:
            raise InputError(f"the field {name} is given twice; keep one")
    if missing := [name for name in REQUIRED_FIELDS if name not in fields]:
        noun = "fields" if len(missing) > 1 else "field"
        raise InputError(f"it lacks the {noun} {', '.join(missing)}")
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


def _find_image(yaml_path: MapFile, image: Any, notes: list[str]) -> MapFile:
    if not isinstance(image, str) or not image:
        raise InputError(f"image must be a file name, not {image!r:.60}")
    folder = cast(MapFile, yaml_path.parent)
    named = folder / image
    if is_file(named):
        return named
    # Maps are often saved with a full path from another computer, which may run Windows.
    beside = folder / PureWindowsPath(image).name
    if is_file(beside):
        notes.append(f"the image {image} does not exist; using {beside.name} beside the YAML file")
        return beside
    cause = "does not exist" if isinstance(named, Path) else "is not among the files that you gave"
    raise InputError(f"the image {named} {cause}")


def is_file(path: MapFile) -> bool:
    """Like `Path.is_file`, which raises for too long a name, or in a folder closed to us."""
    return os.path.isfile(path) if isinstance(path, Path) else path.is_file()
