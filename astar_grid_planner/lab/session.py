"""The lab: one map and query, a search to step through and a robot to run. It draws nothing."""

from __future__ import annotations

import itertools
import math
import uuid
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ..analysis.explain import Explanation, exact_planner, explain
from ..analysis.nav2.replay import replay
from ..analysis.runs import point_robot_for
from ..grid.catalog import MAP_NAMES, read_map
from ..grid.cost_rule import wall_threshold
from ..grid.errors import InputError, finite_number, finite_pose
from ..grid.grid_map import Cell, GridMap, Pose
from ..grid.nav2.parameters import Nav2Parameters
from ..grid.scenes import SCENES, VehicleScene
from ..grid.text import describe_place
from ..motion.teaching.follower import TICK_S
from ..planning.methods import DIRECT, with_method
from ..planning.options import OPTIONS, PRESET_OPTION, SEARCH_SETTINGS, VEHICLE_OPTIONS, Option
from ..planning.planner import Planner
from ..planning.settings import Settings, settings_for
from ..planning.suggested_ends import choose_ends
from ..search.student.file_watch import WatchedSearch
from ..viz.vehicle_lines import Lines, result_lines
from .brush import cells_under
from .cases import CASES
from .editing import Edits, Ids, MapEditor, no_cells
from .question import ModelChoice, Pane, Question, answer

TOOLS = {
    "inspect": "Inspect",
    "wall": "Draw",
    "erase": "Erase",
    "start": "Move start",
    "goal": "Move goal",
}
BRUSHES = ("wall", "erase")
OWN_MAP = "your map"
LONG_SEARCH_POPS = 2_000_000
"""Recording more takes about a second, which is too long to wait after each edit."""
SPEED = Option("Cells expanded each second while the search runs", limits=(0.1, 1e8))


class Stroke(NamedTuple):
    """One press of the pointer. All of it is one step to undo."""

    tool: str
    after: int
    """The place in the history at which it began."""
    cells: Ids


class LabSession:
    """A control that raises InputError has changed nothing. Map files are never written.

    Each map keeps its edits and their history for as long as the lab runs.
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

        A student's `search_file` opens beside that algorithm, and runs again when it is saved.
        """
        self._given, other = dict(given or {}), "dijkstra"
        self._own = None if search_file is None else WatchedSearch(search_file)
        if self._own is not None:
            other = OPTIONS["algorithm"].checked(
                "method", self._given.pop("algorithm", "astar"), str
            )
            self._given["algorithm"] = self._own.name
        if direct := self._given.get("algorithm") == DIRECT:
            del self._given["algorithm"]
        self.scenes = MAP_NAMES if source in MAP_NAMES else (*MAP_NAMES, OWN_MAP)
        self.scene = source if source in MAP_NAMES else OWN_MAP
        self.case: str | None = None
        self.tool = "inspect"
        self.show_numbers = False
        self.picked: Cell | None = None
        self.step, self._spare_pops, self._spare_s = 0, 0.0, 0.0
        self.search_running = self.motion_running = False
        self.panes: list[Pane] = []
        self.explanation: Explanation | None = None
        self._stroke: Stroke | None = None
        model = ModelChoice(self._given)
        grid = read_map(source, resolution)
        settings_for(grid := nav2.apply_to(grid) if nav2 else grid, **self._given)
        editor = _open_editor(grid, model, start, goal)
        self._editors = {self.scene: editor}
        self._open(self.scene, model, direct, self._own is not None, other)

    @property
    def editor(self) -> MapEditor:
        return self._editors[self.scene]

    @property
    def method(self) -> str:
        return self.panes[0].method

    @property
    def last_step(self) -> int:
        return max(pane.pops for pane in self.panes)

    def shows_route(self, pane: Pane) -> bool:
        """The path is a spoiler until the search has ended or its robot was sent off."""
        return self.step >= pane.pops or (pane is self.panes[0] and self.robot_was_sent)

    def lines(self, pane: Pane) -> Lines:
        """What to draw of a vehicle's search now."""
        return result_lines(pane.result, None if self.shows_route(pane) else self.step)

    def advance(self, elapsed_s: float) -> bool:
        """Let time pass. True if anything moved."""
        if self._own is not None and self._own.was_saved() and self._shows(self._own.name):
            self._answer(self.question)
            self.seek(0)
            self.run_search()
            return True
        before = self.step, self.robot.ticks, self.search_running, self.motion_running
        if self.search_running:
            whole, self._spare_pops = divmod(self._spare_pops + elapsed_s * self.speed, 1)
            self.step = min(self.step + int(whole), self.last_step)
            self.search_running = self.step < self.last_step
        if self.motion_running:
            ticks, self._spare_s = divmod(self._spare_s + elapsed_s + 1e-9, TICK_S)
            for _ in range(int(ticks)):
                self._tick()
            self.motion_running = self.robot.can_move
        return before != (self.step, self.robot.ticks, self.search_running, self.motion_running)

    def seek(self, step: Any) -> None:
        self.step = int(min(max(finite_number(step, "step"), 0), self.last_step))
        self.search_running, self._spare_pops = False, 0.0

    def record_search(self) -> None:
        """Catch up on a search that an edit has put off."""
        if self.panes[0].is_route_only:
            self._answer(self.question)
            self.seek(self.last_step)

    def run_search(self) -> None:
        self.seek(0 if self.step == self.last_step else self.step)
        self.search_running = self.last_step > 0

    def set_speed(self, pops_per_s: Any) -> None:
        self.speed = SPEED.checked("speed", pops_per_s, float)

    def tick_motion(self) -> None:
        self.motion_running, self.robot_was_sent = False, True
        self._tick()

    def run_motion(self) -> None:
        if not self.robot.can_move:
            self.reset_motion()
        self.motion_running, self.robot_was_sent = self.robot.can_move, True

    def pause_motion(self) -> None:
        self.motion_running = False

    def reset_motion(self) -> None:
        self.robot = point_robot_for(self.panes[0].planner, self.panes[0].result)
        self.motion_running, self.robot_was_sent, self._spare_s = False, False, 0.0
        self.goal_distances_m = [math.dist(self.robot.position, self.question.goal[:2])]

    def click(self, place: Any) -> None:
        """Use the present tool on a place."""
        cell = self._cell(place)
        if self.tool in BRUSHES:
            self.begin_stroke([place])
        elif self.tool == "inspect":
            self.picked = cell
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
        """Pick the cell that is so many columns and rows away, beginning from the start."""
        grid = self.question.grid
        dx, dy = map(int, finite_pose(cells, "the move")[:2])
        x, y = self.picked or grid.cell_at(self.question.start) or (0, 0)
        self.picked = min(max(x + dx, 0), grid.width - 1), min(max(y + dy, 0), grid.height - 1)

    def click_picked(self) -> None:
        if self.picked is not None:
            self.click(self.question.grid.centre(self.picked))

    def move_end(self, role: str, place: Any) -> None:
        cell, question, edits = self._cell(place), self.question, self.editor.edits
        exact = question.settings.exact_ends
        pose = finite_pose(place, role) if exact else question.grid.centre(cell)
        if question.settings.is_vehicle and len(pose) == 2:
            pose += (edits.start if role == "start" else edits.goal)[2:]  # it keeps its heading
        self._edit(replace(edits, start=pose) if role == "start" else replace(edits, goal=pose))

    def restore_map(self) -> None:
        """Go back to the map, start and goal that were loaded. This too can be undone."""
        self._edit(self.editor.history[0])

    def undo(self) -> None:
        self._go_to(self.editor.position - 1)

    def redo(self) -> None:
        self._go_to(self.editor.position + 1)

    def set_scene(self, name: Any) -> None:
        name, old = Option("", self.scenes).checked("scene", name, str), self.question
        # On a scene with no diagonal moves, that switch is disabled and could not be put back.
        dropped = {"corner_cutting"}
        if isinstance(SCENES.get(name), VehicleScene):  # its lesson needs its own vehicle
            dropped |= {"preset", "radius_m", *VEHICLE_OPTIONS}
        chosen = {key: value for key, value in old.model.chosen.items() if key not in dropped}
        model = ModelChoice(self._given, chosen)
        self._open(name, model, old.direct, old.side_by_side, old.other_method)
        self.case = None

    def add_map(self, grid: GridMap) -> None:
        """Open one more map, with its own model. It never replaces one that may have edits."""
        names = (f"{grid.name:.30}{f' ({n})' * (n > 1)}" for n in itertools.count(1))
        name, old = next(name for name in names if name not in self.scenes), self.question
        search = {key: value for key, value in old.model.chosen.items() if key in SEARCH_SETTINGS}
        model = ModelChoice(self._given, search)
        editor = _open_editor(grid, model)
        self._open(name, model, old.direct, old.side_by_side, old.other_method, editor)
        self.scenes, self.case = (*self.scenes, name), None

    def set_case(self, name: Any) -> None:
        """Its answer is known for the scene's own model, so no other settings apply."""
        case = CASES[Option("", tuple(CASES)).checked("case", name, str)]
        self._open(case.scene, ModelChoice(), case.method == DIRECT, case.side_by_side, "dijkstra")
        self.case, self.tool, self.show_numbers = name, "inspect", False

    def set_method(self, method: Any) -> None:
        old = self.question
        model = old.model.choosing(
            old.grid, "algorithm", with_method(old.settings, method).algorithm
        )
        paired = old.side_by_side and method not in (old.other_method, DIRECT)
        self._change(model=model, direct=method == DIRECT, side_by_side=paired)

    def set_preset(self, preset: Any) -> None:
        self.set_setting("preset", PRESET_OPTION.checked("preset", preset, str))

    def set_setting(self, name: str, value: Any) -> None:
        if name in OPTIONS:
            value = OPTIONS[name].checked(name, value, type(getattr(Settings, name)))
        self._change(model=self.question.model.choosing(self.question.grid, name, value))

    def set_side_by_side(self, paired: Any) -> None:
        """Two equal searches would show nothing, so A* and Dijkstra then take their places."""
        old = self.question
        if not Option("").checked("side_by_side", paired, bool):
            self._change(side_by_side=False)
        elif self.method in (old.other_method, DIRECT):
            model = old.model.choosing(old.grid, "algorithm", "astar")
            self._change(model=model, direct=False, side_by_side=True, other_method="dijkstra")
        else:
            self._change(side_by_side=True)

    def set_other_method(self, method: Any) -> None:
        other = OPTIONS["algorithm"].checked("other_method", method, str)
        self._change(direct=False, side_by_side=True, other_method=other)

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
        grid = question.grid.with_data(question.grid.data)
        grid.start, grid.goal, grid.model = question.start, question.goal, question.settings.for_map
        return grid

    def _shows(self, method: str) -> bool:
        return any(pane.method == method for pane in self.panes)

    def _tick(self) -> None:
        if self.robot.can_move:
            self.robot.tick()
            self.goal_distances_m.append(math.dist(self.robot.position, self.question.goal[:2]))

    def _cell(self, place: Any) -> Cell:
        grid, pose = self.question.grid, finite_pose(place, "the place")
        if (cell := grid.cell_at(pose)) is None:
            raise InputError(
                f"{describe_place(pose)} is off the map, which {grid.describe_extent()}"
            )
        return cell

    def _open(
        self,
        scene: str,
        model: ModelChoice,
        direct: bool,
        side_by_side: bool,
        other_method: str,
        editor: MapEditor | None = None,
    ) -> None:
        editor = editor or self._editors.get(scene) or _open_editor(read_map(scene), model)
        grid, start, goal = editor.grid(editor.edits), editor.edits.start, editor.edits.goal
        self._answer(Question(grid, start, goal, model, direct, side_by_side, other_method))
        self.scene, self._editors[scene], self.picked, self._stroke = scene, editor, None, None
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
        is_same_map = edits.has_cells_of(self.editor.edits)
        grid = self.question.grid if is_same_map else self.editor.grid(edits)
        first = self.panes[0]
        is_long = first.is_route_only or self.last_step > LONG_SEARCH_POPS
        # Only a search that is exact has the faster one's cost.
        route_only = is_long and all(pane.planner.guarantees_optimum for pane in self.panes)
        self._answer(
            replace(self.question, grid=grid, start=edits.start, goal=edits.goal), route_only
        )
        self._stroke = None
        self.seek(self.last_step)  # show at once what the edit did

    def _change(self, **changes: Any) -> None:
        was_finished = self.step == self.last_step > 0
        self._answer(replace(self.question, **changes))
        self.case = None
        self.seek(self.last_step if was_finished else 0)
        self.speed = max(self.speed, float(f"{self.last_step / 60:.1g}"))

    def _answer(self, question: Question, route_only: bool = False) -> None:
        panes = answer(question, self.panes, route_only=route_only)
        ends = question.start, question.goal
        self.question, self.panes = question, panes
        self.optimum_m: float | None = None
        """The least cost, when the search on show does not guarantee it."""
        result = panes[0].result
        if result.cost is not None and not (result.optimal or question.settings.is_vehicle):
            self.optimum_m = exact_planner(panes[0].planner).plan(*ends).cost
        self.explanation = None
        self.answer_id = uuid.uuid4().hex
        """New whenever the map or the path may have changed, and unlike any other lab's."""
        self.reset_motion()


def _open_editor(
    grid: GridMap, model: ModelChoice, start: Pose | None = None, goal: Pose | None = None
) -> MapEditor:
    if grid.capture is not None:
        verdict = " ".join(replay(grid.capture).sentences)
        grid.notes = [*grid.notes, f"before any edit: {verdict.removesuffix('.')}"]
    return MapEditor(grid, *choose_ends(Planner(grid, model.settings(grid)), start, goal))
