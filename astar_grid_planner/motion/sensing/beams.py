"""Read a scan: which beams hit something, which saw nothing, and which see the robot itself."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.spatial.transform import Rotation

from ...errors import InputError
from ...geometry.poses import Floats
from ...grid.collision.body import Body
from ...grid.grid_map import Mask
from ..diff_drive import axes_of
from .scan import Scan
from .scan_kernel import smoothed_ranges

MAX_TILT_DEG = 80
"""A laser that is tilted further sees the floor and the ceiling, and not what lies around it."""
NOISY_END = 0.02
"""Of the range. Simulators report range_max for no return, and some then add noise to it."""
WIDEST_POST_RAD = math.radians(30)
POST_SPREAD_M = 0.05
"""Noise may put some hits on a post this far outside the body."""
WIDEST_DROPOUT_RAD = math.radians(10)
"""Fewer beams in a row with no return have failed. More of them look into open space."""
SMOOTHING_M = 0.025
"""Each way along a surface. More would round off the corners that the robot must not touch."""
WANTED_NOISE_M = 0.005
BEARINGS = 720
BEARING_RAD = math.tau / BEARINGS
_WAYS = np.column_stack(
    [way((np.arange(BEARINGS) + 0.5) * BEARING_RAD) for way in (np.cos, np.sin)]
)


class Fan(NamedTuple):
    """A scan by bearing, leftwards from straight ahead, whatever beams the laser has."""

    free_m: Floats
    """How far from the laser it shows open space, if the beams work. It is 0 where none looks."""
    has_return: Mask
    is_open: Mask
    """No light came back, over more than a few beams."""
    in_view: Mask
    """A beam points this way, and not at the robot itself."""


def bearings_of(offsets: Floats) -> NDArray[np.intp]:
    """The index in a Fan for each of N x 2 offsets from the laser."""
    angles = np.arctan2(offsets[:, 1], offsets[:, 0])
    return np.floor(angles / BEARING_RAD).astype(np.intp) % BEARINGS


def axes_from_above(quaternion_xyzw: Sequence[float]) -> Floats:
    """A laser's x and y axes: mirrored if it is upside down, and shortened if it is tilted."""
    # A quaternion of four zeros was never filled in. ROS takes it for no turn.
    size = math.hypot(*quaternion_xyzw)
    turn = Rotation.from_quat(np.divide(quaternion_xyzw, size) if size else (0, 0, 0, 1))
    x_axis, y_axis, z_axis = turn.apply(np.eye(3))
    if abs(z_axis[2]) < math.cos(math.radians(MAX_TILT_DEG)):
        raise InputError(f"the laser is tilted by more than {MAX_TILT_DEG} degrees")
    return np.array((x_axis[:2], y_axis[:2]))


class Beams:
    """One scan in the robot's frame. `axes` replace the laser's yaw, if it is not level."""

    def __init__(self, scan: Scan, body: Body, axes: Floats | None = None) -> None:
        self.scan, self.origin = scan, np.array(scan.laser_pose[:2])
        self._axes = axes_of(scan.laser_pose) if axes is None else axes
        self._step_rad = abs(scan.angle_increment)
        self._is_all_round = (len(scan.ranges) + 1.5) * self._step_rad >= math.tau
        angles = scan.angle_min + scan.angle_increment * np.arange(len(scan.ranges))
        self.directions: Floats = np.column_stack((np.cos(angles), np.sin(angles))) @ self._axes

        # REP 117 has -inf for too near, and +inf for no return. Others send 0 or NaN for that.
        raw_m, far_m = scan.ranges, scan.range_max * (1 - NOISY_END)
        is_too_near = raw_m == -math.inf
        is_measured = (raw_m > 0) & (raw_m >= scan.range_min) & (raw_m < far_m)
        self.is_empty: Mask = ~(is_too_near | ((raw_m != 0) & (raw_m < far_m)))
        ranges_m = np.where(is_measured, raw_m, np.where(is_too_near, scan.range_min, math.nan))
        self._is_own = self._sees_own_body(ranges_m, is_too_near, body)
        ranges_m[self._is_own] = math.nan
        self.is_hit: Mask = ~np.isnan(ranges_m)
        self.is_measured: Mask = self.is_hit & is_measured

        self.noise_m = _noise_m(ranges_m)
        """The standard deviation of one range."""
        neighbours = int((self.noise_m / WANTED_NOISE_M) ** 2 / 2)
        self._ranges_m = smoothed_ranges(
            ranges_m, SMOOTHING_M / self._step_rad, neighbours, 4 * self.noise_m, self._is_all_round
        )
        self.ranges_m: Floats = self._ranges_m[self.is_hit]
        self.hits: Floats = self.origin + self.directions[self.is_hit] * self.ranges_m[:, None]

    def sees_past(self, points: Floats, margin_m: float, blur_rad: float = 0.0) -> Mask:
        """Do the beams on both sides of each point, and within `blur_rad`, go well beyond it?"""
        beam, ranges_m = self._beams_before(points - self.origin)
        beyond: Mask = self._least(self._free_m, blur_rad)[beam] > ranges_m + margin_m
        # Something that is too near to measure may give no return either.
        return beyond & (ranges_m > self.scan.range_min)

    @cached_property
    def fan(self) -> Fan:
        beam, stretch = self._beams_before(_WAYS)
        blur_rad = BEARING_RAD / 2 * (self._step_rad < BEARING_RAD / 2)
        is_open = self.is_empty & (self._free_m == self.scan.range_max)
        masks = self.is_measured, is_open, ~self._is_own
        free_m = self._least(self._free_m, blur_rad)[beam] / stretch
        return Fan(free_m, *(self._least(each, blur_rad)[beam] > 0 for each in masks))

    def _beams_before(self, offsets: Floats) -> tuple[NDArray[np.intp], Floats]:
        """For each offset from the laser: the last beam before it, and its range along that."""
        ahead, left = (offsets @ np.linalg.inv(self._axes)).T
        turned = np.arctan2(left, ahead) - self.scan.angle_min
        turned *= math.copysign(1, self.scan.angle_increment)
        beam = (turned % math.tau / self._step_rad).astype(np.intp)
        return np.minimum(beam, len(self.is_hit) + 1), np.hypot(ahead, left)

    def _least(self, values: Floats | Mask, blur_rad: float) -> Floats:
        """Of each beam, the next one, and those within `blur_rad`. Beyond the last beam it is 0."""
        if blur_rad:
            window = 2 * math.ceil(min(blur_rad, math.pi) / self._step_rad) + 1
            edge = "wrap" if self._is_all_round else "constant"
            values = ndimage.minimum_filter1d(values, window, mode=edge)
        more = np.resize(values, 3) if self._is_all_round else np.zeros(3)
        longer = np.concatenate((values, more))
        return np.minimum(longer[:-1], longer[1:])

    @cached_property
    def _free_m(self) -> Floats:
        """How far each beam shows open space.

        One that has failed, or that a post of the robot stops, goes as far as those beside it.
        """
        free_m = np.where(self.is_empty, self.scan.range_max, self._ranges_m)
        self._bridge_narrow_gaps(free_m, self.is_empty)
        self._bridge_narrow_gaps(free_m, np.isnan(free_m))
        return np.where(np.isnan(free_m), 0.0, free_m)

    def _bridge_narrow_gaps(self, free_m: Floats, is_gap: Mask) -> None:
        gaps, others = np.flatnonzero(is_gap), np.flatnonzero(~is_gap)
        if len(gaps) and len(others):
            after = np.searchsorted(others, gaps)
            before, after = others[after - 1], others[after % len(others)]
            is_narrow = ((after - before - 1) % len(free_m)) * self._step_rad < WIDEST_DROPOUT_RAD
            free_m[gaps[is_narrow]] = np.minimum(free_m[before], free_m[after])[is_narrow]

    def _sees_own_body(self, ranges_m: Floats, is_too_near: Mask, body: Body) -> Mask:
        """Within the body: whatever is behind the laser, and posts. Anything wider has come in."""
        hits = self.origin + self.directions * ranges_m[:, None]
        beyond_m = body.beyond_m(hits)
        # Something that is too near to measure may lie anywhere up to range_min.
        beyond_m[is_too_near] -= POST_SPREAD_M
        is_own: Mask = (beyond_m < 0) & (self.directions[:, 0] < 0)
        near = np.flatnonzero(beyond_m < POST_SPREAD_M)
        if len(near) == 0 or beyond_m[near].min() >= 0:
            return is_own
        # Failed beams must not split a wide thing into narrow ones.
        apart = np.diff(np.cumsum(~self.is_empty)[near]) > 1
        runs = np.split(
            near, np.flatnonzero(apart | (np.diff(near) * self._step_rad > WIDEST_DROPOUT_RAD)) + 1
        )
        if self._is_all_round and len(runs) > 1 and near[0] + len(ranges_m) - near[-1] <= 2:
            runs[0] = np.concatenate((runs.pop(), runs[0]))
        for run in runs:
            width_rad = ((run[-1] - run[0]) % len(ranges_m) + 1) * self._step_rad
            if width_rad <= WIDEST_POST_RAD and beyond_m[run].mean() < 0:
                is_own[run] = True
        return is_own


def _noise_m(ranges_m: Floats) -> float:
    """From how far each range is from the mean of its neighbours. The median ignores edges."""
    bends_m = np.abs(np.diff(ranges_m, 2))
    bends_m = np.sort(bends_m[~np.isnan(bends_m)])
    median_of_normal = 0.6745 * math.sqrt(6)
    return min(bends_m[len(bends_m) // 2] / median_of_normal, 0.05) if len(bends_m) > 8 else 0.0
