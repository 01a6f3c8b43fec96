"""Find a map by name or path, and choose end points for a map that suggests none."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..grid.errors import InputError, finite_pose
from ..grid.grid_map import GridMap, Point, Pose
from ..grid.map_server import read_map_server
from ..grid.movingai import read_movingai
from ..search.fields import cost_tree
from ..search.planner import Planner
from .scenes import SCENES

SHIPPED_MAPS = {"building": Path(__file__).parent.parent / "maps" / "building.yaml"}
MAP_NAMES = (*SCENES, *SHIPPED_MAPS)
IMAGE_SUFFIXES = (".pgm", ".png", ".bmp", ".jpg", ".jpeg")


def load_map(source: str | os.PathLike[str]) -> GridMap:
    """Load a map_server YAML file, a Moving AI `.map` file, a scene, or the map "building".

    What there is to say about the file is logged as a warning, and kept in `grid.notes`.
    """
    grid = read_map(source)
    for note in grid.notes:
        logging.getLogger(__name__).warning("%s: %s", os.fspath(source), note)
    return grid


def read_map(source: str | os.PathLike[str]) -> GridMap:
    """`load_map` for callers that report the notes themselves."""
    name = os.fspath(source)
    if name in SCENES:
        return SCENES[name].grid(name)
    path = SHIPPED_MAPS.get(name) or Path(os.path.expanduser(name))
    if not os.path.isfile(path):
        raise InputError(
            f"there is no map file {name!r}, and it is not one of {', '.join(MAP_NAMES)}"
        )
    try:
        if path.suffix.lower() in IMAGE_SUFFIXES:
            raise InputError("this is an image; give the YAML file that names it and its scale")
        return read_movingai(path) if path.suffix.lower() == ".map" else read_map_server(path)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def choose_ends(
    planner: Planner, start: Sequence[float] | None = None, goal: Sequence[float] | None = None
) -> tuple[Pose, Pose]:
    """The given ends, else the map's own, else connected places that are far apart."""
    start = planner.grid.start if start is None else finite_pose(start, "start")
    goal = planner.grid.goal if goal is None else finite_pose(goal, "goal")
    if start is None:
        start = _far_from(planner, _far_from(planner, None) if goal is None else goal)
    return tuple(start), tuple(_far_from(planner, start) if goal is None else goal)


def random_ends(planner: Planner, count: int, seed: int) -> list[tuple[Point, Point]]:
    """Seeded pairs of known, open cell centres in the largest region."""
    grid = planner.grid
    ids = np.flatnonzero(planner.graph.largest_region() & (grid.data >= 0))
    if len(ids) < 2:
        raise InputError(f"the map has no room for the model {planner.settings.model}")
    picker = np.random.default_rng(seed)
    pairs = (picker.choice(ids, 2, replace=False) for _ in range(count))
    cell_of = planner.graph.cell_of
    return [(grid.centre(cell_of(first)), grid.centre(cell_of(last))) for first, last in pairs]


def _far_from(planner: Planner, place: Sequence[float] | None) -> Point:
    graph, grid = planner.graph, planner.grid
    cell = None if place is None else grid.cell_at(place)
    if cell is None or not graph.is_open(*cell):
        region = graph.largest_region()
        if not region.any():
            raise InputError(f"the map has no open cell under the model {planner.settings.model}")
        cell = graph.cell_of(region.argmax())
    cost_m = cost_tree(graph, cell).cost_m.reshape(grid.data.shape)
    reached = np.isfinite(cost_m)
    # The very furthest cell is a crack in a wall. Prefer known cells with room around them.
    known = reached & (grid.data >= 0)
    roomy = known & (graph.layer.costs == 0)
    for _ in range(min(round(0.4 / grid.resolution), 20)):
        inner = np.zeros_like(roomy)
        inner[1:-1, 1:-1] = roomy[:-2, 1:-1] & roomy[2:, 1:-1] & roomy[1:-1, :-2] & roomy[1:-1, 2:]
        inner &= roomy
        if np.count_nonzero(inner) < np.count_nonzero(known) / 10:
            break
        roomy = inner
    candidates = next(mask for mask in (roomy, known, reached) if mask.any())
    return grid.centre(graph.cell_of(np.where(candidates, cost_m, -1).argmax()))
