"""Turn the numbers that a laser reports into a Scan on the map."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from ..grid.errors import InputError, finite_number
from ..grid.grid_map import Floats, Point
from .laser import Scan

MAX_BEAMS = 100_000
MAX_TILT_DEG = 80
"""A laser that is tilted further sees the floor and the ceiling, and not what lies around it."""


def cleaned_ranges(ranges_m: ArrayLike, range_min_m: float, range_max_m: float) -> Floats:
    """inf where nothing was seen, and NaN where a beam cannot be used."""
    cleaned_m = np.array(ranges_m, dtype=np.float64)
    if len(cleaned_m) > MAX_BEAMS:
        raise InputError(f"it has more than {MAX_BEAMS:,} beams")
    if not range_max_m > finite_number(range_min_m, "range_min"):
        raise InputError(f"its range_max, {range_max_m:g}, is not above its range_min")
    # REP 117: -inf is something too near to measure. Many drivers send 0 for no reading.
    too_near = cleaned_m == -math.inf
    cleaned_m[(cleaned_m < range_min_m) | (cleaned_m == 0)] = math.nan
    cleaned_m[too_near] = range_min_m
    cleaned_m[cleaned_m >= range_max_m] = math.inf
    if np.isnan(cleaned_m).all():
        raise InputError("it has no valid range")
    return cleaned_m


def placed_scan(
    origin: Point,
    quaternion_xyzw: Sequence[float],
    first_rad: float,
    step_rad: float,
    ranges_m: Floats,
    range_max_m: float,
) -> Scan:
    """The scan of a laser that has this place and orientation in the map's frame."""
    finite_number(first_rad, "angle_min")
    if abs(finite_number(step_rad, "angle_increment")) < 1e-6:
        raise InputError("its angle_increment is 0")
    # A quaternion of four zeros was never filled in. ROS takes it for no turn.
    size = math.hypot(*quaternion_xyzw)
    turn = Rotation.from_quat(np.divide(quaternion_xyzw, size) if size else (0, 0, 0, 1))
    x_axis, y_axis, z_axis = turn.apply(np.eye(3))
    if abs(z_axis[2]) < math.cos(math.radians(MAX_TILT_DEG)):
        raise InputError(f"the laser is tilted by more than {MAX_TILT_DEG} degrees")
    axes = np.array((x_axis[:2], y_axis[:2]))
    return Scan(origin, first_rad, step_rad, ranges_m, range_max_m, axes)
