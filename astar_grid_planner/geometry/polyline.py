"""Measures of a path given as N x 2 points."""

import math

import numpy as np

from .poses import Floats


def no_points() -> Floats:
    return np.empty((0, 2))


def wrap_angle(angle_rad: float) -> float:
    return math.remainder(angle_rad, math.tau)


def wrap_angles(angles_rad: Floats) -> Floats:
    return (angles_rad + math.pi) % math.tau - math.pi


def segment_lengths(points: Floats) -> Floats:
    steps = points[1:] - points[:-1]
    return np.hypot(steps[:, 0], steps[:, 1])


def distances_along(points: Floats) -> Floats:
    """How far along the path each point lies."""
    return np.concatenate(([0.0], np.cumsum(segment_lengths(points))))


def without_repeats(points: Floats) -> Floats:
    return points[np.concatenate(([True], segment_lengths(points) > 1e-9))[: len(points)]]


def segment_headings(points: Floats) -> Floats:
    steps = points[1:] - points[:-1]
    return np.arctan2(steps[:, 1], steps[:, 0])


def turns_rad(points: Floats) -> Floats:
    """The size of the turn at each inner point."""
    return np.abs(wrap_angles(np.diff(segment_headings(points))))


def corners_only(points: Floats) -> Floats:
    """The same path without the points that lie on a straight stretch."""
    points = without_repeats(points)
    if len(points) < 3:
        return points
    return points[np.concatenate(([True], turns_rad(points) > 1e-7, [True]))]


def points_at(points: Floats, along: Floats, distances: Floats) -> Floats:
    """The places at `distances`, given `along = distances_along(points)`."""
    return np.column_stack([np.interp(distances, along, points[:, axis]) for axis in (0, 1)])


def densified(points: Floats, spacing: float) -> Floats:
    """The same path, with points added until none are more than `spacing` apart."""
    if len(points) < 2 or (lengths := segment_lengths(points)).max() <= spacing:
        return points
    # The allowance keeps rounding from splitting a step of exactly `spacing`.
    counts = np.ceil(lengths / (spacing * (1 + 1e-9))).astype(np.intp)
    ends = counts.cumsum()
    shares = (np.arange(ends[-1]) - (ends - counts).repeat(counts)) / counts.repeat(counts)
    dense = np.empty((ends[-1] + 1, points.shape[1]))
    for axis, values in enumerate(points.T):
        steps = (values[1:] - values[:-1]).repeat(counts)
        dense[:-1, axis] = values[:-1].repeat(counts) + shares * steps
    dense[-1] = points[-1]
    return dense


def nearest_on_path(points: Floats, place: Floats) -> tuple[float, float]:
    """How far `place` is from the path, and how far along the path it first is that near."""
    if len(points) == 1:
        return math.dist(points[0], place), 0.0
    steps, offsets = points[1:] - points[:-1], place - points[:-1]
    squares = (steps * steps).sum(axis=1)
    shares = ((offsets * steps).sum(axis=1) / np.where(squares > 0, squares, 1)).clip(0, 1)
    distances = np.hypot(*(offsets - shares[:, None] * steps).T)
    best, lengths = (distances <= distances.min() + 1e-12).argmax(), np.sqrt(squares)
    return float(distances[best]), float(lengths[:best].sum() + shares[best] * lengths[best])


def stretch(points: Floats, from_distance: float, to_distance: float = math.inf) -> Floats:
    """The part of the path between two distances along it."""
    along = distances_along(points)
    ends = points_at(points, along, np.array([from_distance, min(to_distance, along[-1])]))
    inner = points[(along > from_distance) & (along < to_distance)]
    return without_repeats(np.vstack((ends[:1], inner, ends[1:])))
