"""The base's motion from scan to scan. It needs no map, so a wrong map cannot bend it."""

import math
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from ....geometry.polyline import wrap_angle
from ....geometry.poses import Floats
from ...diff_drive import ORIGIN, BasePose, axes_of, moved_by, step_between
from ..beams import Beams
from .scan_match import FURTHEST_M, HIT_SD_M, ROUNDS_M, chosen_hits

LEAST_HITS = 20
LEAST_FIT = 0.3
NEW_KEY_M, NEW_KEY_RAD = 0.25, 0.4
"""Scans are matched to one key scan until the base is this far from it, so that few errors add."""
SURFACE_M = 0.08
"""Each way from a hit. The hits there give the direction of the surface."""
WIDEST_GAP_M = 0.2


class KeyScan(NamedTuple):
    pose: BasePose
    hits: KDTree
    normals: Floats


class LaserOdometry:
    def __init__(self) -> None:
        self.pose = ORIGIN
        self._key: KeyScan | None = None

    def on_scan(self, beams: Beams, step: BasePose, sds: tuple[float, float, float]) -> bool:
        """`step` and its errors are from odometry. True if the scan fits an earlier one."""
        self.pose, key, fits = moved_by(self.pose, step), self._key, False
        if key is not None:
            matched = _match(key, chosen_hits(beams), step_between(key.pose, self.pose), sds)
            if fits := matched is not None:
                self.pose = moved_by(key.pose, matched)
                if math.hypot(*matched[:2]) < NEW_KEY_M and abs(matched[2]) < NEW_KEY_RAD:
                    return True
        self._key = _key_scan(self.pose, beams)
        return fits


def _key_scan(pose: BasePose, beams: Beams) -> KeyScan | None:
    is_usable = beams.is_measured[beams.is_hit] & (beams.ranges_m < FURTHEST_M)
    hits = beams.hits[is_usable]
    if len(hits) < LEAST_HITS:
        return None
    spacing_m = beams.ranges_m[is_usable] * abs(beams.scan.angle_increment)
    each_way, index = np.ceil(SURFACE_M / spacing_m).astype(int), np.arange(len(hits))
    before, after = (hits[(index + way * each_way).clip(0, len(hits) - 1)] for way in (-1, 1))
    along = after - before
    lengths_m = np.hypot(*along.T)
    is_surface = (lengths_m > SURFACE_M / 2) & (lengths_m < 2 * (WIDEST_GAP_M + spacing_m))
    if np.count_nonzero(is_surface) < LEAST_HITS:
        return None
    normals = along[is_surface, ::-1] * (-1, 1) / lengths_m[is_surface, None]
    return KeyScan(pose, KDTree(hits[is_surface]), normals)


def _match(
    key: KeyScan, hits: Floats, guess: BasePose, sds: tuple[float, float, float]
) -> BasePose | None:
    """Iterative closest points, from point to line. None if too few hits lie on the key scan."""
    if len(hits) < LEAST_HITS:
        return None
    own_axes = np.eye(3)
    own_axes[:2, :2] = axes_of(guess)
    pose, pull = np.array(guess), own_axes.T / np.maximum(sds, 1e-4) ** 2 @ own_axes
    for scale_m in ROUNDS_M:
        arms = hits @ axes_of(pose.tolist())
        gaps_m, nearest = key.hits.query(arms + pose[:2])
        normals = key.normals[nearest]
        ways_m = ((key.hits.data[nearest] - arms - pose[:2]) * normals).sum(axis=1)
        weights = (gaps_m < WIDEST_GAP_M + scale_m) / (1 + (ways_m / scale_m) ** 2) ** 2
        slopes = np.column_stack((normals, arms[:, 0] * normals[:, 1] - arms[:, 1] * normals[:, 0]))
        weighted = slopes.T * (weights / HIT_SD_M**2)
        gain = weighted @ ways_m + pull @ (guess - pose)
        pose += np.linalg.solve(weighted @ slopes + pull, gain)
    x, y, yaw = pose.tolist()
    return (x, y, wrap_angle(yaw)) if weights.mean() >= LEAST_FIT else None
