"""Our own field in a map's YAML file, and the files that the lab saves."""

import re
from contextlib import suppress
from typing import Any

import numpy as np
import yaml
from numpy.typing import NDArray

from ..errors import InputError, finite_pose
from ..grid.cell_values import FREE, OCCUPIED, UNKNOWN
from ..grid.cost_rule import with_unseen_unknown
from ..grid.grid_map import GridMap
from .images.map_image import FLOOR_GREY, UNKNOWN_GREY
from .images.pgm import pgm_bytes

OUR_FIELD = "astar_grid_planner"
"""map_server ignores fields that it does not know."""
OUR_FORMAT = 2
OUR_KEYS = ("format", "start", "goal", "model")
DELETED = ("shortest_in_open",)
"""Settings that a map of format 2 may hold, and that no longer exist."""
MIDDLE_GREY = 128
"""Unknown to map_server even under the `free_thresh` that makes grey 205 free."""


def read_our_field(saved: Any, grid: GridMap) -> None:
    """Give the map the ends and the model that were saved with it. Every value arrives as text."""
    if not isinstance(saved, dict):
        raise InputError(f"the field {OUR_FIELD} must hold `start`, `goal` or `model`")
    version = str(saved.get("format", OUR_FORMAT))
    if version not in ("1", "2"):
        raise InputError(
            f"format {version:.20} of {OUR_FIELD} needs a later version of this package"
        )
    if version == "1" and "model" in saved:
        raise InputError(f"format 1 of {OUR_FIELD} has no model; write `format: {OUR_FORMAT}`")
    if version != "1" and (unknown := saved.keys() - OUR_KEYS):
        raise InputError(f"{OUR_FIELD} has no {min(unknown)}; it has {', '.join(OUR_KEYS)}")
    for end in ("start", "goal"):
        if end in saved:
            setattr(grid, end, finite_pose(saved[end], end))
    if version == "1":
        grid.model = {"preset": "teaching"}  # it has no model, and was always planned under this
        return
    model = saved.get("model", {})
    if not isinstance(model, dict) or not all(isinstance(text, str) for text in model.values()):
        raise InputError("model must hold settings, such as `{preset: robot, radius_m: 0.3}`")
    grid.model |= {name: _setting(text) for name, text in model.items() if name not in DELETED}


def saved_stem(grid: GridMap) -> str:
    """A name for an edited copy that is safe in any file system, header or YAML file."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", grid.name)[:100] + "_edited"


def map_server_files(grid: GridMap, stem: str) -> dict[str, bytes]:
    """The YAML file and the image, by file name, that load as exactly this map."""
    greys, mode, free_thresh = _picture(grid)
    fields = {
        "image": f"{stem}.pgm",
        "mode": mode,
        "resolution": float(str(np.float32(grid.resolution))),
        "origin": list(grid.origin),
        "negate": 0,
        "occupied_thresh": 0.65,
        "free_thresh": free_thresh,
        OUR_FIELD: {"format": OUR_FORMAT, **grid.own_ends, "model": dict(grid.model)},
    }
    text = yaml.safe_dump(fields, sort_keys=False, default_flow_style=None, allow_unicode=True)
    return {f"{stem}.yaml": text.encode(), f"{stem}.pgm": pgm_bytes(greys[::-1])}


def _picture(grid: GridMap) -> tuple[NDArray[np.uint8], str, float]:
    """The greys, with the `mode` and the `free_thresh` under which they give the map back."""
    values = grid.data
    if not np.isin(values, (FREE, OCCUPIED, UNKNOWN)).all():
        # Only raw mode gives graded values back unchanged.
        greys = np.minimum(values.view(np.uint8), OCCUPIED)
        greys[with_unseen_unknown(grid) == UNKNOWN] = 255
        return greys, "raw", 0.196
    greys = np.where(values == FREE, np.uint8(FLOOR_GREY), np.uint8(0))
    greys[with_unseen_unknown(grid) == UNKNOWN] = UNKNOWN_GREY
    if grid.unseen is None:
        return greys, "trinary", 0.196
    greys[values == UNKNOWN] = MIDDLE_GREY
    return greys, "trinary", 0.25


def _setting(text: str) -> Any:
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    return {"true": True, "false": False}.get(text.lower(), text)
