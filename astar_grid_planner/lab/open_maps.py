"""Open a map for editing, and name it among the other maps of the lab."""

import itertools
from collections.abc import Mapping
from typing import NamedTuple

from ..geometry.poses import Pose
from ..grid.grid_map import GridMap
from ..maps.catalog import MAP_NAMES, read_map
from ..maps.nav2.capture import Capture
from ..nav2.replay import replay
from ..planning.planner import Planner
from ..planning.suggested_ends import choose_ends
from .editing import Edits, MapEditor
from .question import ModelChoice

OWN_MAP = "your map"
"""The name of a file from the command line."""

Editors = Mapping[str, MapEditor]


class Work(NamedTuple):
    """The maps that a user has changed or brought, and the name of the one to show."""

    editors: Editors
    scene: str


def open_editor(
    grid: GridMap, model: ModelChoice, start: Pose | None = None, goal: Pose | None = None
) -> MapEditor:
    if (capture := grid.attached(Capture)) is not None:
        verdict = " ".join(replay(capture).sentences)
        grid.notes = [*grid.notes, f"before any edit: {verdict.removesuffix('.')}"]
    start, goal = choose_ends(Planner(grid, model.settings(grid)), start, goal)
    return MapEditor(grid, [Edits(start, goal, model=model.of_map)])


def scene_names(editors: Editors) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*MAP_NAMES, *editors)))


def free_name(name: str, editors: Editors) -> str:
    numbered = (f"{name:.30} ({number})" for number in itertools.count(2))
    taken = {OWN_MAP, *scene_names(editors)}
    return next(each for each in itertools.chain([name[:30]], numbered) if each not in taken)


def work_in(editors: Editors, scene: str) -> Work | None:
    """What would be lost if the lab ended now. None if that is nothing."""
    kept = {name: editor for name, editor in editors.items() if _holds_work(name, editor)}
    return Work(kept, scene if scene in kept else list(kept)[-1]) if kept else None


def names_beside(earlier: Editors, present: Editors) -> dict[str, str]:
    """A name for each earlier map. It replaces a present one only if that is an untouched copy."""
    names, merged = {}, dict(present)
    for name, editor in earlier.items():
        places = (each for each in (OWN_MAP, name) if _has_untouched_copy(merged, each, editor))
        own_name = editor.loaded.name if name == OWN_MAP else name
        names[name] = next(places, None) or free_name(own_name, merged)
        merged[names[name]] = editor
    return names


def _holds_work(name: str, editor: MapEditor) -> bool:
    return len(editor.history) > 1 or name not in (*MAP_NAMES, OWN_MAP)


def _has_untouched_copy(editors: Editors, name: str, editor: MapEditor) -> bool:
    if name not in editors:
        return name in MAP_NAMES and is_same_map(read_map(name), editor.loaded)
    present = editors[name]
    has_new_settings = present.edits.model not in ({}, editor.history[0].model)
    is_untouched = not (_holds_work(name, present) or has_new_settings)
    return is_untouched and is_same_map(present.loaded, editor.loaded)


def is_same_map(first: GridMap, second: GridMap) -> bool:
    return (first.name, first.model) == (second.name, second.model) and first.same_as(second)
