"""Make a link from what the lab shows, and show what a link holds."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ..errors import InputError
from ..grid.cost_rule import with_unseen_unknown
from ..grid.grid_map import GridMap
from ..maps.catalog import MAP_NAMES, read_map
from ..planning.settings import OPTIONS
from .editing import MapEditor
from .link_format import MOST_CHARACTERS, Fields, pack, unpack
from .link_state import MOST_CELLS, UNSEEN, LinkState, is_our_search, read_state
from .open_maps import free_name, is_same_map
from .question import Question
from .session import LabSession

NO_CODE = "a link never holds your own search"
SHARE_A_FILE = "Press Save map, and share that file"


def make_link(lab: LabSession) -> str:
    """The text after the #. It is read back first, so a link never shows anything else."""
    question, grid = lab.question, lab.question.grid
    if not is_our_search(question.settings.algorithm):
        raise InputError(f"{NO_CODE}. First choose one of the lab's searches under Method")
    if question.side_by_side and not is_our_search(question.other_method):
        raise InputError(f"{NO_CODE}. First untick Compare with")
    problem = f"this map has {grid.data.size:,} cells, and a link can hold {MOST_CELLS:,}"
    for fields, cells in _ways_to_write(lab):
        if len(link := pack(fields, cells)) > MOST_CHARACTERS:
            problem = (
                f"this map needs a link of {len(link):,} characters, "
                f"and the limit is {MOST_CHARACTERS:,}"
            )
            continue
        try:
            if _is_same_question(read_state(*unpack(link)).question, question):
                return link
            problem = "a link cannot hold Nav2's own cell costs or keepout zones"
        except InputError as error:
            problem = str(error)
    raise InputError(f"{problem}. {SHARE_A_FILE}")


def open_link(lab: LabSession, fragment: str) -> None:
    """It replaces no map of the lab. If it raises an error, it has changed nothing."""
    state = read_state(*unpack(fragment))
    wanted, settings = state.question, state.question.settings
    # All the settings of the search are named, so that none from the command line shows through.
    options = (name for name in settings.options if name in OPTIONS and OPTIONS[name].is_search)
    search = {name: getattr(settings, name) for name in options}
    name, editor = _place_for(lab, state)
    before = lab.question, dict(lab.editors)
    try:
        # A scene opens with the searches of the present question, and is planned only once.
        lab.question = replace(wanted, model=replace(wanted.model, chosen_search=search))
        lab.editors[name] = editor
        lab.set_scene(name)
    except BaseException:
        lab.question, lab.editors = before
        raise
    model = lab.question.model
    for option, value in search.items():  # those that say nothing follow the preset again
        with suppress(InputError):
            model = model.choosing(wanted.grid, option, value)
    lab.question = replace(lab.question, model=model)
    lab.tool, lab.show_numbers = "inspect", state.show_numbers
    lab.seek(state.step)


def _place_for(lab: LabSession, state: LinkState) -> tuple[str, MapEditor]:
    """A map of the lab that is as the link has it, or else a new one."""
    editor = state.editor
    for name, present in lab.editors.items():
        if is_same_map(present.loaded, editor.loaded) and present.edits.same_as(editor.edits):
            return name, present
    name = editor.loaded.name
    if len(editor.history) == 1 and _is_shipped(editor.loaded) and name not in lab.editors:
        return name, editor
    return free_name(state.name, lab.editors), editor


def _ways_to_write(lab: LabSession) -> Iterator[tuple[Fields, bytes]]:
    """As the edits to a shipped scene, and as a whole map."""
    loaded, edits, grid = lab.editor.loaded, lab.editor.edits, lab.question.grid
    if _is_shipped(loaded):
        changed = {"drawn": edits.drawn, "erased": edits.erased}
        gaps = {
            part: np.diff(ids, prepend=-1).tolist() for part, ids in changed.items() if len(ids)
        }
        yield {"scene": loaded.name, **gaps, **_differences(lab, loaded)}, b""
    if grid.data.size <= MOST_CELLS:
        fields: Fields = {"name": grid.name[:30], "width": grid.width}
        if grid.resolution != 1:
            fields["resolution"] = float(str(np.float32(grid.resolution)))
        if any(grid.origin):
            fields["origin"] = grid.origin
        cells = np.where(with_unseen_unknown(grid) == grid.data, grid.data, np.int8(UNSEEN))
        yield fields | _differences(lab, GridMap([[0]])), cells.tobytes()


def _differences(lab: LabSession, plain: GridMap) -> Fields:
    """All but the cells, where it is not as on this map when it has just been opened."""
    question, settings = lab.question, lab.question.settings
    given = {"preset": settings.preset, **settings.given}
    usual = plain.model | {"control_set": ""}
    fields: Fields = {
        "start": question.start != plain.start and question.start,
        "goal": question.goal != plain.goal and question.goal,
        "settings": {name: value for name, value in given.items() if usual.get(name) != value},
        "direct": question.direct,
        "other": question.side_by_side and question.other_method,
        "numbers": lab.show_numbers,
        "step": lab.step,
    }
    fields = {name: value for name, value in fields.items() if value}
    if question.side_by_side and question.other_weight is not None:
        fields["other_weight"] = question.other_weight
    return fields


def _is_shipped(grid: GridMap) -> bool:
    return grid.name in MAP_NAMES and is_same_map(grid, read_map(grid.name))


def _is_same_question(linked: Question, shown: Question) -> bool:
    is_plain = not shown.grid.is_costmap and shown.grid.keepout is None
    has_cells = all(
        np.array_equal(read(linked.grid), read(shown.grid))
        for read in (lambda grid: grid.data, with_unseen_unknown)
    )
    return is_plain and has_cells and linked.settings == shown.settings
