"""The lab: one map and query, a search to step through and a robot to run. It draws nothing."""

import uuid
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError, finite_pose
from ..explain.explanation import Explanation, explain, optimum_m
from ..geometry.poses import Pose
from ..grid.cost_rule import wall_threshold
from ..grid.grid_map import Cell, GridMap
from ..grid.reinflation import cells_from_other_layers, inflation_of
from ..homework.student.file_watch import WatchedSearch
from ..maps.catalog import MAP_NAMES, read_map
from ..maps.nav2.capture import Capture
from ..maps.nav2.parameters import Nav2Parameters
from ..maps.tables.wall_guess import check_given_ends
from ..nav2.mistakes import mistakes, whole_map_note
from ..options import Option
from ..planning.methods import DIRECT, with_method
from ..planning.settings import OPTIONS, settings_for
from ..search.refusal import SearchRefused
from ..spaces.settings import PRESET_OPTION
from ..text import describe_place
from .brush import cells_under
from .cases import CASES
from .editing import Edits, Ids, MapEditor, no_cells
from .open_maps import OWN_MAP, Work, free_name, names_beside, open_editor, scene_names
from .playback import SPEED as SPEED
from .playback import Playback
from .question import ModelChoice, Question, answer

TOOLS = {
    "inspect": "Inspect",
    "wall": "Draw",
    "erase": "Erase",
    "start": "Move start",
    "goal": "Move goal",
}
BRUSHES = ("wall", "erase")
LONG_SEARCH_POPS = 2_000_000
"""Recording more takes about a second, which is too long to wait after each edit."""


class Stroke(NamedTuple):
    """One press of the pointer. All of it is one step to undo."""

    tool: str
    after: int
    """The place in the history at which it began."""
    cells: Ids


class LabSession(Playback):
    """A control that raises InputError has changed nothing. Map files are never written.

    Each map has its own edits, its own model, and one history for both.
    """

    def __init__(
        self,
        source: str,
        given: dict[str, Any] | None = None,
        start: Pose | None = None,
        goal: Pose | None = None,
        *,
        resolution: float | None = None,
        search_file: str | None = None,
        nav2: Nav2Parameters | None = None,
    ) -> None:
        """`given` holds a preset and settings. Its algorithm may also be `direct`.

        The preset and the settings are the first map's, but those of the search hold on every map.
        A student's `search_file` opens beside that algorithm, and runs again when it is saved.
        """
        super().__init__()
        given, other = dict(given or {}), "dijkstra"
        self._own = None if search_file is None else WatchedSearch(search_file)
        self.own_search = None if self._own is None else self._own.name
        """The name of a student's search, even while it is not on show."""
        if self._own is not None:
            other = OPTIONS["algorithm"].checked("method", given.pop("algorithm", "astar"), str)
            given["algorithm"] = self._own.name
        if direct := given.get("algorithm") == DIRECT:
            del given["algorithm"]
        self.editors: dict[str, MapEditor] = {}
        """Each map that has been opened, by its name among the `scenes`."""
        self.case: str | None = None
        self.tool = "inspect"
        self.show_numbers = False
        self.picked: Cell | None = None
        self._spare_cells = 0.0, 0.0
        self.explanation: Explanation | None = None
        self._stroke: Stroke | None = None
        model = ModelChoice.of_command_line(given)
        self._given_search = model.given_search
        grid = read_map(source, resolution)
        check_given_ends(grid, start, goal)
        if nav2 is not None:
            grid = nav2.apply_to(grid)
            found = mistakes(nav2, has_mask=True) if nav2.source else []
            grid.notes += [str(each) for each in found if each.changes_answer]
            grid.notes += filter(None, [whole_map_note(nav2)])
        settings_for(grid, **given)
        editor = open_editor(grid, model, start, goal)
        scene = source if source in MAP_NAMES else OWN_MAP
        self._open(scene, editor, model, direct, self._own is not None, other)

    @property
    def scenes(self) -> tuple[str, ...]:
        return scene_names(self.editors)

    @property
    def editor(self) -> MapEditor:
        return self.editors[self.scene]

    @property
    def is_model_set_aside(self) -> bool:
        """A question shows the plain model, and the map's own settings wait for its end."""
        return self.question.model.of_map != self.editor.edits.model

    @property
    def method(self) -> str:
        return self.panes[0].method

    def shows(self, method: str) -> bool:
        return any(pane.method == method for pane in self.panes)

    def advance(self, elapsed_s: float) -> bool:
        """Let time pass, and run a student's file if it was saved. True if anything moved."""
        if self._own is None or not self._own.was_saved():
            return super().advance(elapsed_s)
        if self.shows(self._own.name):
            self._answer(self.question)
            self.seek(0)
            self.run_search()
        else:
            with suppress(SearchRefused):  # a vehicle is on show, and stays
                self.show_own_search(self._own.name)
        return True

    def record_search(self) -> None:
        """Catch up on a search that an edit has put off."""
        if self.panes[0].is_route_only:
            self._answer(self.question)
            self.seek(self.last_step)

    def click(self, place: Any) -> None:
        """Use the present tool on a place."""
        cell = self._cell(place)
        if self.tool in BRUSHES:
            self.begin_stroke([place])
        elif self.tool == "inspect":
            self._pick(cell)
        else:
            self.move_end(self.tool, place)

    def begin_stroke(self, places: Any) -> None:
        if self.tool not in BRUSHES:
            raise InputError("choose Draw or Erase first")
        self._extend(Stroke(self.tool, self.editor.position, no_cells()), places)

    def continue_stroke(self, places: Any) -> None:
        if self._stroke is None:
            self.begin_stroke(places)
        else:
            self._extend(self._stroke, places)

    def nudge(self, cells: Any) -> None:
        """Pick the cell that is so many columns and rows away, beginning from the start.

        Parts of a cell add up, so that many moves keep their direction on a rotated map.
        """
        grid, move = self.question.grid, finite_pose(cells, "the move")[:2]
        origin = self.picked or grid.cell_at(self.question.start) or (0, 0)
        exact = np.add(origin, move) + (self._spare_cells if self.picked else 0)
        exact = exact.clip(0, (grid.width - 1, grid.height - 1))
        x, y = map(round, exact.tolist())
        self._pick((x, y))
        self._spare_cells = exact[0] - x, exact[1] - y

    def click_picked(self) -> None:
        if self.picked is not None:
            self.click(self.question.grid.centre(self.picked))

    def move_end(self, role: str, place: Any) -> None:
        cell, question, edits = self._cell(place), self.question, self.editor.edits
        pose, old = finite_pose(place, role), edits.start if role == "start" else edits.goal
        if not question.settings.exact_ends:
            pose = *question.grid.centre(cell), *pose[2:]
        if question.settings.takes_headings:
            pose += old[len(pose) :]  # without a new heading, it keeps its own
        elif not question.settings.exact_ends:
            pose = pose[:2]
        self._edit(replace(edits, start=pose) if role == "start" else replace(edits, goal=pose))

    def restore_map(self) -> None:
        """Go back to the cells, start and goal that were loaded. This too can be undone."""
        self._edit(replace(self.editor.history[0], model=self.editor.edits.model))

    def undo(self) -> None:
        self._go_to(self.editor.position - 1)

    def redo(self) -> None:
        self._go_to(self.editor.position + 1)

    def set_scene(self, name: Any) -> None:
        name = Option("", self.scenes).checked("scene", name, str)
        self._visit(name, self._editor_of(name))

    def add_map(self, grid: GridMap, given: dict[str, Any] | None = None) -> None:
        """Open one more map, under these settings. It never replaces one that may have edits."""
        editor = open_editor(grid, ModelChoice(dict(given or {})))
        self._visit(free_name(grid.name, self.editors), editor)

    def continue_work(self, work: Work) -> None:
        """Open the maps of an earlier lab, beside all that has been done in this one."""
        names = names_beside(work.editors, self.editors)
        self._visit(names[work.scene], work.editors[work.scene])
        self.editors |= {names[name]: editor for name, editor in work.editors.items()}

    def set_case(self, name: Any) -> None:
        """Its answer is known for the scene's own model, so no other settings apply."""
        case = CASES[Option("", tuple(CASES)).checked("case", name, str)]
        editor, direct = self._editor_of(case.scene), case.method == DIRECT
        self._open(case.scene, editor, ModelChoice(), direct, case.side_by_side, "dijkstra")
        self.case, self.tool, self.show_numbers = name, "inspect", False

    def set_method(self, method: Any) -> None:
        old = self.question
        model = old.model.choosing(
            old.grid, "algorithm", with_method(old.settings, method).algorithm
        )
        paired = old.side_by_side and old.can_be_compared(method)
        self._change(model=model, direct=method == DIRECT, side_by_side=paired)

    def set_preset(self, preset: Any) -> None:
        self.set_setting("preset", PRESET_OPTION.checked("preset", preset, str))

    def set_setting(self, name: str, value: Any) -> None:
        if name in OPTIONS:
            value = OPTIONS[name].checked(name, value)
        editor, old = self.editor, self.question.model
        grid, model = self.question.grid, old
        if (name, value) == ("footprint", "") and "radius_m" not in old.of_map:
            # Radius cannot be set beside a footprint, so the disc takes the one on show.
            model = replace(old, of_map=old.of_map | {"radius_m": self.question.settings.radius_m})
        self._change(model=(model := model.choosing(grid, name, value)))
        if model.of_map != old.of_map:
            editor.record(replace(editor.edits, model=model.of_map), editor.position)

    def set_side_by_side(self, paired: Any) -> None:
        """Two equal searches would show nothing, so A* and Dijkstra then take their places."""
        old = self.question
        if not Option("").checked("side_by_side", paired, bool):
            self._change(side_by_side=False)
        elif not old.can_be_compared(self.method):
            model = old.model.choosing(old.grid, "algorithm", "astar")
            self._change(model=model, direct=False, side_by_side=True, other_method="dijkstra")
        else:
            self._change(side_by_side=True)

    def set_other_method(self, method: Any) -> None:
        other = OPTIONS["algorithm"].checked("other_method", method, str)
        self._change(direct=False, side_by_side=True, other_method=other)

    def set_other_weight(self, weight: Any) -> None:
        """With no weight, the second search has the first one's."""
        own = None if weight in ("", None) else OPTIONS["weight"].checked("other_weight", weight)
        self._change(other_weight=own)

    def show_own_search(self, name: str) -> None:
        """Run a registered search beside our A* from step 0. It plans again at every call."""
        old, name = self.question, OPTIONS["algorithm"].checked("method", name, str)
        model = old.model.choosing(old.grid, "algorithm", name)
        self._change(
            model=model, direct=False, side_by_side=True, other_method="astar", other_weight=None
        )
        self.own_search = name
        self.seek(0)
        self.run_search()

    def explain(self, *, through_picked: bool) -> None:
        """Ask why the first search's path is as it is, or why there is none."""
        if self.question.direct:
            raise InputError("nothing is searched, so there is nothing to explain")
        if through_picked and self.picked is None:
            raise InputError("pick a cell with Inspect first")
        via = self.question.grid.centre(self.picked) if through_picked and self.picked else None
        self.explanation = explain(self.panes[0].planner, self.panes[0].result, via)
        self.seek(self.last_step)

    def edited_map(self) -> GridMap:
        """The map as it is now, carrying its ends and its model, ready to be saved."""
        question = self.question
        grid, model = question.grid, question.settings.for_map
        if grid.attached(Capture):
            planned = self.panes[0].planner.costmap.grid
            if cells_from_other_layers(planned, inflation_of(question.settings)):
                # Inflating its walls again would not give these costs back.
                grid, model = planned, model | {"cell_values": "costmap"}
        grid = grid.with_data(grid.data)
        grid.start, grid.goal, grid.model = question.start, question.goal, model
        return grid

    def _pick(self, cell: Cell) -> None:
        if cell != self.picked and self.explanation and self.explanation.detour:
            self.explanation = None  # it was about the other cell
        self.picked, self._spare_cells = cell, (0.0, 0.0)

    def _cell(self, place: Any) -> Cell:
        grid, pose = self.question.grid, finite_pose(place, "the place")
        if (cell := grid.cell_at(pose)) is None:
            raise InputError(
                f"{describe_place(pose)} is off the map, which {grid.describe_extent()}"
            )
        return cell

    def _editor_of(self, scene: str) -> MapEditor:
        return self.editors.get(scene) or open_editor(read_map(scene), ModelChoice())

    def _visit(self, scene: str, editor: MapEditor) -> None:
        """Show a map under its own model, and go on with the same searches.

        A capture shows what Nav2 did, so there the search is its own too.
        """
        old = self.question
        model = ModelChoice(editor.edits.model, self._given_search, old.model.chosen_search)
        if is_capture := editor.loaded.attached(Capture) is not None:
            model = ModelChoice(model.of_map, model.given_search if scene == OWN_MAP else {})
        direct = old.direct and not is_capture
        self._open(
            scene, editor, model, direct, old.side_by_side, old.other_method, old.other_weight
        )

    def _open(
        self,
        scene: str,
        editor: MapEditor,
        model: ModelChoice,
        direct: bool,
        side_by_side: bool,
        other_method: str,
        other_weight: float | None = None,
    ) -> None:
        grid, start, goal = editor.grid(editor.edits), editor.edits.start, editor.edits.goal
        second = side_by_side, other_method, other_weight
        self._answer(Question(grid, start, goal, model, direct, *second))
        self.scene, self.editors[scene] = scene, editor
        self.case = self.picked = self._stroke = None
        self.seek(0)
        self.speed = float(f"{max(self.last_step / 8, 4):.1g}")

    def _extend(self, stroke: Stroke, places: Any) -> None:
        editor, grid = self.editor, self.question.grid
        cells = np.union1d(stroke.cells, cells_under(grid, places))
        before = editor.history[stroke.after]
        if stroke.tool == "wall":
            edits = editor.drawing(before, cells)
        else:
            edits = editor.erasing(before, cells, wall_threshold(grid, self.question.settings))
        self._edit(edits, stroke.after)
        self._stroke = stroke._replace(cells=cells)

    def _edit(self, edits: Edits, after: int | None = None) -> None:
        editor = self.editor
        if not edits.same_as(editor.edits):
            self._show(edits)
            editor.record(edits, editor.position if after is None else after)

    def _go_to(self, position: int) -> None:
        if 0 <= position < len(self.editor.history):
            self._show(self.editor.history[position])
            self.editor.position = position

    def _show(self, edits: Edits) -> None:
        old, shown = self.question, self.editor.edits
        if edits.model != shown.model:  # a step changes either the model or the places
            self._change(model=replace(old.model, of_map=edits.model))
            return
        grid = old.grid if edits.has_cells_of(shown) else self.editor.grid(edits)
        is_long = self.panes[0].is_route_only or self.last_step > LONG_SEARCH_POPS
        # Only a search that is exact has the faster one's cost.
        route_only = is_long and all(pane.planner.family.guarantees_optimum for pane in self.panes)
        self._answer(replace(old, grid=grid, start=edits.start, goal=edits.goal), route_only)
        self._stroke = None
        self.seek(self.last_step)  # show at once what the edit did

    def _change(self, **changes: Any) -> None:
        was_finished = self.step == self.last_step > 0
        self._answer(replace(self.question, **changes))
        self.case = self._stroke = None
        self.seek(self.last_step if was_finished else 0)
        self.speed = max(self.speed, float(f"{self.last_step / 60:.1g}"))

    def _answer(self, question: Question, route_only: bool = False) -> None:
        panes = answer(question, self.panes, route_only=route_only)
        result = panes[0].result
        is_in_doubt = result.cost is not None and not result.optimal
        self.optimum_m = optimum_m(panes[0].planner, result) if is_in_doubt else None
        """The least cost, when the search on show does not guarantee it."""
        self.question, self.panes = question, panes
        self.explanation = None
        self.answer_id = uuid.uuid4().hex
        """New whenever the map or the path may have changed, and unlike any other lab's."""
        self.reset_motion()
