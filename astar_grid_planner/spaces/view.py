"""How the states of a family are shown: as layers, and in the lab's tables."""

import math
from typing import Any

import numpy as np

from ..geometry.footprint import Footprint, placed
from ..geometry.path import Path
from ..geometry.polyline import corners_only
from ..geometry.poses import Floats, Pose
from ..grid.cell_values import INSCRIBED
from ..grid.costmap import Costmap
from ..grid.grid_map import Cell, GridMap
from ..search.algorithms import ALGORITHMS
from ..search.stepper import Stepper
from ..search.trace import CellFigures, Trace
from .layers import Detail, Kind, Layer, Style
from .result import PlanResult
from .rows import Rows

MOST_STATES = 1000
ARROWHEAD = np.array([(0.47, 0), (0.2, 0.13), (0.2, -0.13)])
"""Off the middle, so that the headings of one place lie apart."""

START = Style("start", Kind.MARKS, "start", "start", "ends", 8, 0.24, "square", edge="route")
GOAL = Style("goal", Kind.MARKS, "goal", "goal", "ends", 15, 0.42, "star", edge="route")
ROUTE = Style("route", Kind.LINES, "route", "path", "route", 2.5, edge="ink", is_dashed=True)
TRAIL = Style("trail", Kind.LINES, "trail", "trail", "trail", 9)
ROBOT = Style("robot", Kind.MARKS, "trail", "", "text", 6, 0.16, "disc", edge="ink")
BODY = Style("robot", Kind.LINES, "ink", "", "text", 2)
TINT = Style("settled", Kind.CELLS, "settled_area", "expanded", "floor", alpha=0.2)
EXPANDED = Style("settled", Kind.POLYGONS, "settled_area", "expanded")
FRONTIER = Style("frontier", Kind.POLYGONS, "frontier", "frontier", edge="ink")
CURRENT = Style("current", Kind.POLYGONS, "current", "just expanded", "edge")


class View(Rows):
    """The default shows each state at its pose, as an arrowhead if that has a heading."""

    writes_in_cells = False
    """Can it show what `Detail.writes` asks for?"""
    limits = ""
    """What its paths leave out, in sentences."""

    def __init__(self, grid: GridMap, settings: Any = None) -> None:
        self.grid, self.settings = grid, settings

    def search(self, trace: Trace[Any], step: int, is_over: bool, detail: Detail) -> list[Layer]:
        """The search after `step` expansions."""
        (expanded, frontier), current = trace.entries(step), trace.current(step)
        ids = self.grid.ids_at(trace.poses[expanded])
        reached = np.zeros(self.grid.data.shape, dtype=np.bool_)
        reached.ravel()[ids[ids >= 0]] = True
        shown = {
            EXPANDED: trace.poses[thinned(expanded)],
            FRONTIER: trace.poses[thinned(frontier)],
            CURRENT: trace.poses[:0] if current is None else [trace.pose(current)],
        }
        shape = "triangle" if trace.poses.shape[1] == 3 else "diamond"
        states = (style._replace(shape=shape).of(self._pointers(p)) for style, p in shown.items())
        return [TINT.of(reached), *states]

    def path(self, route: Path, detail: Detail) -> list[Layer]:
        return [ROUTE.of([corners_only(route.points)] if len(route) else [])]

    def end(self, style: Style, pose: Pose, detail: Detail) -> list[Layer]:
        """A start or a goal."""
        arrow = Style(style.name, Kind.POLYGONS, style.colour, level="edge")
        return [style.of(pose[:2]), arrow.of(self._pointers([pose], 1.6, 25) if pose[2:] else [])]

    def answer_of(self, search: Stepper[Any]) -> tuple[Pose, Pose, Path]:
        """A stepper's start, its goal, and its path if it has one."""
        assert search.space is not None
        start, goal, *poses = map(search.space.pose, (search.start, search.goal, *search.route()))
        return start, goal, Path.through([pose[:2] for pose in poses])

    def key(self, trace: Trace[Any], detail: Detail) -> list[str]:
        """Sentences on how to read what is written in the cells."""
        return []

    def name(self, trace: Trace[Any], state: Any) -> str:
        x, y, *yaw = trace.pose(state)
        degrees = "".join(f", {round(math.degrees(each))}" for each in yaw)
        return f"({x:.2f}, {y:.2f}{degrees})"

    def columns(self, trace: Trace[Any], figures: CellFigures) -> dict[str, str]:
        heading = "x, y, degrees" if trace.poses.shape[1] == 3 else "x, y"
        return {heading: self.name(trace, figures.cell)}

    def pick(self, trace: Trace[Any], cell: Cell, step: int) -> tuple[CellFigures | None, str]:
        """The state that stands for a cell, and what to call it."""
        found = self._cheapest(trace, cell, step, 0.5)
        return found, f"its cheapest {self.noun}" if found else f"no {self.noun} discovered"

    def guarantee(self) -> str:
        """What a learner may rely on, before the search has run."""
        return ALGORITHMS[self.settings.algorithm].guarantee

    def least_length_m(self, result: PlanResult, family: Any) -> float | None:
        """The shortest that the path could be with no walls, if that is known with no search."""
        return None

    def too_near_cost(self, costmap: Costmap) -> int:
        """How to show the cells that a disc may not enter."""
        return INSCRIBED

    def _cheapest(self, trace: Trace[Any], cell: Cell, step: int, reach_cells: float) -> Any:
        def is_near(poses: Floats) -> Any:
            gaps = np.abs(self.grid.points_to_cells(poses) - np.add(cell, 0.5))
            return gaps.max(axis=1) <= reach_cells

        return trace.cheapest(step, is_near)

    def _pointers(self, poses: Any, cells: float = 1.0, most_across: int = 50) -> Floats:
        """Polygons. On a fine map they are larger than a cell, or they would not be seen."""
        size_m = cells * self.grid.resolution * max(1, max(self.grid.data.shape) / most_across)
        if np.shape(poses)[1] == 3:
            return placed(size_m * ARROWHEAD, poses)
        return np.reshape(poses, (-1, 1, 2)) + 0.2 * size_m * np.vstack((np.eye(2), -np.eye(2)))


def thinned(entries: Any) -> Any:
    """A stride that only doubles, so that the picture does not flicker while the search grows."""
    return entries[entries % (1 << (len(entries) // MOST_STATES).bit_length()) == 0]


def outline(body: Footprint, pose: Pose) -> list[Floats]:
    """The closed polygon, and an arrowhead that points ahead."""
    if len(pose) < 3:
        return []
    corners, middle = body.at(pose), body.middle_at(pose)
    angles = pose[2] + np.array([2.3, 0, -2.3])
    arrow = middle + 0.6 * body.inner_radius_m * np.column_stack((np.cos(angles), np.sin(angles)))
    return [np.vstack((corners, corners[:1])), arrow]


def robot_layers(grid: GridMap, trail: Any, pose: Pose, body: float | Footprint) -> list[Layer]:
    """The trail, and at its end a polygon or a disc of this radius."""
    behind = TRAIL.of([corners_only(np.array(trail))] if len(trail) > 1 else [])
    if not isinstance(body, Footprint):
        return [behind, ROBOT._replace(cells=max(body / grid.resolution, ROBOT.cells)).of(pose[:2])]
    lines = outline(body, pose)
    is_convex = math.isclose(body.polygon.area, body.polygon.convex_hull.area)
    fill = Style("robot", Kind.POLYGONS, "trail", level="ends", alpha=0.75)
    if is_convex:
        return [behind, fill.of([body.at(pose)]), BODY.of(lines)]
    return [behind, BODY._replace(colour="trail", px=3, edge="ink").of(lines)]
