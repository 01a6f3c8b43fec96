"""The lesson's layers. They look like the lab's, but a cell holds one number that is large."""

from collections.abc import Mapping, Sequence

import numpy as np

from ...geometry.poses import Floats, Point, Pose
from ...grid.grid_map import Cell, GridMap
from ...search.trace import CellFigures, Trace
from ...spaces.grid.view import CROSSES, CURRENT, RINGS
from ...spaces.layers import Kind, Layer, Style
from ...spaces.view import GOAL, ROBOT, START, TRAIL
from ...text import format_number

EXPANDED = Style("settled", Kind.MARKS, "pale_settled", "", "floor", 0, 0.5, "square")
FRONTIER = EXPANDED._replace(name="frontier", colour="pale_frontier")
MARKED = CURRENT._replace(label="", cells=0.47, px=0, hollow=0.2)
NUMBER = Style("numbers", Kind.LABELS, "ink", level="text", cells=0.5, is_bold=True)
SUM = NUMBER._replace(cells=0.21, is_bold=False)
LETTER = NUMBER._replace(colour="route", cells=0.55)
BADGE = Style("choice", Kind.MARKS, "current", "", "edge", 0, 0.42, "disc")
ARROWS = Style("parents", Kind.POLYGONS, "settled", "to the parent", "edge")
PATH = Style("route", Kind.LINES, "thin_route", "path", "trail", 3, 0.2, edge="start")
BAND = Style("route", Kind.LINES, "pale_route", "path", "band", cells=0.7)
NO_WALLS = BAND._replace(colour="pale_trail", label="moves that h counts")
ARROW = np.array([(0.24, 0), (-0.16, 0.15), (-0.16, -0.15)])
"""Along and across its direction, in cells."""
CORNER_CELLS = 0.35


def centres(grid: GridMap, cells: Sequence[Cell]) -> list[Point]:
    return [grid.centre(cell) for cell in cells]


def _shifted(grid: GridMap, places: Sequence[Pose], right: float, up: float) -> list[Point]:
    return [(x + right * grid.resolution, y + up * grid.resolution) for x, y, *_ in places]


def ends(grid: GridMap, *, leave_room: bool = False) -> list[Layer]:
    """To leave room for a number, each symbol moves into a corner, and its cell gets a frame."""
    layers = []
    for style, pose in ((START, grid.start), (GOAL, grid.goal)):
        assert pose is not None
        if leave_room:
            frame = MARKED._replace(colour=style.colour, hollow=0.1, level="cells")
            small = style._replace(px=0, cells=0.55 * style.cells)
            layers += [frame.of(pose[:2]), small.of(_shifted(grid, [pose], 0.42, 0.42))]
        else:
            layers.append(style._replace(px=0, cells=max(style.cells, 0.3)).of(pose[:2]))
    return layers


def search(grid: GridMap, trace: Trace[Cell], step: int, *, leave_room: bool) -> list[Layer]:
    """The expanded cells and the frontier. Shape tells them apart as well as colour."""
    expanded, frontier = (
        centres(grid, sorted(cells)) for cells in (trace.settled(step), trace.frontier(step))
    )
    if not leave_room:
        tints = [EXPANDED.of(expanded), FRONTIER.of(frontier)]
        return [*ends(grid), *tints, RINGS._replace(cells=0.24).of(frontier), CROSSES.of(expanded)]
    return [
        *ends(grid, leave_room=True),
        RINGS._replace(px=3, cells=0.07).of(_shifted(grid, frontier, -CORNER_CELLS, CORNER_CELLS)),
        FRONTIER.of(frontier),
        EXPANDED._replace(label="expanded").of(expanded),
    ]


def numbers(grid: GridMap, values: Mapping[Cell, float | None]) -> Layer:
    texts = [format_number(value) for value in values.values()]
    return NUMBER.of(_shifted(grid, centres(grid, list(values)), 0, -0.03), texts)


def sums(grid: GridMap, known: Sequence[CellFigures]) -> list[Layer]:
    """f, with g + h below it. The page leaves that line out where it is too small to read."""
    places = centres(grid, [each.cell for each in known])
    totals = [format_number(each.f) for each in known]
    parts = [f"{format_number(each.g)} + {format_number(each.h)}" for each in known]
    return [
        NUMBER._replace(cells=0.47).of(_shifted(grid, places, 0, 0.04), totals),
        SUM.of(_shifted(grid, places, 0, -0.3), parts),
    ]


def letters(grid: GridMap, cells: Mapping[str, Cell]) -> list[Layer]:
    places = centres(grid, list(cells.values()))
    return [BADGE.of(places), LETTER.of(_shifted(grid, places, 0, -0.03), list(cells))]


def tags(grid: GridMap, cells: Mapping[str, Cell]) -> list[Layer]:
    """Letters that have moved into a corner, to leave room for a number."""
    corners = _shifted(grid, centres(grid, list(cells.values())), 0.46, 0.48)
    return [
        marked(grid, list(cells.values())),
        BADGE._replace(cells=0.25, level="ends").of(corners),
        LETTER._replace(cells=0.38).of(_shifted(grid, corners, 0, -0.02), list(cells)),
    ]


def marked(grid: GridMap, cells: Sequence[Cell], label: str = "") -> Layer:
    return MARKED._replace(label=label).of(centres(grid, cells))


def arrows(grid: GridMap, known: Sequence[CellFigures]) -> Layer:
    """In each cell, one that points to its parent."""
    triangles = []
    for each in known:
        if each.parent is not None:
            dx, dy = np.subtract(each.parent, each.cell)
            triangles.append(grid.to_metres(ARROW @ [(dx, dy), (-dy, dx)] + each.cell + 0.5))
    return ARROWS.of(triangles)


def path(points: Floats) -> Layer:
    return PATH.of([points] if len(points) > 1 else [])


def robot(trail: Sequence[Point]) -> list[Layer]:
    """One that drives straight."""
    behind = [np.array([trail[0], trail[-1]])] if len(trail) > 1 else []
    return [TRAIL._replace(label="").of(behind), ROBOT._replace(label="robot", px=0).of(trail[-1])]
