"""The lab: one map and query, a search to step through and a robot to run. It draws nothing."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import ndimage

from ..analysis.explain import exact_planner
from ..analysis.runs import point_robot_for
from ..grid.catalog import MAP_NAMES, read_map
from ..grid.cell_values import FREE, OCCUPIED
from ..grid.errors import InputError, finite_number, finite_pose
from ..grid.grid_map import Cell, GridMap, Pose
from ..grid.scenes import scene_settings
from ..grid.text import describe_place
from ..motion.follower import TICK_S
from ..planning.methods import DIRECT, find_route, with_method
from ..planning.planner import Planner
from ..planning.result import PlanResult
from ..planning.settings import Option, Settings, make_settings
from ..planning.suggested_ends import choose_ends
from .cases import CASES

TOOLS = ("inspect", "wall", "start", "goal")
NUDGES = {"left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}
OWN_MAP = "your map"
MAX_STROKE_POINTS = 2000
SPEED = Option("Pops a second while the search runs", limits=(0.1, 1e8))


@dataclass(frozen=True, eq=False)
class Question:
    """Everything that decides the answer."""

    grid: GridMap
    start: Pose
    goal: Pose
    settings: Settings
    direct: bool = False
    side_by_side: bool = False


@dataclass(frozen=True, eq=False)
class Pane:
    """One search on show."""

    method: str
    planner: Planner
    result: PlanResult

    def step_at(self, step: int) -> int:
        return min(step, self.result.pops)


class LabSession:
    """A control that raises InputError has changed nothing. Map files are never written."""

    def __init__(self, question: Question, scene: str) -> None:
        self._own = None if scene in MAP_NAMES else question
        self.scenes = (*MAP_NAMES, OWN_MAP) if self._own else MAP_NAMES
        self.scene = OWN_MAP if self._own else scene
        self.case: str | None = None
        self.tool = "inspect"
        self.show_numbers = False
        self.picked: Cell | None = None
        self._brush_adds = True
        self.step, self._spare_pops, self._spare_s = 0, 0.0, 0.0
        self.search_running = self.motion_running = False
        self.answer_count = 0
        """Goes up whenever the map or the route may have changed."""
        self._open(question)

    @classmethod
    def open(
        cls,
        source: str,
        settings: Settings,
        start: Pose | None = None,
        goal: Pose | None = None,
        direct: bool = False,
    ) -> LabSession:
        grid = read_map(source)
        ends = choose_ends(Planner(grid, settings), start, goal)
        return cls(Question(grid, *ends, settings, direct), source)

    @property
    def method(self) -> str:
        return self.panes[0].method

    @property
    def last_step(self) -> int:
        return max(pane.result.pops for pane in self.panes)

    def shows_route(self, pane: Pane) -> bool:
        """The route is a spoiler until the search has ended or its robot has set off."""
        return self.step >= pane.result.pops or (pane is self.panes[0] and self.robot.ticks > 0)

    def advance(self, elapsed_s: float) -> bool:
        """Let time pass. True if anything moved."""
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

    def run_search(self) -> None:
        self.seek(0 if self.step == self.last_step else self.step)
        self.search_running = self.last_step > 0

    def set_speed(self, pops_per_s: Any) -> None:
        self.speed = SPEED.checked("speed", pops_per_s, float)

    def tick_motion(self) -> None:
        self.motion_running = False
        self._tick()

    def run_motion(self, running: bool = True) -> None:
        self.motion_running = running and self.robot.can_move

    def reset_motion(self) -> None:
        self.robot = point_robot_for(self.panes[0].planner, self.panes[0].result)
        self.motion_running, self._spare_s = False, 0.0
        self.goal_distances_m = [math.dist(self.robot.position, self.question.goal[:2])]

    def click(self, place: Any) -> None:
        """Use the present tool on a place."""
        cell = self._cell(place)
        if self.tool == "wall":
            self._brush_adds = not self.panes[0].planner.costmap.walls.mask[cell[::-1]]
            self.paint([place], self._brush_adds)
        elif self.tool == "inspect":
            self.picked = cell
        else:
            self.move_end(self.tool, place)

    def drag(self, stroke: Any) -> None:
        """Go on adding or removing walls, whichever the last click did."""
        self.paint(stroke, self._brush_adds)

    def nudge(self, direction: Any) -> None:
        """Pick the next cell in a direction, beginning from the start."""
        grid = self.question.grid
        dx, dy = NUDGES[Option("", tuple(NUDGES)).checked("direction", direction, str)]
        x, y = self.picked or grid.cell_at(self.question.start) or (0, 0)
        self.picked = min(max(x + dx, 0), grid.width - 1), min(max(y + dy, 0), grid.height - 1)

    def click_picked(self) -> None:
        if self.picked is not None:
            self.click(self.question.grid.centre(self.picked))

    def move_end(self, role: str, place: Any) -> None:
        cell, question = self._cell(place), self.question
        exact = question.settings.exact_ends
        pose = finite_pose(place, role) if exact else question.grid.centre(cell)
        self._edit(
            replace(question, start=pose) if role == "start" else replace(question, goal=pose)
        )

    def paint(self, stroke: Any, wall: bool) -> None:
        """Make or clear walls along a line through the given places."""
        if not isinstance(stroke, Sequence) or not 0 < len(stroke) <= MAX_STROKE_POINTS:
            raise InputError(f"a stroke is a list of 1 to {MAX_STROKE_POINTS} places")
        grid = self.question.grid
        # A drag may leave the map, which is no mistake.
        on_map = [grid.cell_at(finite_pose(place, "the place")) for place in stroke]
        cells = np.array([cell for cell in on_map if cell])
        painted = np.zeros(grid.data.shape, dtype=bool)
        for first, last in pairwise([*cells[:1], *cells]):
            x, y = np.linspace(first, last, np.abs(last - first).max() + 1).round().astype(int).T
            painted[y, x] = True
        # On a fine map, one cell is too thin to see or to aim at.
        brush_cells = round(0.1 / grid.resolution) if grid.resolution > 0.01 else 10
        painted = ndimage.maximum_filter(painted, 2 * brush_cells + 1)
        for end in (self.question.start, self.question.goal):
            if wall and (cell := grid.cell_at(end)):
                painted[cell[::-1]] = False
        data = np.where(painted, np.int8(OCCUPIED if wall else FREE), grid.data)
        if not np.array_equal(data, grid.data):
            self._edit(replace(self.question, grid=grid.with_data(data)))

    def set_scene(self, name: Any) -> None:
        name = Option("", self.scenes).checked("scene", name, str)
        if self.scene == OWN_MAP:
            self._own = self.question  # keep the edits for when the user comes back
        if name == OWN_MAP and self._own is not None:
            self._open(self._own)
        else:
            old = self.question.settings
            search = {key: getattr(old, key) for key in ("algorithm", "heuristic", "weight")}
            settings = make_settings(old.preset, **search, **scene_settings(name))
            grid = read_map(name)
            start, goal = choose_ends(Planner(grid))
            self._open(replace(self.question, grid=grid, start=start, goal=goal, settings=settings))
        self.scene, self.case = name, None

    def set_case(self, name: Any) -> None:
        case = CASES[Option("", tuple(CASES)).checked("case", name, str)]
        if self.scene == OWN_MAP:
            self._own = self.question
        grid = read_map(case.scene)
        settings = with_method(Settings(), case.method)
        ends = choose_ends(Planner(grid))
        self._open(Question(grid, *ends, settings, case.method == DIRECT, case.side_by_side))
        self.scene, self.case = case.scene, name
        self.tool, self.show_numbers = "inspect", False

    def set_method(self, method: Any) -> None:
        settings = with_method(self.question.settings, method)
        paired = self.question.side_by_side and method not in ("dijkstra", DIRECT)
        self._change(settings=settings, direct=method == DIRECT, side_by_side=paired)

    def set_preset(self, preset: Any) -> None:
        kept = ("algorithm", "heuristic", "weight", "cell_values", "cost_weight")
        settings = make_settings(
            preset, **{key: getattr(self.question.settings, key) for key in kept}
        )
        self._change(settings=settings)

    def set_setting(self, name: str, value: Any) -> None:
        self._change(settings=self.question.settings.changed(**{name: value}))

    def set_side_by_side(self, paired: Any) -> None:
        if Option("").checked("side_by_side", paired, bool) and self.method in ("dijkstra", DIRECT):
            settings = with_method(self.question.settings, "astar")
            self._change(settings=settings, direct=False, side_by_side=True)
        else:
            self._change(side_by_side=paired)

    def edited_map(self) -> GridMap:
        """The map as it is now, carrying the start and the goal, ready to be saved."""
        grid = self.question.grid.with_data(self.question.grid.data)
        grid.start, grid.goal = self.question.start, self.question.goal
        return grid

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

    def _open(self, question: Question) -> None:
        self._answer(question)
        self.picked = None
        self.seek(0)
        self.speed = float(f"{max(self.last_step / 8, 4):.1g}")

    def _edit(self, question: Question) -> None:
        self._answer(question)
        self.seek(self.last_step)  # show at once what the edit did

    def _change(self, **changes: Any) -> None:
        was_finished = self.step == self.last_step > 0
        self._answer(replace(self.question, **changes))
        self.case = None
        self.seek(self.last_step if was_finished else 0)
        self.speed = max(self.speed, float(f"{self.last_step / 60:.1g}"))

    def _answer(self, question: Question) -> None:
        methods = [DIRECT if question.direct else question.settings.algorithm]
        panes = []
        for method in methods + ["dijkstra"] * question.side_by_side:
            planner = Planner(question.grid, with_method(question.settings, method))
            ends = question.start, question.goal
            result = find_route(planner, *ends, direct=method == DIRECT, record=True)
            panes.append(Pane(method, planner, result))
        self.question, self.panes = question, panes
        self.optimum_m: float | None = None
        """The least cost, when the search on show does not guarantee it."""
        if panes[0].result.cost is not None and not panes[0].result.optimal:
            self.optimum_m = exact_planner(panes[0].planner).plan(*ends).cost
        self.answer_count += 1
        self.reset_motion()
