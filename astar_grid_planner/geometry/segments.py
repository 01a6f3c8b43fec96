"""A vehicle's path as segments. Each is one steady motion: a line, an arc, or a turn in place."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from .poses import Floats

Segment = tuple[float, float, float]
"""How far the base drives ahead and to its left, and by how many radians it turns meanwhile."""


def as_rows(segments: ArrayLike) -> Floats:
    return np.array(segments, dtype=np.float64).reshape(-1, 3)


def length_of(segments: ArrayLike) -> float:
    rows = as_rows(segments)
    return float(np.hypot(rows[:, 0], rows[:, 1]).sum())


def poses_along(start: Sequence[float], segments: ArrayLike) -> Floats:
    """(x, y, yaw) at the start, and after each segment."""
    ahead, left, turn = as_rows(segments).T
    poses = np.empty((len(turn) + 1, 3))
    poses[0], poses[1:, 2] = start, turn
    chord_yaw = np.cumsum(poses[:, 2])[1:] - turn / 2
    shrink = np.sinc(turn / (2 * np.pi))  # a chord is this much shorter than its arc
    cos, sin = shrink * np.cos(chord_yaw), shrink * np.sin(chord_yaw)
    poses[1:, 0], poses[1:, 1] = ahead * cos - left * sin, ahead * sin + left * cos
    return poses.cumsum(axis=0)


def split(segments: ArrayLike, longest: float, most_turn_rad: float) -> Floats:
    """The same motion, in segments that are no longer, and turn no more, than this."""
    rows = as_rows(segments)
    needed = np.maximum(np.hypot(rows[:, 0], rows[:, 1]) / longest, abs(rows[:, 2]) / most_turn_rad)
    counts = np.maximum(np.ceil(needed - 1e-6), 1).astype(np.intp)
    return np.repeat(rows / counts[:, None], counts, axis=0)
