"""What a link shows, read from its fields. They are a stranger's input, so each is checked."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError, finite_number, finite_pose
from ..geometry.poses import Pose
from ..grid.cell_values import FREE, OCCUPIED, UNKNOWN
from ..grid.grid_map import GridMap
from ..maps.catalog import MAP_NAMES, read_map
from ..planning.settings import OPTIONS
from ..search.algorithms import ALGORITHMS, RESERVED
from ..spaces.built_in import PRESETS
from ..spaces.own import OwnSettings
from ..text import printable
from .controls import SETTINGS
from .editing import Edits, Ids, MapEditor
from .link_format import DamagedLink, Fields
from .question import ModelChoice, Question
from .titles import title_of

MOST_CELLS = 40_000
"""Of a map that a link brings. A browser searches them all in a few seconds."""
UNSEEN = 101
"""The byte of a cell that is free to map_server, but unknown in the map's image."""
KINDS: dict[str, type] = {
    **dict.fromkeys(("scene", "name", "other"), str),
    **dict.fromkeys(("drawn", "erased", "origin", "start", "goal"), list),
    **dict.fromkeys(("resolution", "other_weight"), float),
    **dict.fromkeys(("direct", "numbers"), bool),
    **dict.fromkeys(("width", "step"), int),
    "settings": dict,
}


class LinkState(NamedTuple):
    name: str
    """For the list of scenes."""
    editor: MapEditor
    question: Question
    show_numbers: bool
    step: int


def read_state(fields: Fields, cells: bytes) -> LinkState:
    """Raises InputError. It plans nothing, and opens no file but a shipped map."""
    if any(type(value) is not KINDS.get(name) for name, value in fields.items()):
        raise DamagedLink
    grid = _scene(fields["scene"]) if "scene" in fields else _own_map(fields, cells)
    model = ModelChoice.of_command_line(_settings(fields.get("settings", {})))
    start, goal = (_end(grid, fields, role) for role in ("start", "goal"))
    if "scene" not in fields:
        grid.model, model = grid.model | model.of_map, replace(model, of_map={})
    editor = MapEditor(grid, [Edits(grid.start or start, grid.goal or goal)])
    editor.record(replace(editor.edits, model=model.of_map), editor.position)
    drawn, erased = (_ids(grid, fields.get(part, [])) for part in ("drawn", "erased"))
    if not (edits := Edits(start, goal, drawn, erased, model.of_map)).same_as(editor.edits):
        editor.record(edits, editor.position)
    weight = fields.get("other_weight")
    question = Question(
        editor.grid(edits),
        start,
        goal,
        ModelChoice(model.of_map, chosen_search=model.given_search),
        fields.get("direct", False),
        "other" in fields,
        _our_search(fields.get("other", "dijkstra")),
        None if weight is None else OPTIONS["weight"].checked("other_weight", weight),
    )
    name = title_of("scene", grid.name) if "scene" in fields else grid.name
    step = int(finite_number(fields.get("step", 0), "step"))
    return LinkState(f"Link: {name}", editor, question, fields.get("numbers", False), step)


def _scene(name: str) -> GridMap:
    if name not in MAP_NAMES:
        raise InputError(f"this lab has no scene {name!r:.40}")
    return read_map(name)


def _own_map(fields: Fields, cells: bytes) -> GridMap:
    if not (cells and (width := fields.get("width", 0)) > 0 and len(cells) % width == 0):
        raise DamagedLink
    if len(cells) > MOST_CELLS:
        raise InputError(f"its map has {len(cells):,} cells, and the limit is {MOST_CELLS:,}")
    values = np.frombuffer(cells, np.int8).reshape(-1, width)
    if not (((values >= UNKNOWN) & (values <= OCCUPIED)) | (unseen := values == UNSEEN)).all():
        raise DamagedLink
    data = np.where(unseen, np.int8(FREE), values)
    grid = GridMap(data, fields.get("resolution", 1.0), fields.get("origin", (0.0, 0.0, 0.0)))
    grid.name = printable(fields.get("name", "")[:30]) or "map"
    grid.unseen = unseen if unseen.any() else None
    return grid


def _end(grid: GridMap, fields: Fields, role: str) -> Pose:
    pose = finite_pose(fields.get(role, getattr(grid, role)), role)
    if grid.cell_at(pose) is None:
        raise InputError(f"the {role} is off the map")
    return pose


def _ids(grid: GridMap, gaps: list[Any]) -> Ids:
    """Each id is given as its distance from the one before it, and the first as that from -1."""
    if not all(type(gap) is int and gap > 0 for gap in gaps) or sum(gaps) > grid.data.size:
        raise DamagedLink
    return np.cumsum(gaps, dtype=np.intp) - 1


def _settings(given: Fields) -> Fields:
    """Only what the lab's controls can set, so no setting names a file."""
    for name, value in given.items():
        if name not in ("preset", "algorithm", *SETTINGS):
            raise InputError(f"a link cannot hold the setting {name!r:.40}")
        if not isinstance(value, str | int | float):
            raise DamagedLink
        if isinstance(value, float):
            finite_number(value, name)
    preset = given.get("preset", "teaching")
    if preset not in PRESETS or isinstance(PRESETS[preset], OwnSettings):
        raise InputError(f"a link can name only the lab's own presets, and not {preset!r:.40}")
    _our_search(given.get("algorithm", "astar"))
    return given


def _our_search(name: str) -> str:
    if not is_our_search(name):
        raise InputError(f"a link can name only the lab's own searches, and not {name!r:.40}")
    return name


def is_our_search(name: str) -> bool:
    return name in RESERVED and name in ALGORITHMS
