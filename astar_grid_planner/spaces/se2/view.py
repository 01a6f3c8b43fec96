"""How a vehicle's search is shown: a tree of arcs, both heuristics, and the body."""

import math
from typing import Any

import numpy as np

from ...geometry.path import BACKWARDS, Path
from ...geometry.poses import Pose
from ...geometry.segments import poses_along, split
from ...grid.cell_values import MAX_GRADED
from ...grid.costmap import Costmap
from ...grid.grid_map import Cell
from ...search.trace import CellFigures
from ...text import format_number
from ..layers import Detail, Kind, Layer, Style
from ..result import PlanResult
from ..view import View, outline, thinned
from .running import segments_through
from .tree import Tree

MOST_BODIES = 150
GEARS = {1: "forwards", -1: "backwards", 0: "none"}
FRONTIER = Style("frontier_arcs", Kind.LINES, "frontier_arc", "frontier", "floor", 1)
EXPANDED = Style("expanded_arcs", Kind.LINES, "settled_area", "expanded", "band", 1)
CURRENT = Style("current_body", Kind.LINES, "current", "just expanded", "edge", 2)
FREE = Style("free_curve", Kind.LINES, "free_curve", "h with no walls", "edge", 2.5, is_dashed=True)
ROUND = FREE._replace(name="round_walls", colour="round_walls", label="h round the walls")
FINAL = Style("final_curve", Kind.LINES, "final_curve", "final curve", "cells", 13)
BODIES = Style("bodies", Kind.LINES, "body", "the body", "area", 1)
REVERSING = Style("backwards", Kind.LINES, "backwards", "backwards", "edge", 5.5)


class VehicleView(View):
    noun = "pose"

    def search(self, trace: Any, step: int, is_over: bool, detail: Detail) -> list[Layer]:
        """The heuristics are those of the state expanded last, or else of the start."""
        if not isinstance(trace, Tree):
            return super().search(trace, step, is_over, detail)
        space, state = trace.space, trace.current(step) or trace.space.start
        # Of a large tree only some branches are drawn, but each of them whole.
        expanded, frontier = map(thinned, trace.entries(step))
        lines: dict[Style, Any] = dict.fromkeys(
            (FRONTIER, EXPANDED, CURRENT, FREE, ROUND, FINAL), ()
        )
        lines[FRONTIER] = trace.arcs(frontier)
        lines[EXPANDED] = trace.arcs(trace.with_ancestors(expanded, frontier))
        if state == space.goal:
            lines[FINAL] = [trace.analytic_expansion]
        elif not is_over:
            lines[ROUND] = [space.obstacle_heuristic(state)[1]]
            lines[FREE] = [space.nonholonomic_heuristic(state)[1]]
            lines[CURRENT] = outline(self.settings.body, space.pose(state)) if step else []
        return [style.of(each) for style, each in lines.items()]

    def path(self, route: Path, detail: Detail) -> list[Layer]:
        """The body is drawn at each cusp, and each time that it has moved about half its length."""
        body, bodies, backwards = self.settings.body, [], []
        if len(route):
            ahead_m, left_m, turns = np.abs(route.steps()).T
            swept_m = np.append(0, np.cumsum(ahead_m + left_m + body.outer_radius_m * turns))
            spacing_m = max(1.2 * body.outer_radius_m, swept_m[-1] / MOST_BODIES)
            chosen = swept_m.searchsorted(np.arange(0, swept_m[-1], spacing_m))
            poses = route.rows[np.union1d(chosen, route.cusps)]
            bodies = [outline(body, tuple(pose))[0] for pose in poses]
            edges = np.diff(route.directions[:-1] == BACKWARDS, prepend=False, append=False)
            backwards = [route.points[a : b + 1] for a, b in np.flatnonzero(edges).reshape(-1, 2)]
        return [*super().path(route, detail), BODIES.of(bodies), REVERSING.of(backwards)]

    def end(self, style: Style, pose: Pose, detail: Detail) -> list[Layer]:
        body = Style(f"{style.name}_body", Kind.LINES, style.colour, level="edge", px=2)
        return [style.of(pose[:2]), body.of(outline(self.settings.body, pose))]

    def answer_of(self, search: Any) -> tuple[Pose, Pose, Path]:
        space, cell_m, poses = search.space, self.grid.resolution, np.empty((0, 3))
        if states := search.route():
            segments_m = split(segments_through(space, states), 1, 0.1) * (cell_m, cell_m, 1)
            poses = poses_along(space.ends[0], segments_m)
        return space.ends[0], space.ends[1], Path.of_poses(poses)

    def note(self, trace: Any, step: int) -> str:
        space, state = trace.space, trace.current(step) or trace.space.start
        if state == space.goal or not trace.figures(state, step).h:
            return ""
        walls, curve = (
            format_number(h(state)[0], "m")
            for h in (space.obstacle_heuristic, space.nonholonomic_heuristic)
        )
        times = f", times {self.settings.weight:g}" if self.settings.weight != 1 else ""
        return (
            f"At the {'pose just expanded' if step else 'start'}, h is the larger of two "
            f"costs{times}: {walls} round the walls, {curve} with no walls."
        )

    def name(self, trace: Any, state: Any) -> str:
        return "the goal" if state == trace.space.goal else super().name(trace, state)

    def columns(self, trace: Any, figures: CellFigures) -> dict[str, str]:
        return super().columns(trace, figures) | {"gear": GEARS[figures.cell.gear]}

    def ending(self, trace: Any) -> str:
        if len(trace.analytic_expansion):
            return super().ending(trace)
        return "A second search, from the goal, found the path first."

    def guarantee(self) -> str:
        return str(self.settings.guarantee(False))

    def least_length_m(self, result: PlanResult, family: Any) -> float:
        if not isinstance(result.recording, Tree) or self.settings.turn_in_place:
            return math.dist(result.start[:2], result.goal[:2])
        return result.recording.space.shortest_curve()[0] * self.grid.resolution

    def too_near_cost(self, costmap: Costmap) -> int:
        """A body with corners reaches into those cells."""
        is_graded = self.settings.inflation_radius_m > self.settings.radius_m
        return MAX_GRADED if is_graded or costmap.is_ready_made else 0

    def _cheapest(self, trace: Any, cell: Cell, step: int, reach_cells: float) -> Any:
        """In the cell, or else within half a bin of it."""
        found = super()._cheapest(trace, cell, step, reach_cells)
        return found or super()._cheapest(trace, cell, step, trace.space.clearance.bin_side / 2)
