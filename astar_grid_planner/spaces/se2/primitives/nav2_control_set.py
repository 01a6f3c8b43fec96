"""Read a control set in the JSON format of Nav2's lattice generator."""

import json
import math
import os
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ....deferred import deferred
from ....errors import InputError, finite_number
from ....files import naming_file, read_lines
from ....geometry.polyline import wrap_angle, wrap_angles
from ....geometry.segments import poses_along, split
from .control_set import ControlSet, segments_to, tightest_radius
from .primitive_set import Primitive

shapely = deferred("shapely")

MOST_HEADINGS = 128
MOST_PRIMITIVES = 4096
MOST_MOVE_CELLS = 10_000
ROUNDING_CELLS = 0.02


class ControlSetFile(NamedTuple):
    control_set: ControlSet
    resolution: float
    turning_radius_m: float
    turns_in_place: bool


def read_control_set(name: str) -> ControlSetFile:
    path = Path(os.path.expanduser(name))
    if not os.path.isfile(path):
        raise InputError(f"there is no control set file {name!r}")
    with naming_file(path):
        return _parse("\n".join(read_lines(path)))


@lru_cache(maxsize=4)
def _parse(text: str) -> ControlSetFile:
    try:
        content = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"this control set is not JSON: {error}") from None
    about = _field(content, "lattice_metadata", "the control set", dict)
    resolution, radius_m = (_positive(about, key) for key in ("grid_resolution", "turning_radius"))
    angles = _field(about, "heading_angles", "lattice_metadata", list)
    primitives = _field(content, "primitives", "the control set", list)
    for items, key, what, most in (
        (angles, "num_of_headings", "headings", MOST_HEADINGS),
        (primitives, "number_of_trajectories", "primitives", MOST_PRIMITIVES),
    ):
        if not 0 < len(items) <= most:
            raise InputError(f"the control set has {len(items)} {what}; it may have 1 to {most}")
        if finite_number(about.get(key, len(items)), key) != len(items):
            raise InputError(f"the control set has {len(items)} {what}, and {key} says otherwise")
    yaws = tuple(_exact(finite_number(each, "a heading angle")) for each in angles)
    moves: list[list[Primitive]] = [[] for _ in yaws]
    for index, primitive in enumerate(primitives):
        name = f"primitive {index} of the control set"
        heading, move = _move(primitive, name, yaws, resolution)
        if (own_m := tightest_radius(move.segments) * resolution) < radius_m * (1 - 1e-6):
            raise InputError(
                f"{name} has a radius of {own_m:.3g} m, below its turning_radius of {radius_m:g} m"
            )
        moves[heading].append(move)
    if [] in moves:
        raise InputError(f"no primitive of the control set starts at heading {moves.index([])}")
    spins = any(move.dx == move.dy == 0 for choice in moves for move in choice)
    return ControlSetFile(ControlSet(yaws, tuple(map(tuple, moves))), resolution, radius_m, spins)


def _move(
    primitive: Any, name: str, yaws: tuple[float, ...], resolution: float
) -> tuple[int, Primitive]:
    """A primitive and its first heading, from its two ends, as the file's poses are rounded."""
    keys = "start_angle_index", "end_angle_index"
    indices = [
        finite_number(_field(primitive, key, name, object), f"{key} in {name}") for key in keys
    ]
    first, last = map(int, indices)
    if not all(index in range(len(yaws)) for index in indices):
        raise InputError(f"{name} names a heading that is not one of the {len(yaws)}")
    try:
        poses = np.array(_field(primitive, "poses", name, list), dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        poses = np.empty(0)
    if poses.shape[1:] != (3,) or not (np.abs(poses) < MOST_MOVE_CELLS * resolution + 7).all():
        raise InputError(f"the poses of {name} must each be [x, y, yaw], in metres and radians")
    cells = poses[:, :2] / resolution
    dx, dy = cells[-1].round().tolist()
    if math.dist((dx, dy), cells[-1]) > ROUNDING_CELLS:
        raise InputError(f"{name} does not end on the centre of a cell of {resolution:g} m")
    if abs(wrap_angle(poses[-1, 2] - yaws[last])) > 0.01:
        raise InputError(f"{name} does not end with the heading of its end_angle_index")
    segments = segments_to(dx, dy, yaws[first], wrap_angle(yaws[last] - yaws[first]))
    if segments == ((0, 0, 0),):
        raise InputError(f"{name} does not move")
    if segments is not None:
        line = shapely.linestrings(
            poses_along((0, 0, yaws[first]), split(segments, math.inf, 0.02))[:, :2]
        )
        if shapely.distance(line, shapely.points(cells)).max() < 5 * ROUNDING_CELLS:
            return first, Primitive(dx, dy, last, segments)
    raise InputError(f"the poses of {name} do not lie on one line and one arc")


def _exact(yaw: float) -> float:
    """Snap a heading to the direction of a near cell, as the file may have cut its digits."""
    reach = np.arange(-16, 17)
    errors = wrap_angles(np.arctan2(reach[:, None], reach) - yaw)
    error = float(errors.flat[np.abs(errors).argmin()])
    return yaw + error if abs(error) < 1e-4 else yaw


def _field(holder: Any, key: str, name: str, kind: type) -> Any:
    if not isinstance(holder, dict) or key not in holder:
        raise InputError(f"{name} has no {key}")
    if not isinstance(holder[key], kind):
        raise InputError(f"{key} in {name} must be {'a list' if kind is list else 'an object'}")
    return holder[key]


def _positive(about: dict[str, Any], key: str) -> float:
    number = finite_number(_field(about, key, "lattice_metadata", object), key)
    if number < 1e-6:
        raise InputError(f"the control set's {key} must be above 0, not {number:g}")
    return number
