"""One query of a real Nav2, with all that is needed to ask it again, and its file."""

from __future__ import annotations

import io
import json
import zipfile
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...errors import InputError, finite_number, finite_pose
from ...geometry.footprint import Footprint
from ...geometry.polyline import segment_lengths
from ...geometry.poses import Floats, Pose
from ...grid.grid_map import GridMap, check_size
from ...text import printable
from .answer import FOUND, Nav2Answer
from .parameters import SMAC_2D, LatticeFacts, Nav2Parameters

FORMAT = 2
"""Format 1 differs only in that it has no gaps about the goal."""
INDEX = "nav2_query.json"
COSTS, PREVIOUS_COSTS = "costmap.bin", "previous_costmap.bin"
MAX_INDEX_BYTES = 32 * 2**20
MOST_INDEX_VALUES = 1_000_000
MOST_CELLS_OUTSIDE = 10_000
LONGEST_PATH_CELLS = 200_000
GAPS = {
    "rounded_costs": (
        "Only `costmap` was recorded, not `costmap_raw`. Obstacles and blocked cells are exact, "
        "but each other cell cost may be up to 2 too low."
    ),
    "no_parameters": "Nav2's parameters were not recorded, so we assume its defaults.",
    "several_planners": "Nav2 has several planners, and we assume that the first made this path.",
    "goal_unheard": (
        "The goal was not heard. The path ends beside a blocked cell, "
        "so the planner's tolerance may have chosen that end for a goal elsewhere."
    ),
    "costmap_changed": (
        "The costmap changed between two of the times at which it was recorded, "
        "so Nav2 may have searched one that it never published."
    ),
    "patches": "Nav2 sent its costmap in patches, and one may have been lost.",
    "no_later_costmap": "Nav2 may have searched a newer costmap than the last that it published.",
    "goal_guessed": (
        "The goal was not heard. The path is that for a goal that cannot be reached, "
        "so we take the blocked cell beside its end for the goal."
    ),
}
"""What a recording may lack. The first in this order is taken for the cause of a difference."""


@dataclass(frozen=True, eq=False)
class Nav2Query:
    costmap: GridMap
    start: Pose
    goal: Pose
    answer: Nav2Answer
    time_s: float = 0.0


@dataclass(frozen=True, eq=False)
class Capture:
    query: Nav2Query
    parameters: Nav2Parameters
    previous: Capture | None = None
    """The last one before it that had a path."""
    footprint: Footprint | None = None
    """As Nav2 published it, with its padding."""
    nav2_version: str = ""
    gaps: tuple[str, ...] = ()

    def as_map(self) -> GridMap:
        """The costmap, with Nav2's ends and our model of its planner."""
        query, parameters = self.query, self.parameters.with_outline(self.footprint)
        grid = parameters.apply_to(query.costmap)
        grid.attach(self)
        grid.start, grid.goal = query.start, query.goal
        if not parameters.is_vehicle:
            grid.inflated_for = None if "no_parameters" in self.gaps else parameters.disc_model()
            grid.start, grid.goal = query.start[:2], query.goal[:2]
        if parameters.kind == SMAC_2D and len(raw := query.answer.on_centres(grid).raw):
            grid.start, grid.goal = map(tuple, raw[[0, -1]].tolist())
        return grid


def capture_bytes(capture: Capture) -> bytes:
    file, previous = io.BytesIO(), capture.previous
    index = {"format": FORMAT, **_index_of(capture), "previous": previous and _index_of(previous)}
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(INDEX, json.dumps(index, indent=1))
        for name, each in ((COSTS, capture), (PREVIOUS_COSTS, previous)):
            if each is not None:
                archive.writestr(name, np.asarray(each.query.costmap.raw_costs).tobytes())
    return file.getvalue()


def read_capture(archive: zipfile.ZipFile, folder: str = "") -> Capture:
    """Read a capture. It holds only JSON and bytes, and no name in it is ever opened or run."""
    text = _member(archive, folder + INDEX, MAX_INDEX_BYTES)
    if sum(map(text.count, (b",", b"[", b"{"))) > MOST_INDEX_VALUES:
        raise InputError(f"{INDEX} may have at most {MOST_INDEX_VALUES:,} values")
    try:
        index = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{INDEX} cannot be read: {error}") from None
    if (version := _field(index, "format", int)) not in (1, FORMAT):
        raise InputError(f"capture format {version} needs a later version of this package")
    capture = _read_one(archive, folder + COSTS, index)
    if not index.get("previous"):
        return capture
    return replace(capture, previous=_read_one(archive, folder + PREVIOUS_COSTS, index["previous"]))


def _index_of(capture: Capture) -> dict[str, Any]:
    parameters = capture.parameters
    return {
        "nav2_version": capture.nav2_version,
        "gaps": capture.gaps,
        "footprint": capture.footprint and capture.footprint.corners,
        "planner_id": parameters.plugin_id,
        "planner_server": parameters.planner,
        "global_costmap": parameters.costmap,
        "control_set": parameters.lattice and parameters.lattice._asdict(),
        "query": _fields_of(capture.query),
    }


def _read_one(archive: zipfile.ZipFile, costs_name: str, index: Any) -> Capture:
    gaps = tuple(_field(index, "gaps", list))
    if unknown := [gap for gap in gaps if str(gap) not in GAPS]:
        raise InputError(f"gaps may hold {', '.join(GAPS)}, not {unknown[0]!r:.60}")
    parameters = Nav2Parameters(
        _field(index, "planner_server", dict),
        _field(index, "global_costmap", dict),
        printable(_field(index, "planner_id", str)),
        _lattice_facts(index["control_set"]) if index.get("control_set") else None,
    )
    return Capture(
        _read_query(archive, costs_name, _field(index, "query", dict)),
        parameters,
        footprint=Footprint.read(index["footprint"]) if index.get("footprint") else None,
        nav2_version=printable(_field(index, "nav2_version", str)),
        gaps=gaps,
    )


def _fields_of(query: Nav2Query) -> dict[str, Any]:
    grid, answer = query.costmap, query.answer
    return {
        "time_s": query.time_s,
        "width": grid.width,
        "height": grid.height,
        "resolution": grid.resolution,
        "origin": grid.origin,
        "start": query.start,
        "goal": query.goal,
        "outcome": answer.outcome,
        "raw_path": answer.raw.tolist(),
        "path": np.column_stack((answer.path, answer.headings)).tolist(),
    }


def _read_query(archive: zipfile.ZipFile, costs_name: str, fields: Any) -> Nav2Query:
    width, height = _field(fields, "width", int), _field(fields, "height", int)
    check_size(width, height)
    costs = np.frombuffer(_member(archive, costs_name, width * height), np.uint8)
    if costs.size != width * height:
        raise InputError(f"{costs_name} has {costs.size} cells, not {width} x {height}")
    grid = GridMap.of_costs(
        costs.reshape(height, width), fields.get("resolution"), fields.get("origin")
    )
    raw, path = _rows(fields, "raw_path", 2, grid), _rows(fields, "path", 3, grid)
    outcome = printable(_field(fields, "outcome", str))
    if outcome == FOUND and len(raw) + len(path) == 0:
        raise InputError(f"the query has the outcome {FOUND}, but no path")
    return Nav2Query(
        grid,
        finite_pose(fields.get("start"), "start"),
        finite_pose(fields.get("goal"), "goal"),
        Nav2Answer(outcome, raw, path[:, :2], headings=path[:, 2]),
        finite_number(fields.get("time_s"), "time_s"),
    )


def _member(archive: zipfile.ZipFile, name: str, most_bytes: int) -> bytes:
    if name not in archive.namelist():
        raise InputError(f"the capture lacks {name}")
    if archive.getinfo(name).file_size > most_bytes:
        raise InputError(f"{name} may have at most {most_bytes:,} bytes")
    with archive.open(name) as file:
        return file.read(most_bytes)  # the size that the zip file states may be false


def _field(fields: Any, name: str, kind: type) -> Any:
    value = fields.get(name) if isinstance(fields, dict) else None
    if type(value) is not kind:
        noun = {int: "a whole number", str: "text", list: "a list", dict: "an object"}[kind]
        raise InputError(f"{name} in {INDEX} must be {noun}, not {value!r:.60}")
    return value


def _rows(fields: Any, name: str, columns: int, grid: GridMap) -> Floats:
    poses = [finite_pose(row, f"a pose of {name}") for row in _field(fields, name, list)]
    if any(len(pose) != columns for pose in poses):
        raise InputError(f"each pose of {name} must be {columns} numbers")
    rows = np.array(poses, dtype=np.float64).reshape(-1, columns)
    # It may be a little outside, since a rolling costmap moves on.
    if (abs(grid.points_to_cells(rows)) > max(grid.data.shape) + MOST_CELLS_OUTSIDE).any():
        raise InputError(f"{name} has a pose that is far outside the costmap")
    if segment_lengths(rows).sum() > LONGEST_PATH_CELLS * grid.resolution:
        raise InputError(f"{name} is longer than {LONGEST_PATH_CELLS:,} cells")
    return rows


def _lattice_facts(fields: Any) -> LatticeFacts:
    headings = _field(fields, "headings", int)
    cell_m, radius_m = (finite_number(fields.get(name), name) for name in LatticeFacts._fields[:2])
    return LatticeFacts(cell_m, radius_m, headings, bool(fields.get("turns_in_place")))
