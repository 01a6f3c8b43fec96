"""Tell the beams that look into open space from those that are blind. Both report no return."""

import math

import numpy as np
from scipy import ndimage

from ...grid.grid_map import Mask
from .beams import BEARING_RAD, BEARINGS, Fan

FEW_RAD = math.radians(3.5)
"""A gap of this width counts as working. By the body it hides less than 2 cm."""
AHEAD_RAD = math.radians(15)
SAMPLING_RAD = math.radians(16)
"""In a turn, a thin post may pass this many working beams between two scans."""
ANGLES_RAD = ((np.arange(BEARINGS) + 0.5) * BEARING_RAD + math.pi) % math.tau - math.pi
IS_AHEAD = np.abs(ANGLES_RAD) < AHEAD_RAD


class BeamTrust:
    """A bearing works once it has had a return, until it misses something that is there."""

    def __init__(self) -> None:
        self.returned_s = np.full(BEARINGS, -math.inf)
        self.works: Mask = np.zeros(BEARINGS, np.bool_)
        self._doubted_s = np.full(BEARINGS, -math.inf)
        self._in_view = self._has_return = self._is_blind = self.works

    def on_scan(self, fan: Fan, time_s: float) -> None:
        self._in_view, self._has_return = fan.in_view, fan.has_return
        self.returned_s[fan.has_return] = time_s
        self._doubted_s[fan.in_view & (fan.free_m == 0)] = time_s
        self.works = _without_gaps(self.returned_s > self._doubted_s, FEW_RAD)
        self._is_blind = self._is_blind & ~self.works

    def doubt(self, fan: Fan, bearings: np.ndarray, time_s: float) -> Mask:
        """These bearings have lost something. Gives all that are in one open sector with them."""
        sectors = ndimage.label(fan.is_open)[0]
        if sectors[0] and sectors[-1]:
            sectors[sectors == sectors[-1]] = sectors[0]
        is_doubted: Mask = fan.is_open & np.isin(sectors, sectors[bearings])
        self._doubted_s[is_doubted], self.works = time_s, self.works & ~is_doubted
        return is_doubted

    def on_full_turn(self, began_s: float) -> None:
        """All bearings have had the same view. So one that saw nothing, unlike most, is blind."""
        has_seen = _without_gaps(self.returned_s >= began_s, SAMPLING_RAD)
        others = np.count_nonzero(has_seen) >= np.count_nonzero(self._in_view) / 4
        self._is_blind = self._in_view & ~has_seen & others
        self._doubted_s[~has_seen] = self.returned_s[~has_seen] = -math.inf

    def forget_blindness(self) -> None:
        self._is_blind = np.zeros(BEARINGS, np.bool_)

    @property
    def is_blind(self) -> Mask:
        return self._is_blind

    @property
    def works_ahead(self) -> bool:
        return bool(self.works[IS_AHEAD & self._in_view].all())

    @property
    def is_doubted_ahead(self) -> bool:
        return _is_most_ahead(~self.works & (self._doubted_s > -math.inf))

    @property
    def fault(self) -> str:
        """What is wrong, or "". Someone could step into a blind sector ahead without being seen."""
        if not _is_most_ahead(self._is_blind):
            return ""
        width_deg = math.degrees(np.count_nonzero(self._is_blind) * BEARING_RAD)
        return f"the laser is blind ahead: {width_deg:.0f} degrees of it saw nothing in a full turn"

    @property
    def nearest_return_rad(self) -> float:
        """The bearing of the return that is most nearly ahead, or 0 if there is none."""
        return float(min(ANGLES_RAD[self._has_return], key=abs, default=0.0))


def _is_most_ahead(bearings: Mask) -> bool:
    return bool(np.count_nonzero(bearings[IS_AHEAD]) >= np.count_nonzero(IS_AHEAD) / 2)


def _without_gaps(bearings: Mask, widest_rad: float) -> Mask:
    size = round(widest_rad / BEARING_RAD) // 2 * 2 + 1
    grown = ndimage.maximum_filter1d(bearings, size, mode="wrap")
    closed: Mask = ndimage.minimum_filter1d(grown, size, mode="wrap")
    return closed
